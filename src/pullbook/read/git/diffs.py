"""Which files differ between commits, and by how many lines."""

import re
from collections.abc import Iterator, Sequence
from sys import intern

from pullbook.model.history import Span
from pullbook.model.items import ChangedFile
from pullbook.read.git.clone import Clone, GitFailed

_COUNTS = re.compile(r"(?P<added>[0-9]+|-)\t(?P<deleted>[0-9]+|-)\t(?P<path>.*)", re.DOTALL)
_STATUS = re.compile(r"[A-Z][0-9]*")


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


def _one_for_each(spans: Sequence[Span], found: list[list[ChangedFile]]) -> list[list[ChangedFile]]:
    """git passes over a commit that it lacks without a word."""
    if len(found) != len(spans):
        raise GitFailed("a commit is missing")
    return found


def _fields(clone: Clone, spans: Sequence[Span], errors: str, *options: str) -> Iterator[str]:
    lines = [f"{span.after} {span.before}".strip() for span in spans]
    output = clone.read("diff-tree", "--stdin", "-r", "-z", "--root", "--always", *options, lines=lines)
    return iter(output.decode(errors=errors).split("\0")[:-1])


def _lines(count: str) -> int:
    return 0 if count == "-" else int(count)  # as GitHub counts a binary file
