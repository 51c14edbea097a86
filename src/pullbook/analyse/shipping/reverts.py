"""Finds which commits were taken back, and tells whether a commit's change stands in a release or branch.

A change that was undone before a release did not ship in it, although git counts its commit as contained.
Only a revert of the whole change counts, and a revert that was itself undone does not.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from pullbook.analyse.backports.cherry_picks import CherryPick
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.ownership import Ownership
from pullbook.model.history import Commit
from pullbook.text import titles


class Reverts:
    def __init__(self, undone_by: dict[str, list[str]], graph: Graph) -> None:
        """`undone_by` is what `find_reverts` gave."""
        self.undone_by = undone_by
        self.undoes: dict[str, list[str]] = defaultdict(list)  # the other way round
        for sha, reverts in undone_by.items():
            for revert in reverts:
                self.undoes[revert].append(sha)
        self._graph = graph

    def standing(self, sha: str, has: Callable[[str], bool]) -> Commit | None:
        """The revert that keeps the commit's change out of a release or branch, which `has` describes."""
        reverts = filter(has, self.undone_by.get(sha, ()))
        return next((self._graph[each] for each in reverts if not self.standing(each, has)), None)

    def restoring(self, sha: str) -> Iterator[Commit]:
        """The commits that brought its change back."""
        for revert in self.undone_by.get(sha, ()):
            for again in self.undone_by.get(revert, ()):
                yield self._graph[again]
                yield from self.restoring(again)


def find_reverts(
    reverted: dict[int, list[int]], graph: Graph, ownership: Ownership, copies: dict[str, CherryPick]
) -> dict[str, list[str]]:
    """By a commit's hash, those that undo it, oldest first. A landing stands for its whole pull request."""
    twins = defaultdict(list)
    for sha, copy in copies.items():
        twins[copy.original.sha].append(graph[sha])

    pairs = [*_named_by_commits(graph, ownership), *_named_by_pulls(reverted, ownership)]
    undone_by: dict[str, set[str]] = defaultdict(set)
    for target, revert in pairs:
        # A revert that is picked to another branch still names the commit of the first.
        original = copies[target.sha].original if target.sha in copies else target
        for each in (original, *twins[original.sha]):
            for undoing in (revert, *twins[revert.sha]):
                if each is not undoing and graph.leads_to(each.sha, undoing.sha):
                    undone_by[each.sha].add(undoing.sha)
    for revert, again in list(_applied_again(undone_by, graph)):
        undone_by[revert.sha].add(again.sha)
    _judge_whole_pulls(undone_by, graph, ownership)
    return {sha: sorted(each, key=graph.position.__getitem__) for sha, each in undone_by.items() if each}


def _named_by_commits(graph: Graph, ownership: Ownership) -> Iterator[tuple[Commit, Commit]]:
    """A squash lists the messages of its commits, so its subject must say that a revert is all it is."""
    for commit in graph.oldest_first:
        if commit.reverts and titles.is_whole_revert(commit.subject):
            owner = ownership.owner.get(commit.sha)
            for target in filter(None, map(graph.find, commit.reverts)):
                if not owner or owner != ownership.owner.get(target.sha):
                    yield target, commit


def _named_by_pulls(reverted: dict[int, list[int]], ownership: Ownership) -> Iterator[tuple[Commit, Commit]]:
    landings = ownership.landings
    for revert, targets in reverted.items():
        for target in targets:
            if revert in landings and target in landings:
                yield landings[target].commit, landings[revert].commit


def _applied_again(undone_by: dict[str, set[str]], graph: Graph) -> Iterator[tuple[Commit, Commit]]:
    """Each revert after which the same change was committed anew, with that commit."""
    undone = defaultdict(list)
    for commit in map(graph.__getitem__, undone_by):
        undone[titles.without_numbers(commit.subject)].append(commit)
    for again in graph.oldest_first:
        title = titles.without_numbers(again.subject)
        is_telling = len(title.split()) >= titles.FEWEST_TELLING_WORDS
        for first in undone.get(title, ()):
            if again.author == first.author and (is_telling or again.authored == first.authored):
                for revert in undone_by[first.sha]:
                    if revert != again.sha and graph.leads_to(revert, again.sha):
                        yield graph[revert], again


def _judge_whole_pulls(undone_by: dict[str, set[str]], graph: Graph, ownership: Ownership) -> None:
    """A pull request of several commits is undone by a revert of its merge, or of each of them."""
    for number in {ownership.owner[sha] for sha in undone_by if sha in ownership.owner}:
        landed = ownership.landings[number].commit
        parts = [each.sha for each in ownership.commits[number] if not each.is_merge]
        if parts == [landed.sha] or not parts:
            continue
        of_whole = {sha for sha in undone_by[landed.sha] if landed.is_merge or not _names(graph[sha], landed)}
        if all(undone_by.get(sha) for sha in parts):
            last_undone = max(parts, key=lambda sha: min(graph.position[each] for each in undone_by[sha]))
            of_whole |= {sha for sha in undone_by[last_undone] if graph.leads_to(landed.sha, sha)}
        undone_by[landed.sha] = of_whole


def _names(revert: Commit, commit: Commit) -> bool:
    return any(commit.sha.startswith(sha) for sha in revert.reverts)
