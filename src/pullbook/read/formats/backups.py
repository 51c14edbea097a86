"""Reads the files of github-metadata-backup and python-github-backup.

Both store REST replies under keys of their own. This finds the replies, and `rest` reads them.
"""

from pullbook.model import formats, times
from pullbook.model.items import Reading, Repository
from pullbook.model.timelines import in_time_order, interleave, join_timelines
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.rest import events as rest_events
from pullbook.read.formats.rest import items as rest_items
from pullbook.read.formats.rest.items import take

# What python-github-backup adds to a REST record.
_LISTS = ("comment_data", "comment_regular_data", "commit_data", "event_data", "review_data", "timeline_data")
_LONGEST_TIME = 50


def is_metadata_backup(value: Json) -> bool:
    return value.get("type") in ("pull", "issue") and isinstance(value.get(value["type"]), dict)


def read_metadata_backup(value: Json) -> Reading:
    item = rest_items.read_item(value[value["type"]], formats.METADATA_BACKUP, omits_nulls=True)
    item.labels = item.labels or []
    item.assignees = item.assignees or []
    item.timeline += rest_events.timeline(value.get("events") or [], value.get("comments") or [])
    if "events" in value:
        item.holds += ["comments", "events", "reviews", "review_comments", "commits"]
    return Reading([item])


def is_backup_state(value: Json) -> bool:
    return "last_backup" in value


def read_backup_state(value: Json) -> Reading:
    failed = [*(value.get("failed_issues") or ()), *(value.get("failed_pulls") or ())]
    return Reading(repositories=[Repository(synced_at=times.parse(value["last_backup"]), failed=failed)])


def time_in_last_update(data: bytes) -> str | None:
    """python-github-backup's `last_update` holds a time and nothing else."""
    return times.parse(data.decode(errors="replace").strip()) if len(data) <= _LONGEST_TIME else None


def is_python_backup(value: Json) -> bool:
    return "number" in value and any(key in value for key in _LISTS)


def read_python_backup(value: Json) -> Reading:
    item = rest_items.read_item(value, formats.PYTHON_BACKUP)
    # `comment_data` is review comments in the pulls folder, and the conversation in the issues folder.
    if "head" in value:
        conversation = take(item, value, "comment_regular_data", "comments")
        inline = take(item, value, "comment_data", "review_comments")
    else:
        conversation = take(item, value, "comment_data", "comments")
        inline = []
    dated = rest_events.timeline(take(item, value, "event_data", "events"), [])
    dated += map(rest_events.comment, conversation)
    dated += map(rest_events.review, take(item, value, "review_data", "reviews"))
    commits = list(map(rest_events.commit, take(item, value, "commit_data", "commits")))
    dated += rest_events.timeline([], inline)
    events = interleave(commits, in_time_order(dated))
    whole = take(item, value, "timeline_data", "comments", "events", "reviews", "commits")
    item.timeline += join_timelines(rest_events.timeline(whole, []), events, prefer_other=True)
    return Reading([item])
