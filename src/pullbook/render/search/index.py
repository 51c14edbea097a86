"""The inverted index, in shards by the first two characters of a term.

Items are numbered oldest first and inverted in chunks, so a changed or new item redoes one chunk and the
shards that its terms are in. A term's postings are, for each chunk, its number in decimal and then one
character for each segment that has the term.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile, data_script, script
from pullbook.render.person_paths import odd_author_paths

CHUNK_ITEMS = 128

_SEGMENTS_FOR_EACH_SPLIT = 2000
_WIDEST_SPLIT = 32
_QUALIFIERS = (
    "is",
    "label",
    "milestone",
    "author",
    "assignee",
    "reviewed-by",
    "commenter",
    "base",
    "no",
    "unknown",
)

Chunk = dict[str, bytes]  # shard -> lines of term, tab, postings


class _ShardPiece(Record):
    """What one chunk adds to a shard."""

    chunk: int
    lines: bytes


# The records below are the files that static/index.js reads. It takes the `array_like` ones by position.


class _TermPostings(Record, array_like=True):
    term: str
    postings: str


class _IndexedRepo(Record, array_like=True):
    name: str
    folder: str


class _ItemTable(Record, rename="camel"):
    """`repo`, `number` and `segments` have a value for each item."""

    repos: list[_IndexedRepo]
    former_names: dict[str, int]  # to a position in `repos`
    repo: list[int]  # a position in `repos`
    number: list[int]  # negative for an issue
    segments: list[int]
    chunk: int
    split: int
    shards: list[str]
    odd_author_paths: list[tuple[str, str]]


class _DateTable(Record):
    """Each list has a value for each item. Dates are days since 1970, and 0 where there is none."""

    created: list[int]
    merged: list[int]
    closed: list[int]
    updated: list[int]
    comments: list[int]


class _QualifierValue(Record, array_like=True):
    value: str
    steps: list[int]  # from each item that has it to the next, which is shorter to write than their positions


def split_for(segments: int) -> int:
    """Into how many shards the terms of one first letter go. A power of two, so that it seldom changes."""
    wanted = segments // _SEGMENTS_FOR_EACH_SPLIT
    next_power_of_two: int = 2 ** wanted.bit_length()
    return min(_WIDEST_SPLIT, next_power_of_two)


def index_files(
    items: list[Summary], segments: list[int], chunks: Iterable[Chunk], split: int, catalogue: Catalogue
) -> Iterator[SiteFile]:
    shards = _pieces_by_shard(chunks)
    for name, pieces in shards.items():
        weight = sum(len(piece.lines) for piece in pieces)
        yield SiteFile(urls.search(f"terms/{name}"), _shard_script, pieces, weight=weight)
    repo_positions = {name: position for position, name in enumerate(catalogue.repos)}
    table = _ItemTable(
        repos=[_IndexedRepo(name, urls.folder(name)) for name in catalogue.repos],
        former_names={alias: repo_positions[name] for alias, name in catalogue.aliases.items()},
        repo=[repo_positions[item.repo] for item in items],
        number=[item.number if item.type == "pull" else -item.number for item in items],
        segments=segments,
        chunk=CHUNK_ITEMS,
        split=split,
        shards=sorted(shards),
        odd_author_paths=list(odd_author_paths(catalogue).items()),
    )
    yield SiteFile(urls.search("items"), data_script, table)
    yield SiteFile(urls.search("dates"), data_script, _date_table(items))
    for qualifier, positions in _positions_by_qualifier(items, catalogue).items():
        values = [_QualifierValue(value, _steps(positions[value])) for value in sorted(positions)]
        yield SiteFile(urls.search(f"by/{qualifier}"), data_script, values)


def _pieces_by_shard(chunks: Iterable[Chunk]) -> dict[str, list[_ShardPiece]]:
    shards: dict[str, list[_ShardPiece]] = defaultdict(list)
    for number, chunk in enumerate(chunks):
        for name, lines in chunk.items():
            shards[name].append(_ShardPiece(number, lines))
    return shards


def _shard_script(site: Site, path: str, pieces: list[_ShardPiece], stored: bytes) -> bytes:
    postings: dict[str, str] = defaultdict(str)
    for piece in pieces:
        chunk = str(piece.chunk)
        for line in piece.lines.decode().split("\n"):
            term, _, marks = line.partition("\t")
            postings[term] += chunk + marks
    return script([_TermPostings(term, postings[term]) for term in sorted(postings)])


def _date_table(items: list[Summary]) -> _DateTable:
    def days(time: str | None) -> int:
        return times.seconds(time[:10]) // times.DAY if time else 0

    return _DateTable(
        created=[days(item.created_at) for item in items],
        merged=[days(item.merged_at) for item in items],
        closed=[days(item.closed_at) for item in items],
        updated=[days(item.active_at) for item in items],
        comments=[item.comments for item in items],
    )


def _positions_by_qualifier(items: list[Summary], catalogue: Catalogue) -> dict[str, dict[str, list[int]]]:
    """For each qualifier and each of its values, the positions of the items that match."""
    positions: dict[str, dict[str, list[int]]] = {name: defaultdict(list) for name in _QUALIFIERS}
    for position, item in enumerate(items):
        for qualifier, values in _qualifier_values(item, catalogue).items():
            for value in values:
                positions[qualifier][value].append(position)
    return positions


def _qualifier_values(item: Summary, catalogue: Catalogue) -> dict[str, Iterable[str]]:
    milestone = catalogue.repos[item.repo].milestone(item.milestone)
    # Only what the dump knows to be absent: None means that it does not say.
    lacks = {
        "label": item.labels == (),
        "assignee": item.assignees == (),
        "milestone": item.knows_milestone and not milestone,
    }
    return {
        "is": [item.state],
        "label": item.label_names,
        "milestone": [milestone.title] if milestone else (),
        "author": [item.author] if item.author else (),
        "assignee": item.assignees or (),
        "reviewed-by": item.reviewed_by,
        "commenter": item.commenters,
        "base": [item.base] if item.base else (),
        "no": [name for name, is_lacking in lacks.items() if is_lacking],
        "unknown": ["files"] if item.lacks_files else (),  # no query names this one
    }


def _steps(positions: list[int]) -> list[int]:
    return [position - previous for previous, position in pairwise([0, *positions])]
