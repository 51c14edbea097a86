"""What a pull request's own words say about other items: closes, backport of, reverts, supersedes, ..."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from pullbook.analyse.backports.wording import Title, listed_originals, read_title, says_backport
from pullbook.model.items import Item
from pullbook.model.record import Record
from pullbook.text.references import ITEMS, ONE_ITEM, Reference, references_in
from pullbook.text.versions import is_release_branch


class Claim(Record):
    kind: str  # one of _CUES
    evidence: str
    repo: str | None = None
    number: int | None = None
    sha: str | None = None
    title: str | None = None
    stated: bool = False  # by GitHub, rather than read from the wording
    repeats: str | None = None  # the title that the other item should have. With it, the claim is a guess
    is_marked: bool = False  # the guess comes with words such as "backport" or "[2.x]"


class _Place(Enum):
    """Where words can stand, as the evidence names it."""

    TITLE = "The title"
    BRANCH = "The branch name"
    DESCRIPTION = "The description"
    COMMIT = "A commit"
    COMMENT = "A comment"


class _Phrase(NamedTuple):
    kind: str
    places: tuple[_Place, ...]
    example: str
    pattern: str  # its group `references`, `number` or `shas` holds the target


_SHA = r"(?P<shas>[0-9a-f]{7,40})\b"
_SHAS = r"(?P<shas>[0-9a-f]{7,40}(?:[ ,]{1,2}[0-9a-f]{7,40}){0,50})\b"

_PHRASES = (
    _Phrase(
        kind="closes",
        places=(_Place.DESCRIPTION, _Place.COMMIT),
        example="Fixes #12",  # GitHub does not act on "fixes PR #12"
        pattern=rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?!PRs? |pull requests? ){ONE_ITEM}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Backport of pull request #12",
        pattern=rf"\b(?:back[ -]?ports?|backporting|backported from)(?: of| for)?:?\s+{ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.TITLE,),
        example="[PR #12/1a2b3c4 backport]",
        pattern=rf"\[{ONE_ITEM}(?:/[0-9a-f]+)? backport\]",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.DESCRIPTION,),
        example="Automated backport to 2.x, triggered by a label in #12",
        pattern=rf"\bbackport to .{{0,80}}triggered by a label in {ONE_ITEM}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Cherry-pick of #12",
        pattern=rf"\bcherry[ -]?picks?(?: of|ed from|ed|ing)?:? {ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.DESCRIPTION,),
        example="Backport 1a2b3c4 from #12",
        pattern=rf"\bbackport [0-9a-f]{{7,40}} from {ITEMS}",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.BRANCH,),
        example="backport-12-to-2.x",
        pattern=r"\b(?:backport|cherry-pick)[-/](?:[\w.]+/)?(?:pr-)?(?P<number>[0-9]{1,9})(?:-to-\S*|$)",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.BRANCH,),
        example="auto-backport-of-pr-12-on-2.x",
        pattern=r"\b(?:backports?|bp)[-/](?:\S*[-/])?pr-(?P<number>[0-9]{1,9})(?:-on-\S*|$)",
    ),
    _Phrase(
        kind="backport_of",
        places=(_Place.DESCRIPTION,),
        example="Backport 1a2b3c4 5d6e7f8",
        pattern=rf"^backport(?: of)?:? {_SHAS}",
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
        pattern=rf"(?:^|\bthis (?:PR |pull request )?)reverts?:? {ITEMS}",
    ),
    _Phrase(
        kind="reverts",
        places=(_Place.DESCRIPTION, _Place.COMMIT),
        example="This reverts commit 1a2b3c4",
        pattern=rf"\bthis reverts (?:commit )?{_SHA}",
    ),
    _Phrase(
        kind="supersedes",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Supersedes #12",
        pattern=rf"\b(?:super[sc]ed(?:es|ing)|replaces|obsoletes|revives|replacement (?:for|of)"
        rf"|(?:revival|rebase|rebased version|continuation|resubmission) of):? {ITEMS}",
    ),
    _Phrase(
        kind="superseded_by",
        places=(_Place.DESCRIPTION, _Place.COMMENT),
        example="Closing in favour of #12",
        pattern=r"(?:^|[.!] |\b(?:this (?:PR )?(?:is|was|has been)"
        r"|clos(?:e|ed|ing)(?: this)?(?: PR| one)?,?(?: as)?) )"
        rf"(?:now )?(?:(?:super[sc]eded|replaced|obsoleted) by|in favou?r of):? {ONE_ITEM}(?![^.\n]*\?)",
    ),
    _Phrase(
        kind="follows",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Follow-up to #12",
        pattern=rf"\bfollow(?:s|ing)?[ -]?ups?(?: PR)?(?: (?:to|of|for|on|from))?:? {ITEMS}",
    ),
    _Phrase(
        kind="depends_on",
        places=(_Place.TITLE, _Place.DESCRIPTION),
        example="Depends on #12",
        pattern=rf"\b(?:depends|dependent|based|builds|built|stacked) (?:up)?on(?: top of)?:? {ITEMS}",
    ),
)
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
# What makes "backport #12" a remark about some other backport, if it stands just before.
_ONLY_A_REMARK = re.compile(
    r"(?:n[’']t|\b(?:not|without|should|could|might|after|once|before|needs?|requires?|depends on|blocked by"
    r"|follow[ -]?up (?:to|for)|fix(?:up for|es)?|caused by|broken by|reverts?|instead of))"
    r"(?: (?:a|an|the|to|also|yet))* $",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"(?:n[’']t|\bnot|\bno longer)(?: an?)? $", re.IGNORECASE)
_LONGEST_REMARK = 40
_QUOTED_TITLE = re.compile(r"""\brevert:? ["“](?P<title>.+)["”]""", re.IGNORECASE)
_ORIGINAL_TRAILER = re.compile(
    rf"^(?:PR-URL|Github-Pull|Original PR): *{ONE_ITEM}", re.IGNORECASE | re.MULTILINE
)


def claims(item: Item) -> list[Claim]:
    if item.type != "pull":
        return []
    found = [
        Claim("closes", "GitHub links them", ref.repo, ref.number, title=ref.title, stated=True)
        for ref in item.closes or ()
    ]
    # A revert repeats the title and the branch name of what it takes back, and claims none of that.
    found += _claims_in(_QUOTED_TITLE.sub("", item.title or ""), _Place.TITLE, item)
    if not (item.head or "").startswith("revert-"):
        found += _claims_in(item.head, _Place.BRANCH, item)
    found += _claims_in(item.body, _Place.DESCRIPTION, item)
    for event in item.timeline:
        if event.kind == "committed":
            found += _claims_in(event.message, _Place.COMMIT, item)
        elif event.kind == "commented" and item.state == "closed":
            found += _claims_in(event.body, _Place.COMMENT, item)
    if item.base not in ("main", "master", item.default_branch or "main"):
        found += _backport_guesses(item)
    if quoted := _QUOTED_TITLE.match(read_title(item.title or "", item.base).bare):
        found.append(Claim("reverts", "The title quotes the other's", item.repo, repeats=quoted["title"]))
    return found


def backported_by_subject(subject: str) -> list[Reference]:
    """What a commit says that it backports, since a squash keeps the title of its pull request."""
    phrases = [each for each in _PHRASES if each.kind == "backport_of" and _Place.TITLE in each.places]
    return [
        reference
        for phrase in phrases
        for found in _uses_of(phrase, _QUOTED_TITLE.sub("", subject))
        for reference in references_in(found["references"])
    ]


def _backport_guesses(pull: Item) -> Iterator[Claim]:
    """What would name an original if this is a backport. The relations check each against the dumps."""
    title = read_title(pull.title or "", pull.base)
    is_revert = bool(_QUOTED_TITLE.match(title.bare))
    is_announced = says_backport(pull.title) and not is_revert
    is_for_release = is_release_branch(pull.base or "")
    description = _own_words(pull.body or "", pull)

    if (pull.base or is_announced) and not is_revert:
        for line, listed in listed_originals(description, is_announced):
            if listed.is_marked or (is_for_release and listed.bare and listed.references):
                yield from _guesses(listed, f"The description lists “{line[:_LONGEST_QUOTATION]}”", pull)
    if title.is_marked or is_announced:
        yield from _named_by_trailers(description, _Place.DESCRIPTION, pull)
        for event in pull.timeline:
            if event.kind == "committed" and event.message:
                yield from _named_by_commit(event.message, pull)
    # An update bot sends the same change to each branch, and none is the original.
    if title.is_marked or (is_for_release and (title.references or not _is_by_bot(pull))):
        numbers = ", ".join(f"#{reference.number}" for reference in title.references)
        evidence = f"The title ends with {numbers}" if numbers else "Inferred from the same title"
        yield from _guesses(title, evidence, pull)


def _named_by_commit(message: str, pull: Item) -> Iterator[Claim]:
    yield from _named_by_trailers(message, _Place.COMMIT, pull)
    subject = message.partition("\n")[0]
    if (named := read_title(subject)).references:
        yield from _guesses(named, f"A commit is called “{subject[:_LONGEST_QUOTATION]}”", pull)


def _named_by_trailers(text: str, place: _Place, pull: Item) -> Iterator[Claim]:
    for trailer in _ORIGINAL_TRAILER.finditer(text):
        yield from _claims_of(trailer, "backport_of", place, pull)


def _guesses(title: Title, evidence: str, pull: Item) -> Iterator[Claim]:
    guess = partial(Claim, "backport_of", evidence, repeats=title.bare)
    for repo, number in title.references:
        yield guess(repo or pull.repo, number, is_marked=title.is_marked and title.is_bracketed)
    if not title.references:
        yield guess(pull.repo, is_marked=title.is_marked)


def _is_by_bot(item: Item) -> bool:
    return (item.author or "").lower() in item.bots


def _claims_in(text: str | None, place: _Place, item: Item) -> Iterator[Claim]:
    if not text:
        return
    lower = text.lower()
    cued_kinds = {kind for kind, cues in _CUES.items() for cue in cues if cue in lower}
    if not any(phrase.kind in cued_kinds and place in phrase.places for phrase in _PHRASES):
        return
    if place in (_Place.DESCRIPTION, _Place.COMMENT):
        text = _own_words(text, item)
    for phrase in _PHRASES:
        if phrase.kind in cued_kinds and place in phrase.places:
            for found in _uses_of(phrase, text):
                yield from _claims_of(found, phrase.kind, place, item)


def _uses_of(phrase: _Phrase, text: str) -> Iterator[re.Match[str]]:
    for found in re.finditer(phrase.pattern, text, re.IGNORECASE | re.MULTILINE):
        before = text[max(0, found.start() - _LONGEST_REMARK) : found.start()]
        is_remark = phrase.kind == "backport_of" and _ONLY_A_REMARK.search(before)
        is_denied = phrase.kind in ("supersedes", "follows", "depends_on") and _DENIAL.search(before)
        if not is_remark and not is_denied:
            yield found


def without_code_and_quotes(markdown: str) -> str:
    return _NOT_OWN_WORDS.sub(" ", markdown)


def _own_words(description: str, item: Item) -> str:
    """The description without code and quotations, and with each link reduced to its address."""
    if _is_by_bot(item):
        # Update bots quote other projects' release notes, whose references are not this project's.
        description, _, _ = description.partition("<details")
    return _MARKDOWN_LINK.sub(r"\g<url>", without_code_and_quotes(description))


def _claims_of(found: re.Match[str], kind: str, place: _Place, item: Item) -> Iterator[Claim]:
    quotation = " ".join(found[0].lstrip("(.! ").split())[:_LONGEST_QUOTATION]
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
