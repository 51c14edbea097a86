"""Tells from when the dumps hold enough of a repository's items to speak for it.

GitHub numbers items in order, so the gaps between numbers show what is missing. A trend drawn from a remnant
or a selection would mislead.
"""

from collections.abc import Sequence
from itertools import pairwise

from pullbook.analyse.stats.figures import FEWEST
from pullbook.analyse.summary import Summary

# Against the newer half. Discussions and deleted spam take numbers too, so even whole dumps have gaps.
_DENSE_ENOUGH = 0.7
_FEWEST_MISSING = 50
_SPARSEST_SAMPLE = 0.2
_NEARLY_WHOLE = 0.9


def dense_since(items: Sequence[Summary]) -> str | None:
    """The day before which the dumps hold only a remnant, if there is one. `items` are highest first."""
    dated = [item for item in items if item.created_at]
    if len(dated) < 2 * FEWEST:
        return None
    needed = _DENSE_ENOUGH * share_held(dated[: len(dated) // 2])
    # Going back, each item adds to the surplus and each number takes from it. It peaks where they thin out.
    surplus = peak = 0.0
    last_dense = 0
    for at, (newer, older) in enumerate(pairwise(dated), 1):
        surplus += 1 - needed * (newer.number - older.number)
        if surplus >= peak:
            peak, last_dense = surplus, at
    remnant = dated[last_dense:]
    if remnant[0].number - remnant[-1].number - len(remnant) < _FEWEST_MISSING:
        return None
    # A transferred issue keeps its date and gets a new number, so one item cannot date its neighbourhood.
    first_days = sorted((item.created_at or "")[:10] for item in dated[: last_dense + 1][-3:])
    return first_days[len(first_days) // 2]


def share_held(items: Sequence[Summary]) -> float:
    """Of the numbers that these items span."""
    numbers = [item.number for item in items]
    return len(numbers) / (max(numbers) - min(numbers) + 1)


def is_selection(items: Sequence[Summary]) -> bool:
    """Whether these were picked, such as only the open pull requests, and so cannot speak for the rest."""
    held = share_held(items)
    pulls = [item for item in items if item.type == "pull"]
    is_one_state = all(pull.is_open for pull in pulls) or all(pull.state == "merged" for pull in pulls)
    return held < _SPARSEST_SAMPLE or (bool(pulls) and is_one_state and held < _NEARLY_WHOLE)
