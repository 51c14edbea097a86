"""Works out which commits are whose: each pull request's own, the cherry-picks and the reverts.

It is the costly part of reading a clone, so the result is plain data that the cache can keep.
"""

from pullbook.analyse.backports.cherry_picks import SamePatches, find_copies
from pullbook.analyse.shipping.dumped_pulls import DumpedPulls
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import LandingEvidence, LandingFinder
from pullbook.analyse.shipping.ownership import AbsentPull, Ownership
from pullbook.analyse.shipping.releases import Releases
from pullbook.analyse.shipping.reverts import find_reverts
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.text.versions import is_release_branch


class Placement(Record):
    landings: dict[int, tuple[str, LandingEvidence]]  # by number: its commit, and how that is known
    absent: dict[int, AbsentPull]
    commits: dict[int, list[str]]  # by number, newest first
    copies: dict[str, tuple[str, str]]  # by a cherry-pick's hash: its original's, and how that is known
    undone_by: dict[str, list[str]]  # see reverts.py
    branch_merges: list[int]  # the pull requests that only bring along those of another branch


def place(
    dumped: DumpedPulls, graph: Graph, releases: Releases, default_branch: str, same_patches: SamePatches
) -> Placement:
    finder = LandingFinder(dumped, graph, releases, default_branch)
    ownership = Ownership(dumped, graph, finder)
    candidates = _made_on_release_lines(dumped, graph, releases, default_branch, ownership)
    copies = find_copies(candidates, graph, finder, ownership, same_patches)
    return Placement(
        landings={number: (each.commit.sha, each.evidence) for number, each in ownership.landings.items()},
        absent=ownership.absent,
        commits={number: [each.sha for each in commits] for number, commits in ownership.commits.items()},
        copies={sha: (each.original.sha, each.evidence) for sha, each in copies.items()},
        undone_by=find_reverts(dumped.reverted, graph, ownership, copies),
        branch_merges=sorted(ownership.branch_merges),
    )


def release_branches_of(releases: Releases, default_branch: str) -> list[str]:
    return [name for name in releases.branches if name != default_branch and is_release_branch(name)]


def _made_on_release_lines(
    dumped: DumpedPulls, graph: Graph, releases: Releases, default_branch: str, ownership: Ownership
) -> list[Commit]:
    """Oldest first, and whether or not their branch was merged forward since."""
    branches = release_branches_of(releases, default_branch)
    seen = {commit.sha for commit in graph.first_parents(releases.branches[default_branch])}
    tips = [releases.branches[name] for name in branches]
    left_out = set(dumped.left_out)
    beside_default = set()
    for tip in (*tips, *(release.commit for release in releases.oldest_first)):
        for commit in graph.first_parents(tip):
            if commit.sha in seen:
                break
            seen.add(commit.sha)
            number = ownership.owner.get(commit.sha)
            pull = dumped.finished.get(number) if number and number not in left_out else None
            base = pull.base if pull else None
            if not number or (base and is_release_branch(base) and base != default_branch):
                beside_default.add(commit.sha)

    def is_only_on_a_release_line(sha: str) -> bool:
        if releases.is_on(default_branch, sha):
            return False
        return releases.first(sha) is not None or any(releases.is_on(name, sha) for name in branches)

    return [
        commit
        for commit in graph.oldest_first
        if commit.sha in beside_default or is_only_on_a_release_line(commit.sha)
    ]
