"""All that an item's page takes from outside the item. The page is made again when any of it changes."""

from collections import defaultdict
from typing import NamedTuple

from pullbook.analyse.groups import Repo
from pullbook.analyse.metrics import Metrics
from pullbook.analyse.relations import Relation
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Mention
from pullbook.render.pages.link_targets import link_targets
from pullbook.render.templating import Nav

_OUTGOING_HEADINGS = {
    "closes": "Closes",
    "backport_of": "Backport of",
    "reverts": "Reverts",
    "mentions": "Mentions",
}
_INCOMING_HEADINGS = {
    "closes": "Closed by",
    "backport_of": "Backported in",
    "reverts": "Reverted in",
    "mentions": "Mentioned in",
}
_HEADING_ORDER = (
    "Closes",
    "Closed by",
    "Backport of",
    "Backported in",
    "Reverts",
    "Reverted in",
    "Mentioned in",
    "Mentions",
)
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


class Surroundings(Record, kw_only=True):
    repo: Nav
    state: str  # as it is shown
    link_targets: dict[str, str]
    person_paths: dict[str, str]  # by login
    labels: list[LabelLink]
    milestone: MilestoneLink | None
    related: list[RelatedList]
    sources: list[SourceLine]
    metrics: Metrics
    as_of: str | None  # None once the item is finished, so that a newer dump leaves its page alone


def surroundings(context: Context, item: Summary) -> Surroundings:
    repo = context.catalogue.repos[item.repo]
    labels = [
        LabelLink(chip.name, chip.tint, urls.label(repo.name, chip.name))
        for chip in context.line(item).labels
    ]
    return Surroundings(
        repo=context.nav(repo),
        state=item.shown_state,
        link_targets=link_targets(context, item),
        person_paths=_person_paths(context, item),
        labels=labels,
        milestone=_milestone(repo, item),
        related=_related(context, repo, item),
        sources=_sources(context, item),
        metrics=item.metrics,
        as_of=None if item.is_finished else repo.as_of,
    )


def _person_paths(context: Context, item: Summary) -> dict[str, str]:
    paths = {}
    for login in (item.author, *(item.assignees or ()), *(item.reviewers or ())):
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
        add(_OUTGOING_HEADINGS[relation.kind], context.mention(relation.target, repo), relation)
    for relation in context.relations.incoming.get(item.key, ()):
        add(_INCOMING_HEADINGS[relation.kind], context.mention(relation.source, repo), relation)

    lists = []
    for heading in sorted(by_heading, key=_HEADING_ORDER.index):
        others = by_heading[heading]
        lists.append(RelatedList(heading, others[:_MOST_RELATED_SHOWN], others[_MOST_RELATED_SHOWN:]))
    return lists


def _sources(context: Context, item: Summary) -> list[SourceLine]:
    lines = set()
    for source in context.collection.sources[item.key]:
        lines.add(SourceLine(source.name, source.format, source.stamp if source.is_capture else ""))
    return sorted(lines)
