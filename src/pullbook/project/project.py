"""From paths to findings, for the commands that make no site."""

from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.summary import summarise
from pullbook.analyse.turns.rules import find_turns
from pullbook.console import Reporter
from pullbook.merge.collection import Collection
from pullbook.project.clones import open_clones
from pullbook.project.collect import Request, catalogue_of, collect, whole_item
from pullbook.project.shipped import Joined, join_clones
from pullbook.project.store import Store
from pullbook.project.workers import Workers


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
