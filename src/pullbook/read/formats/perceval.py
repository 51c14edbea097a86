"""Reads what Perceval prints: REST records with `_data` lists added, each in an envelope that dates it.

What its other backends print, such as commits and mail, is passed over.
"""

from pullbook.model import formats, times
from pullbook.model.items import Event, Gap, Item, Reading
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.graphql.events import timeline_events
from pullbook.read.formats.rest import events as rest_events
from pullbook.read.formats.rest import items as rest_items
from pullbook.read.formats.rest import replies as rest
from pullbook.read.formats.rest.items import take

_GITHUB_BACKENDS = ("GitHub", "GitHubQL")
# What Perceval adds to a REST record. It is known by them when `jq .data` has removed its envelope.
_LISTS = ("comments_data", "reviews_data", "review_comments_data", "commits_data")
_LATEST_TIMESTAMP = 10**11  # in seconds; a larger one is in milliseconds


def _is_envelope(value: Json) -> bool:
    return "backend_name" in value and "origin" in value and "data" in value


def matches(value: Json) -> bool:
    if _is_envelope(value):
        return value["backend_name"] in _GITHUB_BACKENDS
    return "number" in value and any(key in value for key in _LISTS) and rest.is_rest(value)


def is_from_another_backend(value: Json) -> bool:
    """People append commits, mail and the like to the same file."""
    return _is_envelope(value) and value["backend_name"] not in _GITHUB_BACKENDS


def pass_over_other_backends(envelopes: list[Json]) -> Reading:
    names = ", ".join(sorted({str(envelope["backend_name"]) for envelope in envelopes}))
    cause = f"{len(envelopes):,} of its entries are from other Perceval backends than GitHub's ({names[:80]})"
    return Reading(warnings=[f"{cause}, and were skipped. Keep only what `perceval github` prints"])


def read(value: Json) -> Reading:
    envelope = value if _is_envelope(value) else {"data": value}
    record = envelope["data"]
    if envelope.get("category") == "repository":
        return rest.read([record])
    item = _read_event(record) if envelope.get("category") == "event" else _read_item(record)
    item.captured_at = _time(envelope.get("timestamp"))
    return Reading([item])


def _time(timestamp: object) -> str | None:
    if not isinstance(timestamp, int | float):
        return None
    seconds = timestamp if timestamp < _LATEST_TIMESTAMP else timestamp / 1000
    return times.from_seconds(seconds) if 0 < seconds < _LATEST_TIMESTAMP else None


def _read_item(record: Json) -> Item:
    """The category `issue` has a pull request's conversation, and `pull_request` has the rest."""
    item = rest_items.read_item(record, formats.PERCEVAL)
    written = list(map(rest_events.comment, take(item, record, "comments_data", "comments")))
    written += map(rest_events.review, take(item, record, "reviews_data", "reviews"))
    written += rest_events.timeline([], take(item, record, "review_comments_data", "review_comments"))
    commits = [Event("committed", sha=sha) for sha in record.get("commits_data") or ()]
    if commits:
        item.counts.pop("commits", None)  # or the hashes would pass for whole commits
        item.gaps.append(Gap("commits", "Perceval keeps only their hashes"))
    item.timeline += [*commits, *in_time_order(written)]
    return item


def _read_event(record: Json) -> Item:
    """One of `perceval githubql`'s: a GraphQL event, with the whole record of its item."""
    item = rest_items.read_item(record["issue"], formats.PERCEVAL)
    item.timeline += timeline_events(record | {"__typename": record["eventType"]}, item)
    item.gaps.append(Gap("events", "Perceval asks for some types of event only"))
    return item
