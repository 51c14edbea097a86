"""Gives every merged item the same shape, whichever formats it came from.

It adds the events that a dump only implies, puts threads under their reviews and notes what is missing, so
later stages need not know the formats. A clone can add commit messages and the time of the merge to a dump
that keeps only links.
"""

from collections import defaultdict

from pullbook.merge.gaps import find_gaps
from pullbook.merge.privacy import remove_personal_data
from pullbook.model import formats, times
from pullbook.model.items import GHOST, UNNAMED_TEAM, Event, Item, all_events, by_name
from pullbook.model.record import Record
from pullbook.model.timelines import interleave


def normalise(item: Item) -> None:
    _settle_type(item)
    _drop_pending_reviews(item)
    _settle_ending(item)
    _add_implied_events(item)
    _put_threads_under_reviews(item)
    _keep_request_to_unnamed_team(item)
    _gather_reviewers(item)
    remove_personal_data(item)
    _sort_labels(item)
    item.gaps = find_gaps(item)


def _settle_type(item: Item) -> None:
    if item.type is not None:
        return
    item.type = "pull"
    if not any(event.kind in ("committed", "reviewed", "merged") for event in item.timeline):
        item.inferred["type"] = "The dump does not say whether it is a pull request or an issue."


def _sort_labels(item: Item) -> None:
    if item.labels:
        distinct = {label.name: label for label in item.labels}
        item.labels = [distinct[name] for name in sorted(distinct, key=by_name)]


def _drop_pending_reviews(item: Item) -> None:
    pending = {event.anchor for event in item.timeline if event.kind == "pending_review"}
    if not pending:
        return
    pending.discard(None)
    kept = []
    for event in item.timeline:
        if event.comments:
            event.comments = [comment for comment in event.comments if comment.review not in pending]
        is_pending_thread = event.kind == "review_thread" and not event.comments and event.review in pending
        if event.kind != "pending_review" and not is_pending_thread:
            kept.append(event)
    item.timeline = kept


def _last(item: Item, *kinds: str) -> Event | None:
    for event in reversed(item.timeline):
        if event.kind in kinds:
            return event
    return None


def _settle_ending(item: Item) -> None:
    """Makes the state, and the facts of the merge or close, agree with the events."""
    merge = _last(item, "merged")
    close = _last(item, "closed", "reopened")
    if close and close.kind == "reopened":
        close = None
    if merge and not merge.reason:
        item.state = "merged"
        item.inferred.pop("state", None)
    elif item.state == "unknown" and close and not close.reason:
        item.state = "closed"
        item.inferred["state"] = "It was closed, and not reopened afterwards."
    if item.state == "merged":
        if merge:
            item.merged_at = item.merged_at or merge.at
            item.merged_by = item.merged_by or merge.actor
            item.merge_commit = item.merge_commit or merge.sha
        item.closed_at = item.closed_at or item.merged_at
        return
    item.merged_at = item.merged_by = item.merge_commit = None
    if item.state != "closed":
        item.closed_at = None
    elif not item.closed_at:
        item.closed_at = close.at if close else None
    item.inferred = {key: why for key, why in item.inferred.items() if getattr(item, key, None) is not None}


def _add_implied_events(item: Item) -> None:
    """Gives every timeline its opening, and its merge or close, even if no dump lists them as events."""
    opened = _last(item, "opened") or Event("opened")
    item.author = item.author or opened.actor
    item.created_at = item.created_at or opened.at
    opened.actor = item.author
    opened.at = item.created_at
    if item.body is not None and not item.excerpt:
        opened.links = None
    events = [event for event in item.timeline if event.kind != "opened"]
    if item.state == "merged" and (merge := _last(item, "merged")):
        merge.actor = merge.actor or item.merged_by
        merge.sha = merge.sha or item.merge_commit
    if _lacks_its_ending(item):
        ending = Event(
            item.state,
            actor=item.merged_by,
            at=item.merged_at or item.closed_at,
            reason=item.inferred.get("state"),
            sha=item.merge_commit,
        )
        events = interleave(events, [ending]) if ending.at else [*events, ending]
    item.timeline = [opened, *events]


def _lacks_its_ending(item: Item) -> bool:
    if item.state not in ("merged", "closed"):
        return False
    ending = _last(item, item.state)
    if not ending:
        return True
    if item.state == "closed" and ending.at and item.closed_at:
        return times.before(ending.at[:10], item.closed_at[:10])  # it was closed again on a later day
    return False


def _put_threads_under_reviews(item: Item) -> None:
    reviews = {event.anchor for event in item.timeline if event.kind == "reviewed" and event.anchor}
    threads: dict[str | None, list[Event]] = defaultdict(list)
    others = []
    for event in item.timeline:
        if event.kind == "review_thread" and event.comments:
            event.actor = event.comments[0].actor
            event.at = event.comments[0].at
        if event.kind == "review_thread" and event.review in reviews:
            threads[event.review].append(event)
        else:
            others.append(event)
    if threads:
        item.timeline = []
        for event in others:
            item.timeline.append(event)
            item.timeline += threads.pop(event.anchor, ())


def _keep_request_to_unnamed_team(item: Item) -> None:
    """A page's sidebar hides a team from outsiders. Only a review or a withdrawal can end its request."""
    if item.format != formats.SAVED_PAGE or item.requested is None:
        return
    is_asked = False
    for event in item.timeline:
        if event.subject == UNNAMED_TEAM:
            is_asked = event.kind == "review_requested"
        elif event.kind == "reviewed" and event.actor != item.author:
            is_asked = False
    if is_asked and not any("/" in login for login in item.requested):
        item.requested = [*item.requested, UNNAMED_TEAM]


def _gather_reviewers(item: Item) -> None:
    spoke = [event.actor for event in all_events(item) if event.kind in ("reviewed", "review_comment")]
    is_known = spoke or item.requested is not None or item.reviewers is not None or "reviews" in item.holds
    if not is_known:
        return
    everyone = [*spoke, *(item.reviewers or ()), *(item.requested or ())]
    logins = {login.lower(): login for login in everyone if login}
    logins.pop(GHOST, None)
    logins.pop((item.author or "").lower(), None)
    item.reviewers = sorted(logins.values(), key=by_name)


class Supplement(Record):
    """What a clone adds to a dump that keeps only links."""

    messages: dict[str, str]  # by a commit's hash
    merged_at: str | None = None


def add_supplement(item: Item, supplement: Supplement) -> None:
    for event in item.timeline:
        if event.kind in ("committed", "merged") and event.sha in supplement.messages:
            event.message = supplement.messages[event.sha]
            event.links = None  # they stood for the message
        if event.kind == "merged" and supplement.merged_at:
            event.at = supplement.merged_at
    if supplement.merged_at:
        item.merged_at = item.closed_at = supplement.merged_at
        item.inferred["merged_at"] = item.inferred["closed_at"] = "GitHub made its merge commit at that time."
