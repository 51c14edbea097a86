"""Takes a file of link dumps, as text or as a browser saved it in HTML, and gives their items.

A dump that was cut or edited gets a warning. One that could be read in two ways is refused.
"""

import re
from html.parser import HTMLParser

from pullbook.errors import Unreadable
from pullbook.model.items import Reading
from pullbook.read.formats.link_dump.item import item_of_dump
from pullbook.read.formats.link_dump.text import WRAPPED, LinkDump, looks_like_dump, split_dumps
from pullbook.read.formats.link_dump.wrapping import possible_originals

_MOST_STRAYS = 2  # so few lines without a link are someone's notes, or cost little
_CUT_BEFORE_TITLE = "this link dump is cut off before its title. Dump the page again"
_SAVED_AS_HTML = (
    "this link dump was saved as HTML, in markup that does not keep each link on one line. "
    "Copy the page's text into a text file instead"
)


_UNSEEN = {"title", "script", "style", "template", "noscript"}
_BREAKS = {"br", "hr", "p", "div", "pre", "li", "tr", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
_SPACE = re.compile(r"[ \t\n]+")


def read(text: str) -> Reading:
    """Reads a file that may be quoted or wrapped, if all that it could have been gives the same items."""
    originals = possible_originals(text)
    if len(originals) == 1:
        return read_unwrapped(originals[0])
    try:
        first, *others = map(read_unwrapped, originals)
    except Unreadable:
        raise Unreadable(WRAPPED) from None
    if any(other.items != first.items for other in others):
        raise Unreadable(WRAPPED)
    return first


def read_saved_as_html(html: str) -> Reading | None:
    """None if the page is no link dump. A page of GitHub's can quote one, but never starts with it."""
    text = re.sub(r"(?m)^ +| +$", "", visible_text(html)).lstrip()
    if not looks_like_dump(text):
        return None
    dumps = split_dumps(text)
    if not dumps or any(dump.is_reflowed or dump.strays or not dump.links for dump in dumps):
        raise Unreadable(_SAVED_AS_HTML)
    return read_unwrapped(text)


def read_unwrapped(text: str) -> Reading:
    reading = Reading()
    dumps = split_dumps(text)
    if not dumps:
        raise Unreadable(WRAPPED if "Title:" in "".join(text.split()) else _CUT_BEFORE_TITLE)
    for position, dump in enumerate(dumps, 1):
        which = f"dump {position} of {len(dumps)}: " if len(dumps) > 1 else ""
        try:
            if dump.is_reflowed or len(dump.strays) > _MOST_STRAYS:
                raise Unreadable(WRAPPED)
            reading.items.append(item_of_dump(dump))
        except Unreadable as problem:
            if len(dumps) == 1:
                raise
            reading.warnings.append(f"{which}{problem}")
        else:
            reading.warnings += [f"{which}{flaw}" for flaw in _flaws(dump)]
    return reading


def _flaws(dump: LinkDump) -> list[str]:
    flaws = []
    if dump.strays:
        flaws.append(
            f"this link dump was wrapped or edited: the line “{dump.strays[0][:60]}” has no link, "
            "so events may be missing or wrong. Use the original file, or dump the page again"
        )
    if not dump.complete:
        flaws.append("this link dump is cut off; what it holds was read. Dump the page again for the rest")
    return flaws


def visible_text(html: str) -> str:
    """A line for each paragraph or table row. A row's cells are glued together, as in a dump."""
    page = _Page()
    page.feed(html)
    page.close()
    return "".join(page.pieces)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._last_tag = ""  # with a slash if it closed an element
        self._is_unseen = False
        self._is_preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._note(tag, opens=False)

    def handle_data(self, data: str) -> None:
        is_between_cells = self._last_tag in ("/td", "/th") and not data.strip()
        if not self._is_unseen and not is_between_cells:
            self.pieces.append(data if self._is_preformatted else _SPACE.sub(" ", data))

    def _note(self, tag: str, opens: bool) -> None:
        self._last_tag = tag if opens else f"/{tag}"
        if tag in _UNSEEN:
            self._is_unseen = opens
        if tag == "pre":
            self._is_preformatted = opens
        if tag in _BREAKS:
            self.pieces.append("\n")
