"""What tells whose move it is: associations, conflicts, checks, the review decision and the issue type."""

import pytest
from fetch.fake_github import Answer
from fetch.fake_schema import Refusal

import pullbook

FORBIDDEN = Refusal("FORBIDDEN", "Resource not accessible by integration")
STUCK = {
    "mergeable": "CONFLICTING",
    "statusCheckRollup": {"state": "FAILURE"},
    "reviewDecision": "CHANGES_REQUESTED",
}


def readiness(item):
    return item.has_conflict, item.checks_failed, item.review_decision


def test_saves_associations_readiness_and_the_issue_type(repo, fetch, dumps):
    pull = repo.pull(1, authorAssociation="FIRST_TIME_CONTRIBUTOR", **STUCK)
    repo.comment(pull, "Me too", authorAssociation="NONE")
    repo.review(pull, "APPROVED", authorAssociation="OWNER")
    repo.thread(pull, "Why?")
    repo.issue(2, issueType={"name": "Bug"})
    repo.issue(3)
    fetch()
    item = dumps.item(1)
    comment, review, thread = item.timeline
    associations = [each.association for each in (item, comment, review, *thread.comments)]
    assert associations == ["FIRST_TIME_CONTRIBUTOR", "NONE", "OWNER", "MEMBER"]
    assert readiness(item) == (True, True, "CHANGES_REQUESTED")
    records = list(pullbook.load(["dumps"]))
    assert [record["issue_type"] for record in records] == [None, "Bug", None]
    assert records[0]["waiting"]["why"] == "It conflicts with its base branch"


def test_a_later_run_sees_readiness_change_without_fetching_the_item(github, repo, fetch, dumps):
    pull = repo.pull(1, **STUCK)
    repo.pull(2)
    repo.pull(3, state="CLOSED")
    assert ": 3 new." in fetch()
    before, captured_at = dumps.contents(), dumps.item(1).captured_at
    github.next_day()
    pull.update(mergeable="MERGEABLE", statusCheckRollup={"state": "PENDING"}, reviewDecision=None)
    assert ": 1 updated." in fetch()
    assert (readiness(dumps.item(1)), dumps.item(1).captured_at) == ((False, False, None), captured_at)
    assert github.fetched_numbers() == []
    assert [len(request.variables["ids"]) for request in github.asked("Readiness")] == [2, 2, 2]
    assert [name for name, content in dumps.contents().items() if content != before[name]] == ["1.json"]
    assert "no changes" in fetch("--full")


def test_a_closed_pull_request_loses_its_readiness(github, repo, fetch, dumps):
    pull = repo.pull(1, **STUCK)
    fetch()
    github.next_day()
    repo.touch(pull, state="CLOSED")
    fetch()
    assert readiness(dumps.item(1)) == (None, None, None)


def test_answers_about_a_head_that_is_not_the_saved_one_are_dropped(github, repo, fetch, dumps):
    pull = repo.pull(1, **STUCK)
    github.fail("Readiness", lambda request: repo.touch(pull, headRefOid="b" * 40))
    fetch()
    assert readiness(dumps.item(1)) == (None, None, None)


@pytest.mark.parametrize(("unknowns", "has_conflict"), [(1, True), (2, True), (3, None)])
def test_asks_again_while_github_works_out_mergeability(github, repo, fetch, dumps, unknowns, has_conflict):
    answers = iter(["UNKNOWN"] * unknowns + ["CONFLICTING"])
    slow = repo.pull(1, mergeable=lambda: next(answers))
    repo.pull(2)
    fetch()
    assert (dumps.item(1).has_conflict, dumps.item(2).has_conflict) == (has_conflict, False)
    assert github.asked("Readiness")[-1].variables["ids"] == [slow["id"]]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("mergeable", (None, True, "CHANGES_REQUESTED")),
        ("statusCheckRollup", (True, None, "CHANGES_REQUESTED")),
        ("reviewDecision", (True, True, None)),
    ],
)
@pytest.mark.parametrize("trouble", ["forbidden", "not in the schema", "timeout"])
def test_one_missing_answer_costs_no_other(github, repo, fetch, dumps, monkeypatch, field, expected, trouble):
    pull = repo.pull(1, **STUCK)
    fetch()
    if trouble == "forbidden":
        pull[field] = FORBIDDEN
    elif trouble == "timeout":
        github.fail("Readiness", Answer(502), times=99, when=lambda request: field in request.query)
    else:
        monkeypatch.delitem(github.schema.type_map["PullRequest"].fields, field)
    said = fetch()
    assert (readiness(dumps.item(1)), dumps.item(1).gaps) == (expected, [])
    assert said.count("Going on without") == (trouble != "not in the schema")
    assert "warning" not in said and "incomplete" not in said


def test_goes_on_without_what_needs_a_scope(github, repo, fetch, dumps):
    repo.pull(1, **STUCK)
    repo.issue(2, issueType={"name": "Bug"})
    github.scope_of_type |= {"StatusCheckRollup": "read:checks", "IssueType": "read:types"}
    said = fetch()
    assert "without the state of checks" in said and "without the types of issues" in said
    assert (readiness(dumps.item(1)), dumps.item(2).issue_type) == ((True, None, "CHANGES_REQUESTED"), None)


def test_an_issue_is_whole_without_a_forbidden_type(repo, fetch, dumps):
    repo.event(repo.issue(1, issueType=FORBIDDEN), "IssueTypeAddedEvent", issueType=FORBIDDEN)
    assert "incomplete" not in fetch()
    item = dumps.item(1)
    assert (item.issue_type, item.gaps, item.timeline[-1].kind) == (None, [], "issue_type_added")


def test_a_server_without_issue_types_is_not_asked_for_them(github, repo, fetch, dumps, monkeypatch):
    monkeypatch.delitem(github.schema.type_map["Issue"].fields, "issueType")
    repo.issue(1)
    fetch()
    assert not any("issueType" in request.query for request in github.requests)
    assert dumps.item(1).issue_type is None


def test_a_forbidden_association_costs_no_comment(github, repo, fetch, dumps):
    repo.comment(repo.pull(1), "Kept", authorAssociation=FORBIDDEN)
    assert "without authors' associations" in fetch()
    assert ([event.body for event in dumps.item(1).timeline], dumps.item(1).gaps) == (["Kept"], [])
    github.next_day()
    fetch()
    assert github.fetched_numbers() == []
