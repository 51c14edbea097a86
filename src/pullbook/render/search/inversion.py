"""Inverts one chunk of items: from the words of each text to the places of each term.

A term's postings are numbers of seven bits a byte, which static/search/files.js reads:

    0 to 3, then N     what follows is in that field of the chunk's item N
    4, then N          what follows is in chunk N
    5 or more          the term stands this many words, less 4, after its last place in the field

Places count from the start of their field, so a new comment changes only the postings of its own words.
"""

from collections import defaultdict
from functools import cache
from itertools import chain
from typing import NamedTuple

import msgspec

from pullbook.model.record import Record
from pullbook.render.search.document import Passage
from pullbook.render.search.terms import pieces, words_of_piece

_TITLE, _DESCRIPTION, _COMMENTS, _CHANGES = range(4)
_FIELD_OF_KIND = {
    "description": _DESCRIPTION,
    **dict.fromkeys(("commit", "branches", "file", "files"), _CHANGES),
}
_NEW_CHUNK = 4
_FIRST_LETTERS = 37  # into how many groups terms go by their first character
_SPELLED_LENGTHS = range(3, 25)

_decode_passages = msgspec.json.Decoder(list[Passage]).decode


class ChunkTask(NamedTuple):
    titles: list[str]
    text_lines: list[bytes]
    split: int  # into how many shards the terms of one first letter go


class Chunk(Record):
    lengths: list[int]  # in words, of each field of each item
    shards: dict[str, bytes]  # for each, the postings by term, encoded
    spellings: str  # its plain words, joined by spaces


def invert(task: ChunkTask) -> bytes:
    """Returns the encoded `Chunk`."""
    postings: dict[str, bytearray] = defaultdict(bytearray)
    lengths = []
    for item, (title, line) in enumerate(zip(task.titles, task.text_lines, strict=True)):
        for field, texts in enumerate(_fields(title, line)):
            lengths.append(_add_field(postings, texts, _number(field) + _number(item)))
    shards: dict[str, dict[str, bytearray]] = defaultdict(dict)
    for term, numbers in postings.items():
        shards[_shard_name(term[:2], task.split)][term] = numbers
    chunk = Chunk(
        lengths=lengths,
        shards={name: msgspec.msgpack.encode(shard, order="sorted") for name, shard in shards.items()},
        spellings=" ".join(sorted(filter(_is_spelled, postings))),
    )
    return msgspec.msgpack.encode(chunk)


def _is_spelled(term: str) -> bool:
    return term.isalpha() and len(term) in _SPELLED_LENGTHS


def chunk_start(chunk: int) -> bytes:
    return _number(_NEW_CHUNK) + _number(chunk)


def _fields(title: str, text_line: bytes) -> list[list[str]]:
    fields: list[list[str]] = [[], [], [], []]
    fields[_TITLE].append(title)
    for passage in _decode_passages(text_line):
        fields[_FIELD_OF_KIND.get(passage.kind, _COMMENTS)].append(passage.text)
    return fields


def _add_field(postings: dict[str, bytearray], texts: list[str], heading: bytes) -> int:
    """Returns how many words it has. This runs for each word of the site, so it is kept lean."""
    last_places: dict[str, int] = {}
    place = 0
    for text in texts:
        for terms in chain.from_iterable(map(words_of_piece, pieces(text))):
            place += 1
            for term in terms:
                numbers = postings[term]
                last_place = last_places.get(term, 0)
                last_places[term] = place
                if not last_place:
                    numbers += heading
                step = _NEW_CHUNK + place - last_place
                if step < 0x80:
                    numbers.append(step)
                else:
                    numbers += _number(step)
        place += 1  # so that no phrase runs from one text into the next
    return place - len(texts)


@cache
def _number(number: int) -> bytes:
    """The lowest seven bits first. The eighth says that more follow."""
    if number < 0x80:
        return bytes([number])
    return bytes([0x80 | number & 0x7F]) + _number(number >> 7)


@cache
def _shard_name(start: str, split: int) -> str:
    """From a term's first two characters, which its other forms share. files.js works out the same name."""
    part = ord(start[1]) % split if start[1:].strip() else 0
    return f"{ord(start[0]) % _FIRST_LETTERS}-{part}"
