"""The files of the search index: scripts that hold deflated data, as nothing else loads from file://.

Takes the items, oldest first, and their inverted chunks, and plans the files. A changed or new item redoes
one chunk, one block of texts, and the shards that its new words are in.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from pullbook.hashing import fingerprint
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Batch, Prepared, Site, SiteFile, deflated
from pullbook.render.pages.shared.context import Context
from pullbook.render.search.inversion import Chunk, chunk_start
from pullbook.render.search.qualifiers import SearchedItem, columns, value_table, values_in_chunk

CHUNK_ITEMS = 128

_BLOCK_ITEMS = 16
_TEXT_BYTES_FOR_EACH_SPLIT = 1_200_000
_WIDEST_SPLIT = 32
_STAMP_DIGITS = 8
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
    make: Callable[[Site, str, Any, bytes], bytes]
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
        _Part("spellings", spellings, packed_spellings, weight=sum(map(len, spellings))),
        *(_block(start, items, context) for start in range(0, len(items), _BLOCK_ITEMS)),
        *_qualifier_parts(items, context),
    ]

    def files() -> Iterator[SiteFile]:
        stamps = {}
        for part in chain(parts, _shard_parts(sorted(shards), chunks)):
            stamps[part.name] = _stamp(part)
            yield _file(part, stamps[part.name])
        table = _Part(
            _TABLE, _item_table(items, lengths, split, dict(sorted(stamps.items())), context), packed_lines
        )
        yield _file(table, _stamp(table))

    names = [*(part.name for part in parts), *map(_SHARD.format, sorted(shards)), _TABLE]
    return Batch([urls.search(name) for name in names], files())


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
        packed_lines,
        stored=tuple(item.text for item in block),
        weight=sum(item.text_size for item in block),
    )


def _qualifier_parts(items: list[Prepared], context: Context) -> Iterator[_Part]:
    findings = context.findings
    pieces = defaultdict(list)
    for start in range(0, len(items), CHUNK_ITEMS):
        chunk = items[start : start + CHUNK_ITEMS]
        searched = [SearchedItem(findings.facts_of(item.summary), item.search_facts) for item in chunk]
        for name, piece in findings.keep(values_in_chunk, start, searched).items():
            pieces[name].append(piece)
    yield from (
        _Part(f"by/{name}", each, packed_values, weight=sum(map(len, each))) for name, each in pieces.items()
    )
    yield from (
        _Part(f"columns/{name}", column, packed_lines) for name, column in columns(items) if any(column)
    )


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


T = TypeVar("T")


class Stamped(Record, Generic[T]):
    stamp: str  # changes with the content. The table lists it, so a page can tell a file of another build
    content: T


class ShardPiece(Record):
    """What one chunk adds to a shard."""

    chunk: int
    postings: bytes  # by term, encoded


_decode_postings = msgspec.msgpack.Decoder(dict[str, bytes]).decode


def packed_lines(site: Site, path: str, data: Stamped[object], stored: bytes) -> bytes:
    """A line of JSON, and then any stored lines."""
    return _script(data.stamp, msgspec.json.encode(data.content) + b"\n" + stored)


def packed_values(site: Site, path: str, data: Stamped[list[bytes]], stored: bytes) -> bytes:
    return packed_lines(site, path, Stamped(data.stamp, value_table(data.content)), stored)


def packed_spellings(site: Site, path: str, data: Stamped[list[str]], stored: bytes) -> bytes:
    """Each word of all the chunks once, in order."""
    words = sorted({word for of_chunk in data.content for word in of_chunk.split()})
    return packed_lines(site, path, Stamped(data.stamp, " ".join(words)), stored)


def packed_shard(site: Site, path: str, data: Stamped[list[ShardPiece]], stored: bytes) -> bytes:
    """A line of JSON with the terms, their stems and the sizes of their postings, and then those."""
    postings: dict[str, bytearray] = defaultdict(bytearray)
    for piece in data.content:
        start = chunk_start(piece.chunk)
        for term, places in _decode_postings(piece.postings).items():
            postings[term] += start + places
    terms = sorted(postings)
    head = (terms, [_stem_if_other(term) for term in terms], [len(postings[term]) for term in terms])
    return _script(
        data.stamp, b"".join([msgspec.json.encode(head), b"\n", *(postings[term] for term in terms)])
    )


def _stem_if_other(term: str) -> str:
    word = term.partition(" ")[0]
    stem = _stemmer()(word) if word.isascii() and word.isalpha() else word
    return "" if stem == word else stem


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem: Callable[[str], str] = Stemmer("english", 0).stemWord  # without a cache: no word comes twice
    return stem


def _script(stamp: str, data: bytes) -> bytes:
    return b'pullbook.receive(["%s","%s"])\n' % (stamp.encode(), deflated(data))
