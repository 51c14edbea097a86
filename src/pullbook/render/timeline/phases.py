"""The phases of an item's life: draft, waiting for review, in review."""

from itertools import groupby

from pullbook.analyse.stats.metrics import DraftSpan, Metrics
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render.rendered_item import RenderedItem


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
