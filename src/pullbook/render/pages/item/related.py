"""The other items on an item's page: what it closes, reverts, backports or mentions.

Takes the item's relations, and gives lists with headings, and the chain of attempts that it is part of. Each
item is shown once, under its strongest relation.
"""

from collections import defaultdict
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.relations.chains import CHAIN_KINDS, ChainStep, chain_of, successors
from pullbook.analyse.relations.closing import ClosingResult, closing_result
from pullbook.analyse.relations.index import Relation
from pullbook.analyse.summary import Key, Summary
from pullbook.model.record import Record
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.rows import Mention


class _Headings(NamedTuple):
    outgoing: str
    incoming: str


_MENTIONS = _Headings("Mentions", "Mentioned in")
# By a relation's kind or, for one that claims to close, by what came of it. The strongest first.
_HEADINGS: dict[str | ClosingResult, _Headings] = {
    "backport_of": _Headings("Backport of", "Backported in"),
    "reverts": _Headings("Reverts", "Reverted in"),
    ClosingResult.CLOSED_IT: _Headings("Closes", "Closed by"),
    ClosingResult.UNKNOWN: _Headings("Closes", "Merged to close this"),
    ClosingResult.CLOSED_BY_ITS_COMMIT: _Headings("One of its commits closed", "The closing commit is in"),
    ClosingResult.WOULD_CLOSE: _Headings("Would close", "Would close this"),
    ClosingResult.ONLY_MEANT_TO: _Headings("Meant to close", "Merged, and meant to close this"),
    ClosingResult.ABANDONED: _Headings("Would have closed", "Abandoned attempts"),
    "unmerged backport_of": _Headings("Backport of", "Backports not merged"),
    "unmerged reverts": _Headings("Would revert", "Reverts not merged"),
    ClosingResult.TOO_LATE: _MENTIONS,
    "mentions": _MENTIONS,
}
_HEADING_ORDER = [heading for pair in _HEADINGS.values() for heading in (pair.incoming, pair.outgoing)]
_VERBS = {"supersedes": "supersedes", "follows": "follows up on", "depends_on": "depends on"}
_MOST_SHOWN = 8


class RelatedItem(Record):
    item: Mention
    evidence: str


class RelatedList(Record):
    heading: str
    shown: list[RelatedItem]
    folded: list[RelatedItem]


class ChainLink(Record):
    item: Mention
    opened: str | None
    is_this: bool = False
    tie: str = ""
    evidence: str = ""


class Related(Record):
    chain: list[ChainLink]  # oldest first
    lists: list[RelatedList]
    successor: Mention | None  # of one that was closed


class _Listed(NamedTuple):
    heading: str
    relation: Relation


def related_to(context: Context, repo: Repo, item: Summary) -> Related:
    if item.key not in context.relations.outgoing and item.key not in context.relations.incoming:
        return Related([], [], None)
    strongest = _strongest(context, item)
    chain = {}
    for key, tie in chain_of(item.key, context.relations).items():
        listed = strongest.get(key)
        closes_an_attempt = listed and listed.relation.kind == "closes" and tie.kind == "supersedes"
        if not listed or listed.heading in _MENTIONS or closes_an_attempt:
            chain[key] = tie

    by_heading: dict[str, list[RelatedItem]] = defaultdict(list)
    for key, (heading, relation) in strongest.items():
        if key not in chain:
            other = context.mention(key, repo)
            other.title = other.title or relation.title
            by_heading[heading].append(RelatedItem(other, relation.evidence))
    lists = [
        RelatedList(heading, by_heading[heading][:_MOST_SHOWN], by_heading[heading][_MOST_SHOWN:])
        for heading in sorted(by_heading, key=_HEADING_ORDER.index)
    ]
    return Related(_chain_links(context, repo, item, chain), lists, _successor(context, repo, item))


def _strongest(context: Context, item: Summary) -> dict[Key, _Listed]:
    candidates = []
    for relation in context.relations.outgoing.get(item.key, ()):
        if relation.kind not in CHAIN_KINDS:
            candidates.append((relation.target, _Listed(_headings(context, relation).outgoing, relation)))
    for relation in context.relations.incoming.get(item.key, ()):
        if relation.kind not in CHAIN_KINDS:
            candidates.append((relation.source, _Listed(_headings(context, relation).incoming, relation)))
    strongest: dict[Key, _Listed] = {}
    for key, listed in candidates:
        best = strongest.get(key)
        if not best or _HEADING_ORDER.index(listed.heading) < _HEADING_ORDER.index(best.heading):
            strongest[key] = listed
    return strongest


def _headings(context: Context, relation: Relation) -> _Headings:
    if relation.kind == "mentions":
        return _MENTIONS
    if relation.kind == "closes":
        return _HEADINGS[closing_result(relation, context.catalogue, context.relations)]
    is_merged = context.catalogue.items[relation.source].state == "merged"
    return _HEADINGS[relation.kind if is_merged else f"unmerged {relation.kind}"]


def _chain_links(context: Context, repo: Repo, item: Summary, chain: dict[Key, ChainStep]) -> list[ChainLink]:
    if not chain:
        return []
    links = {item.key: ChainLink(context.mention(item.key, repo), item.created_at, is_this=True)}
    for key, tie in chain.items():
        other = context.catalogue.items.get(key)
        later, earlier = context.mention(tie.later, repo), context.mention(tie.earlier, repo)
        worded = f"{later.name} {_VERBS[tie.kind]} {earlier.name}"
        opened = other.created_at if other else None
        links[key] = ChainLink(context.mention(key, repo), opened, tie=worded, evidence=tie.relation.evidence)
    # Within a repository, numbers are in order of date, and they are known even for what the dumps lack.
    is_one_repository = all(name == repo.name for name, _ in links)
    in_order = sorted(links) if is_one_repository else sorted(links, key=lambda key: links[key].opened or "")
    return [links[key] for key in in_order]


def _successor(context: Context, repo: Repo, item: Summary) -> Mention | None:
    if item.state != "closed":
        return None
    later = [context.mention(key, repo) for key in successors(item.key, context.relations)]
    merged = [each for each in later if each.state == "merged"]
    return (merged or later)[-1] if later else None
