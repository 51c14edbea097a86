"""Plurals, lists of words and durations, in English.

Takes numbers and phrases, and gives text such as "3 commits", "ann, bob and cy" or "2.5 hours". Pages,
exports and messages all use it, so that they word these alike.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pullbook.model import times
from pullbook.text.direction import isolated


class _Unit(NamedTuple):
    used_below: int
    seconds: int
    noun: str


_UNITS = (
    _Unit(60, 1, "second"),
    _Unit(3600, 60, "minute"),
    _Unit(2 * times.DAY, 3600, "hour"),
    _Unit(60 * times.DAY, times.DAY, "day"),
    _Unit(730 * times.DAY, 2_629_800, "month"),
    _Unit(10**12, 31_557_600, "year"),
)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(phrases: Iterable[str], joint: str = "and") -> str:
    *first, last = list(map(isolated, phrases)) or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def sentence(text: str) -> str:
    """Unlike `capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def duration(seconds: float, exact: bool = True) -> str:
    """What is known only to the day is never given in hours."""
    if not exact and seconds < 60 * times.DAY:
        days = int(seconds / times.DAY + 0.5)
        return count(days, "day") if days else "same day"
    unit = next(unit for unit in _UNITS if seconds < unit.used_below)
    has_tenths = unit.seconds > 60 and seconds < 10 * unit.seconds
    amount = round(seconds / unit.seconds, 1 if has_tenths else None)
    return f"{amount:g} {unit.noun}{'' if amount == 1 else 's'}"
