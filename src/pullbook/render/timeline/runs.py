"""Finds the neighbouring events that one line can tell."""

from collections.abc import Iterator

from pullbook.model import times
from pullbook.model.items import Event
from pullbook.render.rendered_item import RenderedEvent

_SECONDS_OF_ONE_ACT = 60


def runs(timeline: list[RenderedEvent]) -> Iterator[list[RenderedEvent]]:
    """Most events stand alone."""
    run: list[RenderedEvent] = []
    for event in timeline:
        if run and not _belong_together(run[-1].facts, event.facts):
            yield run
            run = []
        run.append(event)
    if run:
        yield run


def _belong_together(first: Event, second: Event) -> bool:
    if _is_label_change(first) and _is_label_change(second):
        return first.actor == second.actor and _are_one_act(first, second)
    # Each rebase of a branch mentions the item again, and so does each fork that takes it.
    return _is_bare_reference(first) and _is_bare_reference(second)


def _is_label_change(event: Event) -> bool:
    return event.kind in ("labeled", "unlabeled") and bool(event.label)


def _is_bare_reference(event: Event) -> bool:
    """One whose line would say nothing of the commit but its hash."""
    return event.kind == "referenced" and bool(event.sha) and not (event.message or event.reason)


def _are_one_act(first: Event, second: Event) -> bool:
    if first.anchor and first.anchor == second.anchor:
        return True
    if not first.at or not second.at or not (times.is_exact(first.at) and times.is_exact(second.at)):
        return False
    return abs(times.seconds(second.at) - times.seconds(first.at)) < _SECONDS_OF_ONE_ACT
