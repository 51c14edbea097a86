"""A link dump that a browser saved as HTML: the same text, with markup around it."""

import re
from html.parser import HTMLParser

_UNSEEN = {"title", "script", "style", "template", "noscript"}
_BREAKS = {"br", "hr", "p", "div", "pre", "li", "tr", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
_SPACE = re.compile(r"[ \t\n]+")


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
