import json
import re
from pathlib import Path

import pytest
from dumps import REPO, at, pull, run, write

DOCS = (Path(__file__).parents[2] / "docs/notes.md").read_text(encoding="utf-8")
URL = f"https://github.com/{REPO}/pull/1"


def notes(*options):
    dumps = [
        pull(1, title="Fix `a_b` for *args and c_", merged_at=at(2)),
        pull(2, title="ci: x", merged_at=at(2)),
    ]
    return run("notes", write(Path("dumps"), *dumps), "--since", "2025-03-01", "--title", "v2.0", *options)


def through(template):
    Path("notes.j2").write_text(template, encoding="utf-8")
    return notes("--template", "notes.j2")


def test_a_title_heads_the_markdown():
    assert notes().stdout.startswith("# v2.0\n")


def test_the_data_is_one_line_and_each_key_is_documented():
    (line,) = notes("--json").stdout.splitlines()
    data = json.loads(line)
    assert [(each["title"], each["folded"]) for each in data["sections"]] == [
        ("Fixes", False),
        ("Maintenance", True),
    ]
    assert data["sections"][0]["changes"] == [
        {
            "title": "Fix `a_b` for *args and c_",
            "links": [{"name": "#1", "number": 1, "commit": None, "url": URL}],
            "authors": [{"name": "ana", "login": "ana"}],
            "issues": [],
            "backport_of": [],
            "backported_by": None,
            "reverted_by": [],
            "already_in": None,
            "unlinked_commits": 0,
        }
    ]
    assert [key for key in re.findall(r'"(\w+)":', line) if f"`{key}`" not in DOCS] == []


def test_the_documented_template_writes_restructuredtext():
    template = re.search(r"```jinja\n(.*?)```", DOCS, re.DOTALL)[1]
    assert through(template).stdout == (
        f"v2.0\n====\n\nFixes\n-----\n\n* Fix ``a_b`` for \\*args and c\\_ (`#1 <{URL}>`__)\n"
    )


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{% for %}", "Expected an expression"),
        ("{{ titel }}", "'titel' is undefined"),
        ("{{ title|nope }}", "No filter named 'nope'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ title.__class__ }}", "unsafe"),
        ("{% include 'other.j2' %}", "cannot read other files"),
    ],
)
def test_a_faulty_template_is_named_with_its_line(template, cause):
    result = through(f"fine\n{template}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "notes.j2, line 2: " in result.stderr
    assert cause in result.stderr


def test_only_one_form_can_be_asked_for():
    assert notes("--json", "--check", "NEWS").exit_code == 2


@pytest.mark.parametrize(
    ("expression", "cause"),
    [("dict(a=1, a=2)", "repeated"), ("(" * 500, "too deeply")],
    ids=["twice", "deep"],
)
def test_a_template_that_python_cannot_compile_is_a_plain_error(expression, cause):
    Path("notes.j2").write_text(f"{{{{ {expression} }}}}")
    said = run("notes", write(Path("dumps")), "--since", "2025-01-01", "--template", "notes.j2").stderr
    assert said.startswith("error: notes.j2: ") and cause in said
