"""Takes a flat list of review comments, as most formats have them, and gives the threads that they form.

Each comment repeats its place in the diff. A thread has it once, with the hunk cut down to the lines that
it is about.
"""

import re

from pullbook.model.items import Event
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.api_values import Json

_CONTEXT_LINES = 6
_MOST_LINES = 60
_HUNK_HEADER = re.compile(r"@@ -\S+ \+(?P<first_line>[0-9]{1,9})")


def hunk_end(hunk: str | None, start_line: int | None, line: int | None) -> str | None:
    """The commented lines and a few before them. Whole hunks would outweigh all the comments."""
    if not hunk:
        return None
    commented = min(line - start_line + 1, _MOST_LINES) if line and start_line else 1
    if "\r" in hunk:
        hunk = hunk.replace("\r\n", "\n")
    most = 2 * _MOST_LINES  # with the removed lines among them
    lines = hunk.rstrip("\n").rsplit("\n", most)[-most:]
    start = len(lines)
    while start and commented > 0:
        start -= 1
        if not lines[start].startswith("-"):  # a removed line has no number
            commented -= 1
    context_start = max(0, len(lines) - _CONTEXT_LINES)
    return "\n".join(lines[min(start, context_start) :])


def _last_line(comment: Event) -> int | None:
    """Where a range ends, by its hunk. GitHub's `original_line` is at times that of another commit."""
    hunk = comment.hunk or ""
    header = _HUNK_HEADER.match(hunk)
    lines = hunk.rstrip("\n").split("\n")[1:] if comment.start_line else []
    if not header or not lines or lines[-1].startswith("-"):
        return comment.line
    return int(header["first_line"]) + sum(not line.startswith(("-", "\\")) for line in lines) - 1


def is_on_whole_file(subject_type: str | None, hunk: str | None, line: int | None) -> bool:
    """GitHub puts such a comment on line 1 with an empty hunk, which shows it where the type is left out."""
    if subject_type:
        return str(subject_type).lower() == "file"
    return hunk == "" and line == 1


def place_in_diff(event: Event, record: Json) -> None:
    """Reads where a review comment or thread is, as REST and migration exports have it."""
    event.path = record.get("path")
    # The hunk is that of the original commit, so its line numbers are too.
    prefix = "original_" if record.get("original_line") else ""
    line = record.get(f"{prefix}line")
    if is_on_whole_file(record.get("subject_type"), record.get("diff_hunk"), line):
        return
    event.hunk = record.get("diff_hunk")
    event.line = line
    event.start_line = record.get(f"{prefix}start_line")
    if record.get("outdated") or _has_lost_its_place(record):
        event.outdated = True


def _has_lost_its_place(record: Json) -> bool:
    """GitHub used to say so with a null position. Now the line is null, and the position is 1."""

    def became_null(key: str) -> bool:
        return key in record and record[key] is None and record.get(f"original_{key}") is not None

    # The oldest comments have no original line, so only their position shows that they had a place.
    was_reset = record.get("position") == 1 and record.get("original_position") not in (None, 1)
    has_no_line = "line" in record and record["line"] is None
    return became_null("position") or became_null("line") or (has_no_line and was_reset)


def thread_of(comments: list[Event]) -> Event:
    """Makes a thread. The place in the diff, which each comment repeats, moves to the thread."""
    first = comments[0]
    line = _last_line(first)
    thread = Event(
        "review_thread",
        actor=first.actor,
        at=first.at,
        review=first.review,
        path=first.path,
        line=line,
        start_line=first.start_line,
        hunk=hunk_end(first.hunk, first.start_line, line),
        outdated=first.outdated,
        comments=comments,
    )
    for comment in comments:
        comment.path = comment.hunk = comment.line = comment.start_line = comment.outdated = None
    return thread


def threads_of(comments: list[Event]) -> list[Event]:
    """Sorts comments into threads. Replies to one parent share a thread, even if the parent is missing."""
    roots: dict[str, str] = {}  # by anchor: the anchor of the comment that began the thread
    threads: dict[str, list[Event]] = {}
    for position, comment in enumerate(in_time_order(comments)):
        anchor = comment.anchor or str(position)
        if anchor in roots:  # listed twice
            continue
        root = roots.get(comment.reply_to, comment.reply_to) if comment.reply_to else anchor
        roots[anchor] = root
        threads.setdefault(root, []).append(comment)
    return [thread_of(each) for each in threads.values()]
