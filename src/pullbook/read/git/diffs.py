"""Compares commits in a clone: which files differ and by how many lines, and which make the same change.

This gives changed files to the pull requests whose dumps lack them, and finds a commit's copies on other
branches.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from sys import intern
from typing import TypeVar

from pullbook.model.history import Span
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.read.git.clone import Clone, GitFailed

T = TypeVar("T")
_Growth = tuple[tuple[str, int], ...]  # each path that a commit changed, with the bytes that it gained

GITS_AT_ONCE = min(os.cpu_count() or 1, 4)
FOLDER_MODE = "040000"
_FEWEST_FOR_A_GIT = 250
_COUNTS = re.compile(r"(?P<added>[0-9]+|-)\t(?P<deleted>[0-9]+|-)\t(?P<path>.*)", re.DOTALL)
_STATUS = re.compile(r"[A-Z][0-9]*")


class TreeChange(Record):
    path: str
    old: str  # a hash, which is all zeros where the path does not exist
    new: str
    is_folder: bool

    @property
    def is_gone(self) -> bool:
        return not self.new.strip("0")


def counted_files(clone: Clone, spans: Sequence[Span], errors: str = "replace") -> list[list[ChangedFile]]:
    """For each span, its files with their counts of lines. It needs the files' content.

    `errors` says how to decode a name that is not UTF-8.
    """
    fields = _fields(clone, spans, errors, "--numstat", "--find-renames")
    found: list[list[ChangedFile]] = []
    for field in fields:
        if counts := _COUNTS.fullmatch(field):
            previous_path = None if counts["path"] else next(fields)
            path = counts["path"] or next(fields)
            added, deleted = _lines(counts["added"]), _lines(counts["deleted"])
            found[-1].append(ChangedFile(intern(path), added, deleted, previous_path))
        else:  # a commit's hash
            found.append([])
    return _one_for_each(spans, found)


def named_files(clone: Clone, spans: Sequence[Span], errors: str = "replace") -> list[list[ChangedFile]]:
    """For each span, only the names. A rename shows as one only if the file is otherwise unchanged."""
    fields = _fields(clone, spans, errors, "--name-status", "--find-renames=100%")
    found: list[list[ChangedFile]] = []
    for field in fields:
        if _STATUS.fullmatch(field):
            previous_path = next(fields) if field.startswith("R") else None
            found[-1].append(ChangedFile(intern(next(fields)), previous_path=previous_path))
        else:
            found.append([])
    return _one_for_each(spans, found)


def changed_paths(clone: Clone, spans: Sequence[Span]) -> list[tuple[str, ...]]:
    """For each span, every path that differs. It needs no file's content."""
    fields = _fields(clone, spans, "replace", "--name-status", "--no-renames")
    found: list[list[str]] = []
    for field in fields:
        if _STATUS.fullmatch(field):
            found[-1].append(next(fields))
        else:
            found.append([])
    return [tuple(paths) for paths in _one_for_each(spans, found)]


def tree_changes(clone: Clone, spans: Sequence[Span], *options: str) -> list[list[TreeChange]]:
    """For each span, what differs, by git's hashes. It needs no file's content."""
    fields = _fields(clone, spans, "replace", "--raw", "--no-renames", *options)
    found: list[list[TreeChange]] = []
    for field in fields:
        if field.startswith(":"):
            old_mode, new_mode, old, new, _status = field[1:].split()
            found[-1].append(TreeChange(next(fields), old, new, FOLDER_MODE in (old_mode, new_mode)))
        else:
            found.append([])
    return _one_for_each(spans, found)


def _one_for_each(spans: Sequence[object], found: list[list[T]]) -> list[list[T]]:
    """git passes over a commit that it lacks without a word."""
    if len(found) != len(spans):
        raise GitFailed("a commit is missing")
    return found


def _fields(clone: Clone, spans: Sequence[Span], errors: str, *options: str) -> Iterator[str]:
    lines = [f"{span.after} {span.before}".strip() for span in spans]
    output = _diff_tree(clone, lines, "-z", "--root", "--always", *options)
    return iter(output.decode(errors=errors).split("\0")[:-1])


def _diff_tree(clone: Clone, lines: Sequence[str], *options: str) -> bytes:
    """git compares on one core, so a long list is shared among several."""

    def read(start: int) -> bytes:
        return clone.read("diff-tree", "--stdin", "-r", *options, lines=lines[start : start + share])

    share = max(len(lines) // GITS_AT_ONCE + 1, _FEWEST_FOR_A_GIT)
    with ThreadPoolExecutor(GITS_AT_ONCE) as gits:
        return b"".join(gits.map(read, range(0, len(lines), share)))


def _lines(count: str) -> int:
    return 0 if count == "-" else int(count)  # as GitHub counts a binary file


def same_patches(clone: Clone, commits: list[str], among: list[str]) -> dict[str, str]:
    """For each of `commits`, the first of `among` that makes the same change, if one does."""
    # Each comparison is stricter and slower than the one before, and gets only the commits that passed it.
    marks: Mapping[str, object]
    for marks_of in (_growth_of_files, partial(_patch_ids, context=0), partial(_patch_ids, context=3)):
        marks = marks_of(clone, commits, among) if among else {}
        shared = set(filter(None, map(marks.get, commits))).intersection(map(marks.get, among))
        commits, among = ([sha for sha in each if marks.get(sha) in shared] for each in (commits, among))
    first_with = {marks[sha]: sha for sha in reversed(among)}
    return {sha: first_with[marks[sha]] for sha in commits}


def _growth_of_files(clone: Clone, commits: list[str], among: list[str]) -> dict[str, _Growth]:
    """Of `commits`, and of those of `among` that touch the same files as one of them."""
    both = commits + among
    changes = dict(zip(both, tree_changes(clone, [Span("", sha) for sha in both]), strict=True))
    paths = {sha: tuple(file.path for file in files) for sha, files in changes.items()}
    wanted = {paths[sha] for sha in commits}
    changes = {sha: files for sha, files in changes.items() if paths[sha] in wanted}

    blobs = list({blob for files in changes.values() for file in files for blob in (file.old, file.new)})
    lines = clone.read("cat-file", "--batch-check=%(objectsize)", lines=blobs).decode().splitlines()
    size = {blob: int(line) if line.isdecimal() else 0 for blob, line in zip(blobs, lines, strict=True)}
    return {
        sha: tuple((file.path, size[file.new] - size[file.old]) for file in files)
        for sha, files in changes.items()
    }


def _patch_ids(clone: Clone, commits: list[str], among: list[str], context: int) -> dict[str, str]:
    """git's hash of each commit's change, which ignores line numbers and white space."""
    diffs = _diff_tree(
        clone, commits + among, "--patch", f"--unified={context}", "--full-index", "--no-renames"
    )
    lines = clone.read("patch-id", "--stable", data=diffs).decode().splitlines()
    return {sha: patch for patch, sha in map(str.split, lines)}


def trees(clone: Clone, commits: list[str]) -> dict[str, str]:
    """For each commit, git's hash of all its files."""
    output = clone.read("rev-list", "--stdin", "--no-walk", "--format=%H %T", lines=commits).decode()
    return dict(line.split() for line in output.splitlines() if not line.startswith("commit "))
