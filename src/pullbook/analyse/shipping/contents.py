"""Lists what is in a release, or waits on a branch for one, for release pages and notes.

Every commit of the range is accounted for: it is a pull request's, a direct commit, a repeat of other work,
or left out by the settings.
"""

from collections.abc import Iterator

from pullbook.analyse.shipping.released import ReleasedHistory
from pullbook.analyse.shipping.releases import Release
from pullbook.model.history import Commit
from pullbook.model.record import Record


class ReleaseContents(Record):
    """The lists have the hashes of commits, oldest first."""

    commit_count: int
    series: str | None = None  # of the package that it is limited to
    # By a pull request's number, even if the dumps lack it, or it is here only as bare cherry-picks.
    commits_of: dict[int, list[str]] = {}
    direct: list[str] = []
    # They are no change of their own: cherry-picks of a direct commit that is here, and merges of a branch.
    repeats: list[str] = []
    left_out: int = 0  # commits of the items that the settings exclude
    # These are by a pull request's number, or by a direct commit's hash.
    shipped_before: dict[int | str, str] = {}  # the tag of an earlier release that had it
    reverted: set[int | str] = set()  # it is undone again by the end of the range
    outside_packages: set[int | str] = set()  # it touches none of several packages


def contents_of_release(history: ReleasedHistory, tag: str, from_tag: str | None = None) -> ReleaseContents:
    release, since = history.releases.by_tag[tag], history.releases.by_tag.get(from_tag or "")
    start = since or release.previous
    commits = history.graph.between(start.commit if start else None, release.commit)
    contents = contents_of_commits(history, commits, release.version.series)
    has = history.releases.has
    for change, other in _releases_of_changes(history, contents):
        is_patch_of_series = other.is_final and other.version.series == release.version.series
        is_asked_for = since and has(release, other.commit) and not has(since, other.commit)
        if (
            is_patch_of_series
            and other.version < release.version
            and other.at < release.at
            and not is_asked_for
        ) or (since and has(since, other.commit)):
            contents.shipped_before.setdefault(change, other.tag)
    return contents


def contents_of_branch(
    history: ReleasedHistory, branch: str, from_tag: str | None = None, series: str | None = None
) -> ReleaseContents:
    """What no final release of its own line has yet, or else what `from_tag` lacks.

    With several packages, it is the work of the one with that series, or else what any of them waits for.
    """
    releases = history.releases
    if since := releases.by_tag.get(from_tag or ""):
        commits = history.graph.between(since.commit, releases.branches[branch])
        return contents_of_commits(history, commits, since.version.series if series is None else series)
    if not history.packages:
        series = None
    commits = _waiting(history, branch, series)
    if series is None and history.packages:
        waiting = {
            commit.sha for commit in commits if history.is_outside_packages(_change_of(commit, history))
        }
        for package in history.packages.values():
            for commit in () if package.is_removed else _waiting(history, branch, package.series):
                touched = history.series_of(_change_of(commit, history))
                if touched is None or package.series in touched:
                    waiting.add(commit.sha)
        commits = [
            history.graph[sha]
            for sha in sorted(waiting, key=history.graph.position.__getitem__, reverse=True)
        ]
    contents = contents_of_commits(history, commits, series)
    for change, other in _releases_of_changes(history, contents):
        if other.is_final and releases.is_on(branch, other.commit) and series in (None, other.version.series):
            contents.shipped_before.setdefault(change, other.tag)
    return contents


def _waiting(history: ReleasedHistory, branch: str, series: str | None) -> list[Commit]:
    """The commits that the line's final releases lack, newest first."""
    releases = history.releases
    of_series = releases.oldest_first if series is None else history.packages[series].releases
    own = [each for each in reversed(of_series) if each.is_final and history.is_of_line(each, branch)]

    def is_waiting(commit: Commit) -> bool:
        # Merging forward brings cherry-picks of what the line has released long ago.
        copy = history.copies.get(commit.sha)
        twins = [commit, copy.original] if copy and releases.is_on(branch, copy.original.sha) else [commit]
        return releases.is_on(branch, commit.sha) and not any(
            releases.has(release, each.sha) for each in twins for release in own
        )

    latest = releases.latest_on(branch, series)
    commits = history.graph.between(latest.commit if latest else None, releases.branches[branch])
    return list(filter(is_waiting, commits))


def _change_of(commit: Commit, history: ReleasedHistory) -> int | str:
    return history.owner.get(commit.sha) or history.original_of(commit) or commit.sha


def _is_of_another_package(change: int | str, series: str | None, history: ReleasedHistory) -> bool:
    touched = history.series_of(change) if history.packages and series is not None else None
    return bool(touched and series not in touched)


def _releases_of_changes(
    history: ReleasedHistory, contents: ReleaseContents
) -> Iterator[tuple[int | str, Release]]:
    for number in contents.commits_of:
        yield from ((number, release) for release in history.releases_of_pull(number))
    for sha in contents.direct:
        yield from ((sha, release) for release in history.releases_of_commit(history.graph[sha]))


def contents_of_commits(
    history: ReleasedHistory, newest_first: list[Commit], series: str | None = None
) -> ReleaseContents:
    """With a series, it leaves out what is only other packages'."""
    in_range = {commit.sha for commit in newest_first}
    if history.packages:
        newest_first = [
            each
            for each in newest_first
            if not _is_of_another_package(_change_of(each, history), series, history)
        ]
    contents = ReleaseContents(len(newest_first), series)
    listed: set[str] = set()
    for commit in reversed(newest_first):
        number = history.owner.get(commit.sha)
        if number and history.landings[number].commit.sha not in in_range and number not in history.left_out:
            number = None  # a later merge of one branch into another brought it along
        original = history.original_of(commit)
        if number in history.left_out or original in history.left_out:
            contents.left_out += 1
        elif number in history.branch_merges:
            contents.repeats.append(commit.sha)
        elif number := number or original:
            contents.commits_of.setdefault(number, []).append(commit.sha)
        elif (first := _first_of(commit, history)) in listed or (first != commit.sha and first in in_range):
            contents.repeats.append(commit.sha)
        else:
            listed.add(first)
            contents.direct.append(commit.sha)
    for number, landing in history.landings_without_commits.items():
        is_here = landing.commit.sha in in_range and number not in history.branch_merges
        if is_here and not _is_of_another_package(number, series, history):
            contents.commits_of.setdefault(number, [])
    changes: list[int | str] = [*contents.commits_of, *contents.direct]
    contents.outside_packages = set(filter(history.is_outside_packages, changes))
    contents.reverted = set(_reverted(history, contents, in_range))
    return contents


def _first_of(commit: Commit, history: ReleasedHistory) -> str:
    copy = history.copies.get(commit.sha)
    return copy.original.sha if copy else commit.sha


def _reverted(history: ReleasedHistory, contents: ReleaseContents, in_range: set[str]) -> Iterator[int | str]:
    def is_undone(sha: str) -> bool:
        return sha in history.reverts.undone_by and bool(history.reverts.standing(sha, in_range.__contains__))

    for number, commits in contents.commits_of.items():
        landed = history.landings[number].commit.sha
        if is_undone(landed) if landed in in_range else all(map(is_undone, commits)):
            yield number
    yield from filter(is_undone, contents.direct)
