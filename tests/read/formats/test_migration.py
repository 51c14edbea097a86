from dumps import at, load_one
from read.samples import URL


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
