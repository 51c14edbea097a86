"""The shape of a finished digest: its weeks, and what happened in each.

The month pages, `pullbook digest` and the Action's summary are all written from these records.
"""

from typing import NamedTuple

from pullbook.analyse.digest.periods import Period
from pullbook.analyse.notes.records import Notes
from pullbook.analyse.summary import Summary
from pullbook.model.items import ItemType
from pullbook.model.record import Record


class DigestItem(Record, array_like=True):
    """Without its present state, so that a past week stays as it is."""

    number: int
    type: ItemType
    title: str | None


class Tagged(NamedTuple):
    tag: str
    at: str


class Discussion(Record, array_like=True):
    item: DigestItem
    comments: int
    people: int
    anchor: str | None  # of the week's first comment


class DigestCounts(NamedTuple):
    merged: int
    opened_pulls: int
    closed_pulls: int  # unmerged
    direct_commits: int
    opened: int  # issues
    closed: int  # issues
    new_contributors: int
    discussions: int
    releases: list[str]  # tags, oldest first


class Week(NamedTuple):
    """Its lists are oldest first, but the liveliest discussion leads."""

    period: Period
    is_partial: bool  # the dumps end before it does
    merged: list[DigestItem]
    notes: Notes
    releases: list[Tagged]
    opened_pulls: list[DigestItem]
    closed_pulls: list[DigestItem]  # unmerged
    direct_commits: int
    opened: list[DigestItem]  # issues
    closed: list[DigestItem]  # issues
    discussions: list[Discussion]

    @property
    def is_empty(self) -> bool:
        items = self.merged or self.opened_pulls or self.closed_pulls or self.opened or self.closed
        return not (items or self.direct_commits or self.releases or self.discussions)


class Focus(NamedTuple):
    """What a digest is narrowed to. Case does not matter."""

    label: str | None = None
    author: str | None = None

    @property
    def is_narrow(self) -> bool:
        return bool(self.label or self.author)

    def covers(self, item: Summary) -> bool:
        has_label = not self.label or self.label.lower() in map(str.lower, item.label_names)
        return has_label and (not self.author or self.author.lower() == (item.author or "").lower())


EVERYTHING = Focus()


class Digest(NamedTuple):
    host: str
    repo: str
    period: Period
    focus: Focus
    weeks: list[Week]  # newest first, without the empty ones
    is_partial: bool
    is_sample: bool  # the dumps lack many of the items of its time
    caveats: list[str]


def digest_counts(weeks: list[Week]) -> DigestCounts:
    """`weeks` is newest first."""
    return DigestCounts(
        merged=sum(len(week.merged) for week in weeks),
        opened_pulls=sum(len(week.opened_pulls) for week in weeks),
        closed_pulls=sum(len(week.closed_pulls) for week in weeks),
        direct_commits=sum(week.direct_commits for week in weeks),
        opened=sum(len(week.opened) for week in weeks),
        closed=sum(len(week.closed) for week in weeks),
        new_contributors=len({login for week in weeks for login in week.notes.new_contributors}),
        discussions=len({each.item.number for week in weeks for each in week.discussions}),
        releases=[release.tag for week in reversed(weeks) for release in week.releases],
    )
