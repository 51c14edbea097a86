"""One item's durations. templates/metrics.html has the definitions."""

from operator import attrgetter

from pullbook.model import times
from pullbook.model.items import GHOST, Item, all_events
from pullbook.model.record import Record

NAMES = ("first_response", "first_review", "to_merge", "to_close", "in_draft")

_REVIEWING = ("reviewed", "review_comment")
_ANSWERING = ("commented", *_REVIEWING)


class Metrics(Record):
    first_response: int | None = None
    first_review: int | None = None
    to_merge: int | None = None
    to_close: int | None = None
    in_draft: int | None = None  # without a span that is still running
    exact: bool = True  # otherwise all are whole days
    start: str | None = None
    reviewed_at: str | None = None
    draft_since: str | None = None  # the start of the running span
    knows_reviews: bool = False

    def value(self, name: str, as_of: str | None) -> int | None:
        seconds: int | None = getattr(self, name)
        if name == "in_draft" and seconds is not None and self.draft_since and as_of:
            return seconds + times.between(self.draft_since, as_of if self.exact else as_of[:10])
        return seconds


def is_other_person(item: Item, login: str | None) -> bool:
    lower = (login or GHOST).lower()
    return lower not in (GHOST, (item.author or "").lower()) and lower not in item.bots


def draft_spans(item: Item) -> list[tuple[str, str | None]] | None:
    """None when the dump cannot tell. A span that never ended has no end."""
    changes = [event for event in item.timeline if event.kind in ("ready_for_review", "convert_to_draft")]
    is_doubtful = any("ready_for_review" in (event.candidates or ()) for event in item.timeline)
    if not item.created_at or is_doubtful or any(not event.at for event in changes):
        return None
    is_draft = item.state == "draft" or bool(item.draft)
    opened_as_draft = changes[0].kind == "ready_for_review" if changes else is_draft
    since = item.created_at if opened_as_draft else None
    spans: list[tuple[str, str | None]] = []
    for event in changes:
        if event.kind == "convert_to_draft":
            since = since or event.at
        elif since:
            spans.append((since, event.at))
            since = None
    return [*spans, (since, None)] if since else spans


def measure(item: Item) -> Metrics:
    metrics = Metrics(knows_reviews="reviews" in item.holds)
    if not item.created_at:
        return metrics
    drafts = draft_spans(item) if item.type == "pull" else []
    first_change = next(
        (e.kind for e in item.timeline if e.kind in ("ready_for_review", "convert_to_draft")), None
    )
    if drafts is not None:
        opened_as_draft = drafts and first_change != "convert_to_draft"
        metrics.start = drafts[0][1] if opened_as_draft else item.created_at
    spans: dict[str, list[tuple[str, str]]] = {}
    if start := metrics.start:
        responded_at, metrics.reviewed_at = _first_answers(item, start)
        # An approval is often the only answer, so without the reviews neither figure can be trusted.
        if (
            responded_at
            and item.author
            and "comments" in item.holds
            and (item.type == "issue" or metrics.knows_reviews)
        ):
            spans["first_response"] = [(start, responded_at)]
        if metrics.reviewed_at and item.author and metrics.knows_reviews:
            spans["first_review"] = [(start, metrics.reviewed_at)]
    if item.merged_at:
        spans["to_merge"] = [(item.created_at, item.merged_at)]
    if item.closed_at:
        spans["to_close"] = [(item.created_at, item.closed_at)]
    if item.type == "pull" and drafts is not None and "events" in item.holds and item.state != "unknown":
        ended = [(since, until or item.closed_at) for since, until in drafts]
        spans["in_draft"] = [(since, until) for since, until in ended if until]
        metrics.draft_since = next((since for since, until in ended if not until), None)
    moments = [item.created_at, *(moment for each in spans.values() for span in each for moment in span)]
    metrics.exact = all(map(times.is_exact, moments))
    length = 20 if metrics.exact else 10
    for name, each in spans.items():
        setattr(metrics, name, sum(times.between(since[:length], until[:length]) for since, until in each))
    return metrics


def _first_answers(item: Item, start: str) -> tuple[str | None, str | None]:
    """The times of the first response, and of the first review."""
    said = [event for event in all_events(item) if event.kind in _ANSWERING and event.at]
    response = None
    for event in sorted(said, key=attrgetter("at")):
        if is_other_person(item, event.actor) and not times.before(event.at or "", start):
            response = response or event.at
            if event.kind in _REVIEWING:
                return response, event.at
    return response, None
