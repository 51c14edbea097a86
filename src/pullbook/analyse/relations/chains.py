"""Follows the relations from one pull request to the other attempts at the same change.

It also gives what the pull request builds on or leads to, so that the page of an abandoned one can point to
where the work went on.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.relations.index import Relation, Relations
from pullbook.analyse.summary import Key

_REPLACING = ("supersedes", "superseded_by")
CHAIN_KINDS = (*_REPLACING, "follows", "depends_on")

_MOST_ATTEMPTS = 20


class ChainStep(NamedTuple):
    """A relation in a chain, seen from its later end."""

    later: Key
    kind: str  # supersedes, follows or depends_on
    earlier: Key
    relation: Relation


def chain_of(key: Key, relations: Relations) -> dict[Key, ChainStep]:
    """The other items in its chain, each with the tie that puts it there.

    Replacements are followed to their end. Follow-ups and dependencies are not, or all would be one chain.
    """
    members: dict[Key, ChainStep] = {}
    attempts = [key]
    for attempt in attempts:
        for step in _steps(attempt, relations):
            other = step.earlier if step.later == attempt else step.later
            if step.kind == "supersedes" and other not in attempts and len(attempts) < _MOST_ATTEMPTS:
                attempts.append(other)
                members[other] = step
    for step in _steps(key, relations):
        members.setdefault(step.earlier if step.later == key else step.later, step)
    return members


def successors(key: Key, relations: Relations) -> list[Key]:
    """What replaced it, and what replaced those in turn."""
    found = [key]
    for attempt in found:
        steps = [
            step
            for step in _steps(attempt, relations)
            if step.kind == "supersedes" and step.earlier == attempt
        ]
        found.extend(step.later for step in steps if step.later not in found and len(found) < _MOST_ATTEMPTS)
    return found[1:]


def _steps(key: Key, relations: Relations) -> Iterator[ChainStep]:
    for relation in (*relations.outgoing.get(key, ()), *relations.incoming.get(key, ())):
        if relation.kind == "superseded_by":
            yield ChainStep(relation.target, "supersedes", relation.source, relation)
        elif relation.kind in CHAIN_KINDS:
            yield ChainStep(relation.source, relation.kind, relation.target, relation)
