import pytest
from dumps import REPO, at, build, comment, pull
from sites import html, text


def chain(page):
    return [
        row.css_first("div > a, div > b").text().rpartition(" ")[2] for row in html(page).css(".chain li")
    ]


def test_a_closed_attempt_leads_to_the_one_that_landed():
    site = build(
        pull(1, comment("ben", at(2), "Thanks! Closing in favour of #2."), closed_at=at(2)),
        pull(2, closed_at=at(4)),
        pull(3, body="Supersedes #2. Depends on #9.", merged_at=at(6)),
        pull(4, body="A follow-up to #3"),
    )
    first, landed = site / REPO / "pull/1.html", site / REPO / "pull/3.html"
    assert text(first, ".shipment") == "Superseded by Change 3 #3, which was merged"
    assert chain(first) == ["one", "#2", "#3"]
    assert chain(landed) == ["#1", "#2", "one", "#4", "#9"]
    assert "#2 supersedes #1. A comment says “Closing in favour of #2”" in text(landed, ".chain")
    assert not html(landed).css(".shipment")


@pytest.mark.parametrize(
    "words",
    ["This does not depend on #1", "No longer based on #1", "> Supersedes #1", "Is this superseded by #1?"],
)
def test_a_denial_a_quotation_or_a_question_makes_no_chain(words):
    assert not chain(build(pull(1), pull(2, body=words, closed_at=at(3))) / REPO / "pull/2.html")


def test_an_item_is_listed_once_under_its_strongest_relation():
    site = build(
        pull(1, comment("ben", at(2), "See #2 and #3"), merged_at=at(2)),
        pull(2, body="Reverts #1, as a follow-up to #1", merged_at=at(3)),
        pull(3, body="Like #1"),
    )
    page = site / REPO / "pull/1.html"
    assert [link.text() for link in html(page).css("aside .related a")] == ["Change 2 #2", "Change 3 #3"]
    assert "Reverted in Change 2" in text(page, "aside")
