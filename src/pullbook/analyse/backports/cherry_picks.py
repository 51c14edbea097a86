"""Finds the commit that each commit of a release branch was copied from, with the evidence.

Many backports are pushed without a pull request, so only the clone shows them: by a trailer, a number, the
same subject and author, or the same patch. Where a release branch is later merged forward, the copy and its
original are both on the default branch, and neither leads to the other.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from pullbook.analyse.backports.recognising import backported_by_subject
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
    """By the copy's hash. `candidates` are those made on release lines; any other needs stronger evidence."""
    on_default = [each for each in graph.oldest_first if finder.is_on_default(each) and not each.is_merge]
    of_release_lines = {commit.sha for commit in candidates}
    by_title = defaultdict(list)
    for commit in on_default:
        by_title[titles.without_numbers(commit.subject), commit.author].append(commit)

    copies: dict[str, CherryPick] = {}

    def first_of(commit: Commit) -> Commit:
        return first_of(copies[commit.sha].original) if commit.sha in copies else commit

    def could_copy(commit: Commit, original: Commit) -> bool:
        if first_of(original) is commit:
            return False
        is_in_line = finder.is_on_default(commit) and (
            graph.leads_to(original.sha, commit.sha) or graph.leads_to(commit.sha, original.sha)
        )
        return not is_in_line

    def add(commit: Commit, *found: CherryPick | None) -> None:
        if copy := next((each for each in found if each and could_copy(commit, each.original)), None):
            copies[commit.sha] = copy

    for commit in graph.oldest_first:
        source = next(filter(None, map(graph.find, commit.picked_from)), None)
        if source and first_of(source) is not commit:
            copies[commit.sha] = CherryPick(
                source, f"Its message says that it was picked from {source.sha[:7]}"
            )

    direct = [each for each in on_default if each.sha not in ownership.owner]
    for commit in (*candidates, *(each for each in reversed(direct) if each.sha not in of_release_lines)):
        if commit.sha in copies or commit.is_merge:
            continue
        title = titles.read_title(commit.subject)  # "[2.x] Fix it" copies "Fix it"
        bare = title.bare if title.is_marked else titles.without_numbers(commit.subject)
        alike = [each for each in by_title[bare, commit.author] if each is not commit]
        # A revert may name the number of what it takes back.
        is_revert = bool(commit.reverts) and titles.is_whole_revert(commit.subject)
        if is_revert or commit.sha not in of_release_lines:
            alike = [each for each in alike if each.authored == commit.authored]
        add(commit, None if is_revert else _by_number(commit, finder, ownership), _by_title(commit, alike))

    unmatched = [each for each in candidates if not (each.sha in copies or each.is_merge or each.reverts)]
    if unmatched:
        among = _near_in_time([each for each in on_default if each.sha not in of_release_lines], unmatched)
        for sha, original in same_patches([commit.sha for commit in unmatched], among).items():
            add(graph[sha], CherryPick(graph[original], f"It makes the same change as {original[:7]}"))
    return {sha: CherryPick(first_of(copy.original), copy.evidence) for sha, copy in copies.items()}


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
