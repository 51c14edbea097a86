"""Reads what a comment's words do: approve ("ACK 1a2b3c4", "LGTM"), object, call others in, thank or promise.

Many projects review in plain comments, so GitHub's own verdicts alone would show their work as unreviewed.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pullbook.model.addresses import same_account
from pullbook.text.markdown import without_code_and_quotes

_APPROVAL = re.compile(
    r"""
    (?: ^[ *_]* (?: (?:(?:re|ut|t|cr|light|tested|untested|code[ -]?review|code|review)[ -]?){0,3} ACK
                  | LGTM | /lgtm | /approve | (?:@?bors:?[ ])? r\+ )
      | (?<![\w/"“'-]) (?: (?:re-?)?(?:ut|t|cr)?(?-i:ACK) | LGTM )          # Looks fine, ACK
    )
    (?! [\w'"”/-] | [ ]*\? | [ ]+cancel | [ ]+(?:on[ ])?(?:the[ ])?(?:concept|approach|idea) )
    (?P<rest>.*)
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# In the words before it, these make it talk of an approval, or a part of one: "happy to ACK", "Concept ACK".
_NOT_GIVEN = re.compile(
    r"""
    \b(?: concept\w* | approach | no | not | cannot | if | once | when | until | before
        | will | would | almost | mostly | otherwise | needs? | \w+n['’]t | \w+['’](?:ll|d) )\b
    | (?: \b(?:to|an?|the|my|your|his|her|their|for|of|with|can|could|please|and|or|author|owner)
      | ['’]s | @[\w-]+ ) [ *_]*$
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_OBJECTION = re.compile(
    r"(?:^|[.!,] )[ *_]*(?:(?:concept|approach|strong|weak|soft|mild)[ -])*NACK\b(?! *\?)",
    re.I | re.MULTILINE,
)
_WITHDRAWAL = re.compile(r"^[ *_]*(?:/(?:lgtm|approve) cancel|(?:@?bors:? )?r-(?!\w))", re.I | re.MULTILINE)
_MENTION = re.compile(r"(?<![\w/@])@([A-Za-z0-9][\w-]*(?:/[\w-]+)?)")
_SPOKEN_OF = re.compile(r"@[\w-]+ ?['’]s\b|\bthanks?(?: you)?,? @[\w-]+", re.IGNORECASE)  # not spoken to
_CALL = re.compile(
    r"\?|\b(?:cc|ping\w*|PTAL|please|mind|for (?:\w+ ){0,2}(?:review|feedback|sign-?off)|a look)\b|^[\W\s]*$",
    re.IGNORECASE,
)
_THANKS = re.compile(
    r"\b(?:thanks?|thx|ok(?:ay)?|agreed?|makes sense|fair enough|sounds good|I see|nice|great)\b",
    re.IGNORECASE,
)
_POINT = re.compile(
    r"\?|\b(?:please|could|can|should|would|needs?|must|but|however|nits?|suggest\w*|comments?|few)\b", re.I
)
_REQUEST = re.compile(r"\b(?:please|(?:can|could|would) you|needs?|must|rebase|squash)\b", re.IGNORECASE)
_ENCOURAGEMENT = re.compile(r"\b(?:concept|approach)[ -]?ACK\b", re.IGNORECASE)
_PROMISE = re.compile(
    r"\b(?:I|we)(?:['’]ll| will| am going to|['’](?:m|re) (?:going to|working on))\b|\blet me (?!know)"
    r"|(?:^|[.,!] )will \w+",
    re.IGNORECASE | re.MULTILINE,
)
_PROMISE_TO_REVIEW = re.compile(r"\b(?:I['’]ll|will) (?:\w+ ){0,4}(?:look|review|test)\b", re.IGNORECASE)
_DELIVERY = re.compile(
    r"\?|\b(?:done|fixed|addressed|updated|pushed|rebased|added|changed|removed|ready|if|once|unless|wait|leave"
    r"|follow.?up|separate|another PR)\b",
    re.IGNORECASE,
)
# "WIP: radar", "[draft] Radar" or "Radar (do not merge)", but not "Draft a guide".
_UNFINISHED = re.compile(
    r"^\W*(?:WIP\b|(?:draft|do.?n.t merge)[]):])|[\[(](?:WIP|draft|do.?n.t merge)[])]", re.IGNORECASE
)
_HASH = re.compile(r"(?<![\w-])[0-9a-f]{7,40}\b")
_QUOTED_HASH = re.compile(r"`([0-9a-f]{7,40})`")
_CUES = ("ack", "lgtm", "/approve", "r+", "r-")
_SHORT_TEXT = 200


class WordedApproval(NamedTuple):
    commit: str | None  # the one that it names


@lru_cache(maxsize=1000)  # the summary, the acts and the page each ask about an item's comments
def approval_in(text: str) -> WordedApproval | None:
    """A comment that also objects gives none."""
    own = _own_words(text)
    if _OBJECTION.search(own):
        return None
    for found in _APPROVAL.finditer(own):
        words_before = _SENTENCE_END.split(own[max(found.start() - _SHORT_TEXT, 0) : found.start()])[-1]
        is_question = bool(words_before) and bool(re.match(r"[^.!]*\?", found["rest"]))
        if not is_question and not _NOT_GIVEN.search(words_before):
            named = _HASH.search(found["rest"])
            return WordedApproval(named[0] if named else None)
    return None


def objects(text: str) -> bool:
    return bool(_OBJECTION.search(_own_words(text)))


def called_in(text: str, author: str | None) -> list[str]:
    """Whom a short "cc @ana" or "@ben could you look?" asks. Nobody, if it speaks to the author too."""
    own = _short_words(text)
    named = list(dict.fromkeys(_MENTION.findall(_SPOKEN_OF.sub("", own))))
    is_to_author = any(same_account(login, author) for login in _MENTION.findall(own))
    return named if named and not is_to_author and _CALL.search(_MENTION.sub("", own)) else []


def asks_nothing_of(author: str | None, text: str) -> bool:
    """Bare thanks or assent, a promise to review, or a remark that is addressed to somebody else."""
    own = _short_words(text)
    if _THANKS.search(own) and len(own) <= _SHORT_TEXT // 2 and not _POINT.search(own):
        return True
    if _PROMISE_TO_REVIEW.search(own) and not _POINT.search(own):
        return True
    return bool(_MENTION.match(text)) and not any(same_account(x, author) for x in _MENTION.findall(text))


def withdraws_approval(text: str) -> bool:
    return bool(_WITHDRAWAL.search(_own_words(text)))


def only_encourages(text: str) -> bool:
    """A "Concept ACK" that asks nothing gives the author nothing to do."""
    return bool(_ENCOURAGEMENT.search(_own_words(text))) and not raises_a_point(text)


def only_promises(text: str) -> bool:
    """An "I'll fix that" that reports nothing done and asks nothing leaves the move with its writer."""
    own = without_code_and_quotes(text)
    return bool(_PROMISE.search(own)) and not _DELIVERY.search(own)


def raises_a_point(text: str) -> bool:
    return bool(_POINT.search(without_code_and_quotes(text)))


def makes_a_request(text: str) -> bool:
    return bool(_REQUEST.search(without_code_and_quotes(text)))


def marks_unfinished(title: str) -> bool:
    return bool(_UNFINISHED.search(title))


def _short_words(text: str) -> str:
    """Empty if it is long, as a long comment does more than one thing."""
    own = without_code_and_quotes(text).strip() if len(text) < 5 * _SHORT_TEXT else ""
    return own if len(own) <= _SHORT_TEXT else ""


@lru_cache(maxsize=1000)
def _own_words(text: str) -> str:
    lower = text.lower()
    if not any(cue in lower for cue in _CUES):
        return ""
    return without_code_and_quotes(_QUOTED_HASH.sub(r"\1", text))
