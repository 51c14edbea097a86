"""Gives the share of each period's items that were answered or finished in time, and its trend.

A median of finished items flatters recent months, whose slow items are still open. A share with a fixed
horizon does not.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.stats.figures import FEWEST
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.acts import SPEECH, unpacked_acts
from pullbook.model import addresses, times
from pullbook.model.record import Record

Measure = Literal["answered", "commented", "finished", "issues_answered"]
Direction = Literal["up", "down", "unclear"]

ANSWER_DAYS = 2
FINISH_DAYS = 14

_PERIOD_DAYS = (90, 180, 365)
_PERIODS = 8
_BEYOND_CHANCE = 1.96  # standard errors: chance alone passes this one time in twenty


class Share(Record):
    in_time: int
    size: int

    @property
    def percent(self) -> int:
        return math.floor(100 * self.in_time / self.size + 0.5)


class Cohorts(Record):
    measure: Measure
    shares: list[Share | None]  # for each period, the latest first; None where it has too few

    @property
    def latest(self) -> Share | None:
        return self.shares[0]

    @property
    def before(self) -> Share | None:
        return self.shares[1]

    @property
    def change(self) -> Direction | None:
        return change_between(self.before, self.latest) if self.before and self.latest else None


class Comparison(Record):
    as_of: str
    days: int  # in each period
    cohorts: list[Cohorts]  # each has a latest share


class _Observation(NamedTuple):
    age: int  # in seconds, from the start of its wait to the end of the dumps
    is_in_time: bool


def compare_periods(repo: Repo, catalogue: Catalogue) -> Comparison | None:
    """In the shortest periods that allow a comparison; failing that, in the shortest that give a figure."""
    if not repo.as_of:
        return None
    observer = _Observer(repo, repo.as_of, catalogue)
    shortest = None
    for days in _PERIOD_DAYS:
        found = observer.comparison(days)
        if any(each.before for each in found.cohorts if each.measure != "issues_answered"):
            return found
        if found.cohorts:
            shortest = shortest or found
    return shortest


def change_between(before: Share, after: Share) -> Direction:
    """By the test of two proportions, with Yates's correction for small samples."""
    pooled = (before.in_time + after.in_time) / (before.size + after.size)
    weight = 1 / before.size + 1 / after.size
    rise = after.in_time / after.size - before.in_time / before.size
    if abs(rise) - weight / 2 <= _BEYOND_CHANCE * math.sqrt(pooled * (1 - pooled) * weight):
        return "unclear"
    return "up" if rise > 0 else "down"


class _Observer:
    """Tells of each recent item whether it was in time."""

    def __init__(self, repo: Repo, as_of: str, catalogue: Catalogue) -> None:
        self._repo = repo
        self._as_of = as_of
        self._now = times.seconds(as_of)
        self._catalogue = catalogue
        self._items = [
            item
            for item in repo.without_remnant(repo.items)
            if item.state != "unknown" and (item.author or "").lower() not in catalogue.bots
        ]

    def comparison(self, days: int) -> Comparison:
        earliest = times.from_seconds(self._now - _PERIODS * days * times.DAY)
        items = [item for item in self._items if (item.metrics.start or item.created_at or "") >= earliest]
        pulls = [item for item in items if item.type == "pull"]
        heard = [pull for pull in pulls if pull.knows_conversation]
        # Mixing the two kinds of dump would show a change in the dumps as a change in the project.
        reviewed = [pull for pull in heard if pull.metrics.knows_reviews]
        unreviewed = [pull for pull in heard if not pull.metrics.knows_reviews]
        observations: dict[Measure, Iterable[_Observation | None]] = {}
        if len(reviewed) >= len(unreviewed):
            observations["answered"] = map(self._answered, reviewed)
        else:
            observations["commented"] = map(self._answered, unreviewed)
        observations["finished"] = map(self._finished, pulls)
        issues = [item for item in items if item.type == "issue" and item.knows_conversation]
        observations["issues_answered"] = map(self._answered, issues)
        cohorts = [
            Cohorts(name, _shares(list(filter(None, each)), days)) for name, each in observations.items()
        ]
        return Comparison(self._as_of, days, [each for each in cohorts if each.latest])

    def _finished(self, pull: Summary) -> _Observation | None:
        if not pull.created_at or (pull.is_finished and not pull.closed_at):
            return None
        is_in_time = _is_within(FINISH_DAYS, pull.created_at, pull.closed_at)
        return self._observation(pull, pull.created_at, FINISH_DAYS, is_in_time)

    def _answered(self, item: Summary) -> _Observation | None:
        start = item.metrics.start
        if not start or not item.author:
            return None
        wait = self._wait_for_answer(item, start)
        is_in_time = wait is not None and wait <= ANSWER_DAYS * times.DAY
        if not is_in_time and _is_within(ANSWER_DAYS, start, item.closed_at):
            return None  # merged or withdrawn at once, so nobody was kept waiting
        return self._observation(item, start, ANSWER_DAYS, is_in_time)

    def _wait_for_answer(self, item: Summary, start: str) -> int | None:
        if item.type == "issue" or item.metrics.knows_reviews:
            return item.metrics.first_response
        for act in unpacked_acts(item.acts):
            if (
                act.kind in SPEECH
                and self._catalogue.is_person(act.actor)
                and not addresses.same_account(act.actor, item.author)
                and not times.before(act.at, start)
            ):
                return times.between(start, act.at)
        return None

    def _observation(
        self, item: Summary, start: str, horizon_days: int, is_in_time: bool
    ) -> _Observation | None:
        """None until its horizon has passed, even if it was in time: else only the quick ones would count."""
        began = times.seconds(start)
        watched = times.seconds(watched_until(item, self._repo) or start) - began
        return _Observation(self._now - began, is_in_time) if watched >= horizon_days * times.DAY else None


def watched_until(item: Summary, repo: Repo) -> str | None:
    """A dump that was saved once says nothing of later days, unless a later sync would have replaced it."""
    if item.captured_at and not item.is_finished:
        return times.newest(item.captured_at, repo.synced_at)
    return repo.as_of


def _is_within(days: int, start: str, end: str | None) -> bool:
    return end is not None and times.between(start, end) <= days * times.DAY


def _shares(observations: Sequence[_Observation], days: int) -> list[Share | None]:
    shares = [Share(0, 0) for _ in range(_PERIODS)]
    for observation in observations:
        period = observation.age // (days * times.DAY)
        if period < _PERIODS:
            shares[period].size += 1
            shares[period].in_time += observation.is_in_time
    return [share if share.size >= FEWEST else None for share in shares]
