"""What people wrote: comments, reviews and the threads on a diff."""

from pullbook.model import times
from pullbook.model.items import Event
from pullbook.read.graphql import fields, ids
from pullbook.read.graphql.lookup import text_at
from pullbook.read.threads import is_on_whole_file, thread_of
from pullbook.read.vocabulary import Json, set_verdict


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
        event.review = ids.anchor("pullrequestreview-", node.get("pullRequestReview")) or review_anchor
        event.reply_to = ids.anchor("discussion_r", node.get("replyTo"))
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
        anchor=ids.anchor(anchor_prefix, node),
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
