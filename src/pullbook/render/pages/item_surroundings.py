"""All that an item's page takes from outside the item. The page is made again when any of it changes."""

from collections import defaultdict
from typing import NamedTuple

from pullbook.analyse.closing import Outcome, outcome_of
from pullbook.analyse.groups import Repo
from pullbook.analyse.metrics import Metrics
from pullbook.analyse.relations import Relation
from pullbook.analyse.summary import Summary
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Mention
from pullbook.render.pages.link_targets import link_targets
from pullbook.render.pages.shipment import Shipment, shipment_of
from pullbook.render.pages.turn_lines import TurnLine, blind_spots, turn_line
from pullbook.render.templating import Nav


class _Headings(NamedTuple):
    outgoing: str
    incoming: str


# By a relation's kind or, for one that claims to close, by what came of it. In the order of the page.
_HEADINGS: dict[str | Outcome, _Headings] = {
    Outcome.CLOSED_IT: _Headings("Closes", "Closed by"),
    Outcome.UNKNOWN: _Headings("Closes", "Merged to close this"),
    Outcome.CLOSED_BY_ITS_COMMIT: _Headings("One of its commits closed", "The closing commit is in"),
    Outcome.WOULD_CLOSE: _Headings("Would close", "Would close this"),
    Outcome.ONLY_MEANT_TO: _Headings("Meant to close", "Merged, and meant to close this"),
    Outcome.ABANDONED: _Headings("Would have closed", "Abandoned attempts"),
    "backport_of": _Headings("Backport of", "Backported in"),
    "reverts": _Headings("Reverts", "Reverted in"),
    "unmerged backport_of": _Headings("Backport of", "Backports not merged"),
    "unmerged reverts": _Headings("Would revert", "Reverts not merged"),
    Outcome.TOO_LATE: _Headings("Mentions", "Mentioned in"),
    "mentions": _Headings("Mentions", "Mentioned in"),
}
_HEADING_ORDER = [heading for pair in _HEADINGS.values() for heading in (pair.incoming, pair.outgoing)]
_MOST_RELATED_SHOWN = 8


class LabelLink(Record):
    name: str
    tint: str
    path: str


class MilestoneLink(Record):
    title: str
    path: str


class RelatedItem(Record):
    item: Mention
    evidence: str


class RelatedList(Record):
    heading: str
    shown: list[RelatedItem]
    folded: list[RelatedItem]


class SourceLine(NamedTuple):
    file: str
    format: str
    captured_at: str  # empty if the dump does not say


class FromClone(Record):
    files: list[ChangedFile]
    additions: int | None
    deletions: int | None


class Surroundings(Record, kw_only=True):
    repo: Nav
    state: str  # as it is shown
    shipment: Shipment | None
    turn: TurnLine | None
    blind_spots: str | None
    link_targets: dict[str, str]
    person_paths: dict[str, str]  # by login
    labels: list[LabelLink]
    milestone: MilestoneLink | None
    related: list[RelatedList]
    sources: list[SourceLine]
    from_clone: FromClone | None
    metrics: Metrics
    as_of: str | None  # None once the item is finished, so that a newer dump leaves its page alone


def surroundings(context: Context, item: Summary) -> Surroundings:
    repo = context.catalogue.repos[item.repo]
    labels = [
        LabelLink(chip.name, chip.tint, urls.label(repo.name, chip.name))
        for chip in context.line(item).labels
    ]
    turn = context.findings.turns.get(item.key)
    files = context.findings.files.get(item.key)
    return Surroundings(
        repo=context.nav(repo),
        state=item.shown_state,
        shipment=shipment_of(context, item),
        turn=turn_line(context, turn, repo) if turn else None,
        blind_spots=blind_spots([turn]) if turn else None,
        link_targets=link_targets(context, item),
        person_paths=_person_paths(context, item),
        labels=labels,
        milestone=_milestone(repo, item),
        related=_related(context, repo, item),
        sources=_sources(context, item),
        from_clone=None if files is None else FromClone(files, item.additions, item.deletions),
        metrics=item.metrics,
        as_of=None if item.is_finished else repo.as_of,
    )


def _person_paths(context: Context, item: Summary) -> dict[str, str]:
    paths = {}
    for login in (item.author, *(item.assignees or ()), *(item.reviewers or ()), *item.reviewed_by):
        if login and (path := context.person_path(login)):
            paths[login] = path
    return paths


def _milestone(repo: Repo, item: Summary) -> MilestoneLink | None:
    group = repo.milestone(item.milestone)
    if not group:
        return None
    return MilestoneLink(group.title, urls.milestone(repo.name, group.facts))


def _related(context: Context, repo: Repo, item: Summary) -> list[RelatedList]:
    by_heading: dict[str, list[RelatedItem]] = defaultdict(list)

    def add(heading: str, other: Mention, relation: Relation) -> None:
        other.title = other.title or relation.title
        by_heading[heading].append(RelatedItem(other, relation.evidence))

    for relation in context.relations.outgoing.get(item.key, ()):
        add(_headings(context, relation).outgoing, context.mention(relation.target, repo), relation)
    for relation in context.relations.incoming.get(item.key, ()):
        add(_headings(context, relation).incoming, context.mention(relation.source, repo), relation)

    lists = []
    for heading in sorted(by_heading, key=_HEADING_ORDER.index):
        others = by_heading[heading]
        lists.append(RelatedList(heading, others[:_MOST_RELATED_SHOWN], others[_MOST_RELATED_SHOWN:]))
    return lists


def _headings(context: Context, relation: Relation) -> _Headings:
    if relation.kind == "mentions":
        return _HEADINGS[relation.kind]
    if relation.kind == "closes":
        return _HEADINGS[outcome_of(relation, context.catalogue, context.relations)]
    is_merged = context.catalogue.items[relation.source].state == "merged"
    return _HEADINGS[relation.kind if is_merged else f"unmerged {relation.kind}"]


def _sources(context: Context, item: Summary) -> list[SourceLine]:
    lines = set()
    for source in context.collection.sources[item.key]:
        lines.add(SourceLine(source.name, source.format, source.stamp if source.is_capture else ""))
    return sorted(lines)
