"""Review threads, from the flat lists of review comments that most formats have."""

from pullbook.model.items import Event
from pullbook.model.weaving import in_time_order

_CONTEXT_LINES = 6
_MOST_LINES = 60


def hunk_end(hunk: str | None, start_line: int | None, line: int | None) -> str | None:
    """The commented lines and a few before them. Whole hunks would outweigh all the comments."""
    if not hunk:
        return None
    span = min(line - start_line + 1, _MOST_LINES) if line and start_line else 1
    hunk = hunk.replace("\r\n", "\n") if "\r" in hunk else hunk
    lines = hunk.rstrip("\n").rsplit("\n", 2 * _MOST_LINES)[-2 * _MOST_LINES :]
    start = len(lines)
    while start and span > 0:
        start -= 1
        span -= not lines[start].startswith("-")
    return "\n".join(lines[min(start, max(0, len(lines) - _CONTEXT_LINES)) :])


def thread_of(comments: list[Event]) -> Event:
    """The place in the diff moves from the comments, which repeat it, to their thread."""
    first = comments[0]
    thread = Event("review_thread", None, first.actor, first.at, review=first.review, comments=comments)
    thread.path, thread.line, thread.start_line = first.path, first.line, first.start_line
    thread.hunk, thread.outdated = hunk_end(first.hunk, first.start_line, first.line), first.outdated
    for comment in comments:
        comment.path = comment.hunk = comment.line = comment.start_line = comment.outdated = None
    return thread


def threads_of(comments: list[Event]) -> list[Event]:
    """Replies to one parent share a thread, even if the parent is missing."""
    roots: dict[str, str] = {}
    threads: dict[str, list[Event]] = {}
    seen: set[str] = set()
    for position, comment in enumerate(in_time_order(comments)):
        own = comment.anchor or str(position)
        if own in seen:
            continue
        seen.add(own)
        roots[own] = roots.get(comment.reply_to, comment.reply_to) if comment.reply_to else own
        threads.setdefault(roots[own], []).append(comment)
    return [thread_of(each) for each in threads.values()]
