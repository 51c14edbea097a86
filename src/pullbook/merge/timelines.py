"""Makes one timeline from those of an item's parts."""

from collections import Counter

from msgspec import structs

from pullbook.model.items import BOT_SUFFIX, Event, Item, all_events
from pullbook.model.weaving import weave


def merged_timeline(parts: list[Item]) -> list[Event]:
    """The newest part is first."""
    timeline = _woven_timeline([_without_bare_commits(_without_loose_repeats(part, parts)) for part in parts])
    # Anywhere but at the start, a bare commit would pass for a push that answers what comes before it.
    placed = tuple(event.sha for event in timeline if event.kind == "committed" and event.sha)
    bare = {event.sha or "": event for part in reversed(parts) for event in _bare_commits(part)}
    return [event for sha, event in bare.items() if not sha.startswith(placed)] + timeline


def _bare_commits(part: Item) -> list[Event]:
    return [event for event in part.timeline if event.kind == "committed" and part.format.has_bare_commits]


def _without_bare_commits(part: Item) -> Item:
    if not part.format.has_bare_commits:
        return part
    return structs.replace(part, timeline=[event for event in part.timeline if event.kind != "committed"])


def _without_loose_repeats(part: Item, parts: list[Item]) -> Item:
    """A format without threads has each review comment alone. Another part may have it in its thread."""
    if not any(map(_is_loose_comment, part.timeline)):
        return part
    threaded: Counter[tuple[str, str | None]] = Counter()
    for other in parts:
        comments = [each for each in all_events(other) if each.kind == "review_comment"]
        threaded |= Counter(_who_and_when(each) for each in comments if each.anchor and each.body is not None)
    timeline = []
    for event in part.timeline:
        if _is_loose_comment(event) and threaded[_who_and_when(event)]:
            threaded[_who_and_when(event)] -= 1
        else:
            timeline.append(event)
    return structs.replace(part, timeline=timeline)


def _is_loose_comment(event: Event) -> bool:
    comments = event.comments or []
    return len(comments) == 1 and bool(event.at) and not event.path and not comments[0].anchor


def _who_and_when(event: Event) -> tuple[str, str | None]:
    return (event.actor or "").removesuffix(BOT_SUFFIX).lower(), event.at


def _woven_timeline(parts: list[Item]) -> list[Event]:
    """The fullest timeline gives the order, and the others are woven into it. The newest part is first."""
    positions = range(len(parts))
    fullest = max(positions, key=lambda position: _fullness(parts[position]))
    timeline = parts[fullest].timeline
    for position in reversed(positions):  # oldest first, so that each newer one can overrule
        if position != fullest:
            part = parts[position]
            overrules = position < fullest and not part.format.keeps_only_links
            timeline = weave(timeline, part.timeline, prefer_other=overrules)
    return timeline


def _fullness(part: Item) -> tuple[bool, bool, int]:
    """A sort key: a whole timeline with its texts is above a whole one without, then the longer one."""
    has_comments = any(event.kind == "commented" for event in part.timeline)
    is_whole = "events" in part.holds and (has_comments or not part.fragment)
    return is_whole and not part.format.keeps_only_links, is_whole, len(part.timeline)
