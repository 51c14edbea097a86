import json
import sqlite3
from pathlib import Path

import pytest
from dumps import REPO, at, build, comment, event, inline, load_one, pull, rest_pull, run, tree, write
from sites import broken_links, html, text

KEPT = comment("ben", at(2), "Looks fine.", id=21)
SECRET = comment("ana", at(3), "The password is quokka.", id=22)


def backup(day, *comments, count=None, threads=(), thread_count=None):
    dump = pull(1, *comments, comments=threads, updated_at=at(day))
    counts = {"comments": count, "review_comments": thread_count}
    dump["pull"] |= {key: value for key, value in counts.items() if value is not None}
    return dump


def gh(day, *comments):
    url = f"https://github.com/{REPO}/pull/1"
    listed = [
        {
            "author": each["user"],
            "body": each["body"],
            "createdAt": each["created_at"],
            "url": f"{url}#issuecomment-{each['id']}",
        }
        for each in comments
    ]
    return {"url": url, "title": "Change 1", "state": "OPEN", "updatedAt": at(day), "comments": listed}


def graphql(day, *comments):
    node = gh(day, *comments)
    return {"data": {"repository": {"pullRequest": node | {"comments": {"nodes": node["comments"]}}}}}


def side_file(*comments):
    url = f"https://github.com/{REPO}/pull/1"
    keys = ("id", "user", "body", "created_at")
    return [
        {k: each[k] for k in keys} | {"html_url": f"{url}#issuecomment-{each['id']}"} for each in comments
    ]


def everything_published(*dumps):
    site = build(*dumps)
    printed = [run("export", "dumps", "--format", each).stdout for each in ("jsonl", "csv", "markdown")]
    return b"".join(tree(site).values()).decode(errors="replace") + "".join(printed)


@pytest.mark.parametrize(
    "newer",
    [
        [backup(9, KEPT, count=1)],
        [backup(5, KEPT, count=1)],
        [gh(9, KEPT)],
        [rest_pull(1, updated_at=at(9), comments=1), side_file(KEPT)],
        [rest_pull(1, updated_at=at(9), comments=0)],
    ],
    ids=["counted", "with the same time", "gh", "side file", "a count of none"],
)
def test_a_comment_that_a_newer_whole_dump_lacks_is_published_nowhere(newer):
    older = backup(5, KEPT, SECRET, count=2)
    assert "quokka" in everything_published(older)
    assert "quokka" not in everything_published(older, *newer)


@pytest.mark.parametrize(
    "other",
    [backup(9, KEPT, count=2), backup(9, KEPT), graphql(9, KEPT), side_file(KEPT), backup(2, KEPT, count=1)],
    ids=["short", "no count", "a query that may have asked for the first only", "side file alone", "older"],
)
def test_a_comment_stays_if_the_other_dump_is_short_older_or_cannot_tell(other):
    assert "quokka" in json.dumps(load_one(backup(5, KEPT, SECRET, count=2), other))


def test_a_double_post_that_was_deleted_is_told_from_its_twin():
    twin = SECRET | {"id": 23}
    record = load_one(backup(5, SECRET, twin, count=2), backup(9, SECRET, count=1))
    assert [each["anchor"] for each in record["timeline"][1:]] == ["issuecomment-22"]


def test_a_deleted_review_comment_goes_and_its_replies_stay():
    opener = inline("ben", at(2), "quokka", id=41)
    reply = inline("ana", at(3), "A reply.", id=42, in_reply_to_id=41)
    alone = inline("cy", at(3), "wombat", id=43)
    record = load_one(
        backup(5, threads=[opener, reply, alone], thread_count=3), backup(9, threads=[reply], thread_count=1)
    )
    (thread,) = record["timeline"][1:]
    assert (thread["actor"], [each["body"] for each in thread["comments"]]) == ("ana", ["A reply."])


def test_keep_deleted_shows_a_comment_and_marks_it():
    Path("pullbook.toml").write_text("keep_deleted = true")
    site = build(backup(5, KEPT, SECRET, count=2), backup(9, KEPT, count=1))
    page = site / REPO / "pull/1.html"
    assert text(page, "#issuecomment-22 .tag") == "deleted"
    assert text(page, "#issuecomment-21 .tag") == ""
    events = json.loads(run("export", "dumps").stdout)["timeline"]
    assert [each.get("deleted") for each in events] == [None, None, True]
    assert "Deleted on GitHub" in run("export", "dumps", "--format", "markdown").stdout
    run("export", "dumps", "--format", "sqlite", "-o", "out.db")
    marked = sqlite3.connect("out.db").execute("SELECT anchor FROM events WHERE deleted").fetchall()
    assert marked == [("issuecomment-22",)]


def fetched_issue(how):
    """Issue 7 as `fetch` marks it, an older dump that has it open, and a pull request that it mentions."""
    url = f"https://github.com/{REPO}/issues/7"
    data = {"__typename": "Issue", "url": url, "number": 7, "title": "Quokka leak", "state": "OPEN"}
    data |= {"createdAt": at(1), "milestone": {"number": 1, "title": "1.0"}}
    envelope = {"format": "pullbook fetch", "version": 1, "kind": "item", "captured_at": at(5), "data": data}
    source = {"issue": {"number": 7, "title": "Quokka leak", "html_url": url}}
    mention = event("cross-referenced", "ben", at(2), source=source)
    return [envelope | {"gone": {"how": how, "noticed_at": at(9)}}, data, pull(1, mention)]


@pytest.mark.parametrize("how", ["deleted", "deleted or transferred"])
def test_a_deleted_item_is_published_nowhere(how):
    assert "quokka" not in everything_published(*fetched_issue(how)).lower()
    assert not Path("site", REPO, "issues/7.html").exists()
    assert "keep_deleted" in run("export", "dumps", "--format", "markdown", "--item", f"{REPO}#7").stderr


def test_a_transferred_issue_leads_to_github_and_is_no_open_work():
    site = build(*fetched_issue("transferred"), flags=["--strict"])
    link = html(site / REPO / "issues/7.html").css_first("link[rel=canonical]")
    assert link.attributes["href"] == f"https://github.com/{REPO}/issues/7"
    assert [json.loads(line)["number"] for line in run("export", "dumps").stdout.splitlines()] == [1]
    assert "Quokka" not in text(site / REPO / "queue/index.html")
    assert broken_links(site) == []


@pytest.mark.parametrize("how", ["deleted", "transferred"])
def test_keep_deleted_shows_an_item_marked_and_not_as_open_work(how):
    Path("pullbook.toml").write_text("keep_deleted = true")
    site = build(*fetched_issue(how))
    assert text(site / REPO / "issues/7.html", ".state") == how.capitalize()
    assert "Not ready" not in text(site / REPO / "milestone/1.html")
    kept, gone = map(json.loads, run("export", "dumps").stdout.splitlines())
    assert (gone["deleted"], gone["waiting"], "deleted" in kept) == (True, None, False)


def test_a_repository_whose_only_item_was_deleted_still_builds_so_that_the_item_goes():
    marked, older, _ = fetched_issue("deleted")
    site = build(older)
    assert run("build", write(Path("dumps"), marked, older)).exit_code == 0
    assert not (site / REPO / "issues/7.html").exists()
