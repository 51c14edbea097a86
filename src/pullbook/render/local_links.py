"""Points a page's links at the site's own files, where it has what they lead to on GitHub.

Takes the targets that planning found, and rewrites an address or a piece of HTML. It runs when the page is
made, so that rendered texts can be cached whatever other items the site has.
"""

import re
from html import escape, unescape

from pullbook.render import urls
from pullbook.render.attachments import IMAGES
from pullbook.render.markdown.references import POSSIBLE_SHA
from pullbook.render.safe_html import SanitisedHtml

# The sanitiser escapes "<" in text and in attributes, so this finds tags only.
_ADDRESS = re.compile(
    r"""
    (?P<opening>                                  # <img alt="A gear" src="
      <(?P<tag>a|img) [ ] (?!class="on-github")   # such a link is to what only GitHub shows
      (?:[a-z]+="[^"]*"[ ])*? (?:href|src)="
    )
    (?P<url> https?://[^"]* )
    """,
    re.VERBOSE,
)


class LocalLinks:
    def __init__(self, page: str, targets: dict[str, str]) -> None:
        """`targets` gives the path in the site for an address on GitHub."""
        self._page = page
        self._folder = page.rpartition("/")[0]
        self._targets = targets
        self._commit_urls = {url.rpartition("/commit/")[2]: url for url in targets if "/commit/" in url}

    def href(self, url: str) -> str:
        target = self._targets.get(url)
        if not target:
            return url
        if target.startswith(f"{self._page}#"):
            return target.removeprefix(self._page)
        return urls.relative(self._folder, target)

    def within(self, html: SanitisedHtml) -> SanitisedHtml:
        linked: str = html
        if self._targets and '="http' in html:
            linked = _ADDRESS.sub(self._relink, html)
        return SanitisedHtml(POSSIBLE_SHA.sub(self._commit_or_number, linked))

    def _commit_or_number(self, found: re.Match[str]) -> str:
        digits = found[1]
        url = self._commit_urls.get(digits)
        return f'<a href="{escape(self.href(url))}"><code>{digits[:7]}</code></a>' if url else digits

    def _relink(self, found: re.Match[str]) -> str:
        url = unescape(found["url"])
        href = self.href(url)
        is_local = url in self._targets
        suits_the_tag = found["tag"] == "a" or href.endswith(IMAGES)
        if is_local and suits_the_tag:
            return found["opening"] + escape(href)
        return found[0]
