"""Takes spans of a clone, and gives their patches: whole as git prints them, or file by file.

One run of git serves many spans, as starting it costs more than a usual diff.
"""

import re
from collections.abc import Iterator, Sequence
from sys import intern

from pullbook.model.diffs import FileDiff, Status
from pullbook.model.history import Span
from pullbook.model.items import ChangedFile
from pullbook.read.git.clone import Clone, GitFailed, unquoted_name

# No line of a patch can look like these, since each starts with a sign or a space.
_COMMIT_LINE = re.compile(rb"\n[0-9a-f]{40,64}(?=\n)")
_NEXT_FILE = b"\ndiff --git "
_STATUSES: dict[bytes, Status] = {b"A": "added", b"D": "removed", b"R": "renamed"}
_NO_CONTENT = (b"000000", b"160000")  # the modes of an absent file and of a submodule


def patch(clone: Clone, span: Span) -> bytes:
    ends = filter(None, (span.before, span.after))
    return clone.read("diff-tree", "-r", "--root", "--no-commit-id", "--binary", "--find-renames", *ends)


def file_diffs(clone: Clone, spans: Sequence[Span]) -> Iterator[list[FileDiff]]:
    """For each span, its files. It needs their content."""
    outputs = _outputs(clone, spans, "--patch", "--find-renames")
    return (list(_files(output)) for output in outputs)


def with_all_content(clone: Clone, spans: Sequence[Span]) -> list[Span]:
    """Those for which the clone has every changed file, before and after."""
    needed = [set(_blobs(output)) for output in _outputs(clone, spans, "--no-renames")]
    asked = b"".join(blob + b"\n" for blob in set().union(*needed))
    held = set(clone.read("cat-file", "--batch-check=%(objectname)", data=asked).split(b"\n"))
    return [span for span, blobs in zip(spans, needed, strict=True) if blobs <= held]


def _outputs(clone: Clone, spans: Sequence[Span], *options: str) -> list[bytes]:
    lines = [f"{span.after} {span.before}".strip() for span in spans]
    output = clone.read("diff-tree", "--stdin", "-r", "--root", "--always", "--raw", *options, lines=lines)
    _, *outputs = _COMMIT_LINE.split(b"\n" + output)
    if len(outputs) != len(spans):
        raise GitFailed("a commit is missing")
    return outputs


def _blobs(listing: bytes) -> Iterator[bytes]:
    for line in filter(None, listing.split(b"\n")):
        old_mode, new_mode, old, new, _ = line[1:].split(maxsplit=4)
        yield from (blob for mode, blob in ((old_mode, old), (new_mode, new)) if mode not in _NO_CONTENT)


def _files(output: bytes) -> Iterator[FileDiff]:
    """git lists the files first, and then gives their patches in the same order."""
    listing, *rest = output.split(_NEXT_FILE)
    patches = iter(rest)
    for line in filter(None, listing.split(b"\n")):
        facts, *names = line[1:].split(b"\t")
        old_mode, new_mode, _, _, score = facts.split()
        letter = score[:1]
        # A file that becomes a link is printed as removed, and then as added.
        parts = [_header_and_hunks(next(patches)) for _ in range(2 if letter == b"T" else 1)]
        hunks = b"\n".join(hunks for _, hunks in parts if hunks)
        previous_path = unquoted_name(names[0]) if letter == b"R" else None
        path = intern(unquoted_name(names[-1]))
        has_new_mode = old_mode != new_mode and letter not in b"AD"
        yield FileDiff(
            file=ChangedFile(path, hunks.count(b"\n+"), hunks.count(b"\n-"), previous_path),
            status=_STATUSES.get(letter, "modified"),
            hunks=hunks,
            is_binary=any(b"\nBinary files " in header for header, _ in parts),
            modes=(old_mode.decode(), new_mode.decode()) if has_new_mode else None,
        )


def _header_and_hunks(text: bytes) -> tuple[bytes, bytes]:
    start = text.find(b"\n@@ ")
    return (text, b"") if start < 0 else (text[:start], text[start + 1 :].removesuffix(b"\n"))
