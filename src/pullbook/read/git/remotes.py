"""Gives a clone's remotes, the repository that each stands for, and which refs came from which of them.

`refs` needs that to tell what is published. The last is noted in files of the clone that no command prints
whole; see gitrepository-layout(5) and git-fetch(1). Refs are hashes by their whole name, such as
refs/tags/v1.0.
"""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pullbook.read.git.clone import Clone, GitFailed

# git@github.com:acme/widget.git, https://github.com/acme/widget/ or ssh://git@host:22/acme/widget
_NETWORK_URL = re.compile(
    r"(?:(?!file:)[\w+]+://(?:[^/]*@)?(?P<host>[^/:]+)(?::[0-9]*)?/|(?:[^/]*@)?(?P<ssh_host>[^/:]{2,}):(?!//))"
    r"(?P<path>.*)"
)
_REPO_AT_END = re.compile(r"(?:^|/)(?P<repo>[\w.-]+/[\w.-]+)$")
_URL_KEY = re.compile(r"remote\.(?P<name>.+)\.url")
_ALL_BRANCHES = re.compile(r"\+?refs/(?:heads/)?\*:")
_LIKELIEST_REMOTES = ("upstream", "origin")


_PACKED = re.compile(r"^(?P<sha>[0-9a-f]+) (?P<name>refs/\S+)$", re.MULTILINE)
_FETCHED = re.compile(
    r"^(?P<sha>[0-9a-f]+)\t[^\t]*\t(?:(?P<kind>[a-z -]*)'(?P<name>\S+)' of )?(?P<url>.+)$", re.MULTILINE
)
_FOLDER_OF_KIND = {"branch ": "refs/heads/", "tag ": "refs/tags/"}
_CLONED = re.compile(r"\tclone: from (?P<url>.+)")
_MADE_A_COMMIT = re.compile(r"\t(?:commit|cherry-pick|revert|rebase|am|merge|pull)\b(?!.*: Fast-forward)")


class RemoteUrl(NamedTuple):
    """Equal for the spellings of one URL: git drops the user and the ".git" when it records a fetch."""

    host: str  # empty for a folder on this machine
    path: str

    @classmethod
    def parse(cls, url: str) -> "RemoteUrl":
        if found := _NETWORK_URL.fullmatch(url):
            host, path = found["host"] or found["ssh_host"], found["path"].lstrip("/")
        else:
            host, path = "", unquote(url.removeprefix("file://")) if url.startswith("file://") else url
        return cls(host.lower(), path.rstrip("/").removesuffix(".git").rstrip("/"))

    @property
    def repo(self) -> str:
        """OWNER/REPO; empty if it names none."""
        found = _REPO_AT_END.search(self.path)
        return found["repo"] if found else ""

    def is_on(self, host: str) -> bool:
        """Also as ssh.github.com, or as an SSH alias such as github.com-work."""
        return bool(re.fullmatch(rf"(?:ssh\.|www\.)?{re.escape(host.lower())}(?:[-_][\w-]+)?", self.host))


class Remote(NamedTuple):
    name: str
    address: RemoteUrl  # as it is written
    rewritten: RemoteUrl  # after git's `insteadOf`
    fetches_all_branches: bool
    fetches_tags: bool
    is_mirror: bool

    @property
    def repo(self) -> str:
        return self.address.repo or self.rewritten.repo

    def folder(self, clone: Clone) -> Path | None:
        """The repository on this machine that it stands for, if that is still there."""
        spellings = (Path(clone.path, self.rewritten.path + ending) for ending in (".git", ""))
        return None if self.rewritten.host else next(filter(Path.is_dir, spellings), None)


def read_remotes(clone: Clone) -> list[Remote]:
    """The likeliest to be the project's own first."""
    values: dict[str, list[str]] = defaultdict(list)
    for entry in clone.ask("config", "--list", "--null").split("\0"):
        key, _, value = entry.partition("\n")
        values[key].append(value)
    names = [found["name"] for found in map(_URL_KEY.fullmatch, values) if found]
    remotes = []
    for name in sorted(names, key=_likeliest_first):
        fetched = values[f"remote.{name}.fetch"]
        remote = Remote(
            name=name,
            address=RemoteUrl.parse(values[f"remote.{name}.url"][0]),
            rewritten=RemoteUrl.parse(clone.ask("ls-remote", "--get-url", "--", name).strip()),
            fetches_all_branches=not fetched or any(map(_ALL_BRANCHES.match, fetched)),
            fetches_tags=values[f"remote.{name}.tagopt"][-1:] != ["--no-tags"],
            is_mirror="+refs/*:refs/*" in fetched,
        )
        remotes.append(remote)
    return remotes


def _likeliest_first(remote: str) -> tuple[int, str]:
    is_usual = remote in _LIKELIEST_REMOTES
    return _LIKELIEST_REMOTES.index(remote) if is_usual else len(_LIKELIEST_REMOTES), remote


class RefOrigins:
    def __init__(self, clone: Clone) -> None:
        self._folder = clone.git_folder
        self._worktrees = [self._folder, *sorted(self._folder.glob("worktrees/*"))]
        # `git clone` packs every ref that it receives. Later ones are files of their own until `git gc`.
        self.packed = {each["name"]: each["sha"] for each in _PACKED.finditer(self._text("packed-refs"))}
        self.is_reftable = (self._folder / "reftable").is_dir()  # that format packs nothing, and has no logs/

    def last_fetched(self) -> dict[RemoteUrl, dict[str, str]]:
        """The branches and tags that the last fetch saw, by where it saw them and under their names there."""
        seen: dict[RemoteUrl, dict[str, str]] = defaultdict(dict)
        for folder in reversed(self._worktrees):
            for line in _FETCHED.finditer(self._text(folder / "FETCH_HEAD")):
                refs = seen[RemoteUrl.parse(line["url"])]
                if line["kind"] in _FOLDER_OF_KIND:
                    refs[_FOLDER_OF_KIND[line["kind"]] + line["name"]] = line["sha"]
        return seen

    def cloned_from(self) -> RemoteUrl | None:
        """None once the reflog has expired, and in a bare clone, which keeps none."""
        found = _CLONED.search(self._text("logs/HEAD"))
        return RemoteUrl.parse(found["url"]) if found else None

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
