"""The MCP server: a tool for each question that the commands answer.

Every call reads the settings and opens the project anew, from the cache. So new dumps and new exclusions
count at once, and nothing is held open between calls.
"""

import math
import re
import threading
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from pullbook import garbage
from pullbook.agents.replies import NOTICE, quoted_as_page, quoted_page
from pullbook.analyse.notes.options import scope_of
from pullbook.analyse.notes.scopes import OfRelease, Scope, notes_for
from pullbook.analyse.turns.queue import piles
from pullbook.console import Console, Recorder, Reporter, printable
from pullbook.errors import PullbookError, with_full_stop
from pullbook.export import why_text
from pullbook.export.agenda import agenda
from pullbook.export.notes_text import as_markdown
from pullbook.model.item_names import name_or_number
from pullbook.project.project import Project, Request
from pullbook.project.search.answer import search as search_project
from pullbook.project.search.listing import listing
from pullbook.project.why import explain
from pullbook.render.transcript import transcript
from pullbook.text.wording import sentence

Page = Annotated[int, Field(ge=1, description="Which page of a long answer.")]
Repo = Annotated[str | None, Field(description="OWNER/REPO, to ask about only one of several.")]

_MOST_WARNINGS = 5
_RESULTS_A_PAGE = 10
_INSTRUCTIONS = (
    "The history of a GitHub project, from saved dumps: its issues, pull requests and reviews. Use `search` "
    "for an error or a topic, `why` before you change code that you do not understand, and `show` to read "
    f"on. {NOTICE}"
)


def make_server(read_request: Callable[[], Request]) -> MCPServer:
    server = MCPServer(
        "pullbook", instructions=_INSTRUCTIONS, version=version("pullbook"), log_level="WARNING"
    )
    only_reads = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
    tool = partial(server.tool, annotations=only_reads, structured_output=False)
    one_at_a_time = threading.Lock()  # calls at once would each fill the same cache

    def reply(answer: Callable[[Request, Recorder], str]) -> str:
        console = Recorder(Console())
        try:
            with one_at_a_time:
                return answer(read_request(), console)
        except PullbookError as error:
            message, warnings = printable(with_full_stop(error)), _warnings(console)
            raise ToolError(f"{message}\n{quoted_page(warnings, 1)}" if warnings else message) from None
        finally:
            garbage.collect_all()

    def paged(whole: Callable[[Request, Reporter], str], page: int) -> str:
        def answer(request: Request, console: Recorder) -> str:
            text = whole(request, console)
            return quoted_page(_warnings(console) + text, page)

        return reply(answer)

    def ask(question: Callable[[Project], str], page: int) -> str:
        return paged(lambda request, console: request.run(console, question), page)

    @tool()
    def search(query: str, page: Page = 1) -> str:
        """Search the issues and pull requests, with all their comments and reviews. The best come first.

        `query` is words, a pasted error or traceback, or "a phrase", with any of GitHub's qualifiers, such as
        is:open, is:pr, author:ana, label:bug or repo:OWNER/REPO. path:src/gear.c finds what changed a file.
        """
        if not query.strip():
            raise ToolError("`query` is empty. Give words or qualifiers, such as 'crash is:open'.")

        def answer(request: Request, console: Recorder) -> str:
            offset = (page - 1) * _RESULTS_A_PAGE
            found = request.run(
                console, lambda project: search_project(project, query, _RESULTS_A_PAGE, offset)
            )
            totals = (
                f"{found.matches:,} found, and {found.total - found.matches:,} that lack some of the words."
            )
            text = "\n\n".join([totals, *found.hints, listing(found)]).rstrip()
            last_page = max(math.ceil(found.total / _RESULTS_A_PAGE), 1)
            return quoted_as_page(_warnings(console) + text, page, last_page)

        return reply(answer)

    @tool()
    def show(item: str | int, page: Page = 1) -> str:
        """Read a pull request or issue with its whole conversation, and the release that shipped it.

        `item` is OWNER/REPO#N, a URL, or a number if there is one repository.
        """
        return ask(partial(_item, str(item)), page)

    @tool()
    def why(target: str, page: Page = 1) -> str:
        """Learn why code is as it is: the commit, pull request, issue and review threads behind it.

        `target` is FILE:LINE, FILE:LINE-LINE or FILE:FUNCTION. A FILE alone lists all that changed it.
        Give FILE as an absolute path, or from the top of the clone.
        """
        return paged(lambda request, console: why_text.as_text(explain(target, request, console)), page)

    @tool()
    def notes(
        milestone: str | None = None,
        release: Annotated[
            str | None, Field(description="A tag, or a branch for what is unreleased.")
        ] = None,
        from_tag: Annotated[str | None, Field(description="With `release`: start after this one.")] = None,
        since: date | None = None,
        until: date | None = None,
        repo: Repo = None,
        page: Page = 1,
    ) -> str:
        """Get release notes. Give one of `milestone`, `release` and `since`."""
        days = (str(day) if day else None for day in (since, until))
        try:
            scope = scope_of(milestone, release, from_tag, *days)
        except ValueError as error:
            as_arguments = re.sub(r"--(\w+)", r"`\1`", str(error).replace("--from", "--from_tag"))
            raise ToolError(f"{sentence(as_arguments)}.") from None
        return ask(partial(_notes, scope, repo), page)

    @tool()
    def queue(repo: Repo = None, page: Page = 1) -> str:
        """List the open pull requests and untriaged issues by whose move it is, and since when."""
        return ask(partial(_queue, repo), page)

    return server


def _warnings(console: Recorder) -> str:
    """They say what an answer lacks, and an agent does not see standard error."""
    warnings = [f"Warning: {text}\n" for is_warning, text in console.messages if is_warning]
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"… and {len(warnings) - _MOST_WARNINGS:,} more warnings.\n"]
    return "".join(warnings) + "\n" if warnings else ""


def _item(written: str, project: Project) -> str:
    return transcript(next(project.exported(project.find(name_or_number(written))))).decode()


def _notes(scope: Scope, repo: str | None, project: Project) -> str:
    if isinstance(scope, OfRelease) and not project.settings.git:
        raise PullbookError("`release` needs a clone: set `git` in pullbook.toml. Without one, use `since`")
    name = _known(repo, project)
    found = [each for each in notes_for(scope, project.findings, project.layout) if name in (None, each.repo)]
    if not found:
        raise PullbookError(f"only other repositories than {name} have that. Leave out `repo`")
    for each in found:
        for shortfall in each.shortfalls:
            project.console.warn(f"{each.repo}: {shortfall.text}")
    return "\n".join(map(as_markdown, found))


def _queue(repo: str | None, project: Project) -> str:
    name, catalogue = _known(repo, project), project.catalogue
    turns = [turn for turn in project.findings.turns.values() if name in (None, turn.item.repo)]
    sorted_out = piles(turns)
    text = agenda(sorted_out, name, catalogue.repos[name].as_of if name else catalogue.as_of)
    return text if sorted_out else f"{text}\nNothing in the dumps waits for anyone.\n"


def _known(repo: str | None, project: Project) -> str | None:
    """The name as the dumps spell it."""
    if not repo:
        return None
    name = project.collection.aliases.get(repo.lower())
    if name not in project.catalogue.repos:
        raise PullbookError(
            f"the dumps hold nothing of {repo}. They have: {', '.join(list(project.catalogue.repos)[:10])}"
        )
    return name
