"""Puts a server-rendered page together as an item, and says what it lacks."""

from pullbook.model.items import Event, Gap, Item
from pullbook.read.saved_page.dom import first
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.page import Page, new_item
from pullbook.read.saved_page.sidebar import read_sidebar
from pullbook.read.saved_page.timeline import Timeline, read_timeline

CUT_OFF = "the saved page is cut off"

_SECTIONS = {
    "pull": ("comments", "events", "reviews", "review_comments", "commits"),
    "issue": ("comments", "events"),
}


def read_conversation(page: Page) -> Item | None:
    """None if the page has no timeline in this markup."""
    discussion = first(page.root, ".js-discussion")
    timeline = read_timeline(page, discussion) if discussion else Timeline()
    if not discussion or not timeline.events or timeline.events[0].kind != "opened":
        return None
    item = new_item(page)
    read_header(page, item)
    read_sidebar(page, item)
    item.timeline = timeline.events
    take_description(item)
    item.excerpt = timeline.cut_description
    read_ending(item, [] if page.is_cut(discussion) else timeline.events[timeline.last_fold :])

    shortfalls = _shortfalls(item, timeline, page.is_cut(discussion))
    for section in _SECTIONS[page.type]:
        if section in shortfalls:
            item.gaps.append(Gap(section, shortfalls[section]))
        else:
            item.holds.append(section)
    if page.unfinished:
        lost = {"labels": item.labels is None, "assignees": item.assignees is None}
        lost |= {"milestone": "milestone" not in item.holds, "body": item.body is None or item.excerpt}
        item.gaps += [Gap(key, CUT_OFF) for key, is_lost in lost.items() if is_lost]
    return item


def take_description(item: Item) -> None:
    opened = item.timeline[0]
    item.author, item.created_at = opened.actor or item.author, opened.at or item.created_at
    item.body, item.reactions = opened.body, opened.reactions
    opened.body = opened.reactions = None


def read_ending(item: Item, latest: list[Event]) -> None:
    """`latest` are the events that nothing hidden can follow: an earlier close may have been undone."""
    if merge := next((event for event in item.timeline if event.kind == "merged"), None):
        item.state, item.merge_commit = "merged", merge.sha
        item.merged_at, item.merged_by = merge.at or item.merged_at, merge.actor or item.merged_by
    if item.state == "merged":
        item.closed_at = item.closed_at or item.merged_at
    elif item.state == "closed":
        turns = [event for event in latest if event.kind in ("closed", "reopened")]
        if turns and turns[-1].kind == "closed":
            item.closed_at = turns[-1].at or item.closed_at


def folded(count: int | None) -> str:
    what = f"{count:,} timeline item{'s' * (count != 1)}" if count else "part of the timeline"
    return f"GitHub had folded {what} when the page was saved"


def _shortfalls(item: Item, timeline: Timeline, cut: bool) -> dict[str, str]:
    reasons: dict[str, str] = {}
    threads = [event for event in item.timeline if event.kind == "review_thread"]
    for event in (*item.timeline, *(comment for thread in threads for comment in thread.comments or [])):
        section = {"commented": "comments", "reviewed": "reviews", "review_comment": "review_comments"}.get(
            event.kind
        )
        if section and event.body is None:
            reasons[section] = "the page does not show the text of hidden comments"
    if collapsed := sum(not thread.comments for thread in threads):
        what = f"{collapsed} review thread{'s' * (collapsed != 1)}"
        reasons["review_comments"] = f"GitHub had collapsed {what} when the page was saved"
    if timeline.folded_threads:
        reasons["review_comments"] = "GitHub had folded some review comments when the page was saved"
    if cut or timeline.folded_items:
        size = None if None in timeline.folded_items else sum(filter(None, timeline.folded_items))
        reasons = dict.fromkeys(_SECTIONS["pull"], CUT_OFF if cut else folded(size))
    listed = sum(event.kind == "committed" for event in item.timeline)
    if (stated := item.counts.get("commits")) is not None:
        if listed < stated:
            reasons.setdefault("commits", f"the page lists {listed:,} of {stated:,} commits")
        else:
            reasons.pop("commits", None)
    return reasons
