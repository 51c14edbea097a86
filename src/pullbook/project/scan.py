"""Reads every dump, stores its items whole, and gives a small index of where they are.

A file is known by the hash of its bytes, so only new and changed files are read.
"""

import io
import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import IO, NamedTuple

from pullbook import limits
from pullbook.console import Advance, Reporter
from pullbook.errors import Unreadable
from pullbook.hashing import digest, digest_of_stream, encode, fingerprint
from pullbook.merge.parts import Found, Part, part_of
from pullbook.merge.privacy import Privacy, other_repos_in, withhold
from pullbook.model.items import Item, Repository
from pullbook.model.record import Record
from pullbook.model.sources import File, Notice
from pullbook.project.store import Store
from pullbook.project.workers import Workers
from pullbook.read.files import archives
from pullbook.read.files.finding import LAST_UPDATE, barren_paths, find_files, plain_name, was_meant_as_dump
from pullbook.read.files.not_dumps import is_only_own_export, starts_own_export
from pullbook.read.formats.other_records import OTHER_FORGES

_SETTLED_NS = 2 * 10**9  # a file changed more recently could change again within the same clock tick
_KNOWN_FILES = "known files"
_OWN_EXPORT = "own export"  # the key of them all, as they are not read
_FILE_PREFIX = "file "  # of a key that is made from a file's bytes


class _StoredMember(NamedTuple):
    """A file in an archive."""

    name: str
    key: str


class FileContents(Record):
    """What reading one file gave. It depends on the file's bytes alone, so their hash is its key."""

    parts: list[Part] = []
    repositories: list[Repository] = []
    warnings: list[str] = []
    private_repos: list[str] = []
    passed_over: dict[str, int] = {}  # how many records of each kind
    is_stranger: bool = False  # no dump at all
    members: list[_StoredMember] = []  # if it is an archive
    time: str | None = None  # if that is all it holds


@dataclass
class Scan:
    found: list[Found] = field(default_factory=list)
    repositories: list[tuple[File, Repository]] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    private_repos: set[str] = field(default_factory=set)
    passed_over: list[tuple[File, dict[str, int]]] = field(default_factory=list)
    last_updates: dict[str, str] = field(default_factory=dict)  # the times that backups noted, by folder
    files_read: int = 0
    files_skipped: int = 0


class _Task(Record):
    """A dump for a worker to read."""

    source: str | bytes  # a path, or the bytes themselves if they came from a pipe or an archive
    size: int
    path: str | None  # None for a member of an archive


class _Result(Record):
    """What to store about one dump."""

    path: str | None  # None for a member of an archive
    key: str  # of its FileContents
    blobs: dict[str, bytes]  # its FileContents and its parts, by key


class ReadFiles(NamedTuple):
    """The files under some paths, all of whose FileContents are in the store."""

    paths: list[str]
    files: list[File]
    keys: dict[str, str]  # by path
    notices: list[Notice]  # about folders and links

    def fingerprint(self) -> str:
        """Of all that `scan` reads, so without the files' times."""
        files = [(os.fsencode(file.path), file.name, file.named, self.keys[file.path]) for file in self.files]
        notices = [(os.fsencode(notice.file.path), notice.text) for notice in self.notices]
        return fingerprint(list(map(os.fsencode, self.paths)), files, notices)


def read_files(
    paths: list[str], clones: list[str], store: Store, workers: Workers, console: Reporter
) -> ReadFiles:
    notices: list[Notice] = []
    files = find_files(paths, notices, clones)
    known = store.load(_KNOWN_FILES, dict[str, str]) if _KNOWN_FILES in store else {}
    keys = {file.path: known[file.signature] for file in files if file.signature in known}
    unknown = [file for file in files if file.path not in keys]

    with console.progress("Reading dumps", len(unknown)) as advance:
        intake = _Intake(store, advance)
        for result in workers.map(_read, intake.tasks(unknown), weight=lambda task: task.size):
            intake.add(result)
    keys |= intake.keys

    now_known = _worth_remembering(files, keys)
    with store.step("files"):  # their contents are kept by the step that collects them
        store.keep(_KNOWN_FILES)
        if now_known != known:
            store.put(_KNOWN_FILES, encode(now_known))
    return ReadFiles(paths, files, keys, notices)


def scan(read: ReadFiles, store: Store, console: Reporter) -> Scan:
    scanned = Scan(notices=list(read.notices))
    contents = store.load_all((read.keys[file.path] for file in read.files), FileContents)
    fruitful = [file for file in read.files if _gather(scanned, file, next(contents), store)]
    foreign = _report_other_forges(scanned)
    _report_other_records(scanned, console)
    if scanned.found:  # or else the command fails, and says why
        warned_of = [notice.file for notice in scanned.notices]
        scanned.notices += barren_paths(read.paths, [*fruitful, *foreign, *warned_of])
    _withhold_private_references(scanned, store)
    return scanned


def _report_other_forges(scanned: Scan) -> list[File]:
    """One warning for all of their files, which it returns."""
    files = [file for file, counts in scanned.passed_over if counts.keys() & OTHER_FORGES]
    if files:
        forges = [name for name in OTHER_FORGES if any(name in counts for _, counts in scanned.passed_over)]
        others = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        text = (
            f"passed over the records from {' and from '.join(forges)} in this file{others}. "
            "pullbook reads only GitHub's, so leave these out"
        )
        scanned.notices.append(Notice(files[0], text))
    return files


def _report_other_records(scanned: Scan, console: Reporter) -> None:
    """One line, and no warning: a backup has these beside its items, and nothing is wrong with it."""
    totals: Counter[str] = Counter()
    for _, counts in scanned.passed_over:
        totals.update({kind: count for kind, count in counts.items() if kind not in OTHER_FORGES})
    if totals:
        listed = ", ".join(f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in sorted(totals.items()))
        console.info(f"Passed over what is no pull request or issue: {listed}.")


def _withhold_private_references(scanned: Scan, store: Store) -> None:
    """Replaces each part that points to a private repository, so that no later stage can show it."""
    parts = [each.part for each in scanned.found]
    repositories = [facts for _, facts in scanned.repositories]
    says_it_is_private = any(part.private for part in parts) or any(facts.private for facts in repositories)
    if not scanned.private_repos and not says_it_is_private:
        return
    privacy = Privacy(parts, repositories, scanned.private_repos)
    for found in scanned.found:
        if repos := privacy.to_withhold(found.part):
            item = store.load(found.part.key, Item)
            withhold(repos, item)
            found.part, blob = part_of(item, other_repos_in(item))
            store.put(found.part.key, blob)


class _Intake:
    """Gets each file's FileContents into the store, and notes under which key."""

    def __init__(self, store: Store, advance: Advance) -> None:
        self.keys: dict[str, str] = {}  # by path
        self._store = store
        self._advance = advance

    def tasks(self, files: list[File]) -> Iterator[_Task]:
        """The dumps that need reading. Files that need none are finished along the way."""
        for file in files:
            try:
                with open(file.path, "rb") as opened:
                    yield from self._tasks_in_file(file, opened)
            except OSError as error:
                self.add(_refusal(file.path, _cannot_open(error)))

    def add(self, result: _Result) -> None:
        self._store.put_all(result.blobs.items())
        if result.path is not None:
            self._finish(result.path, result.key)

    def _finish(self, path: str, key: str) -> None:
        self.keys[path] = key
        self._advance(1)

    def _tasks_in_file(self, file: File, stream: IO[bytes]) -> Iterator[_Task]:
        is_pipe = not file.signature
        if is_pipe:  # it can be read only once
            stream = io.BytesIO(stream.read(limits.FILE_BYTES + 1))
        head = stream.read(archives.HEAD_BYTES)
        size = stream.seek(0, os.SEEK_END)
        stream.seek(0)

        if is_only_own_export(head) or (size > limits.FILE_BYTES and starts_own_export(head)):
            self.add(_Result(file.path, _OWN_EXPORT, {_OWN_EXPORT: encode(FileContents())}))
        elif archives.is_archive(head):
            yield from self._tasks_in_archive(file, stream, size)
        elif size > limits.FILE_BYTES:
            self.add(_refusal(file.path, archives.TOO_LARGE))
        # An empty store cannot have the file, so the hashing is then left to the worker.
        elif self._store.is_warm and (key := _key_of_stream(stream)) in self._store:
            self._finish(file.path, key)
        else:
            yield _Task(stream.read() if is_pipe else file.path, size, file.path)

    def _tasks_in_archive(self, file: File, stream: IO[bytes], size: int) -> Iterator[_Task]:
        archive_key = _key_of_stream(stream)
        if archive_key not in self._store:
            members = []
            for name, content in archives.members(stream, size):
                if isinstance(content, Unreadable):
                    refusal = _refusal(None, str(content))
                    self.add(refusal)
                    key = refusal.key
                else:
                    key = _key_of_bytes(content)
                    if key not in self._store:
                        yield _Task(content, len(content), path=None)
                members.append(_StoredMember(name, key))
            self._store.put(archive_key, encode(FileContents(members=sorted(members))))
        self._finish(file.path, archive_key)


def _read(task: _Task) -> _Result:
    """Runs in a worker."""
    from pullbook.read.detection import NotADump, read_dump  # a command with nothing to read does without
    from pullbook.read.formats.backups import time_in_last_update

    if isinstance(task.source, bytes):
        data = task.source
    else:
        try:
            with open(task.source, "rb") as stream:
                data = stream.read()
        except OSError as error:
            return _refusal(task.path, _cannot_open(error))

    blobs = {}
    try:
        reading = read_dump(data)
        contents = FileContents(
            repositories=reading.repositories,
            warnings=reading.warnings,
            private_repos=reading.private_repos,
            passed_over=dict(Counter(reading.passed_over)),
        )
        for item in reading.items:
            part, blob = part_of(item, other_repos_in(item))
            contents.parts.append(part)
            blobs[part.key] = blob
    except Unreadable as problem:
        contents = FileContents(warnings=[str(problem)], is_stranger=isinstance(problem, NotADump))
        contents.time = time_in_last_update(data)
    key = _key_of_bytes(data)
    blobs[key] = encode(contents)
    return _Result(task.path, key, blobs)


def _refusal(path: str | None, warning: str) -> _Result:
    """Stands in for a file whose bytes cannot be had, so the warning makes its key."""
    warning = plain_name(warning)
    key = f"refusal {digest(warning.encode())}"
    contents = FileContents(warnings=[warning], is_stranger=warning == archives.TOO_LARGE)
    return _Result(path, key, {key: encode(contents)})


def _cannot_open(error: OSError) -> str:
    return f"it cannot be read ({error.strerror}). Check its permissions"


def _key_of_bytes(data: bytes) -> str:
    return _FILE_PREFIX + digest(data)


def _key_of_stream(stream: IO[bytes]) -> str:
    """Leaves the stream at its start."""
    key = _FILE_PREFIX + digest_of_stream(stream)
    stream.seek(0)
    return key


def _gather(scanned: Scan, file: File, contents: FileContents, store: Store) -> bool:
    """Adds a file's contents to the scan, with those of its members if it is an archive.

    Returns whether the file gave what it was there for.
    """
    members = [
        _gather(scanned, _file_inside(file, each.name), store.load(each.key, FileContents), store)
        for each in contents.members
    ]
    if contents.time and os.path.basename(file.path) == LAST_UPDATE:
        scanned.last_updates[file.folder] = contents.time
        return file.named
    if contents.is_stranger and not was_meant_as_dump(file):
        return False

    for part in contents.parts:
        store.keep(part.key)
        # Most parts repeat these names, and sharing them saves memory.
        part.host = intern(part.host)
        part.repo = part.repo and intern(part.repo)
        part.accounts = tuple(map(intern, part.accounts))
        scanned.found.append(Found(part, file))
    scanned.repositories += [(file, repository) for repository in contents.repositories]
    scanned.private_repos.update(contents.private_repos)
    if contents.passed_over:
        scanned.passed_over.append((file, contents.passed_over))

    repos = {part.repo for part in contents.parts}
    only_repo = repos.pop() if len(repos) == 1 else None
    scanned.notices += [Notice(file, warning, only_repo) for warning in contents.warnings]
    if contents.parts or contents.repositories:
        scanned.files_read += 1
    elif contents.warnings or contents.passed_over.keys() & OTHER_FORGES:
        scanned.files_skipped += 1
    # A backup's labels and its state file outlast its items. Only a fetch shows that there are none.
    has_repository = any(
        file.named or each.releases or (each.name and each.synced_at) for each in contents.repositories
    )
    return bool(contents.parts) or has_repository or any(members)


def _file_inside(archive: File, name: str) -> File:
    if not name:  # a single compressed file, or a refusal of the whole archive
        return archive
    return File(f"{archive.path}/{name}", f"{archive.name}/{name}")


def _worth_remembering(files: list[File], keys: dict[str, str]) -> dict[str, str]:
    """The keys, by signature, of the files that the next command need not open if they look the same."""
    settled_before = time.time_ns() - _SETTLED_NS
    known = {}
    for file in files:
        key = keys[file.path]
        is_settled = bool(file.signature) and file.changed_ns < settled_before
        if is_settled and key.startswith(_FILE_PREFIX):  # a refused file gets another try
            known[file.signature] = key
    return known
