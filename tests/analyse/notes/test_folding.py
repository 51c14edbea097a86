import json
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, event, issue, merged, run, user, write
from sites import NEXT, html


def sections(clone, dumps, release="main"):
    result = run("notes", write(Path("dumps"), *dumps), "--git", clone.path, "--release", release, "--json")
    return [(each["title"], each["folded"]) for each in json.loads(result.stdout)["sections"]]


@pytest.mark.parametrize(
    ("title", "paths", "labels", "section"),
    [
        ("Remove trailing whitespace", "a.py", [], "Maintenance"),
        ("Add comment", "a.py", [], "Maintenance"),
        ("Fix comments in lambdas", "a.py", [], "Fixes"),
        ("Add a changelog command", "a.py", [], "Features"),
        ("Fix a crash", "tests/a.py .github/ci.yml CHANGES.rst", ["bug"], "Maintenance"),
        ("Check for leaks", ".github/ci.yml", ["security"], "Maintenance"),
        ("Check for leaks", "a.py", ["security"], "Security"),
        ("Add a guide", "docs/conf.py README.md", [], "Documentation"),
        ("Add a gear", "a.py docs/a.md tests/a.py", [], "Features"),
        ("Pin the builder", "pyproject.toml", [], "Maintenance"),
        ("Support Python 3.14", "pyproject.toml", [], "Features"),
        ("Drop the old headers", "a.h", ["cleanup"], "Removals and deprecations"),
        ("Move the gear", "a.py CHANGES.md", [], "Other changes"),
        ("build, ci: Enlarge the table", "configure.ac", ["build", "performance"], "Performance"),
        ("ci: Cache the table", "configure.ac", ["performance"], "Maintenance"),
        ("After the release: bump version", "configure.ac CHANGES.md", [], "Maintenance"),
    ],
)
def test_files_and_titles_decide_what_is_folded(title, paths, labels, section):
    clone = Repository()
    dump = merged(1, clone.commit(title, dict.fromkeys(paths.split(), "x")), title=title, labels=labels)
    assert sections(clone, [dump]) == [(section, section == "Maintenance")]


@pytest.mark.parametrize(("label", "section"), [("bug", "Fixes"), ("refactor", "Maintenance")])
def test_a_closed_issues_label_gives_the_section(label, section):
    clone = Repository()
    sha = clone.commit(files={"a.py": "x"})
    closed = issue(2, event("closed", "ana", at(2), commit_id=sha), closed_at=at(2), labels=[label])
    assert sections(clone, [merged(1, sha, title="Add a check"), closed])[0][0] == section


def test_a_candidate_leads_with_what_is_new_and_the_final_release_has_all():
    clone = Repository()
    dumps = [merged(1, clone.commit(), title="Add a gear")]
    clone.tag("v1.0.0rc1")
    dumps.append(merged(2, clone.commit(), title="Fix the gear"))
    clone.tag("v1.0.0rc2")
    clone.tag("v1.0.0")
    assert sections(clone, dumps, "v1.0.0rc2") == [("Fixes", False), ("Features already in v1.0.0rc1", False)]
    assert sections(clone, dumps, "v1.0.0") == [("Features", False), ("Fixes", False)]


def test_a_page_folds_maintenance():
    titles = enumerate(["Add a gear", "ci: be quick"], 1)
    site = build(*(merged(number, None, title=title, milestone=NEXT) for number, title in titles))
    folded = html(site / REPO / "milestone/2.html").css(".notes details:not([open]) li")
    assert ["be quick" in each.text() for each in folded] == [True]


@pytest.mark.parametrize(("bot", "is_credited"), [("Copilot", True), ("dependabot[bot]", False)])
def test_a_coding_agents_work_is_credited_to_its_assignee(bot, is_credited):
    dump = merged(1, None, author=bot, assignees=[user(bot), user("omar")])
    notes = run("notes", write(Path("dumps"), dump), "--since", "2025-03-01").stdout
    assert ("by @omar" in notes) == is_credited
