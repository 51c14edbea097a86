"""Makes a page from its record and its template.

A `Page` holds all that its template is given. `page_file` plans it, and `render_page` gives its bytes or an
error that names the faulty line of the user's own template.
"""

from functools import partial
from pathlib import Path
from typing import ClassVar

from markupsafe import Markup
from msgspec import structs

from pullbook.errors import PullbookError
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.safe_html import mark_safe


class Nav(Record):
    """The repository whose tabs a page shows."""

    name: str
    tabs: list[str]  # after the overview


class Page(Record, kw_only=True, tag=True):
    """All that a template is given: each field is a variable there."""

    template: ClassVar[str]
    heading: str = ""
    repo: Nav | None = None
    tab: str | None = None


def page_file(path: str, page: Page, weight: int = 30_000) -> SiteFile:
    return SiteFile(path, render_page, page, weight=weight)


def render_page(site: Site, path: str, page: Page, stored: bytes = b"") -> bytes:
    from pullbook.render.environment import environment  # a build with no page to make needs no Jinja

    folder = path.rpartition("/")[0]
    try:
        text = (
            environment(site)
            .get_template(page.template)
            .render(
                structs.asdict(page),
                path=path,
                href=partial(urls.relative, folder),
                frame=urls.frame(folder, page.repo.name if page.repo else None),
            )
        )
    except Exception as error:
        if not site.own_templates or isinstance(error, PullbookError):
            raise
        raise PullbookError(_blame(error, site.own_templates, path)) from None
    return text.encode()


def _blame(error: Exception, folder: str, path: str) -> str:
    import traceback

    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.endswith((".html", ".xml"))
    ]
    own = [frame for frame in frames if Path(frame.filename).resolve().is_relative_to(Path(folder).resolve())]
    where = f"{own[-1].filename}, line {own[-1].lineno}" if own else folder
    if isinstance(error, RecursionError):
        return (
            f'{where}: a template extends itself. Name the default as in {{% extends "default/item.html" %}}'
        )
    return f"{where}: {error} (while making {path}). Correct the template, or remove it to use the default"


class MarkdownText(Record):
    """A text that is no item's, such as the site's introduction or a milestone's description."""

    markdown: str
    host: str
    repo: str  # the one that "#12" means
    page_url: str  # where a relative link starts

    @property
    def html(self) -> Markup:
        from pullbook.render.markdown import Texts  # slow to import, and most builds change no such page

        return mark_safe(Texts(self.host, self.repo, self.page_url).markdown(self.markdown))
