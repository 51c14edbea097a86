"""Reads GitHub's migration and account exports.

They have one file for each kind of record, and a URL for every reference. So a file gives a fragment of
each of many items, and merging puts them together.
"""

from collections import Counter, defaultdict
from urllib.parse import unquote

from pullbook.model import addresses, formats, times
from pullbook.model.addresses import account
from pullbook.model.items import Event, Item, Label, Milestone, Reading, Ref, Repository
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.api_values import Json, head_name, reaction_name, read_label, set_verdict, state_of
from pullbook.read.formats.rest import events as rest_events
from pullbook.read.formats.rest import items as rest_items
from pullbook.read.formats.review_threads import hunk_end, place_in_diff, threads_of

_REVIEW_STATES = {0: "pending", 1: "commented", 30: "changes_requested", 40: "approved", 50: "dismissed"}
# The types of record that belong to an item, and the section that each fills.
_SECTIONS = {
    "issue_comment": "comments",
    "issue_event": "events",
    "pull_request_review": "reviews",
    "pull_request_review_comment": "review_comments",
    "pull_request_review_thread": "review_comments",
}
# The types of record that are passed over.
_OTHER_RECORDS = {
    "attachment",
    "bot",
    "commit_comment",
    "discussion",
    "discussion_category",
    "discussion_comment",
    "mannequin",
    "organization",
    "project",
    "protected_branch",
    "release",
    "repository_file",
    "team",
    "user",
}


def is_migration(value: Json) -> bool:
    if "github_sha" in value and "version" in value:  # schema.json
        return True
    kind = value.get("type")
    if kind in _SECTIONS or kind in ("pull_request", "issue", "milestone", "repository"):
        return isinstance(value.get("url"), str) and "number" not in value
    return kind in _OTHER_RECORDS


def read(records: list[Json]) -> Reading:
    reading = Reading()
    children: dict[str, list[Json]] = defaultdict(list)
    for record in records:
        kind = record.get("type")
        if kind in ("pull_request", "issue"):
            reading.items.append(_item(record))
        elif kind in ("milestone", "repository"):
            reading.repositories.append(_repository(record))
        elif kind in _SECTIONS:
            parent = record.get("pull_request") or record.get("issue") or record["url"].partition("#")[0]
            children[parent].append(record)
    reading.items += [_fragment(parent, own) for parent, own in children.items()]
    return reading


def _fragment(item_url: str, records: list[Json]) -> Item:
    fragment = _item_at(item_url)
    fragment.fragment = True
    events = [_event(record) for record in records]
    inline = [event for event in events if event.kind == "review_comment"]
    others = [event for event in events if event.kind != "review_comment"]
    fragment.timeline = in_time_order(others + threads_of(inline))
    fragment.holds = sorted({_SECTIONS[record["type"]] for record in records})
    return fragment


def _item_at(url: str) -> Item:
    """An item of which only the address is known so far."""
    address = addresses.parse(url)
    if not address:
        raise ValueError(f"{url!r} is not the address of a pull request or issue")
    return Item(formats.MIGRATION, address.repo, address.number, address.host, type=address.type)


def _last_segment(url: str) -> str:
    return url.rpartition("/")[2]


def _label(url: str) -> Label:
    return Label(unquote(url.partition("/labels/")[2]))


def _reactions(record: Json) -> dict[str, int] | None:
    counts = Counter(reaction_name(each["content"]) for each in record.get("reactions") or ())
    return dict(counts) or None


def _item(record: Json) -> Item:
    item = _item_at(record["url"])
    item.title = record.get("title")
    item.body = record.get("body") or ""
    item.author = account(record.get("user"))
    for name in ("created_at", "updated_at", "closed_at", "merged_at"):
        setattr(item, name, times.parse(record.get(name)))
    item.draft = record.get("work_in_progress")
    item.state = state_of("closed" if item.closed_at else "open", item.merged_at, item.draft)
    item.labels = [_label(url) for url in record.get("labels") or ()]
    if record.get("milestone"):
        item.milestone = Milestone(int(_last_segment(record["milestone"])))
    assignees = record.get("assignees") or filter(None, [record.get("assignee")])
    item.assignees = [login for url in assignees if (login := account(url))]
    item.reactions = _reactions(record) or ({} if "reactions" in record else None)
    item.holds = ["milestone"]
    if item.type == "pull":
        _add_pull_fields(item, record)
    return item


def _add_pull_fields(item: Item, record: Json) -> None:
    base = record.get("base") or {}
    head = record.get("head") or {}
    owner = account(head["user"]) if head.get("user") else None
    item.base = base.get("ref")
    item.head = head_name(head.get("ref"), owner, item.repo)
    item.head_sha = head.get("sha")
    requests = record.get("review_requests") or ()
    item.requested = [_person_or_team(request.get("reviewer")) for request in requests]
    item.closes = []
    for reference in record.get("close_issue_references") or ():
        address = addresses.parse(reference.get("issue"))
        if address and address.number:
            item.closes.append(Ref(address.repo, address.number, "issue"))


def _person_or_team(url: str | None) -> str:
    return account(url) or rest_events.team_name({"html_url": url, "slug": _last_segment(url or "")})


def _repository(record: Json) -> Repository:
    located = _item_at(record["url"])
    repository = Repository(located.repo, host=located.host)
    if record["type"] == "milestone":
        number = int(_last_segment(record["url"]))
        repository.milestones = [rest_items.read_milestone(record | {"number": number})]
    else:
        repository.description = record.get("description")
        repository.private = record.get("private")
        repository.default_branch = record.get("default_branch")
        repository.labels = [read_label(each) for each in record.get("labels") or ()]
    return repository


def _anchor(url: str | None) -> str | None:
    anchor = (url or "").partition("#")[2]
    if anchor.startswith("r") and anchor[1:].isdigit():  # a review comment, as the Files tab names it
        return f"discussion_{anchor}"
    return anchor or None


def _event(record: Json) -> Event:
    at = times.parse(record.get("submitted_at") or record.get("created_at"))
    actor = account(record.get("actor") or record.get("user"))
    event = Event("commented", _anchor(record["url"]), actor, at, reactions=_reactions(record))
    if record["type"] == "issue_event":
        return _as_issue_event(event, record)
    event.body = record.get("body") or ""
    match record["type"]:
        case "pull_request_review":
            return _as_review(event, record)
        case "pull_request_review_thread":
            return _as_thread(event, record)
        case "pull_request_review_comment":
            return _as_review_comment(event, record)
        case _:
            return event


def _as_review(event: Event, record: Json) -> Event:
    event.kind = "reviewed"
    event.sha = record.get("head_sha")
    state = record.get("state", 1)
    return set_verdict(event, _REVIEW_STATES.get(state, state))


def _place_in_diff(event: Event, record: Json) -> None:
    event.review = _anchor(record.get("pull_request_review"))
    place_in_diff(event, record)


def _as_thread(event: Event, record: Json) -> Event:
    event.kind = "review_thread"
    _place_in_diff(event, record)
    # Its comments are in another file; the thread's own anchor, as their `reply_to`, joins the two.
    event.reply_to = event.anchor
    event.anchor = event.actor = event.body = None
    event.comments = []
    event.hunk = hunk_end(event.hunk, event.start_line, event.line)
    event.resolved = bool(record.get("resolved_at"))
    return event


def _as_review_comment(event: Event, record: Json) -> Event:
    event.kind = "review_comment"
    _place_in_diff(event, record)
    if record.get("state") == 0:  # not yet submitted
        return Event("pending_review", event.review)
    event.reply_to = _anchor(record.get("pull_request_review_thread") or record.get("in_reply_to"))
    return event


def _as_issue_event(event: Event, record: Json) -> Event:
    event.kind = record.get("event") or "unknown"
    event.label = record.get("label_name")
    event.color = record.get("label_color")
    event.milestone = record.get("milestone_title")
    event.old = record.get("title_was")
    event.new = record.get("title_is")
    event.before = record.get("before_commit_oid")
    event.sha = record.get("commit_id") or record.get("after_commit_oid")
    event.note = record.get("column_name") or record.get("lock_reason") or record.get("state_reason")
    if home := addresses.parse(record.get("commit_repository")):
        event.repo = home.repo
    if record.get("subject"):
        event.subject = _person_or_team(record["subject"])
        # As on REST's events endpoint, the actor is the assignee.
        if event.kind in ("assigned", "unassigned"):
            event.actor, event.subject = event.subject, event.actor
    return event
