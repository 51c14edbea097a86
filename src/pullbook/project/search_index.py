"""Makes the site's search index from the rendered items, inverting only the chunks that the store lacks."""

from collections.abc import Callable, Iterator

from pullbook.analyse.catalogue import Catalogue
from pullbook.hashing import fingerprint
from pullbook.project.store import Store
from pullbook.project.workers import Workers
from pullbook.render.outputs import Batch, Prepared
from pullbook.render.pages.shared.context import Context
from pullbook.render.search.index import CHUNK_ITEMS, index_files, split_for
from pullbook.render.search.inversion import Chunk, ChunkTask, invert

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
