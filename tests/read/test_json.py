import base64
import json
from collections import Counter

import msgspec
import pytest
from dumps import (
    REPO,
    at,
    comment,
    commit,
    event,
    gaps,
    inline,
    kinds,
    load,
    load_one,
    pull,
    rest_pull,
    review,
    run,
    user,
    write,
)
from sites import broken_links

import pullbook

URL = f"https://github.com/{REPO}"
API = f"https://api.github.com/repos/{REPO}"


def node_id(prefix, *numbers):
    return f"{prefix}_{base64.urlsafe_b64encode(msgspec.msgpack.encode([0, *numbers])).decode().rstrip('=')}"


def gh_comment(number, login="ben", body="Hello"):
    return {
        "author": {"login": login},
        "body": body,
        "createdAt": at(2),
        "url": f"{URL}/pull/1#issuecomment-{number}",
    }


def test_threads_follow_replies_even_to_a_missing_parent():
    comments = [
        inline("a", at(2), id=1),
        inline("b", at(2), id=2),
        inline("c", at(4), id=3, in_reply_to_id=1),
    ]
    comments += [inline(login, at(5), in_reply_to_id=99) for login in "de"]
    threads = load_one(pull(1, comments=comments))["timeline"][1:]
    assert [[c["actor"] for c in thread["comments"]] for thread in threads] == [["a", "c"], ["b"], ["d", "e"]]
    assert "resolved" not in threads[0]


def test_python_backup_tells_not_fetched_from_none():
    record = load_one(
        rest_pull(1, comment_data=[inline("ben", at(2))], commit_data=[], merge_commit_sha="f" * 40)
    )
    assert kinds(record) == ["opened", "review_thread"]
    assert record["merge_commit"] is None
    assert "comments" in gaps(record)
    assert "commits" not in gaps(record)


def test_an_old_python_backup_joins_the_copy_in_issues():
    as_pull = rest_pull(1, merged_at=at(5), comment_data=[])
    del as_pull["labels"]
    as_issue = {
        key: value
        for key, value in rest_pull(1, labels=["bug"], closed_at=at(5)).items()
        if key not in ("base", "head")
    }
    as_issue |= {"pull_request": {"url": f"{API}/pulls/1"}, "comment_data": [comment("ben", at(2))]}
    as_issue["event_data"] = [event("assigned", "cy", at(3), assignee=user("cy"), assigner=user("ana"))]
    record = load_one(as_pull, as_issue)
    assert (record["state"], record["labels"]) == ("merged", ["bug"])
    assert kinds(record) == ["opened", "commented", "assigned", "merged"]
    assert (record["timeline"][2]["actor"], record["timeline"][2]["subject"]) == ("ana", "cy")


def test_a_python_backups_timeline_doubles_none_of_its_other_lists():
    said, verdict = comment("ben", at(2)), review("cy", at(3))
    dump = rest_pull(
        1, comment_regular_data=[said], review_data=[verdict], timeline_data=[commit("a"), said, verdict]
    )
    assert kinds(load_one(dump)) == ["opened", "committed", "commented", "reviewed"]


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


@pytest.mark.parametrize(
    "layout",
    [
        lambda a, b: json.dumps([a]) + json.dumps([b]),
        lambda a, b: json.dumps([[a], [b]]),
        lambda a, b: f"{json.dumps(a)}\n{json.dumps(b)}\n",
        lambda a, b: json.dumps({"total_count": 2, "items": [a, b]}),
    ],
    ids=["paginate", "slurp", "jq", "search"],
)
def test_reads_rest_lists_in_every_layout(layout):
    assert [record["number"] for record in load(layout(rest_pull(1), rest_pull(2)))] == [1, 2]


def test_joins_side_files_to_their_item():
    said = {"id": 5, "user": user("ben"), "body": "Hi", "created_at": at(2), "issue_url": f"{API}/issues/12"}
    commits = [{"sha": "a" * 40, "commit": {"message": "Work"}, "html_url": f"{URL}/commit/{'a' * 40}"}]
    events = [event("renamed", "ana", at(3), url=f"{API}/issues/events/3", rename={"from": "a", "to": "b"})]
    sides = {"comments.json": [said], "pr-12-commits.json": commits, "pr-12-events.json": events}
    first, second = load([rest_pull(12), rest_pull(13)], **sides)
    assert sorted(kinds(first)) == ["commented", "committed", "opened", "renamed"]
    assert kinds(second) == ["opened"]


def test_a_side_file_of_thirty_is_probably_page_one():
    said = [{"id": n, "body": "Hi", "created_at": at(2), "issue_url": f"{API}/issues/1"} for n in range(30)]
    assert "--paginate" in gaps(load_one(rest_pull(1), said))["comments"]


def test_a_pending_review_and_its_comments_are_never_read_out():
    secret = inline("ben", at(2), "secret", pull_request_review_id=8)
    assert kinds(load_one(pull(1, review("ben", None, "PENDING", "secret", id=8), comments=[secret]))) == [
        "opened"
    ]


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


def test_reads_a_migration_export():
    page, ben = f"{URL}/pull/4", "https://github.com/ben"
    item = {
        "type": "pull_request",
        "url": page,
        "user": None,
        "title": "T",
        "work_in_progress": True,
        "created_at": at(1),
    }
    item |= {"labels": [f"{URL}/labels/needs%20work"], "milestone": f"{URL}/milestones/2"}
    shared = {
        "pull_request": page,
        "user": ben,
        "created_at": at(2),
        "pull_request_review": f"{page}/files#pullrequestreview-3",
    }
    thread = f"{page}/files#pullrequestreviewthread-5"
    record = load_one(
        [item],
        [{"type": "milestone", "url": f"{URL}/milestones/2", "title": "1.1"}],
        [shared | {"type": "pull_request_review", "url": shared["pull_request_review"], "state": 30}],
        [shared | {"type": "pull_request_review_thread", "url": thread, "path": "a.c", "resolved_at": at(3)}],
        [
            shared
            | {
                "type": "pull_request_review_comment",
                "url": f"{page}/files#r6",
                "pull_request_review_thread": thread,
            }
        ],
    )
    assert (record["state"], record["author"], record["labels"]) == ("draft", "ghost", ["needs work"])
    assert record["milestone"] == {"number": 2, "title": "1.1"}
    _, verdict, discussion = record["timeline"]
    assert (verdict["verdict"], discussion["resolved"]) == ("changes_requested", True)
    assert [comment["anchor"] for comment in discussion["comments"]] == ["discussion_r6"]


def test_a_misshapen_entry_costs_only_itself(tmp_path):
    result = run("export", write(tmp_path, [rest_pull(1), rest_pull(2, title=["no"]), rest_pull(3)]))
    assert [json.loads(line)["number"] for line in result.stdout.splitlines()] == [1, 3]
    assert "its entry 2 is misshapen" in result.stderr


def test_half_an_emoji_is_replaced():
    assert load_one(pull(1, title="a\ud83db"))["title"] == "a\ufffdb"


def tally(records):
    pulls = [record for record in records if record["type"] == "pull"]
    events = [event for record in records for event in record["timeline"]]
    counts = dict(Counter(record["state"] for record in pulls))
    counts |= {"repos": len({record["repo"] for record in pulls}), "issues": len(records) - len(pulls)}
    counts |= {"comments": sum(event["kind"] == "commented" for event in events)}
    return counts | {"review comments": sum(len(event.get("comments", ())) for event in events)}


def test_counts_secp256k1(secp256k1_records):
    assert tally(secp256k1_records) == {
        "merged": 944,
        "closed": 290,
        "open": 65,
        "draft": 11,
        "repos": 1,
        "issues": 517,
        "comments": 9464,
        "review comments": 6687,
    }
    assert sum(kinds(record).count("review_thread") for record in secp256k1_records) == 3027


def test_counts_toktok(corpus):
    assert tally(list(pullbook.load([corpus / "toktok.tar.xz"]))) == {
        "merged": 5274,
        "closed": 1741,
        "open": 42,
        "draft": 39,
        "repos": 49,
        "issues": 868,
        "comments": 12957,
        "review comments": 2089,
    }


def test_the_rest_of_the_corpus_builds_or_says_why_not(corpus):
    result = run(
        "build", *(corpus / name for name in ("gh-cli", "rest", "graphql", "migration-archive", "pages"))
    )
    warnings = [line for line in result.stderr.splitlines() if line.startswith("warning:")]
    causes = ("error message from gh", "--assume-repo", "own record is in none of the dumps", "is private")
    assert result.exit_code == 0
    assert [line for line in warnings if not any(cause in line for cause in causes)] == []
    assert broken_links("site") == []
