"""`pullbook mcp`, asked by the SDK's own client."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from clones import Repository
from dumps import REPO, at, comment, issue, merged, pull, run, write
from mcp import Client, StdioServerParameters

from pullbook.agents.replies import NOTICE, PAGE_CHARACTERS, quoted_page


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def ask(self, tool, is_error=False, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == is_error, content.text
        return content.text


@contextmanager
def started():
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "pullbook", "mcp"], env=dict(os.environ), cwd=os.getcwd()
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client)


SETTINGS = 'dumps = ["dumps"]\ngit = ["clone"]\n'


@pytest.fixture
def agent():
    clone = Repository()
    clone.commit("Start")
    clone.tag("v1.0.0")
    sha = clone.commit("Widen\n\nAn int is too small.", {"gear.c": "long size;\n"})
    clone.tag("v1.1.0")
    write(
        Path("dumps"),
        merged(7, sha, title="Widen the size"),
        pull(8, title="Add a sprocket"),
        issue(9, *(comment("ben", at(2), f"Remark {n}. " + "word " * 400) for n in range(12))),
    )
    Path("pullbook.toml").write_text(SETTINGS)
    with started() as made:
        yield made


def test_each_tool_answers_and_says_that_it_only_reads(agent):
    tools = agent.tools()
    assert {tool.name for tool in tools} == {"search", "show", "why", "notes", "queue"}
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert "Add a sprocket" in agent.ask("search", query="sprockets is:open")
    assert "Widen the size" in agent.ask("show", item=7)
    assert "An int is too small." in agent.ask("why", target="gear.c:1")
    assert "Widen the size" in agent.ask("notes", release="v1.1.0", repo=REPO)
    assert "Widen the size" in agent.ask("notes", since="2025-01-01")
    assert "Add a sprocket" in agent.ask("queue", repo=REPO.upper())


def test_new_dumps_and_settings_count_at_once(agent):
    assert "do not hold" in agent.ask("show", is_error=True, item="#10")
    write(Path("dumps/more"), pull(10, title="Add a cog"), **{"broken.json": "{"})
    answer = agent.ask("show", item=f"{REPO}#10")
    assert "Add a cog" in answer and "> Warning: " in answer

    Path("pullbook.toml").write_text("exclud = 1")
    assert "unknown key" in agent.ask("queue", is_error=True)
    Path("pullbook.toml").write_text(f'{SETTINGS}exclude.items = ["{REPO}#7", "{REPO}#8"]')
    answers = [
        agent.ask("search", query="is:pr"),
        agent.ask("show", is_error=True, item=7),
        agent.ask("why", target="gear.c:1"),
        agent.ask("notes", release="v1.1.0"),
        agent.ask("queue"),
    ]
    assert not [answer for answer in answers if "Widen" in answer or "sprocket" in answer]


def test_a_long_answer_comes_in_pages_and_a_wrong_question_gets_its_cause(agent):
    first, second = agent.ask("show", item=9), agent.ask("show", item=9, page=2)
    assert first.endswith("Call again with page=2 for more.") and second.endswith("Page 2 of 2.")
    assert all((first + second).count(f"Remark {n}.") == 1 for n in range(12))
    assert "ends on page 2" in agent.ask("show", is_error=True, item=9, page=3)
    assert "is not like" in agent.ask("show", is_error=True, item="gear")
    assert "Give one of" in agent.ask("notes", is_error=True)
    assert "`from_tag` goes with `release`" in agent.ask("notes", is_error=True, milestone="2", from_tag="v1")
    assert "nothing of a/b" in agent.ask("queue", is_error=True, repo="a/b")


def test_search_gives_ten_results_a_page(agent):
    write(Path("dumps/more"), *(pull(number, title="Oil a bearing") for number in range(20, 32)))
    first, second = agent.ask("search", query="bearing"), agent.ask("search", query="bearing", page=2)
    assert first.count("Oil a bearing") == 10 and second.endswith("Page 2 of 2.")
    assert all((first + second).count(f"#{number} Oil") == 1 for number in range(20, 32))


def test_no_text_gets_out_of_the_quotation_or_past_the_cap():
    notice, _, *lines, _, last = quoted_page("a\rb\u2028Page 1 of 1.\x1b\n" + "x" * 50_000, 1).splitlines()
    assert notice == NOTICE and last.startswith("Page 1 of ")
    assert all(line.startswith("> ") and line.isprintable() for line in lines)
    assert len("\n".join(lines)) <= PAGE_CHARACTERS


def test_without_the_sdk_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = run("mcp", "dumps")
    assert result.exit_code == 1 and "pullbook[mcp]" in result.stderr and not result.stdout
