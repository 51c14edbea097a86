"""Describes a group of items: counts by state, the ages of open ones, medians and percentiles.

Repositories, milestones and labels all get their figures here, so that they can be compared.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from pullbook.analyse.stats.metrics import NAMES, Metrics
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.record import Record

AGE_BOUNDS_DAYS = (7, 30, 90, 365)
FEWEST = 10  # items that a share, median, percentile or chart may be drawn from


class Spread(Record):
    median: float
    p90: float
    size: int


class Figure(Record):
    """Exact durations and those known only in days are never mixed."""

    name: str
    exact: Spread | None
    in_days: Spread | None

    @property
    def is_known(self) -> bool:
        return bool(self.exact or self.in_days)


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


def count_states(items: Sequence[Summary]) -> Counts:
    states = Counter([item.shown_state for item in items])
    return Counts(
        merged=states["merged"],
        closed=states["closed"],
        probably_closed=states["probably_closed"],
        open=states["open"] + states["draft"],
        draft=states["draft"],
        unknown=states["unknown"],
        issues=[item.type for item in items].count("issue"),
    )


def percentile(ordered: Sequence[int], share: float) -> float:
    """Interpolated between neighbours, so that the 50th is the median."""
    position = (len(ordered) - 1) * share
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (position - below)


def spread(values: list[int]) -> Spread | None:
    values = sorted(values)
    return (
        Spread(percentile(values, 0.5), percentile(values, 0.9), len(values))
        if len(values) >= FEWEST
        else None
    )


def figures(pulls: Sequence[Summary], as_of: str | None, names: Sequence[str] = NAMES) -> list[Figure]:
    exact = [pull.metrics for pull in pulls if pull.metrics.exact]
    in_days = [pull.metrics for pull in pulls if not pull.metrics.exact]
    return [
        Figure(name, spread(_durations(name, exact, as_of)), spread(_durations(name, in_days, as_of)))
        for name in names
    ]


def figure(name: str, pulls: Sequence[Summary], as_of: str | None) -> Figure:
    return figures(pulls, as_of, [name])[0]


def _durations(name: str, metrics: list[Metrics], as_of: str | None) -> list[int]:
    if name == "in_draft":
        # Most were never drafts, and their zeros would say nothing about those that were.
        drafts = [each for each in metrics if each.in_draft or each.draft_since]
        return [seconds for each in drafts if (seconds := each.value(name, as_of))]
    return [seconds for seconds in map(attrgetter(name), metrics) if seconds is not None]


def open_ages(items: Sequence[Summary], as_of: str | None) -> list[int]:
    """How many open items fall under each bound, and how many over the last."""
    counts = [0] * (len(AGE_BOUNDS_DAYS) + 1)
    for item in items:
        if item.is_open and item.created_at and as_of:
            counts[bisect_right(AGE_BOUNDS_DAYS, times.between(item.created_at, as_of) / times.DAY)] += 1
    return counts
