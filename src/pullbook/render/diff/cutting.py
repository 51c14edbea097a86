"""Takes a pull request's diff, and gives what the site keeps of it, as one line of JSON.

A few generated tables and imported libraries outweigh all other changes together, and nobody reads them. So
such files keep only their start, and each says how many lines it lost.
"""

import hashlib
import re
from typing import Literal

import msgspec

from pullbook.model.diffs import FileDiff, Status
from pullbook.model.record import Record
from pullbook.render import urls

MOST_FILES = 3000  # as on GitHub
_MOST_BYTES = 600_000  # of a pull request; about 12,000 lines
_MOST_BYTES_FOLDED = 10_000  # of a file that is generated or very large
_LONGEST_USUAL_LINE = 1000  # on average; more than any paragraph of prose

_GENERATED_NAME = re.compile(
    r"""(?:^|/)(?: package-lock\.json | npm-shrinkwrap\.json | pnpm-lock\.yaml | go\.sum )$
    | (?: \.lock | [.-]min\.(?:js|css) | \.(?:js|css)\.map | \.pb\.(?:go|cc|h) | _pb2\.py | \.svg )$
    | (?:^|/)node_modules/""",
    re.VERBOSE,
)
_STARTS_AT_TOP = re.compile(rb"@@ -\S+ \+1[, ]")
_GENERATED_MARK = re.compile(
    rb"^[ +]\W*(?:@generated|code generated .*do not edit"
    rb"|(?:this file (?:is|was) )?auto(?:matically |-)?generated)",
    re.IGNORECASE | re.MULTILINE,
)
_BYTES_OF_HEADING = 400

Fold = Literal["generated", "removed", "large"]


class ShownFile(Record):
    """`DiffFile` in static/types.d.ts is the same."""

    path: str
    anchor: str
    old_anchor: str
    status: Status
    additions: int | None
    deletions: int | None
    hunks: str | None
    previous_path: str | None = None
    is_binary: bool = False
    modes: tuple[str, str] | None = None
    fold: Fold | None = None  # why it starts closed
    lines_cut: int = 0


def shown_diff(diffs: list[FileDiff]) -> bytes:
    diffs = diffs[:MOST_FILES]
    folds = [_fold(diff) for diff in diffs]
    sizes = [_size(diff, fold) for diff, fold in zip(diffs, folds, strict=True)]
    most_bytes = _fair_share(sizes, _MOST_BYTES)
    shown = [_shown(diff, fold, most_bytes) for diff, fold in zip(diffs, folds, strict=True)]
    return msgspec.json.encode(shown) + b"\n"


def _fold(diff: FileDiff) -> Fold | None:
    hunks = diff.hunks
    if not hunks:
        return None
    is_marked = _STARTS_AT_TOP.match(hunks) and _GENERATED_MARK.search(hunks, 0, _BYTES_OF_HEADING)
    if is_marked or _GENERATED_NAME.search(diff.file.path):
        return "generated"
    if diff.status == "removed":
        return "removed"
    is_data = len(hunks) > _LONGEST_USUAL_LINE * (hunks.count(b"\n") + 1)
    return "large" if len(hunks) > (_MOST_BYTES_FOLDED if is_data else _MOST_BYTES) else None


def _size(diff: FileDiff, fold: Fold | None) -> int:
    """The bytes that it keeps if there is room."""
    size = len(diff.hunks or b"")
    return min(size, _MOST_BYTES_FOLDED) if fold in ("generated", "large") else size


def _fair_share(sizes: list[int], room: int) -> int:
    """The most that any file may take, so that all fit and only the largest are cut."""
    for done, size in enumerate(sorted(sizes)):
        share = room // (len(sizes) - done)
        if size > share:
            return share
        room -= size
    return _MOST_BYTES


def _shown(diff: FileDiff, fold: Fold | None, most_bytes: int) -> ShownFile:
    hunks = diff.hunks or b""
    limit = min(most_bytes, _size(diff, fold))
    end = len(hunks) if len(hunks) <= limit else max(hunks.rfind(b"\n", 0, limit), 0)
    file = diff.file
    return ShownFile(
        path=file.path,
        anchor=urls.diff_anchor(file.path),
        # Until 2020, GitHub's anchors were made with MD5.
        old_anchor=hashlib.md5(file.path.encode(), usedforsecurity=False).hexdigest()[:6],
        status=diff.status,
        additions=file.additions,
        deletions=file.deletions,
        hunks=None if diff.hunks is None else hunks[:end].decode(errors="replace"),
        previous_path=file.previous_path,
        is_binary=diff.is_binary,
        modes=diff.modes,
        fold=fold,
        lines_cut=hunks.count(b"\n", end) - hunks.count(b"\n@@", end),
    )
