"""Keeps items outside memory during a build, and between builds as a disposable cache.

Values are plain MessagePack with a checksum. Any doubt about the file means starting without it.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import xxhash

from pullbook.code_version import code_version
from pullbook.errors import PullbookError, TemporaryFolderFull
from pullbook.hashing import encode, fingerprint
from pullbook.model.sources import CACHE_TAG

T = TypeVar("T")
Inputs = TypeVar("Inputs")

_OUT_OF_ROOM = ("SQLITE_FULL", "SQLITE_IOERR")
_TABLE = "CREATE TABLE blobs (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)"


class Damaged(Exception):
    """The cache lacks or garbles something that it should have."""


class Store:
    """Blobs by key. A blob outlasts the build only if the build put it, got it or asked to keep it."""

    def __init__(self, file: Path | None) -> None:
        """Without a file, or with one that cannot be used, the data goes to a nameless temporary file."""
        self.file = file
        try:
            self._db = self._open(file)
        except (sqlite3.Error, OSError):
            self.file = None
            self._db = self._open(None)
        self._needed = {key: False for (key,) in self._db.execute("SELECT key FROM blobs")}
        self.is_warm = len(self._needed) > 1  # a new store has one row, which names the code's version
        self._needed[code_version()] = True

    @staticmethod
    def _open(file: Path | None) -> sqlite3.Connection:
        if file:
            _make_cache_folder(file.parent)
            if file.exists() and not _is_from_this_version(file):
                _remove(file)
        db = sqlite3.connect(file or "", timeout=0)
        db.execute("PRAGMA page_size = 32768")  # most values are far larger than the default page
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        has_table = db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not has_table:
            db.execute(_TABLE)
            db.execute("INSERT INTO blobs VALUES (?, 0, x'')", (code_version(),))
        return db

    def __contains__(self, key: str) -> bool:
        return key in self._needed

    def keep(self, *keys: str) -> None:
        for key in keys:
            if key not in self._needed:
                raise Damaged(key)
            self._needed[key] = True

    def get(self, key: str) -> bytes:
        row = self._db.execute("SELECT checksum, value FROM blobs WHERE key = ?", (key,)).fetchone()
        if not row:
            raise Damaged(key)
        checksum, value = row
        if not isinstance(value, bytes) or checksum != _checksum(key, value):
            raise Damaged(key)
        self._needed[key] = True
        return value

    def load(self, key: str, shape: type[T]) -> T:
        try:
            return msgspec.msgpack.decode(self.get(key), type=shape)
        except ValueError as error:
            raise Damaged(key) from error

    def put(self, key: str, value: bytes) -> None:
        self._db.execute("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)", (key, _checksum(key, value), value))
        self._needed[key] = True

    def put_all(self, blobs: Iterable[tuple[str, bytes]]) -> None:
        for key, value in blobs:
            self.put(key, value)

    def result_of(self, step: Callable[[Inputs], T], inputs: Inputs, shape: type[T]) -> T:
        """This is render's `Keep`."""
        key = f"{step.__name__} {fingerprint(step.__module__, inputs)}"
        if key not in self:
            self.put(key, encode(step(inputs)))
        return self.load(key, shape)

    def save(self) -> None:
        """Drops what this build did not need, so that the cache stays the size of the site's input."""
        if self.file:
            unneeded = ((key,) for key, is_needed in self._needed.items() if not is_needed)
            self._db.executemany("DELETE FROM blobs WHERE key = ?", unneeded)
            self._db.commit()

    def close(self) -> None:
        self._db.close()


def with_store(file: Path | None, work: Callable[[Store], T]) -> T:
    """Does the work with a store. If the cache proves damaged, it is deleted and the work starts over."""
    store = Store(file)
    try:
        return work(store)
    except (Damaged, sqlite3.Error) as error:
        _fail_if_out_of_room(error, store)
        if not (store.file and store.is_warm):  # no earlier build left anything to blame
            raise
    finally:
        store.close()
    _remove(store.file)
    was_removed = not store.file.exists()
    return with_store(file if was_removed else None, work)


@contextmanager
def temporary_store() -> Iterator[Store]:
    store = Store(None)
    try:
        yield store
    except sqlite3.Error as error:
        _fail_if_out_of_room(error, store)
        raise
    finally:
        store.close()


def _fail_if_out_of_room(error: Exception, store: Store) -> None:
    name = _error_name(error)
    if store.file and name.startswith(_OUT_OF_ROOM):
        raise PullbookError(
            f"cannot write to {store.file.parent}: the disk is full or failing. Free some space"
        ) from None
    # SQLite makes a temporary file only when the data outgrows its memory, so that too can fail late.
    if not store.file and name.startswith((*_OUT_OF_ROOM, "SQLITE_CANTOPEN")):
        raise TemporaryFolderFull from None


def _error_name(error: Exception) -> str:
    """Such as SQLITE_FULL. Empty for an error that SQLite itself did not report."""
    return getattr(error, "sqlite_errorname", "")


def _checksum(key: str, value: bytes) -> int:
    """Covers the key too, so that a sound value under the wrong key fails."""
    seed = xxhash.xxh3_64_intdigest(key.encode())
    return xxhash.xxh3_64_intdigest(value, seed) >> 1  # SQLite has no unsigned integers


def _make_cache_folder(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_text("*\n")
        (folder / CACHE_TAG).write_text("Signature: 8a477f597d28d172789f06886806bc55\n")


def _is_from_this_version(file: Path) -> bool:
    if file.is_symlink():
        return False
    db = sqlite3.connect(file, timeout=0)
    try:
        schema = [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master") if sql]
        if schema != [_TABLE]:
            return False
        keys = [key for (key,) in db.execute("SELECT key FROM blobs")]  # all, to see that they can be read
        return code_version() in keys
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if _error_name(error) == "SQLITE_BUSY":  # another build has it
            raise
        return False
    finally:
        db.close()


def _remove(file: Path) -> None:
    for each in (file, file.with_name(f"{file.name}-journal")):
        with suppress(OSError):
            each.unlink()
