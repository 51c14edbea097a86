"""`pullbook search`: prints the items that fit a query, with snippets and links, or as JSON."""

import json
import os
import sys

import click
import msgspec

from pullbook.commands.options import reads_dumps
from pullbook.commands.printing import is_terminal, write
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.project.project import Request
from pullbook.project.search import answer
from pullbook.project.search.answer import Answer
from pullbook.project.search.listing import listing
from pullbook.read.files.decoding import legible
from pullbook.text import wording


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
    first_path = next(iter(click.get_current_context().params["paths"]), None)
    if first_path and not os.path.lexists(first_path):
        raise PullbookError(
            f"{first_path}: no such dump or folder. Check the path, or quote a query of several words"
        )
    console = Console()
    found = request.run(console, lambda project: answer.search(project, query, limit))
    for hint in found.hints:
        console.info(hint)
    if as_data:  # in ASCII, so that no control character reaches a terminal
        write((json.dumps(msgspec.to_builtins(each)).encode() + b"\n" for each in found.results), output=None)
    else:
        in_colour = is_terminal() and not os.environ.get("NO_COLOR")
        write([listing(found, in_colour).encode()], output=None)
    console.info(_totals(found))


def _totals(found: Answer) -> str:
    if not found.total:
        return "Nothing was found."
    near = found.total - found.matches
    counts = f"{wording.count(found.matches, 'item')} found" if found.matches else "No item has all the words"
    if near:
        counts += f"; {near:,} {'comes' if near == 1 else 'come'} near"
    return f"{counts}. For more, raise --limit." if len(found.results) < found.total else f"{counts}."
