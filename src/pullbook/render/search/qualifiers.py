"""What the qualifiers look up: the items that have each value, and a column for each date and count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pullbook.analyse.findings import Findings
from pullbook.analyse.summary import SHA_DIGITS, Summary
from pullbook.model import times
from pullbook.render.outputs import Prepared
from pullbook.render.traits import path_terms

_REACTIONS = {
    "+1": "plus",
    "-1": "minus",
    **{name: name for name in ("laugh", "hooray", "confused", "heart", "rocket", "eyes")},
}

_Values = dict[str, Iterable[str | None]]  # by qualifier


def value_tables(items: list[Prepared], findings: Findings) -> Iterator[tuple[str, object]]:
    """For each qualifier that any item has, its values in lower case, each with the items that have it."""
    positions: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, item in enumerate(items):
        for qualifier, values in _values(item, findings).items():
            for value in values:
                if value:
                    positions[qualifier][value.lower()].append(position)
    for qualifier, by_value in positions.items():
        yield qualifier, [(value, _steps(by_value[value])) for value in sorted(by_value)]


def columns(items: list[Prepared]) -> Iterator[tuple[str, list[int]]]:
    """Each has a number for each item. Times are in seconds since 1970, and 0 where there is none."""
    summaries = [item.summary for item in items]
    yield "created", [_seconds(item.created_at) for item in summaries]
    yield "merged", [_seconds(item.merged_at) for item in summaries]
    yield "closed", [_seconds(item.closed_at) for item in summaries]
    yield "updated", [_seconds(item.traits.updated_at) for item in items]
    reactions = [item.traits.reactions or {} for item in items]
    yield "reactions", [sum(counts.values()) for counts in reactions]
    for kind, name in _REACTIONS.items():
        if any(kind in counts for counts in reactions):
            yield f"reactions-{name}", [counts.get(kind, 0) for counts in reactions]


def _seconds(time: str | None) -> int:
    return times.seconds(time) if time else 0


def _steps(positions: list[int]) -> list[int]:
    """From each to the next, which is shorter to write."""
    return [position - previous for previous, position in pairwise([0, *positions])]


def _values(prepared: Prepared, findings: Findings) -> _Values:
    item, traits = prepared.summary, prepared.traits
    milestone = findings.catalogue.repos[item.repo].milestone(item.milestone)
    turn = findings.turns.get(item.key)
    shipped = findings.shipped.get(item.repo)
    releases = shipped.released_in(item) if shipped else None
    # Only what the dump knows to be absent: None means that it does not say.
    lacks = {
        "label": item.labels == (),
        "assignee": item.assignees == (),
        "milestone": item.knows_milestone and not milestone,
        "type": item.type == "issue" and not item.issue_type,
        "release": releases == [],
    }
    return {
        "is": _states(item, traits.is_draft),
        "no": [name for name, is_lacking in lacks.items() if is_lacking],
        "label": item.label_names,
        "milestone": [milestone.title if milestone else None],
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
        "path": [*traits.paths.split("\n"), *path_terms(findings.files.get(item.key, []))],
        "waiting": [turn.on, *(f"@{login}" for login in turn.who)] if turn else (),
        "release": [release.tag for release in releases or ()],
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
