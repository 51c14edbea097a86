"""`pullbook why`: from a file, its lines or a function to the pull requests and the reasons behind them."""

import click
import msgspec

from pullbook.commands.options import reads_dumps
from pullbook.commands.printing import print_text, write
from pullbook.console import Console
from pullbook.export.records import json_lines
from pullbook.export.why_text import as_text
from pullbook.project.project import Request
from pullbook.project.why import explain


@click.command(short_help="Print why a file, some lines or a function are as they are.")
@click.argument("target", metavar="FILE[:LINE[-LINE]|:FUNCTION]")
@reads_dumps
@click.option("--json", "as_data", is_flag=True, help="Print one line of JSON for each change.")
def why(request: Request, target: str, as_data: bool) -> None:
    """Print the changes that wrote some lines or a function, and their reasons, or all that changed a file.

    --git defaults to the clone around FILE.
    """
    answer = explain(target, request, Console())
    if as_data:
        write(json_lines(msgspec.to_builtins(answer.reasons or answer.changes)), output=None)
    else:
        print_text(as_text(answer))
