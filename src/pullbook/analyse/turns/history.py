"""Whose move a pull request was at each moment of its life: the rules of `rules`, replayed.

Conflicts and failed checks are left out, as no dump says when they began.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.summary import Summary
from pullbook.analyse.turns import labels
from pullbook.analyse.turns.acts import Act, Deed, unpacked_acts
from pullbook.analyse.turns.standing import ReviewState, Roles
from pullbook.analyse.turns.turn import On


class Spell(NamedTuple):
    on: On
    since: str
    until: str


def spells(
    pull: Summary, until: str, mergers: set[str], bots: frozenset[str], blocked_labels: list[str] | None
) -> Iterator[Spell]:
    """From when it was first ready for review, one for each stretch between two acts."""
    since = pull.metrics.start
    if not since:
        return
    acts = unpacked_acts(pull.acts)
    moment = _Moment(ReviewState(Roles(pull, acts, mergers, bots)), blocked_labels)
    for act in acts:
        if act.at >= until:
            break
        if act.at > since:
            yield Spell(moment.move(), since, act.at)
            since = act.at
        moment.add(act)
    if until > since:
        yield Spell(moment.move(), since, until)


class _Moment:
    def __init__(self, standing: ReviewState, blocked_labels: list[str] | None) -> None:
        self._standing = standing
        self._blocked_labels = blocked_labels
        self._is_draft = False
        self._labels: set[str] = set()
        self._blockers: set[str | None] = set()

    def add(self, act: Act) -> None:
        self._standing.add(act)
        match act.deed:
            case Deed.MADE_DRAFT | Deed.MADE_READY:
                self._is_draft = act.deed is Deed.MADE_DRAFT
            case Deed.LABELLED:
                self._labels.add(act.detail or "")
            case Deed.UNLABELLED:
                self._labels.discard(act.detail or "")
            case Deed.BLOCKED:
                self._blockers.add(act.detail)
            case Deed.UNBLOCKED:
                self._blockers.discard(act.detail)

    def move(self) -> On:
        standing = self._standing
        if self._blockers or any(labels.blocks(name, self._blocked_labels) for name in self._labels):
            return "blocker"
        if self._is_draft or any(map(labels.waits_on_author, self._labels)) or standing.unheeded_requests():
            return "author"
        if standing.approvals(head=None) and not standing.requests_for_changes():
            return "merger"
        return "author" if standing.promise or standing.unanswered else "reviewers"
