from dumps import REPO, at, build, event, issue, pull, review
from sites import LAST, NEXT, html, text

from pullbook.analyse.turns.labels import rank_of

PAGE = f"{REPO}/milestone/2.html"


def merged(number, **fields):
    return pull(number, merged_at=at(5), milestone=NEXT, **fields)


def test_open_work_is_by_priority_with_why_it_waits_and_how_long():
    site = build(
        pull(1, milestone=NEXT, draft=True),
        pull(2, milestone=NEXT, labels=["priority: high"]),
        pull(
            3, review("ben", at(10), "CHANGES_REQUESTED"), review("cy", at(11)), milestone=NEXT, labels=["P0"]
        ),
        pull(
            4,
            review("ben", at(2), "CHANGES_REQUESTED"),
            review("ben", at(15)),
            review("ben", at(16), "COMMENTED"),
            milestone=NEXT,
        ),
        pull(
            5, event("labeled", "ana", at(17), label={"name": "blocked"}), milestone=NEXT, labels=["blocked"]
        ),
        {"url": f"https://github.com/{REPO}/pull/6", "milestone": {"number": 2}},
    )
    assert [node.text().strip() for node in html(site / PAGE).css("#open li > p")] == [
        "Author’s move waits on ana for 10 days",
        "Never answered waits on any reviewer for 19 days",
        "Cannot tell whose move",
        "Ready to merge waits on ben for 5 days",
        "Blocked  for 3 days",
        "Author’s move waits on ana for 19 days",
    ]
    assert "Due 28 Mar 2025, 8 days away" in text(site / PAGE, ".verdict")


def test_priority_labels_can_be_configured():
    assert rank_of("P-high") < rank_of("low priority") < rank_of("pickles")
    assert rank_of("NOW", ["now", "P0"]) < rank_of("P0", ["now", "P0"]) < rank_of("P0", ["now"])


def test_progress_is_of_the_dumps_with_githubs_totals_and_never_a_bare_percentage():
    verdict = text(build(merged(1)) / PAGE, ".verdict")
    assert "1 pull request, merged" in verdict
    assert "GitHub counted 4 closed and 9 open" in verdict
    assert "%" not in verdict


def test_shows_moves_and_strays():
    moved = issue(1, event("demilestoned", "ana", at(3), milestone={"title": "1.0"}), milestone=NEXT)
    site = build(moved, pull(2, milestone=LAST), pull(3, merged_at=at(4)))
    assert "Moved in 1 Change 1 #1From 1.0" in text(site / PAGE)
    assert "Moved out 1 Change 1 #1Now in 2.0" in text(site / REPO / "milestone/1.html")
    overview = text(site / REPO / "index.html")
    assert "1 item is open in a closed milestone" in overview
    assert text(site / REPO / "milestones/index~left.html", ".rows div > a") == "Change 2"


def test_an_old_pull_request_does_not_squeeze_the_lanes_of_the_rest():
    site = build(merged(1, created_at="2015-01-01T00:00:00Z"), *map(merged, range(2, 14)))
    assert text(site / PAGE, ".lanes figcaption small") == "1 opened before the chart begins"
    assert "Mar" in text(site / PAGE, ".lanes .axis")
