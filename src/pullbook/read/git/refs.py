"""A clone's remotes, and which of its branches are published."""

import re
from collections import defaultdict
from typing import NamedTuple

from pullbook.read.git.clone import Clone, Unusable

# git@github.com:acme/widget.git, https://github.com/acme/widget/ or ssh://git@host:22/acme/widget
_REMOTE_URL = re.compile(r"[:/](?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/*$")
_URL_KEY = re.compile(r"remote\.(?P<name>.+)\.url")
_ALL_BRANCHES = re.compile(r"\+?refs/(?:heads/)?\*:")
_LIKELIEST_REMOTES = ("upstream", "origin")


class Remote(NamedTuple):
    name: str
    repo: str  # OWNER/REPO; empty if its address names none
    fetches_all_branches: bool
    fetches_tags: bool


class Refs(NamedTuple):
    branches: dict[str, str]  # the published ones: hashes by name
    tags: dict[str, str]
    default_branch: str | None
    remote: Remote | None  # whose branches those are; None for the clone's own
    other_tips: set[str]  # of the stash, and of the branches that are not known to be published


def read_remotes(clone: Clone) -> list[Remote]:
    """The likeliest to be the project's own first."""
    values: dict[str, list[str]] = defaultdict(list)
    for entry in clone.ask("config", "--list", "--null").split("\0"):
        key, _, value = entry.partition("\n")
        values[key].append(value)
    names = [found["name"] for found in map(_URL_KEY.fullmatch, values) if found]
    remotes = []
    for name in sorted(names, key=_likeliest_first):
        address = _REMOTE_URL.search(values[f"remote.{name}.url"][0])
        fetched = values[f"remote.{name}.fetch"]
        remote = Remote(
            name=name,
            repo=address["repo"] if address else "",
            fetches_all_branches=not fetched or any(map(_ALL_BRANCHES.match, fetched)),
            fetches_tags=values[f"remote.{name}.tagopt"][-1:] != ["--no-tags"],
        )
        remotes.append(remote)
    return remotes


def _likeliest_first(remote: str) -> tuple[int, str]:
    is_usual = remote in _LIKELIEST_REMOTES
    return _LIKELIEST_REMOTES.index(remote) if is_usual else len(_LIKELIEST_REMOTES), remote


def read_refs(clone: Clone, own: list[Remote], remotes: list[Remote]) -> Refs:
    """`own` are those of the remotes that are known to be the repository."""
    hashes, targets = {}, {}
    listing = clone.ask(
        "for-each-ref",
        "--format=%(objectname) %(refname) %(symref) %(HEAD)",
        "refs/heads",
        "refs/remotes",
        "refs/stash",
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

    fetched = [remote for remote in remotes if under(f"refs/remotes/{remote.name}/")]
    candidates = [remote for remote in fetched if remote in own]
    # A mirror copies its source's remote branches too, which are no sign of what is published.
    if not candidates and not clone.is_bare:
        if own and fetched:  # the others are forks
            raise Unusable(
                f"its remote {own[0].name} was never fetched", f"Run `git fetch {own[0].name}` there"
            )
        candidates = fetched
    remote = candidates[0] if candidates else None
    prefix = f"refs/remotes/{remote.name}/" if remote else "refs/heads/"
    branches = under(prefix)
    if not branches:
        raise Unusable("it has no branch", "Run `git fetch` there")
    head = targets.get(f"{prefix}HEAD" if remote else "HEAD", "")
    others = {sha for name, sha in hashes.items() if not name.startswith((prefix, "refs/tags/"))}
    return Refs(branches, under("refs/tags/"), _as_text(head.removeprefix(prefix)) or None, remote, others)


def _as_text(name: str) -> str:
    """A ref's name is bytes, which need not be UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
