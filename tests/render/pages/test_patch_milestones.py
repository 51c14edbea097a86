from dumps import at, build, issue, pull, run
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
