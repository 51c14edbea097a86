"""Searches a pull request's text for phrases such as "Fixes #12", and gives a `Claim` for each.

Code, quotations and denials are passed over. The phrases themselves are in `relations/wording.py` and
`backports/recognising.py`.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from pullbook.model.items import Item
from pullbook.model.record import Record
from pullbook.text.markdown import without_code_and_quotes
from pullbook.text.references import references_in


class Claim(Record):
    """What a pull request says of another item, not yet checked against the dumps."""

    kind: str  # one of _CUES
    evidence: str
    repo: str | None = None
    number: int | None = None
    sha: str | None = None
    title: str | None = None
    stated: bool = False  # by GitHub, rather than read from the wording
    repeats: str | None = None  # the title that the other item should have. With it, the claim is a guess
    is_marked: bool = False  # the guess comes with words such as "backport" or "[2.x]"
    branch: str | None = None  # that a backport is said to have gone to


class Place(Enum):
    """Where words can stand, as the evidence names it."""

    TITLE = "The title"
    BRANCH = "The branch name"
    DESCRIPTION = "The description"
    COMMIT = "A commit"
    COMMENT = "A comment"


class Phrase(NamedTuple):
    kind: str
    places: tuple[Place, ...]
    example: str
    pattern: str  # its group `references`, `number` or `shas` holds the target


SHA = r"(?P<shas>[0-9a-f]{7,40})\b"
SHAS = r"(?P<shas>[0-9a-f]{7,40}(?:[ ,]{1,2}[0-9a-f]{7,40}){0,50})\b"

# Every phrase of a kind holds one of its cues. Most texts hold none, and need no search.
_CUES = {
    "closes": ("clos", "fix", "resolv"),
    "backport_of": ("back", "cherry", "bp"),
    "reverts": ("revert",),
    "supersedes": ("super", "replace", "obsolete", "reviv", "rebase", "continuation", "resubmission"),
    "superseded_by": ("super", "replaced", "obsoleted", "in favo"),
    "follows": ("follow",),
    "depends_on": ("depend", "based ", "build", "built", "stacked"),
}
_MARKDOWN_LINK = re.compile(r"\[[^\[\]\n]{0,100}\]\((?P<url>https?://[^\s)]{1,300})\)")  # [label](url)
LONGEST_QUOTATION = 120
# What makes "backport #12" a remark about some other backport, if it stands just before.
_ONLY_A_REMARK = re.compile(
    r"(?:n[’']t|\b(?:not|without|should|could|might|after|once|before|needs?|requires?|depends on|blocked by"
    r"|follow[ -]?up (?:to|for)|fix(?:up for|es)?|caused by|broken by|reverts?|instead of))"
    r"(?: (?:a|an|the|to|also|yet))* $",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"(?:n[’']t|\bnot|\bno longer)(?: an?)? $", re.IGNORECASE)
_LONGEST_REMARK = 40
_FLAGS = re.IGNORECASE | re.MULTILINE


def is_by_bot(item: Item) -> bool:
    return (item.author or "").lower() in item.bots


def claims_in(text: str | None, place: Place, item: Item, phrases: Sequence[Phrase]) -> Iterator[Claim]:
    if not text:
        return
    lower = text.lower()
    cued_kinds = {kind for kind, cues in _CUES.items() for cue in cues if cue in lower}
    if not any(phrase.kind in cued_kinds and place in phrase.places for phrase in phrases):
        return
    if place in (Place.DESCRIPTION, Place.COMMENT):
        text = own_words(text, item)
    for phrase in phrases:
        if phrase.kind in cued_kinds and place in phrase.places:
            for found in uses_of(phrase, text):
                yield from claims_of(found, phrase.kind, place, item)


def uses_of(phrase: Phrase, text: str) -> Iterator[re.Match[str]]:
    for found in re.finditer(phrase.pattern, text, _FLAGS):
        before = text[max(0, found.start() - _LONGEST_REMARK) : found.start()]
        is_remark = phrase.kind == "backport_of" and _ONLY_A_REMARK.search(before)
        is_denied = phrase.kind in ("supersedes", "follows", "depends_on") and _DENIAL.search(before)
        if not is_remark and not is_denied:
            yield found


def own_words(description: str, item: Item) -> str:
    """The description without code and quotations, and with each link reduced to its address."""
    if is_by_bot(item):
        # Update bots quote other projects' release notes, whose references are not this project's.
        description, _, _ = description.partition("<details")
    return _MARKDOWN_LINK.sub(r"\g<url>", without_code_and_quotes(description))


def claims_of(found: re.Match[str], kind: str, place: Place, item: Item) -> Iterator[Claim]:
    quotation = " ".join(found[0].lstrip("(.! ").split())[:LONGEST_QUOTATION]
    evidence = f"{place.value} says “{quotation}”"
    groups = found.groupdict()
    if "shas" in groups:
        for sha in groups["shas"].lower().replace(",", " ").split():
            yield Claim(kind, evidence, item.repo, sha=sha)
    elif "number" in groups:
        yield Claim(kind, evidence, item.repo, int(groups["number"]))
    else:
        for repo, number in references_in(groups["references"]):
            yield Claim(kind, evidence, repo or item.repo, number)
