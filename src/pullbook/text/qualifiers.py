"""What each qualifier of a search takes, and what a value means, as in static/search/qualifiers.js.

Takes a name and its written value, such as `created` and `>=2024`, and gives a filter, an order or the fields
to look in. tests/search_cases.json holds the two languages together.
"""

import re
from calendar import isleap, monthrange
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from math import inf
from typing import NamedTuple

from pullbook.model import times

DATES = ("created", "merged", "closed", "updated")
COUNTS = ("comments", "reactions", "interactions")

_LOGINS = ("author", "assignee", "commenter", "mentions", "involves", "reviewed-by", "review-requested")
_NAMES = ("repo", "org", "label", "milestone", "type", "base", "head", "path", "waiting", "release")
_OPTIONAL = ("label", "milestone", "assignee", "type", "release")
_FIELDS = {"title": 0, "body": 1, "comments": 2, "comment": 2}
_CHOICES = {
    "is": ("pr", "issue", "open", "closed", "merged", "unmerged", "draft", "unknown"),
    "no": _OPTIONAL,
    "has": _OPTIONAL,
    "draft": ("true", "false"),
    "review": ("none", "required", "approved", "changes_requested"),
    "in": tuple(_FIELDS),
}
_ALIASES = {
    "state": "is",
    "user": "org",
    "user-review-requested": "review-requested",
    "team-review-requested": "review-requested",
}
_ONLY_ON_GITHUB = ("archived", "language", "linked", "parent-issue", "project", "reason", "status", "team")
_KNOWN = {*_CHOICES, *_NAMES, *_LOGINS, *DATES, *COUNTS, *_ONLY_ON_GITHUB, "sort", "similar"}
# From GitHub's name to that of the column.
_REACTIONS = {"+1": "plus", "-1": "minus", "smile": "laugh", "tada": "hooray", "thinking_face": "confused"}
_SORT_COLUMNS = {
    **{name: name for name in (*DATES, *COUNTS, "reactions-heart", "reactions-rocket", "reactions-eyes")},
    **{f"reactions-{name}": f"reactions-{column}" for name, column in _REACTIONS.items()},
}

_VALUE = re.compile(r'"[^"]*"?|[^,"]+')  # one of: bug,"good first issue"
_AROUND_LOGIN = re.compile(r"^@|^app/|\[bot\]$")
_AROUND_PATH = re.compile(r"^(?:\.\.?/)+|(?::\d+(?:[-:]\d+)?:?|#l\d+(?:-l\d+)?)$")  # ./ and :120 or #L120
_TIME = re.compile(
    r"""
    (\d{4}) (?: -(\d\d?) (?: -(\d\d?)               # 2025, 2025-01 or 2025-01-31
    (?: t(\d\d) (?: :(\d\d) (?: :(\d\d) )? )?       # T17, T17:04 or T17:04:25
        (?: z | ([+-]) (\d\d) (?: :?(\d\d) )? )?    # Z or +02:00
    )? )? )?
    """,
    re.VERBOSE | re.ASCII,
)


class Span(NamedTuple):
    """Of counts, or of seconds since 1970. Both ends are in it."""

    first: float = 0
    last: float = inf


class Filter(NamedTuple):
    name: str
    values: tuple[str, ...] = ()  # in lower case; any of them will do
    span: Span | None = None  # in their place, for a date or a count


class Sort(NamedTuple):
    column: str | None = None  # None: by relevance
    is_ascending: bool = False


class NotUnderstood(Exception):
    """Its text follows the qualifier's name in a hint."""


def named(written: str) -> str | None:
    name = _ALIASES.get(written.lower(), written.lower())
    return name if name in _KNOWN else None


def meaning(name: str, written: str) -> Filter | Sort | set[int]:
    """The set is that of the fields which `in:` names."""
    values = [value.replace('"', "").lower() for value in _VALUE.findall(written)]
    if name in _ONLY_ON_GITHUB:
        raise NotUnderstood("works only on GitHub")
    if not any(values):
        raise NotUnderstood("needs a value straight after the colon")
    if "@me" in values:
        raise NotUnderstood("needs a login in place of @me, since nobody is signed in here")
    if name in _CHOICES and not set(values) <= set(_CHOICES[name]):
        raise NotUnderstood(f"takes one of {', '.join(_CHOICES[name])}")
    if name == "sort":
        return _sort(values[0])
    if name == "in":
        return {_FIELDS[value] for value in values}
    if name in DATES or name in COUNTS:
        if len(values) == 1 and (span := _range(values[0], _period if name in DATES else _count)):
            return Filter(name, span=span)
        if name in COUNTS:
            raise NotUnderstood("takes a number or range, such as 0, >10 or 5..20")
        raise NotUnderstood("takes a date or range, such as 2025-01-31, >=2025-01 or 2023..2024")
    if name == "path":  # both ways, as a file may really be named so
        values += [_AROUND_PATH.sub("", re.sub(r"\\+", "/", value)) or value for value in values]
    return Filter(name, tuple(_AROUND_LOGIN.sub("", value) if name in _LOGINS else value for value in values))


def _sort(value: str) -> Sort:
    if value in ("relevance", "relevance-desc", "best-match"):
        return Sort()
    if column := _SORT_COLUMNS.get(re.sub("-(asc|desc)$", "", value)):
        return Sort(column, value.endswith("-asc"))
    raise NotUnderstood(f"takes one of {', '.join(DATES + COUNTS)} or reactions-+1, with -asc or -desc")


def _range(text: str, span_of: Callable[[str], Span | None]) -> Span | None:
    """The span of A..B, A..*, >=A, * or a plain A."""
    if ".." in text or text == "*":
        start, end = text.split("..", 1) if ".." in text else (text, text)
        low, high = (Span() if each == "*" else span_of(each) for each in (start, end))
        return Span(low.first, high.last) if low and high else None
    value = text.lstrip("<>=")
    span = span_of(value)
    if not span:
        return None
    by_sign = {
        "": span,
        ">": Span(first=span.last + 1),
        ">=": Span(first=span.first),
        "<": Span(last=span.first - 1),
        "<=": Span(last=span.last),
    }
    return by_sign.get(text.removesuffix(value))


def _count(text: str) -> Span | None:
    return Span(float(text), float(text)) if text.isascii() and text.isdecimal() else None


def _period(text: str) -> Span | None:
    """The seconds of a year, a month, a day, and so on down to a second."""
    found = _TIME.fullmatch(text)
    if not found:
        return None
    *numbers, sign, zone_hours, zone_minutes = found.groups()
    given = [int(number) for number in numbers if number]
    year, month, day, hour, minute, second = *given, *(1, 1, 1, 0, 0, 0)[len(given) :]
    try:
        start = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:  # such as 30 February
        return None
    lengths = (
        (365 + isleap(year)) * times.DAY,
        monthrange(year, month)[1] * times.DAY,
        times.DAY,
        3600,
        60,
        1,
    )
    zone = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0)).total_seconds()
    first = start.timestamp() + (zone if sign == "-" else -zone)
    return Span(first, first + lengths[len(given) - 1] - 1)
