"""The commands that answer from the dumps without making a site: export and notes."""

from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.groups import Catalogue, MilestoneGroup
from pullbook.analyse.notes import notes_of_milestone
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import summarise
from pullbook.analyse.turns.rules import find_turns
from pullbook.config.release_yml import load_layout
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.export import records
from pullbook.export.notes_text import as_markdown
from pullbook.merge.collection import Collection, Entry, assemble
from pullbook.model.items import Item
from pullbook.pipeline.cloning import join_clones
from pullbook.pipeline.collecting import Request, catalogue_of, collect
from pullbook.pipeline.store import Store, temporary_store
from pullbook.pipeline.workers import Workers


class _Analysis(NamedTuple):
    collection: Collection
    findings: Findings


class _Milestone(NamedTuple):
    repo: str
    group: MilestoneGroup


def export_records(request: Request, console: Reporter, jobs: int) -> Iterator[records.ExportRecord]:
    with temporary_store() as store:
        collection, findings = _analyse(request, store, console, jobs)
        for entry in collection.entries:
            summary = findings.catalogue.items[entry.repo, entry.number]
            short = records.short_record(summary, findings)
            yield records.full_record(short, _item(entry, collection, store))


def notes(request: Request, milestone: str, console: Reporter, jobs: int) -> str:
    layout = load_layout(request.settings.release_notes)
    with temporary_store() as store:
        findings = _analyse(request, store, console, jobs).findings
    found = _find_milestone(findings.catalogue, milestone)
    return as_markdown(
        notes_of_milestone(found.group, findings.catalogue.repos[found.repo], findings, layout)
    )


def _item(entry: Entry, collection: Collection, store: Store) -> Item:
    return assemble(entry, [store.get(key) for key in entry.parts], collection.rules)


def _analyse(request: Request, store: Store, console: Reporter, jobs: int) -> _Analysis:
    with Workers(jobs) as workers:
        collection = collect(request, store, workers, console)
    summaries = [summarise(_item(entry, collection, store)) for entry in collection.entries]
    catalogue = catalogue_of(collection, summaries)
    relations = Relations(catalogue, collection.rules.exclude)
    clones = join_clones(request.settings, collection, catalogue, relations, store, console)
    shipped = {name: each.shipped for name, each in clones.items()}
    turns = find_turns(catalogue, relations, request.settings)
    return _Analysis(collection, Findings(catalogue, relations, shipped, turns))


def _find_milestone(catalogue: Catalogue, wanted: str) -> _Milestone:
    """By its exact title, or else by its title in any case, or else by its number."""
    milestones = [
        _Milestone(repo.name, group) for repo in catalogue.repos.values() for group in repo.milestones
    ]
    matches = (
        [each for each in milestones if each.group.title == wanted]
        or [each for each in milestones if each.group.title.lower() == wanted.lower()]
        or [each for each in milestones if str(each.group.facts.number) == wanted]
    )
    if not matches:
        raise PullbookError(f"the dumps have no milestone {wanted}. {_suggestion(wanted, milestones)}")
    if len(matches) > 1:
        raise PullbookError(_how_to_choose(wanted, matches))
    return matches[0]


def _suggestion(wanted: str, milestones: list[_Milestone]) -> str:
    from difflib import get_close_matches

    if not milestones:
        return "They have none"
    titles = list(dict.fromkeys(each.group.title for each in milestones))
    nearest = get_close_matches(wanted, titles, n=8, cutoff=0)
    return "The nearest: " + ", ".join(f'"{title}"' for title in nearest)


def _how_to_choose(wanted: str, matches: list[_Milestone]) -> str:
    repos = sorted({each.repo for each in matches})
    if len(repos) > 1:
        return f"several repositories have a milestone {wanted}: {', '.join(repos[:10])}. Choose with --repo"
    numbers = ", ".join(str(each.group.facts.number) for each in matches)
    return f"several milestones are called {wanted}. Give its number: {numbers}"
