"""The comments and rows that a script had drawn by the time that a browser saved the page."""

import re
from itertools import islice

from pullbook.model.items import Event
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.comments import read_comment
from pullbook.read.saved_page.dom import Node, attr, first, select
from pullbook.read.saved_page.page import SavedPage
from pullbook.read.saved_page.rows import read_row

_ENTRIES = '.react-issue-comment, article[id^="issuecomment-"], a[href*="#event-"]:has(relative-time)'
_ROW_CLASS = re.compile("Timeline(?:Item)?-?Body", re.IGNORECASE)
_DEEPEST_DATE = 6  # levels below its row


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
