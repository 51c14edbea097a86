"""What the qualifiers look up: the items that have each value, and a column for each date and count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from pullbook.analyse.catalogue import title_of
from pullbook.analyse.findings import ItemFacts
from pullbook.analyse.summary import SHA_DIGITS, Summary
from pullbook.hashing import encode
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render.traits import Traits, path_terms

_REACTIONS = {
    "+1": "plus",
    "-1": "minus",
    **{name: name for name in ("laugh", "hooray", "confused", "heart", "rocket", "eyes")},
}

_Values = dict[str, Iterable[str | None]]  # by qualifier

_decode_positions = msgspec.msgpack.Decoder(dict[str, list[int]]).decode


class Qualified(NamedTuple):
    position: int  # among all the items
    facts: ItemFacts
    traits: Traits


class Tables(Record):
    """What one chunk of items adds."""

    values: dict[str, bytes]  # for each qualifier, encoded: the items that have each value, in lower case
    columns: dict[str, list[int]]  # a number for each item


def tables_of(items: list[Qualified]) -> Tables:
    positions: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, facts, traits in items:
        for qualifier, values in _values(facts, traits).items():
            for value in values:
                if value:
                    positions[qualifier][value.lower()].append(position)
    encoded = {name: encode(dict(sorted(by_value.items()))) for name, by_value in positions.items()}
    return Tables(encoded, dict(_columns(items)))


def joined_values(pieces: list[bytes]) -> list[tuple[str, list[int]]]:
    """One qualifier's table, from each chunk's."""
    by_value: dict[str, list[int]] = defaultdict(list)
    for piece in pieces:
        for value, positions in _decode_positions(piece).items():
            by_value[value] += positions
    return [(value, _steps(by_value[value])) for value in sorted(by_value)]


def _columns(items: list[Qualified]) -> Iterator[tuple[str, list[int]]]:
    """Times are in seconds since 1970, and 0 where there is none."""
    summaries = [item.facts.item for item in items]
    yield "created", [_seconds(item.created_at) for item in summaries]
    yield "merged", [_seconds(item.merged_at) for item in summaries]
    yield "closed", [_seconds(item.closed_at) for item in summaries]
    yield "updated", [_seconds(item.traits.updated_at) for item in items]
    reactions = [item.traits.reactions or {} for item in items]
    yield "reactions", [sum(counts.values()) for counts in reactions]
    for kind, name in _REACTIONS.items():
        yield f"reactions-{name}", [counts.get(kind, 0) for counts in reactions]


def _seconds(time: str | None) -> int:
    return times.seconds(time) if time else 0


def _steps(positions: list[int]) -> list[int]:
    """From each to the next, which is shorter to write."""
    return [position - previous for previous, position in pairwise([0, *positions])]


def _values(facts: ItemFacts, traits: Traits) -> _Values:
    item, milestone, turn = facts.item, facts.milestone, facts.waiting
    # Only what the dump knows to be absent: None means that it does not say.
    lacks = {
        "label": item.labels == (),
        "assignee": item.assignees == (),
        "milestone": item.knows_milestone and not milestone,
        "type": item.type == "issue" and not item.issue_type,
        "release": facts.released_in == [],
    }
    return {
        "is": _states(item, traits.is_draft),
        "no": [name for name, is_lacking in lacks.items() if is_lacking],
        "label": item.label_names,
        "milestone": [title_of(milestone) if milestone else None],
        "type": [item.issue_type],
        "author": [item.author],
        "assignee": item.assignees or (),
        "commenter": item.commenters,
        "mentions": traits.mentions.split(),
        "reviewed-by": item.reviewed_by,
        "review-requested": item.requested,
        "review": traits.reviews,
        "base": [item.base],
        "head": [(item.head or "").rpartition(":")[2]],
        "path": [*traits.paths.split("\n"), *path_terms(facts.files or [])],
        "waiting": [turn.on, *(f"@{login}" for login in turn.who)] if turn else (),
        "release": facts.released_in or (),
        "unknown": ["files"] if item.lacks_files else (),  # no query names this one
        **_commits(item),
    }


def _states(item: Summary, is_draft: bool) -> list[str]:
    is_pull = item.type == "pull"
    states = {
        "open": item.is_open,
        "closed": item.is_finished,
        "merged": item.state == "merged",
        "unmerged": is_pull and item.state not in ("merged", "unknown"),
        "draft": is_draft,
        "ready": is_pull and not is_draft and item.state != "unknown",  # for draft:false
        "unknown": item.state == "unknown",
    }
    return [name for name, holds in states.items() if holds]


def _commits(item: Summary) -> dict[str, list[str]]:
    """Hashes are many, so each first digit has a table of its own. A merge commit's ends in "m"."""
    hashes = {*item.commits.split(), item.head_sha or ""}
    if item.merge_commit:
        hashes.add(f"{item.merge_commit[:SHA_DIGITS]}m")
    tables = defaultdict(list)
    for sha in hashes:
        if sha.isalnum() and sha.isascii():
            tables[f"commit-{sha[0].lower()}"].append(sha)
    return tables
