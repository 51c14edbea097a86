"""The step that joins each clone's history to its repository's items."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pullbook.analyse.backports.cherry_picks import SamePatches
from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.shipping.changed_paths import Paths
from pullbook.analyse.shipping.placement import Placement
from pullbook.analyse.shipping.released import CloneReader
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.shipping.working_branches import find_squashes, with_squashes_as_merges
from pullbook.analyse.summary import Summary
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.hashing import encode, fingerprint
from pullbook.merge.collection import Collection
from pullbook.model import times
from pullbook.model.history import History, Span
from pullbook.project.clones import Opened, hide_reverts_of_excluded_commits
from pullbook.project.collect import whole_item
from pullbook.project.packages import check_packages, kept_folders
from pullbook.project.store import Store
from pullbook.read.git.clone import Clone, GitFailed, Unusable, unless_unusable
from pullbook.read.git.diffs import changed_paths, same_patches, trees
from pullbook.text.versions import Version, is_release_branch, line_of, version_of


@dataclass
class Joined:
    clone: Clone
    shipped: Shipped
    history: History
    left_out: list[Summary]
    version: str  # a hash of all that these are made from


def check_related(opened: Opened, shipped: Shipped) -> None:
    """Any history can have a "(#12)", so only a hash or a remote shows that it is the right one."""
    merged = [pull for pull in shipped.repo.pulls if pull.merge_commit]
    landings = [shipped.landings[pull.number] for pull in merged if pull.number in shipped.landings]
    if not merged or any(not landing.evidence.is_deduction for landing in landings):
        return
    is_only_old = all(shipped.ends_at <= (pull.merged_at or "") for pull in merged)
    if not (opened.is_known_by_remote and (landings or is_only_old)):
        raise Unusable(
            f"it has none of the merges of {shipped.repo.name}",
            "Give an up-to-date clone of that repository, with all its branches",
        )


class Doubt(NamedTuple):
    cause: str
    remedy: str


def signs_of_missing_releases(opened: Opened, shipped: Shipped) -> Iterator[Doubt]:
    remote = opened.refs.remote if opened.refs.tracks_remote else None
    unplaced = [
        pull for pull in shipped.repo.pulls if pull.state == "merged" and pull.number not in shipped.landings
    ]
    if remote and not remote.fetches_all_branches:
        yield Doubt(
            "it fetches only some branches",
            f"Run `git remote set-branches {remote.name} '*'` and `git fetch --tags {remote.name}` there",
        )
    if remote and not remote.fetches_tags:
        yield Doubt(
            "it does not fetch tags",
            f"Run `git config --unset remote.{remote.name}.tagOpt` and `git fetch {remote.name}` there",
        )
    if not remote and len(opened.history.branches) == 1 and (branch := _absent_branch(unplaced, shipped)):
        yield Doubt(f"it has a single branch, and lacks {branch}", "Clone it again, with all its branches")
    for title in (each.title for each in _untagged_milestones(shipped) if not each.is_passed_over):
        yield Doubt(
            f"the milestone {title} is closed, but no tag has its work",
            "Run `git fetch --tags` there, or build again once it is tagged",
        )


def _absent_branch(unplaced: list[Summary], shipped: Shipped) -> str | None:
    bases = (pull.base for pull in unplaced if pull.base and pull.base not in shipped.releases.branches)
    return next(filter(is_release_branch, bases), None)


class _Untagged(NamedTuple):
    title: str
    version: Version
    is_passed_over: bool  # a higher version was tagged after its work, so the clone does get new tags


def _untagged_milestones(shipped: Shipped) -> Iterator[_Untagged]:
    """The closed ones that are named like a version, while no release has any of their pull requests."""
    releases = shipped.releases
    tagged = {release.version.significant for release in releases.oldest_first}
    for group in shipped.repo.milestones:
        version = version_of(group.title, []) if group.facts.state == "closed" else None
        if not version or version.significant in tagged:
            continue
        numbers = [item.number for item in group.items if item.number in shipped.landings]
        landed = [shipped.landings[number].commit for number in numbers]
        if landed and not any(releases.first(each.sha) for each in landed):
            last = times.from_seconds(max(each.committed for each in landed))
            later = (each.version for each in releases.oldest_first if each.at > last)
            if not any(map(shipped.releases_of_pull, numbers)):
                yield _Untagged(group.title, version, any(each.numbers > version.numbers for each in later))


def _doubted_branches(shipped: Shipped) -> set[str]:
    """Those of a milestone that was either abandoned, or tagged where the clone does not see it."""
    versions = [each.version.numbers for each in _untagged_milestones(shipped)]
    lines = {name: line for name in shipped.release_branches if (line := line_of(name))}
    return {name for name, line in lines.items() if any(each[: len(line)] == line for each in versions)}


def join_clones(
    clones: list[Opened],
    settings: Settings,
    collection: Collection,
    catalogue: Catalogue,
    relations: Relations,
    items_version: str,
    store: Store,
    console: Reporter,
) -> dict[str, Joined]:
    """By repository. A clone that cannot give true answers gets a warning, and is not used."""
    joined: dict[str, Joined] = {}
    for opened in clones:
        repo = catalogue.repos[opened.repo]
        with unless_unusable(opened.clone, console):
            left_out = _left_out(repo, collection, store)
            history = _with_squashes(opened, repo, items_version, store)
            read = CloneReader(
                paths=partial(_kept_paths, opened, store),
                folders=partial(kept_folders, opened, store),
                placement=partial(_kept_placement, opened, store, console),
            )
            shipped = Shipped(repo, history, catalogue, relations, left_out, settings, read)
            # The settings can exclude a pull request that only the history knows.
            shipped.left_out.update(
                filter(partial(collection.rules.exclude.covers, repo.name), shipped.absent)
            )
            hide_reverts_of_excluded_commits(shipped, collection)
            check_related(opened, shipped)
            _check_releases(opened, shipped, settings, console)
            version = fingerprint(
                items_version,
                settings.release_tags,
                settings.packages,
                history.branches,
                history.tags,
                history.default_branch,
            )
            joined[repo.name] = Joined(opened.clone, shipped, history, left_out, version)
    usable = [(each, joined[each.repo].shipped) for each in clones if each.repo in joined]
    check_packages(usable, settings, console)
    return joined


def _with_squashes(opened: Opened, repo: Repo, items_version: str, store: Store) -> History:
    history = opened.history
    find = partial(find_squashes, repo, history, partial(trees, opened.clone))
    squashes = store.result_of(
        f"squashes {repo.name}", (items_version, history.branches), find, dict[str, str]
    )
    return with_squashes_as_merges(history, squashes)


def _check_releases(opened: Opened, shipped: Shipped, settings: Settings, console: Reporter) -> None:
    path = opened.clone.path
    held_releases = [tag for tag in opened.held_back.tags if version_of(tag, settings.release_tags)]
    _report_held_back(opened, held_releases, console)
    if not opened.refs.branches or set(held_releases) & set(opened.held_back.tags_on_published):
        shipped.may_lack_releases = True
    elif not shipped.has_releases and not held_releases:
        console.warn(
            f"{path}: no tag reads as a version, so nothing is said about releases. "
            "Run `git fetch --tags` there, or give the tags' pattern as `release_tags` in pullbook.toml."
        )
    elif shipped.has_releases and (doubt := next(signs_of_missing_releases(opened, shipped), None)):
        shipped.may_lack_releases = True
        console.warn(f"{path}: {doubt.cause}, so nothing is called unreleased. {doubt.remedy}.")
    shipped.doubted_branches = _doubted_branches(shipped)
    if shipped.merged_since:  # no warning: a job checks out first, and fetches the dumps afterwards
        console.info(
            f"{path} ends on {shipped.ends_at[:10]}, before {len(shipped.merged_since):,} "
            "of the dumps' merges. Run `git fetch --tags` there to bring it up to date."
        )


def _report_held_back(opened: Opened, releases: list[str], console: Reporter) -> None:
    """Work in progress is usual in a working clone. Only what the site may be missing is a warning."""
    held = opened.held_back
    counts = {"commit": held.commits, "tag": len(held.tags)}
    counted = [f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items() if count]
    if not counted and opened.refs.branches:
        return
    what = " and ".join(counted) or "its branches"
    if releases:
        what += f" ({', '.join(releases[:5])}{', …' if releases[5:] else ''})"
    say = console.warn if releases or not opened.refs.branches else console.info
    say(f"{opened.clone.path}: held back {what}, with no sign of being on GitHub. {opened.how_to_fetch}.")


def _left_out(repo: Repo, collection: Collection, store: Store) -> list[Summary]:
    entries = [entry for entry in collection.left_out if entry.repo == repo.name]
    if not entries:
        return []
    from pullbook.analyse.summarising import summarise

    return [summarise(whole_item(entry, collection, store)) for entry in entries]


def _kept_placement(
    opened: Opened, store: Store, console: Reporter, inputs: str, place: Callable[[SamePatches], Placement]
) -> Placement:
    find_patches = partial(_stored_same_patches, opened.clone, store)
    try:
        return store.result_of(f"placement {opened.repo}", inputs, lambda: place(find_patches), Placement)
    except GitFailed:  # never kept, so that a clone that is mended gives the whole
        console.warn(
            f"{opened.clone.path}: it lacks old files, so a cherry-pick that was reworded goes unnoticed. "
            "Clone it again, without `--filter`."
        )
        return place(lambda commits, among: {})


def _kept_paths(opened: Opened, store: Store, stretch: int, spans: list[Span]) -> list[Paths] | None:
    read = partial(changed_paths, opened.clone, spans)
    try:
        return store.result_of(f"paths {opened.repo} {stretch}", spans, read, list[Paths])
    except GitFailed:
        return None


def _stored_same_patches(clone: Clone, store: Store, commits: list[str], among: list[str]) -> dict[str, str]:
    key = f"same patches {fingerprint(commits, among)}"
    if key not in store:
        store.put(key, encode(same_patches(clone, commits, among)))
    return store.load(key, dict[str, str])
