"""The output folder. Only files that pullbook recorded writing are ever replaced or deleted."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.hashing import signature
from pullbook.model.sources import MANIFEST

_SCRATCH = ".pullbook.tmp"
_STAGE = f"{_SCRATCH}/new"
_HEADING = "# pullbook generated the files below. It replaces and deletes these, and no others."

Standing = Literal["recorded", "new", "staged"]


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """All or nothing."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as stream:
            stream.writelines(chunks)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_page(root: str, path: str, data: bytes, standing: Standing) -> tuple[str, bool]:
    """Leaves an equal file alone. Returns the file's signature, and whether it was written."""
    if standing == "staged":
        with open(f"{root}/{_STAGE}/{path}", "wb") as stream:
            stream.write(data)
            stream.flush()
            return signature(os.fstat(stream.fileno())), True
    target = f"{root}/{path}"
    if standing == "recorded":
        with suppress(OSError), open(target, "rb") as stream:
            if stream.read(len(data) + 1) == data and not os.path.islink(target):
                return signature(os.fstat(stream.fileno())), False
    temporary = f"{root}/{_SCRATCH}/{os.getpid()}"
    with open(temporary, "wb") as stream:
        stream.write(data)
    os.replace(temporary, target)
    return signature(os.stat(target)), True


class Output:
    def __init__(self, root: str) -> None:
        self.root = root
        self._recorded: set[str] = set()
        self.removed = 0
        self._staged: set[str] = set()

    def standing(self, path: str) -> Standing:
        return "staged" if self._is_staged(path) else "recorded" if path in self._recorded else "new"

    def _is_staged(self, path: str) -> bool:
        """A new top-level folder is filled out of sight and moved in whole, which spares moving each file."""
        return path.partition("/")[0] in self._staged

    @contextmanager
    def holding(self, paths: list[str], console: Reporter) -> Iterator[None]:
        """Makes room for these files; once they are written, removes what is stale."""
        try:
            os.makedirs(self.root, exist_ok=True)
            with _locked(self.root, console):
                self._recorded = self._read_manifest()
                stale = self._recorded.difference(paths)
                self._prepare(paths, stale)
                try:
                    yield
                    for folder in os.listdir(f"{self.root}/{_STAGE}"):
                        os.rename(f"{self.root}/{_STAGE}/{folder}", f"{self.root}/{folder}")
                    self._remove(stale)
                    if stale:
                        self._write_manifest(paths)
                finally:
                    shutil.rmtree(Path(self.root, _SCRATCH), ignore_errors=True)
        except OSError as error:
            raise PullbookError(
                f"cannot write the site to {self.root}: {error.strerror}. No page is half-written. "
                "Check the path, its permissions and the free space, then build again"
            ) from None

    def _prepare(self, paths: list[str], stale: set[str]) -> None:
        folders = _folders_of(paths)
        # Where case does not matter, a file renamed only in case is in its successor's way.
        wanted = {path.lower() for path in paths} if stale else set()
        respelled = {path for path in stale if path.lower() in wanted}
        ours = {path.lower() for path in respelled}
        for folder in folders:
            full = f"{self.root}/{folder}"
            if os.path.islink(full) or (os.path.lexists(full) and not os.path.isdir(full)):
                raise self._clash(folder)
        tops = (folder for folder in folders if "/" not in folder)
        self._staged = {folder for folder in tops if not os.path.lexists(f"{self.root}/{folder}")}
        for path in paths:
            is_free = path in self._recorded or self._is_staged(path) or path.lower() in ours
            if not is_free and os.path.lexists(f"{self.root}/{path}"):
                raise self._clash(path)
        shutil.rmtree(Path(self.root, _SCRATCH), ignore_errors=True)
        for folder in (_SCRATCH, _STAGE):
            Path(self.root, folder).mkdir()
        # Recorded before they are written, so that a killed build leaves no file unclaimed.
        if not self._recorded.issuperset(paths):
            self._write_manifest([*paths, *stale])
        self._remove(respelled)
        stale -= respelled
        for folder in folders:
            os.makedirs(
                os.path.join(self.root, _STAGE if self._is_staged(folder) else "", folder), exist_ok=True
            )
        if respelled:
            self._write_manifest([*paths, *stale])

    def _clash(self, path: str) -> PullbookError:
        return PullbookError(
            f"{os.path.join(self.root, path)} is in the way, and pullbook has no record of writing it. "
            "Move it, or choose another folder with -o"
        )

    def _read_manifest(self) -> set[str]:
        try:
            lines = Path(self.root, MANIFEST).read_text("utf-8", "replace").splitlines()
        except FileNotFoundError:
            return set()
        if lines[:1] != [_HEADING]:
            raise self._clash(MANIFEST)
        return set(lines[1:])

    def _write_manifest(self, paths: list[str]) -> None:
        write_page(self.root, MANIFEST, "\n".join([_HEADING, *sorted(paths), ""]).encode(), "new")

    def _remove(self, paths: set[str]) -> None:
        root = Path(self.root).resolve()
        # The list is a plain file that anyone may have edited.
        inside = [
            path
            for path in paths
            if _is_plain(path) and (root / path).parent.resolve() == (root / path).parent
        ]
        for path in inside:
            if not (root / path).is_dir():
                with suppress(FileNotFoundError, NotADirectoryError):
                    (root / path).unlink()
                    self.removed += 1
        for folder in reversed(_folders_of(inside)):
            with suppress(OSError):
                (root / folder).rmdir()


def _is_plain(path: str) -> bool:
    return not any(mark in path for mark in "\\:\0") and all(
        part and part[0] != "." for part in path.split("/")
    )


def _folders_of(paths: list[str]) -> list[str]:
    """Parents first."""
    folders = {path.rpartition("/")[0] for path in paths}
    for folder in list(folders):
        while folder := folder.rpartition("/")[0]:
            folders.add(folder)
    return sorted(folders - {""})


@contextmanager
def _locked(root: str, console: Reporter) -> Iterator[None]:
    """The system drops the lock with the process, so a killed build leaves none behind."""
    waiting = f"Another build is writing to {root}; waiting for it."
    if sys.platform == "win32":
        flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        while True:
            try:
                handle = os.open(os.path.join(root, ".pullbook-lock.tmp"), flags)
                break
            except FileExistsError:
                if waiting:
                    console.info(waiting)
                waiting = ""
                time.sleep(0.2)
    else:
        import fcntl

        handle = os.open(root, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            console.info(waiting)
            fcntl.flock(handle, fcntl.LOCK_EX)
        except OSError:
            pass  # some network file systems have no locks
    try:
        yield
    finally:
        os.close(handle)
