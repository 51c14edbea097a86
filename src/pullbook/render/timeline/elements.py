"""What a timeline is made of: lines, cards, commits, threads, folds and silences.

`steps` and `folding` make these records, and templates/parts/timeline.html has a macro for each `form`.
"""

from collections.abc import Sequence
from typing import ClassVar

from markupsafe import Markup

from pullbook.model.items import Link
from pullbook.model.record import Record
from pullbook.render.hunks import DiffRun
from pullbook.render.timeline.captions import CaptionPiece


class Byline(Record):
    """Who did what, and when."""

    actor: str | None = None
    caption: Sequence[CaptionPiece] = ()
    when: str = ""
    permalink: str | None = None  # the anchor that the time links to
    tags: Sequence[str] = ()
    original: Link | None = None  # to GitHub, for a text that the dump lacks


class InferenceMark(Record):
    """The mark on an event that the dump does not state."""

    word: str
    reason: str


class ReactionCount(Record):
    emoji: str
    count: int


class CommitReference(Record):
    """One of a run of commits that mention the item."""

    anchor: str | None
    commit: Link
    credit: str  # who pushed it, and the day


class EventLine(Record):
    form: ClassVar[str] = "line"
    anchor: str | None
    icon: str
    byline: Byline
    inference: InferenceMark | None = None
    links: Sequence[Link] = ()
    message: Markup | None = None  # of a merge's commit
    references: Sequence[CommitReference] = ()


class Card(Record):
    """A description, comment or review, or a reply in a thread."""

    form: ClassVar[str] = "card"
    anchor: str | None
    classes: str
    byline: Byline
    html: Markup | None
    reactions: Sequence[ReactionCount]
    links: Sequence[Link]


class CommitLine(Record):
    form: ClassVar[str] = "commit"
    anchor: str | None
    sha: Link | None
    title: Markup | None
    credit: str  # its authors and its day
    message: Markup | None  # all but the title
    links: Sequence[Link]


class ReviewThread(Record):
    form: ClassVar[str] = "thread"
    byline: Byline
    path: str | None
    is_open: bool
    hunk: Sequence[DiffRun]
    replies: Sequence[Card]


class Fold(Record):
    form: ClassVar[str] = "fold"
    icon: str
    byline: Byline
    elements: "Sequence[Element]"


class Silence(Record):
    form: ClassVar[str] = "silence"
    duration: str


class BareAnchor(Record):
    """Keeps links working to an event that is not shown on its own."""

    form: ClassVar[str] = "anchor"
    anchor: str


Element = EventLine | Card | CommitLine | ReviewThread | Fold | Silence | BareAnchor


class Step(Record):
    """The elements for one thing that happened, and what arranging needs to know about it."""

    elements: Sequence[Element]
    icon: str = ""
    folds_as: str | None = None  # what a fold calls it; None if it never folds
    moments: Sequence[str] = ()  # the times of its events, where they can be trusted
    is_visible: bool = True
    count: int = 1  # of what it folds as
    chore_of: str | None = None  # whose commit, push or wordless comment it is
