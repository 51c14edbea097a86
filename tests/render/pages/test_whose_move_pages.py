"""What the queue, a person's page and the home page make of the turns."""

from dumps import REPO, at, build, comment, pull, rest_pull, review, tree
from sites import broken_links, html, text

LONG_AGO = "2022-03-10T12:00:00Z"


def texts(page, selector):
    return [" ".join(node.text().split()) for node in html(page).css(selector)]


def test_what_cannot_be_told_is_said_once_and_kept_in_the_agenda():
    site = build(rest_pull(1), rest_pull(2), rest_pull(3, created_at=LONG_AGO, updated_at=LONG_AGO))
    queue = site / REPO / "queue/index.html"
    assert texts(queue, ".piles a") == ["Cannot tell 2", "Dormant 1"]
    agenda = tree(site)[f"_data/{REPO}/queue/index~agenda.js"].decode()
    for words in (text(queue), agenda):
        assert "cannot be told for 3 pull requests" in words and words.count("conversation") == 1
    assert "Nothing waits" not in text(site / "_people/ana.html")


def test_a_persons_page_tells_their_last_week():
    site = build(
        pull(1, comment("ben", at(2)), merged_at=at(15)),
        pull(2, comment("ci[bot]", at(16)), review("cy", at(17), "CHANGES_REQUESTED")),
        pull(3, merged_at=at(12)),
    )
    page = site / "_people/ana.html"
    assert texts(page, "#week h2") == ["The week to 20 Mar 2025"]
    assert texts(page, "#week small") == ["#2 · now waits on them · cy answered", "#1 · merged"]


def test_reviews_are_dated_and_ordered_by_the_review():
    site = build(
        pull(1, review("ben", at(9)), comment("ben", at(12), "Thanks!")),
        pull(2, review("ben", at(5)), created_at=at(4)),
    )
    assert texts(site / "_people/ben.html", ".news small") == [
        "#1 · reviewed 9 Mar 2025",
        "#2 · reviewed 5 Mar 2025",
    ]
    assert broken_links(site) == []


def test_repositories_that_need_attention_lead_and_the_joint_queue_narrows_to_each():
    large = [pull(number, repo="acme/large", merged_at=at(3)) for number in range(1, 5)]
    site = build(*large, pull(1, repo="acme/small"))
    assert texts(site / "index.html", "tbody th") == ["acme/small", "acme/large"]
    joint = next(page for page in site.rglob("*.html") if html(page).css(".narrow"))
    assert texts(joint, ".narrow li") == ["acme/small 1"]
    assert broken_links(site) == []


def test_a_pull_request_that_was_never_answered_is_called_so_on_every_page():
    site = build(pull(1, created_at=at(18), milestone={"number": 1, "title": "1.0"}))
    assert texts(site / REPO / "queue/index.html", ".piles a") == ["Never answered 1"]
    assert texts(site / REPO / "index.html", ".turns .why") == ["Never answered"]
    assert texts(site / REPO / "milestone/1.html", ".turns .why") == ["Never answered"]
    assert texts(site / REPO / "pull/1.html", ".turn b") == ["Never answered"]
