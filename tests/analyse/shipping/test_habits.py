"""What shipped, where a project merges forward, works on `develop`, reverts, or closes issues by hand."""

from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, comment, commit, event, export, issue, merged, pull, run, write
from sites import text

GIT = ["--git", "clone"]


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start")
    made.tag("1.0.0")
    return made


def notes(dumps, *options):
    result = run("notes", write(Path("dumps"), *dumps), *GIT, *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def shipment(site, number, kind="pull"):
    (page,) = site.glob(f"{REPO}/{kind}*/{number}.html")
    return text(page, ".shipment")


def revert(clone, sha, *options):
    clone.git("revert", "--no-commit", *options, sha)
    subject = clone.git("log", "-1", "--format=%s", sha)
    return clone._record("commit", "--message", f'Revert "{subject}"\n\nThis reverts commit {sha}.')


def closed(number, *events):
    return issue(number, *events, event("closed", "ben", at(2)), closed_at=at(2))


def by_maintainer(words, when=None):
    return comment("cy", when or at(2), words, author_association="MEMBER")


def picked_to_a_branch(clone, subject):
    sha = clone.commit(subject)
    clone.branch("1.0.x", "1.0.0")
    clone.pick(sha)
    return sha


def merge_forward(clone, tag):
    clone.switch("main")
    clone.merge("1.0.x")
    clone.tag(tag)


def test_a_cherry_pick_that_is_merged_forward_is_one_change_in_both_lines(clone):
    dumps = [merged(7, picked_to_a_branch(clone, "Oil the gear (#7)"), title="Oil the gear")]
    clone.tag("1.0.1")
    merge_forward(clone, "1.1.0")
    assert export(*dumps, flags=GIT)[7]["released_in"] == ["1.0.1", "1.1.0"]
    assert "#7" in notes(dumps, "--release", "1.0.1")
    (line,) = [line for line in notes(dumps, "--release", "1.1.0").splitlines() if "Oil" in line]
    assert "1.0.1" in line
    assert notes(dumps, "--release", "1.1.0", "--from", "1.0.0").count("Oil the gear") == 1
    assert "Oil the gear" in text(build(*dumps, flags=GIT) / REPO / "backports/1.0.x.html", "#done")


def test_a_direct_commit_and_its_cherry_pick_are_listed_once(clone):
    picked_to_a_branch(clone, "Oil the gear")
    clone.tag("1.0.1")
    merge_forward(clone, "1.1.0")
    assert notes([pull(1)], "--release", "1.1.0", "--from", "1.0.0").count("Oil the gear") == 1
    (line,) = [line for line in notes([pull(1)], "--release", "1.1.0").splitlines() if "Oil" in line]
    assert "1.0.1" in line


def test_a_branch_waits_for_a_release_of_its_own_line(clone):
    dumps = [merged(7, picked_to_a_branch(clone, "Oil the gear (#7)"))]
    merge_forward(clone, "1.1.0")
    assert "#7" in notes(dumps, "--release", "1.0.x")
    clone.switch("1.0.x")
    clone.tag("1.0.1")
    assert export(*dumps, flags=GIT)[7]["released_in"] == ["1.1.0", "1.0.1"]


def work_on_develop(clone):
    clone.branch("develop")
    dumps = [merged(number, clone.commit(f"Work (#{number})"), base="develop") for number in (1, 2)]
    head = {"ref": "develop", "label": "acme:develop", "sha": clone.commit("Tidy the gears")}
    clone.switch("main")
    return dumps, head


def squash(clone, branch, subject):
    clone.git("merge", "--squash", branch)
    return clone._record("commit", "--message", subject)


@pytest.mark.parametrize(
    "way", ["merge", "squash", "squash, and start afresh", "squash that no dump describes"]
)
def test_a_working_branch_carries_its_pull_requests(clone, way):
    dumps, head = work_on_develop(clone)
    sha = clone.merge("develop") if way == "merge" else squash(clone, "develop", "Develop (#3)")
    if "no dump" not in way:
        dumps.append(merged(3, sha, title="Develop", head=head, merged_at=at(3)))
    if "afresh" in way:
        clone.git("branch", "--force", "develop", "main")
    clone.tag("1.1.0")
    written = notes(dumps, "--release", "1.1.0")
    assert ("#1" in written, "#2" in written, "#3" in written) == (True, True, False)
    assert ("Tidy the gears" in written) == ("afresh" not in way)
    assert export(*dumps, flags=GIT)[1]["released_in"] == ["1.1.0"]


def test_a_squash_that_nothing_proves_names_no_release(clone):
    dumps, _ = work_on_develop(clone)
    dumps.append(merged(9, clone.commit("A hotfix (#9)")))
    squash(clone, "develop", "Release")
    clone.tag("1.1.0")
    assert export(*dumps, flags=GIT)[1]["released_in"] is None
    assert "Cannot tell" in shipment(build(*dumps, flags=GIT), 1)


def test_a_hotfix_release_leaves_the_working_branch_unreleased(clone):
    dumps, _ = work_on_develop(clone)
    clone.commit("A hotfix")
    clone.tag("1.0.1")
    assert export(*dumps, flags=GIT)[1]["released_in"] == []


def test_a_fix_that_is_reverted_before_the_release_does_not_ship(clone):
    sha = clone.commit("Fix it (#7)")
    undoing = revert(clone, sha)
    clone.tag("1.1.0")
    dumps = [merged(7, sha, body="Fixes #5"), closed(5)]
    for record in export(*dumps, flags=GIT).values():
        assert (record["released_in"], record["reverted_by"]) == ([], undoing)
    site = build(*dumps, flags=GIT)
    assert f"Not shipped Reverted by {undoing[:7]}" in shipment(site, 7)
    assert "Not shipped" in shipment(site, 5, "issue")
    assert "Change 5" not in text(next(site.glob(f"{REPO}/releases/**/1.1.0.html")))


def test_a_later_revert_says_in_which_release(clone):
    sha = clone.commit("Fix it (#7)")
    clone.tag("1.1.0")
    dumps = [merged(7, sha), merged(8, revert(clone, sha))]
    clone.tag("1.2.0")
    record = export(*dumps, flags=GIT)[7]
    assert (record["released_in"], record["reverted_by"]) == (["1.1.0"], f"{REPO}#8")
    assert "Reverted in 1.2.0 by #8" in shipment(build(*dumps, flags=GIT), 7)


@pytest.mark.parametrize("way", ["revert", "commit anew"])
def test_a_change_ships_once_its_revert_is_undone(clone, way):
    sha = clone.commit("Fix it (#7)")
    undoing = revert(clone, sha)
    clone.tag("1.1.0")
    revert(clone, undoing) if way == "revert" else clone.pick(sha)
    clone.tag("1.2.0")
    record = export(merged(7, sha), flags=GIT)[7]
    assert (record["released_in"], record["reverted_by"]) == (["1.2.0"], None)


def test_a_revert_of_one_of_its_commits_leaves_a_pull_request_standing(clone):
    shas = [clone.commit("One"), clone.commit("Two")]
    revert(clone, shas[1])
    clone.tag("1.1.0")
    record = export(merged(7, shas[1], *map(commit, shas, ["One", "Two"])), flags=GIT)[7]
    assert (record["released_in"], record["reverted_by"]) == (["1.1.0"], None)


@pytest.mark.parametrize(
    ("title", "reverted_by"),
    [("Revert the gear", f"{REPO}#2"), ("Redo the gear", None), ("Revert part of the gear", None)],
)
def test_without_a_clone_only_a_pure_revert_counts(title, reverted_by):
    records = export(merged(1, "a" * 40), merged(2, "b" * 40, title=title, body="reverts #1"))
    assert records[1]["reverted_by"] == reverted_by


@pytest.mark.parametrize(
    ("said", "is_fix"),
    [
        (by_maintainer("Fixed by #7"), True),
        (by_maintainer(f"Thanks. Resolved in https://github.com/{REPO}/pull/7."), True),
        (comment("ben", at(2), "Closed by #7"), True),
        (comment("passer-by", at(2), "Fixed by #7"), False),
        (by_maintainer("Fixed by #7", "2025-02-01T00:00:00Z"), False),
        (by_maintainer("Not fixed by #7"), False),
        (by_maintainer("Is it fixed by #7?"), False),
        (by_maintainer("Partly fixed by #7"), False),
        (by_maintainer("> Fixed by #7"), False),
        (by_maintainer("Fixed by other/project#7"), False),
    ],
)
def test_an_issue_closed_by_hand_ships_with_the_fix_that_a_comment_names(clone, said, is_fix):
    sha = clone.commit()
    clone.tag("1.1.0")
    record = export(merged(7, sha), closed(5, said), flags=GIT)[5]
    assert (record["released_in"], record["inferred"]) == (
        (["1.1.0"], ["released_in"]) if is_fix else ([], [])
    )


def test_an_abandoned_milestone_puts_only_its_own_line_in_doubt(clone):
    clone.branch("1.0.x")
    milestone = {"number": 1, "title": "1.0.1", "state": "closed"}
    dumps = [merged(1, clone.commit(), base="1.0.x", milestone=milestone)]
    clone.switch("main")
    clone.commit()
    clone.tag("1.1.0")
    dumps.append(merged(2, clone.commit()))
    records = export(*dumps, flags=GIT)
    assert (records[1]["released_in"], records[2]["released_in"]) == (None, [])
    assert "milestone" not in run("export", "dumps", *GIT).stderr


@pytest.mark.parametrize(
    ("said", "labels", "where"),
    [
        (by_maintainer("backported: 1063aff64383"), [], "#done"),
        (by_maintainer("Backported to 2.x in 1063aff"), ["backport 1.x"], "#done"),
        (by_maintainer("backported: 1063aff64383"), ["backport 1.x"], "#owed"),
        (by_maintainer("Backported to 1.x in 1063aff"), [], "#owed"),
        (comment("passer-by", at(2), "backported: 1063aff64383"), [], "#owed"),
    ],
)
def test_a_maintainers_comment_that_names_the_commit_settles_a_backport(said, labels, where):
    site = build(merged(7, "a" * 40, said, labels=["backport 2.x", *labels]))
    assert "Change 7" in text(site / REPO / "backports/2.x.html", where)
