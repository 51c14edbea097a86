"""Reads a changelog that people wrote: its sections by version, and what each entry cites.

Markdown, reStructuredText and plain text are read alike, line by line, as a file's name seldom says which it
is and many mix them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.text.references import Reference, references_in

_VERSION = r"""
    (?<![0-9.]) (?P<numbers> [0-9]{1,9} (?:\.[0-9]{1,9})+ )
    (?: [-._~ ]? (?P<stage> alpha|beta|rc|release[ ]candidate|preview|pre|dev|next|post|[abc](?=\.?[0-9]) )
        (?![a-z]) [-. ]? (?P<count> [0-9]{1,3} (?![0-9]) )?
      | - (?P<again> [0-9]{1,2} ) (?![-0-9]) )?
"""
_DATE_AS_VERSION = r"(?P<numbers> [0-9]{4}-[0-9]{2}-[0-9]{2} (?:\.[0-9]{1,3})? )"
_VERSIONS = [re.compile(each, re.VERBOSE | re.IGNORECASE | re.ASCII) for each in (_VERSION, _DATE_AS_VERSION)]
_DOTTED_DATE = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}")
# In the order in which they are released.
_STAGES = ("dev", "alpha a", "beta b", "pre preview next", "rc c candidate", "final", "post")
_RANK = {word: rank for rank, words in enumerate(_STAGES) for word in words.split()}

# What may stand before the version of a heading that is surely a release's: "Version ", "2025-03-01: v".
_USUAL_LEAD = re.compile(
    r"(?:[\W_]|[0-9][-0-9./]{8}[0-9]|version|release[sd]?|note(?:s|worthy)|changes|changelog|what.s|new|in|for|v){0,24}",
    re.IGNORECASE,
)
_NAME_AS_LEAD = re.compile(r"\W*(?:(?:what.s new|changes) in )?[\w@/.-]+(?: version| release)?\W*v?", re.I)
_SENTENCE_GOES_ON = re.compile(r"\.x|,? (?!released|release\b|from|on |final)[a-z]")
_UNRELEASED = re.compile(
    r"\W*(?:unreleased|upcoming|not (?:yet )?released|in development)\b.*"
    r"|\W*(?:v?next|development|dev|main|master|head|trunk)(?: release| version| changes)?\W*(?:\(.*)?",
    re.IGNORECASE,
)

_MARKED_HEADING = re.compile(r" {0,3}(?P<marks>#{1,6}(?![0-9#])|={1,6}(?= )) *(?P<text>.*\w.*)")
_HTML_HEADING = re.compile(r" *<h(?P<level>[1-6])\b[^>]*>(?P<text>.*)", re.IGNORECASE)
_UNDERLINE = re.compile(r"([-=~^*+#`\"'_])\1{2,}")
_BULLET = re.compile(r" ?(?:[-*+•]|[0-9]+\.)\s")
_COMMENT = re.compile(r"<!--.*?-->|^\.\. (?![_|\[]|\S+::)[^\n]*(?:\n +[^\n]*)*", re.DOTALL | re.MULTILINE)

_DEFINITION = re.compile(
    r" {0,3}(?:\[(?P<md>[^\]]+)\]|\.\. _`?(?P<rst>[^:`]+)`?): *<?(?P<url>[^\s>]+)>?(?: +[\"'(].*)?"
)
_LINK = re.compile(
    r"""
      \[ (?P<text>[^\[\]]*) \] (?: \( <?(?P<url>[^\s)>]*+) [^)]*+ \) | \[ (?P<label>[^\[\]]*) \] )?
    | ` (?P<rst_text>[^`<]*) (?: <(?P<rst_url>[^`>]*)> )? `__?
    | \b (?P<word>[^\W_][\w-]{0,40}) _ \b
    """,
    re.VERBOSE,
)
_ROLE = re.compile(r"[:{](?:gh|github)?[-_]?(?:issues?|pr|pull|pull[-_]?request|gh|bug)[:}]`([^`]*)`", re.I)
_IN_WORDS = re.compile(r"\b(?:issue|PR|pull request|GH) ?([0-9]{1,9})\b(?!\.[0-9])", re.IGNORECASE)
_CODE = re.compile(r"``[^`]+``|`[^`]+`|&#[0-9]+;")
_URL = re.compile(r"https?://[^\s<>)\]]+")
_HASH = re.compile(r"\b[0-9a-f]{7,40}\b")


class WrittenVersion(NamedTuple):
    """The same for `v3.1b2` and "3.1.0 beta 2". These sort from old to new."""

    numbers: tuple[int, ...]  # without zeros at the end
    stage: int
    step: int

    @property
    def is_early(self) -> bool:
        return self.stage < _RANK["final"]


class Entry(NamedTuple):
    """An item of a list, or a paragraph."""

    text: str
    citations: dict[Reference, int]  # with the line of each
    commits: list[str]  # whole or abbreviated hashes

    @property
    def is_bare_item(self) -> bool:
        """Whether it is in a list, and cites nothing."""
        return bool(_BULLET.match(self.text)) and not self.citations and not self.commits


@dataclass(eq=False)
class ChangelogSection:
    heading: str
    line: int
    version: WrittenVersion | None  # None: it is called "Unreleased" or the like
    entries: list[Entry] = field(default_factory=list)
    in_comments: set[Reference] = field(default_factory=set)


class _Heading(NamedTuple):
    text: str
    level: int


def version_in(text: str) -> WrittenVersion | None:
    found = _find_version(text)
    if not found:
        return None
    parts = found.groupdict()
    numbers = [int(each) for each in re.findall("[0-9]+", parts["numbers"])]
    while numbers and not numbers[-1]:
        numbers.pop()
    stage = parts.get("stage") or ("post" if parts.get("again") else "final")
    step = parts.get("count") or parts.get("again") or 0
    return WrittenVersion(tuple(numbers), _RANK[stage.lower().split()[-1]], int(step))


def _find_version(text: str) -> re.Match[str] | None:
    """A date is the version only where there is no other."""
    dotted = list(_VERSIONS[0].finditer(text))
    undated = (each for each in dotted if not _DOTTED_DATE.fullmatch(each["numbers"]))
    return next(undated, None) or next(iter(dotted), None) or _VERSIONS[1].search(text)


def read_changelog(text: str) -> list[ChangelogSection]:
    """The sections of releases, in the file's order."""
    comments = {text.count("\n", 0, found.start()): found[0] for found in _COMMENT.finditer(text)}
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = list(_without_code_blocks([line.rstrip() for line in text.replace("\xa0", " ").split("\n")]))
    links = {}
    for at, line in enumerate(lines):
        if found := _DEFINITION.fullmatch(line):
            links[(found["md"] or found["rst"]).lower()] = found["url"]
            lines[at] = ""

    spans = list(_releases(_marked_headings(lines), len(lines)))
    spans = spans or list(_releases(_plain_headings(lines), len(lines)))
    for section, end in spans:
        section.entries = [_entry(lines, each, links) for each in _paragraphs(lines, section.line, end)]
        for at, comment in comments.items():
            if section.line <= at < end:
                section.in_comments.update(references_in(_spelled_plainly(comment, links)))
    return [section for section, _ in spans]


def _without_code_blocks(lines: list[str]) -> Iterator[str]:
    is_code = False
    for before, line in zip(["", *lines], lines, strict=False):
        is_underline = not is_code and len(line) > 3 and _UNDERLINE.fullmatch(line) and before
        if line.lstrip().startswith("```") and "`" not in line.lstrip().lstrip("`") and not is_underline:
            is_code = not is_code
        yield "" if is_code else line


def _marked_headings(lines: list[str]) -> dict[int, _Heading]:
    """By the index of their line. An underline's level is its place in the order of first use."""
    headings = {}
    styles: list[tuple[str, bool]] = []
    for at, (above, line, below) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False)):
        if found := _MARKED_HEADING.fullmatch(line):
            headings[at] = _Heading(found["text"], len(found["marks"]))
        elif found := _HTML_HEADING.fullmatch(line):
            headings[at] = _Heading(found["text"], int(found["level"]))
        elif _UNDERLINE.fullmatch(below) and re.search(r"[^\W_]", line) and not _BULLET.match(line):
            style = below[0], above == below
            if style not in styles:
                styles.append(style)
            headings[at] = _Heading(line, styles.index(style) + 1)
    return headings


def _plain_headings(lines: list[str]) -> dict[int, _Heading]:
    """In a file that marks none, a line at the margin that names a release."""
    headings = {}
    for at, line in enumerate(lines):
        may_have_a_name = not _BULLET.match(line) and (at == 0 or not lines[at - 1])
        if line[:1].strip() and _names_a_release(_words(line), may_have_a_name):
            headings[at] = _Heading(line, 1)
    return headings


def _releases(headings: dict[int, _Heading], end: int) -> Iterator[tuple[ChangelogSection, int]]:
    """Each with the index of the line after it. Some tools give patch releases smaller headings."""
    section, level = None, 0
    for at, heading in headings.items():
        words = _words(heading.text)
        is_release = _names_a_release(words, may_have_a_name=not section or heading.level <= level)
        if section and heading.level > level and not _VERSIONS[0].search(words):
            continue  # "Development" or a date, within a release
        if section and (is_release or heading.level < level):
            yield section, at
            section = None
        if is_release:
            version = (
                None if _UNRELEASED.fullmatch(words) and not _VERSIONS[0].search(words) else version_in(words)
            )
            section, level = ChangelogSection(words, at + 1, version), heading.level
    if section:
        yield section, end


def _words(heading: str) -> str:
    """Without links' addresses, which often name the version before."""
    return " ".join(re.sub(r"\]\([^)]*\)|<[^>]*>(?:`_+)?|[\[\]`*]", " ", heading).split()).strip("#= ")


def _names_a_release(words: str, may_have_a_name: bool) -> bool:
    """With a name, "Widget 3.12" is one. Under another release's heading, "Python 3.12" is none."""
    if _UNRELEASED.fullmatch(words):
        return True
    found = _find_version(words)
    if not found or _SENTENCE_GOES_ON.match(words, found.end()):
        return False
    lead = words[: found.start()]
    return bool(_USUAL_LEAD.fullmatch(lead) or (may_have_a_name and _NAME_AS_LEAD.fullmatch(lead)))


def _paragraphs(lines: list[str], start: int, end: int) -> Iterator[range]:
    starts = [
        at
        for at in range(start, end)
        if at == start or _BULLET.match(lines[at]) or (lines[at][:1].strip() and not lines[at - 1])
    ]
    return map(range, starts, [*starts[1:], end])


def _entry(lines: list[str], span: range, links: dict[str, str]) -> Entry:
    citations: dict[Reference, int] = {}
    commits = []
    for at in span:
        for reference in references_in(_spelled_plainly(lines[at], links)):
            citations.setdefault(reference, at + 1)
        commits += _HASH.findall(lines[at])
    return Entry(" ".join(lines[at].strip() for at in span), citations, commits)


def _spelled_plainly(line: str, links: dict[str, str]) -> str:
    """With each citation as `#12` or an address, and without what only looks like one."""

    def of_role(found: re.Match[str]) -> str:
        targets = re.findall(r"<([^>]*)>", found[1]) or re.split(r"[, ]+", found[1])
        return "".join(f" #{each} " if each.isdecimal() else f" {each} " for each in targets)

    def of_link(found: re.Match[str]) -> str:
        """Its address decides: `[#12](https://elsewhere)` is another tracker's."""
        text = found["text"] or found["rst_text"] or found["word"] or ""
        url = found["url"] or found["rst_url"] or links.get((found["label"] or text).strip().lower())
        if url and url.startswith("http"):
            return f" {url} "
        relative = re.search(r"(?:pull|issues)/([0-9]+)", url or "")
        return f" #{relative[1]} " if relative else f" {text} "

    line = _LINK.sub(of_link, _ROLE.sub(of_role, line.replace("\\#", "#")))
    line = _URL.sub(lambda url: url[0].partition("#")[0], _CODE.sub(" ", line))
    return _IN_WORDS.sub(r"#\1", line)
