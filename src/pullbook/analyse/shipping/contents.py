"""Lists what is in a release, or waits on a branch for one, for release pages and notes.

Every commit of the range is accounted for: it is a pull request's, a direct commit, or left out by the
settings.
"""

from collections import defaultdict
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
    left_out: int = 0  # commits of the items that the settings exclude
    shipped_before: dict[int, Release] = field(default_factory=dict)  # by number: a patch release had it


def contents_of_release(shipped: Shipped, release: Release, since: Release | None = None) -> ReleaseContents:
    start = since or release.previous
    contents = contents_of_commits(
        shipped, shipped.graph.between(start.commit if start else None, release.commit)
    )
    for number in contents.commits_of:
        for other in shipped.releases_of_pull(number):
            is_patch_of_series = other.is_final and other.version.series == release.version.series
            is_asked_for = since is not None and shipped.releases.has(release, other.commit)
            if (
                is_patch_of_series
                and other.version < release.version
                and other.at < release.at
                and not is_asked_for
            ):
                contents.shipped_before.setdefault(number, other)
    return contents


def contents_of_branch(shipped: Shipped, branch: str, since: Release | None = None) -> ReleaseContents:
    """What no final release has yet, or else what `since` lacks."""
    releases = shipped.releases
    if since:
        return contents_of_commits(shipped, shipped.graph.between(since.commit, releases.branches[branch]))
    on_branch = (
        commit for commit in reversed(shipped.graph.oldest_first) if releases.is_on(branch, commit.sha)
    )
    return contents_of_commits(
        shipped, [commit for commit in on_branch if not releases.first_final(commit.sha)]
    )


def contents_of_commits(shipped: Shipped, newest_first: list[Commit]) -> ReleaseContents:
    contents = ReleaseContents(len(newest_first))
    in_range = {commit.sha for commit in newest_first}
    for commit in reversed(newest_first):
        number = shipped.owner.get(commit.sha)
        if number and shipped.landings[number].commit.sha not in in_range and number not in shipped.left_out:
            number = None  # a later merge of one branch into another brought it along
        original = shipped.original_of(commit)
        if number in shipped.left_out or original in shipped.left_out:
            contents.left_out += 1
        elif number := number or original:
            contents.commits_of[number].append(commit)
        else:
            contents.direct.append(commit)
    for number, landing in shipped.landings_without_commits.items():
        if landing.commit.sha in in_range:
            contents.commits_of.setdefault(number, [])
    for number in contents.commits_of:
        if number in shipped.absent:
            contents.absent.append(shipped.absent[number])
        else:
            contents.pulls.append(shipped.pulls[number])
    return contents
