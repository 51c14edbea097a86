"""What templates/parts/charts.html draws."""

from collections.abc import Sequence

from pullbook.model.record import Record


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
