"""How pages word dates, states, people and the names of figures.

Takes values from the analysis, and gives the text, initials or tint to show. Templates reach most of it as
filters. Plurals, lists and durations are in text/wording.py.
"""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

from pullbook.model import times
from pullbook.model.items import GHOST
from pullbook.text.direction import isolated
from pullbook.text.markdown import CODE_SPAN, LONGEST_TITLE

STATES = {
    "merged": "Merged",
    "closed": "Closed",
    "probably_closed": "Probably closed",
    "open": "Open",
    "draft": "Draft",
    "unknown": "State unknown",
}
TABS = {
    "queue": "Queue",
    "activity": "Activity",
    "pulls": "Pull requests",
    "issues": "Issues",
    "releases": "Releases",
    "milestones": "Milestones",
    "labels": "Labels",
    "backports": "Backports",
}
METRICS = {
    "first_response": "First response",
    "first_review": "First review",
    "to_merge": "Time to merge",
    "to_close": "Time to close",
    "in_draft": "Time in draft",
}
MEASURES = {
    "answered": "Answered within 2 days",
    "commented": "Commented on within 2 days",
    "finished": "Finished within 14 days",
    "issues_answered": "Issues answered within 2 days",
}
MOVES = {
    "author": "Author’s move",
    "reviewers": "Reviewers’ move",
    "unanswered": "Never answered",
    "merger": "Ready to merge",
    "blocker": "Blocked",
    "fix": "Has a fix",
    "assignees": "Assigned",
    "triage": "To triage",
    "nobody": "Nobody has it",
    "unknown": "Cannot tell whose move",
}
GAPS = {
    "body": "description",
    "created_at": "opening time",
    "merged_at": "merge time",
    "merged_by": "who merged it",
    "closed_at": "closing time",
    "base": "base branch",
    "head": "head branch",
    "files": "changed files",
    "events": "timeline events",
    "verdicts": "review verdicts",
    "comment_text": "text of comments",
}


class TitlePart(NamedTuple):
    text: str
    is_code: bool = False


_HUES = 8
_COLOUR = re.compile("[0-9a-fA-F]{6}")


def month(time: str) -> str:
    return f"{times.MONTHS[int(time[5:7]) - 1]} {time[:4]}"


@lru_cache(maxsize=8192)
def day(time: str | None) -> str:
    return f"{int(time[8:10])} {month(time)}" if time else ""


def moment(time: str | None) -> str:
    return f"{day(time[:10])}, {time[11:16]}" if time and len(time) > 10 else day(time)


def days_spanned(moments: list[str]) -> str:
    if not moments:
        return ""
    first, last = day(moments[0][:10]), day(moments[-1][:10])
    return first if first == last else f"{first} – {last}"


def gap(key: str) -> str:
    return GAPS.get(key) or key.replace("_", " ")


def person(login: str | None) -> str:
    return "A deleted user" if login == GHOST else login or "Someone"


@lru_cache(maxsize=8192)
def initials(login: str | None) -> str:
    if not login or login == GHOST:
        return "?"
    first, _, second = login.replace("_", "-").partition("-")
    return (first[:1] + (second[:1] or first[1:2])).upper()


def tint(name: str, colour: str | None) -> str:
    """A label's own colour, or the class of one of ours where the dumps have none."""
    return f"#{colour}" if colour and _COLOUR.fullmatch(colour) else f"t{hue(name)}"


@lru_cache(maxsize=8192)
def hue(name: str | None) -> int:
    """One of the style sheet's tints, always the same for a name."""
    return zlib.crc32((name or "").lower().encode()) % _HUES


def terminal_colour(state: str) -> str:
    return {"open": "green", "merged": "magenta", "closed": "red"}.get(state, "yellow")


def title_parts(title: str | None) -> list[TitlePart]:
    """Text and code spans in turn, the only markup that GitHub shows in a title."""
    if not title or "`" not in title or len(title) > LONGEST_TITLE:
        return [TitlePart(isolated(title or "Untitled"))]
    title = isolated(title)  # as a whole, or a right-to-left title's parts would stand in the wrong order
    parts = []
    done = 0
    for span in CODE_SPAN.finditer(title):
        parts += [TitlePart(title[done : span.start()]), TitlePart(span["code"], is_code=True)]
        done = span.end()
    parts.append(TitlePart(title[done:]))
    return [part for part in parts if part.text]
