"""Tells from their names which tags are releases and which branches are release branches.

A tag gives a `Version`, which sorts as people expect: 1.10 after 1.9, and 2.0rc1 before 2.0.
"""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

_RELEASE_BRANCH = re.compile(
    r"""
      (?! .* (?:backport|cherry|bump|prep|merge) )   # the work for one pull request
      (?: [\w.-]* (?:releases?|rel|stable|maint(?:enance)?|support|lts|branch|series|version) [-_/]? )?
      v? [0-9]+ (?: [._-] (?:[0-9]+|x) )*
      (?: [-_/] (?:stable|maint(?:enance)?|release|lts|branch|fixes|staging) )?
    | stable | release | maint(?:enance)? | lts | (?:releases?|stable) / [a-z]+
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_release_branch(name: str) -> bool:
    """Such as `release-0.12`, `12.9.x`, `7-1-stable` or `stable/zed`."""
    return bool(_RELEASE_BRANCH.fullmatch(name))


_VERSION = re.compile(
    r"""
    (?P<series> (?: .*? [-_/@] )?? | [A-Za-z]+? )   # cuda-core- or go
    (?:[vV]\.?)? (?P<numbers> [0-9]{1,9} (?:\.[0-9]{1,9})+ )
    (?P<suffix> (?![0-9]|\.[0-9]) .* )
    """,
    re.VERBOSE,
)
_DATE = re.compile(
    r"""
    (?P<series> (?:releases?[-_/])? ) [vV]?
    (?P<year> 20[0-9]{2} ) (?P<dash> -? ) (?P<month> 0[1-9]|1[0-2] ) (?P=dash) (?P<day> [0-3][0-9] )
    (?P<suffix> (?![0-9]) .* )
    """,
    re.VERBOSE,
)
_FINAL_SUFFIX = re.compile(
    r"(?:[-._]?(?:final|release|ga|stable|lts|post\.?[0-9]+|p[0-9]+)|[-._][0-9]{1,3})?(?:\+.*)?",
    re.IGNORECASE,
)
_EARLY_SUFFIX = re.compile(
    r"[-._~]?(?:alpha|beta|rc|pre|preview|dev|next|canary|nightly|experimental|snapshot|milestone|[abcm](?=\.?[0-9]))(?![a-z])",
    re.IGNORECASE,
)
_EARLY_AFTER_DIGIT = re.compile(rf"(?<=[0-9]){_EARLY_SUFFIX.pattern}", re.IGNORECASE)
_ANY_VERSION = re.compile(r"[0-9]+(?:\.[0-9]+)+")
_PATCH_VERSION = re.compile(
    r"(?<![0-9.])([0-9]{1,9})\.([0-9]{1,9})\.(?:x|0*[1-9][0-9]*)(?![0-9])", re.IGNORECASE
)
_SEPARATORS = re.compile(r"[\s_./@-]+")


class Version(NamedTuple):
    """Within a series, these sort from old to new."""

    series: str
    numbers: tuple[int, ...]
    is_final: bool
    suffix: str  # with its numbers padded

    @property
    def line(self) -> tuple[str, tuple[int, ...]]:
        """What the patch releases of one version share."""
        return self.series, self.numbers[:2]

    @property
    def significant(self) -> tuple[int, ...]:
        """Its numbers without the last zeros: 1.2 and 1.2.0 are one version."""
        numbers = self.numbers
        while numbers and not numbers[-1]:
            numbers = numbers[:-1]
        return numbers


def version_of_title(title: str) -> Version | None:
    """Of a milestone's title, such as "0.13", "v2.0.0" or "cuda.core 1.2"."""
    return version_of(title.replace(" ", "-"), [])


def version_of(tag: str, patterns: list[str]) -> Version | None:
    """None for a tag that is no release, such as `nightly`, `v1` or `v1.2-broken`."""
    date = _DATE.fullmatch(tag)
    if found := date or _VERSION.fullmatch(tag):
        suffix = found["suffix"]
        is_final = bool(_FINAL_SUFFIX.fullmatch(suffix))
        if is_final or _EARLY_SUFFIX.match(suffix):
            parts = date.group("year", "month", "day") if date else found["numbers"].split(".")
            numbers = tuple(map(int, parts))
            return Version(found["series"].rstrip("-_/@"), numbers, is_final, _padded(suffix.lower()))
    for pattern in patterns:
        if fnmatchcase(tag, pattern):
            early = _EARLY_AFTER_DIGIT.search(tag)
            stem = tag[: early.start()] if early else tag
            numbers = tuple(int(digits[:18]) for digits in re.findall("[0-9]+", stem))
            return Version(pattern, numbers, not early, _padded(tag))
    return None


def series_of_prefix(prefix: str) -> str:
    """Of the tags that start so: `radar` for `radar-v`."""
    version = version_of(f"{prefix}1.0", [])
    return version.series if version and version.numbers == (1, 0) else prefix


def is_plain_prefix(series: str) -> bool:
    """Whether it names no package. One with a wildcard is a pattern from the settings."""
    return series.lower() in ("", "r", "rel", "release", "releases", "ver", "version") or "*" in series


@lru_cache(maxsize=65536)
def plain_name(name: str) -> str:
    """`cuda.core`, `cuda_core` and `CUDA Core` are one name."""
    return _SEPARATORS.sub(" ", name.lower()).strip()


def _padded(text: str) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), text)


def line_of(branch: str) -> tuple[int, ...]:
    """The numbers in a branch's name."""
    return tuple(int(digits) for digits in re.findall("[0-9]{1,9}", branch))


def versions_in(title: str) -> list[str]:
    """A milestone may name several: `bindings 13.2.1 & 12.9.6`."""
    return _ANY_VERSION.findall(title)


def patch_lines_in(title: str) -> set[tuple[int, ...]]:
    """(0, 12) for `0.12.5` or `0.12.x`, but nothing for `0.12.0`."""
    return {(int(major), int(minor)) for major, minor in _PATCH_VERSION.findall(title)}
