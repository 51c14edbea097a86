"""Reads what a comment's words do: approve ("ACK 1a2b3c4", "LGTM"), take that back, encourage or promise.

Many projects review in plain comments, so GitHub's own verdicts alone would show their work as unreviewed.
"""

import re
from typing import NamedTuple

from pullbook.text.markdown import without_code_and_quotes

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
_PROMISE = re.compile(
    r"\b(?:I|we)(?:['’]ll| will| am going to|['’]m going to)\b|^will (?:do|fix|try)\b", re.IGNORECASE
)
_DELIVERY = re.compile(
    r"\?|\b(?:done|fixed|addressed|updated|pushed|rebased|added|changed|removed|ready|if|once|unless|wait|leave"
    r"|follow.?up|separate|another PR)\b",
    re.IGNORECASE,
)
_HASH = re.compile(r"(?<![\w-])[0-9a-f]{7,40}\b")
_QUOTED_HASH = re.compile(r"`([0-9a-f]{7,40})`")
_CUES = ("ack", "lgtm", "/approve", "r+", "r-")
_SHORT_TEXT = 200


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
    return len(text) <= _SHORT_TEXT and "?" not in text and bool(_ENCOURAGEMENT.search(_own_words(text)))


def only_promises(text: str) -> bool:
    """A short "I'll fix that" that reports nothing done and asks nothing leaves the move with its writer."""
    own = without_code_and_quotes(text).strip() if len(text) < 5 * _SHORT_TEXT else ""
    return len(own) <= _SHORT_TEXT and bool(_PROMISE.search(own)) and not _DELIVERY.search(own)


def _own_words(text: str) -> str:
    lower = text.lower()
    if not any(cue in lower for cue in _CUES):
        return ""
    return without_code_and_quotes(_QUOTED_HASH.sub(r"\1", text))
