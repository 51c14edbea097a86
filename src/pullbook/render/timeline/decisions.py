"""The events that decide an item: verdicts, the merge, closes and reopenings."""

from pullbook.model import times
from pullbook.model.items import Event

_CHANGES_OF_STATE = ("merged", "closed", "reopened")
_SECONDS_FROM_CLOSE_TO_MERGE = 5


def is_decision(event: Event) -> bool:
    return event.kind in _CHANGES_OF_STATE or event.verdict not in (None, "commented")


def is_close_by_merge(event: Event, merged_at: str | None) -> bool:
    """GitHub records a close beside each merge."""
    if event.kind != "closed" or not merged_at or not event.at or not times.is_exact(event.at):
        return False
    return times.between(event.at, merged_at) < _SECONDS_FROM_CLOSE_TO_MERGE
