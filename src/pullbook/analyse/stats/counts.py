"""Counts items along the calendar: opened and merged, the backlog, and a milestone's burn-up.

These are the points of the charts. Too few items give none, as a chart of them would show only chance.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from pullbook.analyse.stats.figures import FEWEST
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record

_MOST_PERIODS = 56
_MOST_BURN_UP_POINTS = 120
_FEWEST_WEEKS = 4


class PeriodCounts(Record):
    start: str
    opened: int
    merged: int


class Activity(Record):
    unit: str  # day, week, month, quarter or year
    periods: list[PeriodCounts]


class Backlog(Record):
    """How many were open at the end of a day."""

    day: str
    pulls: int
    issues: int


class BurnUpPoint(Record):
    """How many items had been opened and finished by a day."""

    day: str
    opened: int
    finished: int


def activity(pulls: Sequence[Summary], since: str | None = None) -> Activity | None:
    """Opened against merged, in the finest unit that stays readable."""
    opened = sorted(
        pull.created_at[:10] for pull in pulls if pull.created_at and pull.created_at >= (since or "")
    )
    merged = sorted(
        pull.merged_at[:10] for pull in pulls if pull.merged_at and pull.merged_at >= (since or "")
    )
    if len(opened) < FEWEST:
        return None
    first = date.fromisoformat(min(opened + merged))
    last = date.fromisoformat(max(opened + merged))
    lengths = {"day": 1, "week": 7, "month": 30, "quarter": 91}
    most = min(_MOST_PERIODS, len(opened))  # a few pull requests would be lost among many periods
    unit = next((name for name, days in lengths.items() if (last - first).days < days * most), "year")
    starts = _period_starts(unit, first, last)
    opened_in = Counter(starts[bisect_right(starts, day) - 1] for day in opened)
    merged_in = Counter(starts[bisect_right(starts, day) - 1] for day in merged)
    return Activity(unit, [PeriodCounts(start, opened_in[start], merged_in[start]) for start in starts])


def backlog(items: Sequence[Summary], since: str, as_of: str) -> list[Backlog]:
    """Week by week, up to `as_of`. A reopened item counts as open until its final close."""
    dated = [item for item in items if item.created_at and (item.is_open or item.closed_at)]
    if len(dated) < FEWEST:
        return []
    first = date.fromisoformat(max(since, min(item.created_at or "" for item in dated))[:10])
    last = date.fromisoformat(as_of[:10])
    days = [(last - timedelta(weeks=back)).isoformat() for back in range((last - first).days // 7, -1, -1)]
    pulls = _progress([item for item in dated if item.type == "pull"], days)
    issues = _progress([item for item in dated if item.type == "issue"], days)
    weeks = [
        Backlog(of_pulls.day, of_pulls.opened - of_pulls.finished, of_issues.opened - of_issues.finished)
        for of_pulls, of_issues in zip(pulls, issues, strict=True)
    ]
    is_telling = len(weeks) >= _FEWEST_WEEKS and any(week.pulls + week.issues >= FEWEST for week in weeks)
    return weeks if is_telling else []


def burn_up(items: Sequence[Summary], as_of: str | None) -> list[BurnUpPoint]:
    dated = [item for item in items if item.created_at]
    if len(dated) < FEWEST:
        return []
    days = {time[:10] for item in dated for time in (item.created_at, item.closed_at) if time}
    if as_of and not all(item.is_finished for item in dated):
        days.add(as_of[:10])
    ordered = sorted(days)
    step = math.ceil(len(ordered) / _MOST_BURN_UP_POINTS)
    return _progress(dated, sorted({*ordered[::step], ordered[-1]}))


def _progress(items: Sequence[Summary], days: list[str]) -> list[BurnUpPoint]:
    opened = sorted(item.created_at[:10] for item in items if item.created_at)
    finished = sorted(item.closed_at[:10] for item in items if item.closed_at)
    return [BurnUpPoint(day, bisect_right(opened, day), bisect_right(finished, day)) for day in days]


def _period_starts(unit: str, first: date, last: date) -> list[str]:
    if unit in ("day", "week"):
        step = 7 if unit == "week" else 1
        first -= timedelta(first.weekday() if unit == "week" else 0)
        return [(first + timedelta(days)).isoformat() for days in range(0, (last - first).days + 1, step)]
    step = {"month": 1, "quarter": 3, "year": 12}[unit]
    start, end = (day.year * 12 + day.month - 1 for day in (first, last))
    return [f"{month // 12}-{month % 12 + 1:02}-01" for month in range(start - start % step, end + 1, step)]
