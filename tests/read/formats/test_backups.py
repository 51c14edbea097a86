from dumps import at, comment, commit, event, gaps, inline, kinds, load_one, pull, rest_pull, review, user
from read.samples import API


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


def test_a_pending_review_and_its_comments_are_never_read_out():
    secret = inline("ben", at(2), "secret", pull_request_review_id=8)
    assert kinds(load_one(pull(1, review("ben", None, "PENDING", "secret", id=8), comments=[secret]))) == [
        "opened"
    ]
