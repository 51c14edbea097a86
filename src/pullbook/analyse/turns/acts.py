"""Reduces an item's timeline to its acts: who spoke, approved, pushed or labelled, and when.

Without their texts, the acts are small enough to keep in every summary, so any item can be replayed without
reading it again.
"""

from enum import IntEnum, auto

import msgspec

from pullbook.analyse.stats.metrics import is_other_person
from pullbook.analyse.turns.wording import (
    WordedApproval,
    approval_in,
    only_encourages,
    only_promises,
    withdraws_approval,
)
from pullbook.model.items import INSIDERS, Event, Item, all_events
from pullbook.model.record import Record


class ActKind(IntEnum):
    SPOKE = auto()
    ENCOURAGED = auto()
    PROMISED = auto()
    APPROVED = auto()
    APPROVED_IN_WORDS = auto()
    WITHDREW = auto()  # an approval
    REQUESTED_CHANGES = auto()
    PUSHED = auto()
    ASKED = auto()  # for a review
    MADE_READY = auto()
    MADE_DRAFT = auto()
    LABELLED = auto()
    UNLABELLED = auto()
    ASSIGNED = auto()
    BLOCKED = auto()
    UNBLOCKED = auto()
    OTHER = auto()


SPEECH = (
    ActKind.SPOKE,
    ActKind.ENCOURAGED,
    ActKind.PROMISED,
    ActKind.APPROVED,
    ActKind.APPROVED_IN_WORDS,
    ActKind.WITHDREW,
    ActKind.REQUESTED_CHANGES,
)

_KIND_OF_EVENT = {
    "committed": ActKind.PUSHED,
    "head_ref_force_pushed": ActKind.PUSHED,
    "review_requested": ActKind.ASKED,
    "ready_for_review": ActKind.MADE_READY,
    "convert_to_draft": ActKind.MADE_DRAFT,
    "labeled": ActKind.LABELLED,
    "unlabeled": ActKind.UNLABELLED,
    "assigned": ActKind.ASSIGNED,
    "blocked_by_added": ActKind.BLOCKED,
    "blocked_by_removed": ActKind.UNBLOCKED,
    **dict.fromkeys(("reopened", "renamed", "milestoned", "demilestoned", "unassigned"), ActKind.OTHER),
}


class Act(Record, array_like=True):
    kind: ActKind
    at: str
    actor: str | None = None
    anchor: str | None = None
    detail: str | None = None  # the label, the person asked, the blocking item, or the commit approved
    is_insider: bool | None = None  # an owner, member or collaborator; None where the dump does not say
    is_dated_comment: bool = False  # not a review without words, and `at` is its own


_decode_acts = msgspec.msgpack.Decoder(list[Act]).decode


def packed_acts(item: Item) -> bytes:
    """Oldest first. Packed, as objects would take several times the memory."""
    dismissed = {event.review for event in item.timeline if event.kind == "review_dismissed"} - {None}
    acts = []
    latest = item.created_at or ""
    for event in all_events(item):
        # A commit is pushed no sooner than the timeline shows it, whatever its own date.
        at = max(event.at or "", latest) if event.kind == "committed" else event.at or latest
        if event.kind not in ("review_comment", "committed"):
            latest = max(latest, at)
        if act := _act(item, event, at, event.anchor in dismissed):
            acts.append(act)
    return msgspec.msgpack.encode(sorted(acts, key=lambda act: act.at))


def unpacked_acts(packed: bytes) -> list[Act]:
    return _decode_acts(packed)


def worded_approval(item: Item, event: Event) -> WordedApproval | None:
    can_approve = (
        item.type == "pull" and event.kind in ("commented", "reviewed") and is_other_person(item, event.actor)
    )
    is_overruled = event.verdict in ("changes_requested", "dismissed")
    return approval_in(event.body) if event.body and can_approve and not is_overruled else None


def approvers_in_words(item: Item) -> list[str]:
    """Whether or not their approval still stands."""
    return [event.actor for event in item.timeline if event.actor and worded_approval(item, event)]


def _act(item: Item, event: Event, at: str, is_dismissed: bool) -> Act | None:
    if event.kind in ("commented", "reviewed", "review_comment"):
        act = Act(ActKind.SPOKE, at, event.actor, event.anchor)
        act.is_dated_comment = bool(event.at and (event.kind != "reviewed" or event.body))
        if event.association:
            act.is_insider = event.association in INSIDERS
        if item.type == "issue":
            return act
        if event.actor == item.author:
            act.kind = ActKind.PROMISED if only_promises(event.body or "") else ActKind.SPOKE
        elif event.kind != "review_comment":
            _read_verdict(act, event, is_dismissed)
        return act
    if event.kind not in _KIND_OF_EVENT:
        return None
    other_item = f"{event.ref.repo}#{event.ref.number}" if event.ref else None
    return Act(
        _KIND_OF_EVENT[event.kind], at, event.actor, event.anchor, event.label or event.subject or other_item
    )


def _read_verdict(act: Act, event: Event, is_dismissed: bool) -> None:
    text = event.body or ""
    approval = approval_in(text)
    if is_dismissed or event.verdict == "dismissed":
        act.kind = ActKind.WITHDREW
        act.detail = "dismissed"
    elif event.verdict == "approved":
        act.kind = ActKind.APPROVED
        act.detail = approval.commit if approval else None
    elif event.verdict == "changes_requested":
        act.kind = ActKind.REQUESTED_CHANGES
    elif approval:
        act.kind = ActKind.APPROVED_IN_WORDS
        act.detail = approval.commit
    elif withdraws_approval(text):
        act.kind = ActKind.WITHDREW
    elif only_encourages(text):
        act.kind = ActKind.ENCOURAGED
