"""Takes a file or some of its lines, and gives the commits behind them.

`pullbook why` starts from these commits to find the pull requests.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.model.history import Span
from pullbook.read.git import diffs
from pullbook.read.git.clone import Clone, GitFailed, readable_name, unquoted_name

_BLAMED = re.compile(rb"^(?P<sha>[0-9a-f]{40,64}) [0-9]+ (?P<line>[0-9]+)(?: [0-9]+)?$", re.MULTILINE)
_NAMED = re.compile(rb"^filename (.+)$", re.MULTILINE)


class FileHistory(NamedTuple):
    commits: set[str]
    names: list[str]  # the newest first


class Blamed(NamedTuple):
    commits: dict[int, str]  # for each line, the one that last changed it
    paths: set[str]  # the file's name now, and in those commits


def blame(clone: Clone, tip: str, path: str, lines: list[int]) -> Blamed:
    """The lines are in order."""
    if not lines:
        return Blamed({}, set())
    output = clone.read("blame", "--porcelain", f"-L{lines[0]},{lines[-1]}", tip, "--", path)
    commits = {int(found["line"]): found["sha"].decode() for found in _BLAMED.finditer(output)}
    return Blamed(commits, {readable_name(path), *map(unquoted_name, _NAMED.findall(output))})


def file_history(clone: Clone, tip: str, path: str) -> FileHistory:
    """Every commit that changed it under any of its names, merges aside.

    `git log --follow` keeps one name at a time, and so loses commits on branches that cross a rename.
    """
    history = FileHistory(set(), [])
    to_follow = [("", path)]
    for rename, name in to_follow:
        listed = _rev_list(clone, "--full-history", "--no-merges", tip, "--", name)
        if rename:  # after it, the old name is another file's
            listed -= _rev_list(clone, "--ancestry-path", f"{rename}..{tip}")
        commits = sorted(listed - history.commits)
        history.commits.update(commits)
        if readable_name(name) not in history.names:
            history.names.append(readable_name(name))
        to_follow.extend(_before_renames(clone, commits, name))
    return history


def _rev_list(clone: Clone, *arguments: str) -> set[str]:
    return set(clone.read("rev-list", *arguments).decode().split())


def _before_renames(clone: Clone, commits: list[str], path: str) -> Iterator[tuple[str, str]]:
    """Each earlier name of the file, after the commit that changed it."""
    options = ("--stdin", "-r", "--diff-filter=A", "--no-patch")
    adding = clone.read("diff-tree", *options, "--", path, lines=commits).decode().split()
    spans = [Span("", sha) for sha in adding]
    errors = "surrogateescape"  # the names go back to git, so they must keep their bytes
    try:
        changes = diffs.counted_files(clone, spans, errors)
    except GitFailed:  # a partial clone lacks the files' content
        changes = diffs.named_files(clone, spans, errors)
    for sha, files in zip(adding, changes, strict=True):
        for file in files:
            if file.path == path and file.previous_path:
                yield sha, file.previous_path
