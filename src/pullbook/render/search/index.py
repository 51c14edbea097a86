"""Plans the files of the index.

Items are numbered oldest first, inverted in chunks and kept in blocks. So a changed or new item redoes one
chunk, one block, and the shards that its new words are in.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from pullbook.hashing import fingerprint
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Batch, Prepared, Site, SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.search.inversion import Chunk
from pullbook.render.search.packing import (
    ShardPiece,
    Stamped,
    joined_words,
    packed_lines,
    packed_shard,
    packed_spellings,
    packed_values,
)
from pullbook.render.search.qualifiers import Qualified, Tables, tables_of

CHUNK_ITEMS = 128

_BLOCK_ITEMS = 16
_TEXT_BYTES_FOR_EACH_SPLIT = 1_200_000
_WIDEST_SPLIT = 32
_STAMP_DIGITS = 8
_CHUNKS_JOINED = 16
_SHARDS_AT_ONCE = 400
_SHARD = "terms/{}"
_TABLE = "items"


class _ItemTable(Record, rename="camel"):
    """`StoredTable` in static/search/types.d.ts says what each field is."""

    repos: list[str]
    former_names: dict[str, int]
    repo: list[int]
    number: list[int]
    comments: list[int]
    lengths: list[int]
    chunk: int
    block: int
    split: int
    stamps: dict[str, str]


class _Part(NamedTuple):
    """A file of the index, before it has its stamp."""

    name: str
    content: object
    make: Callable[[Site, str, Any, bytes], bytes] = packed_lines
    stored: tuple[str, ...] = ()
    weight: int = 10_000


def split_for(text_bytes: int) -> int:
    """Into how many shards the terms of one first letter go. A power of two, so that it seldom changes."""
    wanted = text_bytes // _TEXT_BYTES_FOR_EACH_SPLIT
    next_power_of_two: int = 2 ** wanted.bit_length()
    return min(_WIDEST_SPLIT, next_power_of_two)


def index_files(
    items: list[Prepared], chunks: Callable[[], Iterable[Chunk]], split: int, context: Context
) -> Batch:
    """`chunks` loads them afresh for each call, as all at once would fill the memory."""
    lengths: list[int] = []
    spellings: list[str] = []
    shards: set[str] = set()
    for chunk in chunks():
        lengths += chunk.lengths
        spellings.append(chunk.spellings)
        shards.update(chunk.shards)
    parts = [
        _spellings(spellings, context),
        *(_block(start, items, context) for start in range(0, len(items), _BLOCK_ITEMS)),
        *_qualifier_parts(items, context),
    ]

    def files() -> Iterator[SiteFile]:
        stamps = {}
        for part in chain(parts, _shard_parts(sorted(shards), chunks)):
            stamps[part.name] = _stamp(part)
            yield _file(part, stamps[part.name])
        table = _Part(_TABLE, _item_table(items, lengths, split, dict(sorted(stamps.items())), context))
        yield _file(table, _stamp(table))

    names = [*(part.name for part in parts), *map(_SHARD.format, sorted(shards)), _TABLE]
    return Batch([urls.search(name) for name in names], files())


def _spellings(of_chunks: list[str], context: Context) -> _Part:
    """Chunks share most of their words, so neighbours are joined first, and that is kept."""
    joined = [
        context.keep(joined_words, of_chunks[start : start + _CHUNKS_JOINED], str)
        for start in range(0, len(of_chunks), _CHUNKS_JOINED)
    ]
    return _Part("spellings", joined, packed_spellings, weight=sum(map(len, joined)))


def _shard_parts(names: list[str], chunks: Callable[[], Iterable[Chunk]]) -> Iterator[_Part]:
    for start in range(0, len(names), _SHARDS_AT_ONCE):
        gathered: dict[str, list[ShardPiece]] = {name: [] for name in names[start : start + _SHARDS_AT_ONCE]}
        for number, chunk in enumerate(chunks()):
            for name in gathered.keys() & chunk.shards.keys():
                gathered[name].append(ShardPiece(number, chunk.shards[name]))
        for name, pieces in gathered.items():
            weight = sum(len(piece.postings) for piece in pieces)
            yield _Part(_SHARD.format(name), pieces, packed_shard, weight=weight)


def _block(start: int, items: list[Prepared], context: Context) -> _Part:
    block = items[start : start + _BLOCK_ITEMS]
    return _Part(
        f"text/{start // _BLOCK_ITEMS}",
        context.lines(item.summary for item in block),
        stored=tuple(item.text for item in block),
        weight=sum(item.text_size for item in block),
    )


def _qualifier_parts(items: list[Prepared], context: Context) -> Iterator[_Part]:
    values: dict[str, list[bytes]] = defaultdict(list)
    columns: dict[str, list[int]] = defaultdict(list)
    for start in range(0, len(items), CHUNK_ITEMS):
        chunk = [
            Qualified(position, context.findings.facts_of(item.summary), item.traits)
            for position, item in enumerate(items[start : start + CHUNK_ITEMS], start)
        ]
        tables = context.keep(tables_of, chunk, Tables)
        for name, piece in tables.values.items():
            values[name].append(piece)
        for name, column in tables.columns.items():
            columns[name] += column
    yield from (_Part(f"by/{name}", pieces, packed_values) for name, pieces in values.items())
    yield from (_Part(f"columns/{name}", column) for name, column in columns.items() if any(column))


def _item_table(
    items: list[Prepared], lengths: list[int], split: int, stamps: dict[str, str], context: Context
) -> _ItemTable:
    summaries = [item.summary for item in items]
    repo_positions = {name: position for position, name in enumerate(context.catalogue.repos)}
    return _ItemTable(
        repos=list(repo_positions),
        former_names={alias: repo_positions[name] for alias, name in context.catalogue.aliases.items()},
        repo=[repo_positions[item.repo] for item in summaries],
        number=[item.number if item.type == "pull" else -item.number for item in summaries],
        comments=[item.comments for item in summaries],
        lengths=lengths,
        chunk=CHUNK_ITEMS,
        block=_BLOCK_ITEMS,
        split=split,
        stamps=stamps,
    )


def _stamp(part: _Part) -> str:
    return fingerprint(part.content, part.stored)[:_STAMP_DIGITS]


def _file(part: _Part, stamp: str) -> SiteFile:
    return SiteFile(urls.search(part.name), part.make, Stamped(stamp, part.content), part.stored, part.weight)
