"""People, labels, milestone and linked issues, as they stood when the page was saved."""

import re
from itertools import islice

from pullbook.model.items import Item, Milestone
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, select, words
from pullbook.read.saved_page.page import SavedPage, label_of

SIDEBAR = "#partial-discussion-sidebar"

_AWAITED = '[id^="awaiting-review"], .octicon-dot-fill, .octicon-primitive-dot'
# Older pages link to a milestone by its title.
_MILESTONE_LINK = re.compile(r"/milestone/(?P<number>[0-9]{1,9})(?:\?|$)|/milestones/(?!new$).")


def read_sidebar(page: SavedPage, item: Item) -> None:
    for section in select(first(page.root, SIDEBAR), ".discussion-sidebar-item"):
        if page.is_cut(section):
            continue
        heading = words(first(section, ".discussion-sidebar-heading"))
        if heading.startswith("Reviewers"):
            _read_reviewers(page, section, item)
        elif heading.startswith("Assignees"):
            item.assignees = _accounts(page, select(section, "a.assignee"))
        elif heading.startswith("Labels"):
            item.labels = [label_of(node) for node in select(section, ".IssueLabel")]
        elif heading.startswith("Milestone") and "milestone" not in item.holds:
            item.milestone = _milestone(section)
            item.holds.append("milestone")
        elif heading.startswith(("Development", "Linked issues")) and page.type == "pull":
            refs = filter(None, map(page.ref, select(section, "a[href]")))
            item.closes = list({(ref.repo, ref.number): ref for ref in refs}.values())
        elif re.search(r"\bparticipants?$", heading):
            item.participants = _accounts(page, select(section, "a.participant-avatar"))


def _accounts(page: SavedPage, links: list[Node]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(page.account, links))))


def _read_reviewers(page: SavedPage, section: Node, item: Item) -> None:
    item.reviewers, item.requested = [], []
    for link in select(section, ".assignee"):
        name = page.account(link) or words(link)
        line = _line_with_status(link, section)
        if not name or not line:  # a mere suggestion has no status
            continue
        if first(line, _AWAITED):
            item.requested.append(name)
        else:
            item.reviewers.append(name)


def _line_with_status(link: Node, section: Node) -> Node | None:
    for line in islice(dom.ancestors(link, section), 2):
        if first(line, f'.reviewers-status-icon, [id^="review-status"], {_AWAITED}'):
            return None if first(line, ".js-suggested-reviewer") else line
    return None


def _milestone(section: Node) -> Milestone | None:
    for link in select(section, 'a[href*="/milestone"]'):
        if found := _MILESTONE_LINK.search(attr(link, "href")):
            title = attr(link, "title") or words(link)
            return Milestone(dom.number(found["number"] or ""), title or None)
    return None
