"""A repository's lists of items, and its table."""

from collections.abc import Iterator
from itertools import groupby

from pullbook.analyse.catalogue import Repo, newest_first
from pullbook.analyse.findings import ItemFacts
from pullbook.export.csv_table import csv_lines
from pullbook.export.records import short_record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages.context import Context
from pullbook.render.pages.lists import plain_list
from pullbook.render.pages.strays import LEFT_BEHIND, left_behind, left_behind_path

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads UTF-8
_NUMBERS_A_BLOCK = 32


def item_lists(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav = context.nav(repo)
    for tab, items, heading, qualifier in (
        ("pulls", repo.pulls, "Pull requests", "is:pr"),
        ("issues", repo.issues, "Issues", "is:issue"),
    ):
        scope = context.scope(repo, qualifier)
        yield from plain_list(context, urls.index(repo.name, tab), items, heading, nav, tab, scope)
    if left := newest_first(left_behind(repo)):
        yield from plain_list(context, left_behind_path(repo), left, LEFT_BEHIND, nav, "milestones", None)


def table(context: Context, repo: Repo) -> Iterator[SiteFile]:
    pieces = [_BYTE_ORDER_MARK, *csv_lines([])]
    for _, block in groupby(reversed(repo.items), lambda item: item.number // _NUMBERS_A_BLOCK):
        pieces.append(context.keep(_rows, [context.findings.facts_of(item) for item in block], bytes))
    yield SiteFile(urls.table(repo.name), verbatim, b"".join(pieces))


def _rows(all_facts: list[ItemFacts]) -> bytes:
    _header, *rows = csv_lines(map(short_record, all_facts))
    return b"".join(rows)
