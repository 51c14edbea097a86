"""Takes a URL of GitHub's site or API, and gives the repository, item or account that it names.

It also writes such URLs, so that their forms are known in one place.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from pullbook.model.items import BOT_SUFFIX, GHOST, ItemType

REPO = r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}/(?!\.\.?(?![\w.-]))[A-Za-z0-9_.-]{1,100}"
_REPO_NAME = re.compile(REPO)
_ADDRESS = re.compile(
    rf"https?://(?:www\.)?(?:api\.(?P<api>[a-z0-9.-]+)/repos|(?P<host>[a-z0-9.:-]+)(?:/api/v3/repos)?)"
    rf"/(?P<repo>{REPO})(?:/(?P<kind>pulls?|issues)/(?P<number>[0-9]{{1,9}}))?(?P<rest>[/?#].*)?$",
    re.IGNORECASE | re.ASCII,
)
_ACCOUNT = re.compile(
    r"https?://[^/]+/(?P<app>apps/|marketplace/|github-apps/)?(?P<name>[\w-]+)(?P<bot>\[bot\])?/?"
)


class Address(NamedTuple):
    host: str
    repo: str
    type: ItemType | None  # as the path has it: GitHub also serves pull requests under /issues
    number: int | None
    rest: str

    @property
    def anchor(self) -> str:
        return self.rest.partition("#")[2]


def parse(url: object) -> Address | None:
    return _parse(url) if isinstance(url, str) else None


@lru_cache(maxsize=16384)
def _parse(url: str) -> Address | None:
    found = _ADDRESS.match(url)
    if not found:
        return None
    api, host, repo, kind, number, rest = found.groups()
    if not kind:
        return Address((api or host).lower(), repo, None, None, rest or "")
    item_type: ItemType = "issue" if kind.lower() == "issues" else "pull"
    return Address((api or host).lower(), repo, item_type, int(number), rest or "")


def path_on(host: str, url: str) -> str | None:
    """What follows the host and its slash, also with http:// or www. None for an address elsewhere."""
    scheme, _, rest = url.partition("://")
    named_host, _, path = rest.partition("/")
    is_there = scheme.lower() in ("http", "https") and named_host.lower() in (host, f"www.{host}")
    return path if is_there else None


def is_repo_name(name: str) -> bool:
    return bool(_REPO_NAME.fullmatch(name))


def account(url: str | None) -> str | None:
    """The login behind a profile URL, marked if it is an app's."""
    if url is None:
        return GHOST
    found = _ACCOUNT.fullmatch(unquote(url))
    if not found:
        return None
    return found["name"] + (BOT_SUFFIX if found["app"] or found["bot"] else "")


def same_account(first: str | None, second: str | None) -> bool:
    if not first or not second:
        return False
    return first.removesuffix(BOT_SUFFIX).lower() == second.removesuffix(BOT_SUFFIX).lower()


def item_url(host: str, repo: str, item_type: ItemType | None, number: int) -> str:
    return f"https://{host}/{repo}/{'pull' if item_type == 'pull' else 'issues'}/{number}"


def release_url(host: str, repo: str, tag: str) -> str:
    return f"https://{host}/{repo}/releases/tag/{quote(tag)}"


def branch_url(host: str, repo: str, branch: str) -> str:
    return f"https://{host}/{repo}/commits/{quote(branch)}"


def commit_url(host: str, repo: str, sha: str) -> str:
    return f"https://{host}/{repo}/commit/{sha}"
