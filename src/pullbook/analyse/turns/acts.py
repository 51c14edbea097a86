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
    asks_nothing_of,
    called_in,
    makes_a_request,
    objects,
    only_encourages,
    only_promises,
    raises_a_point,
    withdraws_approval,
)
from pullbook.model.items import INSIDERS, Event, Item, all_events
from pullbook.model.record import Record


class ActKind(IntEnum):
    SPOKE = auto()
    ENCOURAGED = auto()
    REMARKED = auto()  # thanks, a promise to review, or words to a third person
    CALLED_IN = auto()
    PROMISED = auto()
    APPROVED = auto()
    APPROVED_IN_WORDS = auto()
    WITHDREW = auto()  # an approval
    REQUESTED_CHANGES = auto()
    OBJECTED = auto()  # NACK
    PUSHED = auto()
    ASKED = auto()  # for a review
    MADE_READY = auto()
    MADE_DRAFT = auto()
    LABELLED = auto()
    UNLABELLED = auto()
    ASSIGNED = auto()
    BLOCKED = auto()
    UNBLOCKED = auto()
    RENAMED = auto()
    OTHER = auto()


SPEECH = (
    ActKind.SPOKE,
    ActKind.ENCOURAGED,
    ActKind.REMARKED,
    ActKind.CALLED_IN,
    ActKind.PROMISED,
    ActKind.APPROVED,
    ActKind.APPROVED_IN_WORDS,
    ActKind.WITHDREW,
    ActKind.REQUESTED_CHANGES,
    ActKind.OBJECTED,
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
    **dict.fromkeys(("reopened", "milestoned", "demilestoned", "unassigned"), ActKind.OTHER),
}


class Act(Record, array_like=True):
    kind: ActKind
    at: str
    actor: str | None = None
    anchor: str | None = None
    detail: str | None = None  # the label, people asked, blocking item, commit approved or old title
    is_insider: bool | None = None  # an owner, member or collaborator; None where the dump does not say
    is_dated_comment: bool = False  # not a review without words, and `at` is its own
    raises_a_point: bool = False  # a question, doubt or suggestion
    makes_a_request: bool = False
    thread: int | None = None  # of a comment on the diff: its thread's place in the timeline


_decode_acts = msgspec.msgpack.Decoder(list[Act]).decode


def packed_acts(item: Item) -> bytes:
    """Oldest first. Packed, as objects would take several times the memory."""
    dismissed = {event.review for event in item.timeline if event.kind == "review_dismissed"} - {None}
    threads = {
        id(comment): place for place, event in enumerate(item.timeline) for comment in event.comments or ()
    }
    acts = []
    latest = item.created_at or ""
    for event in all_events(item):
        # A commit is pushed no sooner than the timeline shows it, whatever its own date.
        at = max(event.at or "", latest) if event.kind == "committed" else event.at or latest
        if event.kind not in ("review_comment", "committed"):
            latest = max(latest, at)
        if act := _act(item, event, at, event.anchor in dismissed):
            act.thread = threads.get(id(event))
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


def is_objection(item: Item, event: Event) -> bool:
    """A NACK, which takes back its writer's approval."""
    is_comment = event.kind in ("commented", "reviewed") and is_other_person(item, event.actor)
    return item.type == "pull" and is_comment and event.verdict != "approved" and objects(event.body or "")


def approvers_in_words(item: Item) -> list[str]:
    """Whether or not their approval still stands."""
    return [event.actor for event in item.timeline if event.actor and worded_approval(item, event)]


def managing_deeds(item: Item) -> tuple[tuple[str, str], ...]:
    """When, and by whom, it was labelled or closed, which takes rights unless they wrote it."""
    first: dict[str, str] = {}
    for event in item.timeline:
        is_by_hand = event.kind == "labeled" or (event.kind == "closed" and not event.sha and not event.ref)
        if is_by_hand and event.at and event.actor and item.author and is_other_person(item, event.actor):
            first.setdefault(event.actor, event.at)
    return tuple((at, login) for login, at in first.items())


def _act(item: Item, event: Event, at: str, is_dismissed: bool) -> Act | None:
    if event.kind in ("commented", "reviewed", "review_comment"):
        act = Act(ActKind.SPOKE, at, event.actor, event.anchor)
        act.is_dated_comment = bool(event.at and (event.kind != "reviewed" or event.body))
        if event.association:
            act.is_insider = event.association in INSIDERS
        if item.type == "issue":
            return act
        if event.actor == item.author and only_promises(event.body or ""):
            act.kind = ActKind.PROMISED
        elif event.actor != item.author and event.kind != "review_comment":
            _read_verdict(act, event, is_dismissed)
        if act.kind in (ActKind.SPOKE, ActKind.ENCOURAGED):
            _read_address(act, event, item.author)
        return act
    if event.kind == "renamed":
        return Act(ActKind.RENAMED, at, event.actor, event.anchor, event.old)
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
    elif objects(text):
        act.kind = ActKind.OBJECTED
    elif withdraws_approval(text):
        act.kind = ActKind.WITHDREW
    elif only_encourages(text):
        act.kind = ActKind.ENCOURAGED


def _read_address(act: Act, event: Event, author: str | None) -> None:
    text = event.body or ""
    if event.kind != "review_comment" and (called := called_in(text, author)):
        act.kind = ActKind.CALLED_IN
        act.detail = " ".join(called)
    elif act.kind is ActKind.SPOKE and asks_nothing_of(author, text):
        act.kind = ActKind.REMARKED
    else:
        act.makes_a_request = makes_a_request(text)
        act.raises_a_point = act.makes_a_request or raises_a_point(text)
