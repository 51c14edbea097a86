"""The end of pass 1: merges each item, renders its texts, stores it, and keeps its summary."""

from collections.abc import Iterator
from sys import intern
from typing import Any

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Summary, summarise
from pullbook.console import Reporter
from pullbook.hashing import digest, encode, fingerprint
from pullbook.merge.collection import Collection, Entry, Rules, assemble
from pullbook.model.items import all_events
from pullbook.model.record import Record
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers
from pullbook.render.outputs import SiteFile
from pullbook.render.search import index
from pullbook.render.search.document import document

_TEXT_COST = 8  # rendering a byte takes this much longer than reading one
# Summaries share these values, which halves their memory.
_MOSTLY_ALIKE = ("host", "repo", "author", "base", "labels", "milestone", "gaps", "default_branch")
_LOGINS = ("reviewers", "reviewed_by", "commenters")


class Prepared(Record):
    """All but the summary are keys in the store, or sizes."""

    summary: Summary
    page: str
    size: int
    text: str
    searchable: str
    segments: int


def prepare(collection: Collection, store: Store, workers: Workers, console: Reporter) -> list[Prepared]:
    rules = collection.rules
    version = fingerprint(rules)
    keys = [f"item {fingerprint(version, entry)}" for entry in collection.entries]
    missing = {key: entry for key, entry in zip(keys, collection.entries, strict=True) if key not in store}
    tasks = ((entry, [store.get(part) for part in entry.parts], rules) for entry in missing.values())
    everything = []
    shared: dict[bytes, Any] = {}
    with console.progress("Rendering texts", len(missing)) as advance:
        results = workers.map(_prepare, tasks, weight=lambda task: _TEXT_COST * sum(map(len, task[1])))
        for key in keys:
            if key in missing:
                prepared, blobs = next(results)
                store.put_all([*blobs, (key, prepared)])
                advance(1)
            everything.append(each := store.load(key, Prepared))
            store.keep(each.page, each.text, each.searchable)
            _share_values(each.summary, shared)
    return everything


def _share_values(summary: Summary, shared: dict[bytes, Any]) -> None:
    for name in _MOSTLY_ALIKE:
        value = getattr(summary, name)
        setattr(summary, name, shared.setdefault(encode(value), value))
    for name in _LOGINS:
        setattr(summary, name, (logins := getattr(summary, name)) and tuple(map(intern, logins)))


def _prepare(task: tuple[Entry, list[bytes], Rules]) -> tuple[bytes, list[tuple[str, bytes]]]:
    # Imported here, so that a build with nothing to render never loads the Markdown parser.
    from pullbook.render.stored import give_anchors, render_texts

    item = assemble(*task)
    give_anchors(item)
    summary = summarise(item)
    text, searchable = document(item, summary)
    summary.links = render_texts(item)
    # A bot elsewhere does not change this page.
    present = {actor.lower() for actor in {event.actor for event in all_events(item)} if actor}
    item.bots = [login for login in item.bots if login in present]
    blobs = [(f"blob {digest(blob)}", blob) for blob in (encode(item), text, encode(searchable))]
    (page_key, page), (text_key, _), (searchable_key, _) = blobs
    prepared = Prepared(summary, page_key, len(page), text_key, searchable_key, len(searchable.segments))
    return encode(prepared), blobs


def search_index(
    prepared: list[Prepared], catalogue: Catalogue, store: Store, workers: Workers
) -> Iterator[SiteFile]:
    """Workers start on the index at once. Only taking its files waits for them."""
    by_key = {each.summary.key: each for each in prepared}
    ordered = [by_key[item.key] for item in reversed(catalogue.newest_first)]
    segments = [each.segments for each in ordered]
    split = index.split_for(sum(segments))
    chunks = [
        [each.searchable for each in ordered[at : at + index.CHUNK_ITEMS]]
        for at in range(0, len(ordered), index.CHUNK_ITEMS)
    ]
    keys = [f"chunk {fingerprint(chunk, split)}" for chunk in chunks]
    missing = [(key, chunk) for key, chunk in zip(keys, chunks, strict=True) if key not in store]
    tasks = (([store.get(key) for key in chunk], split) for _, chunk in missing)
    results = workers.map(index.invert, tasks, lambda task: 4 * sum(map(len, task[0])), in_background=True)

    def files() -> Iterator[SiteFile]:
        store.put_all(zip((key for key, _ in missing), results, strict=True))
        inverted = (store.load(key, index.Chunk) for key in keys)
        yield from index.index_files([each.summary for each in ordered], segments, inverted, split, catalogue)

    return files()
