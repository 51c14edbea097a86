"""Undoes what mail and editors do to a link dump's lines: quoting, and cutting them at a width.

A cut that lost no character, as `fold` makes, can be undone. But a line that was exactly as long as the width
looks like one that was cut, so where nothing settles it, both readings are offered.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

from pullbook.errors import Unreadable
from pullbook.read.formats.link_dump.text import SCHEME, WRAPPED, starts_dump, starts_known_line

# What the end of a line is: a real end, a cut in a longer line, or either.
_Ending = Literal["end", "cut", "doubt"]

_QUOTE = re.compile(r"^((?: ?>)+ ?)(?:Title: |.{0,10}URL Explorer)", re.MULTILINE)
# Where the width counted bytes and split a character, the file was read as Windows-1252.
_MISREAD_DOT = "·".encode().decode("cp1252")  # every title has such dots
_LATER_BYTE = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]"
_SPLIT_CHARACTER = re.compile(f"[\xc2-\xf4]{_LATER_BYTE}{{0,2}}\n[> ]*{_LATER_BYTE}")
_FINISHED_LINK = re.compile(  # no more of its URL could follow
    r"(?:#[a-z_-]+[0-9]{8,}"  # a row's anchor
    r"|/[0-9a-f]{40}"  # a whole hash
    r"|#(?P<number>[0-9]+) ?https://\S+/(?P=number)"  # the item that the text names
    r"|^(?:[\w-]+:)?(?P<branch>[\w./-]+)https://\S+/tree/(?P=branch))$"  # the branch that it names
)
_NARROWEST = 60  # below this, the meta tags that are read get cut, and nothing shows where they end
_CUTS_THAT_PROVE_A_FOLD = 8  # fewer could be breaks between words that happen to fall at the width
_MOST_DOUBTS = 30
_MOST_PIECES = 100


class _Margin(NamedTuple):
    width: int
    measure: Callable[[str], int]

    def could_cut(self, line: str, following: str) -> bool:
        if not line or not following:
            return False
        if line.endswith(" "):  # `fold -s` cuts after the last space that fits
            line += following.partition(" ")[0] + " "
        return self.measure(line) >= self.width


def possible_originals(text: str) -> list[str]:
    """What the text may have been before. That is the text itself if it is neither quoted nor cut."""
    if _MISREAD_DOT in text and _SPLIT_CHARACTER.search(text):
        raise Unreadable(WRAPPED)
    lines = _unquoted(text)
    if sum(line.endswith(" ") for line in lines) * 2 > len(lines):  # padded, so the spaces mean nothing
        lines = [line.rstrip() for line in lines]
    margin = _margin_of(lines)
    endings = _endings(lines, margin)
    doubts = [position for position, ending in enumerate(endings) if ending == "doubt"]
    if "cut" not in endings:
        return ["\n".join(lines)]
    if margin.width < _NARROWEST or len(doubts) > _MOST_DOUBTS:
        raise Unreadable(WRAPPED)

    def joined(real_ends: list[int], glue: str = "") -> str:
        return "".join(
            line + ("\n" if ending == "end" or position in real_ends else glue)
            for position, (line, ending) in enumerate(zip(lines, endings, strict=True))
        )

    originals = [joined([]), joined(doubts), *(joined([doubt]) for doubt in doubts)]
    if endings.count("cut") < _CUTS_THAT_PROVE_A_FOLD:
        originals.append(joined([], glue=" "))
    return list(dict.fromkeys(originals))


def _unquoted(text: str) -> list[str]:
    lines = text.split("\n")
    quote = _QUOTE.search(text[:2000])
    if not quote or re.search("^Title: ", text[: quote.start()], re.MULTILINE):
        return lines
    marks = quote[1].rstrip()
    margin = _margin_of([line for line in lines if line.startswith(marks)])
    unquoted: list[str] = []
    for previous, line in pairwise(["", *lines]):
        if line.startswith(marks):
            unquoted.append(line.removeprefix(marks).removeprefix(" "))
        elif not margin.could_cut(previous, line):
            unquoted.append(line)
        elif margin.width < _NARROWEST:
            raise Unreadable(WRAPPED)
        else:  # it was quoted first, and cut after
            unquoted[-1] += line
    return unquoted


def _margin_of(lines: list[str]) -> _Margin:
    """The length of the longest lines, in bytes or in characters: whichever more of them reach."""

    def in_bytes(line: str) -> int:
        return len(line.encode())

    sizes = list(map(in_bytes, lines))
    lengths = list(map(len, lines))
    if sizes.count(max(sizes)) >= lengths.count(max(lengths)):
        return _Margin(max(sizes), in_bytes)
    return _Margin(max(lengths), len)


def _endings(lines: list[str], margin: _Margin) -> list[_Ending]:
    runs = _runs(lines, margin)
    whole_urls = {_last_url(run[0]) for run in runs if len(run) == 1}
    endings: list[_Ending] = []
    in_links = False
    for run in runs:
        in_links = run == ["Links:"] or (in_links and not starts_dump("".join(run)))
        if not in_links:
            endings += ["cut" for _ in run[1:]]
        elif len(run) > _MOST_PIECES:
            raise Unreadable(WRAPPED)
        else:
            endings += _endings_among_links(run, whole_urls)
        endings.append("end")
    return endings


def _runs(lines: list[str], margin: _Margin) -> list[list[str]]:
    """Groups the lines that could be pieces of one."""
    runs: list[list[str]] = []
    for previous, line in pairwise(["", *lines]):
        if margin.could_cut(previous, line) and not starts_known_line(line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _endings_among_links(run: list[str], whole_urls: set[str]) -> list[_Ending]:
    """For each line of a run but its last."""
    endings: list[_Ending] = []
    start = 0  # of the link that is being put together
    for position in range(1, len(run)):
        endings.append(_ending_in_link("".join(run[start:position]), run[position:], whole_urls))
        if endings[-1] == "end":
            start = position
    return endings


def _ending_in_link(before: str, following: list[str], whole_urls: set[str]) -> _Ending:
    after = "".join(following)
    url = _last_url(before)
    next_url = SCHEME.search(after)
    if not url or not next_url:  # every link has a URL
        return "cut"
    if url + after[: next_url.start()] == after[next_url.start() :]:  # its text is its URL
        return "cut"
    is_last_chance_to_end = next_url.start() < len(following[0])
    looks_finished = url in whole_urls or _FINISHED_LINK.search(before)
    is_part_of_next = after[next_url.start() :].startswith(url) and before == url
    return "end" if is_last_chance_to_end and looks_finished and not is_part_of_next else "doubt"


def _last_url(line: str) -> str:
    starts = [found.start() for found in SCHEME.finditer(line)]
    return line[starts[-1] :] if starts else ""
