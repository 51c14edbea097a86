"""Merges each item from its parts, and stores its summary. For a site, it also stores its rendered texts.

The two are stored apart, so that a question renders no Markdown and finds the summaries that a build made.
"""

from collections.abc import Iterator
from sys import intern
from typing import TYPE_CHECKING, TypeVar

from pullbook.analyse.summary import Summary
from pullbook.config.exclusions import Exclusions
from pullbook.console import Reporter
from pullbook.hashing import digest, encode, fingerprint
from pullbook.merge.collection import Collection, Entry, assemble
from pullbook.model.items import Item
from pullbook.model.record import Record
from pullbook.project.store import Store
from pullbook.project.workers import Workers
from pullbook.read.formats.rest.patches import dumped_diffs

if TYPE_CHECKING:
    from pullbook.render.outputs import Prepared

T = TypeVar("T")

# The starts of the keys.
_SUMMARY = "summary "
_TEXTS = "texts "

_SUMMARY_COST = 3  # summarising a byte takes this much longer than reading one
_TEXT_COST = 8  # and rendering it
_MOSTLY_ALIKE = ("labels", "label_names", "milestone", "gaps", "closer")
_NAMES = ("host", "repo", "author", "base", "default_branch")
_LOGINS = ("reviewers", "reviewed_by", "commenters")


class _ItemTask(Record):
    entry: Entry
    parts: list[bytes]
    exclude: Exclusions
    inputs: str  # a hash of those
    with_texts: bool


def summarise_items(
    collection: Collection, store: Store, workers: Workers, console: Reporter
) -> list[Summary]:
    return [summary for _, summary in _stored(_SUMMARY, Summary, collection, store, workers, console)]


def prepare_items(
    collection: Collection, store: Store, workers: Workers, console: Reporter
) -> "list[Prepared]":
    from pullbook.render.outputs import Prepared

    everything = []
    shared: dict[tuple[type, bytes], object] = {}
    for inputs, prepared in _stored(_TEXTS, Prepared, collection, store, workers, console):
        store.keep(_SUMMARY + inputs, prepared.page, prepared.text)
        if prepared.diff:
            store.keep(prepared.diff.key)
        _share_values(prepared.summary, shared)
        everything.append(prepared)
    return everything


def _stored(
    kind: str, shape: type[T], collection: Collection, store: Store, workers: Workers, console: Reporter
) -> Iterator[tuple[str, T]]:
    """For each item, the hash of its inputs and its value of that kind. What the store lacks is made."""
    exclude = collection.rules.exclude
    version = fingerprint(exclude)
    entries = {fingerprint(version, entry): entry for entry in collection.entries}
    missing = store.lacking(kind + inputs for inputs in entries)
    tasks = (
        _ItemTask(entry, [store.get(part) for part in entry.parts], exclude, inputs, kind == _TEXTS)
        for inputs, entry in entries.items()
        if kind + inputs in missing
    )
    with console.progress(
        "Rendering texts" if kind == _TEXTS else "Summarising items", len(missing)
    ) as advance:
        for blobs in workers.map(_prepare_item, tasks, weight=_weight):
            store.put_all(blobs.items())
            advance(1)
    yield from zip(entries, store.load_all((kind + inputs for inputs in entries), shape), strict=True)


def _weight(task: _ItemTask) -> int:
    return (_TEXT_COST if task.with_texts else _SUMMARY_COST) * sum(len(part) for part in task.parts)


def _prepare_item(task: _ItemTask) -> dict[str, bytes]:
    """Runs in a worker, and gives the values to store."""
    # Imported here, so that a command that finds all in the cache never loads the Markdown parser.
    from pullbook.analyse.summarising import summarise
    from pullbook.render.item_rendering import give_anchors

    item = assemble(task.entry, task.parts, task.exclude)
    give_anchors(item)
    summary = summarise(item)
    blobs = {_SUMMARY + task.inputs: encode(summary)}
    return blobs | _rendered(item, summary, _TEXTS + task.inputs) if task.with_texts else blobs


def _rendered(item: Item, summary: Summary, key: str) -> dict[str, bytes]:
    from pullbook.render.attachments import images_in
    from pullbook.render.diff.cutting import shown_diff
    from pullbook.render.item_rendering import ItemRenderer
    from pullbook.render.outputs import Prepared, StoredDiff
    from pullbook.render.rendered_item import search_facts_of
    from pullbook.render.search.document import text_line

    renderer = ItemRenderer(item)
    rendered = renderer.render()
    page, text = encode(rendered), text_line(rendered)
    summary.links = renderer.links()
    summary.images = images_in(rendered)
    prepared = Prepared(
        summary=summary,
        page=f"blob {digest(page)}",
        size=len(page),
        text=f"blob {digest(text)}",
        text_size=len(text),
        search_facts=search_facts_of(item, rendered, summary.metrics.knows_reviews),
    )
    blobs = {prepared.page: page, prepared.text: text}
    if diffs := dumped_diffs(item.files):
        shown = shown_diff(diffs)
        prepared.diff = StoredDiff.of(f"blob {digest(shown)}", item.files or [])
        blobs[prepared.diff.key] = shown
    return blobs | {key: encode(prepared)}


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
