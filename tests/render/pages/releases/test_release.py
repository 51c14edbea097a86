from pathlib import Path

import pytest
from clones import Repository
from dumps import at, build, commit, issue, pull, tree
from sites import HOSTILE, broken_links, html, text

GIT = ["--git", "clone"]


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start")
    made.tag("v1.0.0")
    return made


def merged(number, sha, *events, **fields):
    return pull(number, *events, merged_at=at(2), merge_commit_sha=sha, **fields)


def release(site, tag):
    return site / f"acme/widget/releases/tag/{tag}.html"


def commits_by_pull(page):
    found = {}
    for entry in html(page).css(".commit-groups > li"):
        name = entry.css_first("small").text().partition(",")[0]
        found.setdefault(name, []).extend(link.text() for link in entry.css(".sha"))
    return found


def test_every_commit_is_under_its_pull_request_or_listed_as_direct(clone):
    clone.branch("work")
    side = clone.commit("On the side")
    clone.switch("main")
    merge = clone.merge("work")
    direct = clone.commit("Straight to main")
    rebased = [clone.commit("First part"), clone.commit("Second part")]
    absent = clone.commit("Not dumped (#9)")
    clone.tag("v1.1.0")
    parts = commit("a", "First part"), commit("b", "Second part")
    site = build(merged(1, merge), merged(2, rebased[-1], *parts), flags=GIT)
    wanted = {"#9": [absent], "#2": rebased, "#1": [side, merge], "direct": [direct]}
    page = release(site, "v1.1.0")
    assert commits_by_pull(page) == {name: [sha[:7] for sha in shas] for name, shas in wanted.items()}
    assert html(page).css_first(".commit-groups a.out").attributes["href"].endswith("acme/widget/pull/9")
    assert broken_links(site) == []


def test_items_say_what_they_shipped_in(clone):
    shipped = clone.commit()
    clone.tag("v1.1.0")
    waiting = clone.commit()
    site = build(
        merged(1, shipped, body="Fixes #4"),
        merged(2, waiting),
        pull(3, merged_at=at(9), merge_commit_sha="f" * 40),
        issue(4, closed_at=at(2)),
        pull(5),
        flags=GIT,
    )
    pages = ["pull/1", "pull/2", "pull/3", "issues/4", "pull/5"]
    first, second, third, fourth, fifth = (
        text(site / f"acme/widget/{page}.html", ".shipment") for page in pages
    )
    assert first == f"Shipped in v1.1.0, on 2 Mar 2025 Landed on main as {shipped[:7]}"
    assert second.startswith("Not released yet")
    assert third == "Not in the clone It was merged after the clone's last commit, of 2 Mar 2025."
    assert fourth.startswith("Shipped in v1.1.0") and not fifth
    assert "Change 4" in text(release(site, "v1.1.0"), "aside")
    assert commits_by_pull(site / "acme/widget/releases/branch/main.html") == {"#2": [waiting[:7]]}
    assert "1 pull request was merged after that" in text(site / "acme/widget/releases/index.html")


def test_what_an_up_to_date_clone_has_in_no_tag_is_not_released_yet(clone):
    site = build(merged(1, clone.commit()), flags=GIT)
    assert text(site / "acme/widget/pull/1.html", ".shipment").startswith("Not released yet")


def test_the_previous_release_is_not_the_one_before_by_date(clone):
    clone.branch("1.0.x")
    clone.commit("Patch")
    clone.tag("v1.0.1")
    clone.switch("main")
    clone.commit()
    clone.tag("tool-v3.0")
    clone.tag("v1.1.0-rc1")
    clone.tag("nightly")
    clone.commit()
    clone.tag("v1.1.0")
    rows = html(build(pull(1), flags=GIT) / "acme/widget/releases/index.html").css("tbody tr")
    assert [(row.css_first("a").text(), row.css("td")[-1].text()) for row in rows] == [
        ("v1.1.0", "v1.0.0"),
        ("v1.1.0-rc1", "v1.0.0"),
        ("tool-v3.0", "the start"),
        ("v1.0.1", "v1.0.0"),
        ("v1.0.0", "the start"),
    ]


def test_lines_tagged_on_their_own_branches_follow_one_another(clone):
    landed = {}
    for minor in (1, 2):
        landed[minor] = clone.commit()
        clone.branch(f"release-1.{minor}")
        clone.commit(f"Version 1.{minor}")
        clone.tag(f"v1.{minor}.0")
        clone.switch("main")
    site = build(merged(1, landed[1]), merged(2, landed[2]), flags=GIT)
    assert list(commits_by_pull(release(site, "v1.2.0"))) == ["#2", "direct"]


def test_a_milestone_links_to_its_release_and_shows_what_shipped_elsewhere(clone):
    early = clone.commit()
    clone.tag("v1.0.1")
    planned, unplanned = clone.commit(), clone.commit()
    clone.tag("v1.1.0")
    milestone = {"number": 1, "title": "1.1"}
    dumps = (
        merged(1, early, milestone=milestone),
        merged(2, planned, milestone=milestone),
        merged(3, unplanned),
    )
    page = build(*dumps, pull(4, milestone=milestone), flags=GIT) / "acme/widget/milestone/1.html"
    assert text(page, ".verdict h2") == "Released, but 1 item is still open"
    assert "Released as v1.1.0" in text(page, ".shipment") and "1 pull request from outside" in text(page)
    assert text(page, "#elsewhere li") == "Change 1 #1Shipped in v1.0.1 · 2 Mar 2025"


def test_nothing_of_an_excluded_pull_request_shows_nor_of_its_cherry_pick(clone):
    secret = clone.commit("Quokka")
    clone.tag("v1.1.0")
    clone.branch("1.0.x", "v1.0.0")
    clone.pick(secret)
    clone.tag("v1.0.1")
    clone.switch("main")
    Path("pullbook.toml").write_text('[exclude]\nitems = ["acme/widget#1"]')
    site = build(merged(1, secret), pull(2), flags=GIT)
    assert not [path for path, data in tree(site).items() if b"uokka" in data]
    assert "the settings leave out 1" in text(release(site, "v1.0.1"))


def test_commit_messages_stay_text(clone):
    clone.commit(HOSTILE)
    clone.tag("v1.1.0")
    page = release(build(pull(1), flags=GIT), "v1.1.0")
    assert HOSTILE in text(page, "#commits") and not html(page).css("main script, main img")


def test_one_that_bors_closed_is_shown_as_landed_even_without_a_clone():
    site = build(pull(1, title="[Merged by Bors] - Oil it", closed_at=at(2)), pull(2, closed_at=at(2)))
    assert "it landed Its title says “Merged by Bors”" in text(site / "acme/widget/pull/1.html", ".shipment")
    assert not html(site / "acme/widget/pull/2.html").css(".shipment")


def test_a_pull_request_that_the_dumps_lack_is_known_by_its_merge(clone):
    clone.branch("work")
    side = clone.commit("Add a note (#9)")
    clone.switch("main")
    merge = clone.merge("work", "Merge pull request #9 from ana/work")
    ported = clone.commit("Merge pull request #9 from ana/work (#10)")
    clone.tag("v1.1.0")
    page = release(build(pull(1), flags=GIT), "v1.1.0")
    assert commits_by_pull(page) == {"#9": [side[:7], merge[:7]], "#10": [ported[:7]]}


def test_a_merge_pushed_by_hand_belongs_to_the_pull_request_that_it_names(clone):
    clone.branch("work")
    head = clone.commit()
    clone.switch("main")
    merge = clone.merge("work", "Merge #1: Oil it")
    clone.tag("v1.1.0")
    site = build(merged(1, head, head={"ref": "work", "sha": head}), flags=GIT)
    assert commits_by_pull(release(site, "v1.1.0")) == {"#1": [head[:7], merge[:7]]}
