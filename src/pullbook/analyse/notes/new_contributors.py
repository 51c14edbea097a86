"""Finds the authors of some changes who had contributed nothing before.

Welcoming an old hand is worse than missing a newcomer, so it is claimed only where the clone, GitHub or
nearly whole dumps vouch for the time before.
"""

from bisect import bisect_right
from collections.abc import Container
from itertools import islice

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.facts import ChangeFacts, ChangeFactsFinder
from pullbook.analyse.shipping.landed import landed_at
from pullbook.model import times
from pullbook.model.items import by_name

_FIRST_TIME = ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER")
_NEARLY_ALL = 0.95  # of the numbers: deleted items and spam leave holes in the fullest backup


def new_contributors(changes: list[ChangeFacts], repo: Repo, findings: Findings) -> list[str]:
    pulls = {change.source.number: change for change in changes if change.source.number}
    firsts: dict[str, int] = {}
    for number, change in pulls.items():
        authors = change.description.authors
        login = authors[0].login if authors and not change.originals else None
        if login and login.lower() == (change.author or "").lower():
            firsts.setdefault(login, number)

    commits = {sha for change in changes for sha in change.commits}
    found = []
    for login, number in firsts.items():
        first_pull = findings.once(_first_landed, login, repo)
        if pulls[number].shipped_in or (first_pull and first_pull not in pulls):
            continue
        if first_commit := findings.once(ChangeFactsFinder, repo).authorship.first_commit(login, number):
            is_new = first_commit.sha in commits
        else:
            pull = findings.catalogue.items.get((repo.name, number))
            is_new = (pull and pull.association) in _FIRST_TIME or _covers_time_before(number, pulls, repo)
        if is_new:
            found.append(login)
    return sorted(found, key=by_name)


def _first_landed(findings: Findings, login: str, repo: Repo) -> int | None:
    person = findings.catalogue.people.get(login.lower())
    moments: dict[int, str] = {}
    for item in reversed(person.authored) if person else ():
        if moments and times.before(min(moments.values()), item.created_at or ""):
            break  # it and the rest were opened after one had landed
        if item.repo == repo.name and item.type == "pull" and (at := landed_at(item, findings)) is not None:
            moments[item.number] = at
    return min(moments, key=lambda number: (moments[number], number), default=None)


def _covers_time_before(number: int, listed: Container[int], repo: Repo) -> bool:
    """In a project's first notes nobody is new: its founders may have worked without pull requests."""
    held = len(repo.items) - bisect_right(repo.items, -number, key=lambda item: -item.number)
    if held < _NEARLY_ALL * (number - 1):
        return False
    earlier = islice(reversed(repo.items), held)
    return any(item.state == "merged" and item.number not in listed for item in earlier)
