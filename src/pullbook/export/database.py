"""Writes the export's records as a SQLite database, for questions that the site does not answer.

It has items, events, labels and relations, and full-text search. Its tables and columns are a promise: see
docs/export.md.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from pullbook.analyse.relations.index import Relation
from pullbook.export.records import Exported, ExportRecord, flattened
from pullbook.model.sources import DATABASE_MARK

_Row = dict[str, Any]  # by column; keys that are no column are ignored

_TABLES = """
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    repo TEXT NOT NULL, number INTEGER NOT NULL, title TEXT, type TEXT NOT NULL, state TEXT NOT NULL,
    author TEXT, url TEXT NOT NULL, issue_type TEXT,
    created_at TEXT, updated_at TEXT, merged_at TEXT, closed_at TEXT, captured_at TEXT,
    base TEXT, head TEXT, merged_by TEXT, merge_commit TEXT, landed_as TEXT, released_in TEXT,
    milestone TEXT, milestone_number INTEGER, labels TEXT, assignees TEXT, reviewers TEXT,
    closes TEXT, backport_of TEXT, reverts TEXT,
    waiting_on TEXT, waiting_who TEXT, waiting_since TEXT, waiting_why TEXT,
    first_response INTEGER, first_review INTEGER, to_merge INTEGER, to_close INTEGER, in_draft INTEGER,
    precision TEXT, additions INTEGER, deletions INTEGER, files TEXT,
    body TEXT, inferred TEXT, gaps TEXT, schema INTEGER NOT NULL, deleted INTEGER, reverted_by TEXT,
    UNIQUE (repo, number)
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    item_id INTEGER NOT NULL REFERENCES items (id),
    thread_id INTEGER REFERENCES events (id),
    kind TEXT NOT NULL, actor TEXT, at TEXT, anchor TEXT, body TEXT, edited INTEGER, reactions TEXT,
    links TEXT, verdict TEXT, review TEXT, path TEXT, line INTEGER, resolved INTEGER, outdated INTEGER,
    sha TEXT, before_sha TEXT, commit_repo TEXT, message TEXT, authors TEXT,
    label TEXT, milestone TEXT, subject TEXT, changed_from TEXT, changed_to TEXT, ref TEXT, note TEXT,
    inferred INTEGER NOT NULL, reason TEXT, candidates TEXT, deleted INTEGER
);
CREATE TABLE labels (
    item_id INTEGER NOT NULL REFERENCES items (id),
    name TEXT NOT NULL,
    PRIMARY KEY (item_id, name)
);
CREATE TABLE relations (
    item_id INTEGER NOT NULL REFERENCES items (id),
    kind TEXT NOT NULL,
    target_repo TEXT NOT NULL, target_number INTEGER NOT NULL,
    target_id INTEGER REFERENCES items (id),
    inferred INTEGER NOT NULL, evidence TEXT NOT NULL,
    PRIMARY KEY (item_id, kind, target_repo, target_number)
);
CREATE VIRTUAL TABLE items_fts USING fts5 (title, body, content="items", content_rowid="id");
CREATE VIRTUAL TABLE events_fts USING fts5 (body, message, content="events", content_rowid="id");
"""
# Indexes are quicker to make at the end, and a relation's target may come after it.
_FINISH = """
UPDATE relations SET target_id = (SELECT id FROM items WHERE repo = target_repo AND number = target_number);
CREATE INDEX items_by_author ON items (author);
CREATE INDEX items_by_state ON items (state, type);
CREATE INDEX items_by_milestone ON items (milestone);
CREATE INDEX items_by_creation ON items (created_at);
CREATE INDEX events_by_item ON events (item_id);
CREATE INDEX events_by_thread ON events (thread_id) WHERE thread_id IS NOT NULL;
CREATE INDEX events_by_kind ON events (kind, at);
CREATE INDEX events_by_actor ON events (actor);
CREATE INDEX labels_by_name ON labels (name);
CREATE INDEX relations_by_target ON relations (target_id);
INSERT INTO items_fts (items_fts) VALUES ('rebuild');
INSERT INTO events_fts (events_fts) VALUES ('rebuild');
"""
# These keys are words of SQL, or would be taken for the item's in a join.
_EVENT_COLUMNS = {"from": "changed_from", "to": "changed_to", "before": "before_sha", "repo": "commit_repo"}
_INTEGERS = range(-(2**63), 2**63)


def write_database(items: Iterable[Exported], file: Path) -> None:
    """The file must be new, and is worthless after a failure."""
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA synchronous = OFF")
        db.execute(f"PRAGMA application_id = {int.from_bytes(DATABASE_MARK)}")
        db.executescript(_TABLES)
        inserter = _Inserter(db)
        for exported in items:
            _add_item(inserter, exported)
        db.executescript(_FINISH)
        db.commit()


class _Inserter:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._columns = {
            table: {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])}
            for table in ("items", "events", "labels", "relations")
        }

    def insert(self, table: str, row: _Row) -> int | None:
        """Returns the row's id."""
        names = [name for name in row if name in self._columns[table]]
        statement = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        return self._db.execute(statement, [_cell(row[name]) for name in names]).lastrowid


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return msgspec.json.encode(value).decode()
    if isinstance(value, int) and value not in _INTEGERS:
        return float(value)
    return value


def _add_item(inserter: _Inserter, exported: Exported) -> None:
    record = exported.record
    item_id = inserter.insert("items", flattened(record))
    for name in dict.fromkeys(record["labels"] or ()):
        inserter.insert("labels", {"item_id": item_id, "name": name})
    for relation in exported.relations:
        inserter.insert("relations", {"item_id": item_id, **_relation_row(relation)})
    for event in record["timeline"]:
        event_id = inserter.insert("events", {"item_id": item_id, **_event_row(event)})
        for comment in event.get("comments", ()):
            inserter.insert("events", {"item_id": item_id, "thread_id": event_id, **_event_row(comment)})


def _relation_row(relation: Relation) -> _Row:
    repo, number = relation.target
    return {
        "kind": relation.kind,
        "target_repo": repo,
        "target_number": number,
        "inferred": not relation.stated,
        "evidence": relation.evidence,
    }


def _event_row(event: ExportRecord) -> _Row:
    return {_EVENT_COLUMNS.get(key, key): value for key, value in event.items()}
