"""Records as a CSV table, safe to open in a spreadsheet. Its columns are a promise: see docs/export.md."""

import csv
import io
from collections.abc import Iterable, Iterator

from pullbook.analyse.metrics import NAMES
from pullbook.analyse.relations import KINDS
from pullbook.export.records import ExportRecord

_WAITING_KEYS = ("on", "who", "since", "why")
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
    *(f"waiting_{key}" for key in _WAITING_KEYS),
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
)
_LIST_COLUMNS = ("labels", "assignees", "reviewers", *KINDS, "inferred", "released_in", "waiting_who")
_FORMULA_STARTS = ("=", "+", "-", "@")
_CONTROLS_TO_SPACES = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")


def csv_lines(records: Iterable[ExportRecord]) -> Iterator[bytes]:
    """Yields each record's line as soon as it is known. The header comes with the first."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(_COLUMNS)
    for record in records:
        writer.writerow(_cells(record))
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _cells(record: ExportRecord) -> list[object]:
    cells = record | record["metrics"]
    if record["milestone"]:
        cells["milestone"] = record["milestone"]["title"]
    for key in _WAITING_KEYS:
        cells[f"waiting_{key}"] = record["waiting"][key] if record["waiting"] else None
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
