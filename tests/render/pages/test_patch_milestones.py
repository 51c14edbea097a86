from clones import Repository
from dumps import at, build, issue, merged, pull, run
from sites import broken_links, text

LONG_AGO = "2020-01-01T00:00:00Z"


def milestone(number, title):
    return {"number": number, "title": title, "state": "open"}


def test_a_patch_milestone_is_not_ready_while_its_branch_is_owed_a_backport():
    site = build(
        issue(1, state="closed", closed_at=at(3), milestone=milestone(1, "1.2.5")),
        pull(2, merged_at=at(3), title="Stop the rattle", body="Fixes #1", labels=["backport release-1.2"]),
        pull(3, merged_at=at(2), base="release-1.2"),
        issue(4, state="closed", closed_at=at(3), milestone=milestone(2, "1.3.0")),
    )
    page = site / "acme/widget/milestone/1.html"
    assert text(page, ".verdict h2") == "Not ready: release-1.2 waits for 1 backport"
    assert "rattle" not in run("notes", "dumps", "--milestone", "1.2.5").stdout
    assert "Stop the rattle" in text(page, "#owed")
    assert "Not ready" not in text(site / "acme/widget/milestone/2.html")


def test_a_dead_branch_has_no_next_milestone_and_no_page_of_zeros():
    old = {"created_at": LONG_AGO, "closed_at": LONG_AGO, "updated_at": LONG_AGO, "state": "closed"}
    site = build(
        pull(1, base="1.0.x", **old),
        issue(2, milestone=milestone(1, "1.0.x")),
        issue(3, milestone=milestone(2, "2.0")),
    )
    assert "2.0" in text(site / "acme/widget/index.html", "#next")
    assert "1.0.x" not in text(site / "acme/widget/index.html", "#next")
    assert [page.name for page in (site / "acme/widget/backports").iterdir()] == ["index.html"]
    assert broken_links(site) == []


def test_an_original_says_which_live_branches_wait_for_it():
    old = {"created_at": LONG_AGO, "merged_at": LONG_AGO}
    site = build(
        pull(1, merged_at=at(3), labels=[f"backport {line}.x" for line in range(1, 5)]),
        pull(2, base="1.x", **old),
        pull(3, base="2.x", merged_at=at(4), body="Backport of #1"),
        pull(4, base="3.x", body="Backport of #1"),
        pull(5, base="4.x", merged_at=at(2)),
        pull(6, merged_at=at(3), labels=["needs backport"]),
    )
    said = [text(site / f"acme/widget/pull/{number}.html", ".backport") for number in (1, 5, 6)]
    assert said == ["A backport to 4.x is owed A backport to 3.x is in progress", "", "A backport is owed"]
    assert broken_links(site) == []


def test_a_milestone_whose_version_is_tagged_is_not_among_the_current_ones():
    clone = Repository()
    sha = clone.commit("A change (#1)")
    clone.tag("v1.0.0")
    tagged = milestone(1, "1.0") | {"due_on": at(5)}
    others = [issue(number, milestone=tagged) for number in range(3, 25)]
    site = build(
        merged(1, sha, milestone=tagged),
        issue(2, milestone=milestone(2, "1.1")),
        *others,
        flags=["--git", "clone"],
    )
    index = site / "acme/widget/milestones/index.html"
    assert text(index, "main > .cards a") == "1.1"
    assert text(index, "section h2") == "Released or closed"
    assert text(index, "section .cards p").endswith("22 open · released")
    assert text(site / "index.html", ".cards a") == "1.1 1.0"
    assert text(site / "acme/widget/index.html", "#next li:last-child a") == "1.1"


def test_a_milestone_of_several_repositories_is_current_while_it_is_in_one():
    closed = {"state": "closed"}
    site = build(
        issue(1, milestone=milestone(1, "1.0") | closed),
        issue(2, milestone=milestone(2, "1.1") | closed),
        issue(1, repo="acme/cog", milestone=milestone(1, "1.0") | closed),
        issue(2, repo="acme/cog", milestone=milestone(2, "1.1")),
    )
    assert text(site / "milestones.html", "main > .cards a") == "1.1"
