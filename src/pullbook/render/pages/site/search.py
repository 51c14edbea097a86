"""The search page, and the named queries of pullbook.toml that it and the home page offer.

Takes the settings, and fills templates/search.html. The index is made by render/search/, and searched in the
browser by static/search/.
"""

from collections.abc import Iterator

from pullbook.config.settings import Settings
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.shared.context import Context
from pullbook.render.templating import Page, page_file


class View(Record):
    name: str
    query: str


class SearchPage(Page):
    template = "search.html"
    views: list[View]


def search_page(context: Context) -> Iterator[SiteFile]:
    yield page_file(urls.SEARCH, SearchPage(standing_views(context.settings), heading="Search"))


def standing_views(settings: Settings) -> list[View]:
    return [View(name, query) for name, query in settings.views.items()]
