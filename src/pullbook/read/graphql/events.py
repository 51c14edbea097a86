"""Timeline nodes, comments, reviews, threads and commits."""

import re

from pullbook.model import times
from pullbook.model.items import Event
from pullbook.read.graphql import fields, ids
from pullbook.read.threads import thread_of
from pullbook.read.vocabulary import Json, set_verdict

# Other type names become REST's by dropping "Event" and writing them in snake case.
_IRREGULAR_NAMES = {"renamed_title": "renamed", "cross_referenced": "cross-referenced"}
_PEOPLE = ("assignee", "requestedReviewer", "deletedCommentAuthor", "user")
_OTHER_ITEM = ("source", "closer", "canonical", "subIssue", "parent", "blockingIssue", "blockedIssue")
_NOTES = ("stateReason", "lockReason")
_FREE_NOTES = ("dismissalMessage", "reason", "projectColumnName", "status")


def _spoken(kind: str, prefix: str, node: Json) -> Event:
    at = times.parse(node.get("submittedAt") or node.get("createdAt") or node.get("publishedAt"))
    event = Event(kind, ids.anchor(prefix, node), fields.account(node, "author"), at)
    event.body, event.reactions = node.get("body", node.get("bodyText")), fields.reactions(node)
    event.edited = bool(node.get("lastEditedAt") or node.get("includesCreatedEdit"))
    event.minimized = bool(node.get("isMinimized"))
    return event


def comment(node: Json) -> Event:
    return _spoken("commented", "issuecomment-", node)


def review(node: Json) -> Event:
    event = _spoken("reviewed", "pullrequestreview-", node)
    event.sha = fields.oid(node.get("commit"))
    return set_verdict(event, node.get("state"))


def review_comments(connection: object, review_anchor: str | None = None) -> list[Event]:
    events = []
    for node in fields.nodes(connection):
        if node.get("state") == "PENDING":
            continue
        event = _spoken("review_comment", "discussion_r", node)
        event.review = ids.anchor("pullrequestreview-", node.get("pullRequestReview")) or review_anchor
        event.reply_to = ids.anchor("discussion_r", node.get("replyTo"))
        event.hunk, event.outdated = node.get("diffHunk"), node.get("outdated")
        _locate(event, node)
        events.append(event)
    return events


def _locate(event: Event, node: Json) -> None:
    event.path = node.get("path") or event.path
    if node.get("originalLine"):
        event.line, event.start_line = node["originalLine"], node.get("originalStartLine")
    elif node.get("line") and not event.line:
        event.line, event.start_line = node["line"], node.get("startLine")


def thread(node: Json) -> Event | None:
    comments = review_comments(node.get("comments"))
    if not comments and (fields.nodes(node.get("comments")) or not node.get("path")):
        return None  # all of it is pending, or nothing of it was asked for
    if comments:
        _locate(comments[0], node)
    event = thread_of(comments) if comments else Event("review_thread", path=node["path"], comments=[])
    event.resolved, event.outdated = node.get("isResolved"), node.get("isOutdated", event.outdated)
    event.subject = fields.login(node["resolvedBy"]) if node.get("resolvedBy") else None
    return event


def commit(node: Json) -> Event:
    git = node.get("commit") or node
    people = fields.nodes(git.get("authors")) or [git.get("author") or {}]
    logins = [(each.get("user") or each).get("login") for each in people]
    names = [login or each.get("name") for login, each in zip(logins, people, strict=True)]
    headline, rest = git.get("messageHeadline"), git.get("messageBody") or ""
    if headline and headline.endswith("…") and rest.startswith("…"):  # GitHub cut a long first line in two
        message = headline[:-1] + rest[1:]
    else:
        message = git.get("message") or (f"{headline}\n\n{rest}".strip() if headline else None)
    at = times.parse(git.get("committedDate") or git.get("authoredDate"))
    authors = list(filter(None, names)) or None
    return Event(
        "committed", None, logins[0] or None, at, sha=fields.oid(git), message=message, authors=authors
    )


def timeline_events(node: Json) -> list[Event]:
    match node.get("__typename"):
        case "IssueComment":
            return [comment(node)]
        case "PullRequestReview":
            return [review(node)]
        case "PullRequestCommit" | "Commit":
            return [commit(node)]
        case "PullRequestReviewThread":
            return list(filter(None, [thread(node)]))
        case "PullRequestCommitCommentThread":
            events = [
                _spoken("commit-commented", "commitcomment-", c) for c in fields.nodes(node.get("comments"))
            ]
            for event in events:
                event.sha, event.path = fields.oid(node.get("commit")), node.get("path")
            return events
        case "PullRequestRevisionMarker":  # where the viewer stopped reading
            return []
    return [_regular_event(node)]


def _regular_event(node: Json) -> Event:
    name = re.sub("(?<=.)(?=[A-Z])", "_", (node.get("__typename") or "Unknown").removesuffix("Event")).lower()
    kind = _IRREGULAR_NAMES.get(name, name)
    anchor = ids.anchor("event-", node) if kind != "cross-referenced" else None
    event = Event(kind, anchor, fields.account(node, "actor"), times.parse(node.get("createdAt")))
    if label := node.get("label"):
        event.label, event.color = label.get("name"), label.get("color")
    event.milestone = node.get("milestoneTitle")
    event.old = node.get("previousTitle") or node.get("previousRefName") or node.get("oldBase")
    event.new = node.get("currentTitle") or node.get("currentRefName") or node.get("newBase")
    event.subject = next((fields.login(node[key]) for key in _PEOPLE if node.get(key)), None)
    commits = (node.get(key) for key in ("commit", "afterCommit", "closer"))
    event.sha = next(filter(None, map(fields.oid, commits)), None)
    event.before = fields.oid(node.get("beforeCommit"))
    if kind == "referenced":
        event.repo = fields.repository_name(node.get("commitRepository"))
        event.message = (node.get("commit") or {}).get("messageHeadline")
    if dismissed := node.get("review"):
        event.review, event.subject = (
            ids.anchor("pullrequestreview-", dismissed),
            fields.account(dismissed, "author"),
        )
    others = (node.get(key) for key in ("subject", *_OTHER_ITEM))
    event.ref = next(filter(None, map(fields.reference, others)), None)
    event.note = next((node[key].lower() for key in _NOTES if node.get(key)), None)
    event.note = event.note or next(
        (node[key] for key in _FREE_NOTES if isinstance(node.get(key), str)), None
    )
    event.note = event.note or (node.get("deployment") or {}).get("environment")
    event.note = event.note or (node.get("issueType") or {}).get("name")
    return event
