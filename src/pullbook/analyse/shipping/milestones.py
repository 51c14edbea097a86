"""Which release a milestone stands for."""

import re

from pullbook.analyse.catalogue import MilestoneGroup
from pullbook.analyse.shipping.releases import Release, Releases

_SEPARATORS = re.compile(r"[\s_./@-]+")
_DRESSING = re.compile(r"^(?:release|version) | (?:release)$|\bv(?=[0-9])")
_TRAILING_ZEROS = re.compile(r"(?<=[0-9])(?: 0)+$")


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
