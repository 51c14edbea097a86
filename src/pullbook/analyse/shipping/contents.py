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
    series: str | None = None  # of the package that it is limited to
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
    outside_packages: set[int | str] = field(default_factory=set)  # it touches none of several packages


def contents_of_release(shipped: Shipped, release: Release, since: Release | None = None) -> ReleaseContents:
    start = since or release.previous
    commits = shipped.graph.between(start.commit if start else None, release.commit)
    contents = contents_of_commits(shipped, commits, release.version.series)
    has = shipped.releases.has
    for change, other in _releases_of_changes(shipped, contents):
        is_patch_of_series = other.is_final and other.version.series == release.version.series
        is_asked_for = since and has(release, other.commit) and not has(since, other.commit)
        if (
            is_patch_of_series
            and other.version < release.version
            and other.at < release.at
            and not is_asked_for
        ) or (since and has(since, other.commit)):
            contents.shipped_before.setdefault(change, other)
    return contents


def contents_of_branch(
    shipped: Shipped, branch: str, since: Release | None = None, series: str | None = None
) -> ReleaseContents:
    """What no final release of its own line has yet, or else what `since` lacks.

    With several packages, it is the work of the one with that series, or else what any of them waits for.
    """
    releases = shipped.releases
    if since:
        commits = shipped.graph.between(since.commit, releases.branches[branch])
        return contents_of_commits(shipped, commits, since.version.series if series is None else series)
    if not shipped.packages:
        series = None
    commits = _waiting(shipped, branch, series)
    if series is None and shipped.packages:
        waiting = {
            commit.sha for commit in commits if shipped.is_outside_packages(_change_of(commit, shipped))
        }
        for package in shipped.packages.values():
            for commit in () if package.is_removed else _waiting(shipped, branch, package.series):
                touched = shipped.series_of(_change_of(commit, shipped))
                if touched is None or package.series in touched:
                    waiting.add(commit.sha)
        commits = [
            shipped.graph[sha]
            for sha in sorted(waiting, key=shipped.graph.position.__getitem__, reverse=True)
        ]
    contents = contents_of_commits(shipped, commits, series)
    for change, other in _releases_of_changes(shipped, contents):
        if other.is_final and releases.is_on(branch, other.commit) and series in (None, other.version.series):
            contents.shipped_before.setdefault(change, other)
    return contents


def _waiting(shipped: Shipped, branch: str, series: str | None) -> list[Commit]:
    """The commits that the line's final releases lack, newest first."""
    releases = shipped.releases
    of_series = releases.oldest_first if series is None else shipped.packages[series].releases
    own = [each for each in reversed(of_series) if each.is_final and shipped.is_of_line(each, branch)]

    def is_waiting(commit: Commit) -> bool:
        # Merging forward brings cherry-picks of what the line has released long ago.
        copy = shipped.copies.get(commit.sha)
        twins = [commit, copy.original] if copy and releases.is_on(branch, copy.original.sha) else [commit]
        return releases.is_on(branch, commit.sha) and not any(
            releases.has(release, each.sha) for each in twins for release in own
        )

    latest = releases.latest_on(branch, series)
    commits = shipped.graph.between(latest.commit if latest else None, releases.branches[branch])
    return list(filter(is_waiting, commits))


def _change_of(commit: Commit, shipped: Shipped) -> int | str:
    return shipped.owner.get(commit.sha) or shipped.original_of(commit) or commit.sha


def _is_of_another_package(change: int | str, series: str | None, shipped: Shipped) -> bool:
    touched = shipped.series_of(change) if shipped.packages and series is not None else None
    return bool(touched and series not in touched)


def _releases_of_changes(shipped: Shipped, contents: ReleaseContents) -> Iterator[tuple[int | str, Release]]:
    for number in contents.commits_of:
        yield from ((number, release) for release in shipped.releases_of_pull(number))
    for commit in contents.direct:
        yield from ((commit.sha, release) for release in shipped.releases_of_commit(commit))


def contents_of_commits(
    shipped: Shipped, newest_first: list[Commit], series: str | None = None
) -> ReleaseContents:
    """With a series, it leaves out what is only other packages'."""
    in_range = {commit.sha for commit in newest_first}
    if shipped.packages:
        newest_first = [
            each
            for each in newest_first
            if not _is_of_another_package(_change_of(each, shipped), series, shipped)
        ]
    contents = ReleaseContents(len(newest_first), series)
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
        is_here = landing.commit.sha in in_range and number not in shipped.branch_merges
        if is_here and not _is_of_another_package(number, series, shipped):
            contents.commits_of.setdefault(number, [])
    for number in contents.commits_of:
        if number in shipped.absent:
            contents.absent.append(shipped.absent[number])
        else:
            contents.pulls.append(shipped.pulls[number])
    changes: list[int | str] = [*contents.commits_of, *(commit.sha for commit in contents.direct)]
    contents.outside_packages = set(filter(shipped.is_outside_packages, changes))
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
