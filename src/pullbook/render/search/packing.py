"""The bytes of the index's files: scripts, since nothing else loads from file://, that hold deflated data."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

import msgspec

from pullbook.model.record import Record
from pullbook.render.deflating import deflated
from pullbook.render.outputs import Site
from pullbook.render.search.inversion import chunk_start
from pullbook.render.search.qualifiers import joined_values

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
    return packed_lines(site, path, Stamped(data.stamp, joined_values(data.content)), stored)


def packed_spellings(site: Site, path: str, data: Stamped[list[str]], stored: bytes) -> bytes:
    return packed_lines(site, path, Stamped(data.stamp, joined_words(data.content)), stored)


def joined_words(texts: list[str]) -> str:
    """Each word of them once, in order."""
    return " ".join(sorted({word for text in texts for word in text.split()}))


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
