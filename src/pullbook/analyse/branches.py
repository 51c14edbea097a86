"""A repository's release branches, and which of them are still kept up."""

import re
from typing import NamedTuple

from pullbook.analyse.groups import Repo
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.shipping.versions import is_release_branch
from pullbook.model import times

_NEWEST_LINES = 2
_RECENT = 90 * times.DAY
_ABANDONED = 365 * times.DAY


class Branch(NamedTuple):
    name: str
    changed_at: str | None  # its last merge or commit
    is_live: bool


def release_branches(repo: Repo, shipped: Shipped | None) -> list[Branch]:
    """The newest line first."""
    changed: dict[str, str | None] = {}
    for pull in repo.pulls:
        if pull.base and not repo.is_default_branch(pull.base) and is_release_branch(pull.base):
            changed[pull.base] = times.newest(changed.get(pull.base), pull.merged_at)
    if shipped:
        for name in shipped.release_branches:
            tip = shipped.graph[shipped.releases.branches[name]]
            changed[name] = times.newest(changed.get(name), times.from_seconds(tip.committed))

    branches = []
    for rank, name in enumerate(sorted(changed, key=_version_in, reverse=True)):
        at = changed[name]
        idle = times.between(at, repo.as_of) if at and repo.as_of else None
        is_recent = idle is not None and idle < _RECENT
        is_among_newest = rank < _NEWEST_LINES and (idle is None or idle < _ABANDONED)
        branches.append(Branch(name, at, is_recent or is_among_newest))
    return branches


def _version_in(branch: str) -> tuple[list[int], str]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", branch)], branch
