"""The sources page: can I trust it?"""

import re
from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.summary import Key
from pullbook.merge.gaps import ABSENT
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context, Mention
from pullbook.render.pages.lists import paged
from pullbook.render.templating import page

_MOST_LISTED = 60
_EXAMPLES = 3


class Dump(Record):
    name: str
    format: str
    time: str
    is_capture: bool
    items: int
    first: Mention


def files(context: Context) -> Iterator[SiteFile]:
    collection, catalogue = context.collection, context.catalogue
    only_repo = next(iter(catalogue.repos.values())) if len(catalogue.repos) == 1 else None
    by_file: dict[tuple[str, str], Dump] = {}
    for key, found in collection.sources.items():
        for source in found:
            place = source.name, source.format
            if dump := by_file.get(place):
                dump.items, dump.time = dump.items + 1, max(dump.time, source.stamp)
            else:
                name = Mention(context.row(catalogue.items[key]).path, context.mention(key, only_repo).name)
                by_file[place] = Dump(*place, source.stamp, source.is_capture, 1, name)
    dumps = [dump for _, dump in sorted(by_file.items())]
    formats: dict[str, list[Dump]] = defaultdict(list)
    for dump in dumps:
        formats[dump.format].append(dump)
    gaps: dict[tuple[str, str], list[Key]] = defaultdict(list)
    for item in catalogue.items.values():
        for gap in item.gaps:
            gaps[gap.key, _without_numbers(gap.reason)].append(item.key)
    skipped = [(notice.file.name, notice.text) for notice in collection.notices]
    skipped += [
        (url, f"this attachment has no local copy: {why}") for url, why in context.attachments.failures
    ]
    skipped += [
        (f"{repo.name}#{number}", "the dumping tool failed on it, so it may be missing or out of date")
        for repo in catalogue.repos.values()
        for number in repo.failed
        if not collection.rules.exclude.covers(repo.name, number)
    ]
    commonest = sorted(gaps.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_MOST_LISTED]
    yield page(
        urls.SOURCES,
        "sources.html",
        as_of=catalogue.as_of,
        item_count=len(catalogue.items),
        formats=[
            (name, len(each), max(dump.time for dump in each)) for name, each in sorted(formats.items())
        ],
        syncs=[(repo.name, repo.synced_at) for repo in catalogue.repos.values() if repo.synced_at][
            :_MOST_LISTED
        ],
        private=[repo.name for repo in catalogue.repos.values() if repo.private][:_MOST_LISTED],
        gaps=[
            (*gap, len(keys), [context.mention(key, only_repo) for key in keys[:_EXAMPLES]])
            for gap, keys in commonest
        ],
        skipped=skipped[:_MOST_LISTED],
        skipped_count=len(skipped),
        dumps=dumps if len(dumps) <= _MOST_LISTED else [],
        dump_count=len(dumps),
    )
    if len(dumps) > _MOST_LISTED:
        yield from paged(urls.sibling(urls.SOURCES, "dumps"), "dumps.html", dumps, 500, are_skipped=False)
    if len(skipped) > _MOST_LISTED:
        yield from paged(urls.sibling(urls.SOURCES, "skipped"), "dumps.html", skipped, are_skipped=True)


def _without_numbers(reason: str) -> str:
    """So that gaps of one kind are summed up together."""
    if reason == ABSENT:
        return reason
    if reason.startswith("GitHub counted"):
        return "GitHub counted more than the dumps hold"
    return re.sub(r"(?<=folded )[0-9][0-9,]*", "some", reason)
