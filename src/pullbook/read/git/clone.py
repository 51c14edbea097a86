"""Runs git on a clone, but never writes to it, reaches the network, or runs a program that it names."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pullbook.errors import PullbookError

_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # none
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


class GitFailed(PullbookError):
    """Its text is what git said."""


class Clone:
    """Only the names of refs and remotes are asked of the clone itself.

    Objects are read through an empty repository that borrows them, so none of its configuration applies.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        if not Path(path).is_dir():
            raise PullbookError(f"{path} is no folder. Give --git the path of a clone")
        try:
            answers = self.ask(
                "rev-parse", "--is-bare-repository", "--is-shallow-repository", "--show-object-format"
            )
            git_folder = self.ask("rev-parse", "--git-common-dir").removesuffix("\n")
        except GitFailed as error:
            raise PullbookError(
                f"{path} is not a clone that git can read ({error}). Make one with `git clone`"
            ) from None
        bare, shallow, self._object_format = answers.split()
        self.is_bare = bare == "true"
        self.is_shallow = shallow == "true"
        self._objects = Path(path, git_folder, "objects").resolve()

    def ask(self, *arguments: str) -> str:
        return os.fsdecode(_git(["-C", self.path, *arguments], {}, b""))

    def read(self, *arguments: str, lines: Iterable[str] = (), data: bytes = b"") -> bytes:
        """Runs a command on the clone's objects, with `lines` or `data` as its input. It has no refs."""
        with tempfile.TemporaryDirectory() as folder:
            _make_empty_repository(Path(folder), self._object_format)
            borrowing = {"GIT_DIR": folder, "GIT_OBJECT_DIRECTORY": str(self._objects)}
            given = data or "".join(f"{line}\n" for line in lines).encode()
            return _git(["-C", folder, *arguments], borrowing | _WITHOUT_CONFIGURATION, given)


def _make_empty_repository(folder: Path, object_format: str) -> None:
    config = "[core]\nbare = true\n"
    if object_format != "sha1":
        config += f"repositoryformatversion = 1\n[extensions]\nobjectformat = {object_format}\n"
    (folder / "refs").mkdir()
    (folder / "HEAD").write_text("ref: refs/heads/none\n")
    (folder / "config").write_text(config)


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
    if result.returncode:
        complaint = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitFailed(complaint.removeprefix("fatal: "))
    return result.stdout
