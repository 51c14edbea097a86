from datetime import UTC, datetime, timedelta

import pytest
from dumps import REPO, build, comment, event, export, issue, pull, rest_pull, review, user
from sites import html, text

from pullbook.analyse.stats.cohorts import Share, change_between

OVERVIEW = f"{REPO}/index.html"


def ago(days):
    return f"{datetime(2025, 12, 31, tzinfo=UTC) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}"


def opened(days_ago, answered_after=None, merged_after=None, **fields):
    """The arguments of a pull request, for `numbered`."""
    events = [comment("ben", ago(days_ago - answered_after))] if answered_after else []
    ending = {"merged_at": ago(days_ago - merged_after)} if merged_after else {"updated_at": ago(0)}
    return events, {"created_at": ago(days_ago)} | ending | fields


def numbered(*pulls, first=1, step=1):
    """With an issue that sets the dumps' last day."""
    oldest_first = sorted(pulls, key=lambda each: each[1]["created_at"])
    made = [pull(first + at * step, *events, **fields) for at, (events, fields) in enumerate(oldest_first)]
    return [*made, issue(first + len(made) * step, created_at=ago(0), updated_at=ago(0))]


def rows(page, selector):
    return [[cell.text() for cell in row.css("th, td") if cell.text()] for row in html(page).css(selector)]


def test_the_sentence_claims_only_the_change_that_the_sample_carries():
    before = [opened(100, 5, 6)] * 15 + [opened(100, 1, 20)] * 5
    latest = [opened(30, 1, 6)] * 16 + [opened(30, 1)] * 2 + [opened(30)] * 2
    assert text(build(*numbered(*before, *latest)) / OVERVIEW, ".quotable") == (
        "In the 90 days to 31 Dec 2025, 90% of 20 pull requests that needed an answer got one within 2 days, "
        "up from 25% of 20 in the 90 days before; 80% of 20 pull requests were merged or closed within "
        "14 days, against 75% of 20. Only the first is a clear change."
    )


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (Share(6, 10), Share(10, 10), "unclear"),  # Fisher's exact test gives 0.09
        (Share(10, 10), Share(10, 10), "unclear"),
        (Share(2, 10), Share(9, 10), "up"),
        (Share(800, 1000), Share(750, 1000), "down"),
    ],
)
def test_a_change_is_clear_only_beyond_chance(before, after, change):
    assert change_between(before, after) == change


def test_young_quick_ones_and_those_of_bots_do_not_flatter_a_period():
    counted = [opened(30, 1, 3)] * 5 + [opened(30)] * 5
    too_young, by_a_bot = opened(1, 0.1, 0.2), opened(30, 1, 3, author="helper[bot]")
    page = build(*numbered(*counted, too_young, by_a_bot)) / OVERVIEW
    assert text(page, ".shares dd") == "50% of 10 50% of 10"
    assert "too few from the time before" in text(page, "#metrics")


def test_one_that_was_merged_at_once_needed_no_answer():
    page = build(*numbered(*[opened(30, 1, 3)] * 10, *[opened(30, None, 1)] * 5)) / OVERVIEW
    assert text(page, ".shares dd") == "100% of 10 100% of 15"


def test_a_quiet_project_gets_longer_periods():
    page = build(*numbered(*(opened(days, 1, 3) for days in range(20, 360, 14)))) / OVERVIEW
    assert text(page, ".quotable").startswith("In the 180 days to 31 Dec 2025, 100% of 12 ")


def test_nothing_is_drawn_from_nine_on_any_page():
    grouped = {"labels": ["bug"], "milestone": {"number": 1, "title": "1.0"}}
    site = build(*numbered(*[opened(30, 1, 3, **grouped)] * 9), issue(1, repo="acme/gear"))
    for path in (
        "index.html",
        "repositories.html",
        OVERVIEW,
        f"{REPO}/labels/bug.html",
        f"{REPO}/milestone/1.html",
    ):
        assert not html(site / path).css(".chart, .bars, .shares")
        assert "Median" not in text(site / path)
    assert "too few recent pull requests" in text(site / OVERVIEW, "#metrics")


def test_without_reviews_only_comments_are_claimed():
    def dump(number, *comments):
        fields = {"created_at": ago(30), "updated_at": ago(0), "closed_at": ago(25) if comments else None}
        return rest_pull(number, comment_regular_data=list(comments), comment_data=[], **fields)

    unheard = [comment("ana", ago(29.5)), comment("helper[bot]", ago(29.5)), comment("ben", ago(26))]
    answered = [dump(number, comment("ben", ago(29))) for number in range(1, 9)]
    page = build(*answered, dump(9, *unheard), dump(10)) / OVERVIEW
    assert "80% of 10 pull requests that needed an answer got a comment" in text(page, ".quotable")
    assert "The dumps lack reviews" in text(page, "#metrics") and not html(page).css(".waits")


def test_dumps_of_only_the_open_ones_show_no_trend():
    page = build(*numbered(*[opened(30)] * 15, *[opened(100)] * 15, step=2)) / OVERVIEW
    assert not html(page).css(".quotable")
    assert "a selection" in text(page, "#metrics")


@pytest.mark.parametrize("step", [1, 2])
def test_figures_begin_where_the_numbers_become_dense(step):
    remnant = numbered(*(opened(days, 1, 300) for days in range(400, 700, 20)), step=40)[:-1]
    dense = numbered(*[opened(60, 1, 3)] * 39, opened(59), first=700, step=step)
    page = build(*remnant, *dense) / OVERVIEW
    assert "Figures begin on 1 Nov 2025" in text(page, "#metrics")
    assert ["Time to merge", "3 days", "3 days", "39"] in rows(page, ".set-aside tr")
    assert "2024" not in text(page, ".chart")


def test_the_time_is_charged_to_whose_move_it_was():
    blocked = {"label": {"name": "blocked"}}
    story = [
        event("ready_for_review", "ana", ago(28)),
        review("ben", ago(24), "CHANGES_REQUESTED"),
        event("head_ref_force_pushed", "ana", ago(22)),
        event("labeled", "ben", ago(21), **blocked),
        event("unlabeled", "ben", ago(20), **blocked),
        comment("ben", ago(20), "LGTM"),
    ]
    page = build(*numbered(*[(story, {"created_at": ago(30), "closed_at": ago(18)})] * 10)) / OVERVIEW
    assert rows(page, ".waits tbody tr") == [
        ["Waiting for reviewers", "50%", "5 days"],
        ["Waiting for the author", "20%", "2 days"],
        ["Waiting for the merge", "20%", "2 days"],
        ["Blocked", "10%", "24 hours"],
    ]


def test_the_past_is_judged_by_the_queues_own_rules():
    wip = {"label": {"name": "wip"}}
    story = [
        review("ben", ago(29), "CHANGES_REQUESTED"),
        review("cy", ago(28)),  # which does not answer Ben
        event("head_ref_force_pushed", "ana", ago(26)),
        event("convert_to_draft", "ana", ago(24)),
        event("ready_for_review", "ana", ago(23)),
        event("labeled", "ana", ago(22), **wip),
        event("unlabeled", "ana", ago(20), **wip),
    ]
    page = build(*numbered(*[(story, {"created_at": ago(30), "closed_at": ago(20)})] * 10)) / OVERVIEW
    assert sorted(rows(page, ".waits tbody tr")) == [
        ["Waiting for reviewers", "40%", "4 days"],
        ["Waiting for the author", "60%", "6 days"],
    ]


@pytest.mark.parametrize(
    "acts",
    [
        [comment("ben", ago(30), "Concept ACK")],
        [comment("ben", ago(30), "Why?")],
        [comment("ben", ago(30), "Why?"), comment("ana", ago(30), "I'll fix that")],
        [comment("ben", ago(30), "Why?"), comment("ana", ago(30), "Because.")],
        [review("ben", ago(30)), comment("cy", ago(30), "Why?")],
        [review("ben", ago(30), "CHANGES_REQUESTED"), review("cy", ago(30))],
    ],
)
def test_the_replay_ends_where_the_queue_stands(acts):
    dumps = numbered(*[(acts, {"created_at": ago(30), "updated_at": ago(0)})] * 10, opened(400, 1, 3))
    move = export(*dumps)[2]["waiting"]["on"]
    assert [th.attributes["class"] for th in html(build(*dumps) / OVERVIEW).css(".waits tbody th")] == [
        f"on-{move}"
    ]


def test_a_reviewers_load_is_of_the_present():
    asked = {"requested_reviewers": [user("cy")]}
    dumps = numbered(
        *[opened(30, 1, 3)] * 7, opened(200, 1, 3), *[opened(5, **asked)] * 2, opened(500, **asked)
    )
    assert rows(build(*dumps) / OVERVIEW, ".loads tbody tr") == [["cy", "2", "0"], ["ben", "0", "7"]]


def test_a_period_with_too_few_has_no_point_and_no_line_across_it():
    periods = [*[opened(300, 1, 20)] * 10, *[opened(200, 1, 3)] * 9, *[opened(100, 1, 3)] * 10]
    page = build(*numbered(*periods, *[opened(30, 1, 3)] * 5, *[opened(30)] * 5)) / OVERVIEW
    assert html(page).css_first("#metrics path.stroke.merged").attributes["d"] == "M125 100M625 0L875 50"


def test_the_time_that_bots_wait_is_not_counted():
    of_people = [([review("ben", ago(29))], {"created_at": ago(30), "merged_at": ago(26)})] * 10
    page = build(*numbered(*of_people, *[opened(60, author="helper[bot]")] * 5)) / OVERVIEW
    assert rows(page, ".waits tbody tr") == [
        ["Waiting for reviewers", "25%", "24 hours"],
        ["Waiting for the merge", "75%", "3 days"],
    ]
