"""GitHub's migration and account exports: one file for each kind of record, and a URL for every reference."""

from collections import Counter, defaultdict
from urllib.parse import unquote

from pullbook.model import addresses, formats, times
from pullbook.model.addresses import account
from pullbook.model.items import Event, Item, Label, Milestone, Reading, Ref, Repository
from pullbook.model.weaving import in_time_order
from pullbook.read import rest_events, rest_items
from pullbook.read.threads import hunk_end, threads_of
from pullbook.read.vocabulary import Json, head_name, reaction_name, set_verdict, state_of

_REVIEW_STATES = {0: "pending", 1: "commented", 30: "changes_requested", 40: "approved", 50: "dismissed"}
_SECTIONS = {
    "issue_comment": "comments",
    "issue_event": "events",
    "pull_request_review": "reviews",
    "pull_request_review_comment": "review_comments",
    "pull_request_review_thread": "review_comments",
}
_OTHER_RECORDS = {"user", "bot", "organization", "team", "release", "protected_branch", "attachment"}
_OTHER_RECORDS |= {"project", "commit_comment", "repository_file", "discussion", "discussion_comment"}
_OTHER_RECORDS |= {"discussion_category", "mannequin"}


def is_migration(value: Json) -> bool:
    if "github_sha" in value and "version" in value:  # schema.json
        return True
    kind = value.get("type")
    is_known = kind in _SECTIONS or kind in ("pull_request", "issue", "milestone", "repository")
    return (
        is_known and isinstance(value.get("url"), str) and "number" not in value
    ) or kind in _OTHER_RECORDS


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
    for parent, own in children.items():
        fragment = _located(parent)
        fragment.fragment = True
        events = [_event(record) for record in own]
        inline = [event for event in events if event.kind == "review_comment"]
        others = [event for event in events if event.kind != "review_comment"]
        fragment.timeline = in_time_order(others + threads_of(inline))
        fragment.holds = sorted({_SECTIONS[record["type"]] for record in own})
        reading.items.append(fragment)
    return reading


def _located(url: str) -> Item:
    address = addresses.parse(url)
    if not address:
        raise ValueError(f"{url!r} is not the address of a pull request or issue")
    return Item(formats.MIGRATION, address.repo, address.number, address.host, type=address.type)


def _last_part(url: str, after: str) -> str:
    return unquote(url.partition(after)[2])


def _reactions(record: Json) -> dict[str, int] | None:
    return dict(Counter(reaction_name(each["content"]) for each in record.get("reactions") or ())) or None


def _item(record: Json) -> Item:
    item = _located(record["url"])
    item.title, item.body, item.author = (
        record.get("title"),
        record.get("body") or "",
        account(record.get("user")),
    )
    for name in ("created_at", "updated_at", "closed_at", "merged_at"):
        setattr(item, name, times.parse(record.get(name)))
    item.state = state_of(
        "closed" if item.closed_at else "open", item.merged_at, record.get("work_in_progress")
    )
    item.draft = record.get("work_in_progress")
    item.labels = [Label(_last_part(url, "/labels/")) for url in record.get("labels") or ()]
    if record.get("milestone"):
        item.milestone = Milestone(int(record["milestone"].rpartition("/")[2]))
    assignees = record.get("assignees") or filter(None, [record.get("assignee")])
    item.assignees = list(filter(None, map(account, assignees)))
    item.reactions = _reactions(record)
    item.holds = ["milestone"]
    if item.type == "pull":
        base, head = record.get("base") or {}, record.get("head") or {}
        owner = account(head["user"]) if head.get("user") else None
        item.base, item.head = base.get("ref"), head_name(head.get("ref"), owner, item.repo)
        item.head_sha = head.get("sha")
        item.requested = [
            _person_or_team(each.get("reviewer")) for each in record.get("review_requests") or ()
        ]
        closes = (addresses.parse(each.get("issue")) for each in record.get("close_issue_references") or ())
        item.closes = [Ref(each.repo, each.number, "issue") for each in closes if each and each.number]
    return item


def _person_or_team(url: str | None) -> str:
    return account(url) or rest_events.team_name({"html_url": url, "slug": (url or "").rpartition("/")[2]})


def _repository(record: Json) -> Repository:
    located = _located(record["url"])
    found = Repository(located.repo, host=located.host)
    if record["type"] == "milestone":
        found.milestones = [rest_items.milestone({**record, "number": int(record["url"].rpartition("/")[2])})]
    else:
        found.description, found.private = record.get("description"), record.get("private")
        found.default_branch = record.get("default_branch")
        found.labels = [rest_items.label(each) for each in record.get("labels") or ()]
    return found


def _anchor(url: str | None) -> str | None:
    anchor = (url or "").partition("#")[2]
    return f"discussion_{anchor}" if anchor[:1] == "r" and anchor[1:].isdigit() else anchor or None


def _event(record: Json) -> Event:
    at = times.parse(record.get("submitted_at") or record.get("created_at"))
    who = account(record.get("actor") or record.get("user"))
    event = Event("commented", _anchor(record["url"]), who, at, reactions=_reactions(record))
    if record["type"] == "issue_event":
        return _issue_event(event, record)
    event.body = record.get("body") or ""
    if record["type"] == "pull_request_review":
        event.kind, event.sha = "reviewed", record.get("head_sha")
        return set_verdict(event, _REVIEW_STATES.get(record.get("state", 1), record.get("state")))
    if record["type"] == "issue_comment":
        return event
    event.kind, event.review = "review_comment", _anchor(record.get("pull_request_review"))
    event.path, event.hunk = record.get("path"), record.get("diff_hunk")
    event.outdated = True if record.get("position", 0) is None else None
    if record["type"] == "pull_request_review_thread":
        # Its comments are in another file; the thread's own anchor, as their `reply_to`, joins the two.
        event.kind, event.reply_to, event.anchor = "review_thread", event.anchor, None
        event.line, event.start_line = record.get("original_line"), record.get("original_start_line")
        event.hunk = hunk_end(event.hunk, event.start_line, event.line)
        event.actor = event.body = None
        event.resolved, event.comments = bool(record.get("resolved_at")), []
    elif record.get("state") == 0:
        return Event("pending_review", event.review)
    else:
        event.reply_to = _anchor(record.get("pull_request_review_thread") or record.get("in_reply_to"))
    return event


def _issue_event(event: Event, record: Json) -> Event:
    event.kind = record.get("event") or "unknown"
    event.label, event.color = record.get("label_name"), record.get("label_color")
    event.milestone = record.get("milestone_title")
    event.old, event.new = record.get("title_was"), record.get("title_is")
    event.before = record.get("before_commit_oid")
    event.sha = record.get("commit_id") or record.get("after_commit_oid")
    event.note = record.get("column_name") or record.get("lock_reason") or record.get("state_reason")
    if home := addresses.parse(record.get("commit_repository")):
        event.repo = home.repo
    if record.get("subject"):
        event.subject = _person_or_team(record["subject"])
        if event.kind in (
            "assigned",
            "unassigned",
        ):  # as on REST's events endpoint, the actor is the assignee
            event.actor, event.subject = event.subject, event.actor
    return event
