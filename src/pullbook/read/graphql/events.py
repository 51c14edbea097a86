"""Turns the nodes of a GraphQL timeline into events, whether a reply or a saved issue page held them."""

import re

from pullbook.model import times
from pullbook.model.items import GHOST, Event, Item, Ref
from pullbook.read.graphql import comments, fields, ids
from pullbook.read.graphql.lookup import count_at, text_at, value_at
from pullbook.read.vocabulary import Json, is_private, verdict_of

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
            return [comments.comment(node)]
        case "PullRequestReview":
            return [comments.review(node)]
        case "PullRequestCommit" | "Commit":
            return [commit(node)]
        case "PullRequestReviewThread":
            thread = comments.thread(node)
            return [thread] if thread else []
        case "PullRequestCommitCommentThread":
            return comments.commit_comments(node)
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
        event.review = ids.anchor("pullrequestreview-", dismissed)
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
        return ids.anchor("event-", node)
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
