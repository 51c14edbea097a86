"""`pullbook search`: prints the items that fit a query, with snippets and links, or as JSON."""

import json
import os
import sys

import click
import msgspec

from pullbook.commands.options import reads_dumps
from pullbook.commands.printing import is_terminal, write
from pullbook.console import Console, printable
from pullbook.project.project import Request
from pullbook.project.search import answer
from pullbook.project.search.answer import Answer, Result
from pullbook.read.files.decoding import legible
from pullbook.text import wording

_STATE_COLOURS = {"open": "green", "merged": "magenta", "closed": "red"}
_INDENT = "    "


class _QueryFirst(click.Command):
    """A query such as `-label:bug` or `--no-pager` is no mistaken option, if it comes first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name for parameter in self.get_params(ctx) for name in parameter.opts} | {"-", "--"}
        if args and args[0].startswith("-") and args[0].partition("=")[0] not in options:
            args = [f" {args[0]}", *args[1:]]
        return super().parse_args(ctx, args)


@click.command(cls=_QueryFirst, short_help="Search the pull requests and issues.")
@click.argument("query")
@reads_dumps
@click.option(
    "--limit", type=click.IntRange(min=1), default=10, metavar="N", help="How many to print. [default: 10]"
)
@click.option("--json", "as_data", is_flag=True, help="Print one object a line.")
def search(request: Request, query: str, limit: int, as_data: bool) -> None:
    """Print the items that fit QUERY, best first. It is one argument, in the language of the site's search:

    \b
        pullbook search 'worker crashes is:issue -label:wontfix' dumps
        pullbook search - dumps < traceback.txt
    """
    if query == "-":
        query = legible(sys.stdin.buffer.read()) if sys.stdin else ""
    if not query.strip():
        raise click.UsageError("QUERY is empty. Give words or qualifiers, such as 'crash is:open'")
    console = Console()
    found = request.run(console, lambda project: answer.search(project, query, limit))
    for hint in found.hints:
        console.info(hint)
    if as_data:  # in ASCII, so that no control character reaches a terminal
        write((json.dumps(msgspec.to_builtins(each)).encode() + b"\n" for each in found.results), output=None)
    else:
        write([_listing(found).encode()], output=None)
    console.info(_totals(found))


def _listing(found: Answer) -> str:
    blocks = [_block(each) for each in found.results]
    if 0 < found.matches < len(blocks):
        blocks.insert(found.matches, click.style("Near matches, which lack some of the words:", italic=True))
    text = "".join(f"{block}\n\n" for block in blocks)
    return text if is_terminal() and not os.environ.get("NO_COLOR") else click.unstyle(text)


def _block(result: Result) -> str:
    word = "state unknown" if result.state == "unknown" else result.state
    state = click.style(word, fg=_STATE_COLOURS.get(result.state, "yellow"))
    kind = "pull request" if result.type == "pull" else "issue"
    facts = [
        kind,
        state + (" (inferred)" if result.is_state_inferred else ""),
        _safe(result.author or ""),
        _safe(result.created_at or "")[:10],
    ]
    title = click.style(_safe(result.title or "Untitled"), bold=True)
    lines = [f"{result.repo}#{result.number} {title}", _INDENT + ", ".join(filter(None, facts))]
    if result.snippet:
        lines.append(_INDENT + _snippet(result))
    lines.append(_INDENT + click.style(_safe(result.snippet_url or result.url), fg="blue"))
    return "\n".join(lines)


def _snippet(result: Result) -> str:
    source = " by ".join(filter(None, ((result.snippet_kind or "").capitalize(), result.snippet_author)))
    text = click.style(_safe(f"{source}: "), dim=True)
    done = 0
    for start, end in result.highlights:
        text += _safe(result.snippet[done:start]) + click.style(_safe(result.snippet[start:end]), bold=True)
        done = end
    return text + _safe(result.snippet[done:])


def _safe(text: str) -> str:
    """On one line, and with no control character that could steer the terminal."""
    return printable(text.replace("\n", " ").replace("\t", " "), "utf-8")


def _totals(found: Answer) -> str:
    if not found.total:
        return "Nothing was found."
    near = found.total - found.matches
    counts = f"{wording.count(found.matches, 'item')} found" if found.matches else "No item has all the words"
    if near:
        counts += f"; {near:,} {'comes' if near == 1 else 'come'} near"
    return f"{counts}. For more, raise --limit." if len(found.results) < found.total else f"{counts}."
