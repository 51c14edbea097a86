"""The export command: gives the items one at a time, and puts them into a database or a folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pullbook.analyse.findings import Findings
from pullbook.analyse.summary import Key
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.export.database import write_database
from pullbook.export.records import Exported, ExportRecord, full_record
from pullbook.merge.collection import Collection, Entry
from pullbook.project.collect import Request, whole_item
from pullbook.project.project import analyse
from pullbook.project.shipped import add_changed_files
from pullbook.project.store import Store, temporary_store
from pullbook.render import urls
from pullbook.render.output_folder import MARKDOWN, Output, replacing, write_page
from pullbook.render.transcript import transcript


@dataclass
class Export:
    entries: list[Entry]  # those to export
    collection: Collection
    findings: Findings
    store: Store

    def items(self) -> Iterator[Exported]:
        for entry in self.entries:
            summary = self.findings.catalogue.items[entry.repo, entry.number]
            item = whole_item(entry, self.collection, self.store)
            # Most mentions are found by rendering the texts, which an export does not do.
            outgoing = self.findings.relations.outgoing.get(summary.key, ())
            relations = [relation for relation in outgoing if relation.kind != "mentions"]
            yield Exported(full_record(summary, item, self.findings), item, relations)

    def records(self) -> Iterator[ExportRecord]:
        return (each.record for each in self.items())


@contextmanager
def opened_export(
    request: Request, console: Reporter, jobs: int, only: Key | None = None
) -> Iterator[Export]:
    """Reads all the dumps first, so that unreadable input fails before any output is touched."""
    with temporary_store() as store:
        collection, findings, clones = analyse(request, store, console, jobs)
        entries = [_entry_of(only, collection)] if only else collection.entries
        findings.files = add_changed_files(clones, store, console, jobs)
        yield Export(entries, collection, findings, store)


def export_records(request: Request, console: Reporter, jobs: int) -> Iterator[ExportRecord]:
    with opened_export(request, console, jobs) as export:
        yield from export.records()


def _entry_of(key: Key, collection: Collection) -> Entry:
    name, number = key
    repo = collection.aliases.get(name.lower())
    for entry in collection.entries:
        if (entry.repo, entry.number) == (repo, number):
            return entry
    if how := collection.gone.get((repo or name, number)):
        raise PullbookError(f"{name}#{number} was {how} on GitHub. To export it, set `keep_deleted`")
    if collection.rules.exclude.covers(name, number) or name.lower() in collection.unselected:
        raise PullbookError(f"{name}#{number} is left out by --repo or the settings. Name another item")
    if repo:
        raise PullbookError(f"the dumps do not hold {name}#{number}. Check the number, or add its dump")
    known = ", ".join(list(collection.repositories)[:10])
    raise PullbookError(f"the dumps hold nothing of {name}. They have: {known}")


def save_database(export: Export, output: str) -> None:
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
            write_database(export.items(), temporary)
        except sqlite3.OperationalError as error:
            if "fts5" in str(error):
                raise PullbookError(
                    "this Python's SQLite lacks FTS5. Use another build of Python, or another --format"
                ) from None
            raise PullbookError(f"cannot write {output}: {error}. Check the free space") from None


def transcripts(export: Export) -> Iterator[bytes]:
    """One after another, with an empty line between them."""
    for position, exported in enumerate(export.items()):
        yield (b"\n" if position else b"") + transcript(exported)


def save_transcripts(export: Export, folder: str, console: Reporter) -> None:
    """An export of one item leaves the files of the others, unless they are gone or left out."""
    summaries = export.findings.catalogue.items
    path_of = {key: urls.transcript(each.repo, each.type, each.number) for key, each in summaries.items()}
    paths = [path_of[entry.repo, entry.number] for entry in export.entries]
    output = Output(folder, MARKDOWN)
    with output.holding(paths, console, spared=path_of.values()):
        for path, exported in zip(paths, export.items(), strict=True):
            write_page(folder, path, transcript(exported), output.status_of(path))
    console.info(f"Markdown files in {folder}: {len(paths):,} exported, {output.removed:,} removed.")
