"""Pull requests whose changed files or statistics GitHub cannot give."""

import pytest
from fetch.fake_github import Answer
from fetch.fake_schema import Refusal

FILE = {"path": "a.py", "additions": 1, "deletions": 0, "changeType": "ADDED"}


def bodies(item):
    return [event.body for event in item.timeline if event.kind == "commented"]


@pytest.mark.parametrize("trouble", ["timeout", "error"])
def test_statistics_that_fail_cost_no_comment(github, repo, fetch, dumps, trouble):
    pull = repo.pull(1, files=[FILE])
    repo.comment(pull, "Hello")
    if trouble == "timeout":
        github.slow_diffs = {pull["id"]}
    else:
        pull["additions"] = Refusal("SERVICE_UNAVAILABLE", "Cannot count.")
    fetch()
    item = dumps.item(1)
    assert (bodies(item), item.additions, item.files) == (["Hello"], None, None)
    assert [gap.key for gap in item.gaps] == ["files"]
    github.slow_diffs.clear()
    pull["additions"] = 1
    fetch()
    assert (dumps.item(1).additions, dumps.item(1).gaps) == (1, [])


def test_an_item_is_saved_with_neither_diff_nor_timeline(github, repo, fetch, dumps):
    github.slow_diffs = github.broken_timelines = {repo.pull(1)["id"]}
    fetch()
    assert {"files", "events"} <= {gap.key for gap in dumps.item(1).gaps}


@pytest.mark.parametrize(("head", "additions"), [("a" * 40, 1), ("b" * 40, None)])
def test_a_saved_diff_is_kept_only_for_the_same_commit(github, repo, fetch, dumps, head, additions):
    pull = repo.pull(1, files=[FILE])
    fetch()
    github.next_day()
    github.slow_diffs = {pull["id"]}
    repo.comment(pull, "Later")
    repo.touch(pull, headRefOid=head)
    fetch()
    item = dumps.item(1)
    assert (bodies(item), item.additions, bool(item.gaps)) == (["Later"], additions, additions is None)


def test_a_later_page_of_files_that_fails_holds_back_no_comment(github, repo, fetch, dumps):
    pull = repo.pull(1, files=[FILE] * 101)
    github.fail("More", Answer(502), times=10**6)
    fetch()
    github.next_day()
    repo.comment(pull, "Later")
    repo.touch(pull)
    fetch()
    assert (bodies(dumps.item(1)), dumps.repository().failed) == (["Later"], [])


def test_a_huge_pull_request_is_saved_without_its_files(repo, fetch, dumps):
    repo.comment(repo.pull(1, is_huge=True), "Hello")
    fetch()
    item = dumps.item(1)
    assert (bodies(item), item.files, "files" in item.holds) == (["Hello"], None, False)
