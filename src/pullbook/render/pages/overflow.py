"""A list that is too long for its page says so, and goes on in pages of its own."""

import re
from collections.abc import Sequence
from typing import Literal, TypeVar

from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.lines import Shortlist
from pullbook.render.pages.lists import Listing, in_pages
from pullbook.render.templating import Nav, Page, page_file

T = TypeVar("T")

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
