"""Atom feeds and the sitemap."""

import re

from pullbook.analyse.groups import Repo
from pullbook.analyse.summary import Summary
from pullbook.model import addresses, times
from pullbook.render import urls, words
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.templating import from_template, page

_MOST_ENTRIES = 50
_MOST_SITEMAP_URLS = 50_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def atom(context: Context, repo: Repo) -> SiteFile:
    def changed_at(item: Summary) -> str:
        return item.closed_at or item.created_at or item.stamp or "1970-01-01"

    entries = [
        {
            "id": addresses.item_url(item.host, item.repo, item.type, item.number),
            "path": context.row(item).path,
            "title": f"{words.STATES[item.shown_state]}: {item.title or 'Untitled'} (#{item.number})",
            "author": words.person(item.author),
            "updated": times.from_seconds(times.seconds(changed_at(item))),
            "labels": item.label_names,
        }
        for item in sorted(repo.items, key=changed_at, reverse=True)[:_MOST_ENTRIES]
    ]
    values = {"name": repo.name, "id": f"https://{repo.host}/{repo.name}", "entries": entries}
    return SiteFile(urls.feed(repo.name), xml, ("feed.xml", values))


def xml(site: Site, path: str, data: tuple[str, dict[str, object]], stored: bytes) -> bytes:
    return _NOT_IN_XML.sub("\ufffd", from_template(site, path, data, stored).decode()).encode()


def sitemaps(pages: list[str]) -> list[SiteFile]:
    pages = sorted(pages)
    if len(pages) <= _MOST_SITEMAP_URLS:
        return [page(urls.SITEMAP, "sitemap.xml", paths=pages, is_index=False)]
    parts = [
        page(
            f"sitemap~{number}.xml", "sitemap.xml", paths=pages[at : at + _MOST_SITEMAP_URLS], is_index=False
        )
        for number, at in enumerate(range(0, len(pages), _MOST_SITEMAP_URLS), 1)
    ]
    return [page(urls.SITEMAP, "sitemap.xml", paths=[part.path for part in parts], is_index=True), *parts]
