"""Takes the links of a timeline, and cuts them into rows. A row's head ends with its date; its tail follows.

All patterns here are over the letters of tokens.py.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from pullbook.model import addresses
from pullbook.read.formats.link_dump.tokens import LinkToken, letters

_LONGEST_HEAD = 120  # GitHub allows 100 labels
_ANCHORS_WITH_TEXT = ("issue-", "issuecomment-", "discussion_r", "pullrequestreview-")


class _HeadShape(NamedTuple):
    name: str
    pattern: re.Pattern[str]


def _shape(name: str, pattern: str) -> _HeadShape:
    return _HeadShape(name, re.compile(pattern + "$"))


# The heads of `#event-N` rows. The first that fits names the shape.
_EVENT_SHAPES = (
    _shape("dismissed", "AUU?SH?D"),  # ana dismissed ben's stale review via e2e6481
    _shape("force_push", "AUFH{0,2}C?[dD]"),  # ana force-pushed from 1a2b3c4 to 5d6e7f8
    _shape("deployed", "AUY[^AU]{0,2}[dD]"),  # ci deployed to staging
    _shape("queue", "AUQ[dD]"),  # ana added this pull request to the merge queue
    _shape("labels", "AUL+[dD]"),  # ana added bug and removed triage
    _shape("milestone", "AUMM?[dD]"),  # ana modified the milestones: 1.0, 1.1
    _shape("commit", "AU[Hh][dD]"),  # ana merged commit 604fcac
    _shape("request", "AU[UTO]+D"),  # ana requested review from ben and a team as code owners
    _shape("people", "AUU+d"),  # ana assigned ben
    _shape("copilot", "(?:AU)?WUD"),  # Copilot started reviewing on behalf of ana
    _shape("bare_short", "AUd"),  # ana closed this
    _shape("bare_long", "AUD"),  # ana deleted the fix branch
    _shape("linked", "AU[xG]d"),  # ana linked an issue that may be closed by this pull request
    _shape("queue_merge", "Hd"),  # Merged via the queue into main with commit 604fcac
    _shape("other", "AU[^AUR]{1,4}[dD]"),  # ana moved this to Done in Roadmap
    _shape("other", "[dD]"),  # Base automatically changed from fix to main
)
# The heads of all other rows, whose shape is the family of their anchor. A deleted account has no link.
_WITH_AVATAR = "(?:(?:A{1,2}R?)?U)?[dD]"
_WITHOUT_AVATAR = "U?[dD]"
_OTHER_SHAPES = {
    shape.name: shape
    for shape in (
        _shape("issue", _WITH_AVATAR),  # ana opened this
        _shape("issuecomment", _WITH_AVATAR),  # ana commented
        _shape("pullrequestreview", _WITH_AVATAR),  # ana approved these changes
        _shape("ref-issue", _WITH_AVATAR),  # ana mentioned this pull request
        _shape("ref-pullrequest", _WITH_AVATAR),  # ana mentioned this issue
        _shape("discussion_r", _WITHOUT_AVATAR),  # ana, in a thread
        _shape("ref-commit", _WITHOUT_AVATAR),  # ana added a commit that referenced this pull request
        _shape("commits-pushed", _WITHOUT_AVATAR),  # ana added 2 commits
    )
}

# What stands between a date and the first link that the author wrote.
_REVIEW_OPENING = re.compile("V?Un+")
_COMMENT_OPENING = re.compile("(?:R*n+)?")
_ROW_START = re.compile("A{1,2}U|A+c|U[dD]")  # an actor, a commit, or a comment in a thread


@dataclass
class LinkRow:
    """The links of one row of the timeline."""

    shape: str
    head: list[LinkToken]
    tail: list[LinkToken]

    @property
    def anchor(self) -> str:
        return self.head[-1].value

    @property
    def actor(self) -> str | None:
        return next((token.value for token in self.head if token.letter == "U"), None)

    def named(self, wanted: str) -> list[LinkToken]:
        """The tokens of the head that have one of these letters, apart from the actor."""
        start = 2 if letters(self.head[:2]) == "AU" else 0
        return [token for token in self.head[start:] if token.letter in wanted]


class _Head(NamedTuple):
    shape: str
    start: int


class _WrittenSpan(NamedTuple):
    """The positions of a comment's date, of the first link in its text, and of the next reload link."""

    date: int
    start: int
    end: int


def split_rows(tokens: list[LinkToken]) -> list[LinkRow]:
    spelled = letters(tokens)
    rows: list[LinkRow] = []
    tail_start = 0
    for date in _row_dates(tokens, spelled):
        head = _find_head(tokens[date].value, spelled, tail_start, date)
        if rows:
            rows[-1].tail = tokens[tail_start : head.start]
        rows.append(LinkRow(head.shape, head=tokens[head.start : date + 1], tail=[]))
        tail_start = date + 1
    if rows:
        rows[-1].tail = tokens[tail_start:]
    return rows


def _find_head(anchor: str, spelled: str, earliest: int, date: int) -> _Head:
    family = "discussion_r" if anchor.startswith("discussion_r") else anchor.rpartition("-")[0]
    shapes = _EVENT_SHAPES if family == "event" else (_OTHER_SHAPES[family],)
    earliest = max(earliest, date - _LONGEST_HEAD)
    # A date alone fits the last shape of every family.
    return next(
        _Head(shape.name, found.start())
        for shape in shapes
        if (found := shape.pattern.search(spelled, earliest, date + 1))
    )


def _row_dates(tokens: list[LinkToken], spelled: str) -> list[int]:
    """The positions of the dates that end a head. Links inside a comment's text can only imitate one."""
    dates: list[int] = []
    seen_anchors: set[str] = set()
    written: _WrittenSpan | None = None
    for position, token in enumerate(tokens):
        if token.letter not in "dD" or token.value in seen_anchors:
            continue
        if written and position < written.end and not _text_is_absent(tokens, spelled, written):
            continue
        if not _can_end_a_head(token.value, spelled[position - 1 : position], is_first=not dates):
            continue
        dates.append(position)
        seen_anchors.add(token.value)
        written = _written_span(token.value, spelled, position)
    return dates


def _can_end_a_head(anchor: str, letter_before: str, is_first: bool) -> bool:
    if anchor.startswith("event-"):
        return letter_before != "R"
    if anchor.startswith("issue-"):
        return is_first
    return is_first or letter_before == "U"


def _written_span(anchor: str, spelled: str, date: int) -> _WrittenSpan | None:
    """None unless a text with links follows the date."""
    if not anchor.startswith(_ANCHORS_WITH_TEXT):
        return None
    pattern = _REVIEW_OPENING if anchor.startswith("pullrequestreview-") else _COMMENT_OPENING
    opening = pattern.match(spelled, date + 1)
    if not opening:
        return None
    start = opening.end()
    if spelled.startswith("R", start):
        # This marks an edit if a written link follows. Otherwise it closes a text without links.
        if not spelled.startswith(("x", "L", "M", "B"), start + 1):
            return None
        start += 1
    end = spelled.find("R", start)
    return _WrittenSpan(date, start, end) if end >= 0 else None


def _text_is_absent(tokens: list[LinkToken], spelled: str, span: _WrittenSpan) -> bool:
    """Whether the span is really later rows. A minimized comment has no text, nor a reload link after it."""
    last_date = max(spelled.rfind(letter, span.start, span.end) for letter in "dD")
    # Without a later row that has a reload link of its own, this one must close the comment's text.
    if not (tokens[last_date].value.startswith(_ANCHORS_WITH_TEXT) or spelled[last_date - 1] == "H"):
        return False
    if spelled.endswith("AAU", 0, span.date):  # the head of a minimized comment
        return True
    next_row = _ROW_START.match(spelled, span.start)
    if not next_row or _day(tokens[last_date]) < _day(tokens[span.date]):
        return False
    # In a real row, the avatar and the name are of one account.
    name = tokens[next_row.end() - 1]
    return name.letter != "U" or addresses.same_account(tokens[span.start].value, name.value)


def _day(date: LinkToken) -> str:
    return (date.at or "")[:10]
