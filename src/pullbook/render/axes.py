"""Round values for the ticks of a chart's axes. Positions are percentages."""

import math
from datetime import date

from pullbook.model import times
from pullbook.render import words

Tick = tuple[float, str]

_MOST_TICKS = 4  # their labels must fit side by side on a phone
_DURATIONS = {60: "1 min", 3600: "1 h", times.DAY: "1 d", 7 * times.DAY: "7 d", 30 * times.DAY: "30 d"}
_DURATIONS |= {365 * times.DAY: "1 y", 3650 * times.DAY: "10 y", 36500 * times.DAY: "100 y"}


def counting(largest: float) -> tuple[int, list[Tick]]:
    """The top of the axis, and its ticks."""
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step: int = next(step for step in steps if step * _MOST_TICKS >= largest)
    top = max(2, math.ceil(largest / step)) * step
    return top, [(round(100 * value / top, 2), f"{value:,}") for value in range(0, top + 1, step)]


class Logarithmic:
    """For durations, which range from minutes to years."""

    def __init__(self, values: list[float]) -> None:
        self._low = max((mark for mark in _DURATIONS if mark <= min(values)), default=min(_DURATIONS))
        higher = (mark for mark in _DURATIONS if mark >= max(values) and mark > self._low)
        self._high = min(higher, default=self._low * 100)
        self.ticks = [
            (self.place(mark), text) for mark, text in _DURATIONS.items() if self._low <= mark <= self._high
        ]

    def place(self, seconds: float) -> float:
        return round(
            100 * math.log(max(seconds, self._low) / self._low) / math.log(self._high / self._low), 1
        )


def busy_start(starts: list[int], last: int) -> int:
    """Where a time axis should begin, so that a few old items do not squeeze all the others into a corner."""
    first, usual = min(starts), sorted(starts)[len(starts) // 10]
    return usual - (last - usual) // 5 if usual - first > last - usual else first


class Calendar:
    def __init__(self, first: float, last: float) -> None:
        self._first, self._span = first, max(last - first, 3600)
        marks = _round_times(int(first), int(first + self._span))
        self.ticks = [(self.place(moment), text) for moment, text in marks]

    def place(self, moment: float) -> float:
        return round(100 * max(0, moment - self._first) / self._span, 2)


def _round_times(first: int, last: int) -> list[tuple[int, str]]:
    for step in (3600, 3 * 3600, 6 * 3600, *(days * times.DAY for days in (1, 2, 4, 7, 14, 21))):
        moments = range(-(-first // step) * step, last + 1, step)
        if len(moments) <= _MOST_TICKS and (step >= times.DAY or last - first < times.DAY):
            labels = [words.moment(times.from_seconds(moment)) for moment in moments]
            if step < times.DAY:
                return [
                    (m, text[-5:] if at else text)
                    for at, (m, text) in enumerate(zip(moments, labels, strict=True))
                ]
            return [
                (m, text[: -12 if at else -7])
                for at, (m, text) in enumerate(zip(moments, labels, strict=True))
            ]
    start, end = (date.fromisoformat(times.from_seconds(moment)[:10]) for moment in (first, last))
    earliest, latest = start.year * 12 + start.month - (start.day == 1), end.year * 12 + end.month - 1
    for months in (1, 2, 3, 6, 12, 24, 36, 60, 120, 240, 1200, 24000):
        firsts = [
            f"{m // 12}-{m % 12 + 1:02}-01"
            for m in range(-(-earliest // months) * months, latest + 1, months)
        ]
        if len(firsts) <= _MOST_TICKS + (months >= 12) * 2:
            return [
                (max(first, times.seconds(day)), day[:4] if months >= 12 else words.month(day))
                for day in firsts
            ]
    return []
