"""Finds the repositories that a page, saved by someone who may see them, marks as private."""

import re

from pullbook.model import addresses
from pullbook.read.private_marks import may_have_marks, private_repositories
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.saved_page.embedded import documents
from pullbook.read.saved_page.page import SavedPage

_TOOLTIP = re.compile(rf"(?:Only people who can see|Private repository:) (?P<repo>{addresses.REPO})")
_TOOLTIP_HOLDERS = '[title], [aria-label], tool-tip, [role="tooltip"]'
_BADGES = ".Label, .State, .octicon-lock"
_ROW_CLASSES = ("TimelineItem", "discussion-item", "discussion-sidebar-item")


def marked_as_private(page: SavedPage, html: str) -> list[str]:
    """Their names, in lower case."""
    names: set[str] = set()
    if may_have_marks(html.encode(errors="replace")):
        embedded = [documents(page.root, target) for target in ("react-app", "react-partial")]
        names.update(private_repositories(embedded))
    if _TOOLTIP.search(html):
        for node in select(page.root, _TOOLTIP_HOLDERS):
            texts = (attr(node, "title"), attr(node, "aria-label"), words(node))
            names.update(found["repo"] for text in texts if (found := _TOOLTIP.match(text)))
    for row in select(page.root, ", ".join(f".{name}" for name in _ROW_CLASSES)):
        for badge in filter(_says_private, select(row, _BADGES)):
            names.update(_repositories_beside(page, badge))
    return sorted({name.lower() for name in names})


def _says_private(badge: Node) -> bool:
    """A lock has the word beside it."""
    holder = badge.parent if has_class(badge, "octicon-lock") else badge
    return words(holder) in ("Private", "Internal")


def _repositories_beside(page: SavedPage, badge: Node) -> set[str]:
    """A row can list several references, so the badge belongs to the links that are nearest to it."""
    for box in dom.ancestors(badge):
        if first(box, ".comment-body"):  # those links are somebody's words
            break
        links = [link for link in select(box, "a[href]") if page.ref(link) or page.sha(link)]
        if links or has_class(box, *_ROW_CLASSES):
            return {address.repo for link in links if (address := page.address(link))}
    return set()
