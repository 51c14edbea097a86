"""Runs git on a clone, but never writes to it, reaches the network, or runs a program that it names.

A clone's own configuration can make git do all three, so every other module asks git through `Clone`.
"""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pullbook.console import Reporter
from pullbook.errors import PullbookError, TemporaryFolderFull

_OLDEST_GIT = (2, 32)  # the first that GIT_CONFIG_GLOBAL keeps from reading the user's settings
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # none
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_WITHOUT_CONFIGURATION = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_ATTR_NOSYSTEM": "1",
}
# git goes on without such a ref. A remote's HEAD is spared: it dangles once its branch is renamed.
_BROKEN_REF = re.compile(rb"^warning: ignoring broken ref (?!\S*/HEAD\s)(?P<name>\S+)", re.MULTILINE)


class GitFailed(PullbookError):
    """Its text is what git said."""


class Unusable(PullbookError):
    """The clone cannot give true answers."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}, so it is not used. {remedy}")


class Clone:
    """Only the names of refs and remotes are asked of the clone itself.

    Objects are read through an empty repository that borrows them, so none of its configuration applies.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        if not os.path.isdir(path):
            raise PullbookError(f"{path} is no folder that can be opened. Give --git the path of a clone")
        _check_version()
        try:
            answers = self.ask(
                "rev-parse", "--is-bare-repository", "--is-shallow-repository", "--show-object-format"
            )
            git_folder = self.ask("rev-parse", "--git-common-dir").removesuffix("\n")
        except GitFailed as error:
            remedy = _remedy(str(error), path)
            raise PullbookError(f"{path} is not a clone that git can read ({error}). {remedy}") from None
        bare, shallow, self._object_format = answers.split()
        self.is_bare = bare == "true"
        self.is_shallow = shallow == "true"
        self.git_folder = Path(path, git_folder).resolve()
        self._objects = (self.git_folder / "objects").resolve()

    def work_tree(self) -> Path | None:
        """The top of its checked-out files."""
        if self.ask("rev-parse", "--is-inside-work-tree").strip() != "true":
            return None
        return Path(self.ask("rev-parse", "--show-toplevel").removesuffix("\n")).resolve()

    def ask(self, *arguments: str) -> str:
        # These say whom git trusts, as `safe.directory` does in a container.
        settings = {name: value for name, value in os.environ.items() if name.startswith("GIT_CONFIG_")}
        return os.fsdecode(_git(["-C", self.path, *arguments], settings, b""))

    def read(self, *arguments: str, lines: Iterable[str] = (), data: bytes = b"") -> bytes:
        """Runs a command on the clone's objects, with `lines` or `data` as its input. It has no refs."""
        with _empty_repository(self._object_format) as folder:
            borrowing = {"GIT_DIR": folder, "GIT_OBJECT_DIRECTORY": str(self._objects)}
            given = data or "".join(f"{line}\n" for line in lines).encode()
            return _git(["-C", folder, *arguments], borrowing | _WITHOUT_CONFIGURATION, given)

    def objects(self, hashes: Iterable[str]) -> Iterator[tuple[str, str, bytes]]:
        """The hash, kind and content of each that the clone has."""
        output = self.read("cat-file", "--batch", lines=hashes)
        start = 0
        while start < len(output):
            end = output.index(b"\n", start) + 1
            sha, kind, *size = output[start:end].decode().split()
            start = end + int(size[0]) + 1 if size else end
            if size:
                yield sha, kind, output[end : start - 1]

    def file(self, commit: str, path: str) -> bytes | None:
        """None if the commit has no such file."""
        found = self.read("ls-tree", commit, "--", path).split()
        return self.read("cat-file", "blob", found[2].decode()) if found[1:2] == [b"blob"] else None


@contextmanager
def unless_unusable(clone: Clone, console: Reporter) -> Iterator[None]:
    """Ends the block with a warning if the clone turns out to be of no use."""
    try:
        yield
    except GitFailed as error:
        console.warn(f"{clone.path}: git cannot read it ({error}), so it is not used. Clone it again.")
    except Unusable as problem:
        console.warn(f"{clone.path}: {problem}.")


def readable_name(name: str) -> str:
    """The name of a ref or a file is bytes, which need not be UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def unquoted_name(name: bytes) -> str:
    """git writes an unusual name as C would."""
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return name.decode(errors="replace")


def _check_version() -> None:
    found = re.search(r"([0-9]+)\.([0-9]+)", _git(["--version"], {}, b"").decode(errors="replace"))
    if found and (int(found[1]), int(found[2])) < _OLDEST_GIT:
        oldest = ".".join(map(str, _OLDEST_GIT))
        raise PullbookError(
            f"reading a clone needs git {oldest} or later, and this is {found[0]}. "
            "Upgrade git, or leave out --git"
        )


def _remedy(complaint: str, path: str) -> str:
    if "safe.bareRepository" in complaint:
        return (
            "Give a clone that is not bare, or allow bare ones for this command with "
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.bareRepository GIT_CONFIG_VALUE_0=all"
        )
    if "dubious ownership" in complaint or "unsafe repository" in complaint:
        folder = shlex.quote(os.path.realpath(path))
        return f"If you trust its owner, run `git config --global --add safe.directory {folder}`"
    return "Check its permissions, or make one with `git clone`"


@contextmanager
def _empty_repository(object_format: str) -> Iterator[str]:
    config = f"[core]\nbare = true\nattributesFile = {os.devnull}\n"
    if object_format != "sha1":
        config += f"repositoryformatversion = 1\n[extensions]\nobjectformat = {object_format}\n"
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "refs").mkdir()
            Path(folder, "HEAD").write_text("ref: refs/heads/none\n")
            Path(folder, "config").write_text(config)
            yield folder
    except OSError:
        raise TemporaryFolderFull from None


def _git(arguments: list[str], variables: dict[str, str], given: bytes) -> bytes:
    # In a hook, GIT_DIR and its kin would point at another repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        result = subprocess.run(
            ["git", "--no-pager", *arguments],
            input=given,
            capture_output=True,
            env=inherited | _ENVIRONMENT | variables,
            check=False,
        )
    except FileNotFoundError:
        raise PullbookError("reading a clone needs the git program. Install it, or leave out --git") from None
    except OSError as error:
        raise PullbookError(f"cannot start git: {error.strerror}. Check that `git --version` works") from None
    if result.returncode < 0:  # no fault of the clone, so no caller may go on with less
        raise PullbookError(
            f"git was stopped by signal {-result.returncode}, perhaps for lack of memory. "
            "Run the command again"
        )
    if result.returncode:
        said = result.stderr.decode(errors="replace").splitlines() or [f"status {result.returncode}"]
        complaint = next((line for line in said if line.startswith("fatal: ")), said[0])
        raise GitFailed(complaint.removeprefix("fatal: "))
    if broken := _BROKEN_REF.search(result.stderr):
        raise GitFailed(f"{broken['name'].decode(errors='replace')} is broken")
    return result.stdout
