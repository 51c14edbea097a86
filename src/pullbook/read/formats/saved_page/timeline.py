"""Walks a page's timeline, and gives its events and the signs that some were left out.

The server draws that of pull requests, and of issues until 2024. Of a newer issue page, this reads what a
script had drawn by the time that it was saved.
"""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from pullbook.model.items import Event
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.comments import (
    BODY,
    THREAD_CLASSES,
    read_comment,
    read_review,
    read_thread,
)
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.formats.saved_page.page import SavedPage
from pullbook.read.formats.saved_page.rows import read_row

_COMMENT_KINDS = {"issue": "opened", "issuecomment": "commented", "commitcomment": "commit-commented"}
_WRITTEN_FAMILIES = (*_COMMENT_KINDS, "pullrequestreview")
_WRITTEN_ANCHOR = re.compile(rf"(?P<family>{'|'.join(_WRITTEN_FAMILIES)})-[0-9]+")
_FOLD_CLASS = "ajax-pagination-form"  # a "Load more" button
_FOLD = f".{_FOLD_CLASS}"
_CONTAINER_CLASSES = ("TimelineItem", _FOLD_CLASS, *THREAD_CLASSES)
_POSSIBLE_ENTRIES = ", ".join(
    [f".{name}" for name in _CONTAINER_CLASSES] + [f'[id^="{family}-"]' for family in _WRITTEN_FAMILIES]
)


_ENTRIES = '.react-issue-comment, article[id^="issuecomment-"], a[href*="#event-"]:has(relative-time)'
_ROW_CLASS = re.compile("Timeline(?:Item)?-?Body", re.IGNORECASE)
_DEEPEST_DATE = 6  # levels below its row


@dataclass
class ShownTimeline:
    """The events that a page shows, and the signs that it has left some out."""

    events: list[Event] = field(default_factory=list)
    fold_sizes: list[int | None] = field(default_factory=list)  # None where a fold does not state its size
    last_fold: int = 0  # how many events come before it
    has_folded_threads: bool = False  # a "Load more" in a review or a thread
    has_cut_description: bool = False


def read_timeline(page: SavedPage, discussion: Node) -> ShownTimeline:
    timeline = ShownTimeline()
    dom.visit(discussion, lambda node: node.is_text_node or _take(page, node, timeline))
    _order_relabelling(timeline.events)
    return timeline


def _take(page: SavedPage, node: Node, timeline: ShownTimeline) -> bool:
    """Adds what the element holds if it is one whole entry, and says whether it was."""
    if anchor := _WRITTEN_ANCHOR.fullmatch(attr(node, "id")):
        if anchor["family"] == "pullrequestreview":
            _take_review(page, node, anchor[0], timeline)
        else:
            _take_comment(page, node, _COMMENT_KINDS[anchor["family"]], anchor[0], timeline)
    elif has_class(node, *THREAD_CLASSES):
        _take_thread(page, node, None, timeline)
    elif has_class(node, _FOLD_CLASS):
        size = re.search(r"([0-9][0-9,]*) hidden", words(node))
        timeline.fold_sizes.append(dom.number(size[1]) if size else None)
        timeline.last_fold = len(timeline.events)
    elif has_class(node, "TimelineItem", "discussion-item") and not _holds_other_entries(node):
        if first(node, ".minimized-comment"):  # hidden from visitors, anchor and all
            timeline.events.append(read_comment(page, node, "commented", None))
        else:
            timeline.events += read_row(page, node)
    else:
        return False
    return True


def _holds_other_entries(node: Node) -> bool:
    return any(
        _WRITTEN_ANCHOR.fullmatch(attr(inner, "id")) or has_class(inner, *_CONTAINER_CLASSES)
        for inner in select(node, _POSSIBLE_ENTRIES)
        if not dom.is_same(inner, node)
    )


def _take_comment(page: SavedPage, box: Node, kind: str, anchor: str, timeline: ShownTimeline) -> None:
    event = read_comment(page, box, kind, anchor)
    if event.at or not page.is_cut(box):
        timeline.events.append(event)
        if kind == "opened" and (body := first(box, BODY)):
            timeline.has_cut_description = page.is_cut(body)


def _take_review(page: SavedPage, box: Node, anchor: str, timeline: ShownTimeline) -> None:
    review = read_review(page, box, anchor)
    if not review or (page.is_cut(box) and not review.at):
        return
    timeline.events.append(review)
    for node in dom.walk(box, enter=lambda inner: not has_class(inner, "comment-body", *THREAD_CLASSES)):
        if node.is_element_node and has_class(node, *THREAD_CLASSES):
            _take_thread(page, node, anchor, timeline)
    if first(box, _FOLD):
        timeline.has_folded_threads = True


def _take_thread(page: SavedPage, box: Node, review_anchor: str | None, timeline: ShownTimeline) -> None:
    if thread := read_thread(page, box, review_anchor):
        timeline.events.append(thread)
    if first(box, _FOLD):
        timeline.has_folded_threads = True


class _LabelAddition(NamedTuple):
    position: int
    was_on_already: bool


def _order_relabelling(events: list[Event]) -> None:
    """Puts a label's removal before its addition where one row took it off and put it back.

    A row always names its additions first, which would leave the label off.
    """
    additions: dict[str | None, _LabelAddition] = {}
    for position, event in enumerate(events):
        if event.kind == "labeled":
            additions[event.label] = _LabelAddition(position, was_on_already=event.label in additions)
        elif event.kind == "unlabeled" and event.label in additions:
            addition = additions.pop(event.label)
            if addition.was_on_already and events[addition.position].anchor == event.anchor:
                events[position] = events[addition.position]
                events[addition.position] = event
                additions[event.label] = _LabelAddition(position, was_on_already=False)


def drawn_events(page: SavedPage) -> list[Event]:
    by_anchor: dict[str, list[Event]] = {}
    for node in select(page.root, _ENTRIES):
        if node.tag == "a":
            anchor = attr(node, "href").partition("#")[2]
            if anchor not in by_anchor and (row := _row_of(node)):
                by_anchor[anchor] = read_row(page, row)
        elif anchor := attr(first(node, '[id^="issuecomment-"]'), "id"):
            comment = read_comment(page, node, "commented", anchor)
            if comment.at or not page.is_cut(node):
                by_anchor.setdefault(anchor, [comment])
    return [event for events in by_anchor.values() for event in events]


def _row_of(date_link: Node) -> Node | None:
    for ancestor in islice(dom.ancestors(date_link), _DEEPEST_DATE):
        if _ROW_CLASS.search(attr(ancestor, "class")):
            return ancestor
    return None
