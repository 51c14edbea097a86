"""`pullbook export`: gives the items as JSON lines, CSV, a SQLite database or Markdown."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import click

from pullbook.analyse.summary import Key
from pullbook.commands.options import item_name, reads_dumps
from pullbook.commands.printing import write, writing_to
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export.csv_table import csv_lines
from pullbook.export.database import write_database
from pullbook.export.records import Exported, json_lines
from pullbook.model.item_names import ItemName
from pullbook.project.project import Project, Request
from pullbook.read.files.finding import refuse_to_replace_dump
from pullbook.render import urls
from pullbook.render.output_folder import MARKDOWN, Output, replacing, write_page
from pullbook.render.transcript import transcript

_FORMAT_BY_SUFFIX = {".csv": "csv", ".db": "sqlite", ".sqlite": "sqlite", ".sqlite3": "sqlite"}


@click.command(short_help="Export the items as records, a database or Markdown.")
@reads_dumps
@click.option(
    "--format",
    "style",
    type=click.Choice(["jsonl", "csv", "sqlite", "markdown"]),
    default="jsonl",
    show_default=True,
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write to this file instead of standard output. For markdown, a folder.",
)
@click.option(
    "--item",
    metavar="ITEM",
    callback=item_name,
    help="For markdown: only this one, as OWNER/REPO#N, a URL or a number.",
)
def export(request: Request, style: str, output: str | None, item: ItemName | int | None) -> None:
    """Export each pull request and issue: as records, a database or Markdown."""

    output = None if output == "-" else output
    if item is not None and style != "markdown":
        raise click.UsageError("--item goes with --format markdown")
    if style == "sqlite" and not output:
        raise click.UsageError("--format sqlite needs a file: give -o FILE")
    if output and style == "markdown" and os.path.isfile(output):
        raise PullbookError(f"{output} is a file. Give -o a folder, or leave it out to print the Markdown")
    if output:
        refuse_to_replace_dump(output, request.paths)
    console = Console()
    meant = _FORMAT_BY_SUFFIX.get(Path(output or "").suffix.lower())
    if meant and style == "jsonl":
        console.warn(f"{output} gets JSON lines, whatever its name. Add --format {meant} to change that")
    request.run(console, lambda project: _export(project, style, output, item))


def _export(project: Project, style: str, output: str | None, item: ItemName | int | None) -> None:
    only = None if item is None else project.find(item)
    items = project.exported(only)
    if output and style == "sqlite":
        with writing_to(output):
            _save_database(items, output)
    elif output and style == "markdown":
        _save_transcripts(items, output, project, only)
    elif style == "markdown":
        texts = ((b"\n" if position else b"") + transcript(each) for position, each in enumerate(items))
        write(texts, output=None)
    else:
        as_lines = csv_lines if style == "csv" else json_lines
        write(as_lines(each.record for each in items), output)


def _save_database(items: Iterator[Exported], output: str) -> None:
    file = Path(output)
    if file.exists() and not file.is_file():
        raise PullbookError(f"{output} is not a plain file, which a database needs. Give -o a file's name")
    # SQLite would apply the old database's journal to the new one.
    for journal in (f"{output}-wal", f"{output}-journal"):
        if os.path.isfile(journal) and os.path.getsize(journal):
            raise PullbookError(
                f"{output} is being changed. Close the program that has it, or remove {journal}"
            )
    with replacing(file) as temporary:
        temporary.write_bytes(b"")  # the system says better than SQLite why it cannot
        try:
            write_database(items, temporary)
        except sqlite3.OperationalError as error:
            if "fts5" in str(error):
                raise PullbookError(
                    "this Python's SQLite lacks FTS5. Use another build of Python, or another --format"
                ) from None
            raise PullbookError(f"cannot write {output}: {error}. Check the free space") from None


def _save_transcripts(items: Iterator[Exported], folder: str, project: Project, only: Key | None) -> None:
    """An export of one item leaves the files of the others, unless they are gone or left out."""
    summaries = project.catalogue.items
    path_of = {key: urls.transcript(each.repo, each.type, each.number) for key, each in summaries.items()}
    paths = [path_of[only]] if only else list(path_of.values())
    output = Output(folder, MARKDOWN)
    with output.holding(paths, project.console, spared=path_of.values()):
        for path, exported in zip(paths, items, strict=True):
            write_page(folder, path, transcript(exported), output.status_of(path))
    project.console.info(f"Markdown files in {folder}: {len(paths):,} exported, {output.removed:,} removed.")
