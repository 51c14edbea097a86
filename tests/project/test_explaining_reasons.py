"""`why` finds the change that wrote the lines, and gives what people said of it."""

import json
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, event, inline, issue, merged, run, write

GEAR = """def turn_all(gears):
    return [turn(gear) for gear in gears]

def turn(gear):
    if gear.is_jammed:
        raise Jammed(gear.name, gear.position)
    return None

class Box:
    def open(self):
        self.is_open = True
        return None
"""
TURN = GEAR[GEAR.index("def turn(") : GEAR.index("class")]
MESSAGE = (
    "Refuse to turn a jammed gear\n\nIt broke teeth, says ben@example.org.\n\nSigned-off-by: Ana <a@b.org>"
)


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start", {"gear.py": "", "cog.py": "import gear\n"})
    sha = made.commit(MESSAGE, {"gear.py": GEAR})
    hunks = {
        "Reworded since.": "+def turn(gear):\n+    if gear.jammed:",
        "On the first return.": "+        raise Jammed(gear.name, gear.position)\n+    return None",
        "On the second return.": "+        self.is_open = True\n+        return None",
    }
    comments = [inline("ben", at(1), said, path="gear.py", diff_hunk=hunk) for said, hunk in hunks.items()]
    body = "<!-- Say why -->\n## Why\nJams cost us a day.\n- [x] Tested"
    write(Path("dumps"), merged(7, sha, title="Turn gears", body=body, comments=comments))
    return made


def why(target, *flags):
    result = run("why", f"clone/{target}", "dumps", *flags)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def records(target):
    return [json.loads(line) for line in why(target, "--json").splitlines()]


def trail(target):
    """The pull request that wrote the lines, and then those that were passed over."""
    (reason,) = records(target)
    return [reason["number"], *((each["number"], each["how"]) for each in reason["passed_over"])]


def test_the_reason_is_the_message_and_the_start_of_the_description(clone):
    answer = why("gear.py:5")
    assert ": Refuse to turn a jammed gear\n    It broke teeth, says …@….\n" in answer
    assert "Description:\n    Jams cost us a day.\n" in answer
    assert ".org" not in answer + why("gear.py:5", "--json") and "Signed" not in answer


@pytest.mark.parametrize(
    ("line", "said"),
    [(5, ["Reworded since."]), (6, []), (7, ["On the first return."]), (12, ["On the second return."])],
)
def test_only_the_threads_on_the_lines_are_given(clone, line, said):
    (reason,) = records(f"gear.py:{line}")
    assert [thread["comments"][0]["body"] for thread in reason["threads"]] == said


def test_white_space_is_passed_over(clone):
    clone.commit("Use tabs (#8)", {"gear.py": "# Gears\n" + GEAR.replace("    ", "\t")})
    assert trail("gear.py:6-8") == [7, (8, "white_space")]
    assert trail("gear.py:1") == [8]
    answer = why("gear.py:6")
    assert "Passed over:\n  - #8 Use tabs (white space: line 6)" in answer and "Reworded since." in answer


def test_new_line_breaks_are_white_space(clone):
    clone.commit("Wrap (#8)", {"gear.py": GEAR.replace("name, ", "name,\n            ")})
    assert trail("gear.py:6-7") == [7, (8, "white_space")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_listed_commit_is_passed_over(clone, encoding):
    sha = clone.commit("Rename (#8)", {"gear.py": GEAR.replace("Jammed(", "JammedError(")})
    assert trail("gear.py:6") == [8]
    listed = f"{sha}\r\n# 名前、\nnonsense\n{'1' * 40}\n"
    (clone.path / ".git-blame-ignore-revs").write_bytes(listed.encode(encoding))
    clone.commit("List it")
    assert trail("gear.py:6") == [7, (8, "ignored")]


def test_a_move_to_another_file_is_passed_over_even_for_a_short_line(clone):
    clone.commit("Split (#8)", {"gear.py": GEAR.replace(TURN, ""), "new é.py": TURN})
    clone.commit("Use tabs (#9)", {"new é.py": TURN.replace("    ", "\t")})
    assert trail("new é.py:4") == [7, (9, "white_space"), (8, "moved")]
    assert "On the first return." in why("new é.py:4")


def test_a_blank_line_is_explained_only_when_it_is_asked_for_alone(clone):
    clone.commit("Make room (#8)", {"cog.py": "import gear\n\n"})
    assert trail("cog.py:1-2") == [None] and trail("cog.py:2") == [8]


def test_a_copy_is_no_move(clone):
    clone.commit("Copy (#8)", {"gear.py": GEAR + "# More\n", "cog.py": TURN})
    assert trail("cog.py:2-3") == [8]


def test_a_change_to_a_file_that_git_takes_for_binary_is_not_white_space(clone):
    clone.commit("Add (#8)", {"data": "\0\none\n"})
    clone.commit("Change (#9)", {"data": "\0\ntwo\n"})
    assert trail("data:2") == [9]


def test_what_is_excluded_or_unpublished_is_passed_over_without_a_name(clone):
    clone.commit("SECRET tabs (#8)\n\nSECRET", {"gear.py": GEAR.replace("    ", "\t") + "one\n"})
    clone.path = clone.path.rename("source").resolve()
    working = clone.copy("clone")
    working.commit("SECRET spaces\n\nSECRET", {"gear.py": GEAR + "one\ntwo\n"})
    Path("pullbook.toml").write_text(f'exclude.items = ["{REPO}#8"]')
    answer = why("gear.py:1-14")
    assert "- Left out by the settings (white" in answer and "no published branch (white" in answer
    assert "SECRET" not in answer + why("gear.py:1-14", "--json") + why("gear.py", "--json")


def test_a_message_does_not_repeat_an_excluded_title(clone):
    clone.commit("Add the secret fifth gear (#8)")
    clone.commit('Tidy up\n\nRevert "Add the secret fifth gear (#8)"', {"cog.py": "tidy\n"})
    Path("pullbook.toml").write_text(f'exclude.items = ["{REPO}#8"]')
    answer = why("cog.py:1")
    assert 'Revert "(left out)"' in answer and "secret" not in answer


def test_a_direct_commit_has_the_issue_that_it_closed(clone):
    sha = clone.commit("Oil the cog", {"cog.py": "oil\n"})
    squeak = issue(4, event("closed", "ana", at(3), commit_id=sha), title="It squeaks", closed_at=at(3))
    write(Path("dumps/more"), squeak)
    assert "Closed #4 It squeaks" in why("cog.py:1")


def test_nothing_is_said_about_missing_releases(clone):
    assert "tag" not in run("why", "clone/gear.py:5", "dumps").stderr


@pytest.mark.parametrize(("name", "first", "last"), [("turn", 4, 8), ("open", 10, 12), ("tu.*_a", 1, 3)])
def test_a_function_is_found_by_its_name(clone, name, first, last):
    assert why(f"gear.py:{name}") == why(f"gear.py:{first}-{last}")


def test_a_function_is_numbered_as_on_disk_and_is_not_its_declaration(clone):
    code = "int Box::open();\n\nint Box::open()\n{\n  return 1;\n}\n"
    clone.commit("Open (#8)", {"box.cc": code})
    Path("clone/box.cc").write_text("// Boxes\n" + code)
    assert why("box.cc:Box::open").startswith("box.cc:4-7\n")


@pytest.mark.parametrize(
    ("target", "message"),
    [("spin", "no committed function spin"), ("[", "no committed"), ("1,3", "names no lines")],
)
def test_a_wrong_function_gets_its_cause(clone, target, message):
    result = run("why", f"clone/gear.py:{target}", "dumps")
    assert result.exit_code == 1 and message in result.stderr


def test_a_whole_file_gives_a_record_for_each_change(clone):
    assert [(each["kind"], each["title"]) for each in records("gear.py")] == [
        ("pull", "Turn gears"),
        ("direct", "Start"),
    ]
