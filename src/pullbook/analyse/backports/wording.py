"""The ways in which a backport repeats its original's title, or lists its originals."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.text.references import ITEMS, Reference, references_in
from pullbook.text.versions import is_release_branch

_LONGEST_TITLE = 300

_BACKPORT = r"(?:back[ -]?port(?:s|ed|ing)?|cherry[ -]?pick(?:s|ed|ing)?)"
_SAYS_BACKPORT = re.compile(rf"(?<![\w(]){_BACKPORT}\b", re.IGNORECASE)  # but not "ci(backport): ..."
_LEADING_WORD = re.compile(rf"{_BACKPORT}(?:\([^()]*\))?[: ]+", re.IGNORECASE)  # backport: Fix it
_TAGS = (
    re.compile(r"\[(?P<tag>[^\[\]]+)\][: ]*"),  # [2.x] Fix it
    re.compile(r"^\((?P<tag>[^()]+)\)[: ]*"),  # (2.x) Fix it
    re.compile(r"^(?P<tag>[^\s:]*[0-9][^\s:]*): +"),  # release/2.x: Fix it
    re.compile(r" ?\((?P<tag>[^()]+)\)$"),  # Fix it (backport #12)
)
_TRAILING_NUMBERS = re.compile(rf" ?\({ITEMS}\)$| (?P<bare>#[0-9]{{1,9}})$")  # Fix it (#12) or Fix it #12
_CUT_NUMBER = re.compile(r" \(?#[0-9]*…$")  # GitHub cuts a long subject when it makes a title of it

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


class Title(NamedTuple):
    bare: str  # what the original is presumably called
    references: list[Reference]  # those behind it
    is_bracketed: bool  # "(#12)" is how a squash signs itself; a plain "#12" can mean anything
    is_marked: bool  # as a backport, or as meant for a release branch


def read_title(text: str, base: str | None = None) -> Title:
    bare = _CUT_NUMBER.sub("", " ".join(text[:_LONGEST_TITLE].split()))
    references: list[Reference] = []
    is_bracketed, is_marked = True, False
    while True:
        if found := _TRAILING_NUMBERS.search(bare):
            references = references_in(found[0]) + references
            is_bracketed = is_bracketed and not found["bare"]
        elif found := _LEADING_WORD.match(bare) or _branch_tag(bare, base):
            is_marked = True
        else:
            return Title(bare, references, is_bracketed, is_marked)
        bare = (bare[: found.start()] + bare[found.end() :]).strip()


def says_backport(text: str | None) -> bool:
    return bool(text and _SAYS_BACKPORT.search(text))


def listed_originals(description: str, is_announced: bool) -> Iterator[tuple[str, Title]]:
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
            title = Title("", references_in(named["references"]), is_bracketed=True, is_marked=is_marked)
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
        return not references_in(line) or bool(_LEADING_WORD.match(line) and not line.endswith(":"))
    return is_announced and bool(_ANNOUNCES_CONTENTS.search(line))


def _branch_tag(title: str, base: str | None) -> re.Match[str] | None:
    for pattern in _TAGS:
        for found in pattern.finditer(title):
            tag = found["tag"]
            is_version = is_release_branch(tag) and not tag.isdecimal() and not tag.isalpha()
            if tag == base or is_version or says_backport(tag):
                return found
    return None
