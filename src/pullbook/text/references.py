"""How a text names a pull request or an issue."""

import re
from typing import NamedTuple

from pullbook.model import addresses

# The groups have no names, so that a pattern can hold several references.
_REFERENCE = re.compile(
    rf"(?:https?://[\w.-]+/({addresses.REPO})/(?:pull|issues)/"  # https://github.com/owner/repo/pull/12
    rf"|({addresses.REPO})?#"  # #12 or owner/repo#12
    r"|\bGH-)"  # GH-12
    r"([0-9]{1,9})\b"
)
_NUMBERED = re.compile("[#/-][0-9]")  # each reference has this, which is far quicker to look for
_ITEM = rf"(?:(?:PRs?|pull requests?) )?{_REFERENCE.pattern}"  # PR #12
_SEPARATOR = r"(?:[ ,/&+]|and){1,7}"

ONE_ITEM = rf"(?P<references>{_ITEM})"
ITEMS = rf"(?P<references>{_ITEM}(?:{_SEPARATOR}{_ITEM}){{0,50}})"  # #16, #14 and #11


class Reference(NamedTuple):
    repo: str | None  # None: the text's own
    number: int


def references_in(text: str) -> list[Reference]:
    if not _NUMBERED.search(text):
        return []
    return [
        Reference(repo_in_url or named_repo or None, int(number))
        for repo_in_url, named_repo, number in _REFERENCE.findall(text)
    ]
