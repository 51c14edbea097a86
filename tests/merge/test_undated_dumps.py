import json
from pathlib import Path

import pytest
from dumps import REPO, at, run, write

URL = f"https://github.com/{REPO}/pull/1"
TITLES = [("Alpha", "Omega"), ("Omega", "Alpha")]


def snapshot(title, **fields):
    base = {"url": URL, "title": title, "state": "OPEN", "createdAt": at(1), "comments": [], "commits": []}
    return {key: value for key, value in (base | fields).items() if value is not ...}


def said(number, when, **fields):
    return {"url": f"{URL}#issuecomment-{number}", "author": {"login": "ben"}, "createdAt": when} | fields


def commit(letter, when):
    return {"oid": letter * 40, "committedDate": when, "messageHeadline": "Work"}


def export(*paths):
    result = run("export", *paths)
    warnings = [line for line in result.stderr.splitlines() if line.startswith("warning:")]
    return json.loads(result.stdout), warnings


@pytest.mark.parametrize(("old", "new"), TITLES)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"state": "MERGED"}),
        ({}, {"state": "CLOSED", "closedAt": at(3)}),
        ({}, {"comments": [said(1, at(2))]}),
        ({"state": "CLOSED", "closedAt": at(3)}, {"closedAt": None, "comments": [said(1, at(4))]}),
        ({"commits": [commit("a", at(1))]}, {"commits": [commit("b", at(2))]}),
        ({"comments": [said(1, at(2))]}, {"comments": [said(1, at(2), includesCreatedEdit=True)]}),
        ({}, {"updatedAt": at(2)}),
    ],
)
def test_the_later_snapshot_decides_where_anything_shows_it(old, new, before, after):
    record, warnings = export(write(Path("dumps"), snapshot(old, **before), snapshot(new, **after)))
    assert (record["title"], record["state"], warnings) == (new, after.get("state", "OPEN").lower(), [])


@pytest.mark.parametrize(
    ("first", "second", "fact"),
    [
        ({}, {"title": "Other"}, "title"),
        ({}, {"state": "CLOSED"}, "state"),
        ({"isDraft": True}, {"isDraft": False}, "draft status"),
        ({"labels": []}, {"labels": [{"name": "bug"}]}, "labels"),
        ({"milestone": None}, {"milestone": {"title": "1.0"}}, "milestone"),
        ({"comments": [said(1, at(2))]}, {"comments": ..., "title": "Other"}, "title"),
    ],
)
def test_a_disagreement_that_nothing_settles_names_both_files_and_the_field(first, second, fact):
    files = {"may.json": snapshot("Same", **first), "june.json": snapshot(**{"title": "Same"} | second)}
    _, (warning,) = export(write(Path("dumps"), **files))
    for part in ("may.json", "june.json", f"{REPO}#1 ({fact})", "`updatedAt`"):
        assert part in warning


def test_files_of_one_name_are_both_named_by_their_paths():
    _, warnings = export(write(Path("may"), snapshot("Alpha")), write(Path("june"), snapshot("Omega")))
    assert sorted(Path(warning.split(": ")[1]).parent.name for warning in warnings) == ["june", "may"]


def test_snapshots_that_only_ask_for_different_fields_agree():
    record, warnings = export(write(Path("dumps"), snapshot("A", labels=[]), snapshot("A", body="Text")))
    assert (record["labels"], record["body"], warnings) == ([], "Text", [])
