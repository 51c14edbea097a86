"""What stands between a pull request and its merge: conflicts, checks and the review decision."""

from pullbook.model.items import Item
from pullbook.read.graphql import fields
from pullbook.read.graphql.lookup import text_at, value_at
from pullbook.read.vocabulary import Json

_CONFLICTS = {"CONFLICTING": True, "MERGEABLE": False}  # UNKNOWN says nothing
# Not ACTION_REQUIRED: that is how a run waits for a maintainer's leave to start.
_FAILED = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "CANCELLED")
_NO_TIME = "0001-01-01T00:00:00Z"  # how gh writes a missing time


def add_readiness(item: Item, node: Json) -> None:
    item.has_conflict = _CONFLICTS.get(text_at(node, "mergeable") or "")
    if node.get("mergeStateStatus") == "DIRTY":
        item.has_conflict = True
    item.review_decision = text_at(node, "reviewDecision") or None
    item.checks_failed = _checks_failed(node.get("statusCheckRollup", _rollup_of_head(node)))


def _rollup_of_head(node: Json) -> object:
    """A query can ask a commit for its checks, instead of the pull request."""
    entries = fields.nodes(node.get("commits"))
    if not entries:
        return None
    commit = entries[-1].get("commit") or {}
    if commit.get("oid") and node.get("headRefOid"):
        is_head = commit["oid"] == node["headRefOid"]
    else:
        is_head = not value_at(node, "commits.pageInfo.hasNextPage")
    return commit.get("statusCheckRollup") if is_head else None


def _checks_failed(rollup: object) -> bool | None:
    """GraphQL has one state for all checks, and gh a list of them."""
    if state := text_at(rollup, "state"):
        return state in _FAILED
    checks = rollup.get("contexts") if isinstance(rollup, dict) else rollup
    if not fields.is_listed(checks):
        return None
    # A check run ends in a conclusion, and a commit status has a state.
    return any(text_at(check, "conclusion", "state") in _FAILED for check in _last_runs(fields.nodes(checks)))


def _last_runs(checks: list[Json]) -> list[Json]:
    """A check that ran again is listed once for each run."""
    last = {}
    for position, check in enumerate(sorted(checks, key=_start_order)):
        name = text_at(check, "name", "context") or position
        last[text_at(check, "workflowName", "checkSuite.workflowRun.workflow.name"), name] = check
    return list(last.values())


def _start_order(check: Json) -> tuple[bool, str]:
    """A run that has not started is the latest."""
    started = text_at(check, "startedAt", "createdAt") or _NO_TIME
    return started == _NO_TIME, started
