"""Takes the parts of one item, and gives one item with one timeline.

Where they differ, the newest decides, stated beats inferred, and the finer time wins. So the order of the
files never matters.
"""

from collections import Counter

from msgspec import structs

from pullbook.hashing import encode
from pullbook.merge.deleted import mark_deleted_comments
from pullbook.merge.undated_dumps import Recency, is_undated, recency
from pullbook.model import times
from pullbook.model.items import BOT_SUFFIX, SECTIONS, ChangedFile, Event, Item, Milestone, all_events, stamp
from pullbook.model.timelines import join_timelines

_TIMES = ("created_at", "merged_at", "closed_at")
# The fields that are each taken from the one part that knows them best.
_FACTS = (
    *_TIMES,
    "type",
    "title",
    "author",
    "association",
    "base",
    "head",
    "head_sha",
    "merged_by",
    "merge_commit",
    "labels",
    "assignees",
    "requested",
    "participants",
    "closes",
    "additions",
    "deletions",
    "reactions",
    "open_in_repository",
    "private",
    "default_branch",
    "draft",
    "issue_type",
    "gone",
)
# These change without a trace, so an older part's word on them is worth nothing.
_PERISHABLE_FACTS = ("has_conflict", "checks_failed", "review_decision")


def merge_parts(parts: list[Item]) -> Item:
    if len(parts) == 1:
        return parts[0]
    parts = newest_first(parts)
    item = structs.replace(parts[0], inferred={}, counts={})
    for name in _FACTS:
        _take_fact(item, parts, name)
    _take_perishable_facts(item, parts)
    _take_state(item, parts)
    _take_body(item, parts)
    if any(part.type == "pull" for part in parts):  # GitHub also lists pull requests as issues
        item.type = "pull"
    item.milestone = _milestone(parts)
    item.files = _changed_files(parts)
    if any(part.reviewers is not None for part in parts):
        item.reviewers = [login for part in parts for login in part.reviewers or ()]
    item.updated_at = times.newest(*(part.updated_at for part in parts))
    item.captured_at = times.newest(*(part.captured_at for part in parts))
    item.holds = sorted({key for part in parts for key in part.holds})
    item.gaps = [gap for part in parts for gap in part.gaps]
    for part in reversed(parts):
        item.counts |= part.counts
    item.timeline = merged_timeline(parts)
    mark_deleted_comments(item.timeline, parts)
    return item


def newest_first(parts: list[Item]) -> list[Item]:
    return sorted(parts, key=_authority, reverse=True)


def _authority(part: Item) -> tuple[bool, str, bool, bool, Recency, int, bytes]:
    """A sort key: an item's own record is above a side file, then the newer part, then the richer one."""
    has_prose = not part.format.keeps_only_links
    facts_known = sum(getattr(part, name) is not None for name in _FACTS)
    is_dated = not is_undated(part)
    signs_of_age = Recency() if is_dated else recency(part, SECTIONS)
    # The encoded item breaks ties, so that the order of the files never matters.
    return not part.fragment, stamp(part), has_prose, is_dated, signs_of_age, facts_known, encode(part)


def _take_fact(item: Item, parts: list[Item], name: str) -> None:
    having = [part for part in parts if getattr(part, name) is not None]
    if not having:
        return
    source = having[0]
    for other in having[1:]:
        if _knows_fact_better(other, source, name):
            source = other
    setattr(item, name, getattr(source, name))
    if name in source.inferred:
        item.inferred[name] = source.inferred[name]


def _knows_fact_better(other: Item, source: Item, name: str) -> bool:
    ours = getattr(source, name)
    theirs = getattr(other, name)
    if name in source.inferred and theirs == ours:
        return True
    if name in _TIMES:
        is_finer = len(theirs) > len(ours)
        # Only a close can happen twice; the other times may differ by the zone of a signed-in page.
        return is_finer and (name != "closed_at" or times.agree(ours, theirs))
    return name in source.inferred and name not in other.inferred


def _take_perishable_facts(item: Item, parts: list[Item]) -> None:
    """Parts of one time, such as a list's record and the item's own, count alike, if they agree."""
    newest, *others = parts
    as_new = [newest, *(part for part in others if stamp(part) == stamp(newest) and not is_undated(part))]
    for name in _PERISHABLE_FACTS:
        stated = {getattr(part, name) for part in as_new} - {None}
        setattr(item, name, stated.pop() if len(stated) == 1 else None)


def _take_state(item: Item, parts: list[Item]) -> None:
    known = [part for part in parts if part.state != "unknown"]
    if not known:
        return
    # A merge cannot be undone, so even an old part that states one is right.
    stating_a_merge = [part for part in known if part.state == "merged" and "state" not in part.inferred]
    source = (stating_a_merge or known)[0]
    for other in known:
        if _knows_state_better(other, source):
            source = other
    item.state = source.state
    if "state" in source.inferred:
        item.inferred["state"] = source.inferred["state"]


def _knows_state_better(other: Item, source: Item) -> bool:
    if "state" in source.inferred and "state" not in other.inferred:
        is_as_new = not times.before(stamp(other), stamp(source))
        if is_as_new or other.state == source.state:
            return True
    # A dump that was not asked about drafts calls them open.
    return source.state == "open" and other.state == "draft" and stamp(other) == stamp(source)


def _take_body(item: Item, parts: list[Item]) -> None:
    with_body = [part for part in parts if part.body is not None]
    with_whole_body = [part for part in with_body if not part.excerpt]
    source = (with_whole_body or with_body or parts)[0]
    item.body = source.body
    item.excerpt = source.excerpt


def _milestone(parts: list[Item]) -> Milestone | None:
    for part in parts:
        if part.milestone or "milestone" in part.holds:
            return part.milestone
    return None


def _changed_files(parts: list[Item]) -> list[ChangedFile] | None:
    with_files = [part for part in parts if part.files is not None]
    with_all_files = [part for part in with_files if "files" in part.holds]
    return (with_all_files or with_files or parts)[0].files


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
            timeline = join_timelines(timeline, part.timeline, prefer_other=overrules)
    return timeline


def _fullness(part: Item) -> tuple[bool, bool, int]:
    """A sort key: a whole timeline with its texts is above a whole one without, then the longer one."""
    has_comments = any(event.kind == "commented" for event in part.timeline)
    is_whole = "events" in part.holds and (has_comments or not part.fragment)
    return is_whole and not part.format.keeps_only_links, is_whole, len(part.timeline)
