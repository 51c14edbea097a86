import json

from dumps import at, build, gaps, inline, kinds, load, load_one, pull, review
from fixtures import ietf
from read.samples import warnings_for

from pullbook.model.items import all_events
from pullbook.read.detection import read_dump


def only_pull(**fields):
    return ietf.archive(issues=[], pulls=[ietf.pull(2, **fields)])


def test_an_archive_gives_its_issues_and_pull_requests():
    issue, merged = load(ietf.archive())
    assert (issue["type"], issue["state"], issue["assignees"]) == ("issue", "open", ["ben"])
    assert issue["captured_at"] == "2025-03-28T00:57:05Z"
    assert (merged["base"], merged["head"], merged["merged_by"]) == ("main", "ana:gears", "ben")
    assert (merged["merge_commit"], merged["labels"]) == ("b" * 40, ["editorial"])
    assert kinds(merged) == ["opened", "commented", *["reviewed", "review_thread"] * 2, "merged"]
    assert set(gaps(merged)) == {"milestone", "events", "commits", "files"}


def test_a_review_comment_is_by_the_author_of_its_review():
    _, _, verdict, thread, *_ = load_one(only_pull())["timeline"]
    assert (verdict["anchor"], verdict["verdict"]) == ("pullrequestreview-71", "changes_requested")
    assert [(each["actor"], each["body"]) for each in thread["comments"]] == [("cy", "Say MUST.")]


def test_associations_are_read():
    (item,) = read_dump(json.dumps(only_pull()).encode()).items
    spoken = {each.body: each.association for each in all_events(item) if each.body}
    assert item.association == "CONTRIBUTOR"
    assert spoken == {"They do.": "OWNER", "Say MUST.": "MEMBER", "Done.": "MEMBER"}


def test_labels_get_the_archives_descriptions():
    assert "Only words" in (build(ietf.archive()) / "acme/widget/labels/editorial.html").read_text("utf-8")


def test_a_deleted_user_and_a_deleted_fork():
    record = load_one(only_pull(author=None, headRepository=None))
    assert (record["author"], record["head"]) == ("ghost", "gears")


def test_a_pending_review_is_never_read_out():
    record = load_one(only_pull(reviews=[ietf.review(9, "cy", at(3), "PENDING", "secret")]))
    assert kinds(record) == ["opened", "commented", "merged"]


def test_five_labels_may_not_be_all_but_a_hundred_comments_are():
    record = load_one(only_pull(labels=list("abcde"), comments=ietf.issue(1)["comments"] * 100))
    assert record["inferred"] == ["labels"]
    assert "comments" not in gaps(record)


def test_an_archive_of_issues_alone_and_pull_requests_picked_out_of_one():
    issues_only = ietf.archive()
    picked = issues_only.pop("pulls")
    assert [record["base"] for record in load(issues_only, picked)] == [None, "main"]


def test_a_misshapen_item_costs_only_itself():
    archive = ietf.archive(pulls=[ietf.pull(2, reviews=[3]), ietf.pull(3)])
    (warning,) = warnings_for(**{"archive.json": archive})
    assert "its entry 2 is misshapen" in warning
    assert [record["number"] for record in load(archive)] == [1, 3]


def test_a_dump_that_has_the_threads_doubles_no_reply():
    reviews = [review("cy", at(3), "CHANGES_REQUESTED", id=71), review("ana", at(4), "COMMENTED", id=72)]
    remarks = [
        inline("cy", at(3), "Say MUST.", id=1, pull_request_review_id=71),
        inline("ana", at(4), "Done.", id=2, pull_request_review_id=72, in_reply_to_id=1),
    ]
    record = load_one(only_pull(), pull(2, *reviews, comments=remarks))
    threads = [event["comments"] for event in record["timeline"] if event["kind"] == "review_thread"]
    assert [[each["body"] for each in thread] for thread in threads] == [["Say MUST.", "Done."]]


def test_an_older_archive_doubles_nothing():
    older = only_pull() | {"timestamp": at(10)}
    assert load_one(only_pull(), older) == load_one(only_pull())
