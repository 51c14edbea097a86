"""Diffs are coloured by line: a highlighter would cost more than all the comments together."""

from itertools import groupby

_KINDS = {"+": "add", "-": "del", "@": "range"}


def diff_runs(diff: str) -> list[tuple[str | None, str]]:
    """Neighbouring lines of one kind, joined."""
    lines = diff.removesuffix("\n").split("\n")
    return [(kind, "\n".join(run) + "\n") for kind, run in groupby(lines, lambda line: _KINDS.get(line[:1]))]


def commented_lines(hunk: str, span: int) -> list[str]:
    """The last lines of the new side, which a suggestion replaces."""
    return [line[1:] for line in hunk.split("\n") if hunk and line[:1] not in ("-", "@", "\\")][-span:]
