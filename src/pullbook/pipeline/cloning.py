"""The step that joins each clone's history to its repository's items."""

from dataclasses import dataclass
from functools import partial

from pullbook.analyse.groups import Catalogue, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.shipping.versions import version_of
from pullbook.analyse.summary import Summary, summarise
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.hashing import encode, fingerprint
from pullbook.merge.collection import Collection
from pullbook.pipeline.clone_checks import check_related, signs_of_missing_releases
from pullbook.pipeline.collecting import whole_item
from pullbook.pipeline.excluded_titles import hide_reverts_of_excluded_commits
from pullbook.pipeline.opening_clones import Opened
from pullbook.pipeline.store import Store
from pullbook.read.git.clone import Clone, GitFailed, unless_unusable
from pullbook.read.git.patches import same_patches


@dataclass
class Joined:
    clone: Clone
    shipped: Shipped


def join_clones(
    clones: list[Opened],
    settings: Settings,
    collection: Collection,
    catalogue: Catalogue,
    relations: Relations,
    store: Store,
    console: Reporter,
) -> dict[str, Joined]:
    """By repository. A clone that cannot give true answers gets a warning, and is not used."""
    joined: dict[str, Joined] = {}
    for opened in clones:
        repo = catalogue.repos[opened.repo]
        with unless_unusable(opened.clone, console):
            left_out = _left_out(repo, collection, store)
            find_patches = partial(_stored_same_patches, opened.clone, repo, store, console)
            shipped = Shipped(
                repo, opened.history, catalogue, relations, left_out, settings.release_tags, find_patches
            )
            # The settings can exclude a pull request that only the history knows.
            shipped.left_out.update(
                filter(partial(collection.rules.exclude.covers, repo.name), shipped.absent)
            )
            hide_reverts_of_excluded_commits(shipped, collection)
            check_related(opened, shipped)
            _check_releases(opened, shipped, settings, console)
            joined[repo.name] = Joined(opened.clone, shipped)
    return joined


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
    entries = (entry for entry in collection.left_out if entry.repo == repo.name)
    return [summarise(whole_item(entry, collection, store)) for entry in entries]


def _stored_same_patches(
    clone: Clone, repo: Repo, store: Store, console: Reporter, commits: list[str], among: list[str]
) -> dict[str, str]:
    key = f"same patches {repo.name} {fingerprint(commits, among)}"
    if key not in store:
        try:
            store.put(key, encode(same_patches(clone, commits, among)))
        except GitFailed:
            console.warn(
                f"{clone.path}: it lacks old files, so a cherry-pick that was reworded goes unnoticed. "
                "Clone it again, without `--filter`."
            )
            return {}
    return store.load(key, dict[str, str])
