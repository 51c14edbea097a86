"""Makes the search index from the prepared items, inverting only the chunks that the store lacks."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Key
from pullbook.hashing import fingerprint
from pullbook.model.items import ChangedFile
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers
from pullbook.render.outputs import Prepared, SiteFile
from pullbook.render.search.index import CHUNK_ITEMS, Chunk, index_files, split_for
from pullbook.render.search.inversion import invert, with_paths

_INVERSION_COST = 4  # inverting a byte takes this much longer than reading one


class _ChunkTask(NamedTuple):
    searchables: list[bytes]
    split: int


def search_index(
    prepared: list[Prepared], catalogue: Catalogue, store: Store, workers: Workers
) -> Callable[[dict[Key, list[ChangedFile]]], Iterator[SiteFile]]:
    """Returns at once, with the workers inverting in the background.

    The result takes the changed files that clones have given meanwhile, and waits for the workers.
    """
    by_key = {each.summary.key: each for each in prepared}
    oldest_first = [by_key[item.key] for item in reversed(catalogue.newest_first)]
    segments = [each.segments for each in oldest_first]
    split = split_for(sum(segments))

    chunked = [
        oldest_first[start : start + CHUNK_ITEMS] for start in range(0, len(oldest_first), CHUNK_ITEMS)
    ]
    chunk_keys = []
    missing: dict[str, list[str]] = {}  # from a chunk's key to those of its items
    for items in chunked:
        item_keys = [each.searchable for each in items]
        chunk_key = f"chunk {fingerprint(item_keys, split)}"
        chunk_keys.append(chunk_key)
        if chunk_key not in store:
            missing[chunk_key] = item_keys
    tasks = (_ChunkTask([store.get(key) for key in item_keys], split) for item_keys in missing.values())
    inverted = workers.map(invert, tasks, _weight, in_background=True)

    def files(from_clones: dict[Key, list[ChangedFile]]) -> Iterator[SiteFile]:
        store.put_all(zip(missing, inverted, strict=True))
        chunks = (
            with_paths(
                store.load(key, Chunk),
                [(each.segments, from_clones.get(each.summary.key, [])) for each in items],
            )
            for key, items in zip(chunk_keys, chunked, strict=True)
        )
        yield from index_files([each.summary for each in oldest_first], segments, chunks, split, catalogue)

    return files


def _weight(task: _ChunkTask) -> int:
    return _INVERSION_COST * sum(len(searchable) for searchable in task.searchables)
