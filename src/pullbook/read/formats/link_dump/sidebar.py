"""Takes the links after the timeline, and gives reviewers, assignees, labels, milestone and linked issues.

The sidebar's headings are no links, so they are lost. The order and the kinds of link tell its parts apart.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from pullbook.model.addresses import same_account
from pullbook.model.items import Milestone, Ref
from pullbook.read.formats.link_dump.rows import LinkRow
from pullbook.read.formats.link_dump.tokens import LinkToken, letters


@dataclass
class Sidebar:
    reviewed: list[str]
    requested: list[str]
    assignees: list[str]
    labels: list[str]
    milestone: Milestone | None
    linked: list[Ref]
    participants: list[str]


class _ListedPerson(NamedTuple):
    """A reviewer or an assignee: an avatar and a name."""

    position: int
    login: str
    has_reviewed: bool


def read_sidebar(
    tokens: list[LinkToken], rows: list[LinkRow], author: str | None, signed_in: bool
) -> Sidebar:
    spelled = letters(tokens)
    people = _listed_people(tokens)
    # A reviewer who has yet to answer looks like an assignee. For visitors, a reload link parts the lists.
    divider = re.match("[^RLM]*R(?=.*R)", spelled)
    if divider and not signed_in:
        reviewer_count = sum(person.position < divider.end() for person in people)
    else:
        reviewer_count = _count_reviewers(people, rows, author)
    reviewers = people[:reviewer_count]
    reviewed = [person.login for person in reviewers if person.has_reviewed]
    waiting = [person.login for person in reviewers if person.login not in reviewed]
    if signed_in:  # suggested reviewers have the same shape as real ones
        asked = _asked_to_review(rows)
        waiting = [login for login in waiting if login in asked]
    milestones = [Milestone(int(token.value), token.text) for token in tokens if token.letter == "M"]
    linked = [token.ref() for token in tokens if token.letter in "xG" and token.text]
    return Sidebar(
        reviewed=reviewed,
        requested=waiting + [token.value for token in tokens if token.letter == "T"],
        assignees=[person.login for person in people[reviewer_count:]],
        labels=list(dict.fromkeys(token.value for token in tokens if token.letter == "L")),
        milestone=milestones[0] if milestones else None,
        linked=[ref for ref in linked if ref and ref.type == "issue"],
        participants=[tokens[found.start()].value for found in re.finditer("A(?!U)", spelled)],
    )


def is_copilot(login: str | None) -> bool:
    return same_account(login, "copilot-pull-request-reviewer")


def _listed_people(tokens: list[LinkToken]) -> list[_ListedPerson]:
    people = []
    for found in re.finditer("A(?P<name>U)(?P<review>V)?", letters(tokens)):
        position = found.start("name")
        people.append(_ListedPerson(position, tokens[position].value, has_reviewed=bool(found["review"])))
    return people


def _count_reviewers(people: list[_ListedPerson], rows: list[LinkRow], author: str | None) -> int:
    """The reviewers come first, and end before the first person who can only be an assignee."""
    only_assigned = _possibly_assigned(rows) - _asked_to_review(rows)
    last_review = max((index for index, person in enumerate(people) if person.has_reviewed), default=-1)
    seen: set[str] = set()
    for index, person in enumerate(people):
        is_assignee = (
            person.login in seen or person.login in only_assigned or same_account(person.login, author)
        )
        if is_assignee and index > last_review:
            return index
        seen.add(person.login)
    return len(people)


def _asked_to_review(rows: list[LinkRow]) -> set[str]:
    asked = {token.value for row in rows if row.shape == "request" for token in row.named("U")}
    return asked | {
        row.actor for row in rows if row.shape == "bare_long" and row.actor and is_copilot(row.actor)
    }


def _possibly_assigned(rows: list[LinkRow]) -> set[str]:
    by_others = {token.value for row in rows if row.shape == "people" for token in row.named("U")}
    by_themselves = {row.actor for row in rows if row.shape == "bare_short" and row.actor}
    return by_others | by_themselves
