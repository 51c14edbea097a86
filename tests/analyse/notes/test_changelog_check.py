from pathlib import Path

import pytest
from clones import Repository
from dumps import at, event, issue, merged, pull, run, write


@pytest.fixture
def check():
    """#1 is in 1.0.0; #2 to #4 in 1.1.0, of which #2 in its candidate; #5 in 1.2.0; #6 in none."""
    clone, dumps = Repository(), []

    def land(number, title, path="src/gear.py", **fields):
        sha = clone.commit(f"{title} (#{number})", {path: str(number)})
        dumps.append(merged(number, sha, title=title, **fields))
        return sha

    land(1, "Add a gear")
    clone.tag("v1.0.0")
    land(2, "Add a cog")
    clone.tag("v1.1.0rc1")
    fix = land(3, "Fix a jam", body="Fixes #30")
    land(4, "Fix a crash", "tests/test_gear.py")
    clone.commit("Fix a squeak", {"src/gear.py": "oil"})
    clone.tag("v1.1.0")
    later = land(5, "Fix a leak", body="Fixes #50")
    clone.tag("v1.2.0")
    land(6, "Add an axle")
    for number, sha in ((30, fix), (50, later)):
        dumps.append(issue(number, event("closed", "ana", at(2), commit_id=sha), closed_at=at(2)))
    write(Path("dumps"), *dumps, pull(7), issue(70))

    def check(text, release="v1.1.0", *options, encoding="utf-8"):
        Path("NEWS").write_bytes(text.encode(encoding))
        return run("notes", "dumps", "--git", clone.path, "--release", release, "--check", "NEWS", *options)

    return check


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_whole_changelog_passes_in_silence(check, encoding):
    result = check("1.1.0\r\n * José's fix (#30)\r\n\r\n1.1.0 rc 1\r\n * Cog (#2)\r\n", encoding=encoding)
    assert (result.exit_code, result.stdout) == (0, "")


def test_it_cannot_tell_what_a_changelog_without_numbers_forgot(check):
    result = check("## 1.1.0\n- A cog\n- No more jams\n## 1.0.0\n- A gear\n")
    assert (result.exit_code, result.stdout) == (1, "") and "cannot tell what NEWS forgot" in result.stderr


def test_an_unknown_encoding_is_named_as_a_cause(check):
    assert "save it as UTF-8" in check("1.1.0\n * 修正、 (#30)\n", encoding="cp932").stderr


def test_omissions_and_wrong_citations_are_reported_with_their_lines(check):
    result = check("# News\n## 1.2.0\n- #2\n## 1.1.0\n- #5\n- #50\n- #6\n- #7\n- #1\n- #70, #999\n")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        'NEWS:4: missing: Add a cog (#2). It is cited under "1.2.0"',
        "NEWS:4: missing: Fix a jam (#3, which closed #30)",
        "NEWS:5: not in v1.1.0: #5 shipped in v1.2.0",
        "NEWS:6: not in v1.1.0: #50 was closed by #5, which shipped in v1.2.0",
        "NEWS:7: not in v1.1.0: #6 landed later, or on another branch",
        "NEWS:8: not in v1.1.0: #7 is still open",
        "NEWS:9: not in v1.1.0: #1 had already shipped in v1.0.0",
    ]


@pytest.mark.parametrize("comment", ["<!-- #2 -->", ".. #2"])
def test_background_is_no_wrong_citation_and_a_comment_excuses_a_change(check, comment):
    assert check(f"## 1.1\n- #3\n- Mend a regression from #1\n\n{comment}\n").exit_code == 0


@pytest.mark.parametrize("heading", ["[Unreleased]", "1.3.0 (2025-??-??)"])
def test_a_branch_is_checked_against_what_is_unreleased(check, heading):
    assert check(f"## {heading}\n- #6\n## 1.2.0\n- #5\n", "main").exit_code == 0
    assert "missing: Add an axle" in check(f"## {heading}\n## 1.2.0\n- #6\n", "main").stdout


def test_a_missing_section_is_an_error_that_names_those_found(check):
    result = check("## 1.0.0\n- #1\n")
    assert result.exit_code == 1
    assert "NEWS has no section for v1.1.0" in result.stderr
    assert '"1.0.0"' in result.stderr


def test_where_changes_come_with_tests_a_title_alone_raises_no_alarm():
    clone = Repository()
    files = [{"a.py": str(n), "tests/a.py": str(n)} for n in range(3)] + [{"a.py": "x"}, {"a.py": "y"}]
    dumps = [merged(n, clone.commit(files=each), title="Fix it") for n, each in enumerate(files, 1)]
    dumps[4]["pull"]["title"] = "fix: it"
    clone.commit("Use open(). Closes #9", {"a.py": "z"})
    clone.tag("v1.0.0")
    write(Path("dumps"), *dumps, issue(9, closed_at=at(3)))
    Path("NEWS").write_text("1.0.0\n- #1, #2\n")
    found = run("notes", "dumps", "--git", clone.path, "--release", "v1.0.0", "--check", "NEWS").stdout
    assert [each for each in ("(#3)", "(#4)", "(#5)", "closed #9") if each in found] == [
        "(#3)",
        "(#5)",
        "closed #9",
    ]


def test_a_change_that_wrote_its_own_entry_needs_no_number_and_a_recap_is_no_slip():
    clone = Repository()
    dumps = [merged(number, clone.commit(), title=f"Add gear {number}") for number in (1, 2, 3)]
    clone.tag("v1.0.0")
    text = "## 1.1.0\n- A cog\n\nNow stable:\n- #1\n- #2\n- #3\n"
    dumps.append(merged(4, clone.commit(files={"a.py": "x", "CHANGES.md": text}), title="Add a cog"))
    clone.tag("v1.1.0")
    options = ["--git", clone.path, "--release", "v1.1.0", "--check", clone.path / "CHANGES.md"]
    result = run("notes", write(Path("dumps"), *dumps), *options)
    assert (result.exit_code, result.stdout) == (0, "")


def test_a_versions_section_may_cite_what_its_re_release_added():
    clone = Repository()
    dumps = [merged(1, clone.commit())]
    clone.tag("1.0.0")
    dumps.append(merged(2, clone.commit()))
    clone.tag("1.0.0-1")
    write(Path("dumps"), *dumps)
    Path("NEWS").write_text("1.0.0\n- #1\n- #2\n")
    for tag in ("1.0.0", "1.0.0-1"):
        result = run("notes", "dumps", "--git", clone.path, "--release", tag, "--check", "NEWS")
        assert (result.exit_code, result.stdout) == (0, "")
