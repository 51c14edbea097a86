"""A clone's remotes, and which of its branches are published."""

import re
from collections import defaultdict
from typing import NamedTuple

from pullbook.read.git.clone import Clone, Unusable, readable_name

# git@github.com:acme/widget.git, https://github.com/acme/widget/ or ssh://git@host:22/acme/widget
_REMOTE_URL = re.compile(r"[:/](?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/*$")
_URL_KEY = re.compile(r"remote\.(?P<name>.+)\.url")
_ALL_BRANCHES = re.compile(r"\+?refs/(?:heads/)?\*:")
_LIKELIEST_REMOTES = ("upstream", "origin")
_TAGS = "refs/tags/"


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


class _Listing(NamedTuple):
    """Both are by a ref's whole name."""

    hashes: dict[str, str]
    targets: dict[str, str]  # of the refs that only stand for a branch, such as HEAD

    def under(self, prefix: str) -> dict[str, str]:
        return {
            readable_name(name.removeprefix(prefix)): sha
            for name, sha in self.hashes.items()
            if name.startswith(prefix)
        }


def read_refs(clone: Clone, own: list[Remote], remotes: list[Remote]) -> Refs:
    """`own` are those of the remotes that are known to be the repository."""
    listing = _list_refs(clone)
    fetched = [remote for remote in remotes if listing.under(f"refs/remotes/{remote.name}/")]
    remote = _publishing_remote(clone, own, fetched)
    prefix = f"refs/remotes/{remote.name}/" if remote else "refs/heads/"
    branches = listing.under(prefix)
    if not branches:
        raise Unusable("it has no branch", "Run `git fetch` there")
    head = listing.targets.get(f"{prefix}HEAD" if remote else "HEAD", "")
    return Refs(
        branches=branches,
        tags=listing.under(_TAGS),
        default_branch=readable_name(head.removeprefix(prefix)) or None,
        remote=remote,
        other_tips={sha for name, sha in listing.hashes.items() if not name.startswith((prefix, _TAGS))},
    )


def _list_refs(clone: Clone) -> _Listing:
    listing = _Listing({}, {})
    fields = "--format=%(objectname) %(refname) %(symref) %(HEAD)"
    lines = clone.ask("for-each-ref", fields, "refs/heads", "refs/remotes", "refs/stash", _TAGS)
    for line in lines.split("\n")[:-1]:
        sha, name, target, mark = line.split(" ", 3)
        if target and not name.startswith(_TAGS):
            listing.targets[name] = target
        else:
            listing.hashes[name] = sha
        if mark == "*":
            listing.targets["HEAD"] = name
    return listing


def _publishing_remote(clone: Clone, own: list[Remote], fetched: list[Remote]) -> Remote | None:
    """None where the clone's own branches are the published ones."""
    for remote in fetched:
        if remote in own:
            return remote
    # A mirror copies its source's remote branches too, which are no sign of what is published.
    if clone.is_bare or not fetched:
        return None
    if own:  # the others are forks
        raise Unusable(f"its remote {own[0].name} was never fetched", f"Run `git fetch {own[0].name}` there")
    return fetched[0]
