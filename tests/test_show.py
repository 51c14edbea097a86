import json
import re
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, comment, inline, issue, merged, pull, run, write

STYLE = re.compile(r"\x1b\[[0-9;]*m")


def show(*arguments):
    return run("show", *arguments, "dumps")


@pytest.fixture
def on_terminal(monkeypatch):
    """Gives what a terminal of 80 columns gets for a dump, with its colours."""
    monkeypatch.setattr("pullbook.commands.show.is_terminal", lambda: True)
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)

    def shown(dump, *flags):
        write(Path("dumps"), dump)
        return show(1, *flags).stdout

    return shown


@pytest.mark.parametrize("name", ["1", "#1", f"{REPO}#1", f"https://github.com/{REPO}/pull/1"])
def test_a_pipe_gets_the_items_markdown(name):
    write(Path("dumps"), pull(1, comment("ben", at(2), "Looks *good*.")), pull(2))
    assert "> Looks *good*." in show(name).stdout
    assert show(name).stdout == run("export", "dumps", "--format", "markdown", "--item", 1).stdout


def test_json_is_the_exports_record():
    write(Path("dumps"), pull(1), pull(2, body="Fixes #1"))
    assert json.loads(show(2, "--json").stdout) == json.loads(run("export", "dumps").stdout.splitlines()[1])


def test_an_item_that_the_dumps_lack_is_an_error():
    write(Path("dumps"), pull(1))
    result = show(9)
    assert (result.exit_code, result.stdout) == (1, "") and f"do not hold {REPO}#9" in result.stderr


def test_a_terminal_gets_a_header_and_wrapped_text(on_terminal):
    shown = on_terminal(pull(1, title="Oil [bold]it", labels=["bug"], body="**Squeak** " * 30 + "\n\nNext"))
    lines = [line.rstrip() for line in STYLE.sub("", shown).splitlines()]
    assert lines[0] == f"Oil [bold]it {REPO}#1" and ["Labels", "bug"] in map(str.split, lines)
    assert "\x1b[1mSqueak" in shown and max(map(len, lines)) <= 80
    assert lines[lines.index("▌ Next") - 1] == "▌"


def test_a_terminal_loses_nothing_that_a_comment_shows(on_terminal):
    body = (
        "<details><summary>Log</summary>quokka</details>\n\n<!-- unseen -->\n\n"
        "A Vec<wombat> ![gear](https://example.com/a.png) [docs](https://example.com/b)\n\n"
        f"|a|b|\n|-|-|\n|{'x' * 90}z|c|"
    )
    shown = STYLE.sub("", on_terminal(pull(1, body=body)))
    for wanted in ("quokka", "Vec<wombat>", "example.com/a.png", "example.com/b", "z"):
        assert wanted in shown
    assert "unseen" not in shown and "…" not in shown


def test_text_from_a_dump_never_steers_the_terminal(on_terminal):
    text = "a\x1b]0;title\x07\x1b[2J\x9b2J\u202e &#27;[2J &#13; &#x202e; [b](https://example.com/%1b[2J)"
    thread = inline("ben", at(2), f"```\n{text}\n```", path=text, diff_hunk=text)
    shown = on_terminal(pull(1, comments=[thread], title=text, body=text, labels=[text], base=text))
    assert STYLE.sub("", shown).replace("\n", "").isprintable()
    assert r"\x1b]0;title" in shown


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start", {"gear.c": "one\n"})
    return made


def test_git_applies_the_patch(clone):
    sha = clone.commit(files={"gear.c": "two\r\n\x1b[2J", "é.c": "new\n", "logo.bin": "\0\1"})
    write(Path("dumps"), merged(1, sha))
    Path("1.patch").write_bytes(show(1, "--diff", "--git", "clone").stdout_bytes)
    clone.git("checkout", "--detach", f"{sha}^")
    clone.git("apply", "--index", str(Path("1.patch").resolve()))
    assert clone.git("write-tree") == clone.git("rev-parse", f"{sha}^{{tree}}")


def test_a_patch_never_steers_the_terminal(clone, on_terminal):
    sha = clone.commit(files={"gear.c": "\x1b[2J\n"})
    shown = on_terminal(merged(1, sha), "--diff", "--git", "clone")
    assert STYLE.search(shown) and "-one\n+\\x1b[2J\n" in STYLE.sub("", shown)


@pytest.mark.parametrize(
    ("dump", "flags", "why"),
    [
        (issue(1), [], "is an issue"),
        (pull(1), [], f"needs a clone for its diff: run `git clone --mirror https://github.com/{REPO}.git`"),
        (merged(1, "1" * 40), ["--git", "clone"], "cannot be found in the clone"),
    ],
)
def test_without_a_patch_it_says_why(clone, dump, flags, why):
    write(Path("dumps"), dump)
    result = show(1, "--diff", *flags)
    assert (result.exit_code, result.stdout) == (1, "") and why in result.stderr


def test_a_change_without_files_is_not_blamed_on_the_clone(clone):
    clone.git("commit", "--allow-empty", "-m", "Nothing")
    write(Path("dumps"), merged(1, clone.git("rev-parse", "HEAD").strip()))
    assert "changes no file" in show(1, "--diff", "--git", "clone").stderr
