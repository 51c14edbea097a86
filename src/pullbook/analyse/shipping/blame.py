"""Tells what brought a commit in: a pull request, a cherry-pick of one, or a direct push.

`pullbook why` gets a line's commit from git, and asks here for the story behind it.
"""

from enum import Enum, auto
from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary


class Kind(Enum):
    PULL = auto()
    PICKED = auto()  # a cherry-pick of a pull request's commit
    DIRECT = auto()
    LEFT_OUT = auto()
    UNPUSHED = auto()
    UNCOMMITTED = auto()


class Origin(NamedTuple):
    kind: Kind
    number: int = 0  # of the pull request, which the dumps may lack
    sha: str = ""  # of a direct commit


def origin_of(sha: str, shipped: Shipped, findings: Findings) -> Origin:
    commit = shipped.graph.find(sha)
    if not commit:
        pulls = findings.relations.with_commit(shipped.repo.name, sha)
        return Origin(Kind.PULL, pulls[0].number) if pulls else Origin(Kind.UNPUSHED)
    owner, original = shipped.owner.get(sha), shipped.original_of(commit)
    if owner in shipped.left_out or original in shipped.left_out:
        return Origin(Kind.LEFT_OUT)
    if owner:
        return Origin(Kind.PULL, owner)
    return Origin(Kind.PICKED, original) if original else Origin(Kind.DIRECT, sha=sha)


def issues_closed_by(pull: Summary, shipped: Shipped) -> list[Summary]:
    return [issue for issue in reversed(shipped.repo.issues) if shipped.fix_of(issue) is pull]
