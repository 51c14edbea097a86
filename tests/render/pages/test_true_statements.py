"""What the pages state is so, and what they leave out they own up to."""

from dumps import SAMPLES, at, build, commit, event, issue, pull, review, run, user
from sites import broken_links, html, text

WIDGET = "acme/widget"


def related(page):
    """The sidebar's lists of other items, as numbers by heading."""
    found = {}
    for node in html(page).css("aside h2, aside .related a"):
        if node.tag == "h2":
            heading = node.text()
        else:
            found.setdefault(heading, []).append(int(node.text().rpartition("#")[2]))
    return found


def test_the_header_names_who_opened_and_who_ended():
    site = build(
        pull(1, merged_at=at(2), merged_by=user("ben")),
        pull(2, event("closed", "cy", at(2)), closed_at=at(2)),
        pull(3, event("closed", "cy", at(2)), event("reopened", "ana", at(3))),
    )
    bylines = [text(site / WIDGET / f"pull/{number}.html", ".byline") for number in (1, 2, 3)]
    assert bylines[0].startswith("Merged opened by ana merged by ben ")
    assert bylines[1].startswith("Closed opened by ana closed by cy ")
    assert bylines[2].startswith("Open opened by ana ") and "cy" not in bylines[2]


def test_the_header_marks_a_deduced_state():
    run("build", SAMPLES)
    byline = text("site/NVIDIA/cuda-python/pull/1511.html", ".byline")
    assert byline.startswith("Merged inferred opened by isVoid merged by leofang")


def test_closed_by_is_only_what_closed_it():
    site = build(
        issue(1, event("closed", "ben", at(5, "12:00:02")), closed_at=at(5, "12:00:02")),
        pull(2, body="Fixes #1", merged_at=at(5)),
        pull(3, body="Fixes #1", closed_at=at(5)),
        pull(4, body="Fixes #1"),
        pull(5, body="Fixes #1", merged_at=at(9)),
    )
    assert related(site / WIDGET / "issues/1.html") == {
        "Closed by": [2],
        "Would close this": [4],
        "Merged, and meant to close this": [5],
        "Abandoned attempts": [3],
    }
    claims = [list(related(site / WIDGET / f"pull/{number}.html")) for number in (2, 3, 4, 5)]
    assert claims == [["Closes"], ["Would have closed"], ["Would close"], ["Meant to close"]]


def test_nothing_has_closed_an_issue_that_is_open():
    site = build(issue(1), pull(2, body="Fixes #1", merged_at=at(5)))
    assert related(site / WIDGET / "issues/1.html") == {"Merged, and meant to close this": [2]}


def test_a_claim_made_after_the_end_is_only_a_mention():
    site = build(pull(1, merged_at=at(2)), pull(2, body="Closes #1", created_at=at(8), closed_at=at(9)))
    assert related(site / WIDGET / "pull/1.html") == {"Mentioned in": [2]}


def test_the_commit_that_a_close_names_decides_between_two_merges():
    sha = "abc1234".ljust(40, "0")
    site = build(
        issue(1, event("closed", "ben", at(5), commit_id=sha), closed_at=at(5)),
        pull(2, body="Fixes #1", merged_at=at(5)),
        pull(3, commit("abc1234", "Fixes #1"), merged_at=at(5)),
    )
    assert related(site / WIDGET / "issues/1.html")["Closed by"] == [3]


def test_a_revert_that_was_not_merged_has_reverted_nothing():
    site = build(pull(1, merged_at=at(2)), pull(2, body="Reverts #1", closed_at=at(3)))
    assert related(site / WIDGET / "pull/1.html") == {"Reverts not merged": [2]}


def test_the_moves_shown_are_the_newest_and_the_rest_have_a_page():
    first = {"number": 1, "title": "1.0"}
    moved = [
        issue(n, event("demilestoned", "ana", at(28 - n), milestone={"title": "1.0"})) for n in range(1, 26)
    ]
    folder = build(issue(30, milestone=first), *moved) / WIDGET / "milestone"

    def numbers(page):
        return [int(link.text().rpartition("#")[2]) for link in html(page).css(".related a")]

    assert numbers(folder / "1.html") == list(range(1, 21))
    rest = html(folder / "1.html").css_first(".related + .aside a")
    assert rest.text() == "See all 25"
    assert numbers(folder / rest.attributes["href"]) == list(range(1, 26))


def test_every_cut_list_says_so_and_links_to_the_rest():
    names = [f"area {n}" for n in range(30)]
    pulls = [
        pull(
            n,
            review(f"reviewer{n}", at(2)),
            labels=["bug", *(names if n == 1 else ())],
            milestone={"number": n % 15 + 1, "title": f"v {n % 15 + 1}"},
            assignees=[user("ben")],
        )
        for n in range(1, 61)
    ]
    site = build(*pulls, *(pull(n, milestone={"number": 2, "title": "v 2"}) for n in range(61, 67)))

    def offers(page):
        return [link.text() for link in html(site / page).css(".aside a, h2 a")]

    assert offers(f"{WIDGET}/labels/bug.html") == ["See all 15", "See all 60"]
    assert offers(f"{WIDGET}/milestone/2.html") == ["See all 31"]
    assert offers("_people/ben.html") == ["See all 60"]
    assert {"All 15 milestones", "All 31 labels"} <= set(offers("index.html"))
    assert {"All 15 milestones", "All 31 labels"} <= set(offers(f"{WIDGET}/index.html"))
    assert len(html(site / WIDGET / "labels/bug~by-milestone.html").css("tbody tr")) == 15
    assert len(html(site / WIDGET / "pulls/index.html").css(".rows li:last-child .label")) == 31
    assert broken_links(site) == []


def test_a_row_of_a_breakdown_keeps_what_it_breaks_down():
    site = build(*(pull(n, labels=["C++"], milestone={"number": 1, "title": "1 & 2"}) for n in range(1, 11)))
    by_milestone = html(next((site / WIDGET).glob("labels/c_*.html"))).css_first("td a").attributes["href"]
    assert by_milestone.startswith("c_") and by_milestone.endswith(".html?milestone=1+%26+2#items")
    by_label = html(site / WIDGET / "milestone/1.html").css_first("td a.label").attributes["href"]
    assert by_label == "1.html?label=C%2B%2B#items"


def test_open_includes_drafts_on_every_page():
    next_one = {"number": 1, "title": "1.0"}
    site = build(
        pull(1, milestone=next_one), pull(2, draft=True, milestone=next_one), pull(1, repo="acme/gear")
    )
    assert "2 open, including 1 draft" in text(site / WIDGET / "index.html", ".counts")
    assert "3 open, including 1 draft" in text(site / "index.html", ".lead")
    assert html(site / "repositories.html").css("tbody td")[2].text() == "2"
    verdict = text(site / WIDGET / "milestone/1.html", ".verdict")
    assert "2 items are still open" in verdict and "2 pull requests, both open" in verdict


def test_a_whole_timeline_has_no_notice():
    assert not html(build(pull(1)) / WIDGET / "pull/1.html").css(".notice")


def test_the_sources_page_leads_to_every_item_with_a_gap():
    site = build(*(pull(number) for number in range(1, 9)), issue(9))
    link = html(site / "sources.html").css_first(".gaps p a")
    assert link.text() == "8 items"
    listed = html(site / link.attributes["href"]).css(".numbers a")
    assert [each.text() for each in listed] == [f"#{number}" for number in range(8, 0, -1)]


def test_the_start_of_a_saved_page_does_not_read_as_complete(corpus, tmp_path):
    for saved in (corpus / "pages").glob("*.html"):
        whole = saved.read_bytes()
        (tmp_path / saved.name).write_bytes(whole[: len(whole) * 3 // 10])
    run("build", tmp_path, "-o", tmp_path / "site")
    pages = [*tmp_path.glob("site/*/*/pull/[0-9]*.html"), *tmp_path.glob("site/*/*/issues/[0-9]*.html")]
    assert pages and all(html(page).css(".timeline .notice") for page in pages)
