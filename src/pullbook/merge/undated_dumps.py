"""Takes dumps of one item that have no time of their own, and tells which is later.

An item only gains events, so the dump that has come furthest is used. Where two disagree and nothing shows
which is later, that is given as a conflict to warn of.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pullbook.model import times
from pullbook.model.items import Item, all_events

_SECTION_OF_KIND = {
    "commented": "comments",
    "reviewed": "reviews",
    "review_comment": "review_comments",
    "committed": "commits",
}


def _names(names: Iterable[str] | None) -> list[str] | None:
    return None if names is None else sorted(name.lower() for name in names)


def _milestone(item: Item) -> str | None:
    if item.milestone:
        return item.milestone.title
    return "" if "milestone" in item.holds else None


# What can change without leaving an event in such a dump. Each gives None if the dump lacks it.
_CHANGEABLE: dict[str, Callable[[Item], object]] = {
    "state": lambda item: {"unknown": None, "draft": "open"}.get(item.state, item.state),
    "draft status": lambda item: item.draft,
    "title": lambda item: item.title,
    "description": lambda item: None if item.body is None or item.excerpt else item.body.split(),
    "labels": lambda item: None if item.labels is None else _names(label.name for label in item.labels),
    "milestone": _milestone,
    "assignees": lambda item: _names(item.assignees),
    "review requests": lambda item: _names(item.requested),
    "base branch": lambda item: item.base,
    "head commit": lambda item: item.head_sha,
}


class Recency(NamedTuple):
    """How far an item had come. Each of these grows with time, and the surest sign is first."""

    is_merged: bool = False
    last_act: str = ""
    last_commit: str = ""
    events: int = 0
    edits: int = 0


class Conflict(NamedTuple):
    """Two parts, by their positions, that disagree with nothing to show that the one used is the later."""

    used: int
    overruled: int
    fact: str


def is_undated(part: Item) -> bool:
    """Whether it states an item's current facts, but not as of when."""
    return not (part.captured_at or part.updated_at or part.fragment or part.format.keeps_only_links)


def recency(part: Item, sections: Iterable[str]) -> Recency:
    """Counts only the events in these sections."""
    events = [each for each in all_events(part) if _SECTION_OF_KIND.get(each.kind, "events") in sections]
    acts = [event.at for event in events if event.kind != "committed"]
    commits = [event.at for event in events if event.kind == "committed"]
    return Recency(
        is_merged=part.state == "merged",
        last_act=times.newest(*acts, part.closed_at, part.merged_at) or "",
        last_commit=times.newest(*commits) or "",
        events=len(events),
        edits=sum(event.edited for event in events),
    )


def conflicts(newest_first: list[Item]) -> list[Conflict]:
    found = []
    for fact, value_of in _CHANGEABLE.items():
        having = [position for position, part in enumerate(newest_first) if value_of(part) is not None]
        for position in having[1:]:
            used, other = newest_first[having[0]], newest_first[position]
            is_settled = fact == "state" and "merged" in (used.state, other.state)  # a merge is final
            if value_of(used) != value_of(other) and not is_settled and _could_be_later(other, used):
                found.append(Conflict(having[0], position, fact))
    return found


def _could_be_later(other: Item, used: Item) -> bool:
    if not (is_undated(used) and is_undated(other)):
        return False
    # That one has comments shows nothing if the other was not asked for them.
    shared = _sections(used) & _sections(other)
    return recency(other, shared) >= recency(used, shared)


def _sections(part: Item) -> set[str]:
    return set(part.holds) | {_SECTION_OF_KIND.get(event.kind, "events") for event in all_events(part)}
