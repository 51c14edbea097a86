"""The output folder. Only files that pullbook recorded writing are ever replaced or deleted."""

import glob
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.hashing import signature
from pullbook.model.sources import MANIFEST

_SCRATCH = ".pullbook.tmp"
_STAGE = f"{_SCRATCH}/new"
_SECONDS_BETWEEN_TRIES = 0.2

# recorded: an earlier build wrote this file.
# new: none did.
# staged: its whole top-level folder is new, and is filled out of sight. That spares moving each file.
FileStatus = Literal["recorded", "new", "staged"]


class Product(NamedTuple):
    """What a folder is for. A folder serves one, as each removes the files that it does not write."""

    name: str
    heading: str  # of its manifest


SITE = Product("site", "# pullbook generated the files below. It replaces and deletes these, and no others.")
MARKDOWN = Product(
    "Markdown export", "# pullbook exported the files below. It replaces and deletes these, and no others."
)


class OnDisk(NamedTuple):
    signature: str
    was_written: bool


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Writes the whole file, or on any failure leaves the old one as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    with replacing(path) as temporary, temporary.open("wb") as stream:
        stream.writelines(chunks)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the file's place unless something fails."""
    path = Path(os.path.realpath(path))  # a link stays one
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    # A killed run cannot remove its own. That of a run that is still at work changes meanwhile.
    leftovers = {each: _state_of(each) for each in path.parent.glob(f".{glob.escape(path.name)}.[0-9]*.tmp")}
    try:
        temporary.unlink(missing_ok=True)
        yield temporary
        with suppress(OSError):  # the file is new, or its file system has no permissions
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    for leftover, state in leftovers.items():
        if _state_of(leftover) == state:
            with suppress(OSError):
                leftover.unlink()


def _state_of(path: Path) -> str | None:
    try:
        return signature(path.stat())
    except OSError:
        return None


def write_page(root: str, path: str, data: bytes, status: FileStatus) -> OnDisk:
    """Writes a file of the site, unless it has these bytes already. No half-written file ever shows."""
    if status == "staged":
        with open(f"{root}/{_STAGE}/{path}", "wb") as stream:
            stream.write(data)
            stream.flush()
            return OnDisk(signature(os.fstat(stream.fileno())), was_written=True)
    target = f"{root}/{path}"
    if status == "recorded":
        with suppress(OSError), open(target, "rb") as stream:
            if stream.read(len(data) + 1) == data and not os.path.islink(target):
                return OnDisk(signature(os.fstat(stream.fileno())), was_written=False)
    temporary = f"{root}/{_SCRATCH}/{os.getpid()}"
    with open(temporary, "wb") as stream:
        stream.write(data)
    os.replace(temporary, target)
    return OnDisk(signature(os.stat(target)), was_written=True)


class Output:
    def __init__(self, root: str, product: Product = SITE) -> None:
        self.root = root
        self._product = product
        self.removed = 0
        self._recorded: set[str] = set()  # the files in the last build's manifest
        self._staged: set[str] = set()  # top-level folders

    def status_of(self, path: str) -> FileStatus:
        if self._is_staged(path):
            return "staged"
        return "recorded" if path in self._recorded else "new"

    def has_finished(self, paths: Iterable[str]) -> bool:
        """Whether the last build there wrote just these files, and came to its end."""
        try:
            manifest = Path(self.root, MANIFEST).read_bytes()
        except OSError:
            return False
        return manifest == self._manifest(paths) and not os.path.lexists(Path(self.root, _SCRATCH))

    def _is_staged(self, path: str) -> bool:
        top_folder = path.partition("/")[0]
        return top_folder in self._staged

    @contextmanager
    def holding(self, paths: list[str], console: Reporter, spared: Iterable[str] = ()) -> Iterator[None]:
        """Locks the folder and makes room for these files. Once they are written, removes the stale ones.

        The `spared` files are not stale, though they will not be written.
        """
        try:
            os.makedirs(self.root, exist_ok=True)
            with _locked(self.root, console):
                self._recorded = self._read_manifest(paths, console)
                paths = [*paths, *self._recorded.intersection(spared).difference(paths)]
                stale = self._make_room(paths)
                try:
                    yield
                    self._move_staged_folders_in()
                    self._remove(stale)
                    if stale:
                        self._write_manifest(paths)
                finally:
                    self._remove_scratch()
        except OSError as error:
            raise PullbookError(
                f"cannot write the {self._product.name} to {self.root}: {error.strerror}. "
                "No page is half-written. Check the path, its permissions and the free space, then try again"
            ) from None

    def _make_room(self, paths: list[str]) -> set[str]:
        """Returns the stale files that are left to remove."""
        folders = _folders_of(paths)
        top_folders = [folder for folder in folders if "/" not in folder]
        self._staged = {folder for folder in top_folders if not os.path.lexists(f"{self.root}/{folder}")}
        stale = self._recorded.difference(paths)
        # Where case does not matter, a file renamed only in case is in its successor's way, so it goes first.
        respelled = _differing_only_in_case(stale, paths)
        self._refuse_clashes(paths, folders, respelled)

        self._remove_scratch()
        Path(self.root, _SCRATCH).mkdir()
        Path(self.root, _STAGE).mkdir()
        # Recorded before they are written, so that a killed build leaves no file unclaimed.
        if not self._recorded.issuperset(paths):
            self._write_manifest([*paths, *stale])
        if respelled:
            self._remove(respelled)
            stale -= respelled
            self._write_manifest([*paths, *stale])
        for folder in folders:
            parent = f"{self.root}/{_STAGE}" if self._is_staged(folder) else self.root
            os.makedirs(f"{parent}/{folder}", exist_ok=True)
        return stale

    def _refuse_clashes(self, paths: list[str], folders: list[str], respelled: set[str]) -> None:
        for folder in folders:
            full = f"{self.root}/{folder}"
            if os.path.islink(full) or (os.path.lexists(full) and not os.path.isdir(full)):
                raise self._clash(folder)
        about_to_go = {path.lower() for path in respelled}
        for path in paths:
            is_ours = path in self._recorded or self._is_staged(path) or path.lower() in about_to_go
            if not is_ours and os.path.lexists(f"{self.root}/{path}"):
                raise self._clash(path)

    def _move_staged_folders_in(self) -> None:
        for folder in os.listdir(f"{self.root}/{_STAGE}"):
            os.rename(f"{self.root}/{_STAGE}/{folder}", f"{self.root}/{folder}")

    def _remove_scratch(self) -> None:
        shutil.rmtree(Path(self.root, _SCRATCH), ignore_errors=True)

    def _clash(self, path: str) -> PullbookError:
        return PullbookError(
            f"{os.path.join(self.root, path)} is in the way, and pullbook has no record of writing it. "
            "Move it, or choose another folder with -o"
        )

    def _read_manifest(self, paths: list[str], console: Reporter) -> set[str]:
        try:
            lines = Path(self.root, MANIFEST).read_text("utf-8", "replace").strip("\0").splitlines()
        except FileNotFoundError:
            return set()
        if not lines:  # as after a power cut; the file still marks the folder as pullbook's
            console.warn(
                f"{os.path.join(self.root, MANIFEST)} was empty, so pages that are no longer wanted may be "
                f"left over. If {self.root} holds nothing of your own, delete it and run this again."
            )
            self._remove_scratch()
            Path(self.root, _SCRATCH).mkdir()
            self._write_manifest(paths)
            return set(paths)
        product = next((each for each in (SITE, MARKDOWN) if lines[:1] == [each.heading]), None)
        if not product:
            raise self._clash(MANIFEST)
        if product != self._product:
            raise PullbookError(f"{self.root} holds pullbook's {product.name}. Choose another folder with -o")
        return set(lines[1:])

    def _manifest(self, paths: Iterable[str]) -> bytes:
        return ("\n".join([self._product.heading, *sorted(paths)]) + "\n").encode()

    def _write_manifest(self, paths: list[str]) -> None:
        temporary = Path(self.root, _SCRATCH, MANIFEST)
        with temporary.open("wb") as stream:
            stream.write(self._manifest(paths))
            stream.flush()
            os.fsync(stream.fileno())  # pages can be made again after a power cut, and this list cannot
        temporary.replace(Path(self.root, MANIFEST))

    def _remove(self, paths: set[str]) -> None:
        root = Path(self.root).resolve()
        # The manifest is a plain file that anyone may have edited.
        inside = [path for path in paths if _is_safe_to_remove(root, path)]
        for path in inside:
            if not (root / path).is_dir():
                with suppress(FileNotFoundError, NotADirectoryError):
                    (root / path).unlink()
                    self.removed += 1
        for folder in reversed(_folders_of(inside)):
            with suppress(OSError):  # it is not empty
                (root / folder).rmdir()


def _differing_only_in_case(stale: set[str], paths: list[str]) -> set[str]:
    """The stale files that equal one of `paths` if case is ignored."""
    if not stale:
        return set()
    wanted = {path.lower() for path in paths}
    return {path for path in stale if path.lower() in wanted}


def _is_safe_to_remove(root: Path, path: str) -> bool:
    """Whether the path is not hidden, and stays inside the root without passing through a link."""
    if any(mark in path for mark in "\\:\0"):
        return False
    if any(not name or name.startswith(".") for name in path.split("/")):
        return False
    folder = (root / path).parent
    return folder.resolve() == folder


def _folders_of(paths: list[str]) -> list[str]:
    """Every folder on the way to these files, each parent before its children."""
    folders = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return sorted(folders)


@contextmanager
def _locked(root: str, console: Reporter) -> Iterator[None]:
    """The system drops the lock with the process, so a killed build leaves none behind."""
    handle = _lock(root, lambda: console.info(f"Another build is writing to {root}; waiting for it."))
    try:
        yield
    finally:
        os.close(handle)


if sys.platform == "win32":

    def _lock(root: str, say_waiting: Callable[[], None]) -> int:
        """Creates a file that only one process can have, and that Windows deletes when it is closed."""
        file = os.path.join(root, ".pullbook-lock.tmp")
        flags = os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
        with suppress(FileExistsError):
            return os.open(file, flags)
        say_waiting()
        while True:
            time.sleep(_SECONDS_BETWEEN_TRIES)
            with suppress(FileExistsError):
                return os.open(file, flags)

else:
    import fcntl

    def _lock(root: str, say_waiting: Callable[[], None]) -> int:
        """Locks the folder itself."""
        handle = os.open(root, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say_waiting()
            fcntl.flock(handle, fcntl.LOCK_EX)
        except OSError:
            pass  # some network file systems have no locks
        return handle
