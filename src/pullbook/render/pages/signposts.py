"""The pages that only lead to others: the sitemap, redirects, and the 404."""

from collections.abc import Iterator

from pullbook.model import addresses
from pullbook.model.items import TRANSFERRED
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
    target: str  # a path in the site, or an address on GitHub
    lead: str  # the words before its name
    name: str


class NotFoundPage(Page):
    template = "404.html"


def signposts(context: Context, pages: list[str]) -> Iterator[SiteFile]:
    yield page_file(urls.NOT_FOUND, NotFoundPage())
    yield from _redirects(context.collection.renames, pages)
    yield from _transferred_issues(context)
    if context.settings.base_url:
        yield from _sitemaps(sorted(pages))


def _redirects(renames: dict[str, str], pages: list[str]) -> Iterator[SiteFile]:
    for old, new in renames.items():
        prefix = f"{urls.folder(new)}/"
        for path in pages:
            if path.startswith(prefix):
                former = f"{urls.folder(old)}/{path.removeprefix(prefix)}"
                yield page_file(former, Redirect(path, "This repository is now", new), weight=2000)


def _transferred_issues(context: Context) -> Iterator[SiteFile]:
    """GitHub leads from an issue's old address to its new one."""
    for (repo, number), how in context.collection.gone.items():
        if how == TRANSFERRED and not context.collection.rules.exclude.covers(repo, number):
            url = addresses.item_url(context.catalogue.repos[repo].host, repo, "issue", number)
            page = Redirect(url, "This issue was transferred to", "another repository on GitHub")
            yield page_file(urls.item(repo, "issue", number), page, weight=2000)


def _sitemaps(pages: list[str]) -> list[SiteFile]:
    if len(pages) <= _MOST_SITEMAP_URLS:
        return [page_file(urls.SITEMAP, Sitemap(pages))]
    parts = [
        page_file(f"sitemap~{number}.xml", Sitemap(pages[start : start + _MOST_SITEMAP_URLS]))
        for number, start in enumerate(range(0, len(pages), _MOST_SITEMAP_URLS), 1)
    ]
    return [page_file(urls.SITEMAP, Sitemap([part.path for part in parts], is_index=True)), *parts]
