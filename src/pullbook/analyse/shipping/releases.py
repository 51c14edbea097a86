"""Turns a clone's tags into releases, and tells which releases and branches contain a commit.

It also finds the release that each one follows, and the release that a milestone stands for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pullbook.analyse.catalogue import MilestoneGroup
from pullbook.analyse.shipping.graph import Graph
from pullbook.model import times
from pullbook.model.history import History
from pullbook.text.versions import Version, version_of

# What a milestone's title and its tag may differ in.
_SEPARATORS = re.compile(r"[\s_./@-]+")
_DRESSING = re.compile(r"^(?:release|version) | (?:release)$|\bv(?=[0-9])")
_TRAILING_ZEROS = re.compile(r"(?<=[0-9])(?: 0)+$")


@dataclass(eq=False)
class Release:
    tag: str
    commit: str
    at: str
    version: Version
    previous: "Release | None" = None

    @property
    def is_final(self) -> bool:
        return self.version.is_final


class Releases:
    def __init__(self, history: History, graph: Graph, patterns: list[str]) -> None:
        found = [
            Release(tag.name, tag.commit, times.from_seconds(tag.made), version)
            for tag in history.tags
            if (version := version_of(tag.name, patterns))
        ]
        self.oldest_first = sorted(
            found, key=lambda each: (each.at, graph.position[each.commit], each.version, each.tag)
        )
        self.by_tag = {release.tag: release for release in self.oldest_first}
        self.branches = history.branches

        # Releases take the low bits in order of date, so the lowest bit that is set is the earliest.
        self._contained_in = graph.containment(
            [*(each.commit for each in self.oldest_first), *self.branches.values()]
        )
        self._bit = {release: 1 << at for at, release in enumerate(self.oldest_first)}
        self._branch_bit = {name: 1 << at for at, name in enumerate(self.branches, len(found))}
        self._all = sum(self._bit.values())
        self._finals = sum(bit for release, bit in self._bit.items() if release.is_final)

        self._finals_of_series: dict[str, list[Release]] = defaultdict(list)
        for release in sorted(self.oldest_first, key=lambda each: each.version, reverse=True):
            if release.is_final:
                self._finals_of_series[release.version.series].append(release)
        self._series_bits = [
            sum(self._bit[each] for each in finals) for finals in self._finals_of_series.values()
        ]
        for release in self.oldest_first:
            release.previous = self._previous(release)

    def has(self, release: Release, sha: str) -> bool:
        return bool(self._contained_in[sha] & self._bit[release])

    def is_on(self, branch: str | None, sha: str) -> bool:
        return bool(self._contained_in[sha] & self._branch_bit.get(branch or "", 0))

    def first_final(self, sha: str) -> Release | None:
        return self._earliest(sha, self._finals)

    def first(self, sha: str) -> Release | None:
        """It may be a pre-release."""
        return self._earliest(sha, self._all)

    def first_of_each_series(self, sha: str) -> list[Release]:
        firsts = [self._earliest(sha, bits) for bits in self._series_bits]
        return self.in_order(filter(None, firsts))

    def in_order(self, releases: Iterable[Release]) -> list[Release]:
        """Each once, oldest first."""
        return sorted(set(releases), key=self._bit.__getitem__)

    def latest_on(self, branch: str) -> Release | None:
        """The newest final release that the branch contains."""
        finals = (each for each in reversed(self.oldest_first) if each.is_final)
        return next((each for each in finals if self.is_on(branch, each.commit)), None)

    def _earliest(self, sha: str, among: int) -> Release | None:
        bits = self._contained_in[sha] & among
        if not bits:
            return None
        lowest = bits & -bits
        earliest = self.oldest_first[lowest.bit_length() - 1]
        # A wrong clock or a belated tag can date a release before its previous one.
        while earliest.previous and bits & self._bit[earliest.previous]:
            bits &= ~self._bit[earliest]
            earliest = earliest.previous
        return earliest

    def _previous(self, release: Release) -> Release | None:
        finals = self._finals_of_series.get(release.version.series, [])  # the highest first
        ancestors = [each for each in finals if self._leads_to(each, release)]
        nearest = next(
            (each for each in ancestors if not any(self._leads_to(each, other) for other in ancestors)), None
        )
        # Where each line is tagged on a branch of its own, 1.1.0 is no ancestor of 1.2.0, but precedes it.
        passed_over = [
            each
            for each in finals
            if each.version.line < release.version.line
            and each.at <= release.at
            and (not nearest or nearest.version.line < each.version.line)
            and not self.has(release, each.commit)
            and not self.has(each, release.commit)
        ]
        if not passed_over:
            return nearest
        return [each for each in passed_over if each.version.line == passed_over[0].version.line][-1]

    def _leads_to(self, earlier: Release, later: Release) -> bool:
        if earlier.commit == later.commit:
            return earlier.version < later.version
        return self.has(later, earlier.commit)


def releases_of_milestones(
    milestones: list[MilestoneGroup], releases: Releases
) -> dict[MilestoneGroup, Release]:
    """By name only: `0.4`, `v0.4.0` and `Release 0.4.0` are all the tag `v0.4.0`."""
    by_name = {_plain(release.tag): release for release in reversed(releases.oldest_first)}
    found = {
        group: releases.by_tag.get(group.title) or by_name.get(_plain(group.title)) for group in milestones
    }
    return {group: release for group, release in found.items() if release}


def _plain(name: str) -> str:
    return _TRAILING_ZEROS.sub("", _DRESSING.sub("", _SEPARATORS.sub(" ", name.lower().strip())))
