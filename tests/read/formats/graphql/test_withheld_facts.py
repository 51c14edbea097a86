"""What GitHub leaves out of a reply without an error: a team's name, and the size of a huge change."""

import re

import pytest
from dumps import REPO, at, build, event, load_one, pull, rest_pull
from fixtures.pages import markup as m
from read.samples import URL


def open_pull(**fields):
    node = {"url": f"{URL}/pull/1", "title": "A", "state": "OPEN", "author": {"login": "ana"}}
    return node | {"createdAt": at(1), "updatedAt": at(21), "comments": {"nodes": []}} | fields


def asking(reviewer):
    asked = {"requestedReviewer": reviewer}
    request = {"__typename": "ReviewRequestedEvent", "actor": {"login": "ana"}, "createdAt": at(2)} | asked
    return open_pull(reviewRequests={"nodes": [asked]}, timelineItems={"nodes": [request]})


def words_on(page):
    return " ".join(re.sub("<[^>]*>", " ", page.read_text("utf-8")).split())


@pytest.mark.parametrize("reviewer", [None, {}, {"__typename": "EnterpriseTeam"}])
def test_a_team_without_a_name_is_still_asked(reviewer):
    site = build(asking(reviewer))
    page = words_on(site / REPO / "pull/1.html")
    assert page.count("A team is asked") == 2  # at the top, and in the sidebar
    assert "asked a team for a review" in page
    assert "A team is asked" in words_on(site / REPO / "queue/index.html")
    assert not [file for file in site.rglob("*.html") if "unnamed/team" in words_on(file)]


def test_another_dump_can_name_the_team():
    team = {"slug": "core", "html_url": "https://github.com/orgs/acme/teams/core"}
    record = load_one(asking(None), pull(1, event("review_requested", "ana", at(2), requested_team=team)))
    assert [each["subject"] for each in record["timeline"][1:]] == ["acme/core"]


def test_a_page_whose_sidebar_hides_the_team_still_has_its_request():
    page = m.page(m.row("requested a review from a team"), sidebar=m.section("Reviewers", "No reviews"))
    assert load_one(page)["reviewers"] == ["unnamed/team"]


@pytest.mark.parametrize(
    ("dump", "is_shown"),
    [
        (open_pull(additions=0, deletions=0, changedFiles=0, files=None), False),
        (rest_pull(1, additions=0, deletions=0, changed_files=0), False),
        (open_pull(additions=0, deletions=0, changedFiles=0, files={"nodes": []}), True),
    ],
)
def test_only_a_change_that_is_known_to_be_empty_has_zero_files(dump, is_shown):
    assert ("in 0 files" in words_on(build(dump) / REPO / "pull/1.html")) == is_shown
