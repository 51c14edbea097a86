"""Every path in the site, and the relative links between them.

Takes names and numbers, and gives paths from the site's top that any file system can hold. No other module
spells a path out. docs/urls.md says which are promised.
"""

import hashlib
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from pullbook.model.items import ItemType, Milestone

HOME = "index.html"
SEARCH = "search.html"
SOURCES = "sources.html"
NOT_FOUND = "404.html"
DEFINITIONS = "metrics.html"
QUEUE = "queue.html"
PEOPLE = "people.html"
REPOSITORIES = "repositories.html"
ALL_LABELS = "labels.html"
ALL_MILESTONES = "milestones.html"
SITEMAP = "sitemap.xml"
LINKED_DATA = "_data/linked.js"

OWN_ANCHOR = "entry-"  # given to texts that have none, so that search can link to them

_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\.|$)", re.IGNORECASE)
_OWN_SLUG = re.compile(r"[a-z0-9]+(?:[.-][a-z0-9]+)*")
_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,60}")
_LONGEST_STEM = 40
_TABS = ("queue", "activity", "pulls", "issues", "releases", "milestones", "labels", "backports")


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """A plain name is its own slug. Any other gets "_" and a hash, and no plain name has a "_"."""
    is_plain = _OWN_SLUG.fullmatch(name) and len(name) <= _LONGEST_STEM and not _WINDOWS_DEVICE.match(name)
    return name if is_plain and name not in ("index", "none") else _hashed(name)


def _hashed(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_STEM] or "x"
    return f"{stem}_{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def _legal(name: str) -> str:
    """The Pages upload drops names that start with a dot; Windows refuses devices and a final dot."""
    prefix = "~" if name.startswith(".") or _WINDOWS_DEVICE.match(name) else ""
    return prefix + name + ("~" if name.endswith(".") else "")


@lru_cache(maxsize=8192)
def folder(repo: str) -> str:
    return "/".join(map(_legal, repo.split("/")))


def repository(repo: str) -> str:
    return f"{folder(repo)}/index.html"


def index(repo: str, of: str) -> str:
    """`of` is the name of a tab."""
    return f"{folder(repo)}/{of}/index.html"


def linked(repo: str) -> str:
    return f"{folder(repo)}/linked/index.html"


def item(repo: str, item_type: ItemType, number: int) -> str:
    return f"{folder(repo)}/{'pull' if item_type == 'pull' else 'issues'}/{number}.html"


def transcript(repo: str, item_type: ItemType, number: int) -> str:
    """In a Markdown export, which is laid out as the site is."""
    return item(repo, item_type, number).removesuffix(".html") + ".md"


def milestone(repo: str, facts: Milestone | None) -> str:
    if facts is None:
        name = "none"
    elif facts.number is not None:
        name = str(facts.number)
    else:
        title = facts.title or ""
        name = _hashed(title) if title.isdecimal() else slug(title)
    return f"{folder(repo)}/milestone/{name}.html"


def month(repo: str, year_and_month: str) -> str:
    """Such as "2026-08". A month in which nothing happened has no page."""
    return f"{folder(repo)}/activity/{year_and_month}.html"


def release(repo: str, tag: str) -> str:
    return f"{folder(repo)}/releases/tag/{slug(tag)}.html"


def comparison(repo: str, from_tag: str | None = None, to_tag: str | None = None) -> str:
    query = urlencode({key: tag for key, tag in (("from", from_tag), ("to", to_tag)) if tag})
    return f"{folder(repo)}/releases/compare.html" + (f"?{query}" if query else "")


def package(repo: str, series: str) -> str:
    """The list of one package's releases."""
    return f"{folder(repo)}/releases/package/{slug(series)}.html"


def unreleased(repo: str, branch: str, series: str | None = None) -> str:
    """With a series, that of one package."""
    within = "" if series is None else f"package/{slug(series)}/"
    return f"{folder(repo)}/releases/{within}branch/{slug(branch)}.html"


def notes(page: str) -> str:
    return page.removesuffix(".html") + ".md"


def label(repo: str, name: str | None) -> str:
    return f"{folder(repo)}/labels/{'none' if name is None else slug(name)}.html"


def backports(repo: str, branch: str) -> str:
    return f"{folder(repo)}/backports/{slug(branch) if branch else 'none'}.html"


def joined(of: str, name: str) -> str:
    """The page for labels or milestones of one name in several repositories."""
    return f"_{of}/{slug(name)}.html"


def person(login: str) -> str:
    return plain_person(_legal(login) if _LOGIN.fullmatch(login) else "~" + _hashed(login))


def plain_person(login: str) -> str:
    """Where most people's pages are. Scripts assume it, so their data names only the exceptions."""
    return f"_people/{login}.html"


def feed(repo: str) -> str:
    return f"{folder(repo)}/feed.xml"


def table(repo: str) -> str:
    return f"{folder(repo)}/items.csv"


def sibling(page: str, suffix: str | int) -> str:
    """A further page of a list. No slug or login has a "~" inside."""
    return page if suffix == 1 else f"{page.removesuffix('.html')}~{suffix}.html"


def filtered(page: str, **filters: str) -> str:
    """The list on a page, with some of its filters set."""
    return f"{page}?{urlencode(filters)}#items"


def data(page: str) -> str:
    return f"_data/{page.rpartition('.')[0]}.js"


def static(name: str) -> str:
    return f"_static/{name}"


def search(name: str) -> str:
    return f"_search/{name}.js"


def qualifier(name: str, value: str) -> str:
    """A part of a query, such as `label:bug` or `label:"good first issue"`."""
    written = re.sub('["“”]', "", value)  # a query cannot quote these
    return f"{name}:{written}" if re.fullmatch(r"[\w.-]+", written) else f'{name}:"{written}"'


def search_for(query: str) -> str:
    return f"{SEARCH}?{urlencode({'q': query}, safe='/:')}"


@lru_cache(maxsize=8192)
def file_history(path: str, repo: str | None) -> str:
    """The search for the items that changed or discussed this very file."""
    written = " ".join(path.split())
    written = re.sub('["“”]', "*", written)  # a query cannot quote these
    query = f'path:"/{written}"' if " " in written or "," in written else f"path:/{written}"
    return search_for(f"repo:{repo} {query}" if repo else query)


def similar(repo: str, number: int) -> str:
    return search_for(f"similar:{repo}#{number}")


def attachment(name: str) -> str:
    return f"_files/{name}"


def commit_anchor(sha: str) -> str:
    return f"commit-{sha[:7]}"


def diff_anchor(path: str) -> str:
    """The start of GitHub's anchor for a file in a diff. static/diff/view.js takes the whole one too."""
    return f"diff-{hashlib.sha256(path.encode()).hexdigest()[:10]}"


def diff_bundle(repo: str, first_number: int) -> str:
    return f"_diffs/{folder(repo)}/{first_number}.js"


class Frame(NamedTuple):
    """The links around every page, relative to its folder."""

    home: str
    search: str
    repositories: str
    queue: str
    people: str
    sources: str
    static: str
    tabs: dict[str, str]


@lru_cache(maxsize=256)
def frame(from_folder: str, repo: str | None) -> Frame:
    tabs = {"overview": repository(repo)} | {name: index(repo, name) for name in _TABS} if repo else {}
    return Frame(
        home=relative(from_folder, HOME),
        search=relative(from_folder, SEARCH),
        repositories=relative(from_folder, REPOSITORIES),
        queue=relative(from_folder, QUEUE),
        people=relative(from_folder, PEOPLE),
        sources=relative(from_folder, SOURCES),
        static=relative(from_folder, static("")),
        tabs={name: relative(from_folder, path) for name, path in tabs.items()},
    )


@lru_cache(maxsize=16384)
def relative(from_folder: str, target: str) -> str:
    if target.startswith(("https://", "http://", "#")):
        return target
    climbs = ""
    while from_folder and not target.startswith(from_folder + "/"):
        from_folder, climbs = from_folder.rpartition("/")[0], climbs + "../"
    return climbs + (target[len(from_folder) + 1 :] if from_folder else target)
