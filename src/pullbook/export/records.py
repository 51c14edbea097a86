"""The export's records, and their two formats. The keys are a public promise: see docs/export.md."""

import csv
import io
from collections.abc import Iterable, Iterator
from operator import attrgetter, itemgetter
from typing import Any

import msgspec

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.metrics import NAMES
from pullbook.analyse.relations import KINDS, Relations
from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.model.items import Event, Item

Row = dict[str, Any]

_FIELDS: tuple[str, ...] = ("title", "author", "state", "created_at", "merged_at", "closed_at", "captured_at")
_FIELDS += ("base", "head", "merged_by", "merge_commit")
_DETAILS: tuple[str, ...] = ("candidates", "reason", "body", "subject", "label", "sha", "before", "repo")
_DETAILS += ("message", "authors", "verdict", "review", "path", "line", "resolved", "outdated")
_DETAILS += ("reactions", "note")
_WITH_TEXT = ("commented", "reviewed", "review_comment")

CSV_COLUMNS = ("schema", "repo", "number", "type", "url", *_FIELDS)
CSV_COLUMNS += ("labels", "assignees", "reviewers", "milestone", *KINDS, "inferred", *NAMES, "precision")
_TEXT_COLUMNS = {"title", "author", "base", "head", "merged_by", "merge_commit", "labels", "assignees"}
_TEXT_COLUMNS |= {"reviewers", "milestone", "inferred", *KINDS}
_fields_of = attrgetter(*_FIELDS)
_in_column_order = itemgetter(*CSV_COLUMNS)


def row(item: Summary, catalogue: Catalogue, relations: Relations) -> Row:
    """A record without its long values."""
    repo = catalogue.repos[item.repo]
    group = repo.milestone(item.milestone)
    url = addresses.item_url(item.host, item.repo, item.type, item.number)
    values: Row = {"schema": 1, "repo": item.repo, "number": item.number, "type": item.type, "url": url}
    values.update(zip(_FIELDS, _fields_of(item), strict=True))
    values["labels"] = None if item.labels is None else item.label_names
    values["assignees"] = None if item.assignees is None else list(item.assignees)
    values["reviewers"] = None if item.reviewers is None else list(item.reviewers)
    values["milestone"] = {"number": group.facts.number, "title": group.facts.title} if group else None
    inferred = list(item.inferred)
    for kind in KINDS:
        values[kind] = []
        if related := relations.of(item, kind):
            values[kind] = [f"{name}#{number}" for name, number in sorted(each.target for each in related)]
            inferred += [kind] if any(not each.stated for each in related) else []
    values["inferred"] = sorted(inferred)
    values["metrics"] = {name: item.metrics.value(name, repo.as_of) for name in NAMES}
    values["metrics"]["precision"] = "second" if item.metrics.exact else "day"
    return values


def record(short: Row, item: Item) -> Row:
    timeline = [_event(event) for event in item.timeline]
    return short | {"body": item.body, "gaps": msgspec.to_builtins(item.gaps), "timeline": timeline}


def _event(event: Event) -> Row:
    values: Row = {"kind": event.kind, "anchor": event.anchor, "actor": event.actor, "at": event.at}
    values["inferred"] = event.reason is not None
    if event.kind in _WITH_TEXT:
        values["body"] = None
    values |= {name: value for name in _DETAILS if (value := getattr(event, name)) is not None}
    if event.milestone:
        values["milestone"] = event.milestone
    if event.old is not None or event.new is not None:
        values |= {"from": event.old, "to": event.new}
    if event.ref:
        values["ref"] = f"{event.ref.repo}#{event.ref.number}"
    if event.edited:
        values["edited"] = True
    if event.links:
        values["links"] = msgspec.to_builtins(event.links)
    if event.comments is not None:
        values["comments"] = [_event(comment) for comment in event.comments]
    return values


def json_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    for each in rows:
        line = msgspec.json.encode(each)
        if (
            not line.isascii() or b"\x7f" in line
        ):  # some readers take these for line ends, and terminals for commands
            line = line.decode().translate(_ESCAPES).encode()
        yield line + b"\n"


_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}
_FORMULA_STARTS = frozenset("=+-@")
_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")


def csv_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    line = io.StringIO()
    writer = csv.writer(line)
    writer.writerow(CSV_COLUMNS)
    for each in rows:
        cells = each | each["metrics"] | {"milestone": each["milestone"] and each["milestone"]["title"]}
        for name in _TEXT_COLUMNS:
            cells[name] = _as_text(cells[name]) if cells[name] else ""
        writer.writerow(_in_column_order(cells))
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def _as_text(value: str | list[str]) -> str:
    text = "; ".join(value) if isinstance(value, list) else value
    text = text if text.isprintable() else text.translate(_CONTROLS)
    # A spreadsheet would run these as formulas.
    return f"'{text}" if text.lstrip()[:1] in _FORMULA_STARTS else text
