"""Plans the site: which files it has, and the data of each. The templates do the rest."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pullbook.config.settings import read_text
from pullbook.render import urls
from pullbook.render.outputs import Plan, Site, SiteFile, verbatim
from pullbook.render.pages import feeds, home, item, people, repository, sources
from pullbook.render.pages.context import Context
from pullbook.render.template_files import shipped, templates_version
from pullbook.render.templating import page

if TYPE_CHECKING:
    from pullbook.pipeline.preparing import Prepared

_STYLES = ("colours", "icons", "layout", "lists", "charts", "timeline", "prose", "print")


def _site(context: Context) -> Site:
    settings, repos = context.settings, list(context.catalogue.repos)
    owners = {name.partition("/")[0] for name in repos}
    title = repos[0] if len(repos) == 1 else owners.pop() if len(owners) == 1 else "Pull requests"
    return Site(
        settings.title or title,
        settings.base_url,
        bool(settings.css),
        settings.templates,
        templates_version(settings.templates),
        len(repos) > 1,
    )


def plan(context: Context, prepared: "list[Prepared]", search_index: Iterable[SiteFile]) -> Plan:
    files = [*home.files(context), *sources.files(context), *people.files(context)]
    files += [page(urls.SEARCH, "search.html"), page(urls.DEFINITIONS, "metrics.html")]
    for repo in context.catalogue.repos.values():
        files += repository.files(context, repo)
    item_pages = [context.row(each.summary).path for each in prepared]
    texts = [urls.search_text(*each.summary.key) for each in prepared]
    listed = [file.path for file in files if file.path.endswith(".html")] + item_pages
    files += _redirects(context, listed)
    files += feeds.sitemaps(listed) if context.settings.base_url else []
    files += [
        page(urls.NOT_FOUND, "404.html"),
        *context.attachments.files(),
        *_static(context),
        *search_index,
    ]

    paths = [*(file.path for file in files), *item_pages, *texts]

    def one_at_a_time() -> Iterator[SiteFile]:
        while files:
            yield files.pop()  # and so frees its data
        for each, text in zip(prepared, texts, strict=True):
            yield item.file(context, each.summary, each.page, each.size)
            yield SiteFile(text, verbatim, None, each.text)

    return Plan(_site(context), paths, one_at_a_time())


def _redirects(context: Context, pages: list[str]) -> Iterator[SiteFile]:
    for old, new in context.collection.renames.items():
        prefix = f"{urls.folder(new)}/"
        for path in pages:
            if path.startswith(prefix):
                yield page(
                    f"{urls.folder(old)}/{path.removeprefix(prefix)}",
                    "redirect.html",
                    2000,
                    target=path,
                    name=new,
                )


def _static(context: Context) -> Iterator[SiteFile]:
    folder = shipped("static")
    # One style sheet, so that a page waits for one request.
    styles = "\n".join((folder / f"{name}.css").read_text("utf-8") for name in _STYLES)
    yield SiteFile(urls.static("site.css"), verbatim, styles.encode())
    for file in sorted([*folder.glob("*.js"), *folder.glob("*.svg")]):
        yield SiteFile(urls.static(file.name), verbatim, file.read_text("utf-8").encode())
    if context.settings.css:
        yield SiteFile(urls.static("own.css"), verbatim, read_text(Path(context.settings.css)).encode())
    # Without it, publishing from a branch drops the folders that start with "_".
    yield SiteFile(".nojekyll", verbatim, b"")
