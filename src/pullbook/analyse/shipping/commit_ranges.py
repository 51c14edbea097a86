"""Gives the two commits between which a pull request's change lies.

Their diff is the pull request's. It ends at the head that the dumps name, if the clone has that, as GitHub's
does. Otherwise it is what landed, and the range differs for a merge, a squash and a rebase.
"""

from bisect import bisect_right
from itertools import accumulate

from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import LandingEvidence
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.history import Commit, Span

_MOST_LISTED = 250  # of a pull request's commits, by GitHub


class Ranges:
    def __init__(
        self, shipped: Shipped, branches: dict[str, str], heads: dict[int, str], unmerged: list[Commit]
    ) -> None:
        """`heads` are the refs of pull requests by number, and `unmerged` the commits that only they have."""
        self._shipped = shipped
        self._branches = branches
        self._heads = heads
        self.graph = Graph([*shipped.graph.oldest_first, *unmerged]) if unmerged else shipped.graph
        self._lines: dict[str, tuple[list[Commit], list[int]]] = {}

    def span_of(self, pull: Summary) -> Span | None:
        """None if the clone lacks its change, or that cannot be told from the changes of others."""
        head = self._head(pull)
        listed = [commit for commit in map(self.graph.find, pull.commits.split()) if commit]
        if head and head in listed and len(listed) == pull.commit_count != _MOST_LISTED:
            span = self._around(listed, head)
            # A timeline can still list commits that a force-push replaced, or lack some.
            if len(self.graph.between(span.before or None, head.sha)) == len(listed):
                return span
        is_on_a_branch = head and head.sha in self._shipped.graph.position
        if pull.number in self._shipped.landings and (is_on_a_branch or not head):
            return self._as_landed(pull, head)
        return (head and self._from_base(pull, head)) or self._as_landed(pull, None)

    def _head(self, pull: Summary) -> Commit | None:
        if pull.head_sha:
            return self.graph.find(pull.head_sha)
        # The last commit that a dump lists is the head only if GitHub's ref agrees.
        last = self.graph.find(pull.commits.rpartition(" ")[2])
        is_head = last and (self._heads.get(pull.number) == last.sha)
        return last if is_head else None

    def _from_base(self, pull: Summary, head: Commit) -> Span | None:
        """GitHub compares the head with its base branch, and stops doing so when the pull request ends."""
        landing = self._shipped.landings.get(pull.number)
        base = self._branch_at(pull.base, pull.merged_at or pull.closed_at if pull.is_finished else None)
        if not base and landing:
            base = landing.commit
        own = self.graph.between(base.sha, head.sha) if base else []
        return self._around(own, head) if own else None

    def _branch_at(self, name: str | None, moment: str | None) -> Commit | None:
        tip = self._branches.get(name or "")
        if not tip or not moment:
            return self.graph[tip] if tip else None
        if tip not in self._lines:
            line = list(self.graph.first_parents(tip))[::-1]
            self._lines[tip] = line, list(accumulate((each.committed for each in line), max))
        line, dates = self._lines[tip]
        return line[max(bisect_right(dates, times.seconds(moment)) - 1, 0)]

    def _as_landed(self, pull: Summary, head: Commit | None) -> Span | None:
        shipped = self._shipped
        landing = shipped.landings.get(pull.number)
        if not landing:
            return None
        landed = landing.commit
        if shipped.owner.get(landed.sha) != pull.number or landing.evidence is LandingEvidence.STACKED:
            return None
        if not landed.is_merge or head is landed:
            return self._around(shipped.commits_of[pull.number], landed)
        if head and head.sha in landed.parents[1:]:
            own = self.graph.between(landed.parents[0], head.sha)
            return self._around(own, head) if own else None
        came_with_others = landing.evidence is LandingEvidence.HEAD and head
        return None if came_with_others or len(landed.parents) > 2 else Span(landed.parents[0], landed.sha)

    def _around(self, commits: list[Commit], last: Commit) -> Span:
        """It starts at the newest commit that they build on, so what they merged from the base is no part."""
        own = {commit.sha for commit in commits}
        below = {parent for commit in commits for parent in commit.parents} - own
        return Span(max(below, key=self.graph.position.__getitem__, default=""), last.sha)
