"""A clone's remotes, and which of its branches are published."""

import re
from typing import NamedTuple

from pullbook.read.git.clone import Clone

# git@github.com:acme/widget.git, https://github.com/acme/widget/ or ssh://git@host:22/acme/widget
_REMOTE_URL = re.compile(r"[:/](?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/*$")
_LIKELIEST_REMOTES = ("upstream", "origin")


class Refs(NamedTuple):
    """Hashes by name."""

    branches: dict[str, str]
    local_branches: dict[str, str]  # of a clone whose published branches are a remote's
    tags: dict[str, str]
    default_branch: str | None


def remote_repositories(clone: Clone) -> dict[str, str]:
    """OWNER/REPO by the remote's name, the likeliest to be the project's own first."""
    found = {}
    for entry in clone.ask("config", "--list", "--null").split("\0"):
        key, _, url = entry.partition("\n")
        if key.startswith("remote.") and key.endswith(".url") and (repo := _REMOTE_URL.search(url)):
            found[key.removeprefix("remote.").removesuffix(".url")] = repo["repo"]
    return {name: found[name] for name in sorted(found, key=_likeliest_first)}


def _likeliest_first(remote: str) -> tuple[int, str]:
    is_usual = remote in _LIKELIEST_REMOTES
    return _LIKELIEST_REMOTES.index(remote) if is_usual else len(_LIKELIEST_REMOTES), remote


def read_refs(clone: Clone, remote: str | None) -> Refs:
    """`remote` is the one that is known to be the repository, if any."""
    hashes, targets = {}, {}
    listing = clone.ask(
        "for-each-ref",
        "--format=%(objectname) %(refname) %(symref) %(HEAD)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    )
    for line in listing.split("\n")[:-1]:
        sha, name, target, mark = line.split(" ", 3)
        if target:
            targets[name] = target
        else:
            hashes[name] = sha
        if mark == "*":
            targets["HEAD"] = name

    def under(prefix: str) -> dict[str, str]:
        return {
            _as_text(name.removeprefix(prefix)): sha
            for name, sha in hashes.items()
            if name.startswith(prefix)
        }

    own, tags = under("refs/heads/"), under("refs/tags/")
    tracked = sorted(
        {name.split("/")[2] for name in hashes if name.startswith("refs/remotes/")}, key=_likeliest_first
    )
    # A mirror copies its source's remote branches too, which are no sign of what is published.
    if remote not in tracked and (clone.is_bare or not tracked):
        return Refs(own, {}, tags, _as_text(targets.get("HEAD", "").removeprefix("refs/heads/")) or None)
    prefix = f"refs/remotes/{remote if remote in tracked else tracked[0]}/"
    return Refs(
        under(prefix), own, tags, _as_text(targets.get(f"{prefix}HEAD", "").removeprefix(prefix)) or None
    )


def _as_text(name: str) -> str:
    """A ref's name is bytes, which need not be UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
