"""Issue pages since 2025, which a script draws from embedded data.

The data holds only the two ends of a long timeline. If the visitor came by a click on another issue, it is
that issue's data. In both cases, what the browser had drawn when the page was saved fills in.
"""

import re

from pullbook.model import times
from pullbook.model.items import Event, Gap, Item, Label, Milestone
from pullbook.model.weaving import in_time_order
from pullbook.read.graphql.events import timeline_events
from pullbook.read.graphql.lookup import count_at, text_at, value_at
from pullbook.read.saved_page.comments import read_association, read_comment
from pullbook.read.saved_page.conversation import CUT_OFF, folded, read_ending, take_description
from pullbook.read.saved_page.dom import attr, first
from pullbook.read.saved_page.drawn import drawn_events
from pullbook.read.saved_page.embedded import documents, entries, login
from pullbook.read.saved_page.from_html import without_tokens
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.issue_aliases import as_api_node, label_color, label_name, milestone_number
from pullbook.read.saved_page.page import SavedPage, new_item
from pullbook.read.saved_page.reactions import embedded_reactions
from pullbook.read.vocabulary import Json, issue_type

_SECTIONS = ("comments", "events")
_DESCRIPTION = '[data-testid="issue-body"]'
_NO_DATA = "the page was saved without its data; reload it before saving"


def read_issue_app(page: SavedPage) -> Item | None:
    """None if the page is not in this markup."""
    item = new_item(page)
    issue = _find_issue(page, item)
    if issue is None:
        return _read_drawn_only(page, item)
    _read_facts(issue, item)
    item.association = text_at(issue, "authorAssociation") or read_association(first(page.root, _DESCRIPTION))
    _read_sidebar_facts(issue, item)
    _read_timeline(page, issue, item)
    return item


def _find_issue(page: SavedPage, item: Item) -> Json | None:
    """Joins the parts of the issue that the page's queries hold, and notes on the item when they ran."""
    issue: Json = {}
    for document in documents(page.root, "react-app"):
        for query in entries(document, "payload.preloadedQueries") or []:
            part = value_at(query, "result.data.repository.issue")
            repo = text_at(part, "repository.nameWithOwner") or page.repo
            number = count_at(part, "number") or count_at(query, "variables.number")
            if not isinstance(part, dict) or number != page.number or not page.is_own_repo(repo):
                continue
            issue = part | issue
            loaded = count_at(query, "timestamp")
            if loaded and loaded < 2**32:
                item.captured_at = item.captured_at or times.from_seconds(loaded)
    return issue if text_at(issue, "createdAt") else None


def _read_timeline(page: SavedPage, issue: Json, item: Item) -> None:
    front = _events(issue, "frontTimelineItems", item) or _events(issue, "timelineItems", item)
    known = {event.anchor for event in front} - {None}
    back = [event for event in _events(issue, "backTimelineItems", item) if event.anchor not in known]
    known |= {event.anchor for event in back}
    events = front + back
    missing = _count_missing(issue, len(events))
    if missing != 0 and (middle := [event for event in drawn_events(page) if event.anchor not in known]):
        events = in_time_order(front + middle + back)
        missing = _count_missing(issue, len(events))
    item.timeline += events
    if missing == 0:
        read_ending(item, item.timeline)
        item.holds += _SECTIONS
    else:
        read_ending(item, back)
        item.gaps += [Gap(section, folded(missing)) for section in _SECTIONS]


def _count_missing(issue: Json, found: int) -> int | None:
    """How many events the timeline has beyond those found. None if the data does not say."""
    if value_at(issue, "frontTimelineItems.pageInfo.hasNextPage") is False:
        return 0  # the total also counts events that the viewer may not see
    total = count_at(issue, "frontTimelineItems.totalCount", "timelineItems.totalCount")
    return None if total is None else max(total - found, 0)


def _events(issue: Json, key: str, item: Item) -> list[Event]:
    events = []
    for aliased in entries(issue, key) or []:
        node = as_api_node(aliased, item.host)
        # Reactions have one reader for all of a page's data: the issue, its comments and review comments.
        node.pop("reactionGroups", None)
        for event in timeline_events(node, item):
            event.reactions = embedded_reactions(aliased)
            events.append(event)
    return events


def _read_facts(issue: Json, item: Item) -> None:
    item.title = text_at(issue, "title") or item.title
    item.author = login(issue.get("author"))
    item.created_at = times.parse(issue.get("createdAt"))
    item.updated_at = times.parse(issue.get("updatedAt"))
    if (body := text_at(issue, "body")) is not None:
        item.body = without_tokens(body, item.host)
    item.reactions = embedded_reactions(issue)
    if issue.get("state") in ("OPEN", "CLOSED"):
        item.state = "open" if issue["state"] == "OPEN" else "closed"
    item.repo_id = count_at(issue, "repository.databaseId") or item.repo_id
    if isinstance(private := value_at(issue, "repository.isPrivate"), bool):
        item.private = private
    database_id = count_at(issue, "databaseId")
    anchor = f"issue-{database_id}" if database_id else None
    item.timeline = [Event("opened", anchor, item.author, item.created_at)]


def _read_sidebar_facts(issue: Json, item: Item) -> None:
    item.issue_type = issue_type(issue, "issueType")
    if (labels := entries(issue, "labels")) is not None:
        item.labels = [
            Label(name, label_color(label), text_at(label, "description") or None)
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
    milestone = Milestone(
        number=milestone_number(data),
        title=text_at(data, "title"),
        due_on=times.parse(value_at(data, "dueOn")),
    )
    if isinstance(closed := value_at(data, "closed"), bool):
        milestone.state = "closed" if closed else "open"
    return milestone


def _read_drawn_only(page: SavedPage, item: Item) -> Item | None:
    description = first(page.root, _DESCRIPTION)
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
