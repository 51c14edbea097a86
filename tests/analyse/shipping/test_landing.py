import pytest
from clones import Repository
from dumps import at, commit, event, export, issue, pull

GIT = ["--git", "clone"]
MERGED = {"merged_at": at(2)}


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start")
    made.tag("v1.0.0")
    return made


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #7 from ana/fix",
        "Merge acme/widget#7: Fix it",
        "Merge #7: Fix it",
        "Fix it (#7)",
        "Fix it (GH-7)",
        "Fix it\n\nPR-URL: https://github.com/acme/widget/pull/7",
    ],
)
def test_a_commit_that_names_it_is_a_deduced_landing(clone, message):
    sha = clone.commit(message)
    record = export(pull(7, **MERGED), flags=GIT)[7]
    assert (record["landed_as"], record["released_in"], record["inferred"]) == (sha, [], ["landed_as"])


@pytest.mark.parametrize(
    ("message", "when"),
    [
        ("Merge other/project#7: Fix it", at(2)),
        ("Fix #7", at(2)),
        ('Revert "Fix it (#7)"', at(2)),
        ("Fix it (#7)", "2020-01-01T00:00:00Z"),
    ],
)
def test_a_commit_that_only_seems_to_name_it_is_no_landing(clone, message, when):
    clone.commit(message, when=when)
    record = export(pull(7, **MERGED), flags=GIT)[7]
    assert (record["landed_as"], record["released_in"]) == (None, None)


def test_a_rebased_copy_of_its_last_commit_is_a_deduced_landing(clone):
    sha = clone.commit("Oil the gears")
    assert export(pull(7, commit("abc1234", "Oil the gears"), **MERGED), flags=GIT)[7]["landed_as"] == sha


def test_one_closed_by_a_commit_on_its_base_stays_closed_and_has_landed(clone):
    sha = clone.commit("Oil the gears\n\nCloses #7")
    clone.tag("v1.1.0")
    record = export(pull(7, event("closed", "ben", at(2), commit_id=sha), closed_at=at(2)), flags=GIT)[7]
    assert (record["state"], record["landed_as"], record["released_in"]) == ("closed", sha, ["v1.1.0"])


def test_one_closed_by_anothers_merge_has_not_landed(clone):
    sha = clone.commit("A better way\n\nCloses #7")
    superseded = pull(7, event("closed", "ben", at(2), commit_id=sha), closed_at=at(2))
    records = export(superseded, pull(8, merge_commit_sha=sha, **MERGED), flags=GIT)
    assert (records[7]["landed_as"], records[8]["landed_as"]) == (None, sha)


def test_a_closed_one_whose_head_is_on_the_branch_has_landed_unless_it_was_emptied(clone):
    own, others = clone.commit("Mine"), clone.commit("Not mine")
    pushed = pull(7, commit(own, "Mine"), closed_at=at(2), head={"ref": "a", "sha": own})
    emptied = pull(8, closed_at=at(2), head={"ref": "b", "sha": others})
    records = export(pushed, emptied, flags=GIT)
    assert (records[7]["landed_as"], records[8]["landed_as"]) == (own, None)


def test_one_merged_into_anothers_branch_lands_with_it(clone):
    sha = clone.commit("All of it (#8)")
    inner = pull(7, base="change-8", merged_at=at(1, "13:00:00"))
    outer = pull(8, merge_commit_sha=sha, head={"ref": "change-8", "label": "acme:change-8"}, **MERGED)
    assert export(inner, outer, flags=GIT)[7]["landed_as"] == sha


def test_an_issue_ships_with_what_closed_it(clone):
    sha = clone.commit("Fix it")
    clone.tag("v1.1.0")
    fix = pull(3, body="Fixes #1, fixes #2", merge_commit_sha=sha, **MERGED)
    records = export(issue(1, closed_at=at(2)), issue(2), fix, flags=GIT)
    assert [records[number]["released_in"] for number in (1, 2)] == [["v1.1.0"], []]


def test_without_a_clone_nothing_is_said():
    record = export(pull(7, merge_commit_sha="a" * 40, **MERGED))[7]
    assert (record["landed_as"], record["released_in"]) == (None, None)


@pytest.mark.parametrize("subject", ["Fix it (#7)", "Fix it", "Something else entirely"])
def test_a_bare_cherry_pick_adds_the_release_of_its_line(clone, subject):
    sha = clone.commit("Fix it")
    clone.branch("1.0.x", "v1.0.0")
    clone.pick(sha)
    clone.git("commit", "--amend", "--message", subject)
    clone.tag("v1.0.1")
    clone.switch("main")
    clone.tag("v1.1.0")
    record = export(pull(7, merge_commit_sha=sha, **MERGED), flags=GIT)[7]
    assert record["released_in"] == ["v1.0.1", "v1.1.0"]


def test_a_commit_that_names_it_long_after_its_end_is_no_landing(clone):
    clone.commit("Fix it (#7)", when=at(20))
    assert export(pull(7, closed_at=at(2)), flags=GIT)[7]["landed_as"] is None


def test_one_closed_by_a_commit_on_another_branch_has_not_landed(clone):
    clone.branch("1.0.x")
    sha = clone.commit("Oil the gears\n\nCloses #7")
    clone.tag("v1.0.1")
    clone.switch("main")
    record = export(pull(7, event("closed", "ben", at(2), commit_id=sha), closed_at=at(2)), flags=GIT)[7]
    assert (record["landed_as"], record["released_in"]) == (None, [])


@pytest.mark.parametrize(("author", "has_landed"), [("Ana", True), ("Ben", False)])
def test_a_closed_one_lands_by_its_last_subject_only_if_the_author_is_the_same(clone, author, has_landed):
    sha = clone.commit("Oil the gears", author=author)
    record = export(pull(7, commit("abc1234", "Oil the gears"), closed_at=at(2)), flags=GIT)[7]
    assert record["landed_as"] == (sha if has_landed else None)


def test_a_clone_that_fetches_no_tags_calls_nothing_unreleased(clone):
    dump = pull(7, merge_commit_sha=clone.commit("Fix it"), **MERGED)
    whole, without_tags = clone.copy("whole"), clone.copy("without-tags")
    without_tags.git("config", "remote.origin.tagOpt", "--no-tags")
    assert export(dump, flags=["--git", whole.path])[7]["released_in"] == []
    assert export(dump, flags=["--git", without_tags.path])[7]["released_in"] is None
