"""GitHub's own words for an error can name another organisation, so only its kind is saved and shown."""

import json

import pytest
from fetch.fake_github import Answer, graphql_error
from fetch.fake_schema import Refusal

import pullbook

WORDS = "The `plover-corp` organization has an IP allow list enabled."


@pytest.mark.parametrize("kind", ["FORBIDDEN", "NOT_FOUND", "UNPROCESSABLE", None])
def test_an_error_in_an_item_is_saved_and_logged_by_its_kind(repo, fetch, dumps, kind):
    refusal = Refusal(kind, WORDS)
    repo.event(repo.pull(1, mergeable=refusal), "CrossReferencedEvent", source=refusal, willCloseTarget=False)
    repo.pull(2, isDraft=refusal)
    assert "plover" not in fetch() + dumps.path(1).read_text()
    assert [gap.key for gap in dumps.item(1).gaps] == ["events"]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(403, {"message": WORDS}),
        graphql_error("FORBIDDEN", WORDS),
        Answer(200, {"errors": [{"message": "Timeout"}, {"path": ["repository"], "message": WORDS}]}),
    ],
)
def test_a_refused_request_is_logged_by_its_kind(github, repo, fetch, answer):
    github.fail("Repository", answer, times=9)
    assert "plover" not in fetch(status=1)


@pytest.mark.parametrize("kind", ["FORBIDDEN", "TIMEOUT"])
def test_the_words_in_an_older_file_are_never_shown_and_the_next_run_removes_them(repo, fetch, dumps, kind):
    repo.pull(1)
    fetch()
    errors = [{"field": "timelineItems", "type": kind, "message": WORDS}]
    dumps.path(1).write_text(json.dumps(json.loads(dumps.path(1).read_bytes()) | {"errors": errors}))
    (record,) = pullbook.load(["dumps"])
    assert record["gaps"] and "plover" not in json.dumps(record)
    fetch()
    assert "plover" not in dumps.path(1).read_text()
