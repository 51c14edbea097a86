"""What a pull request's own words say about other items: closes, backport of, reverts."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from pullbook.model import addresses
from pullbook.model.items import Item
from pullbook.model.record import Record


class Claim(Record):
    kind: str  # closes, backport_of or reverts
    evidence: str
    repo: str | None = None
    number: int | None = None
    sha: str | None = None
    title: str | None = None
    stated: bool = False  # by GitHub, rather than read from the wording


class _Place(Enum):
    """Where words can stand, as the evidence names it."""

    TITLE = "The title"
    BRANCH = "The branch name"
    DESCRIPTION = "The description"
    COMMIT = "A commit"


class _Phrase(NamedTuple):
    kind: str
    places: tuple[_Place, ...]
    example: str
    pattern: str  # its group `references`, `number` or `sha` holds the target


# The groups have no names, so that a pattern can hold several references.
_REFERENCE = re.compile(
    rf"(?:https?://[\w.-]+/({addresses.REPO})/(?:pull|issues)/"  # https://github.com/owner/repo/pull/12
    rf"|({addresses.REPO})?#"  # #12 or owner/repo#12
    r"|\bGH-)"  # GH-12
    r"([0-9]{1,9})\b"
)
_ITEM = rf"(?:(?:PRs?|pull requests?) )?{_REFERENCE.pattern}"  # PR #12
_SEPARATOR = r"(?:[ ,/&+]|and){1,7}"
_ONE_ITEM = rf"(?P<references>{_ITEM})"
_ITEMS = rf"(?P<references>{_ITEM}(?:{_SEPARATOR}{_ITEM}){{0,50}})"  # #16, #14 and #11
_SHA = r"(?P<sha>[0-9a-f]{7,40})\b"

_PHRASES = (
    _Phrase(
        kind="closes",
        places=(_Place.DESCRIPTION, _Place.COMMIT),
        example="Fixes #12",
        pattern=rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +{_ONE_ITEM}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Backport of pull request #12",
        pattern=rf"\b(?:back[ -]?ports?|backporting|backported from)(?: of)?:?\s+{_ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Cherry-pick of #12",
        pattern=rf"\bcherry[ -]?picks?(?: of|ed from)?:? {_ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.DESCRIPTION,),
        example="Backport 1a2b3c4 from #12",
        pattern=rf"\bbackport [0-9a-f]{{7,40}} from {_ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.BRANCH,),
        example="backport-12-to-2.x",
        pattern=r"\bbackport[-/](?:[\w.]+/)?(?:pr-)?(?P<number>[0-9]{1,9})(?:-to-|$)",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.DESCRIPTION, _Place.COMMIT),
        example="(cherry picked from commit 1a2b3c4)",
        pattern=rf"\(cherry[ -]picked from commit {_SHA}",
    ),
    _Phrase(
        kind="reverts",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Reverts owner/repo#12",  # but not "We could revert #12"
        pattern=rf"(?:^|\bthis (?:PR |pull request )?)reverts?:? {_ITEMS}",
    ),
    _Phrase(
        kind="reverts",
        places=(_Place.DESCRIPTION, _Place.COMMIT),
        example="This reverts commit 1a2b3c4",
        pattern=rf"\bthis reverts (?:commit )?{_SHA}",
    ),
)
# Every phrase of a kind holds one of its cues. Most texts hold none, and need no search.
_CUES = {"closes": ("clos", "fix", "resolv"), "backport_of": ("back", "cherry"), "reverts": ("revert",)}
_NOT_OWN_WORDS = re.compile(
    r"""
      ^[ ]* (?P<fence>```|~~~) .*? (?: ^[ ]*(?P=fence) | \Z )   # a block of code
    | `[^`\n]*`                                                 # a code span
    | <!-- .*? (?: --> | \Z )                                   # a template's hidden advice
    | ^[ ]* > [^\n]*                                            # a quoted line
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]\n]{0,100}\]\((?P<url>https?://[^\s)]{1,300})\)")  # [label](url)
_LONGEST_QUOTATION = 120


def claims(item: Item) -> list[Claim]:
    if item.type != "pull":
        return []
    found = [
        Claim("closes", "GitHub links them", ref.repo, ref.number, title=ref.title, stated=True)
        for ref in item.closes or ()
    ]
    found += _claims_in(item.title, _Place.TITLE, item)
    found += _claims_in(item.head, _Place.BRANCH, item)
    found += _claims_in(item.body, _Place.DESCRIPTION, item)
    for event in item.timeline:
        if event.kind == "committed":
            found += _claims_in(event.message, _Place.COMMIT, item)
    return found


def _claims_in(text: str | None, place: _Place, item: Item) -> Iterator[Claim]:
    if not text:
        return
    lower = text.lower()
    cued_kinds = {kind for kind, cues in _CUES.items() for cue in cues if cue in lower}
    if not cued_kinds:
        return
    if place is _Place.DESCRIPTION:
        text = _own_words(text, item)
    for phrase in _PHRASES:
        if phrase.kind in cued_kinds and place in phrase.places:
            for found in re.finditer(phrase.pattern, text, re.IGNORECASE | re.MULTILINE):
                yield from _claims_of(found, phrase.kind, place, item)


def without_code_and_quotes(markdown: str) -> str:
    return _NOT_OWN_WORDS.sub(" ", markdown)


def _own_words(description: str, item: Item) -> str:
    """The description without code and quotations, and with each link reduced to its address."""
    if (item.author or "").lower() in item.bots:
        # Update bots quote other projects' release notes, whose references are not this project's.
        description, _, _ = description.partition("<details")
    return _MARKDOWN_LINK.sub(r"\g<url>", without_code_and_quotes(description))


def _claims_of(found: re.Match[str], kind: str, place: _Place, item: Item) -> Iterator[Claim]:
    quotation = " ".join(found[0].lstrip("(").split())[:_LONGEST_QUOTATION]
    evidence = f"{place.value} says “{quotation}”"
    groups = found.groupdict()
    if "sha" in groups:
        yield Claim(kind, evidence, item.repo, sha=groups["sha"].lower())
    elif "number" in groups:
        yield Claim(kind, evidence, item.repo, int(groups["number"]))
    else:
        for repo_in_url, named_repo, number in _REFERENCE.findall(groups["references"]):
            yield Claim(kind, evidence, repo_in_url or named_repo or item.repo, int(number))
