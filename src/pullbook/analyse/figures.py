"""Statistics over a group of items."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from pullbook.analyse.metrics import NAMES, Metrics
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.items import GHOST
from pullbook.model.record import Record

AGE_BOUNDS_DAYS = (7, 30, 90, 365)

_MOST_PERIODS = 56
_MOST_BURN_UP_POINTS = 120


class Spread(Record):
    median: float
    p90: float
    size: int


class Figure(Record):
    """Exact durations and those known only in days are never mixed."""

    name: str
    exact: Spread | None
    in_days: Spread | None


class Counts(Record):
    merged: int = 0
    closed: int = 0
    probably_closed: int = 0
    open: int = 0  # drafts included, as on GitHub
    draft: int = 0
    unknown: int = 0
    issues: int = 0  # how many of them all are issues

    @property
    def finished(self) -> int:
        return self.merged + self.closed + self.probably_closed

    @property
    def unfinished(self) -> int:
        return self.open + self.unknown

    @property
    def total(self) -> int:
        return self.finished + self.unfinished


class Period(Record):
    start: str
    opened: int
    merged: int


class Activity(Record):
    unit: str  # day, week, month, quarter or year
    periods: list[Period]


class MonthOfOpening(Record):
    month: str
    to_merge: Spread | None
    first_review: Spread | None


class Trend(Record):
    exact: bool
    months: list[MonthOfOpening]


class ReviewLoad(Record):
    login: str
    reviewed: int
    asked: int  # open pull requests that wait for their review


class Progress(Record):
    """How many items had been opened and finished by a day."""

    day: str
    opened: int
    finished: int


def count_states(items: Sequence[Summary]) -> Counts:
    states = Counter(item.shown_state for item in items)
    return Counts(
        merged=states["merged"],
        closed=states["closed"],
        probably_closed=states["probably_closed"],
        open=states["open"] + states["draft"],
        draft=states["draft"],
        unknown=states["unknown"],
        issues=sum(item.type == "issue" for item in items),
    )


def percentile(ordered: Sequence[int], share: float) -> float:
    """Interpolated between neighbours, so that the 50th is the median."""
    position = (len(ordered) - 1) * share
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (position - below)


def spread(values: list[int]) -> Spread | None:
    values = sorted(values)
    return Spread(percentile(values, 0.5), percentile(values, 0.9), len(values)) if values else None


def figure(name: str, pulls: Sequence[Summary], as_of: str | None) -> Figure:
    exact: list[int] = []
    in_days: list[int] = []
    for pull in pulls:
        value = pull.metrics.value(name, as_of)
        # Most were never drafts, and their zeros would say nothing about those that were.
        if value is not None and (value or name != "in_draft"):
            (exact if pull.metrics.exact else in_days).append(value)
    return Figure(name, spread(exact), spread(in_days))


def figures(pulls: Sequence[Summary], as_of: str | None) -> list[Figure]:
    return [figure(name, pulls, as_of) for name in NAMES]


def trend(pulls: Sequence[Summary]) -> Trend:
    measured = [
        pull for pull in pulls if pull.metrics.to_merge is not None or pull.metrics.first_review is not None
    ]
    exact = sum(pull.metrics.exact for pull in measured) * 2 >= len(measured)
    by_month: dict[str, list[Metrics]] = defaultdict(list)
    for pull in measured:
        if pull.metrics.exact == exact and pull.created_at:
            by_month[pull.created_at[:7]].append(pull.metrics)
    months = [
        MonthOfOpening(
            month,
            to_merge=spread([each.to_merge for each in cohort if each.to_merge is not None]),
            first_review=spread([each.first_review for each in cohort if each.first_review is not None]),
        )
        for month, cohort in sorted(by_month.items())
    ]
    return Trend(exact, months)


def activity(pulls: Sequence[Summary]) -> Activity | None:
    """Opened against merged, in the finest unit that stays readable."""
    opened = sorted(pull.created_at[:10] for pull in pulls if pull.created_at)
    merged = sorted(pull.merged_at[:10] for pull in pulls if pull.merged_at)
    if not opened:
        return None
    first = date.fromisoformat(min(opened + merged))
    last = date.fromisoformat(max(opened + merged))
    lengths = {"day": 1, "week": 7, "month": 30, "quarter": 91}
    most = min(_MOST_PERIODS, 10 + len(opened))  # a few pull requests would be lost among many periods
    unit = next((name for name, days in lengths.items() if (last - first).days < days * most), "year")
    starts = _period_starts(unit, first, last)
    opened_in = Counter(starts[bisect_right(starts, day) - 1] for day in opened)
    merged_in = Counter(starts[bisect_right(starts, day) - 1] for day in merged)
    return Activity(unit, [Period(start, opened_in[start], merged_in[start]) for start in starts])


def _period_starts(unit: str, first: date, last: date) -> list[str]:
    if unit in ("day", "week"):
        step = 7 if unit == "week" else 1
        first -= timedelta(first.weekday() if unit == "week" else 0)
        return [(first + timedelta(days)).isoformat() for days in range(0, (last - first).days + 1, step)]
    step = {"month": 1, "quarter": 3, "year": 12}[unit]
    start, end = (day.year * 12 + day.month - 1 for day in (first, last))
    return [f"{month // 12}-{month % 12 + 1:02}-01" for month in range(start - start % step, end + 1, step)]


def open_ages(items: Sequence[Summary], as_of: str | None) -> list[int]:
    """How many open items fall under each bound, and how many over the last."""
    counts = [0] * (len(AGE_BOUNDS_DAYS) + 1)
    for item in items:
        if item.is_open and item.created_at and as_of:
            counts[bisect_right(AGE_BOUNDS_DAYS, times.between(item.created_at, as_of) / times.DAY)] += 1
    return counts


def review_load(pulls: Sequence[Summary], bots: frozenset[str]) -> list[ReviewLoad]:
    """The busiest first."""
    reviewed = Counter(login for pull in pulls for login in pull.reviewed_by)
    asked = Counter(login for pull in pulls if pull.is_open for login in pull.requested)
    people = [login for login in reviewed | asked if login != GHOST and login.lower() not in bots]
    loads = [ReviewLoad(login, reviewed[login], asked[login]) for login in people]
    return sorted(loads, key=lambda load: (-load.reviewed - load.asked, load.login))


def burn_up(items: Sequence[Summary], as_of: str | None) -> list[Progress]:
    dated = [item for item in items if item.created_at]
    opened = sorted((item.created_at or "")[:10] for item in dated)
    finished = sorted(item.closed_at[:10] for item in dated if item.closed_at)
    days = set(opened + finished)
    if dated and as_of and not all(item.is_finished for item in dated):
        days.add(as_of[:10])
    ordered = sorted(days)
    step = max(1, math.ceil(len(ordered) / _MOST_BURN_UP_POINTS))
    kept = sorted({*ordered[::step], *ordered[-1:]})
    return [Progress(day, bisect_right(opened, day), bisect_right(finished, day)) for day in kept]
