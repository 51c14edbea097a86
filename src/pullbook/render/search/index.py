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
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile, data_script, script
from pullbook.render.search.inversion import invert as invert

CHUNK_ITEMS = 128

_SEGMENTS_FOR_EACH_SPLIT = 2000
_WIDEST_SPLIT = 32

Chunk = dict[str, bytes]  # shard -> lines of term, tab, postings


def split_for(segments: int) -> int:
    """Into how many shards the terms of one first letter go. A power of two, so that it seldom changes."""
    return min(_WIDEST_SPLIT, 1 << (segments // _SEGMENTS_FOR_EACH_SPLIT).bit_length())


def shard(site: Site, path: str, pieces: list[tuple[int, bytes]], stored: bytes) -> bytes:
    postings: dict[str, str] = defaultdict(str)
    for chunk, lines in pieces:
        fields = iter(lines.decode().replace("\t", f"\n{chunk}").split("\n"))
        for term, segments in zip(fields, fields, strict=True):
            postings[term] += segments
    return script([(term, postings[term]) for term in sorted(postings)])


def index_files(
    items: list[Summary], segments: list[int], chunks: Iterable[Chunk], split: int, catalogue: Catalogue
) -> Iterator[SiteFile]:
    pieces: dict[str, list[tuple[int, bytes]]] = defaultdict(list)
    for number, chunk in enumerate(chunks):
        for name, lines in chunk.items():
            pieces[name].append((number, lines))
    for name, each in pieces.items():
        yield SiteFile(urls.search(f"terms/{name}"), shard, each, weight=sum(len(lines) for _, lines in each))
    repos = {name: at for at, name in enumerate(catalogue.repos)}
    table = {
        "repos": [[name, urls.folder(name)] for name in repos],
        "formerNames": {alias: repos[name] for alias, name in catalogue.aliases.items()},
        "repo": [repos[item.repo] for item in items],
        "number": [item.number if item.type == "pull" else -item.number for item in items],
        "segments": segments,
        "chunk": CHUNK_ITEMS,
        "split": split,
        "shards": sorted(pieces),
    }
    yield SiteFile(urls.search("items"), data_script, table)
    yield SiteFile(urls.search("dates"), data_script, _dates(items))
    for name, values in _qualifiers(items, catalogue).items():
        steps = [
            (value, [b - a for a, b in pairwise([0, *found])]) for value, found in sorted(values.items())
        ]
        yield SiteFile(urls.search(f"by/{name}"), data_script, steps)


def _dates(items: list[Summary]) -> dict[str, list[int]]:
    def days(time: str | None) -> int:
        return times.seconds(time[:10]) // times.DAY if time else 0

    return {
        "created": [days(item.created_at) for item in items],
        "merged": [days(item.merged_at) for item in items],
        "closed": [days(item.closed_at) for item in items],
        "updated": [days(item.active_at) for item in items],
        "comments": [item.comments for item in items],
    }


def _qualifiers(items: list[Summary], catalogue: Catalogue) -> dict[str, dict[str, list[int]]]:
    names = ("is", "label", "milestone", "author", "assignee", "reviewed-by", "commenter", "base", "no")
    found: dict[str, dict[str, list[int]]] = {name: defaultdict(list) for name in names}
    for position, item in enumerate(items):
        group = catalogue.repos[item.repo].milestone(item.milestone)
        lacks = {"label": item.labels == (), "assignee": item.assignees == ()}
        lacks["milestone"] = item.knows_milestone and not group
        values = (
            [item.state],
            item.label_names,
            [group.title] if group else (),
            [item.author] if item.author else (),
            item.assignees or (),
            item.reviewed_by,
            item.commenters,
            [item.base] if item.base else (),
            [name for name, is_lacking in lacks.items() if is_lacking],
        )
        for name, each in zip(names, values, strict=True):
            for value in each:
                found[name][value].append(position)
    return found
