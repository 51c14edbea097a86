"""Finds a repository's release branches, in the bases of its pull requests and in its clone.

It also judges which are live, that is, still kept up, because nothing is owed to a branch that the project
has left behind.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.model import times
from pullbook.text.versions import is_release_branch, line_of

_NEWEST_LINES = 2
_RECENT = 90 * times.DAY
_ABANDONED = 365 * times.DAY
_WORK_BRANCH = re.compile(r"back-?port|cherry-?pick|revert|prepare|bump|-to-", re.IGNORECASE)


class Branch(NamedTuple):
    name: str
    changed_at: str | None  # its last merge or commit
    is_live: bool


def release_branches(repo: Repo, shipped: Shipped | None) -> list[Branch]:
    """The newest line first."""
    return judge_branches(release_branch_names(repo, shipped), repo, shipped)


def release_branch_names(repo: Repo, shipped: Shipped | None) -> set[str]:
    bases = {base for base in repo.pulls_by_base if base and not repo.is_default_branch(base)}
    names = set(filter(is_release_branch, bases)).union(shipped.release_branches if shipped else ())
    # The work for one pull request can be named like a line: release-1.2.3 or backport-7-to-release-1.2.
    proposed = (names & repo.heads) - bases
    return {name for name in names - proposed if not _WORK_BRANCH.search(name)}


def judge_branches(names: Collection[str], repo: Repo, shipped: Shipped | None) -> list[Branch]:
    """Which of these are live, the newest line first."""
    changed: dict[str, str | None] = {}
    tried: dict[str, str | None] = {}
    for name in names:
        pulls = repo.pulls_by_base.get(name, [])
        changed[name] = times.newest(*(pull.merged_at for pull in pulls))
        tried[name] = times.newest(*(pull.created_at for pull in pulls))
        if shipped and (tip := shipped.releases.branches.get(name)):
            changed[name] = times.newest(changed[name], times.from_seconds(shipped.graph[tip].committed))

    kept_up = {name for name in names if is_within_a_year(changed[name] or tried[name], repo)}
    # v20.x and v20.x-staging are one line. A branch without a number, such as `stable`, is always current.
    newest_lines = sorted({line_of(name) for name in names}, reverse=True)[:_NEWEST_LINES]
    branches = []
    for name in sorted(names, key=lambda each: (line_of(each), each), reverse=True):
        is_current = name in kept_up and (line_of(name) in newest_lines or not line_of(name))
        branches.append(Branch(name, changed[name], is_current or is_recent(changed[name], repo)))
    return branches


def is_recent(moment: str | None, repo: Repo) -> bool:
    return bool(moment and repo.as_of and times.seconds(repo.as_of) - times.seconds(moment) < _RECENT)


def is_within_a_year(moment: str | None, repo: Repo) -> bool:
    """True also where the dumps do not tell."""
    return not moment or not repo.as_of or times.seconds(repo.as_of) - times.seconds(moment) < _ABANDONED
