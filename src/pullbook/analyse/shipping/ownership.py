"""Shares the clone's commits out among the pull requests that landed.

A commit has at most one owner, so nothing is counted twice in a release. Pull requests that the dumps lack
are found from the commits that name them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from pullbook.analyse.shipping.dumped_pulls import DumpedPulls, FinishedPull
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import CLOCK_SLACK, Landing, LandingEvidence, LandingFinder
from pullbook.analyse.shipping.working_branches import RELEASED_BRANCHES, is_working_branch
from pullbook.analyse.summary import subject_mark
from pullbook.model import times
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.text import titles
from pullbook.text.versions import is_release_branch

_SECONDS_OF_ONE_REBASE = 5


class AbsentPull(Record):
    """One that the dumps lack, as the commit that names it describes it."""

    number: int
    title: str
    login: str | None
    author: str  # a name from git


class Ownership:
    """Each value is by a pull request's number, except `owner`."""

    def __init__(self, dumped: DumpedPulls, graph: Graph, finder: LandingFinder) -> None:
        self.landings: dict[int, Landing] = {}
        self.absent: dict[int, AbsentPull] = {}
        self.commits: dict[int, list[Commit]] = {}  # newest first
        self.owner: dict[str, int] = {}  # by a commit's hash
        self._graph = graph
        self._finder = finder
        self._dumped = dumped
        pulls = list(dumped.finished.values())

        for pull in pulls:
            if pull.state == "merged" and (landing := finder.place_merged(pull)):
                self.landings[pull.number] = landing
        self._find_absent()
        self._share_out(list(self.landings))
        # A closed one whose commit is another's was superseded, and did not land.
        for pull in pulls:
            landing = finder.place_closed(pull) if pull.state == "closed" else None
            if landing and landing.commit.sha not in self.owner:
                self.landings[pull.number] = landing
                self._share_out([pull.number])
        self._follow_stacks(pulls)
        self.branch_merges = self._find_branch_merges()

    def _find_absent(self) -> None:
        taken = {landing.commit.sha for landing in self.landings.values()}
        # A backport repeats its original's number, and so may a commit on the merged branch.
        likeliest_first = sorted(
            self._graph.oldest_first,
            key=lambda each: (not self._finder.is_on_default(each), not each.is_merge),
        )
        for commit in likeliest_first:
            names = self._finder.own_names(commit)
            name = names[-1] if names and commit.sha not in taken else None
            if name and name.number not in self.absent and self._could_be_absent(name.number, commit):
                work = self._graph[commit.parents[-1]] if commit.is_merge else commit
                title = name.title or (
                    work.subject if commit.is_merge else titles.without_numbers(commit.subject)
                )
                self.absent[name.number] = AbsentPull(
                    name.number, title, work.login or name.author, work.author
                )
                self.landings[name.number] = Landing(commit, LandingEvidence.MESSAGE)

    def _could_be_absent(self, number: int, commit: Commit) -> bool:
        """A fork's history names the pull requests of its source, whose numbers it had yet to reach."""
        if number not in self._dumped.unknown:
            return False
        opened_after = self._dumped.unknown[number]
        return not opened_after or commit.committed > times.seconds(opened_after) - CLOCK_SLACK

    def _share_out(self, numbers: list[int]) -> None:
        """The oldest first, so that a merge of a branch leaves each pull request in it its own commits."""
        for number in sorted(numbers, key=lambda each: self._graph.position[self.landings[each].commit.sha]):
            self.commits[number] = [
                commit for commit in self._brought_in(number) if commit.sha not in self.owner
            ]
            self.owner.update((commit.sha, number) for commit in self.commits[number])

    def _brought_in(self, number: int) -> Iterator[Commit]:
        landed = self.landings[number].commit
        pull = self._dumped.finished.get(number)
        head = self._graph.find(pull.head_sha) if pull else None
        if landed.is_merge and head is not landed:
            yield from self._graph.brought_in_by(landed)
            return
        # Of a merge that was pushed by hand, GitHub names the merged commit.
        if merge := self._finder.merge_naming(number, landed):
            yield from self._graph.brought_in_by(merge)
            return
        yield landed
        if not pull:
            return
        most = pull.commit_count - 1 if pull.commit_count else None
        for commit in islice(self._graph.first_parents(landed.sha), 1, None if most is None else most + 1):
            if commit.sha in self.owner or not self._came_with(pull, commit, landed):
                return
            yield commit

    def _came_with(self, pull: FinishedPull, commit: Commit, landed: Commit) -> bool:
        """Whether it is an earlier commit of a pull request that was fast-forwarded or rebased."""
        if pull.commits:
            return commit.sha[:7] in pull.commits or subject_mark(commit.subject) in pull.subject_marks
        is_squashed = any(name.number == pull.number for name in landed.pulls)
        at_once = abs(landed.committed - commit.committed) <= _SECONDS_OF_ONE_REBASE
        return at_once and commit.author == landed.author and not is_squashed and not commit.is_merge

    def _follow_stacks(self, pulls: list[FinishedPull]) -> None:
        """A pull request into another's branch lands with that one, even if it is squashed."""
        carriers: dict[str, list[FinishedPull]] = {}
        for pull in sorted(pulls, key=lambda each: each.merged_at or "", reverse=True):
            if pull.state != "merged":
                continue
            # A working branch may be started afresh after each squash.
            is_gone = pull.base and (is_working_branch(pull.base) or not self._finder.has_branch(pull.base))
            if pull.number not in self.landings and pull.base and is_gone:
                later = [
                    each
                    for each in carriers.get(pull.base, ())
                    if each.number in self.landings and each.base != pull.base
                ]
                if later:
                    self.landings[pull.number] = Landing(
                        self.landings[later[-1].number].commit, LandingEvidence.STACKED
                    )
                    self.commits[pull.number] = []
            carriers.setdefault(pull.head or "", []).append(pull)

    def _find_branch_merges(self) -> set[int]:
        """Those that only bring along another branch's pull requests. Its direct commits stay direct."""
        landed_at = defaultdict(set)
        for number, landing in self.landings.items():
            landed_at[landing.commit.sha].add(number)
        found = set()
        for number, (landed, _) in self.landings.items():
            if not self._is_from_lasting_branch(number, landed):
                continue
            brought = self._graph.brought_in_by(landed) if landed.is_merge else [landed]
            others = {other for commit in brought for other in landed_at[commit.sha]} - {number}
            if not others:
                continue
            found.add(number)
            is_squash = any(self.landings[other].evidence is LandingEvidence.STACKED for other in others)
            kept = [each for each in self.commits[number] if each is landed and (each.is_merge or is_squash)]
            for commit in self.commits[number]:
                if commit not in kept:
                    del self.owner[commit.sha]
            self.commits[number] = kept
        return found

    def _is_from_lasting_branch(self, number: int, landed: Commit) -> bool:
        pull = self._dumped.finished.get(number)
        if pull and pull.head and pull.head != pull.base:
            is_merged_back = pull.head in RELEASED_BRANCHES and is_working_branch(pull.base)
            is_merged_forward = is_release_branch(pull.head) and self._finder.has_branch(pull.head)
            if is_working_branch(pull.head) or is_merged_back or is_merged_forward:
                return True
        return self._finder.merges_working_branch(landed)
