"""Renders the texts of one item, and notes which addresses they link to."""

import re
from typing import Any
from urllib.parse import urljoin

from pullbook.model import addresses
from pullbook.render.markdown import effort
from pullbook.render.markdown.references import Home, escape, link_text, url_label
from pullbook.render.markdown.sanitiser import sanitise
from pullbook.render.markdown.shortcut import blocks, spans

_BARE_URL = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,:;!?)\]'])""")
_AS_WRITTEN = "Too intricate to format, so shown as written."
_ABSOLUTE = ("https://", "http://", "mailto:")
_LINK = re.compile('<a href="([^"]*)')
_is_ordinary_host = re.compile(spans.HOST).fullmatch
_is_ordinary_url = re.compile(spans.URL).fullmatch


class Texts:
    def __init__(self, host: str, repo: str, page_url: str, shortcuts: bool = True) -> None:
        self.links: dict[str, None] = {}
        self._home, self._page_url = Home(host, repo), page_url
        # References copy these two names into addresses, which a shortcut does not sanitise.
        self._shortcuts = shortcuts and bool(_is_ordinary_host(host)) and addresses.is_repo_name(repo)
        self._count = 0

    def markdown(self, text: str, hunk: str | None = None, span: int = 1) -> str:
        """`hunk` and `span` give the lines that a suggestion in the text replaces."""
        self._count += 1
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        try:
            effort.check_source(text)
            html = self._render(text, hunk, span)
        except effort.TooMuchWork:
            html = self._sanitise(f"<p><em>{_AS_WRITTEN}</em></p><pre>\n{escape(text)}</pre>")
        return html.rstrip("\n")

    def _render(self, text: str, hunk: str | None, span: int) -> str:
        env: dict[str, Any] = {"home": self._home, "source": text, "hunk": hunk, "span": span}
        # A definition anywhere could turn brackets into a link.
        shortcuts = self._shortcuts and "\0" not in text and not ("]" in text and "]:" in text)
        html, rest = blocks.leading(text, env) if shortcuts else ("", text)
        if not rest:
            return self._noting_links(html)
        from pullbook.render.markdown.comments import comment_parser  # slow to import

        env["docId"] = str(self._count)  # many texts share a page, so each one's footnotes get their own ids
        parsed = comment_parser(shortcuts).render(rest, env)
        if env.get("has_raw_html"):
            effort.check_html(parsed)
        return self._noting_links(html) + self._sanitise(parsed)

    def plain(self, text: str) -> str:
        """A commit message: no markup, but references and URLs are linked."""
        pieces = _BARE_URL.split(text) if "://" in text else [text]
        is_ordinary = text.replace("\n", "").isprintable() and all(map(_is_ordinary_url, pieces[1::2]))
        html = "".join(
            f'<a href="{escape(piece)}">{url_label(piece, self._home) or escape(piece)}</a>'
            if at % 2
            else link_text(piece, self._home)
            for at, piece in enumerate(pieces)
        )
        return self._noting_links(html) if self._shortcuts and is_ordinary else self._sanitise(html)

    def _noting_links(self, html: str) -> str:
        for url in _LINK.findall(html):
            self.links[url.replace("&amp;", "&")] = None
        return html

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
