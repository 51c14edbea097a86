"""A repository's Atom feed."""

import re
from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.summary import Summary
from pullbook.model import addresses, times
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.templating import Page, render_page
from pullbook.text.direction import isolated

_MOST_ENTRIES = 50
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class FeedEntry(Record):
    id: str
    path: str
    title: str
    author: str
    updated: str
    labels: tuple[str, ...]


class Feed(Page):
    template = "feed.xml"
    name: str
    id: str
    updated: str
    entries: list[FeedEntry]


def atom_feed(context: Context, repo: Repo) -> Iterator[SiteFile]:
    entries = [
        FeedEntry(
            id=addresses.item_url(item.host, item.repo, item.type, item.number),
            path=context.line(item).path,
            title=f"{words.STATES[item.shown_state]}: {isolated(item.title or 'Untitled')} (#{item.number})",
            author=words.person(item.author),
            updated=times.from_seconds(times.seconds(_changed_at(item))),
            labels=item.label_names,
        )
        for item in sorted(repo.items, key=_changed_at, reverse=True)[:_MOST_ENTRIES]
    ]
    updated = max((entry.updated for entry in entries), default=repo.synced_at or "")
    feed = Feed(repo.name, f"https://{repo.host}/{repo.name}", updated, entries)
    yield SiteFile(urls.feed(repo.name), render_feed, feed)


def render_feed(site: Site, path: str, feed: Feed, stored: bytes) -> bytes:
    return _NOT_IN_XML.sub("\ufffd", render_page(site, path, feed).decode()).encode()


def _changed_at(item: Summary) -> str:
    return item.closed_at or item.created_at or item.stamp or "1970-01-01"
