"""Turns rows into events, as far as a row's own links settle them. deduce.py does the rest."""

import re
from itertools import takewhile

from msgspec.structs import replace

from pullbook.model.items import Event
from pullbook.read.link_dump.commits import outside_commits, own_commits
from pullbook.read.link_dump.rows import LinkRow
from pullbook.read.link_dump.tokens import LinkToken, letters, written_links

_COMMENT_KINDS = {"issue": "opened", "issuecomment": "commented", "discussion_r": "review_comment"}
# The links after a date, over the letters of tokens.py. `lead` is a signed-in page's menu, or the reload
# link that marks an edit. `links` are those that the author wrote. A reload link closes the text.
_COMMENT_TEXT = re.compile("(?P<lead>R*n+|R(?=[^Rc]*R))?(?P<links>[^R]*)R")  # xxR, or RxxR if edited
_REVIEW_TEXT = re.compile("R?Un+(?P<lead>R(?=[^RP]*R))?n*(?P<links>[^R]*)R")  # UnxxR, or UnRxxR if edited


def row_events(row: LinkRow, signed_in: bool, texts_are_closed: bool) -> list[Event]:
    """The row's own events, then the undated ones in its tail: commits, threads, grouped references."""
    at = row.head[-1].at
    if at and signed_in:  # such a page prints the viewer's clock, whose zone is not known
        at = at[:10]
    event = Event("unknown", row.anchor, row.actor, at)
    events = [event]
    rest = row.tail
    if row.shape in _COMMENT_KINDS:
        rest = _take_comment(event, row, signed_in, texts_are_closed)
    elif row.shape == "pullrequestreview":
        rest = _take_review(event, rest, signed_in)
    elif row.shape in ("ref-issue", "ref-pullrequest"):
        rest = _take_referring_item(event, rest)
    elif row.shape == "ref-commit":
        event.kind = "referenced"
        if commits := outside_commits(rest):
            events = [
                replace(commit.event, kind=event.kind, anchor=event.anchor, actor=event.actor, at=event.at)
                for commit in commits
            ]
            rest = rest[commits[-1].span.hash_at + 1 :]
    elif row.shape == "commits-pushed":
        events = []  # its time is a committer's local time, not the push
    elif not (events := _one_per_subject(event, row)):
        _add_head_details(event, row)
        events = [event]
    return events + _undated_events(rest)


# Each _take function fills the event from the start of a row's tail, and returns the rest of the tail.


def _take_comment(event: Event, row: LinkRow, signed_in: bool, texts_are_closed: bool) -> list[LinkToken]:
    event.kind = _COMMENT_KINDS[row.shape]
    if not texts_are_closed:  # pages of 2020, and newer issue pages
        event.links = written_links(takewhile(lambda token: token.letter in "xHhUn", row.tail))
        return row.tail
    if row.shape == "issuecomment" and letters(row.head).startswith("AAU"):
        event.minimized = True
        return row.tail
    return _take_text(event, row.tail, _COMMENT_TEXT, signed_in)


def _take_review(event: Event, tail: list[LinkToken], signed_in: bool) -> list[LinkToken]:
    event.kind = "reviewed"
    event.body = ""  # unless a text follows
    if tail and tail[0].letter == "V":
        event.sha = tail[0].value or None
        tail = tail[1:]
    return _take_text(event, tail, _REVIEW_TEXT, signed_in)


def _take_referring_item(event: Event, tail: list[LinkToken]) -> list[LinkToken]:
    event.kind = "cross-referenced"
    if tail and tail[0].letter in "Gx":
        event.ref = tail[0].ref()
        return tail[1:]
    return tail


def _take_text(
    event: Event, tail: list[LinkToken], pattern: re.Pattern[str], signed_in: bool
) -> list[LinkToken]:
    found = pattern.match(letters(tail))
    if not found:
        return tail
    if found["lead"] == "R" and found["links"].startswith("P"):  # the next thread, not an edited text
        event.links = []
        return tail[found.end("lead") :]
    event.body = None
    event.edited = found["lead"] == "R" and not signed_in
    event.links = written_links(tail[found.start("links") : found.end("links")])
    return tail[found.end() :]


def _one_per_subject(event: Event, row: LinkRow) -> list[Event]:
    """A copy of the event for each label, milestone, account or team that a row of such a shape names."""
    match row.shape:
        case "labels":
            return [replace(event, label=label.value) for label in row.named("L")]
        case "milestone":
            return [
                replace(event, milestone=milestone.text, milestone_number=int(milestone.value))
                for milestone in row.named("M")
            ]
        case "request" | "people":
            return [replace(event, subject=account.value) for account in row.named("UT")]
    return []


def _add_head_details(event: Event, row: LinkRow) -> None:
    hashes = [token.value for token in row.named("Hh")]
    event.sha = hashes[-1] if hashes else None
    match row.shape:
        case "request":  # it names no account or team
            event.kind = "review_requested"
            event.note = "code owners"
        case "dismissed":
            event.kind = "review_dismissed"
            event.subject = next((token.value for token in row.named("U")), event.actor)
            event.review = row.named("S")[0].link.url.partition("#")[2] or None
        case "force_push":
            event.kind = "head_ref_force_pushed"
            event.before = hashes[0] if len(hashes) == 2 else None
        case "deployed":
            event.kind = "deployed"
            event.url = row.named("Y")[0].link.url
            event.note = next((token.text for token in row.named("xB")), None)
        case "copilot":
            finished = row.named("W")[0].text.startswith("finished")
            event.kind = "copilot_work_finished" if finished else "copilot_work_started"
            event.actor = row.named("U")[-1].value
        case "linked":
            event.ref = row.named("xG")[0].ref()


def _undated_events(tail: list[LinkToken]) -> list[Event]:
    commit_by_start = {commit.span.start: commit.event for commit in own_commits(tail)}
    events = []
    for position, token in enumerate(tail):
        if position in commit_by_start:
            events.append(commit_by_start[position])
        elif token.letter == "G":
            events.append(Event("cross-referenced", ref=token.ref()))
        elif token.letter == "P":
            events.append(Event("review_thread", path=token.text, comments=[]))
    return events
