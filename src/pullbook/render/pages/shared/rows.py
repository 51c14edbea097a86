"""The small records that many pages show: a row about an item, a milestone or a label.

They hold only what a row prints, so that a page is made again only when something on it changes.
"""

from collections.abc import Sequence
from typing import Generic, Literal, TypeVar

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.figures import Counts, count_states
from pullbook.analyse.summary import Summary
from pullbook.model.items import Label, Milestone
from pullbook.model.record import Record
from pullbook.render import urls

T = TypeVar("T")


class Chip(Record, array_like=True, omit_defaults=False):
    """A label on an item."""

    name: str
    tint: str


class ItemLine(Record, array_like=True):
    """An item in a list. static/site.js reads these fields by position."""

    path: str
    repo: str
    number: int
    type: str
    title: str | None
    state: str
    author: str | None
    created: str
    updated: str
    comments: int
    milestone: str | None
    labels: list[Chip]
    odd_author_path: str | None = None  # see `odd_author_paths`
    unknown: tuple[str, ...] = ()  # "label" and "milestone", if the dumps do not say. For static/lists.js

    @property
    def author_path(self) -> str | None:
        if self.author and self.odd_author_path is None:
            return urls.plain_person(self.author)
        return self.odd_author_path


class Mention(Record, array_like=True):
    """An item named on another page. One that is not in the dumps has only its address."""

    path: str
    name: str
    title: str | None = None
    state: str | None = None
    type: str = "pull"


class MoveLine(Record):
    item: Mention
    where: str  # the milestone that it came from, or is in now
    at: str | None


class GroupLine(Record):
    """A milestone or label, and how far its items are."""

    name: str
    path: str
    counts: Counts
    colour: str | None = None
    note: str | None = None
    milestone: Milestone | None = None
    ending: Literal["closed", "released"] | None = None  # released: tagged, though not closed on GitHub


class Shortlist(Record, Generic[T]):
    """The start of a list that may be too long for its page."""

    shown: list[T]
    total: int
    rest_path: str  # of the whole list

    @property
    def is_cut(self) -> bool:
        return self.total > len(self.shown)


def shortlist(entries: Sequence[T], most: int, rest_path: str) -> Shortlist[T]:
    return Shortlist(list(entries[:most]), len(entries), rest_path)


def label_line(repo: Repo, label: Label, items: Sequence[Summary]) -> GroupLine:
    path = urls.label(repo.name, label.name)
    return GroupLine(label.name, path, count_states(items), label.color, label.description)


def largest_first(groups: list[GroupLine]) -> list[GroupLine]:
    return sorted(groups, key=lambda group: -group.counts.total)
