"""Turns a clone's tags into releases, and tells which releases and branches contain a commit.

It also finds the release that each one follows, and the release that a milestone stands for.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from pullbook.analyse.shipping.graph import Graph
from pullbook.model import times
from pullbook.model.history import History, Tag
from pullbook.text.versions import Version, plain_name, version_of

_DRESSING = re.compile(r"^(?:release|version) | (?:release)$|\bv(?=[0-9])")
_TRAILING_ZEROS = re.compile(r"(?<=[0-9])(?: 0)+$")
# cuda.bindings 13.2.0 & 12.9.6
_BETWEEN_VERSIONS = re.compile(r"\s*(?:[&,+]|\band\b|/(?=\s*v?[0-9]+\.))\s*")
_NAME_AND_VERSION = re.compile(r"(?P<name>.*?) ?(?P<version>(?<![^ ])[0-9].*)")
_COUNTER = re.compile(r"-[0-9]+")

_Line = tuple[str, tuple[int, ...]]


@dataclass(eq=False)
class Release:
    tag: str
    commit: str
    at: str
    version: Version
    previous: "Release | None" = None
    other_tags: tuple[str, ...] = ()  # such as `v4.1`, while it stands for v4.1.7

    @property
    def is_final(self) -> bool:
        return self.version.is_final


def releases_among(tags: list[Tag], graph: Graph, patterns: list[str]) -> list[Release]:
    """Oldest first."""
    found = without_other_names(
        Release(tag.name, tag.commit, times.from_seconds(tag.made), version)
        for tag in tags
        if (version := version_of(tag.name, patterns))
    )

    # 1.0.0-1 is a re-release after 1.0.0, but npm's name for a candidate before it.
    position = {each.version: graph.position[each.commit] for each in found}
    for release in found:
        plain = release.version._replace(suffix="")
        if _COUNTER.fullmatch(release.version.suffix) and position.get(plain, -1) > position[release.version]:
            release.version = release.version._replace(is_final=False)
    return sorted(found, key=lambda each: (each.at, graph.position[each.commit], each.version, each.tag))


def without_other_names(releases: Iterable[Release]) -> list[Release]:
    """Of the tags of one version on one commit, it keeps the fullest, which notes the others."""
    listed = list(releases)
    on_commit: dict[tuple[str, str], list[Release]] = defaultdict(list)
    for release in listed:
        on_commit[release.commit, release.version.series].append(release)
    others = set()
    for together in on_commit.values():
        together.sort(key=lambda each: (each.version, len(each.tag), each.tag), reverse=True)
        for at, release in enumerate(together):
            fuller = [each for each in together[:at] if _stands_for(release.version, each.version)]
            if fuller:
                fuller[0].other_tags += (release.tag, *release.other_tags)
                others.add(release)
    return [release for release in listed if release not in others]


def _stands_for(short: Version, full: Version) -> bool:
    is_start = full.is_final and not short.suffix and len(short.numbers) < len(full.numbers)
    return short == full or (is_start and full.numbers[: len(short.numbers)] == short.numbers)


class Releases:
    def __init__(
        self, history: History, graph: Graph, oldest_first: list[Release], names: Mapping[str, set[str]]
    ) -> None:
        """`names` has, by series, what a milestone may call its package."""
        self.oldest_first = oldest_first
        self.by_tag = {tag: release for release in oldest_first for tag in (release.tag, *release.other_tags)}
        self._names = names
        self.branches = history.branches

        # Releases take the low bits in order of date, so the lowest bit that is set is the earliest.
        self._contained_in = graph.containment(
            [*(each.commit for each in self.oldest_first), *self.branches.values()]
        )
        self._bit = {release: 1 << at for at, release in enumerate(self.oldest_first)}
        self._branch_bit = {name: 1 << at for at, name in enumerate(self.branches, len(oldest_first))}
        self._of_series: dict[str | None, int] = defaultdict(int)  # None: of any
        self._finals = 0
        for release, bit in self._bit.items():
            self._of_series[None] |= bit
            self._of_series[release.version.series] |= bit
            self._finals |= bit if release.is_final else 0
        self._below_line: dict[_Line, int] = {}  # the finals of the series' older lines
        lower: dict[str, int] = defaultdict(int)
        for release in sorted(oldest_first, key=lambda each: each.version):
            self._below_line.setdefault(release.version.line, lower[release.version.series])
            lower[release.version.series] |= self._bit[release] & self._finals
        self._find_previous(graph)

    def has(self, release: Release, sha: str) -> bool:
        return bool(self._contained_in[sha] & self._bit[release])

    def is_on(self, branch: str | None, sha: str) -> bool:
        return bool(self._contained_in[sha] & self._branch_bit.get(branch or "", 0))

    def first_final(self, sha: str, series: str | None = None) -> Release | None:
        return self._earliest(sha, self._of_series[series] & self._finals)

    def first(self, sha: str, series: str | None = None) -> Release | None:
        """It may be a pre-release."""
        return self._earliest(sha, self._of_series[series])

    def of_older_lines(self, release: Release, sha: str) -> list[Release]:
        """The final releases with the commit that came after this one, on older lines of its series."""
        bits = self._contained_in[sha] & self._below_line[release.version.line] & -self._bit[release]
        found = []
        while bits:
            lowest = bits & -bits
            found.append(self.oldest_first[lowest.bit_length() - 1])
            bits ^= lowest
        return [each for each in found if each.at > release.at]

    def in_order(self, releases: Iterable[Release]) -> list[Release]:
        """Each once, oldest first."""
        return sorted(set(releases), key=self._bit.__getitem__)

    def latest_on(self, branch: str, series: str | None = None) -> Release | None:
        """The newest final release that the branch contains."""
        finals = (
            each
            for each in reversed(self.oldest_first)
            if each.is_final and series in (None, each.version.series)
        )
        return next((each for each in finals if self.is_on(branch, each.commit)), None)

    def named_by(self, milestone: str) -> list[Release]:
        """`0.4`, `v0.4.0` and `Release 0.4.0` are all the tag `v0.4.0`. A title may name several."""
        if (release := self.by_tag.get(milestone)) and release.tag == milestone:
            return [release]
        found, name = [], ""
        for part in _BETWEEN_VERSIONS.split(milestone):
            named = _NAME_AND_VERSION.fullmatch(_plain(part))
            name = (named and named["name"]) or name
            found.append(self._by_name.get(f"{name} {named['version']}".strip() if named else _plain(part)))
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def _by_name(self) -> dict[str, Release]:
        by_name = {}
        for release in reversed(self.oldest_first):
            if named := _NAME_AND_VERSION.fullmatch(_plain(release.tag)):
                for name in self._names.get(release.version.series, ()):
                    by_name[f"{name} {named['version']}".strip()] = release
        return by_name | {_plain(release.tag): release for release in reversed(self.oldest_first)}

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

    def _find_previous(self, graph: Graph) -> None:
        """Each follows the highest final release of its series that no other stands between."""
        by_version = sorted(self.oldest_first, key=lambda each: each.version)
        finals = [release for release in by_version if release.is_final]
        bit = {release: 1 << at for at, release in enumerate(finals)}  # so the highest bit is the highest
        of_series: dict[str, int] = defaultdict(int)
        lines: dict[_Line, list[Release]] = defaultdict(list)
        for release in finals:
            of_series[release.version.series] |= bit[release]
            lines[release.version.line].append(release)
        in_order = list(lines)
        on_commit: dict[str, list[Release]] = defaultdict(list)
        for release in by_version:
            on_commit[release.commit].append(release)

        # For each commit: the finals that it contains, and those of them that a later one contains.
        below: dict[str, tuple[int, int]] = {}
        for commit in graph.oldest_first if by_version else ():
            contained, followed = below[commit.parents[0]] if commit.parents else (0, 0)
            for parent in commit.parents[1:]:
                contained, followed = contained | below[parent][0], followed | below[parent][1]
            for release in on_commit.get(commit.sha, ()):
                ancestors = contained & of_series[release.version.series]
                nearest = finals[(ancestors & ~followed).bit_length() - 1] if ancestors else None
                lowest = bisect_right(
                    in_order, nearest.version.line if nearest else (release.version.series, ())
                )
                between = range(lowest, bisect_left(in_order, release.version.line))
                others = (each for at in reversed(between) for each in lines[in_order[at]])
                release.previous = next((each for each in others if self._is_beside(each, release)), nearest)
                if release.is_final:
                    contained, followed = contained | bit[release], followed | ancestors
            below[commit.sha] = contained, followed

    def _is_beside(self, earlier: Release, later: Release) -> bool:
        """Where each line is tagged on its own branch, 1.1.0 is no ancestor of 1.2.0, but precedes it."""
        is_related = self.has(later, earlier.commit) or self.has(earlier, later.commit)
        return earlier.at <= later.at and not is_related


def _plain(name: str) -> str:
    return _TRAILING_ZEROS.sub("", _DRESSING.sub("", plain_name(name)))
