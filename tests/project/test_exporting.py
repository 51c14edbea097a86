"""What holds for every format of export, and for a folder of Markdown."""

import os
from pathlib import Path

import pytest
from dumps import REPO, at, comment, issue, pull, run, tree, write

from pullbook import limits
from pullbook.project.project import Project

FORMATS = ["jsonl", "csv", "sqlite", "markdown"]


@pytest.fixture(autouse=True)
def dumps(plain_surroundings):
    spam = comment("spammer", at(2), "cheapwatches")
    return write(Path("dumps"), pull(1, spam, body="Fixes #2"), issue(2, title="embargoed"), pull(3))


def export(style, *flags):
    return run("export", "dumps", "--format", style, *flags)


def content(path):
    return b"".join(tree(path).values()) if Path(path).is_dir() else Path(path).read_bytes()


def save_as_one_file(style, path):
    if style == "markdown":
        Path(path).write_bytes(export(style).stdout_bytes)
    else:
        export(style, "-o", path)


@pytest.mark.parametrize("style", FORMATS)
def test_what_is_excluded_since_leaves_no_trace(style):
    export(style, "-o", "out")
    assert b"embargoed" in content("out")
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#2"]\nusers = ["spammer"]')
    export(style, "-o", "out")
    assert b"Change 1" in content("out")
    assert [word for word in (b"embargoed", b"cheapwatches", b"widget#2") if word in content("out")] == []


@pytest.mark.parametrize("style", FORMATS)
def test_the_same_dumps_give_the_same_bytes(style):
    export(style, "-o", "first")
    export(style, "-o", "second")
    assert content("first") == content("second")


@pytest.mark.parametrize("style", FORMATS)
def test_an_interrupted_export_leaves_the_earlier_one(style, monkeypatch):
    export(style, "-o", "out")
    before = tree(".")
    items = Project.exported

    def interrupted(self, only):
        yield next(items(self, only))
        raise KeyboardInterrupt

    monkeypatch.setattr(Project, "exported", interrupted)
    assert export(style, "-o", "out").exit_code == 130
    assert tree(".") == before


@pytest.mark.parametrize("style", FORMATS)
@pytest.mark.parametrize("is_huge", [False, True])
def test_an_export_among_the_dumps_is_passed_over_and_can_be_replaced(style, is_huge, monkeypatch):
    write(Path("dumps"), **{f"more{n}.json": pull(n) for n in range(10, 20)})
    save_as_one_file(style, "dumps/earlier")
    if is_huge:
        monkeypatch.setattr(limits, "FILE_BYTES", Path("dumps/earlier").stat().st_size - 1)
    result = export("sqlite", "-o", "dumps/earlier")
    assert (result.exit_code, "warning" in result.stderr) == (0, False)


@pytest.mark.parametrize("style", FORMATS)
def test_no_format_replaces_a_dump(style):
    before = tree("dumps")
    assert export(style, "-o", "dumps/0.json").exit_code == 1
    assert tree("dumps") == before


def test_markdown_among_the_dumps_is_passed_over_even_without_its_list():
    export("markdown", "-o", "dumps")
    Path("dumps/.pullbook-files").unlink()
    result = run("export", "dumps", f"dumps/{REPO}/pull/1.md")
    assert (len(result.stdout.splitlines()), result.stderr.count("gh2md")) == (3, 0)
    assert "warning" not in export("jsonl").stderr


def test_a_folder_keeps_what_is_not_pullbooks():
    export("markdown", "-o", "out")
    write(Path("out", REPO, "issues"), **{"9.md": "mine"})
    Path("dumps/1.json").unlink()
    export("markdown", "-o", "out")
    assert set(tree(f"out/{REPO}")) == {"pull/1.md", "pull/3.md", "issues/9.md"}
    write(Path("dumps"), **{"9.json": issue(9)})
    assert "9.md is in the way" in export("markdown", "-o", "out").stderr
    assert Path("out", REPO, "issues/9.md").read_text() == "mine"


def test_a_site_and_an_export_never_share_a_folder():
    run("build", "dumps")
    export("markdown", "-o", "out")
    before = tree("site"), tree("out")
    assert "holds pullbook's site" in export("markdown", "-o", "site").stderr
    assert "holds pullbook's Markdown export" in run("build", "dumps", "-o", "out").stderr
    assert (tree("site"), tree("out")) == before


def test_one_item_leaves_the_others_files_unless_they_are_excluded():
    export("markdown", "-o", "out")
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#2"]')
    export("markdown", "-o", "out", "--item", f"{REPO}#1")
    assert set(tree(f"out/{REPO}")) == {"pull/1.md", "pull/3.md"}
    assert export("markdown", "-o", "out").exit_code == 0


@pytest.mark.parametrize("name", ["ACME/Widget#3", "3", f"https://github.com/{REPO}/pull/3"])
def test_one_item_is_printed_as_it_is_saved(name):
    export("markdown", "-o", "out")
    assert export("markdown", "--item", name).stdout_bytes == content(f"out/{REPO}/pull/3.md")


@pytest.mark.parametrize(
    ("style", "name", "status", "cause"),
    [
        ("markdown", f"{REPO}#2", 1, "is left out"),
        ("markdown", f"{REPO}#8", 1, "do not hold acme/widget#8"),
        ("markdown", "acme/other#1", 1, "They have: acme/widget"),
        ("markdown", "12", 1, "do not hold acme/widget#12"),
        ("markdown", "twelve", 2, "not like OWNER/REPO#12"),
        ("csv", f"{REPO}#1", 2, "goes with --format markdown"),
    ],
)
def test_an_item_that_cannot_be_given_is_refused(style, name, status, cause):
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#2"]')
    result = export(style, "--item", name)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
@pytest.mark.parametrize("style", ["csv", "sqlite"])
def test_a_file_that_is_exported_over_keeps_its_link_and_its_permissions(style):
    Path("private").touch(0o600)
    Path("link").symlink_to("private")
    assert run("export", write(Path("dumps"), pull(1)), "--format", style, "-o", "link").exit_code == 0
    assert b"Change 1" in Path("private").read_bytes()
    assert (Path("link").is_symlink(), Path("private").stat().st_mode & 0o777) == (True, 0o600)
