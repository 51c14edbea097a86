"""The files that no dump changes: the search form, the definitions, the styles and the scripts."""

from collections.abc import Iterator
from pathlib import Path

from pullbook.config.settings import read_text
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.site.search import View, standing_views
from pullbook.render.template_files import shipped
from pullbook.render.templating import Page, page_file

_STYLES = (
    "colours",
    "icons",
    "layout",
    "lists",
    "charts",
    "timeline",
    "outline",
    "releases",
    "activity",
    "turns",
    "shelves",
    "overview",
    "prose",
    "print",
)


class SearchPage(Page):
    template = "search.html"
    views: list[View]


class DefinitionsPage(Page):
    template = "metrics.html"


def fixed_pages(context: Context) -> Iterator[SiteFile]:
    yield page_file(urls.SEARCH, SearchPage(standing_views(context.settings), heading="Search"))
    yield page_file(urls.DEFINITIONS, DefinitionsPage(heading="How times are measured"))


def static_files(context: Context) -> Iterator[SiteFile]:
    folder = shipped("static")
    # One style sheet, so that a page waits for one request.
    styles = "\n".join((folder / f"{name}.css").read_text("utf-8") for name in _STYLES)
    yield SiteFile(urls.static("site.css"), verbatim, styles.encode())
    for file in sorted([*folder.rglob("*.js"), *folder.glob("*.svg")]):
        yield SiteFile(
            urls.static(file.relative_to(folder).as_posix()), verbatim, file.read_text("utf-8").encode()
        )
    if context.settings.css:
        yield SiteFile(urls.static("own.css"), verbatim, read_text(Path(context.settings.css)).encode())
    # Without it, publishing from a branch drops the folders that start with "_".
    yield SiteFile(".nojekyll", verbatim, b"")
