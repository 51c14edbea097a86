"""Tells what came of a pull request's claim to close an issue.

"Fixes #12" is only an intention: the pull request may be abandoned, or something else may have closed the
issue. The result words the relation on both pages.
"""

from enum import Enum, auto

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.relations.index import Relation, Relations
from pullbook.model import times

_SECONDS_TO_CLOSE = 600  # GitHub closes an issue shortly after the merge, when it gets round to it


class ClosingResult(Enum):
    CLOSED_IT = auto()
    WOULD_CLOSE = auto()  # the pull request is not finished
    ABANDONED = auto()
    CLOSED_BY_ITS_COMMIT = auto()  # which reached the branch without a merge of the pull request
    ONLY_MEANT_TO = auto()  # it was merged, but the item is open, or something else closed it
    TOO_LATE = auto()  # the item was finished before the pull request was opened
    UNKNOWN = auto()  # it was merged, and the dumps do not show what became of the item


def closing_result(claim: Relation, catalogue: Catalogue, relations: Relations) -> ClosingResult:
    pull = catalogue.items[claim.source]
    target = catalogue.items.get(claim.target)
    if target and target.closed_at and pull.created_at and times.before(target.closed_at, pull.created_at):
        return ClosingResult.TOO_LATE
    if not pull.is_finished:
        return ClosingResult.WOULD_CLOSE
    is_closed = target is not None and target.state == "closed"
    commit = target.closer.commit if target and is_closed else None
    owners = relations.with_commit(pull.repo, commit) if commit else []
    if pull.state != "merged":
        is_only_owner = pull in owners and not any(owner.state == "merged" for owner in owners)
        return ClosingResult.CLOSED_BY_ITS_COMMIT if is_only_owner else ClosingResult.ABANDONED
    if not target or target.state == "unknown":
        return ClosingResult.UNKNOWN
    if not is_closed:
        return ClosingResult.ONLY_MEANT_TO
    if named := target.closer.item:
        has_closed = catalogue.find(named.repo, named.number) is pull
    elif owners:
        has_closed = pull in owners
    elif pull.merged_at and target.closed_at:
        has_closed = _follows_at_once(pull.merged_at, target.closed_at)
    else:
        return ClosingResult.UNKNOWN
    return ClosingResult.CLOSED_IT if has_closed else ClosingResult.ONLY_MEANT_TO


def _follows_at_once(merged_at: str, closed_at: str) -> bool:
    if not (times.is_exact(merged_at) and times.is_exact(closed_at)):
        return merged_at[:10] == closed_at[:10]
    # After a push, GitHub can notice the closing commit a moment before it notices the merge.
    return -10 <= times.seconds(closed_at) - times.seconds(merged_at) <= _SECONDS_TO_CLOSE
