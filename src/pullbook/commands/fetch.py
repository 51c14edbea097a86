"""Finds what dumps hold only in part or merely refer to, for `fetch --from` and `--linked`."""

from pullbook.analyse.relations.linked import find_linked
from pullbook.analyse.summary import Summary
from pullbook.console import Reporter
from pullbook.merge.gaps import LIMITED
from pullbook.model.item_names import ItemName, Survey
from pullbook.project.collect import Request, catalogue_of, collect
from pullbook.project.prepare import prepare
from pullbook.project.store import temporary_store
from pullbook.project.workers import Workers


def survey(request: Request, console: Reporter, jobs: int) -> Survey:
    with temporary_store() as store, Workers(jobs) as workers:
        collection = collect(request, store, workers, console)
        # Only rendering a text tells a reference from the same characters in code.
        summaries = [each.summary for each in prepare(collection, store, workers, console)]
    catalogue = catalogue_of(collection, summaries)
    return Survey(
        held=[_name(item) for item in summaries],
        partial=[_name(item) for item in summaries if _can_be_filled(item)],
        linked=[
            ItemName(item.repo, item.number, repo.host)
            for repo in catalogue.repos.values()
            for item in find_linked(
                repo, catalogue, collection.rules.exclude, collection.unselected, collection.gone.keys()
            ).items
        ],
    )


def _name(item: Summary) -> ItemName:
    return ItemName(item.repo, item.number, item.host)


def _can_be_filled(item: Summary) -> bool:
    return any(not gap.reason.startswith(LIMITED) for gap in item.gaps)
