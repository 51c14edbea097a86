"""Turns rows into events, as far as a row's own links settle them. deduce.py does the rest."""

import re
from itertools import takewhile

from pullbook.model.items import Event, Link
from pullbook.read.link_dump.rows import Row
from pullbook.read.link_dump.tokens import Token, letters

_SPOKEN = {"issue": "opened", "issuecomment": "commented", "discussion_r": "review_comment"}
# An optional mark of an edit or signed-in menu, the text's links, and the closing reload link.
_TEXT = re.compile("(?P<lead>R*n+|R(?=[^Rc]*R))?(?P<links>[^R]*)R")
_REVIEW_TEXT = re.compile("R?Un+(?P<lead>R(?=[^RP]*R))?n*(?P<links>[^R]*)R")
_LONGEST_COMMIT = 60


def row_events(row: Row, signed_in: bool, texts_are_closed: bool) -> list[Event]:
    """The row's own events, then the undated ones in its tail: commits, threads, grouped references."""
    at = row.head[-1].at
    # A signed-in page prints the viewer's clock, whose zone is not known.
    event = Event("unknown", row.anchor, row.actor, at[:10] if at and signed_in else at)
    events, tail = [event], row.tail
    if row.shape in _SPOKEN and not texts_are_closed:  # pages of 2020, and newer issue pages
        event.kind = _SPOKEN[row.shape]
        event.links = _written_links(list(takewhile(lambda token: token.letter in "xHhUn", tail)))
    elif row.shape in _SPOKEN:
        event.kind = _SPOKEN[row.shape]
        event.minimized = row.shape == "issuecomment" and letters(row.head).startswith("AAU")
        if not event.minimized:
            tail = _take_text(event, tail, _TEXT, signed_in)
    elif row.shape == "pullrequestreview":
        event.kind = "reviewed"
        if letters(tail[:1]) == "V":
            event.sha, tail = tail[0].value or None, tail[1:]
        event.body = ""  # unless a text follows
        tail = _take_text(event, tail, _REVIEW_TEXT, signed_in)
    elif row.shape in ("ref-issue", "ref-pullrequest"):
        event.kind = "cross-referenced"
        if tail and tail[0].letter in "Gx":
            event.ref, tail = tail[0].ref(), tail[1:]
    elif row.shape == "ref-commit":
        events, tail = _referring_commits(event, tail)
    elif row.shape == "commits-pushed":
        events = []  # its time is a committer's local time, not the push
    else:
        events = _event_row(event, row)
    return events + undated_events(tail)


def _take_text(event: Event, tail: list[Token], pattern: re.Pattern[str], signed_in: bool) -> list[Token]:
    text = letters(tail)
    found = pattern.match(text)
    if not found:
        return tail
    if found["lead"] == "R" and "P" in found["links"][:1]:  # the next thread, not an edited text
        event.links = []
        return tail[found.end("lead") :]
    event.body = None
    event.edited = found["lead"] == "R" and not signed_in
    event.links = _written_links(tail[found.start("links") : found.end("links")])
    return tail[found.end() :]


def _written_links(tokens: list[Token]) -> list[Link]:
    kept = (t for t in tokens if t.letter != "n" and t.text and "#user-content-" not in t.link.url)
    return [Link(text, url) for text, url in dict.fromkeys((t.text, t.link.url) for t in kept)]


def _event_row(event: Event, row: Row) -> list[Event]:
    def like(kind: str = "unknown") -> Event:
        return Event(kind, event.anchor, event.actor, event.at)

    hashes = [token.value for token in row.all("Hh")]
    event.sha = hashes[-1] if hashes else None
    match row.shape:
        case "labels":
            events = [like() for _ in row.all("L")]
            for each, token in zip(events, row.all("L"), strict=True):
                each.label = token.value
            return events
        case "milestone":
            events = [like() for _ in row.all("M")]
            for each, token in zip(events, row.all("M"), strict=True):
                each.milestone, each.milestone_number = token.text, int(token.value)
            return events
        case "request" | "people" if row.all("UT"):
            events = [like() for _ in row.all("UT")]
            for each, token in zip(events, row.all("UT"), strict=True):
                each.subject = token.value
            return events
        case "request":
            event.kind, event.note = "review_requested", "code owners"
        case "dismissed":
            event.kind = "review_dismissed"
            event.subject = next((token.value for token in row.all("U")), event.actor)
            event.review = row.all("S")[0].link.url.partition("#")[2] or None
        case "force_push":
            event.kind = "head_ref_force_pushed"
            event.before = hashes[0] if len(hashes) == 2 else None
        case "deployed":
            event.kind, event.url = "deployed", row.all("Y")[0].link.url
            event.note = next((token.text for token in row.all("xB")), None)
        case "copilot":
            finished = row.all("W")[0].text.startswith("finished")
            event.kind = "copilot_work_finished" if finished else "copilot_work_started"
            event.actor = row.all("U")[-1].value
        case "linked":
            event.ref = row.all("xG")[0].ref()
    return [event]


def _referring_commits(first: Event, tail: list[Token]) -> tuple[list[Event], list[Token]]:
    """One row can list several commits; each is a title and a hash that link to the same place."""
    first.kind = "referenced"
    spans = _commit_spans(tail, "x", "H")
    events: list[Event] = []
    for (start, end), following in zip(spans, [*spans[1:], None], strict=False):
        event = Event(first.kind, first.anchor, first.actor, first.at) if events else first
        _fill_commit(event, tail, start, end, following[0] if following else len(tail))
        address = tail[end].address
        event.repo = address.repo if address else None
        events.append(event)
    rest = tail[spans[-1][1] + 1 :] if spans else tail
    return events or [first], rest


def undated_events(tail: list[Token]) -> list[Event]:
    placed: list[tuple[int, Event]] = []
    spans = _commit_spans(tail, "c", "h")
    for (start, end), following in zip(spans, [*spans[1:], None], strict=False):
        event = Event("committed")
        _fill_commit(event, tail, start, end, following[0] if following else len(tail))
        event.actor = event.authors[0] if event.authors else None
        placed.append((start, event))
    for position, token in enumerate(tail):
        if token.letter == "G":
            placed.append((position, Event("cross-referenced", ref=token.ref())))
        elif token.letter == "P":
            placed.append((position, Event("review_thread", path=token.text, comments=[])))
    return [event for _, event in sorted(placed, key=lambda pair: pair[0])]


def _commit_spans(tail: list[Token], title: str, short_hash: str) -> list[tuple[int, int]]:
    """From each commit's first avatar to its hash."""
    text = letters(tail)
    spans: list[tuple[int, int]] = []
    for end, token in enumerate(tail):
        if token.letter != short_hash:
            continue
        floor = max(spans[-1][1] + 1 if spans else 0, end - _LONGEST_COMMIT)
        pieces = [at for at in range(floor, end) if text[at] == title and tail[at].link.url == token.link.url]
        # A title that starts with a reference, or is one, has no piece of its own after the avatars.
        lead = re.compile("A+[xH]*$").search(text, floor, pieces[0] if pieces else end)
        if pieces or (lead and text[end - 1] == "x"):
            spans.append((lead.start() if lead else pieces[0], end))
    return spans


def _fill_commit(event: Event, tail: list[Token], start: int, end: int, limit: int) -> None:
    first_piece = next(at for at in range(start, end + 1) if tail[at].letter != "A")
    event.sha = tail[end].value
    event.authors = [token.value for token in tail[start:first_piece]]
    title = ""
    for token in tail[first_piece:end]:
        if token.letter in "ARn":  # a signed-in page adds the signer and a help link
            break
        # A piece loses its leading space, but punctuation never had one.
        glued = not title or title.endswith((" ", "(", "[")) or token.text[:1] in ")].,:;…"
        title += token.link.text if glued else " " + token.link.text
    event.message = title.strip()
    message_links = []
    for token in tail[end + 1 : limit]:
        if not (token.letter in "Hh" or (token.letter == "x" and _is_autolink(token.text))):
            break
        message_links.append(token)
    event.links = _written_links(message_links) or None


def _is_autolink(text: str) -> bool:
    """Commit messages are plain text, so their only links are references, mentions and URLs."""
    return bool(re.search(r"^(?:https?://|www\.)|[#@][\w-]+(?: \(\w+\))?$", text))
