"""Lists that may be too long for one page.

`in_pages` parts a list into numbered pages, and `ItemList` adds the data for filtering items. `Overflow` cuts
a list that is only part of a page, and gives further pages with the whole of it.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Generic, Literal, TypeVar

from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.rows import ItemLine, Shortlist
from pullbook.render.templating import Nav, Page, page_file

T = TypeVar("T")

ITEMS_A_PAGE = 100
LINES_A_PAGE = 200

_NEIGHBOURS_LINKED = 2


class Listing(Record, Generic[T]):
    """One page's share of a list."""

    entries: Sequence[T]
    first_path: str
    number: int
    pages: int
    total: int
    has_filters: bool = False

    @property
    def path(self) -> str:
        return urls.sibling(self.first_path, self.number)

    @property
    def linked_numbers(self) -> list[int]:
        near = range(self.number - _NEIGHBOURS_LINKED, self.number + _NEIGHBOURS_LINKED + 1)
        return sorted(number for number in {1, *near, self.pages} if 1 <= number <= self.pages)


def in_pages(path: str, entries: Sequence[T], size: int = LINES_A_PAGE) -> list[Listing[T]]:
    pages = max(1, math.ceil(len(entries) / size))
    return [
        Listing(entries[at * size : (at + 1) * size], path, at + 1, pages, len(entries))
        for at in range(pages)
    ]


class ListPage(Page):
    template = "list.html"
    listing: Listing[ItemLine]
    scope: str | None  # the search for the same items, if there is one


class ItemList:
    """Items that can be filtered. The first page may be of a kind of its own, with an overview above them."""

    def __init__(
        self,
        context: Context,
        path: str,
        items: Sequence[Summary],
        fewest_filtered: int = 2,
        size: int = ITEMS_A_PAGE,
    ) -> None:
        self._lines = context.lines(items)
        listings = in_pages(path, self._lines, size)
        for listing in listings:
            listing.has_filters = len(items) >= fewest_filtered
        self.first, *self._further = listings

    def site_files(self, first: ListPage) -> Iterator[SiteFile]:
        yield page_file(self.first.path, first)
        for listing in self._further:
            page = ListPage(listing, first.scope, heading=first.heading, repo=first.repo, tab=first.tab)
            yield page_file(listing.path, page)
        if self.first.has_filters:
            yield SiteFile(urls.data(self.first.path), data_script, self._lines)


def plain_list(
    context: Context,
    path: str,
    items: Sequence[Summary],
    heading: str,
    repo: Nav | None,
    tab: str,
    scope: str | None,
) -> Iterator[SiteFile]:
    listed = ItemList(context, path, items)
    return listed.site_files(ListPage(listed.first, scope, heading=heading, repo=repo, tab=tab))


# templates/overflow.html can draw each of these.
Form = Literal[
    "labels",
    "milestones",
    "repositories",
    "moves",
    "mentions",
    "titles",
    "commits",
    "turns",
    "reviewers",
    "backports",
    "branches",
    "loads",
]


class OverflowPage(Page):
    template = "overflow.html"
    parent_name: str
    parent_path: str
    form: Form
    listing: Listing[object]


class Overflow:
    """Cuts the lists of one page. `files` then has the pages of those that were cut."""

    def __init__(self, path: str, name: str, repo: Nav | None, tab: str | None) -> None:
        self.files: list[SiteFile] = []
        self._path = path
        self._name = name
        self._repo = repo
        self._tab = tab

    def cut(self, entries: Sequence[T], most: int, form: Form, heading: str) -> Shortlist[T]:
        path = urls.sibling(self._path, "-".join(re.findall("[a-z0-9]+", heading.lower())))
        if len(entries) > most:
            listings: list[Listing[object]] = in_pages(path, entries)
            for listing in listings:
                page = OverflowPage(
                    self._name, self._path, form, listing, heading=heading, repo=self._repo, tab=self._tab
                )
                self.files.append(page_file(listing.path, page))
        return Shortlist(list(entries[:most]), len(entries), path)
