"""Reads what a commit's message says of its origin: its pull request, and what it picks or reverts.

These are the forms that git, GitHub and merge bots write. They tie a clone to the dumps where GitHub names no
commit.
"""

import re

from pullbook.model import addresses
from pullbook.model.history import PullName
from pullbook.text import titles
from pullbook.text.references import ONE_ITEM, references_in

_MERGE_SUBJECTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Merge pull request #12 from ana/fix
        rf"Merge pull request {ONE_ITEM}(?: from (?P<author>[\w-]+)/)?",
        # Auto merge of #12 - ana:fix
        rf"(?:Auto merge|Rollup merge) of {ONE_ITEM}(?: - (?P<author>[\w-]+):)?",
        # Merge acme/widget#12: Fix it
        rf"Merge {ONE_ITEM}[: ]*(?P<title>.*)",
    )
]
_SAYS_WHAT_IT_FIXES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|issue|see|refs?|(?:for|of|in|from) PR|for|of|in|to|from):?$",
    re.I,
)
_TRAILER = re.compile(r"^(?:PR-URL|Pull-Request|Reviewed-on): *(?P<url>\S+)", re.MULTILINE | re.IGNORECASE)
_PICKED = re.compile(r"\(cherry[ -]picked from commit ([0-9a-f]{7,64})|^Rebased-From: ([0-9a-f]{7,64})", re.M)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
# What stands before a title where a message lists other commits.
LISTED_SUBJECT = re.compile(
    r"""
      \ *[*-]\ +                 # * Add a gear, in a squash's list
    | \ *[0-9a-f]{7,64}\ +       # 1a2b3c4 Add a gear, in a merge's list
    | Merge\ \S*\#[0-9]+:\ +     # Merge acme/widget#9: Add a gear
    | \ +                        # `git merge --log` and `--squash` indent
    """,
    re.IGNORECASE | re.VERBOSE,
)
LISTED_AUTHOR = re.compile(r" \([^()#]+\)$")  # 1a2b3c4 Add a gear (Ana)


def pulls_named(subject: str, body: str) -> tuple[PullName, ...]:
    for pattern in _MERGE_SUBJECTS:
        found = pattern.match(subject)
        if found and (named := _names_in(found["references"])):
            groups = found.groupdict()
            title = groups.get("title") or body.strip().partition("\n")[0]
            merged = PullName(named[0].number, named[0].repo, title or None, groups.get("author"))
            # A squashed backport of a merge adds its own number. In a title, that would be an issue's.
            later = [] if groups.get("title") else _trailing_names(subject[found.end() :])
            return (merged, *later)
    names = _trailing_names(subject)
    for trailer in _TRAILER.finditer(body):
        address = addresses.parse(trailer["url"])
        if address and address.type == "pull" and address.number:
            names.append(PullName(address.number, address.repo))
    return tuple(names)


def _trailing_names(subject: str) -> list[PullName]:
    names: list[PullName] = []
    while True:
        subject, endings = titles.split_numbers(subject)
        names = [name for ending in endings for name in _names_in(ending)] + names
        found = titles.BARE_NUMBER.search(subject)
        if not found or _SAYS_WHAT_IT_FIXES.search(subject, 0, found.start()):  # "Fix #12" names an issue
            return names
        subject = subject[: found.start()]
        names = _names_in(found[0]) + names


def _names_in(text: str) -> list[PullName]:
    """No merge or squash writes an address, so one is a person's pointer to something else."""
    references = [] if "://" in text else references_in(text)
    return [PullName(number, repo) for repo, number in references if number]


def picked_from(body: str) -> tuple[str, ...]:
    return tuple(trailer or rebased for trailer, rebased in _PICKED.findall(body))


def reverted(body: str) -> tuple[str, ...]:
    return tuple(_REVERTED.findall(body))
