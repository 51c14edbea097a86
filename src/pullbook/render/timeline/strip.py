"""The lifecycle strip: an item's phases on one time axis, with a tick for each event.

Takes a rendered item and its times, finds when it was a draft, waiting for review or in review, and gives the
bands and ticks that stand above its timeline.
"""

from collections import defaultdict
from itertools import groupby, pairwise

from pullbook.analyse.stats.metrics import DraftSpan, Metrics
from pullbook.model import times
from pullbook.model.items import Event
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.rendered_item import RenderedItem
from pullbook.render.timeline.event_styles import is_decision
from pullbook.text import wording

_WIDTH = 1000  # of the viewBox in templates/item.html
_STOP_WIDTH = 25  # events nearer than this share a link
_SECONDS_OF_GRACE = 5  # what comes with the ending, such as deleting the branch, still gets a tick
_PHASE_WORDING = {
    "draft": "Draft",
    "waiting": "Waiting for review",
    "review": "In review",
    "open": "Open",
    "unknown": "State unknown",
}
_KINDS_THAT_BEGIN = {
    "draft": ("convert_to_draft",),
    "waiting": ("ready_for_review",),
    "review": ("reviewed", "review_comment", "ready_for_review"),
    "open": ("ready_for_review",),
}
_TICK_OF_KIND = {
    "commented": "words",
    "review_comment": "words",
    "reviewed": "words",
    "committed": "commits",
    "head_ref_force_pushed": "commits",
}
_TICK_LENGTHS = {"words": 12, "commits": 8, "other": 5}
_TICKS_END = 14  # just above the bands


class Phase(Record):
    name: str  # draft, waiting or review; open or unknown where the dump tells no more
    since: str
    until: str


def phases_of(item: RenderedItem, metrics: Metrics, start: str, end: str) -> list[Phase]:
    """They follow each other without a break, from `start` to `end`."""
    if item.state == "unknown":
        return [Phase("unknown", start, end)]
    drafts = item.drafts
    if drafts is None:
        return [Phase("open", start, end)]

    turns = [start, *_turning_points(drafts, metrics, start, end)]
    phases: list[Phase] = []
    for name, turns_within in groupby(turns, lambda time: _phase_at(time, drafts, metrics)):
        since = next(turns_within)
        if phases:
            phases[-1].until = since
        phases.append(Phase(name, since, end))
    if phases[0].name == "review":  # reviewed on the day that it was opened
        phases.insert(0, Phase("waiting", start, start))
    return phases


def _turning_points(drafts: list[DraftSpan], metrics: Metrics, start: str, end: str) -> list[str]:
    """The times after the start at which the phase may change."""
    moments = {metrics.reviewed_at}
    for draft in drafts:
        moments.update((draft.since, draft.until))
    return sorted(time for time in moments if time and start < time and not times.before(end, time))


def _phase_at(time: str, drafts: list[DraftSpan], metrics: Metrics) -> str:
    for draft in drafts:
        if draft.since <= time and (draft.until is None or time < draft.until):
            return "draft"
    if metrics.reviewed_at and metrics.reviewed_at <= time:
        return "review"
    return "waiting" if metrics.knows_reviews else "open"


class PhaseBand(Record):
    name: str
    left: int
    width: int


class PhaseTotal(Record):
    name: str
    wording: str
    duration: str
    anchor: str | None  # of the event that first began it


class EventTicks(Record):
    name: str
    path: str  # in SVG's syntax


class Stop(Record):
    """A stretch of the strip that links to an event in it."""

    anchor: str
    width: int
    title: str


class Strip(Record):
    bands: list[PhaseBand]
    legend: list[PhaseTotal]
    ticks: list[EventTicks]
    ticks_caption: str
    start_caption: str
    end_caption: str
    end_anchor: str | None
    stops: list[Stop]


class _TimedEvent(Record):
    event: Event
    second: float  # Unix time, estimated where the dump has none or only a day


class _TimeAxis(Record):
    first_second: float
    last_second: float

    def x(self, second: float) -> int:
        share = (second - self.first_second) / max(self.last_second - self.first_second, 1)
        return round(_WIDTH * min(1, max(0, share)))


def lifecycle_strip(
    item: RenderedItem, metrics: Metrics, as_of: str | None, ending: str, is_long: bool
) -> Strip | None:
    """An unfinished item's strip runs until `as_of`. A finished one has none, and its `ending` is named."""
    start = item.created_at
    end = item.closed_at or as_of
    if not start or not end:
        return None
    is_exact = times.is_exact(start) and times.is_exact(end)
    facts = [event for event in item.all_facts() if event.kind != "review_thread"]
    events = _by_the_clock(facts, start) if is_exact else _by_the_day(facts, start)
    axis = _axis(start, end, is_exact)
    phases = phases_of(item, metrics, start, end)
    return Strip(
        bands=_bands(phases, events, axis),
        legend=_legend(phases, events, is_exact),
        ticks=_ticks(events, axis),
        ticks_caption="Events" if is_exact else "Days with events",
        start_caption=f"Opened {words.moment(start)}",
        end_caption=f"{'As of' if as_of else ending} {words.moment(end)}",
        end_anchor=next((event.anchor for event in reversed(facts) if event.kind == item.state), None),
        stops=_stops(events, axis) if is_long else [],
    )


def _by_the_clock(events: list[Event], start: str) -> list[_TimedEvent]:
    """An event without a time takes that of the one before."""
    timed = []
    time = start
    for event in events:
        time = event.at or time
        timed.append(_TimedEvent(event, times.seconds(time)))
    return timed


def _by_the_day(events: list[Event], start: str) -> list[_TimedEvent]:
    """Only the day is known, so all its events stand at its middle."""
    timed = []
    day = start[:10]
    for event in events:
        day = max(day, (event.at or start)[:10])  # never back in time
        timed.append(_TimedEvent(event, times.seconds(day) + times.DAY / 2))
    return timed


def _axis(start: str, end: str, is_exact: bool) -> _TimeAxis:
    if is_exact:
        return _TimeAxis(times.seconds(start), times.seconds(end))
    return _TimeAxis(times.seconds(start[:10]), times.seconds(end[:10]) + times.DAY)


def _bands(phases: list[Phase], events: list[_TimedEvent], axis: _TimeAxis) -> list[PhaseBand]:
    edges = [0]
    for phase in phases[1:]:
        edges.append(max(edges[-1], axis.x(_first_second(phase, events))))
    edges.append(_WIDTH)
    spans = zip(phases, pairwise(edges), strict=True)
    return [PhaseBand(phase.name, left, right - left) for phase, (left, right) in spans]


def _first_second(phase: Phase, events: list[_TimedEvent]) -> float:
    """That of the event which began the phase, so that its edge meets the event's tick."""
    beginning = _beginning(phase, events)
    return beginning.second if beginning else times.seconds(phase.since)


def _beginning(phase: Phase, events: list[_TimedEvent]) -> _TimedEvent | None:
    for timed in events:
        if timed.event.at == phase.since and timed.event.kind in _KINDS_THAT_BEGIN.get(phase.name, ()):
            return timed
    return None


def _legend(phases: list[Phase], events: list[_TimedEvent], is_exact: bool) -> list[PhaseTotal]:
    totals: dict[str, int] = defaultdict(int)
    anchors: dict[str, str | None] = {}
    for phase in phases:
        beginning = _beginning(phase, events)
        anchors.setdefault(phase.name, beginning.event.anchor if beginning else None)
        since = phase.since if is_exact else phase.since[:10]
        totals[phase.name] += times.between(since, phase.until)
    return [
        PhaseTotal(name, _PHASE_WORDING[name], wording.duration(seconds, is_exact), anchors[name])
        for name, seconds in totals.items()
    ]


def _ticks(events: list[_TimedEvent], axis: _TimeAxis) -> list[EventTicks]:
    places: dict[str, set[int]] = defaultdict(set)
    for timed in events:
        if timed.second <= axis.last_second + _SECONDS_OF_GRACE:
            places[_TICK_OF_KIND.get(timed.event.kind, "other")].add(axis.x(timed.second))
    ticks = []
    for name, length in _TICK_LENGTHS.items():
        if name in places:
            path = "".join(f"M{x} {_TICKS_END - length}v{length}" for x in sorted(places[name]))
            ticks.append(EventTicks(name, path))
    return ticks


def _stops(events: list[_TimedEvent], axis: _TimeAxis) -> list[Stop]:
    """They fill the strip, so a click between ticks goes to the nearest."""
    by_slot: dict[int, list[Event]] = defaultdict(list)
    for timed in sorted(events, key=lambda timed: timed.second):
        if timed.event.anchor and timed.second <= axis.last_second + _SECONDS_OF_GRACE:
            by_slot[min(axis.x(timed.second), _WIDTH - 1) // _STOP_WIDTH].append(timed.event)
    if not by_slot:
        return []
    halfway = [(slot + 1 + following) * _STOP_WIDTH // 2 for slot, following in pairwise(by_slot)]
    stops = []
    for near, (left, right) in zip(by_slot.values(), pairwise([0, *halfway, _WIDTH]), strict=True):
        event = max(near, key=_prominence)
        stops.append(Stop(event.anchor or "", right - left, words.day(event.at and event.at[:10])))
    return stops


def _prominence(event: Event) -> tuple[bool, bool, bool]:
    return event.kind == "merged", is_decision(event), event.kind in ("opened", "commented", "review_comment")
