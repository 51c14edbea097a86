"""What every chart is made of: marks, a legend, a table in words, and axes.

The axes take a range of counts or times, and give ticks at round values. Positions are percentages, so that a
chart fits any width.
"""

import math
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import words

_MOST_TICKS = 4  # their labels must fit side by side on a phone
_MOST_YEARS = 6  # a year's label is shorter
_NARROWEST_PLOT = 230  # pixels, on a phone of 360
_LETTER_WIDTH = 7  # pixels, generously
_LAST_PLACE = 95  # a label beyond it would stick out of its panel
_HOUR = 3600
_HOUR_STEPS = (1, 3, 6)
_DAY_STEPS = (1, 2, 4, 7, 14, 21)
_MONTH_STEPS = (1, 2, 3, 6)
_YEAR_STEPS = (1, 2, 3, 5, 10, 20, 100, 2000)


class Tick(Record):
    at: float  # a percentage of its axis
    text: str


class Mark(Record):
    classes: str
    path: str  # SVG


class Series(Record):
    """An entry in a legend."""

    tint: str
    name: str


class Chart(Record):
    title: str
    summary: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    marks: list[Mark]
    legend: list[Series]
    columns: Sequence[str]  # of the table that says the same in words
    rows: Sequence[Sequence[str | int]]


class Bar(Record):
    """One of a stack of horizontal bars."""

    name: str
    value: int
    width: float  # a percentage of the longest
    path: str | None = None


def bar_width(value: int, longest: int) -> float:
    return round(100 * value / (longest or 1), 1)


class Counting:
    """From zero to a round number."""

    def __init__(self, largest: float) -> None:
        steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
        step: int = next(step for step in steps if step * _MOST_TICKS >= largest)
        self._top = max(2, math.ceil(largest / step)) * step
        self.ticks = [
            Tick(round(self.place(value), 2), f"{value:,}") for value in range(0, self._top + 1, step)
        ]

    def place(self, value: float) -> float:
        return 100 * value / self._top


class Calendar:
    """From one Unix time to another."""

    def __init__(self, first: int, last: int) -> None:
        self._first = first
        self._span = max(last - first, _HOUR)
        labels = _round_times(first, first + self._span)
        self.ticks = spaced_out([Tick(self.place(moment), text) for moment, text in labels.items()])

    def place(self, moment: float) -> float:
        return round(100 * max(0, moment - self._first) / self._span, 2)


def spaced_out(ticks: list[Tick]) -> list[Tick]:
    """Every second or third, if that is what keeps the labels of a time axis apart on a phone."""
    inside = [tick for tick in ticks if tick.at <= _LAST_PLACE]
    step = 1
    while any(_collide(left, right) for left, right in pairwise(inside[::step])):
        step += 1
    return inside[::step]


def _collide(left: Tick, right: Tick) -> bool:
    room = (right.at - left.at) / 100 * _NARROWEST_PLOT
    return room < (len(left.text) + len(right.text)) / 2 * _LETTER_WIDTH + 2


def busy_start(starts: list[int], last: int) -> int:
    """Where a time axis should begin, so that a few old items do not squeeze all the others into a corner."""
    first = min(starts)
    usual = sorted(starts)[len(starts) // 10]
    busy_span = last - usual
    return usual - busy_span // 5 if usual - first > busy_span else first


def _round_times(first: int, last: int) -> dict[int, str]:
    """Labels by their time, at the finest step at which they fit. The first label says the most."""
    for hours in _HOUR_STEPS if last - first < times.DAY else ():
        moments = _multiples(hours * _HOUR, first, last)
        if len(moments) <= _MOST_TICKS:
            return {moment: _hour_label(moment, with_day=moment == moments[0]) for moment in moments}
    for days in _DAY_STEPS:
        moments = _multiples(days * times.DAY, first, last)
        if len(moments) <= _MOST_TICKS:
            return {moment: _day_label(moment, with_year=moment == moments[0]) for moment in moments}
    for months in _MONTH_STEPS:
        starts = _month_starts(months, first, last)
        if len(starts) <= _MOST_TICKS:
            return {max(first, times.seconds(day)): words.month(day) for day in starts}
    for years in _YEAR_STEPS:
        starts = _month_starts(12 * years, first, last)
        if len(starts) <= _MOST_YEARS:
            return {max(first, times.seconds(day)): day[:4] for day in starts}
    return {}


def _multiples(step: int, first: int, last: int) -> range:
    return range(math.ceil(first / step) * step, last + 1, step)


def _hour_label(moment: int, with_day: bool) -> str:
    time = times.from_seconds(moment)
    return words.moment(time) if with_day else time[11:16]


def _day_label(moment: int, with_year: bool) -> str:
    day = words.day(times.from_seconds(moment))
    return day if with_year else day.rpartition(" ")[0]


def _month_starts(step: int, first: int, last: int) -> list[str]:
    start = date.fromisoformat(times.from_seconds(first)[:10])
    end = date.fromisoformat(times.from_seconds(last)[:10])
    earliest = _month_number(start) if start.day == 1 else _month_number(start) + 1
    return [
        f"{month // 12}-{month % 12 + 1:02}-01" for month in _multiples(step, earliest, _month_number(end))
    ]


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1
