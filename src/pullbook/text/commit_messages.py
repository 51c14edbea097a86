"""What a commit's message says about where it came from."""

import re

from pullbook.model import addresses
from pullbook.model.history import PullName

_NUMBER = r"(?!0+\b)(?P<number>[0-9]{1,9})\b"
_REFERENCE = rf"(?:(?P<repo>{addresses.REPO})?#|GH-){_NUMBER}"
_MERGE_SUBJECTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Merge pull request #12 from ana/fix
        rf"Merge pull request {_REFERENCE}(?: from (?P<author>[\w-]+)/)?",
        # Auto merge of #12 - ana:fix
        rf"(?:Auto merge|Rollup merge) of {_REFERENCE}(?: - (?P<author>[\w-]+):)?",
        # Merge acme/widget#12: Fix it
        rf"Merge (?:PR )?{_REFERENCE}[: ]*(?P<title>.*)",
    )
]
# Fix it (#12)
_TRAILING_NAME = re.compile(rf"(?: ?\({_REFERENCE}\)| #(?!0+$)(?P<bare>[0-9]{{1,9}}))$", re.IGNORECASE)
_SAYS_WHAT_IT_FIXES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|issue|see|refs?|(?:for|of|in|from) PR|for|of|in|to|from):?$",
    re.I,
)
_TRAILER = re.compile(r"^(?:PR-URL|Pull-Request|Reviewed-on): *(?P<url>\S+)", re.MULTILINE | re.IGNORECASE)
_PICKED = re.compile(r"\(cherry[ -]picked from commit ([0-9a-f]{7,64})|^Rebased-From: ([0-9a-f]{7,64})", re.M)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


def pulls_named(subject: str, body: str) -> tuple[PullName, ...]:
    for pattern in _MERGE_SUBJECTS:
        if found := pattern.match(subject):
            groups = found.groupdict()
            title = groups.get("title") or body.strip().partition("\n")[0]
            merged = PullName(int(found["number"]), found["repo"], title or None, groups.get("author"))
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
    while found := _TRAILING_NAME.search(subject):
        subject = subject[: found.start()]
        if found["bare"] and _SAYS_WHAT_IT_FIXES.search(subject):  # "Fix #12" names an issue
            break
        names.insert(0, PullName(int(found["number"] or found["bare"]), found["repo"]))
    return names


def picked_from(body: str) -> tuple[str, ...]:
    return tuple(trailer or rebased for trailer, rebased in _PICKED.findall(body))


def reverted(body: str) -> tuple[str, ...]:
    return tuple(_REVERTED.findall(body))
