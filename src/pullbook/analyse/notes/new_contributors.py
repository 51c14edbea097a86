"""Finds the authors of some changes who had contributed nothing before.

Welcoming an old hand is worse than missing a newcomer, so it is claimed only where the clone, GitHub or
nearly whole dumps vouch for the time before.
"""

from bisect import bisect_right
from itertools import islice

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.changes import Change
from pullbook.analyse.shipping.landed import landed_at
from pullbook.model import times
from pullbook.model.items import by_name

_FIRST_TIME = ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER")
_NEARLY_ALL = 0.95  # of the numbers: deleted items and spam leave holes in the fullest backup


def new_contributors(changes: list[Change], repo: Repo, findings: Findings) -> list[str]:
    numbers = {source.number for change in changes for source in change.line.sources}
    commits = {commit.sha for change in changes for commit in change.commits}
    firsts: dict[str, Change] = {}
    for change in changes:
        login = change.line.authors[0].login if change.line.authors else None
        if login and login.lower() == (change.author or "").lower() and change.source.number:
            firsts.setdefault(login, change)

    found = []
    for login, change in firsts.items():
        first_pull = _first_landed(login, repo, findings)
        if change.line.shipped_in or change.originals or (first_pull and first_pull not in numbers):
            continue
        number = change.source.number or 0
        if first_commit := findings.authorship(repo).first_commit(login, number):
            is_new = first_commit.sha in commits
        else:
            is_stated = change.pull is not None and change.pull.association in _FIRST_TIME
            is_new = is_stated or _covers_time_before(number, numbers, repo)
        if is_new:
            found.append(login)
    return sorted(found, key=by_name)


def _first_landed(login: str, repo: Repo, findings: Findings) -> int | None:
    person = findings.catalogue.people.get(login.lower())
    moments: dict[int, str] = {}
    for item in reversed(person.authored) if person else ():
        if moments and times.before(min(moments.values()), item.created_at or ""):
            break  # it and the rest were opened after one had landed
        if item.repo == repo.name and item.type == "pull" and (at := landed_at(item, findings)) is not None:
            moments[item.number] = at
    return min(moments, key=lambda number: (moments[number], number), default=None)


def _covers_time_before(number: int, listed: set[int | None], repo: Repo) -> bool:
    """In a project's first notes nobody is new: its founders may have worked without pull requests."""
    held = len(repo.items) - bisect_right(repo.items, -number, key=lambda item: -item.number)
    if held < _NEARLY_ALL * (number - 1):
        return False
    earlier = islice(reversed(repo.items), held)
    return any(item.state == "merged" and item.number not in listed for item in earlier)
