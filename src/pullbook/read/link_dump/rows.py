"""Cuts the links of a timeline into rows. A row's head ends with its date; its tail is what follows."""

import re
from dataclasses import dataclass

from pullbook.model import addresses
from pullbook.read.link_dump.tokens import Token, letters

_LONGEST_HEAD = 120  # GitHub allows 100 labels
_WITH_TEXT = ("issue-", "issuecomment-", "discussion_r", "pullrequestreview-")

# The heads of `#event-N` rows, over the letters of tokens.py. The first that fits names the shape.
EVENT_SHAPES = (
    ("dismissed", "AUU?SH?D"),  # ana dismissed ben's stale review via e2e6481
    ("force_push", "AUFH{0,2}C?[dD]"),  # ana force-pushed from 1a2b3c4 to 5d6e7f8
    ("deployed", "AUY[^AU]{0,2}[dD]"),  # ci deployed to staging
    ("queue", "AUQ[dD]"),  # ana added this pull request to the merge queue
    ("labels", "AUL+[dD]"),  # ana added bug and removed triage
    ("milestone", "AUMM?[dD]"),  # ana modified the milestones: 1.0, 1.1
    ("commit", "AU[Hh][dD]"),  # ana merged commit 604fcac
    ("request", "AU[UTO]+D"),  # ana requested review from ben and a team as code owners
    ("people", "AUU+d"),  # ana assigned ben
    ("copilot", "(?:AU)?WUD"),  # Copilot started reviewing on behalf of ana
    ("bare_short", "AUd"),  # ana closed this
    ("bare_long", "AUD"),  # ana deleted the fix branch
    ("linked", "AU[xG]d"),  # ana linked an issue that may be closed by this pull request
    ("queue_merge", "Hd"),  # Merged via the queue into main with commit 604fcac
    ("other", "AU[^AUR]{1,4}[dD]"),
    ("other", "[dD]"),
)
_EVENT_SHAPES = [(name, re.compile(pattern + "$")) for name, pattern in EVENT_SHAPES]
_SPEAKER = re.compile("(?:A{1,2}R?)?U[dD]$|[dD]$")
_UNADORNED_SPEAKER = re.compile("U?[dD]$")


@dataclass
class Row:
    shape: str  # one of EVENT_SHAPES, or the family of any other anchor
    head: list[Token]
    tail: list[Token]

    @property
    def anchor(self) -> str:
        return self.head[-1].value

    @property
    def actor(self) -> str | None:
        return next((token.value for token in self.head if token.letter == "U"), None)

    def all(self, wanted: str) -> list[Token]:
        """Tokens of the head with these letters, the actor aside."""
        start = 2 if letters(self.head[:2]) == "AU" else 0
        return [token for token in self.head[start:] if token.letter in wanted]


def split_rows(tokens: list[Token]) -> list[Row]:
    text = letters(tokens)
    rows: list[Row] = []
    tail_start = 0
    for position in _row_dates(tokens, text):
        shape, start = _head(tokens, text, tail_start, position)
        if rows:
            rows[-1].tail = tokens[tail_start:start]
        rows.append(Row(shape, tokens[start : position + 1], []))
        tail_start = position + 1
    if rows:
        rows[-1].tail = tokens[tail_start:]
    return rows


def _head(tokens: list[Token], text: str, earliest: int, date: int) -> tuple[str, int]:
    family = tokens[date].value.rstrip("0123456789")
    if family.startswith(("ref-commit", "commits-pushed")):
        family = family.rpartition("-")[0]
    if family == "event-":
        shapes = _EVENT_SHAPES
    else:
        has_avatar = family not in ("ref-commit", "commits-pushed", "discussion_r")
        shapes = [(family.rstrip("-"), _SPEAKER if has_avatar else _UNADORNED_SPEAKER)]
    earliest = max(earliest, date - _LONGEST_HEAD)
    matches = ((name, pattern.search(text, earliest, date + 1)) for name, pattern in shapes)
    return next((name, found.start()) for name, found in matches if found)


def _row_dates(tokens: list[Token], text: str) -> list[int]:
    """Where rows end. A comment's own links can imitate a row, so those inside a text do not count."""
    dates: list[int] = []
    seen: set[str] = set()
    text_start = text_end = -1
    for found in re.finditer("[dD]", text):
        position, token = found.start(), tokens[found.start()]
        if token.value in seen or (dates and token.value.startswith("issue-")):
            continue
        if position < text_end and not _text_is_absent(tokens, text, dates[-1], text_start, text_end):
            continue
        if not token.value.startswith("event-") and text[position - 1 : position] != "U" and dates:
            continue
        if token.value.startswith("event-") and text[position - 1 : position] == "R":
            continue
        dates.append(position)
        seen.add(token.value)
        text_start, text_end = _open_text(tokens, text, position)
    return dates


def _open_text(tokens: list[Token], text: str, date: int) -> tuple[int, int]:
    """The span of the text that follows this date, up to its closing reload link."""
    anchor = tokens[date].value
    if not anchor.startswith(_WITH_TEXT):
        return -1, -1
    opening = re.compile("V?Un+" if anchor.startswith("pull") else "R*n+|").match(text, date + 1)
    if not opening:
        return -1, -1
    start = opening.end()
    if text[start : start + 1] == "R":
        # Either the end of a text without links, or the mark of an edit. A row would start at once.
        if text[start + 1 : start + 2] not in ("x", "L", "M", "B"):
            return -1, -1
        start += 1
    return start, text.find("R", start)


def _text_is_absent(tokens: list[Token], text: str, date: int, start: int, end: int) -> bool:
    """A minimized comment has no text and no closing link: the next reload link is then a later row's."""
    last_date = max(text.rfind("d", start, end), text.rfind("D", start, end))
    owns_reload = tokens[last_date].value.startswith(_WITH_TEXT) or text[last_date - 1] == "H"
    if text[max(date - 3, 0) : date] == "AAU" and owns_reload:
        return True
    follows_at_once = re.compile("A{1,2}U|A+c|U[dD]").match(text, start)
    if not follows_at_once or (tokens[last_date].at or "")[:10] < (tokens[date].at or "")[:10]:
        return False
    speaker = tokens[follows_at_once.end() - 1]
    if speaker.letter == "U" and not addresses.same_account(tokens[start].value, speaker.value):
        return False
    # The sidebar's reload links are out of sight here, so a reload with no owner closes this text.
    return owns_reload
