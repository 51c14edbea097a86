"""Reads `refs/pull/N/head`, under which GitHub keeps every pull request's commits, merged or not.

A mirror has these refs, and any other clone can fetch them. They give the change of open and rejected pull
requests, which no branch has.
"""

import re
from collections.abc import Iterable

from pullbook.model.history import Commit
from pullbook.read.git.clone import Clone

_HEAD = re.compile(r"^(?P<sha>[0-9a-f]+) refs/pull/(?P<number>[0-9]{1,9})/head$", re.MULTILINE)


def pull_heads(clone: Clone, only: int | None = None) -> dict[int, str]:
    """By number, of all pull requests or of one."""
    listed = clone.ask("for-each-ref", "--format=%(objectname) %(refname)", f"refs/pull/{only or '*'}/head")
    return {int(found["number"]): found["sha"] for found in _HEAD.finditer(listed)}


def commits_beyond(clone: Clone, heads: Iterable[str], known: Iterable[str]) -> list[Commit]:
    """What the heads lead to and the known commits do not, parents first. Their messages are not read."""
    options = ("--timestamp", "--parents", "--topo-order", "--reverse", "--ignore-missing", "--stdin")
    output = clone.read("rev-list", *options, lines=[*heads, *(f"^{sha}" for sha in known)])
    rows = map(str.split, output.decode().splitlines())
    return [
        Commit(sha, tuple(parents), int(at), int(at), author="", subject="") for at, sha, *parents in rows
    ]
