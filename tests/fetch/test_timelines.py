"""Items whose timeline GitHub cannot give."""

from pathlib import Path

import pytest
from fetch.fake_github import Answer
from fetch.fake_repository import with_a_whole_story
from fetch.fake_schema import Refusal

import pullbook


def bodies(item):
    return [event.body for event in item.timeline if event.kind == "commented"]


def gap_keys(item):
    return {gap.key for gap in item.gaps}


def test_any_number_of_items_are_saved_without_their_timelines(github, repo, fetch, dumps, caplog):
    pulls = [repo.pull(number) for number in range(1, 21)]
    github.broken_timelines = {pull["id"] for pull in pulls[3:15]}
    for _ in range(2):
        said = fetch()
        assert said.count("GitHub failed on the timeline") == 1 and "12 incomplete" in said
        assert [number for number in range(1, 21) if dumps.item(number).gaps] == list(range(4, 16))
        assert dumps.repository().failed == []
    pullbook.build(["dumps"], "site")
    assert not caplog.records


def test_the_gap_gives_cause_and_remedy_and_the_rest_is_saved(github, repo, fetch):
    pull = with_a_whole_story(repo)
    github.broken_timelines = {pull["id"], repo.node["issues"][0]["id"]}
    fetch()
    issue, pull, _ = pullbook.load(["dumps"])
    reason = "GitHub gave up even on a small request"
    assert {gap["key"]: gap["reason"] for gap in issue["gaps"]} == dict.fromkeys(
        ["comments", "events"], reason
    )
    assert {gap["key"]: gap["reason"] for gap in pull["gaps"]} == dict.fromkeys(
        ["comments", "events", "reviews", "commits"], reason
    )
    assert (pull["state"], pull["merged_by"], pull["labels"]) == ("merged", "maintainer", ["bug"])
    assert [event["kind"] for event in pull["timeline"]] == ["opened", "review_thread", "merged"]
    pullbook.build(["dumps"], "site")
    for page in ("sources.html", "acme/widgets/pull/2.html"):
        assert "again: each run retries it" in Path("site", page).read_text("utf-8")


def test_each_run_tries_again_and_rewrites_nothing_until_it_works(github, repo, fetch, dumps):
    pull = repo.pull(1)
    repo.comment(pull, "Hello")
    github.broken_timelines = {pull["id"]}
    fetch()
    before = dumps.contents()
    github.next_day()
    fetch()
    assert github.asked("Items") and dumps.numbers() == [1] and dumps.contents() == before
    github.broken_timelines.clear()
    github.next_day()
    fetch()
    assert (bodies(dumps.item(1)), dumps.item(1).gaps) == (["Hello"], [])


def test_a_timeline_saved_earlier_is_kept_while_the_rest_moves_on(github, repo, fetch, dumps):
    pull = repo.pull(1)
    repo.comment(pull, "Before")
    fetch()
    github.broken_timelines = {pull["id"]}
    repo.comment(pull, "After")
    for title in ("Renamed", "Renamed again"):
        github.next_day()
        repo.touch(pull, title=title)
        fetch()
        item = dumps.item(1)
        assert (item.title, bodies(item), dumps.repository().failed) == (title, ["Before"], [])
        assert gap_keys(item) == {"comments", "events", "reviews", "commits"}


def test_a_kept_timeline_loses_its_private_references_when_the_repository_turns_public(github, fetch, dumps):
    repo = github.add_repository(isPrivate=True)
    pull, plan = repo.pull(1), github.add_repository("acme/secret", isPrivate=True).pull(9)
    repo.event(pull, "CrossReferencedEvent", source=plan, willCloseTarget=False)
    repo.comment(pull, "Hello")
    fetch()
    repo.node["isPrivate"] = False
    github.broken_timelines = {pull["id"]}
    fetch()
    assert bodies(dumps.item(1)) == ["Hello"] and b"secret" not in dumps.path(1).read_bytes()


@pytest.mark.parametrize(("saved_first", "kept"), [(0, 100), (90, 100), (105, 105)])
def test_a_timeline_that_breaks_off_keeps_the_longer_copy(github, repo, fetch, dumps, saved_first, kept):
    pull = repo.pull(1)
    for number in range(110):
        if number == saved_first:
            fetch()
        repo.comment(pull, str(number))
    github.fail("More", Answer(502), times=10**6)
    fetch("--full")
    assert bodies(dumps.item(1)) == [str(number) for number in range(kept)]
    assert "events" in gap_keys(dumps.item(1)) and dumps.repository().failed == []


def test_an_error_that_names_the_timeline_costs_only_the_timeline(repo, fetch, dumps):
    repo.pull(1, timelineItems=Refusal("INTERNAL", "Something went wrong."))
    fetch()
    assert dumps.item(1).title == "Change 1" and "events" in gap_keys(dumps.item(1))


def test_a_kept_timeline_loses_what_was_deleted_or_edited_out(github, repo, fetch, dumps):
    pull = repo.pull(1)
    deleted, edited, _ = (repo.comment(pull, body) for body in ("hunter2", "It is hunter2", "Hello"))
    fetch()
    github.next_day()
    github.broken_timelines = {pull["id"]}
    repo.delete_comment(pull, deleted)
    edited["body"] = "It is ***"
    fetch()
    assert bodies(dumps.item(1)) == ["It is ***", "Hello"] and b"hunter2" not in dumps.path(1).read_bytes()
