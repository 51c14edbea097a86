"""Puts a server-rendered page together as an item, and says what it lacks."""

from pullbook.model.items import Event, Gap, Item, all_events
from pullbook.read.saved_page.dom import first
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.page import SavedPage, new_item
from pullbook.read.saved_page.sidebar import read_sidebar
from pullbook.read.saved_page.timeline import ShownTimeline, read_timeline

CUT_OFF = "the saved page is cut off"

_SECTIONS = {
    "pull": ("comments", "events", "reviews", "review_comments", "commits"),
    "issue": ("comments", "events"),
}


_SECTION_OF_KIND = {"commented": "comments", "reviewed": "reviews", "review_comment": "review_comments"}


def read_conversation(page: SavedPage) -> Item | None:
    """None if the page has no timeline in this markup."""
    discussion = first(page.root, ".js-discussion")
    if not discussion:
        return None
    timeline = read_timeline(page, discussion)
    if not timeline.events or timeline.events[0].kind != "opened":
        return None
    item = new_item(page)
    read_header(page, item)
    read_sidebar(page, item)
    item.timeline = timeline.events
    take_description(item)
    item.excerpt = timeline.has_cut_description
    is_cut = page.is_cut(discussion)
    read_ending(item, [] if is_cut else timeline.events[timeline.last_fold :])

    shortfalls = _shortfalls(item, timeline, is_cut)
    for section in _SECTIONS[page.type]:
        if section in shortfalls:
            item.gaps.append(Gap(section, shortfalls[section]))
        else:
            item.holds.append(section)
    if page.unfinished:
        _note_fields_cut_off(item)
    return item


def take_description(item: Item) -> None:
    """Moves the text, reactions and badge of the opening comment to the item."""
    opened = item.timeline[0]
    item.author = opened.actor or item.author
    item.created_at = opened.at or item.created_at
    item.body = opened.body
    item.reactions = opened.reactions
    item.association = opened.association
    opened.body = opened.reactions = opened.association = None


def read_ending(item: Item, latest: list[Event]) -> None:
    """Takes the facts of a merge or close from the timeline.

    `latest` is the end of the timeline, after any hidden part. A close before that may have been undone.
    """
    if merge := next((event for event in item.timeline if event.kind == "merged"), None):
        item.state = "merged"
        item.merge_commit = merge.sha
        item.merged_at = merge.at or item.merged_at
        item.merged_by = merge.actor or item.merged_by
    if item.state == "merged":
        item.closed_at = item.closed_at or item.merged_at
    elif item.state == "closed":
        changes = [event for event in latest if event.kind in ("closed", "reopened")]
        if changes and changes[-1].kind == "closed":
            item.closed_at = changes[-1].at or item.closed_at


def folded(count: int | None) -> str:
    """The reason for a gap that a "Load more" button leaves."""
    what = "part of the timeline"
    if count:
        what = "1 timeline item" if count == 1 else f"{count:,} timeline items"
    return f"GitHub had folded {what} when the page was saved"


def _shortfalls(item: Item, timeline: ShownTimeline, is_cut: bool) -> dict[str, str]:
    """The reason for each section that the page does not hold in full."""
    if is_cut:
        reasons = dict.fromkeys(_SECTIONS["pull"], CUT_OFF)
    elif timeline.fold_sizes:
        size = None if None in timeline.fold_sizes else sum(filter(None, timeline.fold_sizes))
        reasons = dict.fromkeys(_SECTIONS["pull"], folded(size))
    else:
        reasons = _withheld_texts(item, timeline)
    # The header's count settles whether the commits are all there, whatever else is missing.
    if (stated := item.counts.get("commits")) is not None:
        listed = sum(event.kind == "committed" for event in item.timeline)
        if listed < stated:
            reasons.setdefault("commits", f"the page lists {listed:,} of {stated:,} commits")
        else:
            reasons.pop("commits", None)
    return reasons


def _withheld_texts(item: Item, timeline: ShownTimeline) -> dict[str, str]:
    reasons = {}
    for event in all_events(item):
        if event.kind in _SECTION_OF_KIND and event.body is None:
            reasons[_SECTION_OF_KIND[event.kind]] = "the page does not show the text of hidden comments"
    collapsed = sum(event.kind == "review_thread" and not event.comments for event in item.timeline)
    if timeline.has_folded_threads:
        reasons["review_comments"] = "GitHub had folded some review comments when the page was saved"
    elif collapsed:
        what = "1 review thread" if collapsed == 1 else f"{collapsed} review threads"
        reasons["review_comments"] = f"GitHub had collapsed {what} when the page was saved"
    return reasons


def _note_fields_cut_off(item: Item) -> None:
    is_lost = {
        "labels": item.labels is None,
        "assignees": item.assignees is None,
        "milestone": "milestone" not in item.holds,
        "body": item.body is None or item.excerpt,
    }
    item.gaps += [Gap(key, CUT_OFF) for key in is_lost if is_lost[key]]
