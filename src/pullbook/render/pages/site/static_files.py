"""The files that no dump changes: the styles, the scripts, and the page of definitions.

Takes the folder static/ and the user's own style sheet, and gives them as files of the site. A new style
sheet must be listed here, as their order matters.
"""

from collections.abc import Iterator
from pathlib import Path

from pullbook.read.files.decoding import read_text
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages.shared.context import Context
from pullbook.render.template_files import built_in
from pullbook.render.templating import Page, page_file

_STYLES = (
    "colours",
    "icons",
    "layout",
    "lists",
    "charts",
    "timeline",
    "outline",
    "diff",
    "releases",
    "activity",
    "turns",
    "small_home",
    "overview",
    "prose",
    "print",
)


class DefinitionsPage(Page):
    template = "metrics.html"


def definitions_page(context: Context) -> Iterator[SiteFile]:
    yield page_file(urls.DEFINITIONS, DefinitionsPage(heading="How times are measured"))


def static_files(context: Context) -> Iterator[SiteFile]:
    folder = built_in("static")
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
