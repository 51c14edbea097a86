"""Reads the comments that record by hand what GitHub did not: "Fixed by #12", "Backported: 1a2b3c4".

Takes a whole item while it is summarised, and gives claims. They are deductions, so only plain statements by
those who would know are taken.
"""

import re
from collections.abc import Iterator

from pullbook.analyse.relations.phrases import SHA, Claim, Place, claims_of, own_words
from pullbook.model import times
from pullbook.model.items import INSIDERS, Event, Item
from pullbook.text.references import ITEMS

_COMMIT = rf"(?:commit )?(?:https?://[^\s/]+/(?P<repo>[\w.-]+/[\w.-]+)/commit/)?{SHA}"
_FIXED = r"\b(?:fixed|(?:re)?solved|closed|implemented|addressed|done) (?:by|in|with|via|through):? "
_FIXED_BY = [re.compile(_FIXED + target, re.IGNORECASE) for target in (ITEMS, _COMMIT)]
_BACKPORTED = re.compile(
    rf"\b(?:back-?ported|cherry-?picked)(?: (?:to|into) (?P<branch>[\w./-]+))?"
    rf"(?: (?:in|as|via|with))?:? {_COMMIT}",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_UNSURE = re.compile(
    r"n[’']t\b|\?(?:\s|$)|\b(?:not|never|part(?:s|ly|ial|ially)?|mostly|some|if|may(?:be)?|might|perhaps"
    r"|possibly|probably|likely|would|could|will|thought|but|except)\b",
    re.IGNORECASE,
)
_CLOSED_WITHIN = times.DAY  # of the comment. An earlier "fixed" evidently did not settle it


def comment_claims(item: Item) -> tuple[Claim, ...]:
    """An issue's are of the kind `fixed_by`, and a pull request's of the kind `backported_as`."""
    comments = [event for event in item.timeline if event.kind == "commented" and event.body]
    if item.type == "pull":
        return tuple(claim for each in comments for claim in _backports_in(each, item))
    if item.state != "closed" or not item.closed_at:
        return ()
    closers = [event.actor for event in item.timeline if event.kind == "closed"][-1:]
    for comment in reversed(comments):
        would_know = comment.association in INSIDERS or comment.actor in closers
        is_timely = comment.at and times.seconds(comment.at) >= times.seconds(item.closed_at) - _CLOSED_WITHIN
        if would_know and is_timely and (found := tuple(_fixes_in(comment, item))):
            return found
    return ()


def _fixes_in(comment: Event, item: Item) -> Iterator[Claim]:
    for pattern in _FIXED_BY:
        for found in _statements(pattern, comment, item):
            yield from claims_of(found, "fixed_by", Place.COMMENT, item)


def _backports_in(comment: Event, item: Item) -> Iterator[Claim]:
    if comment.association in INSIDERS:
        for found in _statements(_BACKPORTED, comment, item):
            for claim in claims_of(found, "backported_as", Place.COMMENT, item):
                claim.branch = found["branch"]
                yield claim


def _statements(pattern: re.Pattern[str], comment: Event, item: Item) -> Iterator[re.Match[str]]:
    words = own_words(comment.body or "", item)
    for sentence in _SENTENCE_END.split(words) if pattern.search(words) else ():
        for found in pattern.finditer(sentence):
            repo = found.groupdict().get("repo") or item.repo or ""
            if repo.lower() == (item.repo or "").lower() and not _UNSURE.search(sentence):
                yield found
