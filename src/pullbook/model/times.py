"""Times are UTC strings whose length gives their precision: a day, a minute or a second.

`2025-01-12`, `2025-01-12T17:04Z` and `2025-01-12T17:04:25Z` sort as text and need no time zone database.
"""

from datetime import UTC, date, datetime

DAY = 86_400
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def parse(value: object) -> str | None:
    """Any ISO 8601 time in our form; None for anything else, such as gh's year 1 for "never"."""
    if not isinstance(value, str):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    if not 1970 <= moment.year < 9000:
        return None
    if len(value) == 20 and value[10] == "T" and value[16] == ":" and value[19] == "Z":
        return value
    if len(value) <= 10:
        return moment.date().isoformat()
    return from_seconds((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def from_seconds(count: float) -> str:
    return datetime.fromtimestamp(max(count, 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(time: str) -> int:
    """Unix time. A bare day counts as its midnight."""
    if len(time) == 10:
        return (date.fromisoformat(time).toordinal() - 719_163) * DAY
    return int(datetime.fromisoformat(time).timestamp())


def is_exact(time: str) -> bool:
    return len(time) == 20


def between(start: str, end: str) -> int:
    """Seconds from start to end, never negative; whole days unless both are exact."""
    if not (is_exact(start) and is_exact(end)):
        start, end = start[:10], end[:10]
    return max(0, seconds(end) - seconds(start))


def days_before(time: str, days: int) -> str:
    return from_seconds(seconds(time) - days * DAY)


def before(first: str, second: str) -> bool:
    """Whether `first` is earlier, judged at the precision that both have."""
    shared = min(len(first.rstrip("Z")), len(second.rstrip("Z")))
    return first[:shared] < second[:shared]


def agree(first: str, second: str) -> bool:
    return not before(first, second) and not before(second, first)


def newest(*candidates: str | None) -> str | None:
    return max(filter(None, candidates), default=None)
