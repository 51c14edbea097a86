"""The pages that only lead to others: the sitemap, a renamed repository's redirects, and the 404."""

from collections.abc import Iterator

from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.templating import Page, page_file

_MOST_SITEMAP_URLS = 50_000


class Sitemap(Page):
    template = "sitemap.xml"
    paths: list[str]
    is_index: bool = False


class Redirect(Page):
    template = "redirect.html"
    target: str
    name: str


class NotFoundPage(Page):
    template = "404.html"


def signposts(context: Context, pages: list[str]) -> Iterator[SiteFile]:
    yield page_file(urls.NOT_FOUND, NotFoundPage())
    yield from _redirects(context.collection.renames, pages)
    if context.settings.base_url:
        yield from _sitemaps(sorted(pages))


def _redirects(renames: dict[str, str], pages: list[str]) -> Iterator[SiteFile]:
    for old, new in renames.items():
        prefix = f"{urls.folder(new)}/"
        for path in pages:
            if path.startswith(prefix):
                former = f"{urls.folder(old)}/{path.removeprefix(prefix)}"
                yield page_file(former, Redirect(path, new), weight=2000)


def _sitemaps(pages: list[str]) -> list[SiteFile]:
    if len(pages) <= _MOST_SITEMAP_URLS:
        return [page_file(urls.SITEMAP, Sitemap(pages))]
    parts = [
        page_file(f"sitemap~{number}.xml", Sitemap(pages[start : start + _MOST_SITEMAP_URLS]))
        for number, start in enumerate(range(0, len(pages), _MOST_SITEMAP_URLS), 1)
    ]
    return [page_file(urls.SITEMAP, Sitemap([part.path for part in parts], is_index=True)), *parts]
