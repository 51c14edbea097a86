"""What the qualifiers of a query, such as `label:bug` or `created:>2024`, look up.

Takes all the items in the index's order, and gives those that have each value, and a column for each date and
count. static/search/filters.js reads them.
"""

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
from pullbook.render.outputs import Prepared
from pullbook.render.rendered_item import SearchFacts, path_terms

_REACTIONS = {
    "+1": "plus",
    "-1": "minus",
    **{name: name for name in ("laugh", "hooray", "confused", "heart", "rocket", "eyes")},
}

_Values = dict[str, Iterable[str | None]]  # by qualifier


class SearchedItem(NamedTuple):
    facts: ItemFacts
    search_facts: SearchFacts


class ValueRow(NamedTuple):
    """static/search/files.js reads these fields by position."""

    value: str  # in lower case
    steps: list[int]  # from each item that has it to the next


def values_in_chunk(start: int, items: list[SearchedItem]) -> dict[str, bytes]:
    """For each qualifier, the positions of the items that have each of its values, encoded."""
    positions: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, (facts, search_facts) in enumerate(items, start):
        for qualifier, values in _values(facts, search_facts).items():
            for value in values:
                if value:
                    positions[qualifier][value.lower()].append(position)
    return {qualifier: encode(by_value) for qualifier, by_value in positions.items()}


def value_table(pieces: list[bytes]) -> list[ValueRow]:
    """Joins what the chunks have for one qualifier."""
    by_value: dict[str, list[int]] = defaultdict(list)
    for piece in pieces:
        for value, positions in msgspec.msgpack.decode(piece).items():
            by_value[value] += positions
    return [ValueRow(value, _steps(by_value[value])) for value in sorted(by_value)]


def columns(items: list[Prepared]) -> Iterator[tuple[str, list[int]]]:
    """A number for each item, by the column's name. Times are in seconds since 1970, or 0 for none."""
    yield "created", [_seconds(item.summary.created_at) for item in items]
    yield "merged", [_seconds(item.summary.merged_at) for item in items]
    yield "closed", [_seconds(item.summary.closed_at) for item in items]
    yield "updated", [_seconds(item.search_facts.updated_at) for item in items]
    reactions = [item.search_facts.reactions or {} for item in items]
    yield "reactions", [sum(counts.values()) for counts in reactions]
    for kind, name in _REACTIONS.items():
        yield f"reactions-{name}", [counts.get(kind, 0) for counts in reactions]


def _seconds(time: str | None) -> int:
    return times.seconds(time) if time else 0


def _steps(positions: list[int]) -> list[int]:
    """From each to the next, which is shorter to write."""
    return [position - previous for previous, position in pairwise([0, *positions])]


def _values(facts: ItemFacts, search_facts: SearchFacts) -> _Values:
    item, milestone, turn = facts.item, facts.milestone, facts.waiting
    # Only what the dump knows to be absent: None means that it does not say.
    lacks = {
        "label": item.labels == (),
        "assignee": item.assignees == (),
        "milestone": item.knows_milestone and not milestone,
        "type": item.type == "issue" and not item.issue_type and "type" not in search_facts.unknown,
        "release": facts.released_in == [],
    }
    return {
        "is": _states(item, search_facts.is_draft),
        "no": [name for name, is_lacking in lacks.items() if is_lacking],
        "label": item.label_names,
        "milestone": [title_of(milestone) if milestone else None],
        "type": [item.issue_type],
        "author": [item.author],
        "assignee": item.assignees or (),
        "commenter": item.commenters,
        "mentions": search_facts.mentions.split(),
        "reviewed-by": item.reviewed_by,
        "review-requested": item.requested,
        "review": search_facts.reviews,
        "base": [item.base],
        "head": [(item.head or "").rpartition(":")[2]],
        "path": [*search_facts.paths.split("\n"), *path_terms(facts.files or [])],
        "waiting": [turn.on, *(f"@{login}" for login in turn.who)] if turn else (),
        "release": facts.released_in or (),
        "unknown": _unknown(facts, search_facts),  # no query names this one
        **_commits(item),
    }


def _unknown(facts: ItemFacts, search_facts: SearchFacts) -> list[str]:
    """The qualifiers for which the dumps may lack some of the item's values."""
    item = facts.item
    is_pull, lacks_state = item.type == "pull", item.state == "unknown"
    may_be_merged = is_pull and item.state in ("merged", "unknown")
    lacks_reviews = is_pull and not item.metrics.knows_reviews
    lacks_comments = not item.knows_conversation or lacks_reviews
    lacks = {
        "is": lacks_state,
        "label": item.labels is None,
        "milestone": not item.knows_milestone,
        "assignee": item.assignees is None,
        "author": not item.author,
        "comments": lacks_comments,
        "commenter": lacks_comments,
        "mentions": lacks_comments,
        "reviewed-by": lacks_reviews,
        "review": is_pull and not item.knows_verdicts and not item.review_decision,
        "base": is_pull and not item.base,
        "head": is_pull and not item.head,
        "path": item.lacks_files,
        "waiting": not item.is_finished and not facts.waiting,
        "release": may_be_merged and facts.released_in is None,
        "created": not item.created_at,
        "updated": not search_facts.updated_at,
        "merged": may_be_merged and not item.merged_at,
        "closed": not item.is_open and not item.closed_at,
    }
    return [*(name for name, is_lacking in lacks.items() if is_lacking), *search_facts.unknown]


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
    for sha in sorted(hashes):
        if sha.isalnum() and sha.isascii():
            tables[f"commit-{sha[0].lower()}"].append(sha)
    return tables
