"""Takes a commit's diff, and tells which of its lines it only re-spaced or moved, and where they were before.

`git blame -M -C` would also pass over a copy, which is a decision of its own, and it judges a move by the
lines that were asked for, not by the block that they are in. So moves are read from the diff.
"""

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from pullbook.model.history import Span
from pullbook.read.git.clone import Clone, unquoted_name

# Fewer letters and digits may be removed here and added there by chance. It is git's own limit.
_SHORTEST_MOVE = 40
_NAMES = re.compile(rb"^--- (?P<old>.+?)\t?\n\+\+\+ (?P<new>.+?)\t?$", re.MULTILINE)
_RANGES = re.compile(rb"-(?P<old>[0-9]+)(?:,[0-9]+)? \+(?P<new>[0-9]+)")
_NO_LETTER = re.compile(rb"[^\w\x80-\xff]")


class Place(NamedTuple):
    path: str
    line: int


class _Hunk(NamedTuple):
    """Its lines have no white space."""

    old_path: str
    old_start: int
    removed: list[bytes]
    new_start: int
    added: list[bytes]


def path_in(name: bytes) -> str:
    """From git's output under `core.quotePath=false`. It goes back to git, so it keeps its bytes."""
    return unquoted_name(name) if name.startswith(b'"') else os.fsdecode(name)


class CommitDiff:
    def __init__(self, clone: Clone, span: Span) -> None:
        options = ("-p", "-U0", "-M", "--ignore-all-space", "--no-prefix")
        output = clone.read("-c", "core.quotePath=false", "diff-tree", *options, span.before, span.after)
        self._files: dict[str, list[_Hunk]] = defaultdict(list)  # by new path
        for file in output.split(b"\ndiff --git "):
            header, *hunks = file.split(b"\n@@ ")
            if names := _NAMES.search(header):
                self._files[path_in(names["new"])] += [_hunk(path_in(names["old"]), each) for each in hunks]
        self._binary = b"\n".join(re.findall(rb"^Binary files .*", output, re.MULTILINE))

    def respaced_from(self, place: Place, old_path: str) -> Place | None:
        """Where the line was, if only its white space or its line breaks changed."""
        if os.fsencode(place.path) in self._binary:  # git gives no hunks for it
            return None
        shift = 0
        for hunk in self._files.get(place.path, ()):
            index = place.line - hunk.new_start
            if 0 <= index < len(hunk.added):
                return _rewrapped_from(hunk, index)
            if index >= 0:
                shift += len(hunk.removed) - len(hunk.added)
            old_path = hunk.old_path
        return Place(old_path, place.line + shift)

    def moved_from(self, place: Place) -> Place | None:
        """Where the line was, if the commit removed the block that it is in from somewhere else."""
        blocks = [
            (_shared_letters(hunk, place.line - hunk.new_start, source, index), source, index)
            for hunk in self._files.get(place.path, ())
            if 0 <= place.line - hunk.new_start < len(hunk.added)
            for source, index in self._removed.get(hunk.added[place.line - hunk.new_start], ())
        ]
        if not blocks:
            return None
        letters, source, index = max(blocks, key=lambda block: block[0])
        return Place(source.old_path, source.old_start + index) if letters >= _SHORTEST_MOVE else None

    @cached_property
    def _removed(self) -> dict[bytes, list[tuple[_Hunk, int]]]:
        places = defaultdict(list)
        for hunks in self._files.values():
            for hunk in hunks:
                for index, text in enumerate(hunk.removed):
                    places[text].append((hunk, index))
        return places


def _hunk(old_path: str, text: bytes) -> _Hunk:
    header, *lines = text.split(b"\n")
    starts = _RANGES.match(header)
    assert starts
    removed = [b"".join(line[1:].split()) for line in lines if line.startswith(b"-")]
    added = [b"".join(line[1:].split()) for line in lines if line.startswith(b"+")]
    # git numbers an empty side by the line before it.
    return _Hunk(old_path, int(starts["old"]), removed, int(starts["new"]) + (not added), added)


def _rewrapped_from(hunk: _Hunk, index: int) -> Place | None:
    """The old line that has the new one's first character."""
    if not hunk.added[index] or b"".join(hunk.added) != b"".join(hunk.removed):
        return None
    ends = list(accumulate(map(len, hunk.removed)))
    return Place(hunk.old_path, hunk.old_start + bisect_right(ends, sum(map(len, hunk.added[:index]))))


def _shared_letters(hunk: _Hunk, index: int, source: _Hunk, source_index: int) -> int:
    """The size of the block around an added line and a removed one that are the same."""

    def same(added: list[bytes], removed: list[bytes]) -> Iterator[bytes]:
        for new, old in zip(added, removed, strict=False):
            if new != old:
                return
            yield new

    below = same(hunk.added[index:], source.removed[source_index:])
    above = same(hunk.added[:index][::-1], source.removed[:source_index][::-1])
    block = [text for text in (*below, *above) if text]
    # Amid new code, one line is more likely a common phrase than a move.
    if len(block) == 1 and sum(map(bool, hunk.added)) > 1:
        return 0
    return len(_NO_LETTER.sub(b"", b"".join(block)))
