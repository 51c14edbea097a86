"""Finds the commit in the clone that brought a pull request onto its branch, with the evidence.

GitHub does not always name that commit, so weaker evidence is tried in turn, and marked as a deduction.
"""

from collections import defaultdict
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from pullbook.analyse.shipping.dumped_pulls import DumpedPulls, FinishedPull
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.releases import Releases
from pullbook.analyse.shipping.working_branches import is_working_branch
from pullbook.analyse.summary import subject_mark
from pullbook.model import addresses, times
from pullbook.model.history import Commit, PullName
from pullbook.text import titles

CLOCK_SLACK = 2 * times.DAY  # a maintainer may push well after committing, and some dumps give only days


class LandingEvidence(Enum):
    """The best first. Each value says it to a reader."""

    MERGE_COMMIT = "GitHub names this commit as its merge"
    HEAD = "its last commit reached the branch here"
    CLOSED_BY_IT = "this commit on its base branch closed it"
    MESSAGE = "the commit's message names it"
    SAME_COMMIT = "the branch has a copy of its last commit"
    STACKED = "the branch that it was merged into landed here"

    @property
    def is_deduction(self) -> bool:
        return self not in (LandingEvidence.MERGE_COMMIT, LandingEvidence.HEAD)


class Landing(NamedTuple):
    commit: Commit
    evidence: LandingEvidence


class LandingFinder:
    def __init__(self, dumped: DumpedPulls, graph: Graph, releases: Releases, default_branch: str) -> None:
        self._dumped = dumped
        self._graph = graph
        self._releases = releases
        self._default_branch = default_branch
        self._arrivals: dict[str, dict[str, Commit]] = {}
        self._lines: dict[str, set[str]] = {}

    def own_names(self, commit: Commit) -> list[PullName]:
        """Without those of other repositories."""
        return [name for name in commit.pulls if not name.repo or name.repo.lower() in self._dumped.names]

    def is_on_default(self, commit: Commit) -> bool:
        return self._releases.is_on(self._default_branch, commit.sha)

    def has_branch(self, name: str) -> bool:
        return name in self._releases.branches or name in self._dumped.default_branches

    def merges_working_branch(self, commit: Commit) -> bool:
        line = self._working_line
        is_merge_of_it = commit.is_merge and commit.parents[1] in line and commit.sha not in line
        return is_merge_of_it or commit.is_squash_of_branch

    def merge_naming(self, number: int, merged: Commit) -> Commit | None:
        merges = self._merges_of.get(merged.sha, ())
        return next(
            (each for each in merges if any(name.number == number for name in self.own_names(each))), None
        )

    def place_merged(self, pull: FinishedPull) -> Landing | None:
        if commit := self._graph.find(pull.merge_commit):
            return Landing(commit, LandingEvidence.MERGE_COMMIT)
        commit = self._graph.find(pull.merge_event_commit)
        if commit and commit is not self._graph.find(pull.head_sha):
            return Landing(commit, LandingEvidence.MERGE_COMMIT)
        if commit := self._where_head_arrived(pull):
            return Landing(commit, LandingEvidence.HEAD)
        return self._deduced(pull)

    def place_closed(self, pull: FinishedPull) -> Landing | None:
        """Some projects land a pull request by hand or by bot, which GitHub counts as closing it."""
        if self._has_own_head(pull) and (commit := self._where_head_arrived(pull)):
            return Landing(commit, LandingEvidence.HEAD)
        closer = self._graph.find(pull.closing_commit)
        if closer and self._is_on_base(pull, closer):
            return Landing(closer, LandingEvidence.CLOSED_BY_IT)
        return self._deduced(pull)

    def _has_own_head(self, pull: FinishedPull) -> bool:
        """An author who resets their branch closes the pull request, whose head is then the base's."""
        if pull.commit_count is not None:
            return pull.commit_count > 0
        head = self._graph.find(pull.head_sha)
        return head is not None and (
            titles.without_numbers(head.subject) == pull.title
            or addresses.same_account(head.login, pull.author)
        )

    def _deduced(self, pull: FinishedPull) -> Landing | None:
        naming = [
            commit for commit in self._naming.get(pull.number, ()) if self._could_be_landing(pull, commit)
        ]
        if naming:
            merges = [commit for commit in naming if commit.is_merge]
            # A cherry-pick of it that was merged forward names it too.
            own = [commit for commit in naming if commit.sha in self._line_of(self._base_of(pull))]
            return Landing((merges or own or naming)[-1], LandingEvidence.MESSAGE)
        last_mark = pull.subject_marks.rpartition(" ")[2]
        for commit in reversed(self._by_mark.get(last_mark, [])):
            is_theirs = pull.last_commit_author in (commit.author, commit.login)
            if self._could_be_landing(pull, commit) and (is_theirs or pull.state == "merged"):
                return Landing(commit, LandingEvidence.SAME_COMMIT)
        return None

    def _could_be_landing(self, pull: FinishedPull, commit: Commit) -> bool:
        is_too_early = pull.created_at and commit.committed < times.seconds(pull.created_at) - CLOCK_SLACK
        is_too_late = pull.closed_at and commit.committed > times.seconds(pull.closed_at) + CLOCK_SLACK
        return self._is_on_base(pull, commit) and not is_too_early and not is_too_late

    def _is_on_base(self, pull: FinishedPull, commit: Commit) -> bool:
        if pull.base and not self.has_branch(pull.base):
            return pull.state == "merged"  # its base is gone, so any branch or tag may have it now
        return self._releases.is_on(self._base_of(pull), commit.sha)

    def _base_of(self, pull: FinishedPull) -> str:
        return pull.base if pull.base and pull.base in self._releases.branches else self._default_branch

    def _where_head_arrived(self, pull: FinishedPull) -> Commit | None:
        head = self._graph.find(pull.head_sha or pull.commits.rpartition(" ")[2])
        if not head or not self._is_on_base(pull, head):
            return None
        arrival = self._arrivals_on(self._base_of(pull)).get(head.sha, head)
        # A later merge can push earlier ones off the line of first parents.
        if merge := self.merge_naming(pull.number, head):
            return merge
        for merge in self._merges_of.get(head.sha, ()):
            if arrival is not head and self._is_on_base(pull, merge):
                return merge
        return arrival

    def _line_of(self, branch: str) -> set[str]:
        """The commits that were made on the branch itself."""
        if branch not in self._lines:
            tip = self._releases.branches[branch]
            self._lines[branch] = {commit.sha for commit in self._graph.first_parents(tip)}
        return self._lines[branch]

    def _arrivals_on(self, branch: str) -> dict[str, Commit]:
        """For each commit that a merge brought onto the branch, that merge."""
        if branch not in self._arrivals:
            tip = self._releases.branches.get(branch)
            merges = [commit for commit in self._graph.first_parents(tip) if commit.is_merge] if tip else []
            self._arrivals[branch] = {
                commit.sha: merge for merge in merges for commit in self._graph.brought_in_by(merge)
            }
        return self._arrivals[branch]

    @cached_property
    def _working_line(self) -> set[str]:
        return set().union(*map(self._line_of, filter(is_working_branch, self._releases.branches)))

    @cached_property
    def _merges_of(self) -> dict[str, list[Commit]]:
        merges = defaultdict(list)
        for commit in self._graph.oldest_first:
            for merged in commit.parents[1:]:
                merges[merged].append(commit)
        return merges

    @cached_property
    def _naming(self) -> dict[int, list[Commit]]:
        naming = defaultdict(list)
        for commit in self._graph.oldest_first:
            for name in self.own_names(commit):
                naming[name.number].append(commit)
        return naming

    @cached_property
    def _by_mark(self) -> dict[str, list[Commit]]:
        marked = defaultdict(list)
        for commit in self._graph.oldest_first:
            marked[subject_mark(commit.subject)].append(commit)
        return marked
