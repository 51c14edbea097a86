"""Ties a patch milestone, such as 0.12.5 or 3.0.x, to the release branch that it ships from.

A fix that is merged but not yet backported is not in the release, and a milestone of a branch that nobody
keeps up is not the next one.
"""

import re

from pullbook.analyse.backports.branches import line_of
from pullbook.analyse.backports.status import BranchBackports
from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.render.pages.shared.context import Context

_PATCH_VERSION = re.compile(
    r"(?<![0-9.])([0-9]{1,9})\.([0-9]{1,9})\.(?:x|0*[1-9][0-9]*)(?![0-9])", re.IGNORECASE
)


def branches_of(context: Context, repo: Repo, group: MilestoneGroup) -> list[BranchBackports]:
    """A title may name several versions: `bindings 13.2.1 & 12.9.6`."""
    lines = {(int(major), int(minor)) for major, minor in _PATCH_VERSION.findall(group.title)}
    return [ledger for ledger in context.ledgers(repo) if line_of(ledger.branch.name) in lines]


def is_left_behind(context: Context, repo: Repo, group: MilestoneGroup) -> bool:
    ledgers = branches_of(context, repo, group)
    return bool(ledgers) and not any(ledger.branch.is_live for ledger in ledgers)
