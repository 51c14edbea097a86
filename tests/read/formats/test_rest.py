import json

import pytest
from dumps import at, build, event, gaps, kinds, load, load_one, rest_pull, user
from read.samples import API, URL


@pytest.mark.parametrize(
    "layout",
    [
        lambda a, b: json.dumps([a]) + json.dumps([b]),
        lambda a, b: json.dumps([[a], [b]]),
        lambda a, b: f"{json.dumps(a)}\n{json.dumps(b)}\n",
        lambda a, b: json.dumps({"total_count": 2, "items": [a, b]}),
    ],
    ids=["paginate", "slurp", "jq", "search"],
)
def test_reads_rest_lists_in_every_layout(layout):
    assert [record["number"] for record in load(layout(rest_pull(1), rest_pull(2)))] == [1, 2]


def test_joins_side_files_to_their_item():
    said = {"id": 5, "user": user("ben"), "body": "Hi", "created_at": at(2), "issue_url": f"{API}/issues/12"}
    commits = [{"sha": "a" * 40, "commit": {"message": "Work"}, "html_url": f"{URL}/commit/{'a' * 40}"}]
    events = [event("renamed", "ana", at(3), url=f"{API}/issues/events/3", rename={"from": "a", "to": "b"})]
    sides = {"comments.json": [said], "pr-12-commits.json": commits, "pr-12-events.json": events}
    first, second = load([rest_pull(12), rest_pull(13)], **sides)
    assert sorted(kinds(first)) == ["commented", "committed", "opened", "renamed"]
    assert kinds(second) == ["opened"]


def test_a_side_file_of_thirty_is_probably_page_one():
    said = [{"id": n, "body": "Hi", "created_at": at(2), "issue_url": f"{API}/issues/1"} for n in range(30)]
    assert "--paginate" in gaps(load_one(rest_pull(1), said))["comments"]


@pytest.mark.parametrize(
    ("state", "words"),
    [("approved", "an approval"), ("changes_requested", "a request for changes"), (None, "a review")],
)
def test_a_dismissal_says_what_the_review_was(state, words):
    details = {"url": f"{API}/issues/events/3", "dismissed_review": {"state": state, "review_id": 4}}
    site = build(rest_pull(1), **{"pr-1-events.json": [event("review_dismissed", "ana", at(3), **details)]})
    (page,) = site.glob("*/*/pull/1.html")
    assert f"dismissed {words}" in page.read_text("utf-8")
