"""All that an item's page takes from outside the item. The page is made again when any of it changes."""

from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.metrics import Metrics
from pullbook.analyse.summary import Summary
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.pages.context import Context
from pullbook.render.pages.link_targets import link_targets
from pullbook.render.pages.related import Related, related_to
from pullbook.render.pages.shipment import Shipment, shipment_of
from pullbook.render.pages.turn_lines import TurnLine, blind_spots, turn_line
from pullbook.render.templating import Nav


class LabelLink(Record):
    name: str
    tint: str
    path: str


class MilestoneLink(Record):
    title: str
    path: str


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
    related: Related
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
        related=related_to(context, repo, item),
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


def _sources(context: Context, item: Summary) -> list[SourceLine]:
    lines = set()
    for source in context.collection.sources[item.key]:
        lines.add(SourceLine(source.name, source.format, source.stamp if source.is_capture else ""))
    return sorted(lines)
