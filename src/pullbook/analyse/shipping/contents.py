"""Lists what is in a release, or waits on a branch for one, for release pages and notes.

Every commit of the range is accounted for: it is a pull request's, a direct commit, a repeat of other work,
or left out by the settings.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pullbook.analyse.shipping.ownership import AbsentPull
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model.history import Commit


@dataclass
class ReleaseContents:
    """The lists are oldest first."""

    commit_count: int
    pulls: list[Summary] = field(default_factory=list)  # with those that are here as bare cherry-picks
    absent: list[AbsentPull] = field(default_factory=list)
    direct: list[Commit] = field(default_factory=list)
    commits_of: dict[int, list[Commit]] = field(default_factory=lambda: defaultdict(list))  # by number
    # They are no change of their own: cherry-picks of a direct commit that is here, and merges of a branch.
    repeats: list[Commit] = field(default_factory=list)
    left_out: int = 0  # commits of the items that the settings exclude
    # These are by a pull request's number, or by a direct commit's hash.
    shipped_before: dict[int | str, Release] = field(default_factory=dict)  # an earlier release had it
    reverted: set[int | str] = field(default_factory=set)  # it is undone again by the end of the range


def contents_of_release(shipped: Shipped, release: Release, since: Release | None = None) -> ReleaseContents:
    start = since or release.previous
    contents = contents_of_commits(
        shipped, shipped.graph.between(start.commit if start else None, release.commit)
    )
    has = shipped.releases.has
    for change, other in _releases_of_changes(shipped, contents):
        is_patch_of_series = other.is_final and other.version.series == release.version.series
        is_asked_for = since and has(release, other.commit) and not has(since, other.commit)
        if (
            is_patch_of_series
            and other.version < release.version
            and other.at < release.at
            and not is_asked_for
        ):
            contents.shipped_before.setdefault(change, other)
    return contents


def contents_of_branch(shipped: Shipped, branch: str, since: Release | None = None) -> ReleaseContents:
    """What no final release of its own line has yet, or else what `since` lacks."""
    releases = shipped.releases
    if since:
        return contents_of_commits(shipped, shipped.graph.between(since.commit, releases.branches[branch]))
    own = [each for each in releases.oldest_first[::-1] if each.is_final and shipped.is_of_line(each, branch)]

    def is_waiting(commit: Commit) -> bool:
        # Merging forward brings cherry-picks of what the line has released long ago.
        copy = shipped.copies.get(commit.sha)
        twins = [commit, copy.original] if copy and releases.is_on(branch, copy.original.sha) else [commit]
        return releases.is_on(branch, commit.sha) and not any(
            releases.has(release, each.sha) for each in twins for release in own
        )

    latest = releases.latest_on(branch)
    commits = shipped.graph.between(latest.commit if latest else None, releases.branches[branch])
    contents = contents_of_commits(shipped, list(filter(is_waiting, commits)))
    for change, other in _releases_of_changes(shipped, contents):
        if other.is_final and releases.is_on(branch, other.commit):
            contents.shipped_before.setdefault(change, other)
    return contents


def _releases_of_changes(shipped: Shipped, contents: ReleaseContents) -> Iterator[tuple[int | str, Release]]:
    for number in contents.commits_of:
        yield from ((number, release) for release in shipped.releases_of_pull(number))
    for commit in contents.direct:
        yield from ((commit.sha, release) for release in shipped.releases_of_commit(commit))


def contents_of_commits(shipped: Shipped, newest_first: list[Commit]) -> ReleaseContents:
    contents = ReleaseContents(len(newest_first))
    in_range = {commit.sha for commit in newest_first}
    listed: set[str] = set()
    for commit in reversed(newest_first):
        number = shipped.owner.get(commit.sha)
        if number and shipped.landings[number].commit.sha not in in_range and number not in shipped.left_out:
            number = None  # a later merge of one branch into another brought it along
        original = shipped.original_of(commit)
        if number in shipped.left_out or original in shipped.left_out:
            contents.left_out += 1
        elif number in shipped.branch_merges:
            contents.repeats.append(commit)
        elif number := number or original:
            contents.commits_of[number].append(commit)
        elif (first := _first_of(commit, shipped)) in listed or (first != commit.sha and first in in_range):
            contents.repeats.append(commit)
        else:
            listed.add(first)
            contents.direct.append(commit)
    for number, landing in shipped.landings_without_commits.items():
        if landing.commit.sha in in_range and number not in shipped.branch_merges:
            contents.commits_of.setdefault(number, [])
    for number in contents.commits_of:
        if number in shipped.absent:
            contents.absent.append(shipped.absent[number])
        else:
            contents.pulls.append(shipped.pulls[number])
    contents.reverted = set(_reverted(shipped, contents, in_range))
    return contents


def _first_of(commit: Commit, shipped: Shipped) -> str:
    copy = shipped.copies.get(commit.sha)
    return copy.original.sha if copy else commit.sha


def _reverted(shipped: Shipped, contents: ReleaseContents, in_range: set[str]) -> Iterator[int | str]:
    def is_undone(commit: Commit) -> bool:
        return shipped.reverts.standing(commit.sha, in_range.__contains__) is not None

    for number, commits in contents.commits_of.items():
        landed = shipped.landings[number].commit
        if is_undone(landed) if landed.sha in in_range else all(map(is_undone, commits)):
            yield number
    yield from (commit.sha for commit in contents.direct if is_undone(commit))
