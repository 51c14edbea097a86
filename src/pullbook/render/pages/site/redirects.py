"""The files that only lead to others: redirects, the sitemap, and the 404 page.

Takes the paths of all pages, and gives a redirect for each that has moved. It also gives the maps by which
static/missing.js leads one of GitHub's addresses from the 404 page to its page here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.model import addresses
from pullbook.model.items import GITHUB, TRANSFERRED
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.templating import Page, page_file

_MOST_SITEMAP_URLS = 50_000


class Sitemap(Page):
    template = "sitemap.xml"
    paths: list[str]
    is_index: bool = False


class Redirect(Page):
    template = "redirect.html"
    target: str  # a path in the site, or an address on GitHub
    lead: str  # the words before its name
    name: str


class NotFoundPage(Page):
    template = "404.html"


def redirects_and_sitemaps(context: Context, pages: list[str]) -> Iterator[SiteFile]:
    yield page_file(urls.NOT_FOUND, NotFoundPage())
    yield from _redirects(context.collection.renames, pages)
    yield from _transferred_issues(context)
    if context.settings.base_url:
        yield from _sitemaps(sorted(pages))


def _redirects(renames: dict[str, str], pages: list[str]) -> Iterator[SiteFile]:
    for old, new in renames.items():
        prefix = f"{urls.folder(new)}/"
        for path in pages:
            if path.startswith(prefix):
                former = f"{urls.folder(old)}/{path.removeprefix(prefix)}"
                yield page_file(former, Redirect(path, "This repository is now", new), weight=2000)


def _transferred_issues(context: Context) -> Iterator[SiteFile]:
    """GitHub leads from an issue's old address to its new one."""
    for (repo, number), how in context.collection.gone.items():
        if how == TRANSFERRED and not context.collection.rules.exclude.covers(repo, number):
            url = addresses.item_url(context.catalogue.repos[repo].host, repo, "issue", number)
            page = Redirect(url, "This issue was transferred to", "another repository on GitHub")
            yield page_file(urls.item(repo, "issue", number), page, weight=2000)


def _sitemaps(pages: list[str]) -> list[SiteFile]:
    if len(pages) <= _MOST_SITEMAP_URLS:
        return [page_file(urls.SITEMAP, Sitemap(pages))]
    parts = [
        page_file(f"sitemap~{number}.xml", Sitemap(pages[start : start + _MOST_SITEMAP_URLS]))
        for number, start in enumerate(range(0, len(pages), _MOST_SITEMAP_URLS), 1)
    ]
    return [page_file(urls.SITEMAP, Sitemap([part.path for part in parts], is_index=True)), *parts]


class RepoEntry(Record):
    name: str
    host: str
    spellings: list[str]  # every owner/name that stands for it in a path, in lower case
    map: str  # the path of its `RepoMap`


class SiteMap(Record):
    host: str  # where a repository that the site lacks is likeliest to be
    repos: list[RepoEntry]


class RepoMap(Record):
    folder: str
    pulls: list[int]
    issues: list[int]
    pages: list[tuple[str, str]]  # an address below the repository, and its page; the first that fits counts


def link_maps(context: Context, report_pages: list[str]) -> Iterator[SiteFile]:
    pages_in = defaultdict(list)
    for path in sorted(report_pages):
        pages_in["/".join(path.split("/")[:2])].append(path)
    entries = []
    for repo in context.catalogue.repos.values():
        folder = urls.folder(repo.name)
        repo_map = RepoMap(
            folder=folder,
            pulls=[item.number for item in repo.pulls],
            issues=[item.number for item in repo.issues],
            pages=_addresses(context, repo, pages_in[folder]),
        )
        path = urls.data(f"{folder}/{urls.NOT_FOUND}")
        entries.append(RepoEntry(repo.name, repo.host, _spellings(context, repo), path))
        yield SiteFile(path, data_script, repo_map)
    hosts = Counter(entry.host for entry in entries)
    commonest = max(sorted(hosts), key=lambda host: hosts[host], default=GITHUB)
    yield SiteFile(urls.data(urls.NOT_FOUND), data_script, SiteMap(commonest, entries))


def _spellings(context: Context, repo: Repo) -> list[str]:
    names = [repo.name, *(old for old, new in context.collection.renames.items() if new == repo.name)]
    return sorted({spelling.lower() for name in names for spelling in (name, urls.folder(name))})


def _addresses(context: Context, repo: Repo, pages: list[str]) -> list[tuple[str, str]]:
    """GitHub's addresses that hold a name, then each page's own path without its ending."""
    named = {f"labels/{name}": urls.label(repo.name, name) for name in repo.labels}
    for group in repo.milestones:
        named.setdefault(f"milestones/{group.title}", urls.milestone(repo.name, group.facts))
    if shipped := context.findings.shipped.get(repo.name):
        for release in shipped.releases.oldest_first:
            named[f"releases/tag/{release.tag}"] = urls.release(repo.name, release.tag)
    written = set(pages)
    addresses = {address: path for address, path in named.items() if path in written}
    for path in pages:
        address = path.removesuffix("/index.html").removesuffix(".html").removeprefix(urls.folder(repo.name))
        addresses.setdefault(address.removeprefix("/"), path)
    return list(addresses.items())
