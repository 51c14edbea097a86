"""Takes an issue page from 2025 or later, which a script draws from embedded data, and gives its item.

The data has GraphQL's timeline nodes under aliases, which get the API's names back here. It holds only the
two ends of a long timeline, and after a click from another issue it is that issue's data. In both cases,
what the browser had drawn fills in.
"""

import html
import re

from pullbook.model import addresses, times
from pullbook.model.items import Event, Gap, Item, Label, Milestone
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.api_values import Json, count_at, issue_type, text_at, value_at
from pullbook.read.formats.graphql.events import OTHER_ITEM_KEYS, timeline_events
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.comments import embedded_reactions, read_association, read_comment
from pullbook.read.formats.saved_page.conversation import (
    CUT_OFF,
    folded,
    read_ending,
    read_header,
    take_description,
)
from pullbook.read.formats.saved_page.dom import attr, documents, entries, first, login
from pullbook.read.formats.saved_page.markdown.markup import without_tokens
from pullbook.read.formats.saved_page.page import SavedPage, new_item
from pullbook.read.formats.saved_page.timeline import drawn_events

_SECTIONS = ("comments", "events")
_DESCRIPTION = '[data-testid="issue-body"]'
_NO_DATA = "the page was saved without its data; reload it before saving"


_API_NAMES = {"innerSource": "source", "isHidden": "isMinimized"}
_ACCOUNT_KEYS = ("actor", "author", "assignee", "deletedCommentAuthor")


def read_issue_page(page: SavedPage) -> Item | None:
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


def as_api_node(aliased: object, host: str) -> Json:
    """Fields that the page has just as the API does pass through untouched."""
    if not isinstance(aliased, dict):
        return {}
    node = dict(aliased)
    for alias, name in _API_NAMES.items():
        if node.get(alias):
            node[name] = node.pop(alias)
    for key in _ACCOUNT_KEYS:
        if key in node:
            node[key] = {"login": dom.login(node[key])}
    for key in OTHER_ITEM_KEYS:
        if key in node:
            node[key] = _other_item(node[key])
    if "blockedUser" in node:
        node["subject"] = {"login": dom.login(node["blockedUser"])}
    label = node.get("label")
    node["label"] = {"name": label_name(label), "color": label_color(label)}
    milestone = node.get("milestone")
    node["milestone"] = {"title": text_at(milestone, "title"), "number": milestone_number(milestone)}
    node["commitRepository"] = _repository(
        value_at(node, "commit.repository") or node.get("commitRepository")
    )
    node["commit"] = _commit(node.get("commit"))
    body = text_at(node, "body")
    node["body"] = body and without_tokens(body, host)
    return node


def label_name(label: object) -> str | None:
    return text_at(label, "name") or _as_typed(text_at(label, "nameHTML"))


def label_color(label: object) -> str | None:
    color = (text_at(label, "color") or "").lower()
    return color if re.fullmatch("[0-9a-f]{6}", color) else None


def milestone_number(milestone: object) -> int | None:
    if stated := count_at(milestone, "number"):
        return stated
    in_url = re.search(r"/milestone/([0-9]{1,9})$", text_at(milestone, "url") or "")
    return int(in_url[1]) if in_url else None


def _other_item(other: object) -> Json:
    title = text_at(other, "title", "issueTitle", "pullTitle")
    rendered_title = text_at(other, "titleHTML", "issueTitleHTML", "pullTitleHTML")
    return {
        "__typename": text_at(other, "__typename") or "Issue",
        "url": text_at(other, "url"),
        "number": count_at(other, "number"),
        "repository": _repository(value_at(other, "repository")),
        "title": title or _as_typed(rendered_title),
        "oid": text_at(other, "oid"),  # what closed an issue can be a commit
    }


def _commit(commit: object) -> Json:
    message = text_at(commit, "message") or _as_typed(text_at(commit, "messageHeadlineHTML"))
    return {"oid": text_at(commit, "oid"), "message": message}


def _repository(repository: object) -> Json | None:
    owner = text_at(repository, "owner.login") or ""
    name = text_at(repository, "name") or ""
    full_name = text_at(repository, "nameWithOwner") or f"{owner}/{name}"
    return {"nameWithOwner": full_name} if addresses.is_repo_name(full_name) else None


def _as_typed(markup: str | None) -> str | None:
    """A rendered title without its tags, and with its code in backticks again."""
    if not markup:
        return None
    with_backticks = re.sub(r"</?code\b[^<>]*>", "`", markup)
    return html.unescape(re.sub("<[^<>]*>", "", with_backticks))
