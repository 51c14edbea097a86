"""The commands that answer from the dumps without making a site: export and notes."""

from collections.abc import Iterator
from contextlib import closing

from pullbook.analyse.groups import Catalogue, MilestoneGroup
from pullbook.analyse.notes import release_notes
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import summarise
from pullbook.config.release_yml import load_layout
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.export import records
from pullbook.export.notes_text import as_markdown
from pullbook.merge.collection import Collection, Entry, assemble
from pullbook.model.items import Item
from pullbook.pipeline.collecting import Request, catalogue_of, collect
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers


def export_records(request: Request, console: Reporter, jobs: int) -> Iterator[records.ExportRecord]:
    with closing(Store(None)) as store:
        collection, catalogue, relations = _analyse(request, store, console, jobs)
        for entry in collection.entries:
            short = records.short_record(catalogue.items[entry.repo, entry.number], catalogue, relations)
            yield records.full_record(short, _item(entry, collection, store))


def notes(request: Request, milestone: str, console: Reporter, jobs: int) -> str:
    layout = load_layout(request.settings.release_notes)
    with closing(Store(None)) as store:
        _, catalogue, relations = _analyse(request, store, console, jobs)
    repo, group = _find_milestone(catalogue, milestone)
    return as_markdown(release_notes(group, repo, catalogue, relations, layout))


def _item(entry: Entry, collection: Collection, store: Store) -> Item:
    return assemble(entry, [store.get(key) for key in entry.parts], collection.rules)


def _analyse(
    request: Request, store: Store, console: Reporter, jobs: int
) -> tuple[Collection, Catalogue, Relations]:
    with Workers(jobs) as workers:
        collection = collect(request, store, workers, console)
    catalogue = catalogue_of(
        collection, [summarise(_item(entry, collection, store)) for entry in collection.entries]
    )
    return collection, catalogue, Relations(catalogue, collection.rules.exclude)


def _find_milestone(catalogue: Catalogue, wanted: str) -> tuple[str, MilestoneGroup]:
    groups = [(repo.name, group) for repo in catalogue.repos.values() for group in repo.milestones]
    found = [pair for pair in groups if pair[1].title == wanted]
    found = found or [pair for pair in groups if pair[1].title.lower() == wanted.lower()]
    found = found or [pair for pair in groups if str(pair[1].facts.number) == wanted]
    if len(found) == 1:
        return found[0]
    if len(repos := sorted({repo for repo, _ in found})) > 1:
        raise PullbookError(
            f"several repositories have a milestone {wanted}: {', '.join(repos[:10])}. Choose with --repo"
        )
    if found:
        numbers = ", ".join(str(group.facts.number) for _, group in found)
        raise PullbookError(f"several milestones are called {wanted}. Give its number: {numbers}")
    from difflib import get_close_matches

    titles = list(dict.fromkeys(group.title for _, group in groups))
    nearest = ", ".join(f'"{title}"' for title in get_close_matches(wanted, titles, 8, 0))
    raise PullbookError(
        f"the dumps have no milestone {wanted}. "
        + (f"The nearest: {nearest}" if titles else "They have none")
    )
