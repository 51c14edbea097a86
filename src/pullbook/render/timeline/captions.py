"""An event's caption: its wording, filled with its details.

Takes a wording from `event_styles` and an event, and gives pieces of text, links and labels. A wording has
alternatives, so that a caption says only what the dump holds.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import Literal

from pullbook.analyse.summary import SHA_DIGITS
from pullbook.model import addresses
from pullbook.model.items import GHOST, UNNAMED_TEAM, Event
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.local_links import LocalLinks
from pullbook.render.rendered_item import RenderedItem
from pullbook.render.timeline.event_styles import STYLES
from pullbook.text.direction import isolated

PieceForm = Literal["text", "strong", "del", "code", "link", "sha", "label", "guess"]

_PLACEHOLDER = re.compile(r"(\{\w+\})")
_PASSIVE_KINDS = ("merged", "closed", "cross-referenced")
_DISMISSED = {"approved": "an approval", "changes_requested": "a request for changes"}


class CaptionPiece(Record):
    form: PieceForm
    text: str
    url: str | None = None  # of a link or a sha
    tint: str | None = None  # of a label


class CaptionContext(Record):
    """The page that a caption is for."""

    item: RenderedItem
    links: LocalLinks

    def is_home(self, repo: str) -> bool:
        return repo.lower() == self.item.repo.lower()


_Detail = Callable[[Event, CaptionContext], CaptionPiece | None]  # None if the dump lacks it


def plain(text: str) -> CaptionPiece:
    return CaptionPiece("text", text)


def caption(wording: str, event: Event, context: CaptionContext) -> list[CaptionPiece]:
    """The first of the wording's alternatives whose details are all known."""
    for alternative in _alternatives(wording):
        pieces = []
        for part in alternative:
            piece = part if isinstance(part, CaptionPiece) else part(event, context)
            if piece is None:
                break
            pieces.append(piece)
        else:
            return pieces
    return []


def label_changes(events: list[Event], context: CaptionContext) -> list[CaptionPiece]:
    """One caption for several changes: "added a b and removed c"."""
    pieces: list[CaptionPiece] = []
    for kind, (first, *others) in groupby(events, lambda event: event.kind):
        if pieces:
            pieces.append(plain(" and "))
        pieces += caption(STYLES[kind].wording, first, context)
        for event in others:
            pieces += [plain(" "), _label(event.label or "", event.color)]
    return pieces


def without_actor(kind: str, pieces: list[CaptionPiece]) -> list[CaptionPiece]:
    """Makes a caption read well with no name before it: "This was merged", "Someone reopened this"."""
    if kind not in _PASSIVE_KINDS:
        return [plain("Someone "), *pieces]
    verb, *rest = pieces
    participle = verb.text.replace(" this", "").replace("merged commit", "merged as")
    return [plain(f"This was {participle}"), *rest]


def place_in_diff(thread: Event) -> str | None:
    return f"{isolated(thread.path)}:{thread.line}" if thread.path and thread.line else thread.path


@cache
def _alternatives(wording: str) -> list[list[CaptionPiece | _Detail]]:
    alternatives = []
    for alternative in wording.split("|"):
        parts = filter(None, _PLACEHOLDER.split(alternative))
        alternatives.append([_DETAILS[part[1:-1]] if part[0] == "{" else plain(part) for part in parts])
    return alternatives


def _if_known(form: PieceForm, text: str | None) -> CaptionPiece | None:
    return CaptionPiece(form, text) if text else None


def _label(name: str, colour: str | None) -> CaptionPiece:
    return CaptionPiece("label", name, tint=words.tint(name, colour))


def _commit(sha: str | None, event: Event, context: CaptionContext) -> CaptionPiece | None:
    if not sha:
        return None
    url = addresses.commit_url(context.item.host, event.repo or context.item.repo, sha[:SHA_DIGITS])
    return CaptionPiece("sha", sha[:7], context.links.href(url))


def _other_item(event: Event, context: CaptionContext) -> CaptionPiece | None:
    ref = event.ref
    if not ref:
        return None
    name = f"#{ref.number}" if context.is_home(ref.repo) else f"{ref.repo}#{ref.number}"
    url = addresses.item_url(context.item.host, ref.repo, ref.type, ref.number)
    text = f"{isolated(ref.title)} {name}" if ref.title else name
    return CaptionPiece("link", text, context.links.href(url))


def _other_repository(event: Event, context: CaptionContext) -> CaptionPiece | None:
    if not event.repo or context.is_home(event.repo):
        return None
    return plain(event.repo)


def _only_if_own_subject(event: Event, context: CaptionContext) -> CaptionPiece | None:
    """Shows nothing, but limits its wording to what people do to themselves."""
    is_own = event.actor != GHOST and addresses.same_account(event.actor, event.subject)
    return plain("") if is_own else None  # two deleted users need not be the same one


def _subject(event: Event, context: CaptionContext) -> CaptionPiece | None:
    if event.subject == UNNAMED_TEAM:
        return plain("a team")
    return _if_known("strong", event.subject and words.person(event.subject))


def _quoted_commit_title(event: Event, context: CaptionContext) -> CaptionPiece | None:
    if not event.message:
        return None
    title = event.message.partition("\n")[0]
    return plain(f"“{isolated(title)}”")


def _what_was_dismissed(event: Event) -> str:
    return _DISMISSED.get(event.dismissed_verdict or "", "a review")


_DETAILS: dict[str, _Detail] = {
    "sha": lambda event, context: _commit(event.sha, event, context),
    "before": lambda event, context: _commit(event.before, event, context),
    "ref": _other_item,
    "repo": _other_repository,
    "self": _only_if_own_subject,
    "message": _quoted_commit_title,
    "label": lambda event, _: _label(event.label, event.color) if event.label else None,
    "subject": _subject,
    "milestone": lambda event, _: _if_known("strong", event.milestone),
    "old": lambda event, _: _if_known("del", event.old),
    "new": lambda event, _: _if_known("strong", event.new),
    "base": lambda _, context: _if_known("code", context.item.base),
    "head": lambda _, context: _if_known("code", context.item.head),
    "note": lambda event, _: _if_known("text", event.note),
    "reason": lambda event, _: _if_known("text", event.note and event.note.replace("_", " ")),
    "a_review": lambda event, _: plain(_what_was_dismissed(event)),
    "review": lambda event, _: plain(_what_was_dismissed(event).partition(" ")[2]),
    "kind": lambda event, _: _if_known("code", event.kind),
}
