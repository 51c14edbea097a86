"""Sorts the turns of unfinished work into the piles of a triage meeting, the most pressing first.

The queue's page, its agenda and the Action's summary all use these piles.
"""

from collections.abc import Iterable
from enum import Enum

from pullbook.analyse.turns.turn import Turn


class Pile(Enum):
    """In the order of the meeting."""

    READY = "Ready to merge"
    UNANSWERED = "Never answered"
    REVIEWERS = "Reviewers’ move"
    AUTHOR = "Author’s move"
    BLOCKED = "Blocked"
    QUIET = "Gone quiet"
    TRIAGE = "Issues to triage"
    UNKNOWN = "Cannot tell"
    DORMANT = "Dormant"


def piles(turns: Iterable[Turn]) -> dict[Pile, list[Turn]]:
    """Those that are not empty. Each pull request is in one, and so is each issue that waits for triage."""
    found: dict[Pile, list[Turn]] = {pile: [] for pile in Pile}
    for turn in most_pressing_first(turns):
        if turn.item.type == "pull" or turn.on == "triage":
            found[_pile_of(turn)].append(turn)
    return {pile: members for pile, members in found.items() if members}


def most_pressing_first(turns: Iterable[Turn]) -> list[Turn]:
    """Active work by its longest wait, and then the rest by its last sign of life."""
    turns = list(turns)
    active = [turn for turn in turns if turn.pace == "active"]
    idle = [turn for turn in turns if turn.pace != "active"]
    active.sort(key=lambda turn: (turn.item.state == "draft", turn.since or ""))
    idle.sort(key=lambda turn: turn.last_act_at or "", reverse=True)
    return active + idle


def _pile_of(turn: Turn) -> Pile:
    if turn.on == "unknown":
        return Pile.UNKNOWN
    if turn.pace == "dormant":
        return Pile.DORMANT
    # Silence is the project's own fault in these, so it does not move them aside.
    if turn.on == "merger":
        return Pile.READY
    if turn.on == "triage":
        return Pile.TRIAGE
    if turn.on == "reviewers" and turn.is_unanswered:
        return Pile.UNANSWERED
    if turn.on == "blocker":
        return Pile.BLOCKED
    if turn.pace == "quiet":
        return Pile.QUIET
    return Pile.REVIEWERS if turn.on == "reviewers" else Pile.AUTHOR
