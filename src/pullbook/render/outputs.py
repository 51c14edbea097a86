"""A file of the site before it is made, and the plan that lists them all.

A file's bytes depend on the site's settings, its data and its stored blobs, and on nothing else. So when
those are unchanged, an incremental build can skip it. Data for scripts is also written here.
"""

import base64
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from pullbook.analyse.summary import Summary
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.render.rendered_item import SearchFacts

_LONGEST_PLAIN_DATA = 2000
_DEFLATE_LEVEL = 4  # 2% larger than the default, in 60% of its time


class Site(msgspec.Struct, frozen=True):
    title: str
    base_url: str | None
    has_own_css: bool
    own_templates: str | None
    templates_version: str
    has_many_repos: bool
    private_repos: tuple[str, ...]


class SiteFile(Record):
    path: str
    make: Callable[[Site, str, Any, bytes], bytes]  # site, path, data, stored blobs
    data: Any = None
    stored: tuple[str, ...] = ()  # keys of the store
    weight: int = 10_000  # a guess at the work, in bytes


class StoredDiff(Record):
    key: str  # the store's
    file_count: int
    additions: int
    deletions: int

    @classmethod
    def of(cls, key: str, files: list[ChangedFile]) -> "StoredDiff":
        additions = sum(file.additions or 0 for file in files)
        return cls(key, len(files), additions, sum(file.deletions or 0 for file in files))


class Prepared(Record):
    """An item whose texts are rendered and stored."""

    summary: Summary
    page: str  # the store's key for the `RenderedItem`
    size: int  # of that, in bytes
    text: str  # the store's key for the passages that search indexes and shows
    text_size: int
    search_facts: SearchFacts
    diff: StoredDiff | None = None  # if its dumps hold patches


class Batch(NamedTuple):
    """Files whose paths are known ahead, and whose data is gathered only when they are to be written."""

    paths: list[str]
    files: Iterator[SiteFile]


class Plan(NamedTuple):
    site: Site
    paths: list[str]
    files: Iterator[SiteFile]  # those of items are made one at a time, as all at once would fill the memory


def verbatim(site: Site, path: str, data: bytes, stored: bytes) -> bytes:
    return data


def data_script(site: Site, path: str, data: object, stored: bytes) -> bytes:
    """Data as a classic script, the only kind of data file that loads from file://."""
    encoded = msgspec.json.encode(data)
    if len(encoded) > _LONGEST_PLAIN_DATA:
        return deflated_script(encoded)
    return b"pullbook.receive(" + encoded.replace(b"<", b"\\u003c") + b")\n"


def deflated_script(json: bytes) -> bytes:
    return b'pullbook.receive({"deflated":"%s"})\n' % deflated(json)


def deflated(data: bytes) -> bytes:
    """Compressed, as text that a script can quote. `inflate` in static/site.js undoes it."""
    return base64.b64encode(zlib.compress(data, _DEFLATE_LEVEL))
