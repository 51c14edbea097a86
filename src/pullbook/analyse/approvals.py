"""Approvals given in words, such as "ACK 1a2b3c4" or "LGTM"."""

import re
from typing import NamedTuple

from pullbook.analyse.claims import without_code_and_quotes

_APPROVAL = re.compile(
    r"""
    ^[ *_]*
    (?: (?:(?:re|ut|t|cr|light|tested|untested|code[ -]?review|code|review)[ -]?){0,3} ACK   # not Concept ACK
      | LGTM | /lgtm | /approve | (?:@?bors:?[ ])? r\+
    )
    (?! [\w'-] | [ ]*\? | [ ]+cancel | [ ]+(?:on[ ])?(?:the[ ])?(?:concept|approach|idea) )
    (?P<rest>.*)
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_WITHDRAWAL = re.compile(
    r"^[ *_]*(?:/(?:lgtm|approve) cancel|(?:@?bors:? )?r-(?!\w)|NACK\b)", re.I | re.MULTILINE
)
_ENCOURAGEMENT = re.compile(r"\b(?:concept|approach)[ -]?ACK\b", re.IGNORECASE)
_HASH = re.compile(r"(?<![\w-])[0-9a-f]{7,40}\b")
_QUOTED_HASH = re.compile(r"`([0-9a-f]{7,40})`")
_CUES = ("ack", "lgtm", "/approve", "r+", "r-")
_LONGEST_ENCOURAGEMENT = 200


class WordedApproval(NamedTuple):
    commit: str | None  # the one that it names


def approval_in(text: str) -> WordedApproval | None:
    found = _APPROVAL.search(_own_words(text))
    if not found:
        return None
    named = _HASH.search(found["rest"])
    return WordedApproval(named[0] if named else None)


def withdraws_approval(text: str) -> bool:
    return bool(_WITHDRAWAL.search(_own_words(text)))


def only_encourages(text: str) -> bool:
    """A short "Concept ACK" that asks nothing gives the author nothing to do."""
    return (
        len(text) <= _LONGEST_ENCOURAGEMENT
        and "?" not in text
        and bool(_ENCOURAGEMENT.search(_own_words(text)))
    )


def _own_words(text: str) -> str:
    lower = text.lower()
    if not any(cue in lower for cue in _CUES):
        return ""
    return without_code_and_quotes(_QUOTED_HASH.sub(r"\1", text))
