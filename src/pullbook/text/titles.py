"""Reads the title of a pull request, or the subject of a commit.

Git, GitHub, bots and conventions put marks around what a change is called: `[2.x] Fix it (#12)`. `FORMS`
lists them all, so that relations, backports, release notes and exclusions take a title apart in the same way.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pullbook.text.references import ITEMS, ONE_ITEM, Reference, references_in
from pullbook.text.versions import is_release_branch


class TitleForm(NamedTuple):
    example: str
    pattern: re.Pattern[str]


FORMS: list[TitleForm] = []


def _form(example: str, pattern: str) -> re.Pattern[str]:
    FORMS.append(TitleForm(example, re.compile(pattern, re.IGNORECASE)))
    return FORMS[-1].pattern


_BACKPORT = r"(?:back[ -]?port|cherry[ -]?pick)"
_BACKPORTING = rf"{_BACKPORT}(?:s|ed|ing)?"
_UNDO = r"(?:revert|reapply|re-?land)"
_SCOPE = r"(?:\([^()]*\))?"  # the "(ui)" of "fix(ui):"

# Numbers
_NUMBERS = _form("Fix it (#12, acme/widget#13)", rf"\({ITEMS}\)$")
BARE_NUMBER = _form("Fix it #12", r" #(?P<number>[0-9]{1,9})$")
_CUT_NUMBER = _form("Fix it (#1…", r" \(?#[0-9]*…$")  # GitHub cuts a long subject to make a title of it

# Backports
_BACKPORT_PREFIX = _form("cherry-pick: Fix it", rf"^(?:\[{_BACKPORT}\b[^\]]*\]:? *|{_BACKPORT}{_SCOPE}: +)")
STARTS_WITH_BACKPORT = _form("Backporting Fix it", rf"^{_BACKPORTING}{_SCOPE}[: ]+")
_SAYS_BACKPORT = _form("Manual backport of a fix", rf"(?<![\w(]){_BACKPORTING}\b")  # but not "ci(backport):"
ONLY_SAYS_BACKPORT = _form(
    "Backport #12 and #13 to 2.x",
    rf"^(?:\[\S+\] )?{_BACKPORT}s?(?: of| PRs?| and|,| #[0-9]+)*(?: (?:to|for) \S+)?$",
)
_TAGS = (
    _form("[2.x] Fix it", r"\[(?P<tag>[^\[\]]+)\][: ]*"),
    _form("(2.x) Fix it", r"^\((?P<tag>[^()]+)\)[: ]*"),
    _form("release/2.x: Fix it", r"^(?P<tag>[^\s:]*[0-9][^\s:]*): +"),
    _form("Fix it (backport #12)", r" ?\((?P<tag>[^()]+)\)$"),
)

# Reverts
_REVERTS = (
    _form('Revert "Fix it"', rf'\brevert{_SCOPE}:? +["“](?P<title>.+)["”]'),
    _form("revert: Fix it", rf"^revert{_SCOPE}: ++(?!{ONE_ITEM})(?P<title>.+)"),
)
SAYS_REVERT = _form("Roll back the fix", rf"^(?:{_UNDO}|undo|back(?:ed)? out|roll ?back)")
_SAYS_PARTLY = _form("Revert part of the fix", r"\b(?:partial(?:ly)?|partly|parts? of|some of|most of)\b")

# Bots
MERGED_BY_BORS = _form("[Merged by Bors] - Fix it", r"^\[Merged by Bors\][ -]*")
_FOR_MACHINES = _form("Fix it [skip ci]", r" ?(?:\[(?:skip ci|ci skip|no ci)\]|skip-checks: ?true)")

# Types and areas, as in Conventional Commits
_TYPE_OR_AREA = _form(
    "fix(ui)!: Fix it",
    r"^(?:\[(?P<bracketed>[^\[\]]{1,40})\][ :-]*"  # [Bug]
    r"|(?P<word>[\w./+-]{1,30}(?:, ?[\w./+-]{1,30}){0,3})"  # fix, or "ci, docs"
    r"(?P<early>!)?(?:\((?P<scope>[^()]{0,60})\))?(?P<late>!)?:(?![:/]) *)",
)

# Wherever another title may be repeated. These are wide, as an excluded title must not slip through.
ANY_QUOTATION = _form(
    'Reapply "Fix i…',  # a subject that was cut has lost its last quote
    rf'\b{_UNDO}(?:s|ed)?{_SCOPE}:? +["“](?P<title>.+…$|.+(?=["”])|.+)',
)
FURTHER_QUOTATION = _form('Revert "Oil it" and "Fix it"', r'(?<=")[^"]+(?=")')
ANY_PREFIX = _form(
    "fixup! Fix it", rf"^(?:\[[^\]]*\]:? *|(?:fixup|squash|amend)! +|(?:{_UNDO}|{_BACKPORTING}){_SCOPE}: +)"
)

_LONGEST_TITLE = 300
_MOST_BRACKETS = 9
FEWEST_TELLING_WORDS = 4  # in a title that identifies a change: many are called "Fix a typo"


class Numbered(NamedTuple):
    title: str
    endings: list[str]  # such as "(#12)", in the order written


class TitleParts(NamedTuple):
    bare: str  # without numbers and marks of a backport: what the original is presumably called
    references: list[Reference]  # those behind it
    is_bracketed: bool  # "(#12)" is how a squash signs itself; a plain "#12" can mean anything
    is_marked: bool  # as a backport, or as meant for a release branch


class Prefixed(NamedTuple):
    prefixes: tuple[str, ...]  # in lower case: types, such as "fix", and areas, such as "musig"
    scope: str  # the "ui" of "fix(ui):"
    is_breaking: bool
    words: str  # all that follows


def split_numbers(title: str) -> Numbered:
    """Takes off the "(#12)" that each squash adds."""
    title = title.strip()
    endings: list[str] = []
    while title.endswith(")") and len(endings) < _MOST_BRACKETS:
        found = _NUMBERS.match(title, title.rfind("("))
        if not found:
            break
        title = title[: found.start()].rstrip()
        endings.insert(0, found[0])
    return Numbered(title, endings)


def without_numbers(title: str) -> str:
    return split_numbers(title).title


def comparable(title: str) -> str:
    """The same for two titles that differ only in numbers, case, spaces, backticks or a full stop."""
    return " ".join(without_numbers(title).casefold().replace("`", "").split()).rstrip(". ")


def read_title(text: str, base: str | None = None) -> TitleParts:
    """`base` is the branch that the pull request is for, whose name may serve as a tag."""
    bare = _CUT_NUMBER.sub("", " ".join(text[:_LONGEST_TITLE].split()))
    references: list[Reference] = []
    is_bracketed, is_marked = True, False
    while True:
        bare, endings = split_numbers(bare)
        references = references_in("".join(endings)) + references
        if found := BARE_NUMBER.search(bare):
            references.insert(0, Reference(None, int(found["number"])))
            is_bracketed = False
        elif found := STARTS_WITH_BACKPORT.match(bare) or _branch_tag(bare, base):
            is_marked = True
        else:
            return TitleParts(bare, references, is_bracketed, is_marked)
        bare = bare[: found.start()] + bare[found.end() :]


def _branch_tag(title: str, base: str | None) -> re.Match[str] | None:
    for pattern in _TAGS:
        for found in pattern.finditer(title):
            tag = found["tag"]
            is_version = is_release_branch(tag) and not tag.isdecimal() and not tag.isalpha()
            if tag == base or is_version or says_backport(tag):
                return found
    return None


def says_backport(text: str | None) -> bool:
    return bool(text and _SAYS_BACKPORT.search(text))


def reverted_title(title: str) -> str | None:
    """The title that a revert repeats, if it starts as one."""
    return next((found["title"] for form in _REVERTS if (found := form.match(title))), None)


def says_partly(title: str) -> bool:
    """In its own words, and not in a title that it quotes."""
    return bool(_SAYS_PARTLY.search(title.partition('"')[0]))


def is_whole_revert(title: str) -> bool:
    """Whether it says that the change is a revert, and not of a part only."""
    prefixed = read_prefixes(title)
    says_revert = "revert" in prefixed.prefixes or SAYS_REVERT.match(prefixed.words)
    return bool(says_revert) and not says_partly(title)


def without_reverted_title(title: str) -> str:
    """What a title says for itself. A revert claims nothing of what the title that it repeats says."""
    for form in _REVERTS:
        title = form.sub("", title)
    return title


def plain_title(title: str | None) -> str:
    """For a reader of release notes: without what was put there by a bot, or for one."""
    title = " ".join(_FOR_MACHINES.sub("", title or "").split())
    for mark in (MERGED_BY_BORS, _BACKPORT_PREFIX):
        title = mark.sub("", title) or title
    return title or "Untitled"


@lru_cache(maxsize=4096)  # each step of composing notes asks again
def read_prefixes(title: str) -> Prefixed:
    prefixes: list[str] = []
    scope, is_breaking = "", False
    while found := _TYPE_OR_AREA.match(title):
        prefixes += re.split(r"[,/] ?| ", (found["word"] or found["bracketed"]).lower())
        scope = scope or (found["scope"] or "").lower()
        is_breaking |= bool(found["early"] or found["late"])
        title = title[found.end() :]
    return Prefixed(tuple(prefixes), scope, is_breaking or title.startswith("BREAKING"), title)
