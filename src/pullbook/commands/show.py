"""`pullbook show`: prints one item, for reading in a terminal or as Markdown, JSON or a patch."""

import sys

import click

from pullbook.commands.options import item_name, reads_dumps
from pullbook.commands.printing import write
from pullbook.console import Console
from pullbook.export.records import Exported, json_lines
from pullbook.model.item_names import ItemName
from pullbook.project.project import Project, Request
from pullbook.render.transcript import transcript


@click.command(short_help="Print one pull request or issue.")
@click.argument("item", callback=item_name)
@reads_dumps
@click.option("--json", "as_data", is_flag=True, help="Print the export's record of it.")
def show(request: Request, item: ItemName | int, as_data: bool) -> None:
    """Print a pull request or issue with its whole conversation. A pipe or a file gets Markdown.

    ITEM is OWNER/REPO#N, a URL, or a number if the dumps have one repository.
    """
    exported = request.run(Console(), lambda project: _exported(project, item))
    if as_data:
        write(json_lines([exported.record]), output=None)
    elif _is_terminal():
        from pullbook.render.terminal import for_terminal  # rich is slow to import

        write([for_terminal(exported)], output=None)
    else:
        write([transcript(exported)], output=None)


def _exported(project: Project, item: ItemName | int) -> Exported:
    return next(project.exported(project.find(item)))


def _is_terminal() -> bool:
    return bool(sys.stdout) and sys.stdout.isatty()
