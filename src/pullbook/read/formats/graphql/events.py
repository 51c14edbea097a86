"""Takes the nodes of a GraphQL timeline, and gives events: comments, reviews, threads, commits and the rest.

A saved issue page embeds the same nodes as a reply holds, so both are read here.
"""

import re

from pullbook.model import times
from pullbook.model.items import GHOST, Event, Item, Ref
from pullbook.read.formats.api_values import (
    Json,
    count_at,
    is_private,
    set_verdict,
    text_at,
    value_at,
    verdict_of,
)
from pullbook.read.formats.graphql import fields
from pullbook.read.formats.review_threads import is_on_whole_file, thread_of

_EVENT_TYPE = re.compile(r"[A-Z][A-Za-z0-9]{1,80}Event")
# Any other kind is the type's name in snake case, without "Event".
_IRREGULAR_KINDS = {"RenamedTitleEvent": "renamed", "CrossReferencedEvent": "cross-referenced"}

# Where the various types of event keep each detail. The first that a node has is taken.
OTHER_ITEM_KEYS = (
    "subject",
    "source",
    "duplicateOf",
    "canonical",
    "closer",
    "subIssue",
    "parent",
    "blockingIssue",
    "blockedIssue",
)
_PERSON_KEYS = ("assignee", "deletedCommentAuthor", "user")
_OLD_PATHS = ("previousTitle", "previousRefName", "oldBase", "prevIssueType.name", "previousStatus")
_NEW_PATHS = ("currentTitle", "currentRefName", "newBase")
_SHA_PATHS = ("commit.oid", "afterCommit.oid", "closer.oid")
_CONSTANT_NOTE_PATHS = ("stateReason", "lockReason")  # such as NOT_PLANNED
_NOTE_PATHS = (
    "dismissalMessage",
    "reason",
    "deployment.environment",
    "issueType.name",
    "issueField.name",
    "fromRepository.nameWithOwner",
    "status",
    "projectColumnName",
    "project.title",
    "project.name",
)


def timeline_events(node: Json, item: Item | None = None) -> list[Event]:
    """The events of one node. `item` is the one whose timeline it is, and is never an event's other item."""
    match node.get("__typename"):
        case "IssueComment":
            return [comment(node)]
        case "PullRequestReview":
            return [review(node)]
        case "PullRequestCommit" | "Commit":
            return [commit(node)]
        case "PullRequestReviewThread":
            opening = thread(node)
            return [opening] if opening else []
        case "PullRequestCommitCommentThread":
            return commit_comments(node)
        case "PullRequestRevisionMarker":  # where the viewer stopped reading
            return []
    return [_regular_event(node, item)]


def commit(node: Json) -> Event:
    git = node.get("commit") or node
    people = fields.nodes(git.get("authors")) or [git.get("author") or {}]
    names = [name for person in people if (name := _author_login(person) or person.get("name"))]
    return Event(
        "committed",
        actor=_author_login(people[0]),
        at=times.parse(git.get("committedDate") or git.get("authoredDate")),
        sha=fields.oid(git),
        message=_commit_message(git),
        authors=names or None,
    )


def _author_login(person: Json) -> str | None:
    account = person.get("user") or person  # gh has the login beside the git name
    return account.get("login") or None


def _commit_message(git: Json) -> str | None:
    headline: str = git.get("messageHeadline") or ""
    rest: str = git.get("messageBody") or ""
    if headline.endswith("…") and rest.startswith("…"):  # GitHub cut a long first line in two
        return headline[:-1] + rest[1:]
    joined = f"{headline}\n\n{rest}".strip() if headline else None
    return git.get("message") or joined


def _regular_event(node: Json, item: Item | None) -> Event:
    type_name = text_at(node, "__typename") or ""
    kind = _kind(type_name)
    event = Event(
        kind,
        anchor=_anchor(kind, node),
        actor=fields.account(node, "actor"),
        at=times.parse(text_at(node, "createdAt", "referencedAt")),
        subject=_person(kind, node),
        label=text_at(node, "label.name"),
        color=text_at(node, "label.color"),
        milestone=text_at(node, "milestoneTitle", "milestone.title"),
        milestone_number=count_at(node, "milestone.number"),
        old=text_at(node, *_OLD_PATHS) or None,
        new=text_at(node, *_NEW_PATHS) or None,
        sha=text_at(node, *_SHA_PATHS) or None,
        before=text_at(node, "beforeCommit.oid") or None,
        ref=_other_item(node, item),
        note=_note(node),
        dismissed_verdict=verdict_of(node.get("previousReviewState")),
    )
    if kind == "referenced":
        event.message = text_at(node, "commit.messageHeadline", "commit.message")
    elif kind == "unknown":
        event.note = type_name or event.note
    if kind in ("referenced", "closed"):
        _place_commit(event, node, item)
    if dismissed := node.get("review"):
        event.review = fields.anchor("pullrequestreview-", dismissed)
        event.subject = fields.account(dismissed, "author")
    return event


def _place_commit(event: Event, node: Json, item: Item | None) -> None:
    """Notes the repository of the commit that refers to the item, or that closed it."""
    commit = node.get("commit") or (node.get("closer") if event.sha else None)
    repositories = (node.get("commitRepository"), value_at(commit, "repository"))
    names = [
        *map(fields.repository_name, repositories),
        fields.repository_name({"url": text_at(commit, "url")}),
    ]
    repo = next(filter(None, names), None)
    if event.kind == "referenced" or (item and repo != item.repo):
        event.repo = repo
    # Without its name, a private repository could not be withheld later.
    if not repo and any(map(is_private, repositories)) and not (item and item.private):
        event.sha = event.message = None


def _kind(type_name: str) -> str:
    if not _EVENT_TYPE.fullmatch(type_name):
        return "unknown"
    snake_case = re.sub("(?<=.)(?=[A-Z])", "_", type_name.removesuffix("Event")).lower()
    return _IRREGULAR_KINDS.get(type_name, snake_case)


def _anchor(kind: str, node: Json) -> str | None:
    if kind != "cross-referenced":
        return fields.anchor("event-", node)
    # Its URL and node id do not give the anchor of its row. Only a page's data states that number.
    number = count_at(node, "databaseId")
    return f"event-{number}" if number else None


def _person(kind: str, node: Json) -> str | None:
    """The account or team that the event is about."""
    if "requestedReviewer" in node:
        return fields.reviewer(node["requestedReviewer"])
    keys = ("subject",) if kind == "user_blocked" else _PERSON_KEYS
    for key in keys:
        if node.get(key):
            return fields.login(node[key])
    is_deleted = any(key in node for key in keys)
    return GHOST if is_deleted else None


def _other_item(node: Json, item: Item | None) -> Ref | None:
    """A link between two items names both, in either order."""
    for key in OTHER_ITEM_KEYS:
        ref = fields.reference(node.get(key))
        if ref and not (item and _leads_to(ref, item)):
            return ref
    return None


def _leads_to(ref: Ref, item: Item) -> bool:
    return ref.number == item.number and ref.repo.lower() == (item.repo or "").lower()


def _note(node: Json) -> str | None:
    if constant := text_at(node, *_CONSTANT_NOTE_PATHS):
        return constant.lower()
    return text_at(node, *_NOTE_PATHS) or None


def comment(node: Json) -> Event:
    return _written("commented", "issuecomment-", node)


def review(node: Json) -> Event:
    event = _written("reviewed", "pullrequestreview-", node)
    event.sha = fields.oid(node.get("commit"))
    return set_verdict(event, node.get("state"))


def commit_comments(commit_thread: Json) -> list[Event]:
    events = []
    for node in fields.nodes(commit_thread.get("comments")):
        event = _written("commit-commented", "commitcomment-", node)
        event.sha = fields.oid(commit_thread.get("commit"))
        event.path = commit_thread.get("path")
        events.append(event)
    return events


def review_comments(connection: object, review_anchor: str | None = None) -> list[Event]:
    events = []
    for node in fields.nodes(connection):
        if node.get("state") == "PENDING":
            continue
        event = _written("review_comment", "discussion_r", node)
        event.review = fields.anchor("pullrequestreview-", node.get("pullRequestReview")) or review_anchor
        event.reply_to = fields.anchor("discussion_r", node.get("replyTo"))
        event.hunk = node.get("diffHunk")
        _add_place_in_diff(event, node)
        events.append(event)
    return events


def thread(node: Json) -> Event | None:
    """None if all its comments are pending, or if the query asked for neither them nor its path."""
    if comments := review_comments(node.get("comments")):
        _add_place_in_diff(comments[0], node)
        event = thread_of(comments)
    elif node.get("path") and not fields.nodes(node.get("comments")):
        event = Event("review_thread", path=node["path"], comments=[])
    else:
        return None
    event.resolved = node.get("isResolved")
    event.outdated = node.get("isOutdated", event.outdated)
    if resolver := node.get("resolvedBy"):
        event.subject = fields.login(resolver)
    return event


def _written(kind: str, anchor_prefix: str, node: Json) -> Event:
    return Event(
        kind,
        anchor=fields.anchor(anchor_prefix, node),
        actor=fields.account(node, "author"),
        at=times.parse(node.get("submittedAt") or node.get("createdAt") or node.get("publishedAt")),
        association=text_at(node, "authorAssociation"),
        body=node.get("body", node.get("bodyText")),
        reactions=fields.reactions(node),
        edited=bool(node.get("lastEditedAt") or node.get("includesCreatedEdit")),
        minimized=bool(node.get("isMinimized")),
    )


def _add_place_in_diff(event: Event, node: Json) -> None:
    event.path = node.get("path") or event.path
    # The hunk is that of the original commit, so the original line numbers are the ones that fit it.
    if node.get("originalLine"):
        event.line = node["originalLine"]
        event.start_line = node.get("originalStartLine")
    elif node.get("line") and not event.line:
        event.line = node["line"]
        event.start_line = node.get("startLine")
    if is_on_whole_file(node.get("subjectType"), event.hunk, event.line):
        event.line = event.start_line = None
    if "outdated" in node:
        event.outdated = node["outdated"]
    elif event.outdated is None and event.line and "line" in node and node["line"] is None:
        event.outdated = True  # it had a line, and has lost it
