"""The `[exclude]` table of the settings: what to leave out of every site and export.

People write one name in many ways, so each entry is put in one spelling, and a doubtful one is refused.
"""

import re
import unicodedata

from pullbook.model import addresses
from pullbook.model.items import BOT_SUFFIX
from pullbook.model.record import Record

_SITE = r"(?:https?://[^/]+/|git@[^:/]+:|[\w-]+(?:\.[\w-]+)+/)"  # https://github.com/, or just github.com/
_URL_END = r"/?(?:[?#].*)?"
_ACCOUNT = re.compile(rf"{_SITE}?(?:apps?/|users/)?@?(?P<login>[^/?#]+){_URL_END}")
_REPOSITORY = re.compile(rf"{_SITE}?(?:repos/)?(?P<repo>{addresses.REPO})(?:/pulls|/issues)?/?(?:\?.*)?")
_ITEM = re.compile(
    rf"{_SITE}?(?P<repo>{addresses.REPO})(?: *# *|/pulls?/|/issues/)(?P<number>\d+)(?:[/?#].*)?"
)
_COMMENT_ANCHOR = re.compile(
    r"""
    (?: ^ | \# )                                                    # alone, or at the end of a URL
    (?P<prefix> (?:issuecomment|pullrequestreview|commitcomment)-   # issuecomment-12
              | (?:discussion_)?r )                                 # discussion_r12, or r12 in a diff
    (?P<id>[0-9]+) $
    """,
    re.VERBOSE,
)


class Exclusions(Record):
    """What to leave out, in lower case. A renamed repository is listed under each of its names."""

    repositories: list[str] = []
    items: list[str] = []  # owner/repo#12
    comments: list[str] = []  # anchors
    users: list[str] = []

    def covers(self, repo: str, number: int | None = None) -> bool:
        return repo.lower() in self.repositories or f"{repo.lower()}#{number}" in self.items


def as_meant(written: Exclusions) -> Exclusions:
    """Puts each entry in its one spelling. A doubtful one is a ValueError: a slip would publish it."""
    return Exclusions(
        repositories=[_repo_name(text) for text in written.repositories],
        items=[_item_name(text) for text in written.items],
        comments=[_comment_anchor(text) for text in written.comments],
        users=[login_in(text) for text in written.users],
    )


def login_in(text: str) -> str:
    """The login in `@name`, `name[bot]`, `app/name` or a profile's URL. Other text stays as it is."""
    plain = _plain(text)
    found = _ACCOUNT.fullmatch(plain.removeprefix("@"))
    return found["login"].removesuffix(BOT_SUFFIX) if found else plain


def _plain(text: str) -> str:
    """In lower case, and without the spaces and invisible characters that come along with pasting."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return visible.strip().lower()


def _repo_name(text: str) -> str:
    found = _REPOSITORY.fullmatch(_plain(text))
    if not found:
        raise ValueError(f"`exclude.repositories` has {text!r}, which is not like OWNER/REPO")
    return found["repo"].removesuffix(".git")


def _item_name(text: str) -> str:
    plain = _plain(text)
    if (address := addresses.parse(plain)) and address.number:
        return f"{address.repo}#{address.number}"
    found = _ITEM.fullmatch(plain)
    if not found:
        raise ValueError(f"`exclude.items` has {text!r}, which is not like OWNER/REPO#12")
    return f"{found['repo']}#{int(found['number'])}"


def _comment_anchor(text: str) -> str:
    found = _COMMENT_ANCHOR.search(_plain(text))
    if not found:
        raise ValueError(f"`exclude.comments` has {text!r}, which is not a comment's URL or anchor")
    prefix = "discussion_r" if found["prefix"] == "r" else found["prefix"]
    return prefix + found["id"]
