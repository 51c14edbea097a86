from pathlib import Path

import pytest
from dumps import REPO, at, build, event, inline, issue, kinds, load_one, pull, review, run, tree

from pullbook.config.exclusions import Exclusions
from pullbook.merge.exclusions import leave_out
from pullbook.model.formats import Format
from pullbook.model.items import Event, Item, Link, Ref


def exclude(entry):
    Path("pullbook.toml").write_text(f"[exclude]\n{entry}")


def test_a_close_by_an_excluded_repositorys_commit_names_neither():
    exclude('repositories = ["acme/xyzzy"]')
    sha = "5ec2e7".ljust(40, "0")
    url = f"https://api.github.com/repos/acme/xyzzy/commits/{sha}"
    dump = issue(1, event("closed", "ben", at(2), commit_id=sha, commit_url=url), closed_at=at(2))
    everything = repr(tree(build(dump, flags=["--strict"]))) + run("export", "dumps").stdout
    assert ("xyzzy" in everything, "5ec2e7" in everything) == (False, False)
    assert kinds(load_one(dump)) == ["opened", "closed"]


@pytest.mark.parametrize(
    "pointing",
    [
        Event("connected", ref=Ref("acme/xyzzy", 1)),
        Event("marked_as_duplicate", ref=Ref(REPO, 2, title="xyzzy")),
        Event("transferred", note="acme/xyzzy"),
        Event("unknown", note="moved this from Acme/xyzzy."),
        Event("unknown", note="did something new to xyzzy #2"),
        Event("deployed", url="https://github.com/acme/xyzzy/actions/runs/1"),
        Event("commit-commented", repo="acme/xyzzy", body="Nice"),
        Event("commented", links=[Link("xyzzy", f"https://github.com/{REPO}/pull/2")]),
        Event("never_seen_before", actor="Eve", body="xyzzy"),
        Event("review_thread", review="pullrequestreview-7", path="xyzzy", comments=[]),
        Event(
            "review_thread", review="pullrequestreview-7", comments=[Event("review_comment", body="xyzzy")]
        ),
    ],
    ids=lambda event: event.kind,
)
def test_no_field_of_an_event_keeps_what_is_left_out(pointing):
    item = Item(Format("any"), repo=REPO, timeline=[pointing])
    leave_out(Exclusions(["acme/xyzzy"], [f"{REPO}#2"], ["pullrequestreview-7"], ["eve"]), item)
    assert "xyzzy" not in repr(item)


def test_a_review_takes_its_inline_comments_along_and_leaves_its_verdict_and_replies():
    exclude('comments = ["pullrequestreview-7"]')
    comments = [
        inline("ben", at(2), "xyzzy", id=1, pull_request_review_id=7),
        inline("ben", at(2), "xyzzy", id=2, pull_request_review_id=7),
        inline("ana", at(3), "Done.", id=3, pull_request_review_id=8, in_reply_to_id=2),
        inline("cy", at(1), "Why?", id=4, pull_request_review_id=6),
        inline("ben", at(2), "xyzzy", id=5, pull_request_review_id=7, in_reply_to_id=4),
    ]
    timeline = load_one(pull(1, review("ben", at(2), body="xyzzy", id=7), comments=comments))["timeline"]
    assert [(each["verdict"], each["body"]) for each in timeline if "verdict" in each] == [("approved", "")]
    assert [reply["body"] for each in timeline for reply in each.get("comments", ())] == ["Why?", "Done."]


def test_a_user_who_only_commented_is_no_reviewer_and_has_no_page():
    exclude('users = ["xyzzy"]')
    remark = inline("xyzzy", at(2), pull_request_review_id=7)
    dump = pull(1, review("xyzzy", at(2), "COMMENTED", id=7), review("ben", at(3)), comments=[remark])
    assert "xyzzy" not in repr(tree(build(dump)))
    assert load_one(dump)["reviewers"] == ["ben"]


def test_the_sources_page_names_no_broken_dump_of_an_excluded_repository():
    exclude('repositories = ["acme/xyzzy"]')
    site = build(pull(1), **{"acme_xyzzy_2.json": '{"cut": ', "other.json": '{"cut": '})
    sources = (site / "sources.html").read_text("utf-8")
    assert ("xyzzy" in sources, "other.json" in sources) == (False, True)
