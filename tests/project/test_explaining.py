import os
import sys
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, ROOT, at, event, inline, issue, merged, run, write

FILE = "clone/src/gear.c"


@pytest.fixture
def source():
    made = Repository("source")
    made.commit("Start", {"src/gear.c": "int teeth;\nint size;\nint weight;\n"})
    made.tag("v1.0.0")
    sha = made.commit(
        "Widen\n\nAn int holds only 65,535 on small chips.",
        {"src/gear.c": "int teeth;\nlong size;\nint weight;\n"},
    )
    made.tag("v1.1.0")
    comments = [
        inline("ben", at(1), "Is long enough on Windows?", id=71),
        inline("ana", at(2), "> enough?\n\nYes, sizes stay below a million.", in_reply_to_id=71),
        inline("ben", at(2), "About another file.", path="src/cog.c"),
    ]
    write(
        Path("dumps"),
        merged(
            7,
            sha,
            title="Widen the size",
            body="Makes room for the mill's gears. Fixes #4",
            comments=comments,
        ),
        issue(4, event("closed", "ana", at(2), commit_id=sha), title="Large gears overflow", closed_at=at(2)),
    )
    return made


@pytest.fixture
def clone(source):
    return source.copy("clone")


def why(*arguments):
    result = run("why", *arguments, "dumps")
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_a_line_is_explained_as_the_manual_shows(clone):
    manual = (ROOT / "docs/why.md").read_text().partition("$ pullbook why src/gear.c:2 dumps\n")[2]
    example = manual.partition("\nEach change")[0]
    assert why(f"{FILE}:2").splitlines() == [line[4:] for line in example.splitlines()]


def test_each_origin_of_a_range_is_given_once(clone):
    answer = why(f"{FILE}:1-99")
    assert [line for line in answer.splitlines() if line.startswith("src")] == [
        "src/gear.c:1,3",
        "src/gear.c:2",
    ]
    assert "Start\n  By Ana, committed directly on 2025-03-02. Shipped in v1.0.0." in answer


def test_the_file_may_be_named_from_any_folder_or_in_a_bare_clone(source, clone):
    expected = why(f"{FILE}:2")
    source.copy("bare", "--bare")
    assert why("--git", "bare", "src/gear.c:2") == why("--git", "clone", "./src/gear.c:2") == expected
    os.chdir("clone/src")
    assert run("why", "gear.c:2", "../../dumps").stdout == expected
    assert run("why", "gear.c:2", "../../dumps", "--git", "..").stdout == expected


def test_lines_are_numbered_as_on_disk(clone):
    clone.commit("SECRET", {"src/gear.c": "int unpushed;\nint teeth;\nlong size;\nint weight;\n"})
    Path(FILE).write_bytes(b"int unsaved;\r\nint unpushed;\r\nint teeth;\r\nlong size;\r\n")
    assert "Not committed yet." in why(f"{FILE}:1")
    assert "on no published branch." in why(f"{FILE}:2")
    assert "4 | long size;\n\n  #7 Widen the size" in why(f"{FILE}:4")
    assert "Some commits are on no published branch." in why(FILE)


def test_a_renamed_file_keeps_its_history_and_threads(source):
    source.branch("side")
    source.commit("Weigh more (#9)", {"src/gear.c": "int teeth;\nlong size;\nint weight;\nint more;\n"})
    source.switch("main")
    source.git("mv", "src/gear.c", "src/wheel.c")
    source.commit("Rename (#8)")
    source.merge("side")
    source.commit("Reuse the name (#10)", {"src/gear.c": "other\n"})
    answer = why("source/src/wheel.c")
    assert answer.startswith("src/wheel.c: 3 pull requests and 1 direct commit\nEarlier names: src/gear.c\n")
    assert "Is long enough" in why("source/src/wheel.c:2")
    assert "#7" in why("source/src/gear.c")


def test_a_file_lists_its_pull_requests_newest_first(source):
    source.commit("Elsewhere (#8)")
    source.commit("Lighten (#9)", {"src/gear.c": "long size;\nchar weight;\n"})
    first = source.git("rev-parse", "--short=7", "v1.0.0^{commit}")
    assert why("source/src/gear.c").splitlines()[2:5] == [
        "     #9  2025-03-02  unreleased  Lighten (Ana)",
        "     #7  2025-03-02  v1.1.0      Widen the size (ana)",
        f"{first}  2025-03-02  v1.0.0      Start (Ana)",
    ]
    assert why("source/src").startswith("src: 2 pull requests")
    answer = why("source/src/gear.c:2")
    assert "Not released yet." in answer and "The dumps lack it" in answer and "/pull/9" in answer


def test_a_cherry_pick_leads_to_its_original(source):
    source.branch("release-1.0", "v1.0.0")
    source.pick("main", "-x")
    answer = why("source/src/gear.c:2")
    assert "#7 Widen the size" in answer and "from a cherry-pick" in answer


def test_an_excluded_pull_request_is_not_named(clone):
    Path("pullbook.toml").write_text(f'exclude.items = ["{REPO}#7"]')
    for answer in (why(f"{FILE}:2"), why(FILE)):
        assert "eft out by the settings" in answer and "#7" not in answer and "Widen" not in answer


@pytest.mark.skipif(os.name != "posix", reason="Windows refuses these names")
@pytest.mark.parametrize("name", ["-x.c", "a:b.c", "notes:12", "*.c", ":(top)x", "é b.c"])
def test_any_name_is_only_a_name(source, name):
    source.commit("Add it \x1b[2J (#9)", {name: "one\n"})
    source.commit("Add more (#10)", {"notes": "one\n", "other.c": "one\n"})
    assert why("--git", "source", "--", name).startswith(f"{name}: 1 pull request\n")
    assert "#9 Add it \\x1b[2J" in why("--git", "source", "--", f"{name}:1")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (f"{FILE}:4", "ends at line 3"),
        (f"{FILE}:0", "names no lines"),
        (f"{FILE}:3-2", "names no lines"),
        ("clone/src:1", "is a folder"),
        ("clone/src/none.c:1", "no commit has clone/src/none.c"),
        ("dumps/0.json", "is in no git clone"),
    ],
)
def test_a_wrong_target_gets_its_cause(clone, target, message):
    result = run("why", target, "dumps")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    ("option", "message"), [("--depth=1", "--unshallow"), ("--filter=blob:none", "without `--filter`")]
)
def test_a_clone_without_the_history_gets_the_remedy(source, option, message):
    source.copy("clone", option)
    result = run("why", f"{FILE}:2", "dumps")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes as a name")
def test_a_file_is_followed_through_names_that_are_not_utf8(source):
    for old, new in (("src/gear.c", os.fsdecode(b"caf\xe9.c")), (os.fsdecode(b"caf\xe9.c"), "tea.c")):
        source.git("mv", old, new)
        source.commit("Rename")
    answer = why("source/tea.c")
    assert "Earlier names: caf\ufffd.c, src/gear.c" in answer and "Widen the size" in answer


def test_number_zero_is_no_pull_request(source):
    source.commit("Narrow (#0)", {"src/gear.c": "short size;\n"})
    rows = why("source/src/gear.c").splitlines()[2:5]
    assert [row.split()[3] for row in rows] == ["Narrow", "Widen", "Start"]


def test_damaged_refs_are_not_taken_for_a_wrong_path(clone):
    (clone.path / ".git/refs/heads/main").unlink()
    (clone.path / ".git/packed-refs").write_text("junk")
    assert "Clone it again" in run("why", FILE, "dumps").stderr
