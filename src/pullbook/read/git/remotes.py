"""A clone's remotes, and which repository on which host an address stands for."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pullbook.read.git.clone import Clone

# git@github.com:acme/widget.git, https://github.com/acme/widget/ or ssh://git@host:22/acme/widget
_NETWORK_URL = re.compile(
    r"(?:(?!file:)[\w+]+://(?:[^/]*@)?(?P<host>[^/:]+)(?::[0-9]*)?/|(?:[^/]*@)?(?P<ssh_host>[^/:]{2,}):(?!//))"
    r"(?P<path>.*)"
)
_REPO_AT_END = re.compile(r"(?:^|/)(?P<repo>[\w.-]+/[\w.-]+)$")
_URL_KEY = re.compile(r"remote\.(?P<name>.+)\.url")
_ALL_BRANCHES = re.compile(r"\+?refs/(?:heads/)?\*:")
_LIKELIEST_REMOTES = ("upstream", "origin")


class Address(NamedTuple):
    """Equal for the spellings of one URL: git drops the user and the ".git" when it records a fetch."""

    host: str  # empty for a folder on this machine
    path: str

    @classmethod
    def parse(cls, url: str) -> "Address":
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
    address: Address  # as it is written
    rewritten: Address  # after git's `insteadOf`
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
            address=Address.parse(values[f"remote.{name}.url"][0]),
            rewritten=Address.parse(clone.ask("ls-remote", "--get-url", "--", name).strip()),
            fetches_all_branches=not fetched or any(map(_ALL_BRANCHES.match, fetched)),
            fetches_tags=values[f"remote.{name}.tagopt"][-1:] != ["--no-tags"],
            is_mirror="+refs/*:refs/*" in fetched,
        )
        remotes.append(remote)
    return remotes


def _likeliest_first(remote: str) -> tuple[int, str]:
    is_usual = remote in _LIKELIEST_REMOTES
    return _LIKELIEST_REMOTES.index(remote) if is_usual else len(_LIKELIEST_REMOTES), remote
