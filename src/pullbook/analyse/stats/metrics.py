"""Measures one item from its timeline: the time to a first answer, a review and its end, and in draft.

A duration that the dump cannot tell is None, and not zero. templates/metrics.html has the definitions.
"""

from operator import attrgetter
from typing import NamedTuple

from pullbook.model import times
from pullbook.model.items import GHOST, Event, Item, all_events
from pullbook.model.record import Record

NAMES = ("first_response", "first_review", "to_merge", "to_close", "in_draft")

_REVIEWING = ("reviewed", "review_comment")
_ANSWERING = ("commented", *_REVIEWING)


class Metrics(Record):
    """Durations are in seconds, and None where there is none or the dump cannot tell."""

    first_response: int | None = None
    first_review: int | None = None
    to_merge: int | None = None
    to_close: int | None = None
    in_draft: int | None = None  # without a span that is still running
    exact: bool = True  # otherwise all are whole days
    start: str | None = None  # when the wait for an answer began
    reviewed_at: str | None = None
    draft_since: str | None = None  # the start of the running span
    knows_reviews: bool = False

    def value(self, name: str, as_of: str | None) -> int | None:
        """The duration with one of the NAMES. A running draft counts until `as_of`."""
        seconds: int | None = getattr(self, name)
        if name == "in_draft" and seconds is not None and self.draft_since and as_of:
            return seconds + _seconds_in(_Interval(self.draft_since, as_of), self.exact)
        return seconds


class DraftSpan(NamedTuple):
    since: str
    until: str | None  # None if it was never marked as ready again


class _Interval(NamedTuple):
    since: str
    until: str


class _FirstAnswers(NamedTuple):
    responded_at: str | None = None
    reviewed_at: str | None = None


def is_other_person(item: Item, login: str | None) -> bool:
    """Whether the account is known, and neither the item's author nor a bot."""
    lower = (login or GHOST).lower()
    return lower not in (GHOST, (item.author or "").lower()) and lower not in item.bots


def draft_spans(item: Item) -> list[DraftSpan] | None:
    """When the pull request was a draft. None when the dump cannot tell."""
    changes = _draft_changes(item)
    is_doubtful = any("ready_for_review" in (event.candidates or ()) for event in item.timeline)
    if not item.created_at or is_doubtful or any(not event.at for event in changes):
        return None
    since = item.created_at if _opened_as_draft(item, changes) else None
    spans = []
    for event in changes:
        if event.kind == "convert_to_draft":
            since = since or event.at
        elif since:
            spans.append(DraftSpan(since, event.at))
            since = None
    if since:
        spans.append(DraftSpan(since, None))
    return spans


def measure(item: Item) -> Metrics:
    knows_reviews = "reviews" in item.holds
    if not item.created_at:
        return Metrics(knows_reviews=knows_reviews)
    drafts = draft_spans(item) if item.type == "pull" else []
    start = _first_ready_at(item, drafts)
    answers = _first_answers(item, start) if start else _FirstAnswers()

    first_response = _interval(start, answers.responded_at) if _knows_responses(item) else None
    first_review = _interval(start, answers.reviewed_at) if item.author and knows_reviews else None
    to_merge = _interval(item.created_at, item.merged_at)
    to_close = _interval(item.created_at, item.closed_at)
    knows_drafts = (
        drafts is not None and item.type == "pull" and "events" in item.holds and item.state != "unknown"
    )
    ended_drafts = []
    draft_since = None
    if drafts and knows_drafts:
        for span in drafts:
            if until := span.until or item.closed_at:
                ended_drafts.append(_Interval(span.since, until))
            else:
                draft_since = span.since

    # One time known only to the day makes all the durations whole days.
    periods = filter(None, (first_response, first_review, to_merge, to_close, *ended_drafts))
    moments = [moment for period in periods for moment in period]
    exact = times.is_exact(item.created_at) and all(map(times.is_exact, moments))
    return Metrics(
        first_response=_seconds_in(first_response, exact) if first_response else None,
        first_review=_seconds_in(first_review, exact) if first_review else None,
        to_merge=_seconds_in(to_merge, exact) if to_merge else None,
        to_close=_seconds_in(to_close, exact) if to_close else None,
        in_draft=sum(_seconds_in(period, exact) for period in ended_drafts) if knows_drafts else None,
        exact=exact,
        start=start,
        reviewed_at=answers.reviewed_at,
        draft_since=draft_since,
        knows_reviews=knows_reviews,
    )


def _interval(since: str | None, until: str | None) -> _Interval | None:
    return _Interval(since, until) if since and until else None


def _seconds_in(period: _Interval, exact: bool) -> int:
    if exact:
        return times.between(period.since, period.until)
    return times.between(period.since[:10], period.until[:10])


def _draft_changes(item: Item) -> list[Event]:
    return [event for event in item.timeline if event.kind in ("ready_for_review", "convert_to_draft")]


def _opened_as_draft(item: Item, changes: list[Event]) -> bool:
    if changes:
        return changes[0].kind == "ready_for_review"
    return item.state == "draft" or bool(item.draft)


def _first_ready_at(item: Item, drafts: list[DraftSpan] | None) -> str | None:
    """When the item was first open and no draft. None if it never was, or the dump cannot tell."""
    if drafts is None:
        return None
    if drafts and _opened_as_draft(item, _draft_changes(item)):
        return drafts[0].until
    return item.created_at


def _knows_responses(item: Item) -> bool:
    # An approval is often the only answer, so a pull request's comments alone do not tell.
    has_all_answers = "comments" in item.holds and (item.type == "issue" or "reviews" in item.holds)
    return bool(item.author) and has_all_answers


def _first_answers(item: Item, start: str) -> _FirstAnswers:
    said = [event for event in all_events(item) if event.kind in _ANSWERING and event.at]
    responded_at = None
    for event in sorted(said, key=attrgetter("at")):
        if is_other_person(item, event.actor) and not times.before(event.at or "", start):
            responded_at = responded_at or event.at
            if event.kind in _REVIEWING:
                return _FirstAnswers(responded_at, reviewed_at=event.at)
    return _FirstAnswers(responded_at)
