"""Renders the texts of one item, and notes which addresses they link to.

Takes descriptions, comments and commit messages, and gives sanitised HTML. It chooses between the shortcut
and the parser, and shows a text as written if it is too much work.
"""

import re
from urllib.parse import urljoin

from pullbook.model import addresses
from pullbook.render.markdown.effort import TooMuchWork, check_html, check_source
from pullbook.render.markdown.references import POSSIBLE_SHA, escape, link_text, url_label
from pullbook.render.markdown.sanitiser import sanitise
from pullbook.render.markdown.shortcut import blocks, spans
from pullbook.render.markdown.source_text import Home, SourceText
from pullbook.render.safe_html import SanitisedHtml

_BARE_URL = re.compile(
    r"""
    ( https?://[^\s<>"]*
      [^\s<>".,:;!?)\]'] )  # punctuation at the end belongs to the sentence
    """,
    re.VERBOSE,
)
_LINK_TARGET = re.compile('<a href="([^"]*)')
_FOOTNOTE_ID = re.compile(r"fn(?:ref)?-[0-9]+-[0-9]+(?::[0-9]+)?")  # fn-3-1 is footnote 1 of text 3
_AS_WRITTEN = "Too intricate to format, so shown as written."
_USUAL_SCHEMES = ("https://", "http://", "mailto:")
_ALLOWED_SCHEMES = (*_USUAL_SCHEMES, "xmpp:", "irc:", "ircs:")


class Texts:
    def __init__(self, host: str, repo: str, page_url: str, shortcuts: bool = True) -> None:
        self.links: dict[str, None] = {}  # a set that keeps its order
        self._home = Home(host, repo)
        self._page_url = page_url
        # References copy these two names into addresses, which a shortcut does not sanitise.
        self._shortcuts = shortcuts and spans.is_ordinary_host(host) and addresses.is_repo_name(repo)
        self._text_number = 0

    def markdown(
        self, text: str, hunk: str | None = None, span: int = 1, anchor: str | None = None
    ) -> SanitisedHtml:
        """A description or comment, which GitHub shows at `anchor`.

        A suggestion in it replaces the last `span` lines of the diff `hunk`.
        """
        url = f"{self._page_url}#{anchor}" if anchor else self._page_url
        self._text_number += 1
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        try:
            check_source(text)
            html = self._render(SourceText(text, self._home, hunk, span, url))
        except TooMuchWork:
            html = self._sanitise(f"<p><em>{_AS_WRITTEN}</em></p><pre>\n{escape(text)}</pre>")
        self._note_possible_commits(html)
        return SanitisedHtml(html.rstrip("\n"))

    def plain(self, text: str) -> SanitisedHtml:
        """A commit message: no markup, but references and URLs are linked."""
        pieces = _BARE_URL.split(text) if "://" in text else [text]  # text, URL, text, and so on
        urls = pieces[1::2]
        html = link_text(pieces[0], self._home)
        for url, following in zip(urls, pieces[2::2], strict=True):
            label = url_label(url, self._home) or escape(url)
            html += f'<a href="{escape(url)}">{label}</a>{link_text(following, self._home)}'
        self._note_possible_commits(html)
        is_ordinary = text.replace("\n", "").isprintable() and all(map(spans.is_ordinary_url, urls))
        if not (self._shortcuts and is_ordinary):
            return SanitisedHtml(self._sanitise(html))
        self._note_links(html)
        return SanitisedHtml(html)

    def _render(self, source: SourceText) -> str:
        if not (self._shortcuts and blocks.may_take_shortcut(source.text)):
            return self._sanitise(self._parse(source.text, source, shortcuts=False))
        start = blocks.leading_blocks(source.text, source)
        if not start.rest:
            self._note_links(start.html)
            return start.html
        parsed = self._parse(start.rest, source, shortcuts=True)
        # Not sooner: a text that proves too much work is shown without links.
        self._note_links(start.html)
        return start.html + self._sanitise(parsed)

    def _parse(self, text: str, source: SourceText, shortcuts: bool) -> str:
        from pullbook.render.markdown.comments import comment_parser  # slow to import

        env = source.as_env()
        env["docId"] = str(self._text_number)  # texts share a page, so each one's footnotes get their own ids
        html: str = comment_parser(shortcuts).render(text, env)
        if env.get("has_raw_html"):
            check_html(html)
        return html

    def _note_links(self, html: str) -> None:
        """For HTML that skips the sanitiser, whose check of attributes notes all other links."""
        for url in _LINK_TARGET.findall(html):
            self.links[url.replace("&amp;", "&")] = None

    def _note_possible_commits(self, html: str) -> None:
        for digits in POSSIBLE_SHA.findall(html):
            self.links[addresses.commit_url(self._home.host, self._home.repo, digits)] = None

    def _sanitise(self, html: str) -> str:
        return sanitise(html, self._check_attribute)

    def _check_attribute(self, tag: str, name: str, value: str) -> str | None:
        """The value to keep, or None to drop the attribute."""
        if name == "id":
            return value if self._is_own_footnote(value) else None
        if name == "alt":
            return value.strip() or None
        if name not in ("href", "src"):
            return value
        if value.startswith("#") and self._is_own_footnote(value[1:]):
            return value
        url = self._absolute(value)
        if url:
            self.links[url] = None
        return url

    def _absolute(self, url: str) -> str | None:
        """As on GitHub, a relative address starts at the item's page there. None for one not allowed."""
        if url.startswith(_USUAL_SCHEMES):
            return url
        try:
            url = urljoin(self._page_url, url.strip())
        except ValueError:
            return None
        return url if url.lower().startswith(_ALLOWED_SCHEMES) else None

    def _is_own_footnote(self, name: str) -> bool:
        return bool(_FOOTNOTE_ID.fullmatch(name)) and f"-{self._text_number}-" in name
