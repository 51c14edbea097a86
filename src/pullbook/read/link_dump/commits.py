"""Finds the commits in a run of links. Each is its authors' avatars, its title in pieces, and its hash."""

import re
from itertools import takewhile
from typing import NamedTuple

from pullbook.model.items import Event
from pullbook.read.link_dump.tokens import LinkToken, letters, written_links

_LONGEST_COMMIT = 60  # in links
# A title that starts with a reference, or is one, has no piece of its own right after the avatars.
_AVATARS_AND_REFERENCES = re.compile("A+[xH]*$")
# Commit messages are plain text, so their only links are URLs, references and mentions.
_AUTOLINK = re.compile(r"^(?:https?://|www\.)|[#@][\w-]+(?: \(\w+\))?$")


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
