"""What the dumps lack: each kind of gap, how to fill it, and the items that have it."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from pullbook.analyse.summary import Key
from pullbook.hashing import fingerprint
from pullbook.merge.gaps import MISCOUNTED
from pullbook.model.items import Link
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Mention, Shortlist
from pullbook.render.pages.lists import Listing, in_pages
from pullbook.render.templating import Page, page_file

_MOST_NAMED = 5
_ITEMS_A_PAGE = 2000


class GapKind(NamedTuple):
    key: str
    reason: str
    remedy: str


class GapTally(Record):
    kind: GapKind
    having: Shortlist[Mention]


class GapItemsPage(Page):
    template = "gap_items.html"
    listing: Listing[Link]


class GapReport(NamedTuple):
    tallies: list[GapTally]  # the commonest first
    files: list[SiteFile]


def gap_report(context: Context) -> GapReport:
    having: dict[GapKind, list[Key]] = defaultdict(list)
    for item in context.catalogue.newest_first:
        for gap in item.gaps:
            having[_kind_of(GapKind(gap.key, gap.reason, gap.remedy))].append(item.key)
    # A format lacks several things in all its items, so those kinds share one list.
    kinds_by_items: dict[tuple[Key, ...], list[GapKind]] = defaultdict(list)
    for kind in sorted(having):
        kinds_by_items[tuple(having[kind])].append(kind)

    report = GapReport([], [])
    for keys, kinds in kinds_by_items.items():
        path = urls.sibling(urls.SOURCES, f"gap-{fingerprint(kinds)[:8]}")
        mentions = [context.mention(key, context.only_repo) for key in keys]
        named = Shortlist(mentions[:_MOST_NAMED], len(mentions), path)
        report.tallies.extend(GapTally(kind, named) for kind in kinds)
        if named.is_cut:
            heading = f"Missing or short: {words.listed(words.gap(kind.key) for kind in kinds)}"
            links = [Link(mention.name, mention.path) for mention in mentions]
            for listing in in_pages(path, links, _ITEMS_A_PAGE):
                report.files.append(page_file(listing.path, GapItemsPage(listing, heading=heading)))
    report.tallies.sort(key=lambda tally: (-tally.having.total, tally.kind))
    return report


@lru_cache(maxsize=1024)
def _kind_of(gap: GapKind) -> GapKind:
    """Without the numbers that differ from item to item."""
    if gap.reason.startswith(MISCOUNTED):
        return GapKind(gap.key, "GitHub counted more than the dumps hold", gap.remedy)
    reason = re.sub(r"\b(folded|collapsed|only) [0-9][0-9,]*(?: of the [0-9,]+)?", r"\1 some", gap.reason)
    return GapKind(gap.key, reason, gap.remedy)
