"""Long lists, in pages."""

from collections.abc import Iterator, Sequence

from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.context import Context
from pullbook.render.templating import Nav, page

ITEMS_A_PAGE = 50
LINES_A_PAGE = 200


class Pager(Record):
    first: str  # the path of page 1
    number: int
    pages: int
    total: int


def paged(
    path: str, template: str, entries: Sequence[object], size: int = LINES_A_PAGE, **values: object
) -> Iterator[SiteFile]:
    for pager, part in _pages(path, entries, size):
        yield page(urls.sibling(path, pager.number), template, pager=pager, entries=part, **values)


def item_list(
    context: Context,
    path: str,
    items: Sequence[Summary],
    heading: str,
    repo: Nav | None,
    tab: str,
    template: str = "list.html",
    **overview: object,
) -> Iterator[SiteFile]:
    """The first page may have a template and an overview of its own. All share the data that filters load."""
    rows = [context.row(item) for item in items]
    for pager, part in _pages(path, rows, ITEMS_A_PAGE):
        name, extra = (template, overview) if pager.number == 1 else ("list.html", {})
        yield page(
            urls.sibling(path, pager.number),
            name,
            heading=heading,
            repo=repo,
            tab=tab,
            pager=pager,
            rows=part,
            **extra,
        )
    if len(rows) > 1:
        yield SiteFile(urls.data(path), data_script, rows)


def _pages(path: str, entries: Sequence[object], size: int) -> Iterator[tuple[Pager, Sequence[object]]]:
    pages = max(1, -(-len(entries) // size))
    for at in range(pages):
        yield Pager(path, at + 1, pages, len(entries)), entries[at * size : (at + 1) * size]
