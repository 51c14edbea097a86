"""Review threads, from the flat lists of review comments that most formats have."""

from pullbook.model.items import Event
from pullbook.model.weaving import in_time_order

_CONTEXT_LINES = 6
_MOST_LINES = 60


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


def thread_of(comments: list[Event]) -> Event:
    """Makes a thread. The place in the diff, which each comment repeats, moves to the thread."""
    first = comments[0]
    thread = Event(
        "review_thread",
        actor=first.actor,
        at=first.at,
        review=first.review,
        path=first.path,
        line=first.line,
        start_line=first.start_line,
        hunk=hunk_end(first.hunk, first.start_line, first.line),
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
