import json

import pytest
from dumps import commit, gaps, kinds, load_one, pull, rest_pull
from fixtures.perceval import conversation, envelope, labelling, printed, reviews
from read.samples import warnings_for

from pullbook.read.detection import read_dump

WHOLE = ["opened", "committed", "commented", "reviewed", "review_thread", "merged"]


@pytest.mark.parametrize("indent", [4, None])
def test_the_two_categories_make_a_whole_pull_request(indent):
    record = load_one(printed(conversation(), reviews(), indent=indent))
    assert kinds(record) == WHOLE
    assert [each["body"] for each in record["timeline"][4]["comments"]] == ["Too wide.", "Done."]
    assert (record["state"], record["inferred"]) == ("merged", [])
    assert record["captured_at"] == "2025-03-28T00:57:05Z"
    assert gaps(record)["commits"] == "Perceval keeps only their hashes"
    assert not {"comments", "reviews", "review_comments"} & set(gaps(record))
    assert "example.invalid" not in json.dumps(record)


def test_a_commit_that_another_dump_has_whole_is_not_doubled():
    record = load_one(reviews(), pull(1, commit("a" * 40, "Widen it")))
    assert [event["message"] for event in record["timeline"] if event["kind"] == "committed"] == ["Widen it"]
    assert "commits" not in gaps(record)


def test_records_without_their_envelopes_are_read_too():
    assert kinds(load_one([conversation()["data"], reviews()["data"]])) == WHOLE


def test_one_category_alone_says_what_it_lacks():
    assert "comments" in gaps(load_one(reviews()))
    assert {"reviews", "review_comments"} <= set(gaps(load_one(conversation())))


def test_associations_are_read():
    as_issue, as_pull = read_dump(printed(conversation(), reviews()).encode()).items
    assert (as_issue.association, as_issue.timeline[-1].association) == ("CONTRIBUTOR", "OWNER")
    assert [event.association for event in as_pull.timeline if event.kind == "reviewed"] == ["MEMBER"]


def test_githubql_adds_events_but_not_all():
    record = load_one(printed(conversation(), reviews(), labelling()))
    assert [event["label"] for event in record["timeline"] if event["kind"] == "labeled"] == ["bug"]
    assert "some types" in gaps(record)["events"]


def test_a_private_repository_is_noticed():
    repository = {"full_name": "acme/widget", "html_url": "https://github.com/acme/widget", "private": True}
    (facts,) = read_dump(printed(envelope("repository", repository)).encode()).repositories
    assert (facts.name, facts.private) == ("acme/widget", True)


def test_other_backends_get_one_warning():
    commit = envelope("commit", {"commit": "a" * 40}, backend="Git")
    (warning,) = warnings_for(**{"all.json": printed(commit, commit, reviews())})
    assert "2 of its entries are from other Perceval backends than GitHub's (Git)" in warning


def test_a_time_in_milliseconds_is_read():
    envelope = {"backend_name": "GitHub", "origin": "x", "data": rest_pull(1), "timestamp": 1_750_000_000_123}
    (item,) = read_dump(json.dumps(envelope).encode()).items
    assert item.captured_at == "2025-06-15T15:06:40Z"
