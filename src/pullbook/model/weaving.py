"""Weaves two accounts of one timeline into one, so that no event is lost or doubled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from msgspec import structs

from pullbook.model import times
from pullbook.model.addresses import same_account
from pullbook.model.items import BOT_SUFFIX, Event

Keys = Callable[[Event], Iterable[Hashable]]


def in_time_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.at or "")


def interleave(ordered: list[Event], extra: list[Event]) -> list[Event]:
    """Adds events that are known to be new, by time."""
    return _arrange(ordered, extra, {})


def weave(ordered: list[Event], other: list[Event], prefer_other: bool = False) -> list[Event]:
    """`ordered` gives the order. Where both have an event, the preferred one's details win."""
    if not ordered or not other:
        return [*ordered, *other]
    pairs = _pair(ordered, other)
    woven = list(ordered)
    for theirs, ours in pairs.items():
        pair = (other[theirs], ordered[ours]) if prefer_other else (ordered[ours], other[theirs])
        woven[ours] = _combine(*pair)
    return _arrange(woven, other, pairs)


def _pair(ordered: list[Event], other: list[Event]) -> dict[int, int]:
    """Positions in `other` to positions in `ordered`, by the surest evidence first."""
    # A page shows changes made together as one row, under the anchor and time of one of them.
    shared = {
        anchor
        for events in (ordered, other)
        for anchor, count in Counter(event.anchor for event in events).items()
        if count > 1
    }
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    passes: tuple[tuple[Keys, Callable[[Event, Event], bool]], ...] = (
        (lambda e: [(key, e.kind, _detail(e)) for key in _identities(e)], lambda a, b: True),
        (lambda e: [(key, _detail(e)) for key in _identities(e)], lambda a, b: True),
        (_occasions, lambda a, b: _could_be_one(a, b, shared)),
        (_identities, lambda a, b: True),
        (lambda e: [e.kind], lambda a, b: not (a.at and b.at) and _could_be_one(a, b, shared)),
    )
    for keys, fits in passes:
        waiting: dict[Hashable, dict[int, None]] = defaultdict(dict)
        for position, event in enumerate(ordered):
            if position not in taken:
                for key in keys(event):
                    waiting[key][position] = None
        for position, event in enumerate(other):
            if position in pairs:
                continue
            options = (at for key in keys(event) for at in waiting.get(key, ()) if at not in taken)
            found = next((at for at in options if fits(ordered[at], event)), None)
            if found is not None:
                pairs[position] = found
                taken.add(found)
    return pairs


def _identities(event: Event) -> list[Hashable]:
    if event.kind == "opened":
        return ["opened"]
    if event.kind in ("committed", "referenced") and event.sha:
        return [(event.kind, event.sha)]
    if event.kind == "cross-referenced" and event.ref:
        return [(event.ref.repo.lower(), event.ref.number)]
    if event.kind == "review_thread":
        members = [event, *(event.comments or ())]
        return [anchor for each in members for anchor in (each.anchor, each.reply_to) if anchor]
    return [event.anchor] if event.anchor else []


def _occasions(event: Event) -> list[Hashable]:
    return [(kind, event.at[:10]) for kind in event.candidates or [event.kind]] if event.at else []


def _detail(event: Event) -> str | None:
    return event.label or event.milestone or (event.subject or "").removesuffix(BOT_SUFFIX).lower() or None


def _could_be_one(first: Event, second: Event, shared: set[str | None]) -> bool:
    one_row = bool(first.anchor and second.anchor) and (first.anchor in shared or second.anchor in shared)
    if _identities(first) and _identities(second) and not one_row:
        return False
    if first.at and second.at and not one_row and not times.agree(first.at, second.at):
        return False
    if first.actor and second.actor and not same_account(first.actor, second.actor):
        return False
    if not (first.at and second.at) and first.body and second.body and first.body != second.body:
        return False
    details = ((_detail(first), _detail(second)), (first.path, second.path), (first.review, second.review))
    return all(ours == theirs for ours, theirs in details if ours and theirs)


def _certainty(event: Event) -> int:
    return 0 if event.kind == "unknown" else 1 if event.reason else 2


def _combine(winner: Event, loser: Event) -> Event:
    if _certainty(loser) > _certainty(winner):
        winner, loser = loser, winner
    event = structs.replace(winner)
    for name in Event.__struct_fields__:
        if getattr(event, name) is None and name not in ("reason", "candidates"):
            setattr(event, name, getattr(loser, name))
    event.edited |= loser.edited
    if loser.at and len(loser.at) > len(event.at or ""):
        event.at = loser.at
    if same_account(event.actor, loser.actor) and (loser.actor or "").endswith(BOT_SUFFIX):
        event.actor = loser.actor
    is_cut = event.body and event.body.endswith("…") and len(loser.body or "") > len(event.body)
    if loser.body and (is_cut or winner.links is not None):
        event.body = loser.body
    if event.body or (event.message and winner.links is None):
        event.links = None
    if winner.comments and loser.comments:
        event.comments = weave(winner.comments, loser.comments)
    else:
        event.comments = winner.comments or loser.comments or event.comments
    if loser.message and len(loser.message) > len(event.message or "") and winner.links is None:
        event.message = loser.message  # pages cut long titles
    return event


def _arrange(ordered: list[Event], other: list[Event], pairs: dict[int, int]) -> list[Event]:
    """Each unpaired event goes after its predecessor, and then on as far as its time asks."""
    paired = set(pairs.values())
    next_time: list[str | None] = [None] * (len(ordered) + 1)
    for position in reversed(range(len(ordered))):
        next_time[position] = ordered[position].at or next_time[position + 1]
    result: list[Event] = []
    cursor = 0
    for position, event in enumerate(other):
        end = cursor
        if position in pairs:
            # A commit's date says little about its place, so a list sorted by time may have it anywhere.
            if event.kind != "committed" or not event.at:
                end = max(cursor, pairs[position] + 1)
        elif event.at:
            while (time := next_time[end]) and not times.before(event.at, time):
                if end in paired and ordered[end].kind != "committed" and not times.before(time, event.at):
                    break
                end += 1
            if end == cursor == 0 and ordered and ordered[0].kind == "opened":
                end = 1
        result += ordered[cursor:end]
        cursor = end
        if position not in pairs:
            result.append(event)
    return result + ordered[cursor:]
