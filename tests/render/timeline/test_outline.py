import pytest
from dumps import REPO, at, build, comment, event, issue, pull, review
from sites import broken_links, html, long_pull, text

from pullbook.model.formats import FETCHED
from pullbook.model.items import Event, Item
from pullbook.render.item_rendering import ItemRenderer
from pullbook.render.local_links import LocalLinks
from pullbook.render.timeline.folding import arrange
from pullbook.render.timeline.outline import outline
from pullbook.render.timeline.steps import timeline_steps

LONG_TEXT = "A line.\n" * 200


def links(page, selector):
    return [(link.text(), link.attributes["href"]) for link in html(page).css(f"{selector} a")]


def thread(number, **facts):
    start = Event("review_comment", f"discussion_r{number}", "ben", at(2), body="Why?")
    return Event("review_thread", path="a.c", line=number, comments=[start], **facts)


def drawn(*events):
    timeline = [Event("opened"), *events]
    item = Item(FETCHED, REPO, 1, type="pull", body=LONG_TEXT, timeline=timeline)
    rendered = ItemRenderer(item).render()
    elements = arrange(timeline_steps(rendered, LocalLinks("1.html", {})))
    return outline(rendered, elements), elements[1:]


def test_a_long_page_lists_each_verdict_the_last_comment_and_the_merge():
    site = build(long_pull())
    page = site / REPO / "pull/1.html"
    assert links(page, ".outline") == [
        ("ben requested changes", "#pullrequestreview-31"),
        ("Last comment, by cy", "#issuecomment-124"),
        ("ben approved", "#pullrequestreview-32"),
        ("ben merged this", "#event-51"),
    ]
    assert (
        text(page, ".outline p") == "2 review threads: 1 outdated. The dumps do not say which are resolved."
    )
    assert links(page, ".strip figcaption") == [
        ("In review", "#pullrequestreview-31"),
        ("Merged 26 Mar 2025, 12:00", "#event-51"),
    ]
    assert broken_links(site) == []


def test_a_short_page_has_no_outline_and_pays_for_none():
    page = build(pull(1, review("ben", at(2), id=7), merged_at=at(3))) / REPO / "pull/1.html"
    assert not html(page).css(".outline, .to-outline, .stops, script[src$='outline.js']")
    assert ("approved", "#pullrequestreview-7") in links(page, ".people")


def test_an_ending_that_has_no_event_in_the_dump_can_be_linked_to():
    site = build(pull(1, body=LONG_TEXT, merged_at=at(3)))
    ((wording, anchor),) = links(site / REPO / "pull/1.html", ".outline")
    assert wording == "This was merged"
    assert text(site / REPO / "pull/1.html", anchor).startswith("This was merged")


def test_the_close_that_comes_with_a_merge_is_left_out_and_other_closes_are_not():
    kinds = [("closed", 2), ("reopened", 3), ("merged", 4), ("closed", 4)]
    site = build(
        pull(1, *(event(kind, "ben", at(day)) for kind, day in kinds), body=LONG_TEXT, merged_at=at(4))
    )
    assert (
        text(site / REPO / "pull/1.html", ".outline a") == "ben closed this ben reopened this ben merged this"
    )


def test_the_last_comment_is_a_persons():
    site = build(issue(1, comment("ben", at(2), id=5), comment("helper[bot]", at(3)), body=LONG_TEXT))
    assert links(site / REPO / "issues/1.html", ".outline") == [("Last comment, by ben", "#issuecomment-5")]


def test_a_dismissed_approval_is_marked_and_leaves_the_sidebar():
    dismissal = event(
        "review_dismissed", "ana", at(3), dismissed_review={"review_id": 7, "state": "approved"}
    )
    page = build(pull(1, review("ben", at(2), id=7), dismissal, body=LONG_TEXT)) / REPO / "pull/1.html"
    assert "dismissed" in text(page, ".outline li")
    assert text(page, ".people .why") == ""


def test_of_many_verdicts_the_earlier_fold_and_none_is_lost():
    page = (
        build(pull(1, *(review("ben", at(day)) for day in range(2, 13)), body=LONG_TEXT))
        / REPO
        / "pull/1.html"
    )
    assert text(page, ".outline summary") == "3 earlier"
    assert [each.text() for each in html(page).css(".outline li > small")] == [
        f"{day} Mar 2025" for day in range(2, 13)
    ]


def test_only_a_thread_that_the_dump_calls_unresolved_is_listed():
    found, threads = drawn(
        thread(1, resolved=True),
        thread(2, resolved=False),
        thread(3, resolved=False, outdated=True),
        thread(4),
    )
    assert [(entry.text, entry.anchor, entry.tags) for entry in found.unresolved] == [
        ("ben on a.c:2", "discussion_r2", []),
        ("ben on a.c:3", "discussion_r3", ["outdated"]),
    ]
    assert found.thread_counts == (
        "4 review threads: 1 resolved, 2 unresolved, 1 outdated. The dumps do not say if 1 is resolved."
    )
    assert [each.is_open for each in threads] == [False, True, False, True]


def label_lines(*changes):
    _, lines = drawn(*changes)
    return ["".join(piece.text for piece in line.byline.caption) for line in lines if line.form == "line"]


def test_label_changes_by_nobody_known_are_someones():
    assert label_lines(*(Event("labeled", at=at(2), label=name) for name in "ab")) == ["Someone added a b"]


@pytest.mark.parametrize(
    ("later", "lines"),
    [
        (at(2, "12:00:30"), ["added a b"]),
        (at(2, "13:00:00"), ["added a", "added b"]),
        (None, ["added a", "added b"]),
    ],
)
def test_label_changes_without_anchors_share_a_line_only_if_made_together(later, lines):
    first = Event("labeled", actor="ana", at=at(2), label="a")
    assert label_lines(first, Event("labeled", actor="ana", at=later, label="b")) == lines


@pytest.mark.parametrize(
    ("body", "is_long"),
    [
        (f"<details><summary>Log</summary>\n\n{LONG_TEXT}</details>", False),
        (f"<details>\n\n<details open>\n\nShort.</details>\n\n{LONG_TEXT}</details>", False),
        (f"```\n{LONG_TEXT}```", False),
        (f"<details open>\n\n{LONG_TEXT}</details>", True),
        (f"<details>Short.</details>\n\n{LONG_TEXT}", True),
    ],
    ids=["closed", "nested", "scrolling", "open", "after a fold"],
)
def test_only_what_is_in_sight_makes_a_page_long(body, is_long):
    page = build(pull(1, body=body, merged_at=at(3))) / REPO / "pull/1.html"
    assert bool(html(page).css(".outline")) == is_long
