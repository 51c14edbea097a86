"""The store: values by key in SQLite, which keeps items outside memory and is the cache between commands.

A key is a hash of all that its value was made from, so nothing is ever invalidated. Values are plain
MessagePack with a checksum, never code. Several commands can use one cache at a time, and one that cannot
write there goes on in a temporary file.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import msgspec
import xxhash

from pullbook.code_version import code_version
from pullbook.errors import TemporaryFolderFull
from pullbook.hashing import encode, fingerprint
from pullbook.model import times
from pullbook.model.sources import CACHE_TAG

T = TypeVar("T")
Arguments = ParamSpec("Arguments")

_TABLES = [
    "CREATE TABLE blobs (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)",
    "CREATE TABLE steps (name TEXT PRIMARY KEY, keys TEXT)",  # the keys that each last used, as JSON
]
_SECONDS_TO_WAIT = 2  # for another command, whose writes each take a moment
_SECONDS_FOR_A_TURN = 30
_LOCK = "pullbook.lock"  # an empty database, as SQLite can lock a file on every system
_BYTES_A_WRITE = 4_000_000
_KEYS_A_QUERY = 1000
_DAYS_UNUSED = 30


class Damaged(Exception):
    """The cache lacks or garbles something that it should have."""


class Store:
    def __init__(self, file: Path | None) -> None:
        """Without a file, or with one that cannot be used, the data goes to a nameless temporary file."""
        self._cache = _open_cache(file) if file else None
        self._temporary = None if self._cache else _connect("")
        self.variant = ""  # commands that choose differently from the same dumps each keep their own work
        self._unwritten: dict[str, bytes] = {}
        self._unwritten_bytes = 0
        self._used: set[str] = set()  # by the step that is running
        self._steps: dict[str, set[str]] = {}
        # Only what an earlier command left can be found there, or be to blame for damage.
        self.is_warm = bool(self._cache and self._cache.execute("SELECT 1 FROM blobs LIMIT 1, 1").fetchone())

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """The cache keeps what a step put, got or kept, until the next step of that name has run.

        So a question never evicts the work of a build, and the cache stays the size of its inputs.
        """
        outer, self._used = self._used, set()
        try:
            yield
            self._steps[f"{name} {self.variant}"] = self._used
        finally:
            self._used = outer

    def result_of(self, name: str, inputs: object, work: Callable[[], T], shape: type[T]) -> T:
        """A step that runs only if the cache has no result for these inputs, which must be all it reads."""
        key = f"result {fingerprint(name, self.variant, inputs)}"
        if key in self:
            return self.load(key, shape)
        with self.step(name):
            result = work()
            with suppress(UnicodeEncodeError):  # a file's name need not be Unicode
                self.put(key, encode(result))
        return result

    def keep_result(
        self, function: Callable[Arguments, T], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> T:
        """Calls a pure function, unless the cache has its result for these arguments."""
        key = f"call {fingerprint(function.__module__, function.__name__, args, kwargs)}"
        if (kept := self._find(key)) is not None:
            return _decoded(key, kept, cast(type[T], function.__annotations__["return"]))
        result = function(*args, **kwargs)
        self.put(key, encode(result))
        return result

    def __contains__(self, key: str) -> bool:
        return key in self._unwritten or self._row("SELECT 1 FROM blobs WHERE key = ?", key) is not None

    def keep(self, *keys: str) -> None:
        self._used.update(keys)

    def get(self, key: str) -> bytes:
        if (value := self._find(key)) is None:
            raise Damaged(key)
        return value

    def load(self, key: str, shape: type[T]) -> T:
        return _decoded(key, self.get(key), shape)

    def lacking(self, keys: Iterable[str]) -> set[str]:
        """Like `in` for each, but much quicker."""
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT key FROM blobs)"
        lacking = [key for key in keys if key not in self._unwritten]
        for db in filter(None, (self._temporary, self._cache)):
            lacking = [key for (key,) in db.execute(query, (_as_json(lacking),))]
        return set(lacking)

    def load_all(self, keys: Iterable[str], shape: type[T]) -> Iterator[T]:
        """Like `load` for each, but much quicker."""
        query = "SELECT blobs.* FROM json_each(?) AS wanted CROSS JOIN blobs ON blobs.key = wanted.value"
        decode, db = msgspec.msgpack.Decoder(shape).decode, self._temporary or self._cache
        assert db
        keys = iter(keys)
        while batch := list(islice(keys, _KEYS_A_QUERY)):
            self._used.update(batch)
            rows = {
                key: _checked(key, checksum, value)
                for key, checksum, value in db.execute(query, (_as_json(batch),))
            }
            yield from (decode(rows.get(key) or self.get(key)) for key in batch)

    def put(self, key: str, value: bytes) -> None:
        self._used.add(key)
        self._unwritten[key] = value
        self._unwritten_bytes += len(value)
        if self._unwritten_bytes > _BYTES_A_WRITE:
            self._write()

    def put_all(self, blobs: Iterable[tuple[str, bytes]]) -> None:
        for key, value in blobs:
            self.put(key, value)

    def save(self) -> None:
        """Notes what the steps used, and drops what no step uses any more."""
        if self._temporary or not self._cache:
            return
        self._write()
        if self._temporary:
            return
        with suppress(sqlite3.OperationalError):  # the next command tidies up
            if self._note_steps(self._cache):
                _drop_unused(self._cache)

    def close(self) -> None:
        for db in filter(None, (self._cache, self._temporary)):
            db.close()

    def _find(self, key: str) -> bytes | None:
        self._used.add(key)
        if key in self._unwritten:
            return self._unwritten[key]
        row = self._row("SELECT checksum, value FROM blobs WHERE key = ?", key)
        return _checked(key, *row) if row else None

    def _row(self, query: str, key: str) -> tuple[object, ...] | None:
        for db in (self._temporary, self._cache):
            if db and (row := db.execute(query, (key,)).fetchone()):
                return tuple(row)
        return None

    def _write(self) -> None:
        rows = [(key, _checksum(key, value), value) for key, value in self._unwritten.items()]
        if rows and self._cache and not self._temporary:
            try:
                _insert(self._cache, rows)
            except sqlite3.OperationalError:  # it is read-only, full, or locked for too long
                self._temporary = _connect("")
        if self._temporary:
            try:
                _insert(self._temporary, rows)
            except sqlite3.OperationalError:
                raise TemporaryFolderFull from None
        self._unwritten.clear()
        self._unwritten_bytes = 0

    def _note_steps(self, db: sqlite3.Connection) -> bool:
        """Returns whether any had run before with other keys, which may now be unused."""
        earlier = dict(db.execute("SELECT name, keys FROM steps"))
        now = {name: _as_json(sorted(keys)) for name, keys in self._steps.items()}
        changed = {name: keys for name, keys in now.items() if keys != earlier.get(name)}
        with db:
            db.executemany("INSERT OR REPLACE INTO steps VALUES (?, ?)", changed.items())
        return not earlier.keys().isdisjoint(changed)


def with_store(file: Path | None, work: Callable[[Store], T]) -> T:
    """Does the work with a store. If the cache proves damaged, it is deleted and the work starts over."""
    store = Store(file)
    try:
        result = work(store)
        store.save()
        return result
    except (Damaged, sqlite3.Error):
        if not (file and store.is_warm):
            raise
    finally:
        store.close()
    with _taking_turns(file.parent):
        _remove(file)
    return with_store(None if file.exists() else file, work)


def cache_file(folder: str, paths: list[str]) -> Path:
    """One for each set of dumps, however their paths are written. It survives a move of them all."""
    home = Path(os.path.abspath(folder)).parent
    located = [Path(os.path.abspath(path)) for path in paths]
    names = {os.fsencode(path.relative_to(home) if path.is_relative_to(home) else path) for path in located}
    return Path(folder, f"{fingerprint(sorted(names))[:12]}.sqlite")


def _open_cache(file: Path) -> sqlite3.Connection | None:
    try:
        _prepare_folder(file.parent)
        with _taking_turns(file.parent):
            if file.exists() and not _is_from_this_version(file):
                _remove(file)
            db = _connect(file)
        os.utime(file)
    except (sqlite3.Error, OSError):
        return None
    return db


@contextmanager
def _taking_turns(folder: Path) -> Iterator[None]:
    """A cache is several files, which commands would mix up if they replaced it at the same time."""
    with ExitStack() as stack:
        with suppress(sqlite3.Error):  # in a folder that cannot be written, nothing is replaced either
            lock = stack.enter_context(closing(sqlite3.connect(folder / _LOCK, timeout=_SECONDS_FOR_A_TURN)))
            lock.execute("BEGIN EXCLUSIVE")
        yield


def _connect(file: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)
    db.execute("PRAGMA page_size = 32768")  # most values are far larger than the default page
    db.execute("PRAGMA synchronous = OFF")
    db.execute("PRAGMA cache_size = -8000")  # in KB: room for the index of keys
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        db.execute("PRAGMA journal_mode = WAL")  # readers and the writer do not wait for each other
        with db:
            db.execute("BEGIN IMMEDIATE")
            for table in _TABLES:
                db.execute(table.replace("TABLE", "TABLE IF NOT EXISTS"))
            db.execute("INSERT OR IGNORE INTO blobs VALUES (?, 0, x'')", (code_version(),))
    return db


def _insert(db: sqlite3.Connection, rows: list[tuple[str, int, bytes]]) -> None:
    with db:
        db.executemany("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", rows)


def _drop_unused(db: sqlite3.Connection) -> None:
    """Fails at once if another command has the cache open, since that may still need those values."""
    db.execute("PRAGMA busy_timeout = 0")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    with db:
        db.execute("BEGIN EXCLUSIVE")
        unused = "SELECT key FROM blobs EXCEPT SELECT value FROM steps, json_each(steps.keys)"
        db.execute(f"DELETE FROM blobs WHERE key IN ({unused}) AND key != ?", (code_version(),))


def _as_json(keys: list[str]) -> str:
    return msgspec.json.encode(keys).decode()


def _decoded(key: str, value: bytes, shape: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(value, type=shape)
    except ValueError as error:
        raise Damaged(key) from error


def _checked(key: str, checksum: object, value: object) -> bytes:
    if not isinstance(value, bytes) or checksum != _checksum(key, value):
        raise Damaged(key)
    return value


def _checksum(key: str, value: bytes) -> int:
    """Covers the key too, so that a sound value under the wrong key fails."""
    seed = xxhash.xxh3_64_intdigest(key.encode())
    return xxhash.xxh3_64_intdigest(value, seed) >> 1  # SQLite has no unsigned integers


def _prepare_folder(folder: Path) -> None:
    """Hides a folder of our own from git and from backups, and removes the caches that nobody uses."""
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        (folder / ".gitignore").write_text("*\n")
        (folder / CACHE_TAG).write_text("Signature: 8a477f597d28d172789f06886806bc55\n")
    if (folder / CACHE_TAG).exists():
        for file in folder.glob("[0-9a-f]" * 12 + ".sqlite"):
            if file.lstat().st_mtime < time.time() - _DAYS_UNUSED * times.DAY:
                _remove(file)


def _is_from_this_version(file: Path) -> bool:
    if file.is_symlink():
        return False
    db = sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)
    try:
        schema = [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master") if sql]
        if schema != _TABLES:
            return not schema  # another command is just creating it
        return bool(db.execute("SELECT 1 FROM blobs WHERE key = ?", (code_version(),)).fetchone())
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            raise
        return False
    finally:
        db.close()


def _remove(file: Path) -> None:
    for ending in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):
            file.with_name(file.name + ending).unlink()
