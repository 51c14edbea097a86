"""The pieces of a diff that review threads and suggestions show.

Takes a hunk's text, and gives runs of added, removed and unchanged lines. Diffs are coloured by line, as a
highlighter would cost more than all the comments together.
"""

from itertools import groupby

from pullbook.model.record import Record

_KIND_BY_SIGN = {"+": "add", "-": "del", "@": "range"}


class DiffRun(Record):
    """Neighbouring lines of one kind."""

    kind: str | None  # None for unchanged lines
    text: str


def diff_runs(diff: str) -> list[DiffRun]:
    lines = diff.removesuffix("\n").split("\n")
    runs = groupby(lines, lambda line: _KIND_BY_SIGN.get(line[:1]))
    return [DiffRun(kind, "\n".join(run) + "\n") for kind, run in runs]


def replaced_lines(hunk: str, span: int) -> list[str]:
    """The last `span` lines of the new side, which a suggestion replaces."""
    if not hunk:
        return []
    new_side = [line[1:] for line in hunk.split("\n") if not line.startswith(("-", "@", "\\"))]
    return new_side[-span:]
