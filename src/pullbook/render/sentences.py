"""Fills an event's wording with its details."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pullbook.analyse.summary import SHA_DIGITS
from pullbook.model import addresses
from pullbook.model.items import Event, Item
from pullbook.render import events, words

Piece = tuple[str, str, str | None]  # form (text, code, link, label, ...), text, and its address or colour


class Scene(NamedTuple):
    item: Item
    repo: str  # in lower case
    link: Callable[[str], str]


Detail = Callable[[Event, Scene], Piece | None]


def _piece(form: str, text: str | None) -> Piece | None:
    return (form, text, None) if text else None


def _commit(sha: str | None, event: Event, scene: Scene) -> Piece | None:
    if not sha:
        return None
    return (
        "sha",
        sha[:7],
        f"https://{scene.item.host}/{event.repo or scene.item.repo}/commit/{sha[:SHA_DIGITS]}",
    )


def _other_item(event: Event, scene: Scene) -> Piece | None:
    if not (ref := event.ref):
        return None
    short = f"{'' if ref.repo.lower() == scene.repo else ref.repo}#{ref.number}"
    url = addresses.item_url(scene.item.host, ref.repo, ref.type, ref.number)
    return "link", f"{ref.title} {short}" if ref.title else short, scene.link(url)


_DETAILS: dict[str, Detail] = {
    "sha": lambda e, scene: _commit(e.sha, e, scene),
    "before": lambda e, scene: _commit(e.before, e, scene),
    "ref": _other_item,
    "label": lambda e, _: ("label", e.label, e.color) if e.label else None,
    "self": lambda e, _: ("text", "", None) if addresses.same_account(e.actor, e.subject) else None,
    "subject": lambda e, _: _piece("strong", e.subject and words.person(e.subject)),
    "milestone": lambda e, _: _piece("strong", e.milestone),
    "old": lambda e, _: _piece("del", e.old),
    "new": lambda e, _: _piece("strong", e.new),
    "base": lambda _, scene: _piece("code", scene.item.base),
    "head": lambda _, scene: _piece("code", scene.item.head),
    "repo": lambda e, scene: ("text", e.repo, None) if e.repo and e.repo.lower() != scene.repo else None,
    "message": lambda e, _: ("text", "“" + e.message.partition("\n")[0] + "”", None) if e.message else None,
    "note": lambda e, _: _piece("text", e.note),
    "reason": lambda e, _: _piece("text", e.note and e.note.replace("_", " ")),
    "kind": lambda e, _: _piece("code", e.kind),
}


@cache
def _alternatives(wording: str) -> list[tuple[list[Piece], list[tuple[int, Detail]]]]:
    """Each as its text and the places of its details, the likeliest to lack (the last) first."""
    result = []
    for alternative in wording.split("|"):
        parts = [part for part in re.split(r"(\{\w+\})", alternative) if part]
        details = [(at, _DETAILS[part[1:-1]]) for at, part in enumerate(parts) if part[0] == "{"]
        pieces: list[Piece] = [("text", part, None) for part in parts]
        result.append((pieces, details[::-1]))
    return result


def sentence(wording: str, event: Event, scene: Scene) -> list[Piece]:
    for fixed, details in _alternatives(wording):
        pieces = fixed.copy()
        for at, detail in details:
            if not (piece := detail(event, scene)):
                break
            pieces[at] = piece
        else:
            return pieces
    return []


def label_changes(row: list[Event], scene: Scene) -> list[Piece]:
    pieces: list[Piece] = []
    for kind, same in groupby(row, lambda event: event.kind):
        first, *rest = same
        pieces += [("text", " and ", None)] if pieces else []
        pieces += sentence(events.STYLES[kind].wording, first, scene)
        for event in rest:
            pieces += [("text", " ", None), ("label", event.label or "", event.color)]
    return pieces


def without_actor(kind: str, pieces: Sequence[Piece]) -> list[Piece]:
    if kind not in ("merged", "closed", "cross-referenced"):
        return [("text", "Someone ", None), *pieces]
    (_, verb, _), *rest = pieces
    return [
        ("text", "This was " + verb.replace(" this", "").replace("merged commit", "merged as"), None),
        *rest,
    ]
