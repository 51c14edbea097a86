"""The lifecycle strip: an item's phases on one time axis, with a tick for each event."""

from itertools import groupby, pairwise

from pullbook.analyse.metrics import Metrics, draft_spans
from pullbook.model import times
from pullbook.model.items import Event, Item, all_events
from pullbook.model.record import Record
from pullbook.render import words

WIDTH = 1000

_PHASES = {"draft": "Draft", "waiting": "Waiting for review", "review": "In review", "open": "Open"}
_PHASES |= {"unknown": "State unknown"}
_TICKS = {"commented": "words", "review_comment": "words", "reviewed": "words", "committed": "commits"}
_TICKS |= {"head_ref_force_pushed": "commits"}
_TICK_LENGTHS = {"words": 12, "commits": 8, "other": 5}
_BEGUN_BY = {"draft": ("convert_to_draft",), "review": ("reviewed", "review_comment", "ready_for_review")}
_BEGUN_BY |= dict.fromkeys(("waiting", "open"), ("ready_for_review",))


class Strip(Record):
    phases: list[tuple[str, int, int]]  # name, left, width
    legend: list[tuple[str, str, str]]  # name, wording, duration
    ticks: list[tuple[str, str]]  # name, SVG path
    start: str
    end: str


def lifecycle(item: Item, metrics: Metrics, as_of: str | None) -> Strip | None:
    start, end = (
        item.created_at,
        item.closed_at or (as_of if item.state not in ("merged", "closed") else None),
    )
    if not start or not end:
        return None
    by_day = not (times.is_exact(start) and times.is_exact(end))
    events = [event for event in all_events(item) if event.kind != "review_thread"]
    moments = _spread_over_days(events, start) if by_day else _clock_times(events, start)
    ending = next((at for at in reversed(range(len(events))) if events[at].kind == item.state), None)
    first = moments[0]
    last = (
        moments[ending]
        if by_day and ending is not None
        else times.seconds(end) + times.DAY * (len(end) == 10)
    )

    def place(moment: float) -> int:
        return round(WIDTH * min(1, max(0, (moment - first) / max(last - first, 1))))

    def place_of(time: str, *kinds: str) -> int:
        found = (moments[at] for at, event in enumerate(events) if event.at == time and event.kind in kinds)
        return place(next(found, times.seconds(time)))

    spans = _phases(item, metrics, start, end)
    edges = [0, *(place_of(since, *_BEGUN_BY[name]) for name, since, _ in spans[1:]), WIDTH]
    edges = [max(edges[: at + 1]) for at in range(len(edges))]
    totals: dict[str, int] = {}
    for name, since, until in spans:
        totals[name] = totals.get(name, 0) + times.between(since[: 10 if by_day else 20], until)
    marks: dict[str, set[int]] = {}
    for event, moment in zip(events, moments, strict=True):
        if moment <= last + 5:
            marks.setdefault(_TICKS.get(event.kind, "other"), set()).add(place(moment))
    return Strip(
        phases=[
            (span[0], left, right - left) for span, (left, right) in zip(spans, pairwise(edges), strict=True)
        ],
        legend=[(name, _PHASES[name], words.duration(total, not by_day)) for name, total in totals.items()],
        ticks=[
            (name, "".join(f"M{x} 14v-{size}" for x in sorted(marks[name])))
            for name, size in _TICK_LENGTHS.items()
            if name in marks
        ],
        start=words.moment(start),
        end=words.moment(end),
    )


def _phases(item: Item, metrics: Metrics, start: str, end: str) -> list[tuple[str, str, str]]:
    drafts = draft_spans(item) if item.type == "pull" else []
    reviewed_at = metrics.reviewed_at
    if item.state == "unknown":
        return [("unknown", start, end)]
    if drafts is None or item.type == "issue":
        return [("open", start, end)]

    def phase_at(time: str) -> str:
        if any(since <= time and (until is None or time < until) for since, until in drafts):
            return "draft"
        if reviewed_at and reviewed_at <= time:
            return "review"
        return "waiting" if metrics.knows_reviews else "open"

    changes = {time for span in drafts for time in span} | {reviewed_at}
    cuts = [start, *sorted(time for time in changes if time and start < time and not times.before(end, time))]
    begun = [(name, next(group)) for name, group in groupby(cuts, phase_at)]
    if begun[0][0] == "review" and reviewed_at:  # reviewed on the day that it was opened
        begun.insert(0, ("waiting", start))
    return [(name, since, until) for (name, since), (_, until) in pairwise([*begun, ("", end)])]


def _clock_times(events: list[Event], start: str) -> list[float]:
    """An event without a time takes that of the one before."""
    latest = start
    return [times.seconds(latest := event.at or latest) for event in events]


def _spread_over_days(events: list[Event], start: str) -> list[float]:
    """Only the day and the order are known, so a day's events are spaced evenly across it."""
    days: list[str] = []
    for event in events:
        days.append(max((event.at or start)[:10], *days[-1:], start[:10]))
    moments: list[float] = []
    for day, same in groupby(days):
        count = len(list(same))
        moments += [times.seconds(day) + times.DAY * (at + 0.5) / count for at in range(count)]
    return moments
