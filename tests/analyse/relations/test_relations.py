import pytest
from dumps import REPO, SAMPLES, at, build, comment, commit, issue, load, load_one, pull
from sites import text

import pullbook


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
        pull(1, body="Fixes #7, closes: a/b#8, see #9, fixes PR #9"), pull(2, body="Fixes #7", base="2.x")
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


TITLE = "fix(ui): Stop the rattle of the gears"
URL = f"https://github.com/{REPO}/pull"


def originals_of(*events, **fields):
    """Of a pull request to a release branch, beside #12, #14 and the issue #1."""
    earlier = (issue(1), pull(12, title=TITLE, merged_at=at(2)), pull(14, merged_at=at(2)))
    record = load(*earlier, pull(99, *events, **{"base": "2.x", "author": "ben"} | fields))[-1]
    return sorted(int(name.rpartition("#")[2]) for name in record["backport_of"])


@pytest.mark.parametrize(
    "fields",
    [
        {"body": "Backports:\r\n- #12\r\n- #14\r\n- A docs fix from the yet-unmerged #15"},
        {"body": f"backport\n\n- {URL}/12\n- {URL}/14\n\nRelated:\n- #15"},
        {"title": "backports", "body": f"backports\n\n#12\n\n{URL}/14"},
        {
            "title": "Backport to release-2",
            "body": "- **One (#12)**\n- **Two (#14)**\n- Three (#15) (skipped)",
        },
        {"title": "Backport to release-2", "body": f"- {TITLE}\n- [x] #14\n- [ ] #15\n\nFixes:\n- #16"},
        {"title": "Backports", "body": "- #12\n- #14\n\nNot backported:\n- #15"},
        {"body": f"This will backport these commits:\n - [A (#12)]({URL}/12)\n - [B (#14)]({URL}/14)"},
        {
            "title": "Automated cherry pick of #12: A #14: B",
            "body": "Cherry pick of #12 #14 on release-1.30.",
        },
        {"title": "[3.12] gh-1: Two fixes (GH-12, GH-14)", "base": "3.12"},
    ],
)
def test_reads_a_list_of_originals(fields):
    assert originals_of(**fields) == [12, 14]


@pytest.mark.parametrize(
    "fields",
    [
        *({"title": form.format(TITLE)} for form in ("{}", "{} (#12)", "{} #12", "{} (#1)", "{} #…")),
        *({"title": form.format(TITLE)} for form in ("backport: {}", "[2.x] {}", "[Backport 2.x] {}")),
        {"title": TITLE[:-3] + "…"},
        {"title": "[3.12] gh-1: Reworded (GH-12)", "base": "3.12"},
        {"title": "Reworded (backport #12)"},
        {"title": "Backport PR #12 on branch v1.x (Reworded)", "base": "v1.x"},
        {"title": f"[v20.x] {TITLE}", "base": "v20.x-staging"},
        {"title": "[v20.x backport] Reworded", "body": f"PR-URL: {URL}/12\nRefs: {URL}/14"},
        {"title": "release/18.x: Reworded (#12)", "base": "release/18.x"},
        {"title": "[8.x] Reworded (#12)", "base": "8.x"},
        {"title": "[PR #12/1a2b3c4d backport][2.x] Reworded"},
        {"title": f"[humble] {TITLE}", "base": "humble"},
        {"title": "backport", "body": f"{URL}/12"},
        {"title": "Update what we depend on", "body": f"- Bump a thing\n- {TITLE} #12\n- Like #14"},
        {"head": {"ref": "mergify/bp/2.x/pr-12"}},
        {"head": {"ref": "auto-backport-of-pr-12-on-v1.x"}},
    ],
)
def test_knows_how_projects_word_a_backport(fields):
    assert originals_of(**fields) == [12]


@pytest.mark.parametrize(
    "fields",
    [
        {"title": TITLE, "base": "main"},
        {"title": TITLE, "base": "ben/feature"},
        {"title": TITLE, "author": "dependabot[bot]"},
        {"title": TITLE, "created_at": "2025-11-01T00:00:00Z"},
        {"title": "Change 14"},
        {"title": "Mend a regression (#12)"},
        {"title": "[2.x] Mend a regression from #12"},
        {"title": "[2.x] Mend a crash (#1)"},
        {"title": "Release 2.1", "body": "- #12\n- #14"},
        {"title": "Backport some", "body": "#12 is too risky.\n\nStill to backport:\n- #14"},
        {"body": "This does not backport #12, and depends on the backport of #14."},
        {"title": 'Revert "Backport #12 to 2.x"', "head": {"ref": "revert-20-backport-12-to-2.x"}},
    ],
)
def test_takes_no_lookalike_for_a_backport(fields):
    assert originals_of(**fields) == []


def test_a_backports_commits_name_its_originals():
    commits = commit("111", f"{TITLE} (#12)"), commit("222", "Two\n\nGithub-Pull: #14")
    assert originals_of(*commits, title="[2.x] Backports") == [12, 14]
    assert originals_of(*commits, title="Merge main") == []


def test_a_title_that_recurs_names_no_original():
    twins = [pull(number, title="docs: misc", merged_at=at(2)) for number in (1, 2)]
    assert load(*twins, pull(3, title="backport: docs: misc", base="2.x"))[-1]["backport_of"] == []


def test_a_revert_is_known_by_the_title_that_it_quotes():
    records = load(
        pull(1, title=TITLE, merged_at=at(2)),
        pull(2, title=f"[2.x] {TITLE}", base="2.x", merged_at=at(2)),
        *(pull(number, title="Tidy", merged_at=at(2)) for number in (3, 4)),
        pull(5, title=f'Revert "{TITLE} (#1)"'),
        pull(6, title=f'[2.x] Revert "{TITLE}"', base="2.x"),
        pull(7, title='Revert "Tidy"'),
        pull(8, title='Revert "Change 9"'),
        pull(9, merged_at=at(2)),
    )
    assert [record["reverts"] for record in records[4:8]] == [[f"{REPO}#1"], [f"{REPO}#2"], [], []]


def test_of_two_fixes_only_the_one_that_github_names_closed_the_issue():
    closer = {"__typename": "PullRequest", "number": 3, "url": f"{URL}/3"}
    closed = {
        "url": f"https://github.com/{REPO}/issues/1",
        "title": "It rattles",
        "state": "CLOSED",
        "createdAt": at(1),
        "closedAt": at(2),
        "timelineItems": {"nodes": [{"__typename": "ClosedEvent", "createdAt": at(2), "closer": closer}]},
    }
    site = build(closed, *(pull(number, body="Fixes #1", merged_at=at(2)) for number in (2, 3)))
    aside = text(site / REPO / "issues/1.html", "aside")
    assert "Closed by Change 3 #3" in aside
    assert "Merged, and meant to close this Change 2 #2" in aside
