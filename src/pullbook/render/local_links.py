"""Points a page's links at the site's own files, where it has what they lead to on GitHub.

Takes the targets that planning found, and rewrites an address or a piece of HTML. It runs when the page is
made, so that rendered texts can be cached whatever other items the site has.
"""

import re
from html import escape, unescape

from pullbook.render import urls
from pullbook.render.attachments import IMAGES
from pullbook.render.safe_html import SanitisedHtml

# The sanitiser escapes "<" in text and in attributes, so this finds tags only.
_ADDRESS = re.compile(
    r"""
    (?P<opening> <(?P<tag>a|img) [ ] (?:[a-z]+="[^"]*"[ ])*? (?:href|src)=" )  # <img alt="A gear" src="
    (?P<url> https://[^"]* )
    """,
    re.VERBOSE,
)


class LocalLinks:
    def __init__(self, page: str, targets: dict[str, str]) -> None:
        """`targets` gives the path in the site for an address on GitHub."""
        self._page = page
        self._folder = page.rpartition("/")[0]
        self._targets = targets

    def href(self, url: str) -> str:
        target = self._targets.get(url)
        if not target:
            return url
        if target.startswith(f"{self._page}#"):
            return target.removeprefix(self._page)
        return urls.relative(self._folder, target)

    def within(self, html: SanitisedHtml) -> SanitisedHtml:
        if not self._targets or '="https://' not in html:
            return html
        return SanitisedHtml(_ADDRESS.sub(self._relink, html))

    def _relink(self, found: re.Match[str]) -> str:
        href = self.href(unescape(found["url"]))
        is_local = not href.startswith("https://")
        suits_the_tag = found["tag"] == "a" or href.endswith(IMAGES)
        if is_local and suits_the_tag:
            return found["opening"] + escape(href)
        return found[0]
