"""Sorts the turns of unfinished work into the piles of a triage meeting, the most pressing first.

The queue's page, its agenda and the Action's summary all use these piles, and say in the same words what the
dumps lack to be sure of them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum

from pullbook.analyse.turns.turn import Turn
from pullbook.text import wording


class Pile(Enum):
    """In the order of the meeting."""

    READY = "Ready to merge"
    UNANSWERED = "Never answered"
    REVIEWERS = "Reviewers’ move"
    AUTHOR = "Author’s move"
    BLOCKED = "Blocked"
    TRIAGE = "Issues to triage"
    QUIET = "Gone quiet"
    UNKNOWN = "Cannot tell"
    DORMANT = "Dormant"


OWED_BY_MAINTAINERS = (Pile.READY, Pile.UNANSWERED, Pile.REVIEWERS)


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


def caveat(sorted_out: dict[Pile, list[Turn]]) -> str | None:
    """All that a reader of these piles must know of the dumps, said once."""
    turns = [turn for members in sorted_out.values() for turn in members]
    untold = Counter(turn.item.state == "unknown" for turn in turns if turn.on == "unknown")
    sentences = [
        f"Whose move it is cannot be told for {wording.count(number, 'pull request')}, as the dumps "
        + ("do not say what is still open." if lacks_state else "lack the conversation.")
        for lacks_state, number in sorted(untold.items())
    ]
    if guesses := blind_spots(turns):
        sentences.append("For some others, the move shown may have passed." if untold.get(False) else guesses)
    return " ".join(sentences) or None


def blind_spots(turns: Sequence[Turn]) -> str | None:
    """What the dumps lack of the pull requests whose move is told all the same."""
    every = [turn.item for turn in turns if turn.item.type == "pull"]
    pulls = [turn.item for turn in turns if turn.item.type == "pull" and turn.on != "unknown"]
    lacking = {
        "conversation": [pull for pull in pulls if not pull.knows_conversation],
        "verdicts": [pull for pull in pulls if not pull.knows_verdicts],
        "pushes": [pull for pull in pulls if not pull.knows_pushes],
    }
    affected = len({pull.key for each in lacking.values() for pull in each})
    if not affected:
        return None
    what = wording.listed([name for name in lacking if lacking[name]])
    which = "" if affected == len(every) else f" of {wording.count(affected, 'pull request')}"
    source = "what they do hold" if lacking["conversation"] else "the comments"
    return f"The dumps lack the {what}{which}, so the move is read from {source}, and may have passed."


def _pile_of(turn: Turn) -> Pile:
    if turn.pace == "dormant":
        return Pile.DORMANT
    if turn.on == "unknown":
        return Pile.UNKNOWN
    # Silence is the project's own fault in these, so it does not move them aside.
    if turn.on == "merger":
        return Pile.READY
    if turn.on == "triage":
        return Pile.TRIAGE
    if turn.move == "unanswered":
        return Pile.UNANSWERED
    if turn.on == "blocker":
        return Pile.BLOCKED
    if turn.pace == "quiet":
        return Pile.QUIET
    return Pile.REVIEWERS if turn.on == "reviewers" else Pile.AUTHOR
