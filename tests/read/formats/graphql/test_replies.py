import base64
import json

import msgspec
from dumps import (
    REPO,
    at,
    gaps,
    load_one,
    run,
    write,
)
from read.samples import URL


def node_id(prefix, *numbers):
    return f"{prefix}_{base64.urlsafe_b64encode(msgspec.msgpack.encode([0, *numbers])).decode().rstrip('=')}"


def gh_comment(number, login="ben", body="Hello"):
    return {
        "author": {"login": login},
        "body": body,
        "createdAt": at(2),
        "url": f"{URL}/pull/1#issuecomment-{number}",
    }


def test_gh_without_number_or_url_is_placed_by_its_comments():
    verdict = {
        "id": node_id("PRR", 5, 77),
        "author": {"login": "cy"},
        "state": "APPROVED",
        "submittedAt": at(3),
        "body": "",
    }
    record = load_one(
        {"comments": [gh_comment(9)], "reviews": [verdict], "latestReviews": [verdict | {"id": ""}]}
    )
    assert (record["repo"], record["number"], record["state"]) == (REPO, 1, "unknown")
    assert [e["anchor"] for e in record["timeline"][1:]] == ["issuecomment-9", "pullrequestreview-77"]
    assert gaps(record)["base"] == "add baseRefName to gh's --json list"


def test_gh_without_a_repository_asks_for_one(tmp_path):
    write(tmp_path, [{"number": 5, "title": "A", "state": "open", "closedAt": "0001-01-01T00:00:00Z"}])
    refused = run("export", tmp_path)
    assert refused.exit_code == 1
    assert "`url`" in refused.stderr
    assert "--assume-repo" in refused.stderr
    record = json.loads(run("export", tmp_path, "--assume-repo", REPO).stdout)
    assert (record["repo"], record["state"], record["closed_at"]) == (REPO, "open", None)


def test_a_list_shorter_than_its_count_or_at_ghs_cap_is_a_gap():
    files = [{"path": f"f{n}"} for n in range(100)]
    commits = [{"oid": f"{n:040}", "messageHeadline": "x"} for n in range(100)]
    found = gaps(load_one({"url": f"{URL}/pull/1", "changedFiles": 101, "files": files, "commits": commits}))
    assert found["files"] == "GitHub counted 101, and the dumps hold 100"
    assert "at most 100" in found["commits"]


def test_joins_the_pages_of_a_graphql_reply():
    def page(nodes, more, **fields):
        timeline = {"nodes": nodes, "pageInfo": {"hasNextPage": more}}
        return json.dumps({"data": {"repository": {"pullRequest": {"timelineItems": timeline, **fields}}}})

    renamed = {
        "__typename": "RenamedTitleEvent",
        "id": node_id("RTE", 5, 6, 7),
        "createdAt": at(2),
        "actor": None,
    }
    first = page([renamed], True, url=f"{URL}/pull/1", state="OPEN")
    record = load_one(first + page([{"__typename": "TeleportedEvent", "createdAt": at(3)}], False))
    assert [(e["kind"], e["anchor"]) for e in record["timeline"][1:]] == [
        ("renamed", "event-7"),
        ("teleported", None),
    ]
    assert record["timeline"][1]["actor"] == "ghost"
    assert "events" not in gaps(record)
    assert "more pages" in gaps(load_one(first))["events"]


def test_assigned_actors_add_the_bots_that_assignees_leave_out():
    ana, bot = {"login": "ana"}, {"__typename": "Bot", "login": "helper"}
    lists = {"assignees": {"nodes": [ana]}, "assignedActors": {"nodes": [ana, bot]}}
    pull = {"number": 1, "url": f"{URL}/pull/1", "title": "Work", **lists}
    assert load_one({"data": {"repository": {"pullRequest": pull}}})["assignees"] == ["ana", "helper"]
