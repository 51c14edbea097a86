"""The `Summary` of an item: its fields, and what its texts and events amount to.

Whole items do not fit in memory together, so every list, report and rule works on summaries. Only an item's
own page and its export need the rest.
"""

from typing import Literal

from pullbook.analyse.relations.phrases import Claim
from pullbook.analyse.stats.metrics import Metrics
from pullbook.hashing import digest
from pullbook.model.commit_authors import Credit
from pullbook.model.items import (
    INSIDERS,
    Gap,
    ItemType,
    Label,
    Milestone,
    OpenCounts,
    Ref,
    State,
)
from pullbook.model.record import Record
from pullbook.text import titles

SHA_DIGITS = 12
# Events that tell a reader nothing. They stay in the export.
NOISE = frozenset({"subscribed", "unsubscribed", "mentioned"})

Key = tuple[str, int]
ShownState = Literal[State, "probably_closed"]


class MilestoneRemoval(Record):
    """The removal of an item from a milestone."""

    title: str | None
    number: int | None
    at: str | None


class Closer(Record):
    """What the last close names as its cause."""

    commit: str | None = None
    item: Ref | None = None
    repo: str | None = None  # where the commit lives


class Summary(Record, array_like=True):  # without its fields' names, it loads much sooner
    host: str
    repo: str
    number: int
    key: Key  # those two
    type: ItemType
    title: str | None
    state: State
    shown_state: ShownState
    inferred: tuple[str, ...]
    author: str | None
    commit_authors: tuple[Credit, ...]
    co_authors: tuple[Credit, ...]  # whom its commits name besides
    release_note: str | None
    declares_a_break: bool
    created_at: str | None
    merged_at: str | None
    closed_at: str | None
    updated_at: str | None
    active_at: str | None
    stamp: str
    captured_at: str | None
    base: str | None
    head: str | None
    merged_by: str | None
    closer: Closer
    labels: tuple[Label, ...] | None
    label_names: tuple[str, ...]
    milestone: Milestone | None
    knows_milestone: bool
    assignees: tuple[str, ...] | None
    reviewers: tuple[str, ...] | None
    requested: tuple[str, ...]
    reviewed_by: tuple[str, ...]
    commenters: tuple[str, ...]
    comments: int
    metrics: Metrics
    acts: bytes  # see acts.py
    managed: tuple[tuple[str, str], ...]  # likewise
    association: str | None
    has_conflict: bool | None
    checks_failed: bool | None
    review_decision: str | None
    issue_type: str | None
    lines_changed: int | None
    knows_conversation: bool
    knows_verdicts: bool
    knows_events: bool
    knows_pushes: bool
    left: tuple[MilestoneRemoval, ...]
    claims: tuple[Claim, ...]
    comment_claims: tuple[Claim, ...]  # see relations/comments.py
    referrers: tuple[Ref, ...]  # items that the timeline says mention this one
    stated_refs: tuple[Ref, ...]  # see citations.py
    refs_alongside: tuple[Ref, ...]
    spelled_out_numbers: tuple[int, ...]
    event_links: tuple[str, ...]  # the addresses of all the items that its events name
    merge_commit: str | None
    merge_event_commit: str | None  # where it differs: for years, the other was only GitHub's trial merge
    head_sha: str | None
    commit_count: int | None
    commits: str  # abbreviated and joined by spaces, which takes a fraction of the memory of a list
    subject_marks: str  # likewise, of those commits
    last_commit_author: str | None  # the author of the last one, as a login or a name
    anchors: str  # likewise
    event_commits: str  # likewise, those that its events name: SHA, or OWNER/REPO@SHA
    additions: int | None
    deletions: int | None
    gaps: tuple[Gap, ...]
    open_in_repository: OpenCounts | None
    private: bool | None
    gone: str | None
    default_branch: str | None
    links: tuple[str, ...] = ()  # the addresses in its texts that the site might have a page for
    images: tuple[str, ...] = ()  # the addresses of those that its texts embed

    @property
    def is_open(self) -> bool:
        return self.state in ("open", "draft")

    @property
    def is_finished(self) -> bool:
        return self.state in ("merged", "closed")

    @property
    def is_by_insider(self) -> bool:
        return self.association in INSIDERS

    @property
    def lacks_files(self) -> bool:
        return any(gap.key == "files" for gap in self.gaps)


def subject_mark(message: str) -> str:
    """A short hash of a commit's subject, by which to know it again after a rebase."""
    return digest(titles.without_numbers(message.partition("\n")[0]).encode())[:8]
