"""What a release's authors published on GitHub, as its page shows it.

Takes the record from the dumps, and gives its text without what the settings exclude.
"""

import re

from pullbook.analyse.catalogue import Repo
from pullbook.config.exclusions import Exclusions
from pullbook.merge.privacy import without_secrets
from pullbook.merge.quoted_titles import MARK, ExclusionsWithTitles
from pullbook.model import addresses
from pullbook.model.items import BOT_SUFFIX
from pullbook.model.record import Record
from pullbook.render.pages.shared.context import Context
from pullbook.render.templating import MarkdownText
from pullbook.text import titles

_LIST_ENTRY = re.compile(r"\s*(?:[-*+]|[0-9]+[.)])\s+")
# #12, owner/repo#12, or the end of an item's address
_CITATION = re.compile(
    rf"(?:(?<![\w.-])(?P<repo>{addresses.REPO})(?:#|/pull/|/issues/)|(?<![\w&])#)(?P<number>[0-9]{{1,9}})\b"
)


class Published(Record):
    name: str  # empty if it only repeats the tag
    text: MarkdownText
    author: str | None
    author_path: str | None
    at: str | None


def published(context: Context, repo: Repo, tag: str) -> Published | None:
    release, exclude = repo.published.get(tag), context.collection.rules.exclude
    if not release or not release.body.strip():
        return None
    author = release.author and release.author.removesuffix(BOT_SUFFIX)
    if (author or "").lower() in exclude.users:
        return None
    lines = without_secrets(release.body).split("\n")
    body = "\n".join(_without_excluded(line, repo.name, exclude) for line in lines)
    is_only_the_tag = release.name.removeprefix("v") == tag.removeprefix("v")
    return Published(
        name="" if is_only_the_tag else _without_excluded(release.name, repo.name, exclude),
        text=MarkdownText(body, repo.host, repo.name, addresses.release_url(repo.host, repo.name, tag)),
        author=author,
        author_path=context.person_path(author),
        at=release.published_at,
    )


def _without_excluded(line: str, repo: str, exclude: Exclusions) -> str:
    """GitHub and release tools make an entry of each title, so an excluded item's entry goes whole."""
    entry = _LIST_ENTRY.match(line)
    if entry and _is_about_excluded(line, repo, exclude):
        return entry[0] + MARK
    if isinstance(exclude, ExclusionsWithTitles) and titles.ANY_QUOTATION.search(line):
        return exclude.hide_in_title(line, repo)
    return line


def _is_about_excluded(entry: str, repo: str, exclude: Exclusions) -> bool:
    if any(exclude.covers(each["repo"] or repo, int(each["number"])) for each in _CITATION.finditer(entry)):
        return True
    known = exclude.titles if isinstance(exclude, ExclusionsWithTitles) else {}
    return any(
        is_distinctive and title in titles.comparable(entry) for title, is_distinctive in known.items()
    )
