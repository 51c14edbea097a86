"""Pass 1: reads every dump, stores its items whole, and keeps a small index of where they are."""

import io
import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from sys import intern

from pullbook import limits
from pullbook.console import Advance, Reporter
from pullbook.errors import Unreadable
from pullbook.hashing import digest, digest_of_stream, encode
from pullbook.merge.parts import Found, Part, part_of
from pullbook.model.items import Repository
from pullbook.model.record import Record
from pullbook.model.sources import File, Notice
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers
from pullbook.read import NotADump, archives, read_dump
from pullbook.read.finding import find_files, plain_name, was_meant_as_dump

_SETTLED_NS = 2 * 10**9  # a file changed more recently could change again within the same clock tick
_KNOWN_FILES = "known files"


class Contents(Record):
    """What reading one file gave. It depends on the file's bytes alone, so their hash is its key."""

    parts: list[Part] = []
    repositories: list[Repository] = []
    warnings: list[str] = []
    is_stranger: bool = False  # no dump at all
    members: "list[tuple[str, str]] | None" = None  # of an archive: name and key


@dataclass
class Scan:
    found: list[Found] = field(default_factory=list)
    repositories: list[tuple[File, Repository]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    files_read: int = 0
    files_skipped: int = 0


def scan(paths: list[str], store: Store, workers: Workers, console: Reporter) -> Scan:
    result = Scan()
    files = find_files(paths, result.notices)
    known = store.load(_KNOWN_FILES, dict[str, str]) if _KNOWN_FILES in store else {}
    keys: dict[str, str] = {}
    with console.progress("Reading dumps", len(files)) as advance:
        waiting: deque[File | None] = deque()
        tasks = _unread(files, known, keys, waiting, store, advance)
        for key, blobs in workers.map(_read, tasks, weight=lambda task: task[1]):
            store.put_all(blobs)
            if file := waiting.popleft():
                keys[file.path] = key
                advance(1)
    for file in files:
        _gather(result, file, keys[file.path], store)
    settled = time.time_ns() - _SETTLED_NS
    lasting = [file for file in files if file.signature and file.changed_ns < settled]
    seen = {_identity(file): keys[file.path] for file in lasting if keys[file.path].startswith("file ")}
    if seen != known:
        store.put(_KNOWN_FILES, encode(seen))
    return result


def _identity(file: File) -> str:
    return f"{file.signature} {plain_name(file.path)}"


def _unread(
    files: list[File],
    known: dict[str, str],
    keys: dict[str, str],
    waiting: deque[File | None],
    store: Store,
    advance: Advance,
) -> Iterator[tuple[str | bytes, int]]:
    """The paths and archive members that the store does not have yet, with their sizes."""
    for file in files:
        key = known.get(_identity(file))
        if key is None or key not in store:
            try:
                key = yield from _open(file, waiting, store)
            except OSError as error:
                key = _store_refusal(store, _cannot_open(error))
        if key:
            keys[file.path] = key
            advance(1)


def _open(
    file: File, waiting: deque[File | None], store: Store
) -> Generator[tuple[str | bytes, int], None, str]:
    """Returns the file's key, unless a worker is to find it out."""
    with open(file.path, "rb") as opened:
        stream = opened if file.signature else io.BytesIO(opened.read(limits.FILE_BYTES + 1))
        is_archive = archives.is_archive(stream.read(archives.HEAD_BYTES))
        size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        if size > limits.FILE_BYTES and not is_archive:
            return _store_refusal(store, archives.TOO_LARGE)
        key = ""
        if store.is_warm or is_archive:
            key = f"file {digest_of_stream(stream)}"
            stream.seek(0)
        if key in store:
            return key
        if not is_archive:
            waiting.append(file)
            yield file.path if file.signature else stream.read(), size
            return ""
        members = []
        for name, data in archives.members(stream, size):
            if isinstance(data, Unreadable):
                members.append((name, _store_refusal(store, str(data))))
                continue
            members.append((name, f"file {digest(data)}"))
            if members[-1][1] not in store:
                waiting.append(None)
                yield data, len(data)
        store.put(key, encode(Contents(members=sorted(members))))
        return key


def _cannot_open(error: OSError) -> str:
    return f"it cannot be read ({error.strerror}). Check its permissions"


def _refusal(text: str) -> tuple[str, bytes]:
    return f"refusal {digest(text.encode())}", encode(
        Contents(warnings=[text], is_stranger=text == archives.TOO_LARGE)
    )


def _store_refusal(store: Store, text: str) -> str:
    key, contents = _refusal(plain_name(text))
    store.put(key, contents)
    return key


def _read(task: tuple[str | bytes, int]) -> tuple[str, list[tuple[str, bytes]]]:
    data = task[0]
    if isinstance(data, str):
        try:
            with open(data, "rb") as stream:
                data = stream.read()
        except OSError as error:
            refusal = _refusal(_cannot_open(error))
            return refusal[0], [refusal]
    key, blobs = f"file {digest(data)}", []
    try:
        reading = read_dump(data)
        contents = Contents([], reading.repositories, reading.warnings)
        for item in reading.items:
            part, blob = part_of(item)
            contents.parts.append(part)
            blobs.append((part.key, blob))
    except Unreadable as problem:
        contents = Contents(warnings=[str(problem)], is_stranger=isinstance(problem, NotADump))
    return key, [*blobs, (key, encode(contents))]


def _gather(result: Scan, file: File, key: str, store: Store) -> None:
    contents = store.load(key, Contents)
    for name, member in contents.members or ():
        inner = File(f"{file.path}/{name}", f"{file.name}/{name}") if name else file
        _gather(result, inner, member, store)
    if contents.is_stranger and not was_meant_as_dump(file):
        return
    for part in contents.parts:
        store.keep(part.key)
        part.format, part.host, part.repo = (
            part.format,
            intern(part.host),
            part.repo and intern(part.repo),
        )
    result.found += [Found(part, file) for part in contents.parts]
    result.repositories += [(file, repository) for repository in contents.repositories]
    names = {part.repo for part in contents.parts}
    result.notices += [
        Notice(file, text, names.copy().pop() if len(names) == 1 else None) for text in contents.warnings
    ]
    if contents.parts or contents.repositories:
        result.files_read += 1
    elif contents.warnings:
        result.files_skipped += 1
