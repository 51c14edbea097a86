"""Renders the texts of one item, and notes which addresses they link to."""

import re
from typing import Any
from urllib.parse import urljoin

from markdown_it.common.utils import escapeHtml

from pullbook.render.markdown import effort, shortcut
from pullbook.render.markdown.comments import comment_parser
from pullbook.render.markdown.references import Home, link_text, url_label
from pullbook.render.markdown.sanitiser import sanitise

_BARE_URL = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,:;!?)\]'])""")
_AS_WRITTEN = "Too intricate to format, so shown as written."
_ABSOLUTE = ("https://", "http://", "mailto:")


class Texts:
    def __init__(self, host: str, repo: str, page_url: str, shortcuts: bool = True) -> None:
        self.links: dict[str, None] = {}
        self._home, self._page_url, self._shortcuts = Home(host, repo), page_url, shortcuts
        self._count = 0

    def markdown(self, text: str, hunk: str | None = None, span: int = 1) -> str:
        """`hunk` and `span` give the lines that a suggestion in the text replaces."""
        self._count += 1
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        try:
            effort.check_source(text)
            html = self._render(text, {"hunk": hunk, "span": span})
        except effort.TooMuchWork:
            html = f"<p><em>{_AS_WRITTEN}</em></p><pre>\n{escapeHtml(text)}</pre>"
        return self._sanitise(html).rstrip("\n")

    def _render(self, text: str, env: dict[str, Any]) -> str:
        # Many texts share a page, so each one's footnotes get their own ids.
        env |= {"home": self._home, "docId": str(self._count), "may_highlight": effort.may_highlight(text)}
        shortcuts = self._shortcuts and shortcut.is_eligible(text)
        html, rest = shortcut.leading_blocks(text, env) if shortcuts else ("", text)
        if rest:
            html += comment_parser(shortcuts).render(rest, env)
        if env.get("has_raw_html"):
            effort.check_html(html)
        return html

    def plain(self, text: str) -> str:
        """A commit message: no markup, but references and URLs are linked."""
        pieces = _BARE_URL.split(text)
        for at, piece in enumerate(pieces):
            if at % 2:
                pieces[at] = (
                    f'<a href="{escapeHtml(piece)}">{url_label(piece, self._home) or escapeHtml(piece)}</a>'
                )
            else:
                pieces[at] = link_text(piece, self._home)
        return self._sanitise("".join(pieces))

    def _sanitise(self, html: str) -> str:
        return sanitise(html, self._check_attribute)

    def _check_attribute(self, tag: str, name: str, value: str) -> str | None:
        if name == "id":
            return value if self._is_own_footnote(value) else None
        if name == "alt":
            return value.strip() or None
        if name not in ("href", "src") or (value[:1] == "#" and self._is_own_footnote(value[1:])):
            return value
        if not value.startswith(_ABSOLUTE):
            try:  # as on GitHub, a relative address starts at the item's page there
                value = urljoin(self._page_url, value.strip())
            except ValueError:
                return None
            if not value.lower().startswith((*_ABSOLUTE, "xmpp:", "irc:", "ircs:")):
                return None
        self.links[value] = None
        return value

    def _is_own_footnote(self, name: str) -> bool:
        return (
            bool(re.fullmatch(r"fn(?:ref)?-[0-9]+-[0-9]+(?::[0-9]+)?", name)) and f"-{self._count}-" in name
        )
