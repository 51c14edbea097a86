"""The `Period` of a digest: a run of days in UTC, its weeks, and its name, such as "August 2026".

Names are made here so that they are the same under every locale.
"""

import calendar
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from pullbook.model import times

# The calendar module's names follow the locale.
_MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DAYS_A_WEEK = 7


class Period(NamedTuple):
    """Both ends count."""

    since: str
    until: str

    @property
    def name(self) -> str:
        """A whole month's is like "August 2026". Any other's gives its first and last days."""
        if self == whole_month(self.since[:7]):
            return f"{_MONTH_NAMES[int(self.since[5:7]) - 1]} {self.since[:4]}"
        first, last = day_name(self.since), day_name(self.until)
        if first == last:
            return last
        if self.since[:7] == self.until[:7]:
            return f"{int(self.since[8:])}–{last}"
        return f"{first.removesuffix(f' {self.until[:4]}')} – {last}"

    def week_of(self, day: str) -> "Period":
        """From Monday to Sunday, as far as the period goes. One of seven days or fewer is not split."""
        if self.until <= _shifted(self.since, _DAYS_A_WEEK - 1):
            return self
        monday = _shifted(day, -date.fromisoformat(day).weekday())
        return Period(max(monday, self.since), min(_shifted(monday, _DAYS_A_WEEK - 1), self.until))


def whole_month(month: str) -> Period:
    """`month` is like "2026-08"."""
    _, days = calendar.monthrange(int(month[:4]), int(month[5:]))
    return Period(f"{month}-01", f"{month}-{days}")


def period_between(since: str | None, until: str | None, dumps_end: str) -> Period:
    """Without `until`, to the end of the dumps. Without `since`, seven days."""
    until = until or max(dumps_end[:10], since or "")
    return Period(since or _shifted(until, 1 - _DAYS_A_WEEK), until)


def day_name(time: str) -> str:
    return f"{int(time[8:10])} {times.MONTHS[int(time[5:7]) - 1]} {time[:4]}"


@lru_cache(maxsize=64)  # the days of a week ask the same
def _shifted(day: str, days: int) -> str:
    ordinal = date.fromisoformat(day).toordinal() + days
    return date.fromordinal(min(max(ordinal, 1), date.max.toordinal())).isoformat()
