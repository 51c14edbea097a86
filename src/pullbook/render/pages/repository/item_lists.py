"""A repository's items as plain lists: on pages, as a CSV table, and as an Atom feed.

Each function takes a repository, and gives the files of one of these forms.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from pullbook.analyse.catalogue import Repo, newest_first
from pullbook.analyse.summary import Summary
from pullbook.export.csv_table import csv_lines, csv_rows
from pullbook.model import addresses, times
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import Site, SiteFile, verbatim
from pullbook.render.pages.milestones.indexes import (
    OPEN_IN_CLOSED_MILESTONE,
    open_in_closed_milestones,
    open_in_closed_milestones_path,
)
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import plain_list
from pullbook.render.templating import Page, render_page
from pullbook.text.direction import isolated

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads UTF-8
_NUMBERS_A_RUN = 128
_MOST_ENTRIES = 50
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def item_lists(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav = context.nav(repo)
    for tab, items, heading, qualifier in (
        ("pulls", repo.pulls, "Pull requests", "is:pr"),
        ("issues", repo.issues, "Issues", "is:issue"),
    ):
        scope = context.scope(repo, qualifier)
        yield from plain_list(context, urls.index(repo.name, tab), items, heading, nav, tab, scope)
    if left := newest_first(open_in_closed_milestones(repo)):
        yield from plain_list(
            context,
            open_in_closed_milestones_path(repo),
            left,
            OPEN_IN_CLOSED_MILESTONE,
            nav,
            "milestones",
            None,
        )


def csv_table(context: Context, repo: Repo) -> Iterator[SiteFile]:
    """Its rows are kept in runs of numbers, so that a changed or new item redoes only one run."""
    findings = context.findings
    runs = groupby(reversed(repo.items), lambda item: item.number // _NUMBERS_A_RUN)
    rows = [findings.keep(csv_rows, list(map(findings.facts_of, items))) for _, items in runs]
    yield SiteFile(urls.table(repo.name), verbatim, b"".join([_BYTE_ORDER_MARK, *csv_lines([]), *rows]))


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
