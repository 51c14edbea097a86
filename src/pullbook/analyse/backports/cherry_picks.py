"""Finds the commit that each commit of a release branch was copied from, with the evidence.

Many backports are pushed without a pull request, so only the clone shows them: by a trailer, a number, the
same subject and author, or the same patch.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from pullbook.analyse.backports.wording import backported_by_subject
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import LandingFinder
from pullbook.analyse.shipping.ownership import Ownership
from pullbook.model import times
from pullbook.model.history import Commit
from pullbook.text import titles

# Given some commits and others, finds for each of the first one of the others that makes the same change.
SamePatches = Callable[[list[str], list[str]], dict[str, str]]

_PICKED_WITHIN = 180 * times.DAY


class CherryPick(NamedTuple):
    original: Commit
    evidence: str


def find_copies(
    candidates: list[Commit],
    graph: Graph,
    finder: LandingFinder,
    ownership: Ownership,
    same_patches: SamePatches,
) -> dict[str, CherryPick]:
    """By the copy's hash. `candidates` are those of release lines; any other needs a trailer."""
    originals = [
        commit for commit in graph.oldest_first if finder.is_on_default(commit) and not commit.is_merge
    ]
    by_title = defaultdict(list)
    for commit in originals if candidates else ():
        by_title[titles.without_numbers(commit.subject), commit.author].append(commit)

    copies = {}
    for commit in graph.oldest_first:
        for source in filter(None, map(graph.find, commit.picked_from)):
            copies[commit.sha] = CherryPick(
                source, f"Its message says that it was picked from {source.sha[:7]}"
            )
            break
    unmatched = []
    for commit in candidates:
        if commit.sha in copies or commit.is_merge or commit.reverts:
            continue
        title = titles.read_title(commit.subject)  # "[2.x] Fix it" copies "Fix it"
        alike = by_title[
            title.bare if title.is_marked else titles.without_numbers(commit.subject), commit.author
        ]
        if copy := _by_number(commit, finder, ownership) or _by_title(commit, alike):
            copies[commit.sha] = copy
        else:
            unmatched.append(commit)

    if unmatched:
        among = _near_in_time(originals, unmatched)
        for sha, original in same_patches([commit.sha for commit in unmatched], among).items():
            copies[sha] = CherryPick(graph[original], f"It makes the same change as {original[:7]}")
    return copies


def _by_number(commit: Commit, finder: LandingFinder, ownership: Ownership) -> CherryPick | None:
    worded = [each.number for each in backported_by_subject(commit.subject) if not each.repo]
    for number in (*worded, *(name.number for name in finder.own_names(commit))):
        landing = ownership.landings.get(number)
        if landing and finder.is_on_default(landing.commit):
            return CherryPick(landing.commit, f"Its message names #{number}")
    return None


def _by_title(commit: Commit, alike: list[Commit]) -> CherryPick | None:
    """A subject that recurs, such as "Bump version", counts only with the same date of writing."""
    same_date = [each for each in alike if each.authored == commit.authored]
    is_unique = len(alike) == 1 and abs(alike[0].committed - commit.committed) < _PICKED_WITHIN
    if not same_date and not is_unique:
        return None
    original = (same_date or alike)[0]
    return CherryPick(original, f"It has the subject and author of {original.sha[:7]}")


def _near_in_time(commits: list[Commit], others: list[Commit]) -> list[str]:
    moments = sorted(commit.committed for commit in others)

    def is_near(commit: Commit) -> bool:
        at = bisect_left(moments, commit.committed - _PICKED_WITHIN)
        return at < len(moments) and moments[at] <= commit.committed + _PICKED_WITHIN

    return [commit.sha for commit in commits if is_near(commit)]
