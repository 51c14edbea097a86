import pytest
from clones import Repository
from dumps import REPO, at, build, comment, issue, pull, review
from sites import text

OVERVIEW = f"{REPO}/index.html"


def test_the_pressing_rows_come_from_each_pile_and_are_never_dormant():
    ready = [pull(number, review("ben", at(2))) for number in range(1, 8)]
    dormant = pull(10, created_at="2020-01-01T00:00:00Z")
    page = build(*ready, pull(8), pull(9, comment("ben", at(2), "Why?")), dormant) / OVERVIEW
    assert text(page, ".piles a") == "Ready to merge 7 Never answered 1 Author’s move 1 Dormant 1"
    assert text(page, ".turns div > a") == "Change 7 Change 6 Change 5 Change 4 Change 8"


def test_the_next_release_is_an_open_milestone_however_much_a_closed_one_has_left():
    closed = {"number": 1, "title": "1.0", "state": "closed"}
    upcoming = {"number": 2, "title": "2.0", "state": "open"}
    site = build(issue(1, milestone=closed), pull(2, milestone=upcoming, merged_at=at(2)))
    assert text(site / OVERVIEW, ".cards a") == "2.0"
    assert text(site / OVERVIEW, ".reminders a") == "1 item is open in a closed milestone"


@pytest.mark.parametrize(
    "due_days",
    [
        {"0.12.5": 3, "0.13": None, "1.0": 28, "backlog": 1},
        {"v1.9": None, "1.10": 28, "2.0": None},
        {"2.0": 3, "1.0.5": 28},
        {"gear 2.0": 28, "axle 1.0": None},
    ],
)
def test_a_milestone_without_a_date_is_due_before_the_later_versions_of_its_series(due_days):
    milestones = [{"title": title, "due_on": day and at(day)} for title, day in due_days.items()]
    site = build(*(issue(n, milestone=each | {"number": n}) for n, each in enumerate(milestones, 1)))
    assert text(site / OVERVIEW, ".cards a") == " ".join(due_days)


def test_with_a_clone_the_next_release_is_what_is_unreleased_and_no_milestone_that_has_shipped():
    clone = Repository()
    first = clone.commit("First")
    clone.tag("v1.0.0")
    second = clone.commit("Second")
    milestones = [{"title": "1.0.0"}, {"title": "someday", "due_on": at(28)}, {"title": "1.1.0"}]
    site = build(
        pull(1, merged_at=at(2), merge_commit_sha=first),
        pull(2, merged_at=at(2), merge_commit_sha=second),
        *(issue(n, milestone=each | {"number": n, "state": "open"}) for n, each in enumerate(milestones, 3)),
        flags=["--git", "clone"],
    )
    assert text(site / OVERVIEW, ".cards a") == "1 pull request v1.0.0 1.1.0 someday"


@pytest.mark.parametrize(
    ("with_one", "reminder"), [(1, ""), (3, "1 pull request was merged with no milestone")]
)
def test_a_merge_without_a_milestone_is_pointed_out_only_where_most_have_one(with_one, reminder):
    milestone = {"number": 1, "title": "1.0"}
    pulls = [pull(n, merged_at=at(2), milestone=milestone if n <= with_one else None) for n in range(1, 5)]
    assert text(build(*pulls) / OVERVIEW, ".reminders a") == reminder


def test_an_empty_tab_is_left_out_and_its_page_stays():
    full = pull(1, repo="acme/gear", labels=["needs backport"], milestone={"title": "1.0"}, merged_at=at(2))
    site = build(pull(1), full)
    for tab in ("milestones", "labels", "backports"):
        assert tab.capitalize() not in text(site / OVERVIEW, ".tabs")
        assert tab.capitalize() in text(site / "acme/gear/index.html", ".tabs")
        assert (site / REPO / tab / "index.html").is_file()
