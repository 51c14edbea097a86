"""The sidebar: reviewers, assignees, labels, milestone, linked issues and participants, with no headings."""

import re
from dataclasses import dataclass

from pullbook.model.addresses import same_account
from pullbook.model.items import Milestone, Ref
from pullbook.read.link_dump.rows import Row
from pullbook.read.link_dump.tokens import Token, letters


@dataclass
class Sidebar:
    reviewed: list[str]
    requested: list[str]
    assignees: list[str]
    labels: list[str]
    milestone: Milestone | None
    linked: list[Ref]
    participants: list[str]


def read_sidebar(tokens: list[Token], rows: list[Row], author: str | None, signed_in: bool) -> Sidebar:
    text = letters(tokens)
    people = [found.start() + 1 for found in re.finditer("AU", text)]
    asked = [token.value for row in rows if row.shape == "request" for token in row.all("U")]
    asked += [row.actor for row in rows if row.shape == "bare_long" and is_copilot(row.actor) and row.actor]
    split = _first_assignee(tokens, people, rows, asked, author, signed_in)
    reviewers = [at for at in people if at < split]
    reviewed = [tokens[at].value for at in reviewers if text[at + 1 : at + 2] == "V"]
    waiting = [tokens[at].value for at in reviewers if tokens[at].value not in reviewed]
    if signed_in:  # suggested reviewers have the same shape as real ones
        waiting = [login for login in waiting if login in asked]
    milestones = [Milestone(int(token.value), token.text) for token in tokens if token.letter == "M"]
    linked = [token.ref() for token in tokens if token.letter in "xG" and token.text]
    return Sidebar(
        reviewed=reviewed,
        requested=waiting + [token.value for token in tokens if token.letter == "T"],
        assignees=[tokens[at].value for at in people if at >= split],
        labels=list(dict.fromkeys(token.value for token in tokens if token.letter == "L")),
        milestone=milestones[0] if milestones else None,
        linked=[ref for ref in linked if ref and ref.type == "issue"],
        participants=[tokens[found.start()].value for found in re.finditer("A(?!U)", text)],
    )


def is_copilot(login: str | None) -> bool:
    return same_account(login, "copilot-pull-request-reviewer")


def _first_assignee(
    tokens: list[Token],
    people: list[int],
    rows: list[Row],
    asked: list[str],
    author: str | None,
    signed_in: bool,
) -> int:
    """A pending reviewer and an assignee look alike, so find where one list ends and the other starts."""
    text = letters(tokens)
    divider = re.match("[^RLM]*R(?=.*R)", text)
    if divider and not signed_in:
        return divider.end()
    assigned = {token.value for row in rows if row.shape == "people" for token in row.all("U")}
    assigned |= {row.actor for row in rows if row.shape == "bare_short" and row.actor}
    last_reviewer = max((at for at in people if text[at + 1 : at + 2] == "V"), default=-1)
    seen: set[str] = set()
    for at in people:
        login = tokens[at].value
        is_assignee = (
            login in seen or same_account(login, author) or (login in assigned and login not in asked)
        )
        if at > last_reviewer and is_assignee:
            return at
        seen.add(login)
    return len(tokens)
