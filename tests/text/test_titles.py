"""Relations, notes, clones and exclusions all read a title in the same way."""

import re
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, commit, export, pull, run, write

from pullbook.analyse.summary import subject_mark
from pullbook.text import titles
from pullbook.text.commit_messages import pulls_named

PICKED, REVERT = "cherry-pick: Fix it", "revert: Fix it"
QUALIFIED, SEVERAL = f"Fix it ({REPO}#12)", "Fix it (#12, #13)"


def merged(number, title, *events, **fields):
    return pull(number, *events, title=title, merged_at=at(number), **fields)


def notes(*dumps, flags=("--since", "2025-01-01")):
    markdown = run("notes", write(Path("dumps"), *dumps), *flags).stdout
    return re.sub(r"\[([^\]]+)\]\(https[^)]+\)|<!-- -->", r"\1", markdown)


@pytest.mark.parametrize("form", titles.FORMS, ids=lambda form: form.example)
def test_each_form_fits_its_example_and_no_plain_title(form):
    assert form.pattern.search(form.example)
    assert not form.pattern.search("Fix it")


@pytest.mark.parametrize(
    ("subject", "names"),
    [
        (PICKED, []),
        (REVERT, []),
        (QUALIFIED, [(REPO, 12)]),
        (SEVERAL, [(None, 12), (None, 13)]),
        ("Fix it (gh-12) #13", [(None, 12), (None, 13)]),
        ("Fix #12 (#13)", [(None, 13)]),
        ("Fix it (#0)", []),
        (f"Fix it (https://github.com/{REPO}/issues/12)", []),
    ],
)
def test_a_commit_names_its_pull_requests(subject, names):
    assert [(name.repo, name.number) for name in pulls_named(subject, "")] == names


@pytest.mark.parametrize(
    ("title", "is_same"), [(PICKED, False), (REVERT, False), (QUALIFIED, True), (SEVERAL, True)]
)
def test_a_commit_is_known_again_whatever_numbers_it_gained(title, is_same):
    assert (subject_mark(title) == subject_mark("Fix it")) is is_same


@pytest.mark.parametrize(
    ("title", "originals"), [(PICKED, [12]), (REVERT, []), (QUALIFIED, [12]), (SEVERAL, [12])]
)
def test_a_backport_finds_its_original(title, originals):
    records = export(merged(12, "Fix it"), merged(13, "Oil the gears"), merged(14, title, base="2.x"))
    assert records[14]["backport_of"] == [f"{REPO}#{number}" for number in originals]


@pytest.mark.parametrize(
    "title", [REVERT, f'Revert "{QUALIFIED}"', f'Revert "{SEVERAL}"', f'Revert "{PICKED}"']
)
def test_a_revert_finds_what_it_takes_back(title):
    assert export(merged(12, "Fix it"), merged(14, title))[14]["reverts"] == [f"{REPO}#12"]


def test_a_revert_claims_nothing_of_the_title_that_it_repeats():
    records = export(
        merged(12, "Fix it"), merged(14, "revert: Backport #12", base="2.x"), merged(15, "revert: #12")
    )
    assert (records[14]["backport_of"], records[15]["reverts"]) == ([], [f"{REPO}#12"])


@pytest.mark.parametrize("title", [REVERT, f'Revert "{QUALIFIED}"', f'Revert "{SEVERAL}"'])
def test_notes_pair_a_change_with_the_revert_that_repeats_its_title(title):
    fix = merged(12, "Fix it", commit("a"), merge_commit_sha="b" * 40)
    assert "- Fix it (#12) by @ana, reverted in #14\n" in notes(fix, merged(14, title))


@pytest.mark.parametrize("title", [PICKED, "backport: Fix it", "[Backport 2.x] Fix it"])
def test_notes_drop_the_mark_of_a_backport(title):
    assert "## Fixes\n\n- Fix it (#14)" in notes(merged(14, title))


@pytest.mark.parametrize("subject", [PICKED, QUALIFIED, SEVERAL])
def test_a_bare_cherry_pick_ships_its_original(subject):
    clone = Repository()
    start = clone.commit("Start")
    landed = clone.commit("Fix it (#12)")
    clone.branch("1.x", start)
    clone.commit(subject, {"another": "patch"})
    clone.tag("v1.0.1")
    fix = pull(12, title="Fix it", merged_at=at(2), merge_commit_sha=landed)
    records = export(fix, merged(13, "Oil the gears"), flags=["--git", clone.path])
    assert records[12]["released_in"] == ["v1.0.1"]


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        (PICKED, "cherry-pick: (left out)"),
        (REVERT, "revert: (left out)"),
        (QUALIFIED, "(left out)"),
        (SEVERAL, "(left out)"),
    ],
)
def test_an_excluded_title_is_hidden(subject, shown):
    Path("pullbook.toml").write_text(f'exclude.items = ["{REPO}#12"]')
    timeline = export(merged(12, "Fix it"), pull(14, commit("b", subject)))[14]["timeline"]
    assert [each["message"] for each in timeline if each["kind"] == "committed"] == [shown]
