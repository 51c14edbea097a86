import json

import pytest
from dumps import at
from read.samples import URL

from pullbook.read.detection import read_dump


def pull_with(**fields):
    (item,) = read_dump(json.dumps({"url": f"{URL}/pull/1", "state": "OPEN"} | fields).encode()).items
    return item


def run(conclusion, started=None, name="test", workflow="CI"):
    return {"name": name, "workflowName": workflow, "conclusion": conclusion, "startedAt": started or at(2)}


@pytest.mark.parametrize(
    ("rollup", "has_failed"),
    [
        (None, None),
        ([], False),
        ({"state": "ERROR"}, True),
        ({"state": "PENDING"}, False),
        ({"state": "EXPECTED"}, False),
        ({"contexts": {"nodes": [{"conclusion": "FAILURE"}, {"conclusion": "SUCCESS"}]}}, True),
        ([{"context": "ci/lint", "state": "FAILURE"}], True),
        ([{"context": "ci/lint", "state": "PENDING"}, run("")], False),
        ([run("SKIPPED"), run("NEUTRAL", name="lint"), run("ACTION_REQUIRED", name="docs")], False),
        ([run("TIMED_OUT"), run("", name="lint")], True),
        ([run("SUCCESS", at(3)), run("CANCELLED")], False),
        ([run("", "0001-01-01T00:00:00Z"), run("FAILURE")], False),
        ([run("FAILURE"), run("SUCCESS", at(3), workflow="Nightly")], True),
    ],
)
def test_checks_have_failed_only_if_a_last_run_has(rollup, has_failed):
    assert pull_with(statusCheckRollup=rollup).checks_failed is has_failed


@pytest.mark.parametrize(("head", "has_failed"), [("a" * 40, True), ("b" * 40, None)])
def test_a_commits_checks_count_if_it_is_the_head(head, has_failed):
    commits = {"nodes": [{"commit": {"oid": "a" * 40, "statusCheckRollup": {"state": "FAILURE"}}}]}
    assert pull_with(headRefOid=head, commits=commits).checks_failed is has_failed


def test_what_github_has_not_decided_stays_unknown():
    item = pull_with(mergeable="UNKNOWN", mergeStateStatus="UNKNOWN", reviewDecision="")
    assert (item.has_conflict, item.review_decision) == (None, None)
    assert pull_with(mergeStateStatus="DIRTY").has_conflict is True
