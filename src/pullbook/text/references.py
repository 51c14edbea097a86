"""Finds the pull requests and issues that a text names: `#12`, `acme/widget#12`, `GH-12` or an address.

The patterns for titles, commit messages and phrases are built from these, so that each accepts the same
spellings.
"""

import re
from typing import NamedTuple

from pullbook.model import addresses

# The groups have no names, so that a pattern can hold several references.
_REFERENCE = re.compile(
    rf"(?:https?://[\w.-]+/({addresses.REPO})/(?:pull|issues)/"  # https://github.com/owner/repo/pull/12
    rf"|({addresses.REPO})?#"  # #12 or owner/repo#12
    r"|\b(?i:GH)-)"  # GH-12 or gh-12
    r"([0-9]{1,9})\b"
)
NUMBERED = re.compile("[#/-][0-9]")  # each reference has this, which is far quicker to look for
_ITEM = rf"(?:(?:PRs?|pull requests?) )?{_REFERENCE.pattern}"  # PR #12
_SEPARATOR = r"(?:[ ,/&+]|and){1,7}"

# Parts for other patterns. Give the text of their group `references` to `references_in`.
ONE_ITEM = rf"(?P<references>{_ITEM})"
ITEMS = rf"(?P<references>{_ITEM}(?:{_SEPARATOR}{_ITEM}){{0,50}})"  # #16, #14 and #11


class Reference(NamedTuple):
    repo: str | None  # None: the text's own
    number: int


def references_in(text: str) -> list[Reference]:
    if not NUMBERED.search(text):
        return []
    return [
        Reference(repo_in_url or named_repo or None, int(number))
        for repo_in_url, named_repo, number in _REFERENCE.findall(text)
    ]
