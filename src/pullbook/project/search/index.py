"""Keeps the words of all items in an FTS5 table, and brings it up to date with the dumps and the exclusions.

The table has a database of its own, which the store holds in pieces like any other value, and which each
command opens in memory. So it has the store's checksums, no command waits for another, and an update writes
only the pieces that it changed.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from typing import NamedTuple

from pullbook.config.exclusions import Exclusions
from pullbook.errors import PullbookError
from pullbook.hashing import digest, encode, fingerprint
from pullbook.merge.collection import Entry, assemble
from pullbook.model.record import Record
from pullbook.project.project import Project
from pullbook.project.search.documents import Document, document_of, facts_of, tokens_of
from pullbook.project.store import Store
from pullbook.text.queries import FIELDS

_PIECE_BYTES = 1_000_000
_INDEXING_COST = 6  # indexing a byte takes this much longer than reading one
# A row is one field of one item. Its tokens come ready-made, and its text is in the store already.
_TABLES = """
    CREATE VIRTUAL TABLE fields USING fts5(tokens, content='', columnsize=0, tokenize="ascii tokenchars '_'");
    CREATE VIRTUAL TABLE terms USING fts5vocab(fields, row);
    CREATE VIRTUAL TABLE places USING fts5vocab(fields, instance);
    CREATE TABLE forms (word TEXT PRIMARY KEY, stem TEXT) WITHOUT ROWID;
    CREATE INDEX forms_by_stem ON forms (stem);
"""


class Row(Record, array_like=True):
    """What the index knows of an item without loading its document."""

    slot: int  # it stays while the item does not change, and numbers the item's fields
    inputs: str  # a hash of all that the item is made from
    repo: str
    number: int
    is_pull: bool
    created_at: str
    comments: int  # that have any text
    lengths: tuple[int, ...]  # of each field, in words

    @property
    def document(self) -> str:
        return f"search document {self.inputs}"

    @property
    def facts(self) -> str:
        return f"search facts {self.inputs}"


class _Stored(Record):
    rows: list[Row]
    pieces: list[str]  # the keys of the database's


class Index(NamedTuple):
    rows: list[Row]  # oldest first. An item is known by its position here
    db: sqlite3.Connection


class _Task(Record):
    inputs: str
    entry: Entry
    parts: list[bytes]
    exclude: Exclusions


class _Indexed(Record):
    row: Row  # without its slot
    tokens: list[str]  # for each field
    blobs: dict[str, bytes]


@contextmanager
def open_index(project: Project) -> Iterator[Index]:
    collection, store = project.collection, project.store
    version = fingerprint(collection.rules.exclude, collection.entries)
    stored = store.result_of("search index", version, lambda: _updated(project), _Stored)
    with closing(_database(stored.pieces, store)) as db:
        yield Index(stored.rows, db)


def stem_of(word: str) -> str:
    return _stems([word])[0]


def _stems(words: list[str]) -> list[str]:
    from Stemmer import Stemmer

    stems: list[str] = Stemmer("english", 0).stemWords(words)
    return stems


def _database(pieces: list[str], store: Store) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    if not db.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
        raise PullbookError("this Python's SQLite lacks FTS5. Use another Python, or the site's search")
    if pieces:
        content = bytearray()
        for key in pieces:
            content += store.get(key)
        db.deserialize(content)
    else:
        db.executescript(_TABLES)
    return db


def _updated(project: Project) -> _Stored:
    store, collection = project.store, project.collection
    rules = fingerprint(collection.rules.exclude)
    wanted = {fingerprint(rules, entry): entry for entry in collection.entries}
    latest = f"latest search index {store.variant}"
    before = _worth_updating(latest, wanted, store)
    rows = [row for row in before.rows if row.inputs in wanted]
    with closing(_database(before.pieces, store)) as db:
        for row in before.rows:
            if row.inputs not in wanted:
                _remove(db, row, store.load(row.document, Document))
        rows += _add_missing(db, rows, wanted, project)
        _add_forms(db)
        db.commit()
        pieces = _store_pieces(db.serialize(), store)
    rows.sort(key=lambda row: (row.created_at, row.repo, row.number))
    store.keep(*(key for row in rows for key in (row.document, row.facts)))
    stored = _Stored(rows, pieces)
    store.put(latest, encode(stored))
    return stored


def _worth_updating(key: str, wanted: dict[str, Entry], store: Store) -> _Stored:
    """The last index, unless starting afresh is less work."""
    if key in store:
        before = store.load(key, _Stored)
        if 2 * sum(row.inputs in wanted for row in before.rows) > len(before.rows):
            return before
    return _Stored([], [])


def _remove(db: sqlite3.Connection, row: Row, document: Document) -> None:
    """A table that keeps no text has to be told the tokens that it is to forget."""
    for field, texts in enumerate(document.texts_by_field()):
        values = (row.slot * len(FIELDS) + field, tokens_of(texts)[0])
        db.execute("INSERT INTO fields (fields, rowid, tokens) VALUES ('delete', ?, ?)", values)


def _add_missing(
    db: sqlite3.Connection, rows: list[Row], wanted: dict[str, Entry], project: Project
) -> list[Row]:
    store, exclude = project.store, project.collection.rules.exclude
    present, taken = {row.inputs for row in rows}, {row.slot for row in rows}
    free_slots = (slot for slot in count() if slot not in taken)
    missing = {inputs: entry for inputs, entry in wanted.items() if inputs not in present}
    tasks = (
        _Task(inputs, entry, [store.get(part) for part in entry.parts], exclude)
        for inputs, entry in missing.items()
    )
    added = []
    with project.console.progress("Indexing texts", len(missing)) as advance:
        for indexed in project.workers.map(_index_item, tasks, _weight):
            indexed.row.slot = next(free_slots)
            fields = enumerate(indexed.tokens, start=indexed.row.slot * len(FIELDS))
            db.executemany("INSERT INTO fields (rowid, tokens) VALUES (?, ?)", fields)
            store.put_all(indexed.blobs.items())
            added.append(indexed.row)
            advance(1)
    return added


def _weight(task: _Task) -> int:
    return _INDEXING_COST * sum(map(len, task.parts))


def _index_item(task: _Task) -> _Indexed:
    """Runs in a worker."""
    item = assemble(task.entry, task.parts, task.exclude)
    document = document_of(item)
    texts = document.texts_by_field()
    tokens, lengths = zip(*map(tokens_of, texts), strict=True)
    row = Row(
        slot=0,
        inputs=task.inputs,
        repo=task.entry.repo,
        number=task.entry.number,
        is_pull=item.type == "pull",
        created_at=item.created_at or "",
        comments=len(texts[2]),
        lengths=lengths,
    )
    blobs = {row.document: encode(document), row.facts: encode(facts_of(item))}
    return _Indexed(row, list(tokens), blobs)


def _add_forms(db: sqlite3.Connection) -> None:
    """Notes the stem of each new English word. One that no item has any more does no harm."""
    english = "SELECT replace(term, '_part', '') AS word FROM terms WHERE word NOT GLOB '*[^a-z]*'"
    words = [word for (word,) in db.execute(f"{english} EXCEPT SELECT word FROM forms")]
    db.executemany("INSERT INTO forms VALUES (?, ?)", zip(words, _stems(words), strict=True))


def _store_pieces(content: bytes, store: Store) -> list[str]:
    keys = []
    for start in range(0, len(content), _PIECE_BYTES):
        piece = content[start : start + _PIECE_BYTES]
        keys.append(f"blob {digest(piece)}")
        if keys[-1] not in store:
            store.put(keys[-1], piece)
    store.keep(*keys)
    return keys
