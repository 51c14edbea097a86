"""Runs the manual's commands, on the example dumps and the fake GitHub, and checks its links.

In an indented block, a line that starts with `$ ` is a command. The lines below it are what it prints, where
`...` stands for any text. A `pullbook` or `git` command without the `$` only has to succeed. A fenced block
that follows a line ending in "`NAME`:" is saved as that file.
"""

import os
import re
import shlex
import shutil
import subprocess
import textwrap
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest
from clones import Repository
from dumps import REPO, ROOT, SAMPLES, at, run
from fetch.fake_repository import user
from fetch.fixtures import github  # noqa: F401
from markdown_it import MarkdownIt

PAGES = {page.stem: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
START_FROM_NOTHING = ["README", "guide", "fetch", "formats", "link-dumps", "export", "urls", "limits"]
CONTINUE_THE_GUIDE = ["git", "publishing", "settings", "releases", "notes", "changelog-check", "activity"]
CONTINUE_THE_GUIDE += ["search", "diffs", "commands"]
GUIDES_START = [f"pullbook fetch {REPO}", f"git clone https://github.com/{REPO}.git"]
# These call another host, open a browser, or run until they are stopped.
NOT_RUN = re.compile(r"--api-url|--open|^pullbook (serve|mcp)")
LOOSELY = ELLIPSIS | NORMALIZE_WHITESPACE


class Command(NamedTuple):
    line: str
    shown: str | None  # what the page says that it prints


class File(NamedTuple):
    name: str
    content: str


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def steps(page):
    introduction = ""
    for token in tokens(page):
        if token.type == "inline":
            introduction = token.content
        elif token.type == "fence" and (named := re.search(r"`([\w./-]+)`:$", introduction)):
            yield File(named[1], token.content)
        elif token.type == "code_block" and token.content.startswith("$ "):
            for example in re.split(r"(?m)^\$ ", token.content)[1:]:
                line, _, shown = example.partition("\n")
                yield Command(line, shown if shown.strip() else None)
        elif token.type == "code_block":
            yield from (
                Command(line, None) for line in re.findall(r"(?m)^(?:pullbook|git) .*", token.content)
            )


def shell(line, given=""):
    """Here, git finds github.com in a folder, and can reach nothing else."""
    variables = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "1"}
    variables["GIT_CONFIG_KEY_0"] = f"url.{Path(os.environ['FAKE_GIT_HOST']).as_uri()}/.insteadOf"
    variables["GIT_CONFIG_VALUE_0"] = "https://github.com/"
    for role in ("AUTHOR", "COMMITTER"):
        variables |= {f"GIT_{role}_NAME": "Ana", f"GIT_{role}_EMAIL": "ana@example.invalid"}
    return subprocess.run(
        line, shell=True, input=given, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )


def printed_by(line, may_fail=False):
    """What a terminal would show, less the lines of progress. pullbook runs in this process, for speed."""
    if not line.startswith("pullbook "):
        done = shell(line)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        return done.stdout
    command, _, pipe = line.partition(" | ")
    result = run(*shlex.split(command.partition("  #")[0])[1:])
    assert result.exit_code == 0 or may_fail, f"{line}\n{result.stderr}"
    messages = re.sub(r"(?m)^.+\.\.\.\n", "", result.stderr)
    answer = shell(pipe, result.stdout).stdout if pipe else result.stdout
    return (messages + answer).replace(str(Path.cwd()), "/home/ana")


def can_run(line):
    return not NOT_RUN.search(line.partition("  #")[0]) and ("| jq " not in line or shutil.which("jq"))


def follow(page):
    """Does what the page says, and gives each command that printed something else than the page shows."""
    wrong = []
    for step in steps(page):
        if isinstance(step, File):
            Path(step.name).parent.mkdir(parents=True, exist_ok=True)
            Path(step.name).write_text(step.content, "utf-8")
        elif can_run(step.line):
            printed = printed_by(step.line, may_fail=step.shown is not None)
            if step.shown and not OutputChecker().check_output(step.shown, printed, LOOSELY):
                wrong.append(textwrap.indent(f"$ {step.line}\n{printed}", "    "))
    return wrong


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """acme/widget as git has it: two releases, with two merges between them."""
    made = Repository(tmp_path_factory.mktemp("host") / f"{REPO}.git", repo=None)
    made.commit("Start", {"src/gear.c": "int teeth;\nint size;\n"}, when=at(1))
    made.tag("v1.0.0", when=at(1))
    made.commit(
        "Fix the overflow of large gears (#2)", {"src/gear.c": "int teeth;\nlong size;\n"}, when=at(4)
    )
    made.commit("Add helical gears (#3)", {"src/helix.c": "int angle;\n"}, when=at(6))
    made.tag("v1.1.0", when=at(7))
    return made


def add_widget(server, history):
    repo = server.add_repository(REPO)

    def merged(number, title, author, day, revision, **fields):
        commit = {"oid": history.git("rev-parse", revision)}
        fields |= {"createdAt": at(day - 1), "mergedAt": at(day), "closedAt": at(day), "updatedAt": at(day)}
        pull = repo.pull(
            number, title=title, author=user(author), state="MERGED", mergeCommit=commit, **fields
        )
        repo.event(pull, "MergedEvent", commit=commit, mergeRefName="main", createdAt=at(day))
        return pull

    closed = {"state": "CLOSED", "createdAt": at(2), "closedAt": at(4), "updatedAt": at(4)}
    issue = repo.issue(1, title="Large gears overflow", author=user("cy"), **closed)
    fix = merged(2, "Fix the overflow of large gears", "ana", 4, "HEAD~", closingIssuesReferences=[issue])
    thread = repo.thread(fix, path="src/gear.c")
    place = {"diffHunk": "@@ -1,2 +1,2 @@\n int teeth;\n-int size;\n+long size;", "createdAt": at(3)}
    repo.reply(fix, thread, "Is long enough on Windows?", author=user("ben"), **place)
    repo.reply(fix, thread, "Yes, sizes stay below a million.", author=user("ana"), **place)
    merged(3, "Add helical gears", "ben", 6, "HEAD")


@pytest.fixture
def surroundings(github, history, monkeypatch):  # noqa: F811
    """A folder with the examples in it, and a GitHub that has their repository and acme/widget."""
    shutil.copytree(SAMPLES, "examples/dumps")
    add_widget(github, history)
    originals = github.add_repository("NVIDIA/cuda-python", databaseId=381173759)
    for dump in sorted(SAMPLES.iterdir()):
        originals.pull(int(dump.stem.rpartition("-")[2]))
    monkeypatch.setenv("GITHUB_API_URL", github.url)
    monkeypatch.setenv("FAKE_GIT_HOST", str(history.path.parent.parent))


@pytest.mark.parametrize("name", START_FROM_NOTHING + CONTINUE_THE_GUIDE)
def test_the_commands_print_what_the_page_shows(surroundings, name):
    if name in CONTINUE_THE_GUIDE:
        for line in GUIDES_START:
            printed_by(line)
    assert any(isinstance(step, Command) and can_run(step.line) for step in steps(PAGES[name]))
    if wrong := follow(PAGES[name]):
        pytest.fail(f"{PAGES[name].name} should show:\n\n" + "\n".join(wrong), pytrace=False)


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    addresses = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    return [address for address in addresses if address and "://" not in address]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = [text.content for opening, text in pairwise(tokens(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*PAGES.values(), ROOT / "CHANGELOG.md"]:
        for link in links(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert not broken, broken


def test_the_readme_links_every_page():
    readme, *others = PAGES.values()
    linked = {ROOT / link.partition("#")[0] for link in links(readme)}
    assert [page.name for page in others if page not in linked] == []
