"""Issue pages since 2025, which a script draws from embedded data.

The data holds only the two ends of a long timeline, and is another page's if the reader got here by a click.
What the browser had drawn by the time of saving fills in for it.
"""

import re

from pullbook.model import times
from pullbook.model.items import Event, Gap, Item, Label, Milestone
from pullbook.read.saved_page.comments import read_comment
from pullbook.read.saved_page.conversation import CUT_OFF, folded, read_ending, take_description
from pullbook.read.saved_page.dom import attr, first
from pullbook.read.saved_page.drawn import drawn_events
from pullbook.read.saved_page.embedded import at, count, documents, entries, login, text
from pullbook.read.saved_page.from_html import without_tokens
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.issue_events import label_color, label_name, milestone_number, read_node
from pullbook.read.saved_page.page import Page, new_item
from pullbook.read.saved_page.reactions import embedded_reactions

_SECTIONS = ("comments", "events")
_NO_DATA = "the page was saved without its data; reload it before saving"


def read_issue_app(page: Page) -> Item | None:
    """None if the page is not in this markup."""
    item = new_item(page)
    issue = _find_issue(page, item)
    if issue is None:
        return _read_drawn_only(page, item)
    _read_facts(issue, item)
    front, back = (_events(page, issue, key) for key in ("frontTimelineItems", "backTimelineItems"))
    front = front or _events(page, issue, "timelineItems")
    known = {event.anchor for event in front} - {None}
    back = [event for event in back if event.anchor not in known]
    total = count(issue, "frontTimelineItems.totalCount", "timelineItems.totalCount")
    missing = None if total is None else max(total - len(front) - len(back), 0)
    if at(issue, "frontTimelineItems.pageInfo.hasNextPage") is False:
        missing = 0  # the total also counts events that the viewer may not see
    middle = []
    if missing != 0:
        known |= {event.anchor for event in back}
        middle = [event for event in drawn_events(page) if event.anchor not in known]
        missing = missing and max(missing - len(middle), 0)
    item.timeline += (
        sorted(front + middle + back, key=lambda event: event.at or "") if middle else front + back
    )
    read_ending(item, item.timeline if missing == 0 else back)
    if missing == 0:
        item.holds += _SECTIONS
    else:
        item.gaps += [Gap(section, folded(missing)) for section in _SECTIONS]
    return item


def _find_issue(page: Page, item: Item) -> dict[str, object] | None:
    """Several queries can each hold a part of the issue."""
    issue: dict[str, object] = {}
    for document in documents(page.root, "react-app"):
        for query in entries(document, "payload.preloadedQueries") or []:
            part = at(query, "result.data.repository.issue")
            repo = text(part, "repository.nameWithOwner") or page.repo
            number = count(part, "number") or count(query, "variables.number")
            if isinstance(part, dict) and number == page.number and page.is_own_repo(repo):
                issue = part | issue
                if 0 < (loaded := count(query, "timestamp") or 0) < 2**32:
                    item.captured_at = item.captured_at or times.from_seconds(loaded)
    return issue if text(issue, "createdAt") else None


def _events(page: Page, issue: object, key: str) -> list[Event]:
    return [
        read_node(node, page.host, (page.repo.lower(), page.number)) for node in entries(issue, key) or []
    ]


def _read_facts(issue: dict[str, object], item: Item) -> None:
    item.title = text(issue, "title") or item.title
    item.author = login(issue.get("author"))
    item.created_at = times.parse(issue.get("createdAt"))
    item.updated_at = times.parse(issue.get("updatedAt"))
    if (body := text(issue, "body")) is not None:
        item.body = without_tokens(body, item.host)
    item.reactions = embedded_reactions(issue)
    if issue.get("state") in ("OPEN", "CLOSED"):
        item.state = "open" if issue["state"] == "OPEN" else "closed"
    item.repo_id = count(issue, "repository.databaseId") or item.repo_id
    if isinstance(private := at(issue, "repository.isPrivate"), bool):
        item.private = private
    number = count(issue, "databaseId")
    item.timeline = [Event("opened", f"issue-{number}" if number else None, item.author, item.created_at)]

    if (labels := entries(issue, "labels")) is not None:
        item.labels = [
            Label(name, label_color(label), text(label, "description") or None)
            for label in labels
            if (name := label_name(label))
        ]
    for key in ("assignees", "assignedActors"):
        if (accounts := entries(issue, key)) is not None:
            item.assignees = [login(account) for account in accounts]
    if (accounts := entries(issue, "participants")) is not None:
        item.participants = [login(account) for account in accounts]
    if "milestone" in issue:
        item.holds.append("milestone")
        item.milestone = _milestone(issue["milestone"]) if issue["milestone"] else None


def _milestone(data: object) -> Milestone:
    milestone = Milestone(milestone_number(data), text(data, "title"), due_on=times.parse(at(data, "dueOn")))
    if isinstance(closed := at(data, "closed"), bool):
        milestone.state = "closed" if closed else "open"
    return milestone


def _read_drawn_only(page: Page, item: Item) -> Item | None:
    description = first(page.root, '[data-testid="issue-body"]')
    if not description:
        return None
    anchor = re.search(r"#(issue-[0-9]+)$", attr(first(description, 'a[href*="#issue-"]'), "href"))
    item.timeline = [read_comment(page, description, "opened", anchor[1] if anchor else None)]
    item.timeline += drawn_events(page)
    take_description(item)
    item.excerpt = item.body is not None and page.is_cut(description)
    read_header(page, item)
    reason = CUT_OFF if page.unfinished else _NO_DATA
    item.gaps += [Gap(key, reason) for key in (*_SECTIONS, "labels", "assignees", "milestone")]
    return item
