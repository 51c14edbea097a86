"""Reads how a backport names its originals: in its title, branch name, description or commits.

A phrase such as "Backport of #12" gives a claim. A repeated title or a list of numbers gives only a guess,
which `originals` checks against the dumps.
"""

import re
from collections.abc import Iterator
from functools import partial

from pullbook.analyse.relations.phrases import (
    LONGEST_QUOTATION,
    SHA,
    SHAS,
    Claim,
    Phrase,
    Place,
    claims_of,
    is_by_bot,
    own_words,
    uses_of,
)
from pullbook.model.items import Item
from pullbook.text import titles
from pullbook.text.references import ITEMS, NUMBERED, ONE_ITEM, Reference, references_in
from pullbook.text.titles import TitleParts, read_title, says_backport
from pullbook.text.versions import is_release_branch

BACKPORT_PHRASES = (
    Phrase(
        kind="backport_of",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Backport of pull request #12",
        pattern=rf"\b(?:back[ -]?ports?|backporting|backported from)(?: of| for)?:?\s+{ITEMS}",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.TITLE,),
        example="[PR #12/1a2b3c4 backport]",
        pattern=rf"\[{ONE_ITEM}(?:/[0-9a-f]+)? backport\]",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.DESCRIPTION,),
        example="Automated backport to 2.x, triggered by a label in #12",
        pattern=rf"\bbackport to .{{0,80}}triggered by a label in {ONE_ITEM}",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.TITLE, Place.DESCRIPTION),
        example="Cherry-pick of #12",
        pattern=rf"\bcherry[ -]?picks?(?: of|ed from|ed|ing)?:? {ITEMS}",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.DESCRIPTION,),
        example="Backport 1a2b3c4 from #12",
        pattern=rf"\bbackport [0-9a-f]{{7,40}} from {ITEMS}",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.BRANCH,),
        example="backport-12-to-2.x",
        pattern=r"\b(?:backport|cherry-pick)[-/](?:[\w.]+/)?(?:pr-)?(?P<number>[0-9]{1,9})(?:-to-\S*|$)",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.BRANCH,),
        example="auto-backport-of-pr-12-on-2.x",
        pattern=r"\b(?:backports?|bp)[-/](?:\S*[-/])?pr-(?P<number>[0-9]{1,9})(?:-on-\S*|$)",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.DESCRIPTION,),
        example="Backport 1a2b3c4 5d6e7f8",
        pattern=rf"^backport(?: of)?:? {SHAS}",
    ),
    Phrase(
        kind="backport_of",
        places=(Place.DESCRIPTION, Place.COMMIT),
        example="(cherry picked from commit 1a2b3c4)",
        pattern=rf"\(cherry[ -]picked from commit {SHA}",
    ),
)
_ORIGINAL_TRAILER = re.compile(
    rf"^(?:PR-URL|Github-Pull|Original PR): *{ONE_ITEM}", re.IGNORECASE | re.MULTILINE
)

# Lists of originals in a description
_BULLET = re.compile(r"\s*(?:[-*+]|[0-9]{1,3}[.)]) +(?:\[[xX]\] +)?")
_STARTS_WITH_ITEMS = re.compile(rf"<?{ITEMS}(?:/\w*)?>?(?P<rest>.*)")
_AFTER_A_NAME = re.compile(r"\.?$| ?[,:(–—-]")  # rather than the rest of a sentence
_NOT_TAKEN = re.compile(
    r"^\[ \]|~~|[(:,–—-] ?(?:skipped|dropped|omitted|excluded|not (?:included|backported|needed))\b",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"n[’']t\b|\b(?:not|skip\w*|exclud\w+|except|omit\w*|dropped|left out|todo|later|remain\w*|still"
    r"|depend\w*|block\w*|requires?|needs?|prerequisites?|related|supersed\w+|replaces|other|previous)\b",
    re.IGNORECASE,
)
_ANNOUNCES_CONTENTS = re.compile(
    r"^\W*(?:description|summary|changes|commits|PRs|pull requests)\W*$|\b(?:includ|contain)\w*[^.]*:\W*$",
    re.IGNORECASE,
)


def backported_by_subject(subject: str) -> list[Reference]:
    """What a commit says that it backports, since a squash keeps the title of its pull request."""
    if not NUMBERED.search(subject):
        return []
    phrases = [each for each in BACKPORT_PHRASES if Place.TITLE in each.places]
    return [
        reference
        for phrase in phrases
        for found in uses_of(phrase, titles.without_reverted_title(subject))
        for reference in references_in(found["references"])
    ]


def backport_guesses(pull: Item) -> Iterator[Claim]:
    """What would name an original if this is a backport. The relations check each against the dumps."""
    title = read_title(pull.title or "", pull.base)
    is_revert = bool(titles.reverted_title(title.bare))
    is_announced = says_backport(pull.title) and not is_revert
    is_for_release = is_release_branch(pull.base or "")
    description = own_words(pull.body or "", pull)

    if (pull.base or is_announced) and not is_revert:
        for line, listed in _listed_originals(description, is_announced):
            if listed.is_marked or (is_for_release and listed.bare and listed.references):
                yield from _guesses(listed, f"The description lists “{line[:LONGEST_QUOTATION]}”", pull)
    if title.is_marked or is_announced:
        yield from _named_by_trailers(description, Place.DESCRIPTION, pull)
        for event in pull.timeline:
            if event.kind == "committed" and event.message:
                yield from _named_by_commit(event.message, pull)
    # An update bot sends the same change to each branch, and none is the original.
    if title.is_marked or (is_for_release and (title.references or not is_by_bot(pull))):
        numbers = ", ".join(f"#{reference.number}" for reference in title.references)
        evidence = f"The title ends with {numbers}" if numbers else "Inferred from the same title"
        yield from _guesses(title, evidence, pull)


def _named_by_commit(message: str, pull: Item) -> Iterator[Claim]:
    yield from _named_by_trailers(message, Place.COMMIT, pull)
    subject = message.partition("\n")[0]
    if (named := read_title(subject)).references:
        yield from _guesses(named, f"A commit is called “{subject[:LONGEST_QUOTATION]}”", pull)


def _named_by_trailers(text: str, place: Place, pull: Item) -> Iterator[Claim]:
    for trailer in _ORIGINAL_TRAILER.finditer(text):
        yield from claims_of(trailer, "backport_of", place, pull)


def _guesses(title: TitleParts, evidence: str, pull: Item) -> Iterator[Claim]:
    guess = partial(Claim, "backport_of", evidence, repeats=title.bare)
    for repo, number in title.references:
        yield guess(repo or pull.repo, number, is_marked=title.is_marked and title.is_bracketed)
    if not title.references:
        yield guess(pull.repo, is_marked=title.is_marked)


def _listed_originals(description: str, is_announced: bool) -> Iterator[tuple[str, TitleParts]]:
    """Each line that may list an original, and what it names. `is_announced`: the title says "backport".

    A list that opens the description is marked only by that announcement. A later one needs an introduction.
    """
    is_among_originals, is_marked = True, is_announced
    for whole_line in description.splitlines():
        bullet = _BULLET.match(whole_line)
        line = whole_line[bullet.end() if bullet else 0 :].strip().strip("*")
        if not line or (bullet and _NOT_TAKEN.search(line)):
            continue
        named = _STARTS_WITH_ITEMS.match(line)
        if named and (bullet or _AFTER_A_NAME.match(named["rest"])):
            title = TitleParts("", references_in(named["references"]), is_bracketed=True, is_marked=is_marked)
        elif bullet:
            title = read_title(line)._replace(is_marked=is_marked)
        else:
            if not whole_line.startswith("  "):  # an indented line goes on with its item
                is_among_originals = is_marked = _introduces_originals(line, is_announced)
            continue
        if is_among_originals:
            yield line, title


def _introduces_originals(line: str, is_announced: bool) -> bool:
    if _DENIES.search(line):
        return False
    if says_backport(line):
        # In "Backport of #12, which fixes:" the list is about something else.
        return not references_in(line) or bool(
            titles.STARTS_WITH_BACKPORT.match(line) and not line.endswith(":")
        )
    return is_announced and bool(_ANNOUNCES_CONTENTS.search(line))
