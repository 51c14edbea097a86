"""Merges the parts of one item. The newest decides, stated beats inferred, and the finer time wins."""

from msgspec import structs

from pullbook.hashing import encode
from pullbook.model import times
from pullbook.model.items import Item, stamp
from pullbook.model.weaving import weave

_TIMES = ("created_at", "merged_at", "closed_at")
_FACTS: tuple[str, ...] = (*_TIMES, "type", "title", "author", "base", "head", "head_sha")
_FACTS += ("merged_by", "merge_commit", "labels")
_FACTS += ("assignees", "requested", "participants", "closes", "additions", "deletions", "reactions")
_FACTS += ("private", "default_branch", "draft")


def merge_parts(parts: list[Item]) -> Item:
    if len(parts) == 1:
        return parts[0]
    # The encoded item breaks ties, so that the order of the files never matters.
    parts = sorted(parts, key=lambda p: (not p.fragment, stamp(p), _detail(p), encode(p)), reverse=True)
    item = structs.replace(parts[0], inferred={}, counts={})
    for name in _FACTS:
        _take(item, parts, name)
    _take_state(item, parts)
    if any(part.type == "pull" for part in parts):  # GitHub also lists pull requests as issues
        item.type = "pull"
    whole_texts = [part for part in parts if part.body is not None and not part.excerpt]
    text = next(iter(whole_texts or [part for part in parts if part.body is not None]), parts[0])
    item.body, item.excerpt = text.body, text.excerpt
    item.milestone = next((p.milestone for p in parts if p.milestone or "milestone" in p.holds), None)
    item.files = next(
        (p.files for p in sorted(parts, key=lambda p: "files" not in p.holds) if p.files is not None), None
    )
    reviewers = [login for part in parts for login in part.reviewers or ()]
    item.reviewers = reviewers if any(part.reviewers is not None for part in parts) else None
    item.updated_at = times.newest(*(part.updated_at for part in parts))
    item.captured_at = times.newest(*(part.captured_at for part in parts))
    item.holds = sorted({key for part in parts for key in part.holds})
    item.gaps = [gap for part in parts for gap in part.gaps]
    for part in reversed(parts):
        item.counts |= part.counts
    _weave_timelines(item, parts)
    return item


def _detail(part: Item) -> tuple[bool, int]:
    return not part.format.keeps_only_links, sum(getattr(part, name) is not None for name in _FACTS)


def _take(item: Item, parts: list[Item], name: str) -> None:
    having = [part for part in parts if getattr(part, name) is not None]
    if not having:
        return
    source = having[0]
    for other in having[1:]:
        ours, theirs = getattr(source, name), getattr(other, name)
        if name in _TIMES:
            # Only a close can happen twice; the other times may differ by the zone of a signed-in page.
            is_better = len(theirs) > len(ours) and (name != "closed_at" or times.agree(ours, theirs))
        else:
            is_better = name in source.inferred and name not in other.inferred
        if is_better or (theirs == ours and name in source.inferred):
            source = other
    setattr(item, name, getattr(source, name))
    if name in source.inferred:
        item.inferred[name] = source.inferred[name]


def _take_state(item: Item, parts: list[Item]) -> None:
    known = [part for part in parts if part.state != "unknown"]
    final = [part for part in known if part.state == "merged" and "state" not in part.inferred]
    if not known:
        return
    source = (final or known)[0]
    for other in known:
        as_new = not times.before(stamp(other), stamp(source))
        is_stated = "state" not in other.inferred
        confirms = "state" in source.inferred and is_stated and (as_new or other.state == source.state)
        # A dump that was not asked about drafts calls them open.
        if confirms or (
            as_new and (source.state, other.state) == ("open", "draft") and stamp(other) == stamp(source)
        ):
            source = other
    item.state = source.state
    if "state" in source.inferred:
        item.inferred["state"] = source.inferred["state"]


def _weave_timelines(item: Item, newest_first: list[Item]) -> None:
    def orders_well(position: int) -> tuple[bool, bool, int]:
        part = newest_first[position]
        kinds = {event.kind for event in part.timeline}
        is_whole = "events" in part.holds and ("commented" in kinds or not part.fragment)
        return is_whole and not part.format.keeps_only_links, is_whole, len(part.timeline)

    first, *others = sorted(range(len(newest_first)), key=orders_well, reverse=True)
    item.timeline, newest_so_far = newest_first[first].timeline, first
    for position in sorted(others, reverse=True):  # oldest first, so that each newer one can overrule
        part = newest_first[position]
        is_newer = position < newest_so_far and not part.format.keeps_only_links
        item.timeline = weave(item.timeline, part.timeline, prefer_other=is_newer)
