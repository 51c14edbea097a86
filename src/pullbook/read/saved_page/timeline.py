"""Walks the timeline that GitHub renders on the server: that of pull requests, and of issues until 2024."""

import re
from dataclasses import dataclass, field

from pullbook.model.items import Event
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.comments import BODY, THREAD_CLASSES, read_comment, read_review, read_thread
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.saved_page.page import Page
from pullbook.read.saved_page.rows import read_row

_WRITTEN = re.compile(r"(issue|issuecomment|commitcomment|pullrequestreview)-[0-9]+")
_KINDS = {"issue": "opened", "issuecomment": "commented", "commitcomment": "commit-commented"}
_FOLD = ".ajax-pagination-form"
_MORE_THAN_A_ROW = ", ".join(
    (
        *(f".{name}" for name in THREAD_CLASSES),
        *(f'[id^="{name}-"]' for name in (*_KINDS, "pullrequestreview")),
        ".TimelineItem",
        _FOLD,
    )
)


@dataclass
class Timeline:
    events: list[Event] = field(default_factory=list)
    folded_items: list[int | None] = field(default_factory=list)  # the size of each fold, where stated
    last_fold: int = 0  # how many events come before it
    folded_threads: bool = False  # a "Load more" in a review or a thread
    cut_description: bool = False


def read_timeline(page: Page, discussion: Node) -> Timeline:
    timeline = Timeline()
    dom.visit(discussion, lambda node: node.is_text_node or _take(page, node, timeline))
    _order_relabelling(timeline.events)
    return timeline


def _take(page: Page, node: Node, timeline: Timeline) -> bool:
    """Adds what the element holds if it is one whole entry, and says whether it was."""
    events = timeline.events
    if written := _WRITTEN.fullmatch(attr(node, "id")):
        if written[1] == "pullrequestreview":
            _take_review(page, node, written[0], timeline)
        else:
            _take_comment(page, node, _KINDS[written[1]], written[0], timeline)
    elif has_class(node, *THREAD_CLASSES):
        events += filter(None, [read_thread(page, node, None)])
        timeline.folded_threads |= first(node, _FOLD) is not None
    elif has_class(node, "ajax-pagination-form"):
        size = re.search(r"([0-9][0-9,]*) hidden", words(node))
        timeline.folded_items.append(dom.number(size[1]) if size else None)
        timeline.last_fold = len(events)
    elif has_class(node, "TimelineItem", "discussion-item") and _is_plain_row(node):
        if first(node, ".minimized-comment"):  # hidden from visitors, anchor and all
            events.append(read_comment(page, node, "commented", None))
        else:
            events += read_row(page, node)
    else:
        return False
    return True


def _is_plain_row(node: Node) -> bool:
    return all(
        inner.mem_id == node.mem_id or not (_WRITTEN.fullmatch(attr(inner, "id")) or _is_container(inner))
        for inner in select(node, _MORE_THAN_A_ROW)
    )


def _is_container(node: Node) -> bool:
    return has_class(node, "TimelineItem", "ajax-pagination-form", *THREAD_CLASSES)


def _take_comment(page: Page, box: Node, kind: str, anchor: str, timeline: Timeline) -> None:
    event = read_comment(page, box, kind, anchor)
    if event.at or not page.is_cut(box):
        timeline.events.append(event)
        if kind == "opened" and (body := first(box, BODY)):
            timeline.cut_description = page.is_cut(body)


def _take_review(page: Page, box: Node, anchor: str, timeline: Timeline) -> None:
    review = read_review(page, box, anchor)
    if not review or (page.is_cut(box) and not review.at):
        return
    timeline.events.append(review)
    for node in dom.walk(box, lambda inner: not has_class(inner, "comment-body", *THREAD_CLASSES)):
        if node.is_element_node and has_class(node, *THREAD_CLASSES):
            timeline.events += filter(None, [read_thread(page, node, anchor)])
    timeline.folded_threads |= first(box, _FOLD) is not None


def _order_relabelling(events: list[Event]) -> None:
    """A row names its additions first, even when a label that was on came off and went back on."""
    added: dict[str | None, tuple[int, bool]] = {}  # label -> where, and whether it was on already
    for position, event in enumerate(events):
        if event.kind == "labeled":
            added[event.label] = (position, event.label in added)
        elif event.kind == "unlabeled" and event.label in added:
            earlier, was_on = added.pop(event.label)
            if was_on and events[earlier].anchor == event.anchor:
                events[earlier], events[position] = event, events[earlier]
                added[event.label] = (position, False)
