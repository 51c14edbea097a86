"""Makes the search index from the prepared items, inverting only the chunks that the store lacks."""

from collections.abc import Callable, Iterator
from sys import intern

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.summary import Summary, summarise
from pullbook.config.exclusions import Exclusions
from pullbook.console import Reporter
from pullbook.hashing import digest, encode, fingerprint
from pullbook.merge.collection import Collection, Entry, assemble
from pullbook.model.record import Record
from pullbook.project.store import Store
from pullbook.project.workers import Workers
from pullbook.render.outputs import Batch, Prepared
from pullbook.render.pages.shared.context import Context
from pullbook.render.rendered_item import search_facts_of
from pullbook.render.search.document import text_line
from pullbook.render.search.index import CHUNK_ITEMS, index_files, split_for
from pullbook.render.search.inversion import Chunk, ChunkTask, invert

_TEXT_COST = 8  # rendering a byte takes this much longer than reading one
_MOSTLY_ALIKE = ("labels", "label_names", "milestone", "gaps", "closer")
_NAMES = ("host", "repo", "author", "base", "default_branch")
_LOGINS = ("reviewers", "reviewed_by", "commenters")


class _ItemTask(Record):
    entry: Entry
    parts: list[bytes]
    exclude: Exclusions


class _ItemResult(Record):
    prepared: bytes  # encoded
    blobs: dict[str, bytes]  # what its keys stand for


def prepare(collection: Collection, store: Store, workers: Workers, console: Reporter) -> list[Prepared]:
    exclude = collection.rules.exclude
    version = fingerprint(exclude)
    entries = {f"item {fingerprint(version, entry)}": entry for entry in collection.entries}
    missing = {key: entry for key, entry in entries.items() if key not in store}
    tasks = (
        _ItemTask(entry, [store.get(part) for part in entry.parts], exclude) for entry in missing.values()
    )
    everything = []
    shared: dict[tuple[type, bytes], object] = {}
    with console.progress("Rendering texts", len(missing)) as advance:
        results = workers.map(_prepare_item, tasks, weight=_weight)
        for key in entries:
            if key in missing:
                result = next(results)
                store.put_all([*result.blobs.items(), (key, result.prepared)])
                advance(1)
            prepared = store.load(key, Prepared)
            store.keep(prepared.page, prepared.text)
            _share_values(prepared.summary, shared)
            everything.append(prepared)
    return everything


def _weight(task: _ItemTask) -> int:
    return _TEXT_COST * sum(len(part) for part in task.parts)


def _share_values(summary: Summary, shared: dict[tuple[type, bytes], object]) -> None:
    """Makes equal values of different summaries one object, which halves their memory."""
    for name in _MOSTLY_ALIKE:
        value = getattr(summary, name)
        key = type(value), encode(value)  # all empty records have one encoding
        setattr(summary, name, shared.setdefault(key, value))
    for name in _NAMES:
        if text := getattr(summary, name):
            setattr(summary, name, intern(text))
    summary.key = summary.repo, summary.number
    for name in _LOGINS:
        if logins := getattr(summary, name):
            setattr(summary, name, tuple(map(intern, logins)))


def _prepare_item(task: _ItemTask) -> _ItemResult:
    # Imported here, so that a build with nothing to render never loads the Markdown parser.
    from pullbook.render.item_rendering import ItemRenderer, give_anchors

    item = assemble(task.entry, task.parts, task.exclude)
    give_anchors(item)
    summary = summarise(item)
    renderer = ItemRenderer(item)
    rendered = renderer.render()
    page = encode(rendered)
    text = text_line(rendered)
    summary.links = renderer.links()

    blobs = {}

    def add_blob(data: bytes) -> str:
        key = f"blob {digest(data)}"
        blobs[key] = data
        return key

    prepared = Prepared(
        summary=summary,
        page=add_blob(page),
        size=len(page),
        text=add_blob(text),
        text_size=len(text),
        search_facts=search_facts_of(item, rendered, summary.metrics.knows_reviews),
    )
    return _ItemResult(encode(prepared), blobs)


_INVERSION_COST = 4  # inverting a byte takes this much longer than reading one


def search_index(
    prepared: list[Prepared], catalogue: Catalogue, store: Store, workers: Workers
) -> Callable[[Context], Batch]:
    """Returns at once, with the workers inverting in the background.

    The result takes all that has been found out meanwhile, and waits for the workers.
    """
    by_key = {each.summary.key: each for each in prepared}
    oldest_first = [by_key[item.key] for item in reversed(catalogue.newest_first)]
    split = split_for(sum(each.text_size for each in oldest_first))

    chunk_keys = []
    missing: dict[str, list[Prepared]] = {}
    for start in range(0, len(oldest_first), CHUNK_ITEMS):
        items = oldest_first[start : start + CHUNK_ITEMS]
        chunk_key = f"chunk {fingerprint(_titles(items), [each.text for each in items], split)}"
        chunk_keys.append(chunk_key)
        if chunk_key not in store:
            missing[chunk_key] = items
    tasks = (
        ChunkTask(_titles(items), [store.get(each.text) for each in items], split)
        for items in missing.values()
    )
    inverted = workers.map(invert, tasks, _chunk_weight, in_background=True)

    def chunks() -> Iterator[Chunk]:
        return (store.load(key, Chunk) for key in chunk_keys)

    def files(context: Context) -> Batch:
        store.put_all(zip(missing, inverted, strict=True))
        return index_files(oldest_first, chunks, split, context)

    return files


def _titles(items: list[Prepared]) -> list[str]:
    return [each.summary.title or "" for each in items]


def _chunk_weight(task: ChunkTask) -> int:
    return _INVERSION_COST * sum(len(line) for line in task.text_lines)
