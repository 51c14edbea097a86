"""Gives every merged item the same shape, whichever formats it came from."""

import re
from collections import defaultdict

from pullbook.merge.gaps import find_gaps
from pullbook.model import times
from pullbook.model.items import GHOST, Event, Item, all_events, by_name
from pullbook.model.weaving import interleave

_ADDRESS = r"(?<![\w.+\[\]%-])[\w.+\[\]%-]{1,100}@[\w-]{1,100}(?:\.[\w-]{1,100}){1,10}"
_ANY_ADDRESS = re.compile(rf" ?<[^<>@\s]{{1,100}}@[^<>\s]{{1,200}}>|(?<!/)(?!git@){_ADDRESS}(?<=[A-Za-z])")
_MIGHT_HAVE_ADDRESS = re.compile(r"@(?<=\S@)")
# Trailers, and the headers that `git log` and patches print, also turn up in descriptions and comments.
_COMMIT_LINE = re.compile(
    r"(?:-by|\bAuthor|\bCommitter|\bCommit|\bFrom|\bCc|\bauthors?) ?:[^\n]*", re.IGNORECASE
)
_SIGNED_IMAGE = re.compile(r"(https://private-user-images\.githubusercontent\.com/[^\s?\"')]+)\?jwt=[\w.-]+")


def finish(item: Item) -> None:
    if item.type is None:
        is_pull = any(event.kind in ("committed", "reviewed", "merged") for event in item.timeline)
        item.type = "pull"
        if not is_pull:
            item.inferred["type"] = "The dump does not say whether it is a pull request or an issue."
    _drop_pending_reviews(item)
    _settle_ending(item)
    _add_implied_events(item)
    _put_threads_under_reviews(item)
    _gather_reviewers(item)
    _remove_personal_data(item)
    if item.labels:
        item.labels = sorted(
            {label.name: label for label in item.labels}.values(), key=lambda x: by_name(x.name)
        )
    item.gaps = find_gaps(item)


def _drop_pending_reviews(item: Item) -> None:
    pending = {event.anchor for event in item.timeline if event.kind == "pending_review"}
    if not pending:
        return
    pending.discard(None)
    item.timeline = [event for event in item.timeline if event.kind != "pending_review"]
    for event in item.timeline:
        if event.comments:
            event.comments = [comment for comment in event.comments if comment.review not in pending]
    item.timeline = [
        e for e in item.timeline if e.kind != "review_thread" or e.comments or e.review not in pending
    ]


def _last(item: Item, *kinds: str) -> Event | None:
    for event in reversed(item.timeline):
        if event.kind in kinds:
            return event
    return None


def _settle_ending(item: Item) -> None:
    merge, change = _last(item, "merged"), _last(item, "closed", "reopened")
    if merge and not merge.reason:
        item.state = "merged"
        item.inferred.pop("state", None)
    elif item.state == "unknown" and change and change.kind == "closed" and not change.reason:
        item.state = "closed"
        item.inferred["state"] = "The last of its events about the state is a close."
    if item.state == "merged":
        if merge:
            item.merged_at, item.merged_by = item.merged_at or merge.at, item.merged_by or merge.actor
            item.merge_commit = item.merge_commit or merge.sha
        item.closed_at = item.closed_at or item.merged_at
        return
    item.merged_at = item.merged_by = item.merge_commit = None
    if item.state == "closed":
        item.closed_at = item.closed_at or (change.at if change and change.kind == "closed" else None)
    else:
        item.closed_at = None
    item.inferred = {key: why for key, why in item.inferred.items() if getattr(item, key, None) is not None}


def _add_implied_events(item: Item) -> None:
    opened = _last(item, "opened") or Event("opened")
    item.author = item.author or opened.actor
    item.created_at = item.created_at or opened.at
    opened.actor, opened.at = item.author, item.created_at
    if item.body is not None and not item.excerpt:
        opened.links = None
    events = [event for event in item.timeline if event.kind != "opened"]
    ending = _last(item, item.state)
    if ending and item.state == "merged":
        ending.actor, ending.sha = ending.actor or item.merged_by, ending.sha or item.merge_commit
    is_earlier_close = (
        ending and ending.at and item.closed_at and times.before(ending.at[:10], item.closed_at[:10])
    )
    if item.state in ("merged", "closed") and (not ending or (is_earlier_close and item.state == "closed")):
        ending = Event(
            item.state, None, item.merged_by, item.merged_at or item.closed_at, sha=item.merge_commit
        )
        ending.reason = item.inferred.get("state")
        events = interleave(events, [ending]) if ending.at else [*events, ending]
    item.timeline = [opened, *events]


def _put_threads_under_reviews(item: Item) -> None:
    reviews = {event.anchor for event in item.timeline if event.kind == "reviewed" and event.anchor}
    threads: dict[str | None, list[Event]] = defaultdict(list)
    others = []
    for event in item.timeline:
        if event.kind == "review_thread" and event.comments:
            event.actor, event.at = event.comments[0].actor, event.comments[0].at
        if event.kind == "review_thread" and event.review in reviews:
            threads[event.review].append(event)
        else:
            others.append(event)
    if threads:
        item.timeline = [each for event in others for each in (event, *threads.pop(event.anchor, ()))]


def _gather_reviewers(item: Item) -> None:
    spoke = [event.actor for event in all_events(item) if event.kind in ("reviewed", "review_comment")]
    if spoke or item.requested is not None or item.reviewers is not None or "reviews" in item.holds:
        logins = {
            login.lower(): login
            for login in (*spoke, *(item.reviewers or ()), *(item.requested or ()))
            if login
        }
        item.reviewers = sorted(
            (login for lower, login in logins.items() if lower not in (GHOST, (item.author or "").lower())),
            key=by_name,
        )


def _remove_personal_data(item: Item) -> None:
    item.body = item.body and _without_secrets(item.body)
    for event in all_events(item):
        if event.body:
            event.body = _without_secrets(event.body)
        if event.message and "@" in event.message:
            event.message = _ANY_ADDRESS.sub("", event.message)
        if event.authors:  # some people give git their address as their name
            event.authors = [name.partition("@")[0] or name for name in event.authors]
        if event.links:
            event.links = [link for link in event.links if not link.url.startswith("mailto:")]


def _without_secrets(text: str) -> str:
    if "@" in text and _MIGHT_HAVE_ADDRESS.search(text):
        text = "\n".join(map(_without_address, text.split("\n")))
    return _SIGNED_IMAGE.sub(r"\1", text) if "?jwt=" in text else text


def _without_address(line: str) -> str:
    return _COMMIT_LINE.sub(lambda found: _ANY_ADDRESS.sub("", found[0]), line) if "@" in line else line
