"""Takes two accounts of one timeline, and joins them so that no event is lost or doubled.

Formats give different ids and times of different precision, so the same event is looked for in several
ways. Both the readers and merging need that.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple

from msgspec import structs

from pullbook.model import times
from pullbook.model.addresses import same_account
from pullbook.model.items import BOT_SUFFIX, UNNAMED_TEAM, Event

# What an event may take from another account of it. How its kind was deduced is not among that.
_SHAREABLE_FIELDS = [
    field.name for field in structs.fields(Event) if field.name not in ("reason", "candidates")
]


class _Matching(NamedTuple):
    """One way to find the same event in two timelines: both have one of its keys, and they fit."""

    keys: Callable[[Event], Iterable[Hashable]]
    fit: Callable[[Event, Event], bool] | None = None  # None when the key is proof enough


def in_time_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.at or "")


def interleave(ordered: list[Event], extra: list[Event]) -> list[Event]:
    """Adds events that are known to be new, by time."""
    return _arrange(ordered, extra, {})


def join_timelines(ordered: list[Event], other: list[Event], prefer_other: bool = False) -> list[Event]:
    """Joins two timelines in the order of the first. Where both have an event, the preferred one wins."""
    if not ordered or not other:
        return [*ordered, *other]
    pairs = _pair(ordered, other)
    woven = list(ordered)
    for theirs, ours in pairs.items():
        if prefer_other:
            woven[ours] = _combine(winner=other[theirs], loser=ordered[ours])
        else:
            woven[ours] = _combine(winner=ordered[ours], loser=other[theirs])
    return _arrange(woven, other, pairs)


def _pair(ordered: list[Event], other: list[Event]) -> dict[int, int]:
    """For each event that both have: from its position in `other` to its position in `ordered`."""
    row_anchors = _repeated_anchors(ordered) | _repeated_anchors(other)
    surest_first = (
        _Matching(_identities_with_kind_and_detail),
        _Matching(_identities_with_detail),
        _Matching(_kinds_with_day, fit=partial(_could_be_one, row_anchors)),
        _Matching(_identities),
        _Matching(lambda event: [event.kind], fit=partial(_could_be_one_undated, row_anchors)),
    )
    pairs: dict[int, int] = {}
    for matching in surest_first:
        _add_pairs(pairs, ordered, other, matching)
    return pairs


def _repeated_anchors(events: list[Event]) -> set[str | None]:
    """A page shows changes made together as one row, so they all get the anchor and time of one of them."""
    counts = Counter(event.anchor for event in events)
    return {anchor for anchor, count in counts.items() if count > 1}


def _add_pairs(pairs: dict[int, int], ordered: list[Event], other: list[Event], matching: _Matching) -> None:
    taken = set(pairs.values())
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for ours, event in enumerate(ordered):
        if ours not in taken:
            for key in matching.keys(event):
                waiting[key].append(ours)
    for theirs, event in enumerate(other):
        if theirs in pairs:
            continue
        options = (ours for key in matching.keys(event) for ours in waiting.get(key, ()) if ours not in taken)
        for ours in options:
            if matching.fit is None or matching.fit(ordered[ours], event):
                pairs[theirs] = ours
                taken.add(ours)
                break


def _identities(event: Event) -> list[Hashable]:
    """What marks an event as the same one in any dump."""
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


def _identities_with_kind_and_detail(event: Event) -> list[Hashable]:
    return [(identity, event.kind, _detail(event)) for identity in _identities(event)]


def _identities_with_detail(event: Event) -> list[Hashable]:
    return [(identity, _detail(event)) for identity in _identities(event)]


def _kinds_with_day(event: Event) -> list[Hashable]:
    if not event.at:
        return []
    return [(kind, event.at[:10]) for kind in event.candidates or [event.kind]]


def _detail(event: Event) -> str | None:
    """The label, milestone or account that an event is about."""
    subject = (event.subject or "").removesuffix(BOT_SUFFIX).lower()
    if subject == UNNAMED_TEAM:  # another dump may name it
        return None
    return event.label or event.milestone or subject or None


def _could_be_one(row_anchors: set[str | None], first: Event, second: Event) -> bool:
    """Whether nothing shows that these are two events. Within a row, anchors and times show nothing."""
    in_a_row = (
        first.anchor and second.anchor and (first.anchor in row_anchors or second.anchor in row_anchors)
    )
    if not in_a_row:
        if _identities(first) and _identities(second):
            return False
        if first.at and second.at and not times.agree(first.at, second.at):
            return False
    if first.actor and second.actor and not same_account(first.actor, second.actor):
        return False
    subjects = [subject for subject in (first.subject, second.subject) if subject]
    if UNNAMED_TEAM in subjects and not all("/" in subject for subject in subjects):
        return False
    # Where the times agree, another text is only an edit.
    if not (first.at and second.at) and _conflict(first.body, second.body):
        return False
    return not (
        _conflict(_detail(first), _detail(second))
        or _conflict(first.path, second.path)
        or _conflict(first.review, second.review)
    )


def _could_be_one_undated(row_anchors: set[str | None], first: Event, second: Event) -> bool:
    return not (first.at and second.at) and _could_be_one(row_anchors, first, second)


def _conflict(first: str | None, second: str | None) -> bool:
    return bool(first and second and first != second)


def _certainty(event: Event) -> int:
    """A stated kind ranks above a deduced one, and that above an unknown one."""
    if event.kind == "unknown":
        return 0
    return 1 if event.reason else 2


def _combine(winner: Event, loser: Event) -> Event:
    """One event from two accounts of it. The loser adds what the winner lacks, or has less exactly."""
    if _certainty(loser) > _certainty(winner):
        winner, loser = loser, winner
    event = structs.replace(winner)
    for name in _SHAREABLE_FIELDS:
        if getattr(event, name) is None:
            setattr(event, name, getattr(loser, name))
    if event.subject == UNNAMED_TEAM:
        event.subject = loser.subject or UNNAMED_TEAM
    event.edited |= loser.edited
    if loser.at and len(loser.at) > len(event.at or ""):  # a longer time is a finer one
        event.at = loser.at
    if same_account(event.actor, loser.actor) and (loser.actor or "").endswith(BOT_SUFFIX):
        event.actor = loser.actor
    _take_fuller_texts(event, winner, loser)
    if winner.comments and loser.comments:
        event.comments = join_timelines(winner.comments, loser.comments)
    elif loser.comments:
        event.comments = loser.comments
    return event


def _take_fuller_texts(event: Event, winner: Event, loser: Event) -> None:
    has_only_links = winner.links is not None
    is_cut = event.body and event.body.endswith("…") and len(loser.body or "") > len(event.body)
    if loser.body and (is_cut or has_only_links):
        event.body = loser.body
    if event.body or (event.message and not has_only_links):
        event.links = None
    if loser.message and len(loser.message) > len(event.message or "") and not has_only_links:
        event.message = loser.message  # pages cut long titles


def _arrange(ordered: list[Event], other: list[Event], pairs: dict[int, int]) -> list[Event]:
    """Adds the unpaired events of `other`: each after its predecessor there, or later if its time says so."""
    paired = set(pairs.values())
    next_times = _next_times(ordered)

    def place_for(at: str, start: int) -> int:
        end = start
        while (time := next_times[end]) and not times.before(at, time):
            # At the same time as an event that `other` has too, and lists later, its order decides.
            if end in paired and ordered[end].kind != "committed" and not times.before(time, at):
                break
            end += 1
        if end == 0 and ordered and ordered[0].kind == "opened":
            return 1
        return end

    result: list[Event] = []
    copied = 0  # how much of `ordered` is in the result
    for position, event in enumerate(other):
        if position not in pairs:
            end = place_for(event.at, copied) if event.at else copied
            result += ordered[copied:end]
            result.append(event)
        elif event.kind == "committed" and event.at:
            continue  # its date says little about its place, so a list sorted by time may have it anywhere
        else:
            end = max(copied, pairs[position] + 1)
            result += ordered[copied:end]
        copied = end
    return result + ordered[copied:]


def _next_times(events: list[Event]) -> list[str | None]:
    """For each position, and the one past the end: the first time that is known from there on."""
    next_times: list[str | None] = [None] * (len(events) + 1)
    for position in reversed(range(len(events))):
        next_times[position] = events[position].at or next_times[position + 1]
    return next_times
