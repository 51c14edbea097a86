import pytest
from dumps import REPO, at, inline, load_one, pull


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


def place(record):
    (thread,) = [event for event in record["timeline"] if event["kind"] == "review_thread"]
    return thread["path"], thread.get("line"), thread.get("outdated", False)


PLACES = [
    ({"line": 9, "original_line": 7, "position": 1, "original_position": 4}, 7, False),
    ({"line": None, "original_line": 7, "position": 1}, 7, True),
    ({"line": None, "original_line": 7, "position": None, "original_position": 4}, 7, True),
    ({"line": None, "original_line": None, "position": 1, "original_position": 4}, None, True),
    ({"line": None, "original_line": None, "position": 5, "original_position": 4}, None, False),
    ({"line": 1, "original_line": 1, "position": 1}, 1, False),
    ({"line": 1, "original_line": 1, "position": 1, "subject_type": "file"}, None, False),
    ({"line": None, "original_line": 7, "position": 1, "subject_type": "file"}, None, False),
    ({"line": 1, "original_line": 1, "position": 1, "diff_hunk": ""}, None, False),
    ({"line": 7, "original_line": 7, "position": 1, "diff_hunk": ""}, 7, False),
]


@pytest.mark.parametrize(("fields", "line", "outdated"), PLACES)
def test_a_rest_thread_has_its_place(fields, line, outdated):
    record = load_one(pull(1, comments=[inline("ben", at(2), **fields)]))
    assert place(record) == ("src/gear.c", line, outdated)


@pytest.mark.parametrize(("fields", "line", "outdated"), PLACES)
def test_a_migrated_thread_has_its_place(fields, line, outdated):
    url = f"https://github.com/{REPO}/pull/1"
    thread = {
        "type": "pull_request_review_thread",
        "url": f"{url}/files#pullrequestreviewthread-5",
        "pull_request": url,
        "path": "src/gear.c",
        "created_at": at(2),
    }
    assert place(load_one(pull(1), [thread | fields])) == ("src/gear.c", line, outdated)


@pytest.mark.parametrize(
    ("fields", "hunk", "line", "outdated"),
    [
        ({"line": 9, "originalLine": 7}, "+a", 7, False),
        ({"line": None, "originalLine": 7}, "+a", 7, True),
        ({"line": None, "originalLine": 7, "isOutdated": False}, "+a", 7, False),
        ({"line": 1, "originalLine": 1, "subjectType": "FILE"}, None, None, False),
        ({"line": 1, "originalLine": 1, "isOutdated": False}, "", None, False),
    ],
)
def test_a_graphql_thread_has_its_place(fields, hunk, line, outdated):
    comment = {"author": {"login": "ben"}, "createdAt": at(2), "body": "Why?", "diffHunk": hunk}
    thread = {"path": "src/gear.c", "comments": {"nodes": [comment]}} | fields
    node = {"url": f"https://github.com/{REPO}/pull/1", "title": "A", "reviewThreads": {"nodes": [thread]}}
    assert place(load_one(node)) == ("src/gear.c", line, outdated)


def test_counts_the_outdated_threads_of_a_real_pull_request(secp256k1):
    timeline = load_one((secp256k1 / "pulls/558.json").read_bytes())["timeline"]
    threads = [event for event in timeline if event["kind"] == "review_thread"]
    assert (len(threads), sum(thread.get("outdated", False) for thread in threads)) == (169, 140)


def test_a_range_ends_where_its_hunk_does():
    hunk = "@@ -575,4 +575,25 @@\n" + "".join(f"+line {number}\n" for number in range(575, 597))
    lines = {"start_line": 595, "original_start_line": 595, "line": None, "original_line": 691}
    record = load_one(pull(1, comments=[inline("ben", at(2), diff_hunk=hunk, **lines)]))
    assert place(record)[1] == 596
