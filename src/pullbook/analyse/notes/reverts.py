"""Pairs a change with its revert, where both are in the same notes.

Such a pair is no news to a user, so it is set apart from the changes that stand. A revert that also takes
back work already released, or part of a change, stays a change of its own.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from pullbook.analyse.notes.changes import Change
from pullbook.analyse.notes.facts import Undoing
from pullbook.text import titles


class _SplitByReverts(NamedTuple):
    standing: list[Change]
    reverted: list[Change]


class _Undone(NamedTuple):
    changes: list[Change]  # the whole ones, which no release has had
    is_all: bool = True  # the revert takes back nothing else


def set_reverted_apart(changes: list[Change], repo: str) -> _SplitByReverts:
    """`changes` is oldest first. A revert of a revert leaves the first change standing."""
    finder = _RevertFinder(changes, repo)
    undone = {change: finder.undone_by(change) for change in changes}
    targets = {change: each.changes for change, each in undone.items()}
    gone: set[Change] = set()
    reverted = []
    for revert in reversed(changes):
        if revert in gone or not targets[revert]:
            continue
        gone.update(targets[revert])
        if undone[revert].is_all:
            gone.add(revert)
        for target in targets[revert]:
            for restored in targets[target]:
                restored.line.sources += [*target.line.sources, *revert.line.sources]
            if not targets[target]:
                if not target.line.reverted_by:
                    reverted.append(target)
                target.line.reverted_by += revert.line.sources
    return _SplitByReverts([change for change in changes if change not in gone], reverted[::-1])


class _RevertFinder:
    def __init__(self, changes: list[Change], repo: str) -> None:
        self._position = {change: at for at, change in enumerate(changes)}
        self._by_key = {key: change for change in changes for key in change.originals}
        self._by_key |= {(repo, each.source.number or 0): each for each in changes if each.source.number}
        self._repo = repo
        self._by_sha = {sha: change for change in changes for sha in change.facts.commits}

    @cached_property
    def _by_title(self) -> dict[str, list[Change]]:
        by_title = defaultdict(list)
        for change in self._position:
            by_title[titles.without_numbers(change.title)].append(change)
        return by_title

    def undone_by(self, revert: Change) -> _Undone:
        """It has no changes unless the revert does nothing but take back."""
        undoing = revert.facts.undoing
        if undoing and not _is_only_a_revert(revert):
            return _Undone(self._applied_again(undoing))
        named = (
            undoing and (self._by_its_commits(undoing) or self._by_its_claims(undoing))
        ) or self._by_its_title(revert)
        if not named or not _is_only_a_revert(revert):
            return _Undone([])
        others = [each for each in dict.fromkeys(named) if each is not revert]
        unreleased = [each for each in others if each and each.line.shipped_in == revert.line.shipped_in]
        return _Undone(unreleased, is_all=unreleased == others)

    def _applied_again(self, undoing: Undoing) -> list[Change]:
        """The reverts that it undoes by making the first change anew, where that is in these notes too."""
        reverts = {each: self.undone_by(each) for each in map(self._by_sha.get, undoing.reverts) if each}
        return [each for each, undone in reverts.items() if undone.changes and undone.is_all]

    def _by_its_commits(self, undoing: Undoing) -> list[Change | None]:
        """None stands for a change that is not in these notes, or is undone only in part."""
        targets = [self._by_key.get((self._repo, number or 0)) for number in undoing.merged_pulls]
        for target in map(self._by_sha.get, undoing.commits):
            targets.append(target if target and set(target.facts.commits) <= set(undoing.commits) else None)
        return targets

    def _by_its_claims(self, undoing: Undoing) -> list[Change | None]:
        return [self._by_key.get(key) if key else None for key in undoing.claimed]

    def _by_its_title(self, revert: Change) -> list[Change | None]:
        quoted = titles.reverted_title(revert.title)
        if not quoted:
            return []
        alike = self._by_title.get(titles.without_numbers(quoted), [])
        earlier = [each for each in alike if self._position[each] < self._position[revert]]
        return [earlier[-1]] if earlier else []


def _is_only_a_revert(change: Change) -> bool:
    """A change that takes another back and does more besides is news of its own."""
    undoing = change.facts.undoing
    return titles.is_whole_revert(change.title) or bool(undoing and undoing.is_only_a_revert)
