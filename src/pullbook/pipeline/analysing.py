"""From paths to findings, for the commands that make no site."""

from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import summarise
from pullbook.analyse.turns.rules import find_turns
from pullbook.console import Reporter
from pullbook.merge.collection import Collection
from pullbook.pipeline.cloning import Joined, join_clones
from pullbook.pipeline.collecting import Request, catalogue_of, collect, whole_item
from pullbook.pipeline.opening_clones import open_clones
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers


class Analysis(NamedTuple):
    collection: Collection
    findings: Findings
    clones: dict[str, Joined]


def analyse(request: Request, store: Store, console: Reporter, jobs: int) -> Analysis:
    with Workers(jobs) as workers:
        collection = collect(request, store, workers, console)
    opened = open_clones(request, collection, store, console)
    summaries = [summarise(whole_item(entry, collection, store)) for entry in collection.entries]
    catalogue = catalogue_of(collection, summaries)
    relations = Relations(catalogue, collection.rules.exclude)
    clones = join_clones(opened, request.settings, collection, catalogue, relations, store, console)
    shipped = {name: each.shipped for name, each in clones.items()}
    turns = find_turns(catalogue, relations, request.settings)
    return Analysis(collection, Findings(catalogue, relations, shipped, turns), clones)
