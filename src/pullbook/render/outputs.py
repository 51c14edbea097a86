"""A file of the site, before it is made.

Its bytes depend on the site's settings, its data and its stored blob, and on nothing else. So when those are
unchanged, an incremental build can skip it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from pullbook.analyse.summary import Summary
from pullbook.model.record import Record


class Site(msgspec.Struct, frozen=True):
    title: str
    base_url: str | None
    has_own_css: bool
    own_templates: str | None
    templates_version: str
    has_many_repos: bool


class SiteFile(Record):
    path: str
    make: Callable[[Site, str, Any, bytes], bytes]  # site, path, data, stored blob
    data: Any = None
    stored: str | None = None
    weight: int = 10_000  # a guess at the work, in bytes


class Prepared(Record):
    """An item whose texts are rendered and stored."""

    summary: Summary
    page: str  # the store's key for the `RenderedItem`
    size: int  # of that, in bytes
    text: str  # the store's key for the script that search shows results from
    searchable: str  # the store's key for the `Searchable`
    segments: int  # how many that has


class Plan(NamedTuple):
    site: Site
    paths: list[str]
    files: Iterator[SiteFile]  # those of items are made one at a time, as all at once would fill the memory


def verbatim(site: Site, path: str, data: bytes | None, stored: bytes) -> bytes:
    return stored if data is None else data


def script(value: object) -> bytes:
    """Data as a classic script, the only kind of data file that loads from file://."""
    return b"pullbook.receive(" + msgspec.json.encode(value).replace(b"<", b"\\u003c") + b")\n"


def data_script(site: Site, path: str, data: object, stored: bytes) -> bytes:
    return script(data)
