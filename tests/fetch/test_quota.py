"""Runs that each end when the quota is spent, as those of the Action do."""

import pytest
from fetch.fake_github import Answer
from fetch.fake_repository import reactions
from fetch.fixtures import Dumps

BOTH = ["acme/widgets", "acme/gadgets"]
GADGETS = Dumps("dumps/acme/gadgets")


@pytest.fixture
def gadgets(github, repo, fetch):
    """The second of two fetched repositories. The quota then covers only a part of the first."""
    for number in range(1, 251):
        repo.pull(number, state="OPEN" if number == 1 else "CLOSED")
    gadgets = github.add_repository("acme/gadgets")
    gadgets.pull(1)
    gadgets.issue(2)
    fetch(names=BOTH)
    github.next_day()
    github.quota = 56
    return gadgets


def test_a_full_run_reaches_every_repository_even_if_each_run_is_full(github, gadgets, fetch):
    gadgets.node["issues"][0]["reactionGroups"] = reactions(HEART=1)
    assert "rate limit is reached" in fetch("--full", "--pause-on-quota", names=BOTH)
    assert GADGETS.state()["unfinished"]["full"] and not GADGETS.item(2).reactions
    for _ in range(2):
        github.next_day()
        fetch("--full", "--pause-on-quota", names=BOTH)
    assert GADGETS.item(2).reactions == {"heart": 1}


def test_changes_deletions_and_checks_do_not_wait_for_a_long_pass(github, repo, gadgets, fetch, dumps):
    gadgets.remove(gadgets.node["issues"][0], Answer(410))
    for mergeable in ("CONFLICTING", "MERGEABLE"):
        repo.node["pullRequests"][0]["mergeable"] = mergeable
        gadgets.touch(gadgets.node["pullRequests"][0], title=mergeable, mergeable=mergeable)
        github.quota = 40
        fetch("--full", "--pause-on-quota", names=BOTH)
        assert dumps.state()["unfinished"] and GADGETS.state()["unfinished"]
        assert dumps.item(1).has_conflict == GADGETS.item(1).has_conflict == (mergeable == "CONFLICTING")
        assert (GADGETS.item(1).title, GADGETS.item(2).gone) == (mergeable, "deleted")
        github.next_day()


def test_a_first_fetch_that_is_stopped_has_the_checks_of_its_finished_pages(github, repo, fetch, dumps):
    for number in range(1, 161):
        repo.pull(number, mergeable="CONFLICTING")
    github.quota = 37
    fetch("--pause-on-quota", status=75)
    assert dumps.item(160).has_conflict
