"""A repository's lists of items, and its table."""

import io
from collections.abc import Iterator

from pullbook.analyse.groups import Repo, newest_first
from pullbook.export.csv_table import csv_lines
from pullbook.export.records import short_record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages.context import Context
from pullbook.render.pages.lists import plain_list
from pullbook.render.pages.strays import LEFT_BEHIND, left_behind, left_behind_path

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads UTF-8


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
    records = (short_record(item, context.findings) for item in reversed(repo.items))
    content = io.BytesIO()
    content.write(_BYTE_ORDER_MARK)
    content.writelines(csv_lines(records))
    yield SiteFile(urls.table(repo.name), verbatim, content.getvalue())
