"""How dates, durations, counts and states are worded."""

import re
import zlib
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache

from pullbook.model import times
from pullbook.model.items import GHOST

STATES = {
    "merged": "Merged",
    "closed": "Closed",
    "open": "Open",
    "draft": "Draft",
    "unknown": "State unknown",
}
STATES["probably_closed"] = "Probably closed"

METRICS = {"first_response": "First response", "first_review": "First review", "to_merge": "Time to merge"}
METRICS |= {"to_close": "Time to close", "in_draft": "Time in draft"}

WAITS = {"draft": "Draft", "no_review": "No review yet", "changes_requested": "Changes requested"}
WAITS |= {"approved": "Approved", "blocked": "Blocked", "in_review": "In review", "open": "Open issue"}
WAITS |= {"reviews_unknown": "Open, reviews unknown", "state_unknown": "Not known to be finished"}

GAPS = {"body": "description", "created_at": "opening time", "merged_at": "merge time", "merged_by": "merger"}
GAPS |= {"closed_at": "closing time", "base": "base branch", "head": "head branch", "files": "changed files"}
GAPS |= {"events": "timeline events", "verdicts": "review verdicts", "comment_text": "text of comments"}

_UNITS = (
    (60, 1, "second"),
    (3600, 60, "minute"),
    (2 * times.DAY, 3600, "hour"),
    (60 * times.DAY, times.DAY, "day"),
    (730 * times.DAY, 2_629_800, "month"),
    (10**12, 31_557_600, "year"),
)
_UNIT_LIMITS = [limit for limit, _, _ in _UNITS]
_HUES = 8
_CODE_SPAN = re.compile(r"(?<!`)(`+)([^`](?:.*?[^`])??)\1(?!`)")
_LONGEST_TITLE = 1024
_COLOUR = re.compile("[0-9a-fA-F]{6}")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(phrases: Iterable[str], joint: str = "and") -> str:
    *first, last = list(phrases) or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def month(time: str) -> str:
    return f"{times.MONTHS[int(time[5:7]) - 1]} {time[:4]}"


@lru_cache(maxsize=8192)
def day(time: str | None) -> str:
    return f"{int(time[8:10])} {month(time)}" if time else ""


def moment(time: str | None) -> str:
    return f"{day(time[:10])}, {time[11:16]}" if time and len(time) > 10 else day(time)


def duration(seconds: float, exact: bool = True) -> str:
    """What is known only to the day is never given in hours."""
    if not exact and seconds < 60 * times.DAY:
        days = int(seconds / times.DAY + 0.5)
        return count(days, "day") if days else "same day"
    _, size, noun = _UNITS[bisect(_UNIT_LIMITS, seconds)]
    amount = round(seconds / size, 1 if seconds < 10 * size and size > 60 else None)
    return f"{amount:g} {noun}{'' if amount == 1 else 's'}"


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


def title_parts(title: str | None) -> list[tuple[bool, str]]:
    """Text and code spans in turn, the only markup that GitHub shows in a title."""
    if not title or "`" not in title or len(title) > _LONGEST_TITLE:
        return [(False, title or "Untitled")]
    pieces = _CODE_SPAN.split(title)
    return [(at % 3 == 2, piece) for at, piece in enumerate(pieces) if at % 3 != 1 and piece]
