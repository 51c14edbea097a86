"""Makes the export's record of an item, from the item and what was found about it.

JSON Lines, CSV, SQLite and `pullbook.load` all start from this record. Its keys are a promise: see
docs/export.md.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from pullbook.analyse.findings import Findings, ItemFacts, Waiting
from pullbook.analyse.relations.index import KINDS, Relation
from pullbook.analyse.stats.metrics import NAMES, Metrics
from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.model.items import ChangedFile, Event, Item

ExportRecord = dict[str, Any]  # a JSON object, as `pullbook.load` yields it

WAITING_KEYS = Waiting.__struct_fields__

_SCHEMA = 1
# An event has each of these keys only where the value is known.
_EVENT_DETAILS = (
    "candidates",
    "reason",
    "body",
    "subject",
    "label",
    "sha",
    "before",
    "repo",
    "message",
    "authors",
    "verdict",
    "review",
    "path",
    "line",
    "resolved",
    "outdated",
    "reactions",
    "note",
)
_ALWAYS_WITH_BODY = ("commented", "reviewed", "review_comment")


class Exported(NamedTuple):
    record: ExportRecord
    item: Item
    relations: list[Relation]  # from it to others


def short_record(facts: ItemFacts) -> ExportRecord:
    """The record without its files, body, gaps and timeline, for which the whole item would be needed."""
    item, milestone = facts.item, facts.milestone
    inferred_keys = {relation.kind for relation in facts.relations if not relation.stated}
    if facts.is_landing_deduced:
        inferred_keys.add("landed_as")
    if facts.is_release_deduced:
        inferred_keys.add("released_in")
    return {
        "schema": _SCHEMA,
        "repo": item.repo,
        "number": item.number,
        "type": item.type,
        "url": addresses.item_url(item.host, item.repo, item.type, item.number),
        "issue_type": item.issue_type,
        "title": item.title,
        "author": item.author,
        "state": item.state,
        "created_at": item.created_at,
        "merged_at": item.merged_at,
        "closed_at": item.closed_at,
        "updated_at": item.updated_at,
        "captured_at": item.captured_at,
        "base": item.base,
        "head": item.head,
        "merged_by": item.merged_by,
        "merge_commit": item.merge_commit,
        "labels": None if item.labels is None else list(item.label_names),
        "assignees": None if item.assignees is None else list(item.assignees),
        "reviewers": None if item.reviewers is None else list(item.reviewers),
        "milestone": {"number": milestone.number, "title": milestone.title} if milestone else None,
        **{kind: _targets(facts.relations, kind) for kind in KINDS},
        "inferred": sorted([*item.inferred, *inferred_keys]),
        "metrics": _metrics(item.metrics, facts.draft_until),
        "landed_as": facts.landed_as,
        "released_in": facts.released_in,
        "reverted_by": facts.reverted_by,
        "waiting": msgspec.to_builtins(facts.waiting),
        "additions": item.additions,
        "deletions": item.deletions,
        **({"deleted": True} if item.gone else {}),
    }


def full_record(summary: Summary, item: Item, findings: Findings) -> ExportRecord:
    files = findings.files.get(summary.key, item.files)
    return {
        **short_record(findings.facts_of(summary)),
        "files": None if files is None else list(map(_file, files)),
        "body": item.body,
        "gaps": [{"key": gap.key, "reason": gap.reason} for gap in summary.gaps],
        "timeline": [_event(event) for event in item.timeline],
    }


def exported_item(item: Item, findings: Findings) -> Exported:
    summary = findings.catalogue.items[item.repo or "", item.number or 0]
    # Most mentions are found by rendering the texts, which an export does not do.
    relations = [each for each in findings.relations.outgoing.get(summary.key, ()) if each.kind != "mentions"]
    return Exported(full_record(summary, item, findings), item, relations)


def flattened(record: ExportRecord) -> ExportRecord:
    """For a table: the values inside `metrics`, `milestone` and `waiting` get keys of their own."""
    milestone = record["milestone"] or {}
    waiting = record["waiting"] or {}
    return {
        "deleted": None,
        **record,
        **record["metrics"],
        "milestone": milestone.get("title"),
        "milestone_number": milestone.get("number"),
        **{f"waiting_{key}": waiting.get(key) for key in WAITING_KEYS},
    }


def _file(file: ChangedFile) -> dict[str, object]:
    return {"path": file.path, "additions": file.additions, "deletions": file.deletions}


def _targets(relations: list[Relation], kind: str) -> list[str]:
    targets = sorted(relation.target for relation in relations if relation.kind == kind)
    return [f"{repo}#{number}" for repo, number in targets]


def _metrics(metrics: Metrics, as_of: str | None) -> dict[str, object]:
    durations = {name: metrics.value(name, as_of) for name in NAMES}
    return {**durations, "precision": "second" if metrics.exact else "day"}


def _event(event: Event) -> dict[str, object]:
    values: dict[str, object] = {
        "kind": event.kind,
        "anchor": event.anchor,
        "actor": event.actor,
        "at": event.at,
        "inferred": event.reason is not None,
    }
    if event.kind in _ALWAYS_WITH_BODY:
        values["body"] = event.body
    for name in _EVENT_DETAILS:
        if (value := getattr(event, name)) is not None:
            values[name] = value
    if event.milestone:
        values["milestone"] = event.milestone
    if event.old is not None or event.new is not None:
        values["from"] = event.old
        values["to"] = event.new
    if event.ref:
        values["ref"] = f"{event.ref.repo}#{event.ref.number}"
    if event.edited:
        values["edited"] = True
    if event.deleted:
        values["deleted"] = True
    if event.links:
        values["links"] = msgspec.to_builtins(event.links)
    if event.comments is not None:
        values["comments"] = [_event(comment) for comment in event.comments]
    return values


# JSON allows these unescaped, but terminals take some for commands, and some readers for line ends.
_DELETE_AND_C1_CONTROLS = range(0x7F, 0xA0)
_LINE_AND_PARAGRAPH_SEPARATORS = (0x2028, 0x2029)
_ESCAPES = {code: f"\\u{code:04x}" for code in (*_DELETE_AND_C1_CONTROLS, *_LINE_AND_PARAGRAPH_SEPARATORS)}


def json_lines(records: Iterable[ExportRecord]) -> Iterator[bytes]:
    for record in records:
        line = msgspec.json.encode(record)
        if not line.isascii() or b"\x7f" in line:
            line = line.decode().translate(_ESCAPES).encode()
        yield line + b"\n"
