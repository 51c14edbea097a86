"""Answers which commits lead to which, from the list of a clone's commits.

Placing every pull request takes thousands of such questions, far too many to ask git one by one.
"""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from pullbook.model.history import Commit

_SHORTEST_HASH = 7


class Graph:
    def __init__(self, commits: list[Commit]) -> None:
        """`commits` has parents first."""
        # By date, but never before a parent; and the same however the commits were read.
        dates: dict[str, int] = {}
        for commit in commits:
            date = commit.committed
            for parent in commit.parents:
                if date <= dates[parent]:
                    date = dates[parent] + 1
            dates[commit.sha] = date
        self.oldest_first = sorted(commits, key=lambda commit: (dates[commit.sha], commit.sha))
        self.position = {commit.sha: at for at, commit in enumerate(self.oldest_first)}
        self._hashes = sorted(self.position)
        self._brought_in: dict[str, list[Commit]] = {}

    def __getitem__(self, sha: str) -> Commit:
        return self.oldest_first[self.position[sha]]

    def find(self, sha: str | None) -> Commit | None:
        """By its hash, or by a start of it that no other has."""
        if not sha or len(sha) < _SHORTEST_HASH:
            return None
        at = bisect_left(self._hashes, sha)
        alike = [each for each in self._hashes[at : at + 2] if each.startswith(sha)]
        return self[alike[0]] if len(alike) == 1 else None

    def containment(self, tips: Sequence[str]) -> dict[str, int]:
        """For each commit, a number in which bit `n` says whether `tips[n]` contains it."""
        bits = dict.fromkeys(self.position, 0)
        for at, tip in enumerate(tips):
            bits[tip] |= 1 << at
        for commit in reversed(self.oldest_first):
            own = bits[commit.sha]
            for parent in commit.parents:
                bits[parent] = bits[parent] | own if bits[parent] else own  # shared, to save memory
        return bits

    def first_parents(self, sha: str) -> Iterator[Commit]:
        """The commit, and then the line that it continues."""
        commit = self[sha]
        yield commit
        while commit.parents:
            commit = self[commit.parents[0]]
            yield commit

    def leads_to(self, old: str, new: str) -> bool:
        """Whether `new` contains `old`."""
        seen, to_visit = {new}, [new]
        while to_visit and old not in seen:
            at = self.position[to_visit.pop()]
            if at > self.position[old]:  # nothing older can lead to it
                for parent in self.oldest_first[at].parents:
                    if parent not in seen:
                        seen.add(parent)
                        to_visit.append(parent)
        return old in seen

    def brought_in_by(self, merge: Commit) -> list[Commit]:
        """Newest first, and so starting with the merge. Found once, as each branch that has it asks."""
        if merge.sha not in self._brought_in:
            self._brought_in[merge.sha] = self.between(merge.parents[0], merge.sha)
        return self._brought_in[merge.sha]

    def between(self, old: str | None, new: str) -> list[Commit]:
        """What `new` has and `old` lacks, newest first, as `git rev-list old..new` gives it."""
        is_old = {new: False} | ({old: True} if old else {})
        queue = sorted(-self.position[sha] for sha in is_old)
        undecided = 0 if is_old[new] else 1
        found = []
        while undecided:
            commit = self.oldest_first[-heapq.heappop(queue)]
            if not is_old[commit.sha]:
                undecided -= 1
                found.append(commit)
            for parent in commit.parents:
                if parent not in is_old:
                    heapq.heappush(queue, -self.position[parent])
                    is_old[parent] = False
                    undecided += 1
                if is_old[commit.sha] and not is_old[parent]:
                    is_old[parent] = True
                    undecided -= 1
        return found
