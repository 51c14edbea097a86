"""Pages made from templates."""

from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from msgspec import structs

from pullbook.errors import PullbookError
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile


class Nav(Record):
    """The repository whose tabs a page shows."""

    name: str
    has_issues: bool


class Page(Record, kw_only=True, tag=True):
    """All that a template is given: each field is a variable there."""

    template: ClassVar[str]
    heading: str = ""
    repo: Nav | None = None
    tab: str | None = None


def page_file(path: str, page: Page, weight: int = 30_000) -> SiteFile:
    return SiteFile(path, render_page, page, weight=weight)


def render_page(site: Site, path: str, page: Page, stored: bytes = b"") -> bytes:
    return from_template(site, path, (page.template, structs.asdict(page)), stored)


def page(path: str, template: str, weight: int = 30_000, /, **values: object) -> SiteFile:
    return SiteFile(path, from_template, (template, values), weight=weight)


def from_template(site: Site, path: str, data: tuple[str, dict[str, Any]], stored: bytes) -> bytes:
    from pullbook.render.environment import environment  # a build with no page to make needs no Jinja

    template, values = data
    folder = path.rpartition("/")[0]
    repo = values.get("repo")
    shared = {"repo": None, "tab": None, "path": path, "href": partial(urls.relative, folder)}
    try:
        frame = urls.frame(folder, repo and repo.name)
        text = environment(site).get_template(template).render(shared | values, frame=frame)
    except Exception as error:
        if not site.own_templates:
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
    return f"{where}: {error} (while making {path}). Correct the template; see docs/settings.md"
