"""Takes a row of links, and gives its events, as far as the row's own links settle them.

`deduce` does the rest. Commits are found here too: each is its authors' avatars, its title in pieces, and
its hash.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from pullbook.model.items import Event
from pullbook.read.formats.link_dump.rows import LinkRow
from pullbook.read.formats.link_dump.tokens import LinkToken, letters, written_links

_LONGEST_COMMIT = 60  # in links
# A title that starts with a reference, or is one, has no piece of its own right after the avatars.
_AVATARS_AND_REFERENCES = re.compile("A+[xH]*$")
# Commit messages are plain text, so their only links are URLs, references and mentions.
_AUTOLINK = re.compile(r"^(?:https?://|www\.)|[#@][\w-]+(?: \(\w+\))?$")


_COMMENT_KINDS = {"issue": "opened", "issuecomment": "commented", "discussion_r": "review_comment"}
# The links after a date, over the letters of tokens.py. `lead` is a signed-in page's menu, or the reload
# link that marks an edit. `links` are those that the author wrote. A reload link closes the text.
_COMMENT_TEXT = re.compile("(?P<lead>R*n+|R(?=[^Rc]*R))?(?P<links>[^R]*)R")  # xxR, or RxxR if edited
_REVIEW_TEXT = re.compile("R?Un+(?P<lead>R(?=[^RP]*R))?n*(?P<links>[^R]*)R")  # UnxxR, or UnRxxR if edited


class CommitSpan(NamedTuple):
    start: int  # the position of its first link
    hash_at: int


class ListedCommit(NamedTuple):
    span: CommitSpan
    event: Event


def own_commits(tokens: list[LinkToken]) -> list[ListedCommit]:
    """The commits of the pull request itself."""
    commits = _commits(tokens, title_letter="c", hash_letter="h")
    for commit in commits:
        if commit.event.authors:
            commit.event.actor = commit.event.authors[0]
    return commits


def outside_commits(tokens: list[LinkToken]) -> list[ListedCommit]:
    """The commits that are linked to in a repository, not within the pull request."""
    commits = _commits(tokens, title_letter="x", hash_letter="H")
    for commit in commits:
        if address := tokens[commit.span.hash_at].address:
            commit.event.repo = address.repo
    return commits


def _commits(tokens: list[LinkToken], title_letter: str, hash_letter: str) -> list[ListedCommit]:
    spans = _spans(tokens, title_letter, hash_letter)
    ends = [span.start for span in spans[1:]] + [len(tokens)]
    return [ListedCommit(span, _event(tokens, span, end)) for span, end in zip(spans, ends, strict=False)]


def _spans(tokens: list[LinkToken], title_letter: str, hash_letter: str) -> list[CommitSpan]:
    """Looks back from each hash for the pieces of a title, which link to the same place."""
    spelled = letters(tokens)
    spans: list[CommitSpan] = []
    for hash_at, token in enumerate(tokens):
        if token.letter != hash_letter:
            continue
        after_previous = spans[-1].hash_at + 1 if spans else 0
        earliest = max(after_previous, hash_at - _LONGEST_COMMIT)
        pieces = [
            position
            for position in range(earliest, hash_at)
            if spelled[position] == title_letter and tokens[position].link.url == token.link.url
        ]
        avatars = _AVATARS_AND_REFERENCES.search(spelled, earliest, pieces[0] if pieces else hash_at)
        if avatars and (pieces or spelled[hash_at - 1] == "x"):
            spans.append(CommitSpan(avatars.start(), hash_at))
        elif pieces:
            spans.append(CommitSpan(pieces[0], hash_at))
    return spans


def _event(tokens: list[LinkToken], span: CommitSpan, end: int) -> Event:
    title_start = span.start
    while tokens[title_start].letter == "A":
        title_start += 1
    in_message = takewhile(_can_be_in_message, tokens[span.hash_at + 1 : end])
    return Event(
        "committed",
        sha=tokens[span.hash_at].value,
        authors=[avatar.value for avatar in tokens[span.start : title_start]],
        message=_title(tokens[title_start : span.hash_at]),
        links=written_links(in_message) or None,
    )


def _title(pieces: list[LinkToken]) -> str:
    title = ""
    for piece in pieces:
        if piece.letter in "ARn":  # a signed-in page adds the signer and a help link
            break
        # A piece loses its leading space, but punctuation never had one.
        is_glued = not title or title.endswith((" ", "(", "[")) or piece.text[:1] in ")].,:;…"
        title += piece.link.text if is_glued else " " + piece.link.text
    return title.strip()


def _can_be_in_message(token: LinkToken) -> bool:
    return token.letter in "Hh" or (token.letter == "x" and _AUTOLINK.search(token.text) is not None)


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
