import pytest
from dumps import REPO, SAMPLES, at, build, comment, commit, issue, load, load_one, pull
from sites import html, text

import pullbook
from pullbook.analyse.backports import asked_branch


@pytest.mark.parametrize(
    ("fields", "originals"),
    [
        ({"title": "[Backport release-2] Fix X", "body": "Backport of #12 to `release-2`."}, [12]),
        ({"head": {"ref": "backport-12-to-release-2"}}, [12]),
        ({"title": "Backport #16, #14 and #11 to 2.x"}, [11, 14, 16]),
        ({"body": "Backport #15/#18."}, [15, 18]),
        ({"body": "This PR backports #14 to 2.9."}, [14]),
        ({"body": f"Backport https://github.com/{REPO}/pull/14."}, [14]),
        ({"body": "Write `Backport of #3` there.\n<!-- Backport of #4 -->"}, []),
        ({"title": "ci(backport): drop the label", "body": "The backport of #3 failed.", "base": "main"}, []),
    ],
)
def test_finds_the_originals_of_a_backport(fields, originals):
    assert load_one(pull(99, **{"base": "2.x"} | fields))["backport_of"] == [f"{REPO}#{n}" for n in originals]


def test_follows_cherry_picks_and_reverts_by_their_commits():
    original = pull(1, commit("abc1234"), merged_at=at(2), merge_commit_sha="def5678".ljust(40, "0"))
    picked = pull(
        2, commit("111", f"Fix\n\n(cherry picked from commit {'abc1234'.ljust(40, '0')})"), base="2.x"
    )
    own = pull(5, commit("999aaaa"), commit("888", "This reverts commit 999aaaa."))
    records = load(
        original, picked, pull(3, body="This reverts commit def5678."), pull(4, body=f"Reverts {REPO}#1"), own
    )
    first = [f"{REPO}#1"]
    assert [(r["backport_of"], r["reverts"]) for r in records[1:]] == [
        (first, []),
        ([], first),
        ([], first),
        ([], []),
    ]


def test_closing_keywords_count_only_towards_the_default_branch():
    main, other = load(
        pull(1, body="Fixes #7, closes: a/b#8 and see #9"), pull(2, body="Fixes #7", base="2.x")
    )
    assert (main["closes"], main["inferred"], other["closes"]) == (["a/b#8", f"{REPO}#7"], ["closes"], [])


def test_of_the_samples_only_1511_is_a_backport():
    found = {
        record["number"]: record["backport_of"]
        for record in pullbook.load([SAMPLES])
        if record["backport_of"]
    }
    assert found == {1511: ["NVIDIA/cuda-python#1467"]}


def test_both_ends_show_a_relation_and_its_evidence():
    site = build(issue(1), pull(2, body="Fixes #1"), pull(3, comment("ben", at(2), "Like #1.")))
    aside = text(site / REPO / "issues/1.html", "aside")
    assert "Would close this Change 2 #2The description says “Fixes #1”" in aside
    assert "Mentioned in Change 3 #3" in aside
    assert "Would close Change 1 #1" in text(site / REPO / "pull/2.html", "aside")


@pytest.mark.parametrize(
    ("label", "branch"),
    [
        *[
            ("to-be-backported", ""),
            ("needs backport", ""),
            ("backport 2.x", "2.x"),
            ("ci:backport release-2", "release-2"),
        ],
        *[("backported", None), ("backport-done", None), ("no-backport", None), ("bug", None)],
    ],
)
def test_knows_the_labels_that_ask_for_a_backport(label, branch):
    assert asked_branch(label) == branch


def test_the_backports_page_sets_originals_against_branches():
    original = pull(1, labels=["backport 1.x", "backport 2.x", "backport 3.x"], merged_at=at(2))
    ports = (
        pull(2, title="Backport #1", base="release/3.x", merged_at=at(3)),
        pull(3, title="Backport #1", base="2.x"),
    )
    page = build(original, *ports) / REPO / "backports/index.html"
    assert text(page, "thead code") == "release/3.x 2.x 1.x"
    merged, still_open, asked = (cell.text() for cell in html(page).css("tbody td"))
    assert ("#2 merged" in merged, "#3 open" in still_open, "not in these dumps" in asked) == (
        True,
        True,
        True,
    )
