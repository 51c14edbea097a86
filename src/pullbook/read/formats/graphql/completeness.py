"""Takes an item and its node, and notes which lists the reply holds in full, and why others fall short.

A query can ask for one page of a list, or only its count. Neither must pass for the whole list.
"""

from pullbook.model.items import Gap, Item
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.graphql import fields

_CONNECTION_OF_SECTION = {
    "comments": "comments",
    "reviews": "reviews",
    "commits": "commits",
    "files": "files",
    "review_comments": "reviewThreads",
    "events": "timelineItems",
}
_TIMELINE_TYPE_OF_SECTION = {
    "comments": "IssueComment",
    "reviews": "PullRequestReview",
    "commits": "PullRequestCommit",
}
_COUNTED_SECTIONS = ("comments", "commits", "files")
_PAGE_SIZE = 100
_MOST_COMMITS = 250


def note_completeness(item: Item, node: Json) -> None:
    """Fills the item's `counts`, `holds` and `gaps`."""
    _note_counts(item, node)
    for section, key in _CONNECTION_OF_SECTION.items():
        if not fields.is_listed(node.get(key)):
            continue
        if reason := _why_short(section, node[key]):
            item.gaps.append(Gap(section, reason))
        else:
            item.holds.append(section)
    if "events" in item.holds:
        _note_timeline_coverage(item, node)


def _note_counts(item: Item, node: Json) -> None:
    for section in _COUNTED_SECTIONS:
        total = _total(node.get(_CONNECTION_OF_SECTION[section]))
        if total is not None:
            item.counts[section] = total
    if type(node.get("changedFiles")) is int:
        item.counts["files"] = node["changedFiles"]
    if type(node.get("commentsCount")) is int:
        item.counts["comments"] = node["commentsCount"]


def _total(connection: object) -> int | None:
    return connection.get("totalCount") if isinstance(connection, dict) else None


def _note_timeline_coverage(item: Item, node: Json) -> None:
    """A query can filter the timeline by type, so it is known to cover only the types that it shows."""
    shown = {entry.get("__typename") for entry in fields.nodes(node.get("timelineItems"))}
    for section, type_name in _TIMELINE_TYPE_OF_SECTION.items():
        if section not in item.holds and type_name in shown:
            item.holds.append(section)
            item.gaps = [gap for gap in item.gaps if gap.key != section]
    if item.format.may_filter_events and _lacks_a_certain_event(item, shown):
        item.holds.remove("events")
        item.gaps.append(Gap("events", "the query asked for some types of event only"))


def _lacks_a_certain_event(item: Item, shown: set[str | None]) -> bool:
    """Whether an event that must have happened is missing."""
    ending = {"merged": "MergedEvent", "closed": "ClosedEvent"}.get(item.state)
    if ending and ending not in shown:
        return True
    return bool(item.labels) and "LabeledEvent" not in shown


def _why_short(section: str, connection: Json | list[Json]) -> str | None:
    entries = fields.nodes(connection)
    if isinstance(connection, list):
        return "gh lists at most 100, and it listed 100" if len(entries) == _PAGE_SIZE else None
    total = _total(connection)
    # A timeline's total also counts the events that the query filtered out.
    is_below_total = section != "events" and total is not None and total > len(entries)
    if fields.is_cut(connection) or is_below_total:
        return "the query's list has more pages"
    if section == "review_comments" and any(fields.is_cut(thread.get("comments")) for thread in entries):
        return "a thread has more pages of comments"
    is_open_ended = total is None and "pageInfo" not in connection
    if is_open_ended and len(entries) in (_PAGE_SIZE, _MOST_COMMITS):
        return f"the query's list stops at {len(entries)}, the most that one page holds"
    return None
