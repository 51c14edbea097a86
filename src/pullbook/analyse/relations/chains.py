"""The attempts at one change, and what it builds on or leads to."""

from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.relations.index import Relation, Relations
from pullbook.analyse.summary import Key

_REPLACING = ("supersedes", "superseded_by")
CHAIN_KINDS = (*_REPLACING, "follows", "depends_on")

_MOST_ATTEMPTS = 20


class Tie(NamedTuple):
    """A relation in a chain, seen from its later end."""

    later: Key
    kind: str  # supersedes, follows or depends_on
    earlier: Key
    relation: Relation


def chain_of(key: Key, relations: Relations) -> dict[Key, Tie]:
    """The other items in its chain, each with the tie that puts it there.

    Replacements are followed to their end. Follow-ups and dependencies are not, or all would be one chain.
    """
    members: dict[Key, Tie] = {}
    attempts = [key]
    for attempt in attempts:
        for tie in _ties(attempt, relations):
            other = tie.earlier if tie.later == attempt else tie.later
            if tie.kind == "supersedes" and other not in attempts and len(attempts) < _MOST_ATTEMPTS:
                attempts.append(other)
                members[other] = tie
    for tie in _ties(key, relations):
        members.setdefault(tie.earlier if tie.later == key else tie.later, tie)
    return members


def successors(key: Key, relations: Relations) -> list[Key]:
    """What replaced it, and what replaced those in turn."""
    found = [key]
    for attempt in found:
        ties = [
            tie for tie in _ties(attempt, relations) if tie.kind == "supersedes" and tie.earlier == attempt
        ]
        found.extend(tie.later for tie in ties if tie.later not in found and len(found) < _MOST_ATTEMPTS)
    return found[1:]


def _ties(key: Key, relations: Relations) -> Iterator[Tie]:
    for relation in (*relations.outgoing.get(key, ()), *relations.incoming.get(key, ())):
        if relation.kind == "superseded_by":
            yield Tie(relation.target, "supersedes", relation.source, relation)
        elif relation.kind in CHAIN_KINDS:
            yield Tie(relation.source, relation.kind, relation.target, relation)
