"""Matches each clone to its repository, and reads its history."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from msgspec import structs, to_builtins

from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.config.settings import CloneSetting
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.hashing import encode, fingerprint
from pullbook.merge.collection import Collection
from pullbook.merge.normalising import Supplement
from pullbook.merge.quoted_titles import ExclusionsWithTitles
from pullbook.model import times
from pullbook.model.history import History
from pullbook.model.items import GITHUB, Item
from pullbook.model.record import Record
from pullbook.project.collect import whole_item
from pullbook.project.store import Store
from pullbook.project.warnings import unless_in_clones
from pullbook.read.git.clone import Clone, GitFailed, Unusable, unless_unusable
from pullbook.read.git.log import HeldBack, Merge, NothingPublished, Written, read_history, read_objects
from pullbook.read.git.pull_heads import pull_heads
from pullbook.read.git.refs import OnGitHub, Refs, read_refs
from pullbook.read.git.remotes import Remote, read_remotes

_WIDEST_ZONE = 14 * 3600  # a page gives its days in the reader's time zone


def supplement_link_dumps(clone: Clone, repo: str, collection: Collection, store: Store) -> None:
    """A commit that a dump names is public, so it counts even where no published branch has it."""
    entries = [entry for entry in collection.entries if entry.repo == repo and entry.has_only_links]
    items = [whole_item(entry, collection, store) for entry in entries]
    found = read_objects(clone, {sha for item in items for sha in _commits(item)})
    for entry, item in zip(entries, items, strict=True):
        if messages := {sha: found[sha].message for sha in _commits(item) if sha in found}:
            entry.supplement = Supplement(messages, _merge_time(item, found.get(item.merge_commit or "")))


def _commits(item: Item) -> list[str]:
    return [event.sha for event in item.timeline if event.sha and event.kind in ("committed", "merged")]


def _merge_time(item: Item, merge: Written | None) -> str | None:
    """Only the merge button commits at the moment of merging. The queue and people do so earlier."""
    if not (merge and merge.made and merge.is_by_github and item.merged_at) or times.is_exact(item.merged_at):
        return None
    was_queued = not item.merged_by or any(event.kind == "added_to_merge_queue" for event in item.timeline)
    was_pushed = any(event.kind == "committed" and event.sha == item.merge_commit for event in item.timeline)
    into_the_day = merge.made - times.seconds(item.merged_at[:10])
    is_that_day = -_WIDEST_ZONE <= into_the_day < times.DAY + _WIDEST_ZONE
    return times.from_seconds(merge.made) if is_that_day and not was_queued and not was_pushed else None


def hide_excluded_titles(histories: dict[str, History], collection: Collection, store: Store) -> None:
    """Changes the commits now, and the items when they are assembled. `histories` is by repository."""
    if not collection.rules.exclude.items:
        return
    exclude = ExclusionsWithTitles(**structs.asdict(collection.rules.exclude))
    for entry in collection.left_out:
        if exclude.covers(entry.repo, entry.number):
            exclude.add_item(whole_item(entry, collection, store))
    for repo, history in histories.items():
        _add_from_history(exclude, repo, history)
    collection.rules.exclude = exclude
    # Commits are matched to the dumps by subject, so both must lose the same words.
    for repo, history in histories.items():
        for commit in history.commits:
            exclude.hide_in_commit(commit, repo)


def _add_from_history(exclude: ExclusionsWithTitles, repo: str, history: History) -> None:
    graph = None
    for commit in history.commits:
        for name in commit.pulls:
            if exclude.covers_pull(name.repo or repo, name.number):
                exclude.add_title(name.title)
                graph = graph or Graph(history.commits)
                for each in graph.brought_in_by(commit) if commit.is_merge else [commit]:
                    exclude.add_title(each.subject)


def hide_reverts_of_excluded_commits(shipped: Shipped, collection: Collection) -> None:
    """Only now is it known which commits a rebased pull request had, if its dump does not list them."""
    exclude = collection.rules.exclude
    if not isinstance(exclude, ExclusionsWithTitles):
        return
    repo = shipped.repo.name
    hidden = structs.replace(exclude, titles={})
    for number in shipped.left_out:
        for commit in shipped.commits_of.get(number, ()) if exclude.covers(repo, number) else ():
            hidden.add_title(commit.subject)
    if hidden.titles.keys() - exclude.titles.keys():
        for commit in shipped.graph.oldest_first:
            hidden.hide_in_commit(commit, repo)
        for pull in shipped.absent.values():
            pull.title = hidden.hide_in_title(pull.title, repo)


_MOST_NAMED = 5


@dataclass
class Opened:
    clone: Clone
    repo: str
    is_known_by_remote: bool
    refs: Refs
    history: History
    held_back: HeldBack
    how_to_fetch: str  # the advice that gives the clone evidence of all that GitHub has
    objects: str  # git's count of them, which changes when a clone is damaged or a partial one is mended

    def state(self) -> object:
        """Changes when anything does that is read from the clone. The refs stand for their commits."""
        history = self.history
        state = [self.repo, self.is_known_by_remote, self.refs, self.held_back, self.how_to_fetch]
        state += [history.branches, history.tags, history.default_branch, self.objects]
        with suppress(GitFailed):
            state.append(pull_heads(self.clone))
        return to_builtins(state, order="deterministic")


class _LastReading(Record):
    inputs: str  # a hash of the refs, the count of objects and the dumps
    history: History
    held_back: HeldBack


def open_clones(
    given: list[str], collection: Collection, version: str, store: Store, console: Reporter
) -> list[Opened]:
    """A clone that cannot give true answers gets a warning, and is not used.

    This comes before the items are assembled, as it adds to the entries of link dumps, and settles which
    titles are hidden. `version` is a hash of all that the collection is made from.
    """
    opened: list[Opened] = []
    unselected: set[str] = set()  # the names that clones of repositories which are not kept go by
    for setting in map(CloneSetting.parse, given):
        clone = Clone(setting.path)
        with unless_unusable(clone, console):
            remotes = read_remotes(clone)
            repo = _repo_of(setting, remotes, collection)
            if not repo:
                unselected.update(name.lower() for name in _names_of(setting, remotes))
                continue
            if any(each.repo == repo for each in opened):
                raise PullbookError(f"{clone.path} is a second clone of {repo}. Give only one")
            names = {alias for alias, name in collection.aliases.items() if name == repo}
            github = OnGitHub(_host_of(repo, collection, store), names, bool(setting.repo))
            find_merges = partial(_merges, repo, collection, store)
            merges = cache(partial(store.result_of, f"merges {repo}", version, find_merges, list[Merge]))
            opening = _open(clone, repo, github, remotes, merges, version, store)
            supplement_link_dumps(clone, repo, collection, store)
            opened.append(opening)
    histories = {each.repo: each.history for each in opened}
    hide_excluded_titles(histories, collection, store)
    for warning in unless_in_clones(collection.unmatched_items, histories, collection.aliases, unselected):
        console.warn(warning)
    return opened


def _names_of(setting: CloneSetting, remotes: list[Remote]) -> list[str]:
    return [setting.repo] if setting.repo else [remote.repo for remote in remotes if remote.repo]


def _repo_of(setting: CloneSetting, remotes: list[Remote], collection: Collection) -> str | None:
    """None for a repository that the user has chosen to do without."""
    wanted = _names_of(setting, remotes)
    for name in wanted:
        if repo := collection.aliases.get(name.lower()):
            return repo
    if any(name.lower() in collection.unselected for name in wanted):
        return None
    held = ", ".join(list(collection.repositories)[:_MOST_NAMED])
    if setting.repo:
        raise Unusable(f"it is given for {setting.repo}, and the dumps have {held}", "Correct the name")
    whose = (
        f"its remotes are {', '.join(dict.fromkeys(wanted))}" if wanted else "no remote names its repository"
    )
    raise Unusable(f"{whose}, and the dumps have {held}", f"Name its repository as OWNER/REPO={setting.path}")


def _host_of(repo: str, collection: Collection, store: Store) -> str:
    of_items = (
        whole_item(entry, collection, store).host for entry in collection.entries if entry.repo == repo
    )
    of_repository = (facts.host for _, facts in collection.repositories[repo])
    return next(of_items, None) or next(of_repository, GITHUB)


def _open(
    clone: Clone,
    repo: str,
    github: OnGitHub,
    remotes: list[Remote],
    merges: Callable[[], list[Merge]],
    version: str,
    store: Store,
) -> Opened:
    if clone.is_shallow:
        raise Unusable(
            "it is a shallow clone, which cannot tell what was released",
            "Run `git fetch --unshallow --tags` there, or check out with `fetch-depth: 0`",
        )
    refs = read_refs(clone, github)
    how_to_fetch = _how_to_fetch(clone, refs, remotes, f"https://{github.host}/{repo}")
    objects = clone.read("count-objects", "--verbose").decode(errors="replace")
    inputs = fingerprint(to_builtins(refs, order="deterministic"), objects, version)
    key = f"history {repo}"
    last = store.load(key, _LastReading) if key in store else None
    if not last or last.inputs != inputs:
        try:
            last = _LastReading(inputs, *read_history(clone, refs, merges, last.history if last else None))
        except NothingPublished:
            raise Unusable(
                f"it has none of the merges of {repo}, and no branch that is known to be on GitHub",
                how_to_fetch,
            ) from None
        store.put(key, encode(last))
    is_known_by_remote = any(remote.repo.lower() in github.names for remote in remotes)
    return Opened(clone, repo, is_known_by_remote, refs, last.history, last.held_back, how_to_fetch, objects)


def _merges(repo: str, collection: Collection, store: Store) -> list[Merge]:
    """The oldest first."""
    dated = []
    for entry in (*collection.entries, *collection.left_out):
        item = whole_item(entry, collection, store) if entry.repo == repo else None
        if item and item.state == "merged":
            named = [item.merge_commit, *(event.sha for event in item.timeline if event.kind == "merged")]
            dated += [(item.merged_at or "", Merge(item.base, sha)) for sha in named if sha]
    return [merge for _, merge in sorted(dated, key=lambda each: each[0])]


def _how_to_fetch(clone: Clone, refs: Refs, remotes: list[Remote], url: str) -> str:
    """Never a command that could overwrite unpushed work."""
    if clone.is_bare:
        return f"Give a fresh clone of {url}"
    if refs.remote:
        return f"Run `git fetch --tags {refs.remote.name}` there, or give a fresh clone"
    name = "github" if any(remote.name == "upstream" for remote in remotes) else "upstream"
    return f"Run `git remote add {name} {url}` and `git fetch --tags {name}` there, or give a fresh clone"
