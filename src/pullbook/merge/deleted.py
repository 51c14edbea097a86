"""Finds the comments that were deleted on GitHub: an older dump has them, and a newer, whole one does not.

People delete comments to take back secrets, so an old dump must not bring one back. A dump that is merely
short must not cost a comment either, so only one that is whole by its own account shows a deletion.
"""

from typing import NamedTuple

from pullbook.model import times
from pullbook.model.addresses import same_account
from pullbook.model.items import Event, Item, all_events, stamp

_KIND_OF_SECTION = {"comments": "commented", "review_comments": "review_comment"}


class _Listing(NamedTuple):
    """The comments of one kind, as one dump has them."""

    comments: list[Event]
    anchors: set[str | None]
    as_of: str
    is_whole: bool

    def has(self, comment: Event) -> bool:
        if comment.anchor in self.anchors:
            return True
        if comment.anchor and len(self.anchors) == len(self.comments):
            return False
        return any(_could_be_one(comment, other) for other in self.comments)


def mark_deleted_comments(timeline: list[Event], newest_first: list[Item]) -> None:
    """Sets `deleted` on the comments of a timeline that was merged from these parts."""
    events = [each for event in timeline for each in (event, *(event.comments or ()))]
    for section, kind in _KIND_OF_SECTION.items():
        listings = [_listing(part, newest_first[0], section) for part in newest_first]
        for comment in events:
            if comment.kind == kind:
                comment.deleted = _was_deleted(comment, listings)


def without_deleted_comments(timeline: list[Event]) -> list[Event]:
    kept = []
    for event in timeline:
        if event.comments:
            event.comments = without_deleted_comments(event.comments)
            if not event.comments:
                continue
        if not event.deleted:
            kept.append(event)
    return kept


def _listing(part: Item, newest: Item, section: str) -> _Listing:
    comments = [event for event in all_events(part) if event.kind == _KIND_OF_SECTION[section]]
    # A side file has neither a count nor a time. Both are in the item's own record.
    is_side_file = part.fragment and part.format == newest.format and section in part.holds
    record = newest if is_side_file else part
    if section in record.counts:
        is_whole = len(comments) == record.counts[section]
    else:
        is_whole = section in part.holds and part.format.never_cuts_silently
    anchors = {comment.anchor for comment in comments} - {None}
    return _Listing(comments, anchors, stamp(record if is_whole else part), is_whole)


def _was_deleted(comment: Event, listings: list[_Listing]) -> bool:
    last_seen = times.newest(*(each.as_of for each in listings if each.has(comment))) or ""
    return any(
        each.is_whole and _is_later(each.as_of, last_seen, comment) and not each.has(comment)
        for each in listings
    )


def _is_later(as_of: str, last_seen: str, comment: Event) -> bool:
    """A deletion need not change an item's time, so of two dumps with one time, the shorter is later."""
    if not (as_of and last_seen):
        return False
    if as_of == last_seen:
        return comment.at is not None and (comment.at == as_of or times.before(comment.at, as_of))
    return times.before(last_seen, as_of)


def _could_be_one(first: Event, second: Event) -> bool:
    """For comments without anchors."""
    if first.anchor and second.anchor:
        return False
    if first.at and second.at and not times.agree(first.at, second.at):
        return False
    return not (first.actor and second.actor) or same_account(first.actor, second.actor)
