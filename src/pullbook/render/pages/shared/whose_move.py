"""The row that says whose move an item waits for, since when and why.

Takes turns from analyse/turns/, and gives what templates/parts/turns.html draws on the queue and on other
pages, with a sentence on what the dumps lack to be sure of it.
"""

from collections.abc import Iterable, Sequence

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.turns.turn import Turn
from pullbook.model import times
from pullbook.model.items import UNNAMED_TEAM
from pullbook.model.record import Record
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.rows import Mention
from pullbook.text import wording


class PersonLink(Record):
    login: str
    path: str | None


class OtherPeople(Record):
    """Such as "assigned to" and its people."""

    wording: str
    people: list[PersonLink]


class TurnLine(Record):
    item: Mention
    author: PersonLink | None
    is_first_timer: bool
    lines_changed: int | None
    others: list[OtherPeople]  # who has it, beside those whose move it is
    on: str
    move: str
    who: list[PersonLink]
    waits_on_unnamed_team: bool  # and on nobody else
    since: str | None
    how_long: str | None
    idle: str | None  # for how long, once it is quiet
    why: str  # empty where the page has said it once for all its rows
    evidence_path: str | None
    fix: Mention | None


def turn_lines(context: Context, turns: Iterable[Turn], seen_from: Repo | None) -> list[TurnLine]:
    return [turn_line(context, turn, seen_from) for turn in turns]


def turn_line(context: Context, turn: Turn, seen_from: Repo | None) -> TurnLine:
    def links(logins: Sequence[str]) -> list[PersonLink]:
        named = [PersonLink(login, context.person_path(login)) for login in logins if login != UNNAMED_TEAM]
        return [*named, PersonLink("a team", None)] if UNNAMED_TEAM in logins else named

    item = turn.item
    mention = context.mention(item.key, seen_from)
    roles = {
        "assigned to": item.assignees or (),
        "review asked of": item.requested,
        "approved by": turn.approvers,
    }
    if turn.on == "merger":
        del roles["approved by"]  # the reason says so
    return TurnLine(
        item=mention,
        author=links([item.author])[0] if item.author else None,
        is_first_timer=turn.is_by_first_timer,
        lines_changed=item.lines_changed,
        others=[
            OtherPeople(role, links(people)) for role, people in roles.items() if set(people) - set(turn.who)
        ],
        on=turn.on,
        move=turn.move,
        who=links(turn.who),
        waits_on_unnamed_team=list(turn.who) == [UNNAMED_TEAM],
        since=turn.since,
        how_long=_time_since(turn.since, turn.as_of) if turn.on != "unknown" else None,
        idle=_time_since(turn.last_act_at, turn.as_of) if turn.pace != "active" else None,
        why=turn.why,
        evidence_path=f"{mention.path}#{turn.anchor}" if turn.anchor else None,
        fix=context.mention(turn.fix, seen_from) if turn.fix else None,
    )


def _time_since(time: str | None, as_of: str | None) -> str | None:
    if not time or not as_of:
        return None
    exact = times.is_exact(time) and times.is_exact(as_of)
    seconds = times.between(time, as_of)
    return wording.duration(seconds, exact) if seconds or exact else "less than a day"
