"""The step that reads the clones, and joins each to its repository's items."""

from dataclasses import dataclass
from functools import partial

from pullbook.analyse.groups import Catalogue, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary, summarise
from pullbook.config.clones import CloneSetting
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.hashing import encode, fingerprint
from pullbook.merge.collection import Collection, assemble
from pullbook.model.history import History
from pullbook.pipeline.store import Store
from pullbook.read.git import patches
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.log import read_history
from pullbook.read.git.refs import read_refs, remote_repositories


@dataclass
class Joined:
    clone: Clone
    shipped: Shipped


class _Unusable(Exception):
    """Its text is the cause and the remedy."""


def join_clones(
    settings: Settings,
    collection: Collection,
    catalogue: Catalogue,
    relations: Relations,
    store: Store,
    console: Reporter,
) -> dict[str, Joined]:
    """By repository. A clone that cannot give true answers gets a warning, and is not used."""
    joined: dict[str, Joined] = {}
    for setting in map(CloneSetting.parse, settings.git):
        clone = Clone(setting.path)
        try:
            repo, remote = _match(setting, clone, catalogue)
            if repo.name in joined:
                raise PullbookError(f"{clone.path} is a second clone of {repo.name}. Give only one")
            history = _history(clone, repo, remote, store)
            left_out = _left_out(repo, collection, store)
            same_patches = partial(_same_patches, clone, repo, store)
            shipped = Shipped(
                repo, history, catalogue, relations, left_out, settings.release_tags, same_patches
            )
            _check_related(shipped)
        except GitFailed as error:
            console.warn(f"{clone.path}: git cannot read it ({error}), so it is not used. Clone it again.")
            continue
        except _Unusable as problem:
            console.warn(f"{clone.path}: {problem}.")
            continue
        if not shipped.has_releases:
            console.warn(
                f"{clone.path}: no tag reads as a version, so nothing is said about releases. "
                "Run `git fetch --tags` there, or give the tags' pattern as `release_tags` in pullbook.toml."
            )
        joined[repo.name] = Joined(clone, shipped)
    return joined


def _match(setting: CloneSetting, clone: Clone, catalogue: Catalogue) -> tuple[Repo, str | None]:
    """The repository, and the remote that is it."""
    remotes = {remote: catalogue.repo_name(name) for remote, name in remote_repositories(clone).items()}
    wanted = [catalogue.repo_name(setting.repo)] if setting.repo else list(remotes.values())
    for name in wanted:
        if name in catalogue.repos:
            return catalogue.repos[name], next(
                (remote for remote in remotes if remotes[remote] == name), None
            )
    held = ", ".join(list(catalogue.repos)[:5])
    if setting.repo:
        raise _Unusable(
            f"it is given for {setting.repo}, so it is not used: the dumps have {held}. Correct the name"
        )
    whose = f"its remotes are {', '.join(dict.fromkeys(wanted))}" if wanted else "it has no remote"
    raise _Unusable(
        f"{whose}, and the dumps have {held}, so it is not used. "
        f"Name its repository as OWNER/REPO={clone.path}"
    )


def _history(clone: Clone, repo: Repo, remote: str | None, store: Store) -> History:
    if clone.is_shallow:
        raise _Unusable(
            "it is a shallow clone, which cannot tell what was released, so it is not used. "
            "Run `git fetch --unshallow --tags` there, or check out with `fetch-depth: 0`"
        )
    refs = read_refs(clone, remote)
    if not refs.branches:
        raise _Unusable("it has no branch, so it is not used. Run `git fetch` there")
    key = f"history {repo.name}"
    earlier = store.load(key, History) if key in store else None
    history = read_history(clone, refs, earlier)
    if history != earlier:
        store.put(key, encode(history))
    return history


def _left_out(repo: Repo, collection: Collection, store: Store) -> list[Summary]:
    entries = (entry for entry in collection.left_out if entry.repo == repo.name)
    return [
        summarise(assemble(entry, list(map(store.get, entry.parts)), collection.rules)) for entry in entries
    ]


def _check_related(shipped: Shipped) -> None:
    merged = [
        pull for pull in shipped.repo.pulls if pull.merge_commit and (pull.merged_at or "") < shipped.ends_at
    ]
    if merged and not any(pull.number in shipped.landings for pull in merged):
        raise _Unusable(
            f"it has none of the merges of {shipped.repo.name}, so it is not used. "
            "Give a clone of that repository, with all its branches"
        )


def _same_patches(
    clone: Clone, repo: Repo, store: Store, commits: list[str], among: list[str]
) -> dict[str, str]:
    """Only commits that touch the same files are compared, which spares reading most of the diffs."""
    key = f"same patches {repo.name} {fingerprint(commits, among)}"
    if key not in store:
        paths = patches.changed_paths(clone, commits + among)
        wanted = {paths[sha] for sha in commits if sha in paths}
        alike = [sha for sha in among if paths.get(sha) in wanted]
        try:
            ids = patches.patch_ids(clone, commits + alike) if alike else {}
        except GitFailed:  # a partial clone lacks the files' content
            return {}
        by_patch = {ids[sha]: sha for sha in reversed(alike) if sha in ids}
        store.put(key, encode({sha: by_patch[ids[sha]] for sha in commits if ids.get(sha) in by_patch}))
    return store.load(key, dict[str, str])
