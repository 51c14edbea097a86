import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from dumps import REPO, ROOT, SAMPLES, at, comment, inline, issue, load, merged, pull, review, run, write
from sites import showcase

from pullbook.export.records import flattened

URL = f"https://github.com/{REPO}"
RENAMED = {"changed_from": "from", "changed_to": "to", "before_sha": "before", "commit_repo": "repo"}


def export(*dumps):
    result = run("export", write(Path("dumps"), *dumps), "--format", "sqlite", "-o", "history.db")
    assert result.exit_code == 0, result.stderr


def rows(query):
    with closing(sqlite3.connect("history.db")) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(query)]


def values(query):
    return [tuple(row.values()) for row in rows(query)]


def assert_has(row, expected):
    for key, value in expected.items():
        assert (json.loads(row[key]) if isinstance(value, list | dict) else row[key]) == value, key


def test_the_database_holds_every_value_of_the_records():
    dumps = [*showcase(), *(file.read_bytes() for file in SAMPLES.iterdir())]
    records = load(*dumps)
    export(*dumps)
    for row, record in zip(rows("SELECT * FROM items ORDER BY id"), records, strict=True):
        nested = ("timeline", "metrics", "waiting")
        assert_has(row, {key: value for key, value in flattened(record).items() if key not in nested})
        events = [each for event in record["timeline"] for each in (event, *event.pop("comments", ()))]
        stored = rows(f"SELECT * FROM events WHERE item_id = {row['id']} ORDER BY id")
        for event_row, event in zip(stored, events, strict=True):
            assert_has({RENAMED.get(key, key): value for key, value in event_row.items()}, event)
    assert rows("PRAGMA foreign_key_check") == []


def test_the_manuals_queries_give_the_right_answers():
    export(
        issue(1, comment("ben", at(2), "Is it constant time?"), labels=["bug"]),
        merged(2, "a" * 40, review("cy", at(2)), review("cy", at(2)), body="Fixes #1"),
        pull(3, review("cy", at(2)), review("ben", at(2)), review("ana", at(3)), body="Fixes #1"),
        issue(4, comment("ben", at(2), "The time is constant.")),
    )
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.DOTALL)
    assert [values(query) for query in queries] == [
        [(f"{URL}/issues/1", "ben", "Is it [constant time]?")],
        [("cy", 2), ("ben", 1)],
        [(f"{URL}/issues/1", f"{URL}/pull/2", at(2))],
    ]


def test_threads_relations_and_titles_can_be_followed():
    export(pull(1, comments=[inline("ben", at(2))], body="Fixes #2, fixes #9."), issue(2, title="Gears slip"))
    in_thread = "SELECT t.path, reply.actor FROM events AS reply JOIN events AS t ON t.id = reply.thread_id"
    assert values(in_thread) == [("src/gear.c", "ben")]
    related = values("SELECT kind, target_number, target_id FROM relations ORDER BY 2")
    assert related == [("closes", 2, 2), ("closes", 9, None)]
    assert values("SELECT rowid FROM items_fts WHERE items_fts MATCH 'gears'") == [(2,)]


def test_a_number_beyond_sqlites_integers_is_kept():
    export(pull(1, additions=2**63))
    assert values("SELECT additions FROM items") == [(2**63,)]


def test_a_database_needs_a_file():
    assert run("export", SAMPLES, "--format", "sqlite").exit_code == 2
    assert "not a plain file" in run("export", SAMPLES, "--format", "sqlite", "-o", ".").stderr
    assert "cannot write no/x.db" in run("export", SAMPLES, "--format", "sqlite", "-o", "no/x.db").stderr


def test_a_database_that_is_being_changed_is_not_replaced():
    export(pull(1))
    with closing(sqlite3.connect("history.db", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE mine (note)")
        assert "is being changed" in run("export", "dumps", "--format", "sqlite", "-o", "history.db").stderr
