"""What git has noted in a clone's folder about where its refs came from.

No command prints these files whole. Their formats are in gitrepository-layout(5) and git-fetch(1).
Refs are given as hashes by their whole name, such as refs/tags/v1.0.
"""

import os
import re
from collections import defaultdict
from pathlib import Path

from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.remotes import Address

_PACKED = re.compile(r"^(?P<sha>[0-9a-f]+) (?P<name>refs/\S+)$", re.MULTILINE)
_FETCHED = re.compile(
    r"^(?P<sha>[0-9a-f]+)\t[^\t]*\t(?:(?P<kind>[a-z -]*)'(?P<name>\S+)' of )?(?P<url>.+)$", re.MULTILINE
)
_FOLDER_OF_KIND = {"branch ": "refs/heads/", "tag ": "refs/tags/"}
_CLONED = re.compile(r"\tclone: from (?P<url>.+)")
_MADE_A_COMMIT = re.compile(r"\t(?:commit|cherry-pick|revert|rebase|am|merge|pull)\b(?!.*: Fast-forward)")


class Traces:
    def __init__(self, clone: Clone) -> None:
        self._folder = clone.git_folder
        self._worktrees = [self._folder, *sorted(self._folder.glob("worktrees/*"))]
        # `git clone` packs every ref that it receives. Later ones are files of their own until `git gc`.
        self.packed = {each["name"]: each["sha"] for each in _PACKED.finditer(self._text("packed-refs"))}
        self.is_reftable = (self._folder / "reftable").is_dir()  # that format packs nothing, and has no logs/

    def last_fetched(self) -> dict[Address, dict[str, str]]:
        """The branches and tags that the last fetch saw, by where it saw them and under their names there."""
        seen: dict[Address, dict[str, str]] = defaultdict(dict)
        for folder in reversed(self._worktrees):
            for line in _FETCHED.finditer(self._text(folder / "FETCH_HEAD")):
                refs = seen[Address.parse(line["url"])]
                if line["kind"] in _FOLDER_OF_KIND:
                    refs[_FOLDER_OF_KIND[line["kind"]] + line["name"]] = line["sha"]
        return seen

    def cloned_from(self) -> Address | None:
        """None once the reflog has expired, and in a bare clone, which keeps none."""
        found = _CLONED.search(self._text("logs/HEAD"))
        return Address.parse(found["url"]) if found else None

    def has_had_a_remote(self) -> bool:
        """Or may have had. The folder of its branches outlasts a remote's removal."""
        has_traces = any((self._folder / name).exists() for name in ("refs/remotes", "FETCH_HEAD"))
        return has_traces or bool(self.cloned_from()) or self.is_reftable

    def has_own_commits(self) -> bool:
        """Whether anybody has committed here. The last message outlasts the reflog."""
        return any(
            (folder / "COMMIT_EDITMSG").exists() or _MADE_A_COMMIT.search(self._text(folder / "logs/HEAD"))
            for folder in self._worktrees
        )

    def is_packed_before(self, head: str) -> bool:
        """`git clone` writes the remote's HEAD just after the packed refs, so a later packing shows."""
        try:
            return (self._folder / "packed-refs").stat().st_mtime <= (self._folder / head).stat().st_mtime
        except OSError:
            return False

    def _text(self, file: str | Path) -> str:
        try:
            return os.fsdecode((self._folder / file).read_bytes())
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise GitFailed(f"{error.filename}: {error.strerror}") from None
