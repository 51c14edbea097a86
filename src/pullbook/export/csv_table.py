"""Writes the export's records as a CSV table, one row for each item.

No cell can run as a formula in a spreadsheet. The columns are a promise: see docs/export.md.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from pullbook.analyse.findings import ItemFacts
from pullbook.analyse.relations.index import KINDS
from pullbook.analyse.stats.metrics import NAMES
from pullbook.export.records import WAITING_KEYS, ExportRecord, flattened, short_record

_COLUMNS = (
    "schema",
    "repo",
    "number",
    "type",
    "url",
    "title",
    "author",
    "state",
    "created_at",
    "merged_at",
    "closed_at",
    "captured_at",
    "base",
    "head",
    "merged_by",
    "merge_commit",
    "labels",
    "assignees",
    "reviewers",
    "milestone",
    *KINDS,
    "inferred",
    *NAMES,
    "precision",
    "landed_as",
    "released_in",
    "additions",
    "deletions",
    "updated_at",
    "issue_type",
    *(f"waiting_{key}" for key in WAITING_KEYS),
    "deleted",
    "reverted_by",
)
_FREE_TEXT_COLUMNS = (
    "title",
    "author",
    "base",
    "head",
    "merged_by",
    "merge_commit",
    "milestone",
    "issue_type",
    "waiting_why",
    "reverted_by",
)
_LIST_COLUMNS = ("labels", "assignees", "reviewers", *KINDS, "inferred", "released_in", "waiting_who")
_FORMULA_STARTS = ("=", "+", "-", "@")
_CONTROLS_TO_SPACES = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")


def csv_lines(records: Iterable[ExportRecord]) -> Iterator[bytes]:
    """Yields the header, and then each record's line as soon as it is known."""
    return _lines(chain([_COLUMNS], map(_cells, records)))


def csv_rows(items: list[ItemFacts]) -> bytes:
    """Without the header."""
    return b"".join(_lines(_cells(short_record(facts)) for facts in items))


def _lines(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for cells in rows:
        writer.writerow(cells)
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _cells(record: ExportRecord) -> list[object]:
    cells = flattened(record)
    for name in _FREE_TEXT_COLUMNS:
        cells[name] = _harmless(cells[name]) if cells[name] else ""
    for name in _LIST_COLUMNS:
        cells[name] = _harmless("; ".join(cells[name])) if cells[name] else ""
    return [cells[name] for name in _COLUMNS]


def _harmless(text: str) -> str:
    """The text without control characters, and quoted if a spreadsheet would run it as a formula."""
    if not text.isprintable():
        text = text.translate(_CONTROLS_TO_SPACES)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
