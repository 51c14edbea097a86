"""Inverts one chunk of items: from the terms of each segment to the segments of each term.

The segments of a chunk are numbered in order, and each number is written as one character, its mark.
"""

from collections import defaultdict
from itertools import groupby

import msgspec

from pullbook.model.items import ChangedFile
from pullbook.render.search.document import Searchable, path_terms
from pullbook.render.search.index import Chunk
from pullbook.render.search.terms import terms

_FIRST_MARK = 0x100  # from here on, characters need no escape in a script
_FIRST_LETTERS = 37  # into how many groups terms go by their first character

_Postings = dict[bytes, bytearray]  # term -> the marks of the segments that have it, both in UTF-8


def invert(task: tuple[list[bytes], int]) -> bytes:
    """Takes the encoded items, and into how many shards the words of one first letter go.

    Returns, encoded, the lines of each shard: a term, a tab and its marks.
    """
    encoded_items, split = task
    words: _Postings = defaultdict(bytearray)
    paths_and_commits: dict[str, _Postings] = defaultdict(lambda: defaultdict(bytearray))  # by shard
    first_segment = 0
    for encoded in encoded_items:
        item = msgspec.msgpack.decode(encoded, type=Searchable)
        _add_paths_and_commits(paths_and_commits, item, first_segment)
        for segment, text in enumerate(item.segments, first_segment):
            mark = _mark(segment)
            for term in terms(text):
                words[term] += mark
        first_segment += len(item.segments)
    shards = _word_shards(words, split)
    for name, postings in paths_and_commits.items():
        shards[name] = _lines(postings)
    return msgspec.msgpack.encode({name: "\n".join(lines).encode() for name, lines in shards.items()})


def with_paths(chunk: Chunk, items: list[tuple[int, list[ChangedFile]]]) -> Chunk:
    """The chunk with more paths. For each of its items, `items` has its count of segments and those files."""
    postings: _Postings = defaultdict(bytearray)
    first_segment = 0
    for segments, files in items:
        for path in path_terms(files):
            postings[path.encode()] += _mark(first_segment)
        first_segment += segments
    if not postings:
        return chunk
    added = "\n".join(_lines(postings)).encode()
    return chunk | {"path": chunk["path"] + b"\n" + added if "path" in chunk else added}


def _mark(segment: int) -> bytes:
    return chr(_FIRST_MARK + segment).encode()


def _add_paths_and_commits(shards: dict[str, _Postings], item: Searchable, first_segment: int) -> None:
    """Paths and the merge commit count as in the item's title, and other commits as in its description."""
    title = _mark(first_segment)
    description = _mark(first_segment + 1)
    for path in item.paths:
        shards["path"][path.encode()] += title
    _add_commit(shards, item.merge_commit, title)
    for sha in item.commits:
        _add_commit(shards, sha, description)


def _add_commit(shards: dict[str, _Postings], sha: str | None, mark: bytes) -> None:
    if sha and sha.isalnum() and sha.isascii():
        sha = sha.lower()
        shards[f"sha-{sha[0]}"][sha.encode()] += mark


def _lines(postings: _Postings) -> list[str]:
    return [(term + b"\t" + postings[term]).decode() for term in sorted(postings)]


def _word_shards(words: _Postings, split: int) -> dict[str, list[str]]:
    shards: dict[str, list[str]] = defaultdict(list)
    for start, lines in groupby(_lines(words), key=lambda line: line[:2]):
        shards[_shard_name(start.removesuffix("\t"), split)].extend(lines)
    return shards


def _shard_name(term: str, split: int) -> str:
    """Depends on the first two characters only. static/index.js works out the same name."""
    part = ord(term[1]) % split if len(term) > 1 else 0
    return f"{ord(term[0]) % _FIRST_LETTERS}-{part}"
