"""Long lists, in pages."""

import math
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import ItemLine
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
        self, context: Context, path: str, items: Sequence[Summary], fewest_filtered: int = 2
    ) -> None:
        self._lines = context.lines(items)
        listings = in_pages(path, self._lines, ITEMS_A_PAGE)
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
