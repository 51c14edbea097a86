"""The sources page: can I trust it?

Takes what was read and skipped, and fills templates/sources.html with each dump, each kind of gap and how to
fill it, and the items that have it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pullbook.analyse.summary import Key
from pullbook.hashing import fingerprint
from pullbook.merge.gaps import FETCH, MISCOUNTED, is_general, with_arguments
from pullbook.model.items import Gap, Link
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.gap_lines import GapLine, gap_lines
from pullbook.render.pages.shared.lists import Listing, in_pages
from pullbook.render.pages.shared.rows import Mention, Shortlist, shortlist
from pullbook.render.templating import Page, page_file
from pullbook.text import wording

_MOST_NAMED = 5
_ITEMS_A_PAGE = 2000
_MOST_LISTED = 60
_MOST_SKIPPED = 10  # they come first, and must not bury the rest
_DUMPS_A_PAGE = 500
_UPLOAD = re.compile(
    r"https://(?:(?:user-images|private-user-images|cloud)\.githubusercontent\.com"
    r"|[^/]+/(?:user-attachments|storage/user)|github\.com/[^/]+/[^/]+/assets)/"
)


class GapKind(NamedTuple):
    key: str
    reason: str
    remedy: str


class ItemsWithGaps(Record):
    lines: list[GapLine]
    having: Shortlist[Mention]


class GapItemsPage(Page):
    template = "gap_items.html"
    listing: Listing[Link]


class _Gaps(NamedTuple):
    groups: list[ItemsWithGaps]  # the commonest first
    files: list[SiteFile]


def _gaps(context: Context) -> _Gaps:
    having: dict[tuple[str, GapKind], list[Key]] = defaultdict(list)
    for item in context.catalogue.newest_first:
        for gap in item.gaps:
            having[item.host, _kind_of(GapKind(gap.key, gap.reason, gap.remedy))].append(item.key)
    # A format lacks several things in all its items, so those kinds share one list.
    kinds_by_items: dict[tuple[str, tuple[Key, ...]], list[GapKind]] = defaultdict(list)
    for host, kind in sorted(having):
        kinds_by_items[host, tuple(having[host, kind])].append(kind)

    report = _Gaps([], [])
    for (host, keys), kinds in kinds_by_items.items():
        path = urls.sibling(urls.SOURCES, f"gap-{fingerprint(host, kinds)[:8]}")
        mentions = [context.mention(key, context.only_repo) for key in keys]
        named = Shortlist(mentions[:_MOST_NAMED], len(mentions), path)
        report.groups.append(ItemsWithGaps(gap_lines([Gap(*kind) for kind in kinds], host, keys), named))
        if named.is_cut:
            heading = f"Missing or short: {wording.listed(words.gap(kind.key) for kind in kinds)}"
            links = [Link(mention.name, mention.path) for mention in mentions]
            for listing in in_pages(path, links, _ITEMS_A_PAGE):
                report.files.append(page_file(listing.path, GapItemsPage(listing, heading=heading)))
    report.groups.sort(key=lambda group: -group.having.total)
    return report


def _fetches(context: Context) -> list[str]:
    """For each host, the one remedy for what whole formats lack."""
    by_host: dict[str, list[Key]] = defaultdict(list)
    for item in context.catalogue.newest_first:
        if any(map(is_general, item.gaps)):
            by_host[item.host].append(item.key)
    return [with_arguments(FETCH, host, keys) for host, keys in sorted(by_host.items())]


@lru_cache(maxsize=1024)
def _kind_of(gap: GapKind) -> GapKind:
    """Without the numbers that differ from item to item."""
    if gap.reason.startswith(MISCOUNTED):
        return GapKind(gap.key, "GitHub counted more than the dumps hold", gap.remedy)
    reason = re.sub(r"\b(folded|collapsed|only) [0-9][0-9,]*(?: of the [0-9,]+)?", r"\1 some", gap.reason)
    return GapKind(gap.key, reason, gap.remedy)


class DumpLine(Record):
    name: str
    format: str
    time: str
    is_capture: bool
    item_count: int
    first: Mention


class FormatLine(Record):
    name: str
    dump_count: int
    newest: str


class SkippedLine(Record):
    name: str
    why: str


class PackageLine(Record):
    name: str
    path: str
    prefix: str  # of its tags
    folders: tuple[str, ...] | None  # None if they cannot be told


class Images(Record):
    copied: int
    elsewhere: int
    hosts: dict[str, int]  # of those elsewhere, the commonest first
    fetches: list[str]  # the commands that would save those that were uploaded to GitHub


class SourcesPage(Page):
    template = "sources.html"
    as_of: str | None
    item_count: int
    formats: list[FormatLine]
    synced_at: dict[str, str]  # by repository
    presumed_bots: list[str]
    packages: dict[str, list[PackageLine]]  # by repository, where it has several
    gaps: list[ItemsWithGaps]
    fetches: list[str]
    images: Images
    linked: dict[str, int]  # by repository: how many items its dumps refer to and do not hold
    skipped: Shortlist[SkippedLine]
    dumps: Shortlist[DumpLine]


class DumpsPage(Page):
    template = "dumps.html"
    listing: Listing[DumpLine]


class SkippedPage(Page):
    template = "skipped.html"
    listing: Listing[SkippedLine]


def source_pages(context: Context) -> Iterator[SiteFile]:
    catalogue = context.catalogue
    dumps, skipped = _dumps(context), _skipped(context)
    gaps = _gaps(context)
    linked = {name: len(context.linked(repo).items) for name, repo in catalogue.repos.items()}
    page = SourcesPage(
        heading="Sources",
        as_of=catalogue.as_of,
        item_count=len(catalogue.items),
        formats=_formats(dumps),
        synced_at={repo.name: repo.synced_at for repo in catalogue.repos.values() if repo.synced_at},
        presumed_bots=_presumed_bots(context),
        packages=_packages(context),
        gaps=gaps.groups,
        fetches=_fetches(context),
        images=_images(context),
        linked={name: count for name, count in linked.items() if count},
        skipped=shortlist(skipped, _MOST_SKIPPED, urls.sibling(urls.SOURCES, "skipped")),
        dumps=shortlist(dumps, _MOST_LISTED, urls.sibling(urls.SOURCES, "dumps")),
    )
    yield page_file(urls.SOURCES, page)
    yield from gaps.files
    if page.dumps.is_cut:
        for some_dumps in in_pages(page.dumps.rest_path, dumps, _DUMPS_A_PAGE):
            yield page_file(some_dumps.path, DumpsPage(some_dumps, heading="Dumps"))
    if page.skipped.is_cut:
        for some_skipped in in_pages(page.skipped.rest_path, skipped):
            yield page_file(some_skipped.path, SkippedPage(some_skipped, heading="Skipped or read in part"))


def _images(context: Context) -> Images:
    copied: set[str] = set()
    host_of: dict[str, str] = {}
    with_uploads: dict[str, list[Key]] = defaultdict(list)
    for item in context.catalogue.newest_first:
        copied.update(filter(context.attachments.has_image, item.images))
        elsewhere = [url for url in item.images if url not in copied]
        host_of |= {url: url.split("/")[2] for url in elsewhere}
        if any(_UPLOAD.match(url) and not context.attachments.local(url) for url in elsewhere):
            with_uploads[item.host].append(item.key)
    save = "`pullbook fetch --attachments`"
    fetches = [with_arguments(save, host, keys) for host, keys in sorted(with_uploads.items())]
    hosts = Counter(sorted(host_of.values())).most_common(_MOST_NAMED)
    return Images(len(copied), len(host_of), dict(hosts), fetches)


def _packages(context: Context) -> dict[str, list[PackageLine]]:
    return {
        repo: [
            PackageLine(each.name, urls.package(repo, each.series), each.prefix, each.folders)
            for each in shipped.packages.values()
        ]
        for repo, shipped in context.findings.shipped.items()
        if shipped.packages
    }


def _presumed_bots(context: Context) -> list[str]:
    """Only those that have a part in what is published."""
    presumed = context.collection.presumed_bots
    logins = {login for item in context.catalogue.items.values() for login in item.commenters}
    logins.update(person.login for person in context.catalogue.people.values())
    spellings = {login.lower(): login for login in sorted(logins) if login.lower() in presumed}
    return [spellings[lower] for lower in sorted(spellings)]


def _dumps(context: Context) -> list[DumpLine]:
    dumps: dict[tuple[str, str], DumpLine] = {}
    for key, sources in context.collection.sources.items():
        for source in sources:
            identity = source.name, source.format
            if identity not in dumps:
                first = context.mention(key, context.only_repo)
                dumps[identity] = DumpLine(source.name, source.format, "", source.is_capture, 0, first)
            dump = dumps[identity]
            dump.item_count += 1
            dump.time = max(dump.time, source.stamp)
    return [dumps[identity] for identity in sorted(dumps)]


def _formats(dumps: list[DumpLine]) -> list[FormatLine]:
    times_by_format: dict[str, list[str]] = defaultdict(list)
    for dump in dumps:
        times_by_format[dump.format].append(dump.time)
    return [FormatLine(name, len(times), max(times)) for name, times in sorted(times_by_format.items())]


def _skipped(context: Context) -> list[SkippedLine]:
    collection = context.collection
    lines = [SkippedLine(notice.file.name, notice.text) for notice in collection.notices]
    for url, why in context.attachments.failures:
        lines.append(SkippedLine(url, f"this attachment has no local copy: {why}"))
    for repo in context.catalogue.repos.values():
        for number in repo.failed:
            if not collection.rules.exclude.covers(repo.name, number):
                why = "the dumping tool failed on it, so it may be missing or out of date"
                lines.append(SkippedLine(f"{repo.name}#{number}", why))
    return lines
