"""Takes REST's record of a pull request, an issue, a milestone or a changed file, and gives the model's.

The timeline is not part of an item's record. `events` reads it.
"""

from typing import Any

from pullbook.model import addresses, times
from pullbook.model.formats import Format
from pullbook.model.items import ChangedFile, Event, Item, Milestone
from pullbook.read.formats.api_values import (
    Json,
    forget_uncounted_diff,
    head_name,
    issue_type,
    read_label,
    state_of,
)
from pullbook.read.formats.rest.events import login_of, reactions, team_name

# For each section, the key under which GitHub says how many entries it has.
_COUNT_KEYS = {
    "comments": "comments",
    "review_comments": "review_comments",
    "commits": "commits",
    "files": "changed_files",
}
_EMPTY_FILE = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"  # only this hash tells it from a binary one


def read_item(record: Json, format: Format, omits_nulls: bool = False) -> Item:
    """With `omits_nulls`, a missing key means "none" rather than "not asked for"."""
    item = Item(format, number=record.get("number"), title=record.get("title"), reactions=reactions(record))
    _locate(item, record)
    item.association = record.get("author_association")
    if item.reactions is None and isinstance(record.get("reactions"), dict):
        item.reactions = {}  # known to be none
    item.issue_type = issue_type(record, "type")
    if omits_nulls or "body" in record:
        item.body = record.get("body") or ""
    if omits_nulls or "user" in record:
        item.author = login_of(record.get("user"))
    if omits_nulls or "milestone" in record:
        item.milestone = read_milestone(record["milestone"]) if record.get("milestone") else None
        item.holds.append("milestone")
    if record.get("labels") is not None:
        item.labels = [read_label(each) for each in record["labels"]]
    if "assignees" in record or "assignee" in record:
        assignees = record.get("assignees") or [record.get("assignee")]
        item.assignees = [login_of(each) for each in assignees if each]
    _add_times_and_state(item, record)
    for section, key in _COUNT_KEYS.items():
        if type(record.get(key)) is int:
            item.counts[section] = record[key]
    if "head" in record or "base" in record:
        _add_pull_fields(item, record)
        forget_uncounted_diff(item)
    elif isinstance(record.get("id"), int):  # only an issue's own id is the description's anchor
        item.timeline.append(Event("opened", f"issue-{record['id']}", item.author, item.created_at))
    return item


def take(item: Item, record: Json, key: str, *sections: str) -> list[Json]:
    """A list that a tool added to the record. If it is there, even empty, the item holds the sections."""
    entries: list[Json] | None = record.get(key)
    if entries is not None:
        item.holds += sections
    return entries or []


def _locate(item: Item, record: Json) -> None:
    address = addresses.parse(record.get("html_url")) or addresses.parse(record.get("url"))
    if address:
        item.host = address.host
        item.repo = address.repo
        item.type = address.type
        item.number = item.number or address.number
    if record.get("pull_request") or "head" in record or "merged_at" in record:
        item.type = "pull"


def _add_times_and_state(item: Item, record: Json) -> None:
    # A pull request that is listed as an issue has its few fields of a pull request under this key.
    pull_fields = record.get("pull_request") or {}
    for name in ("created_at", "updated_at", "closed_at", "merged_at"):
        setattr(item, name, times.parse(record.get(name) or pull_fields.get(name)))
    item.draft = record.get("draft")
    item.state = state_of(record.get("state"), item.merged_at or record.get("merged"), item.draft)
    if pull_fields and item.state == "closed" and "merged_at" not in pull_fields:
        item.inferred["state"] = "Its record as an issue says closed, which can also mean merged."


def _add_pull_fields(item: Item, record: Json) -> None:
    base = _branch(record.get("base"))
    head = _branch(record.get("head"))
    repository = base.get("repo") or {}
    item.repo_id = repository.get("id")
    item.private = repository.get("private")
    item.default_branch = repository.get("default_branch")
    item.base = base.get("ref")
    owner_in_label = (head.get("label") or "").rpartition(":")[0]
    owner = owner_in_label or (head.get("user") or {}).get("login")
    item.head = head_name(head.get("ref"), owner, item.repo)
    item.head_sha = head.get("sha")
    if isinstance(record.get("mergeable"), bool):
        item.has_conflict = not record["mergeable"]
    item.additions = record.get("additions")
    item.deletions = record.get("deletions")
    if item.state == "merged":  # before that, the commit is only a trial merge
        item.merge_commit = record.get("merge_commit_sha")
        item.merged_by = login_of(record["merged_by"]) if "merged_by" in record else None
    if record.get("requested_reviewers") is not None:
        item.requested = [login_of(each) for each in record["requested_reviewers"]]
        item.requested += map(team_name, record.get("requested_teams") or ())


def _branch(value: Any) -> Json:
    if isinstance(value, str):  # a --jq filter picked the name
        return {"ref": value}
    return value or {}


def read_milestone(record: Json | str) -> Milestone:
    if isinstance(record, str):
        return Milestone(title=record)
    due = times.parse(record.get("due_on"))
    return Milestone(
        number=record.get("number"),
        title=record.get("title"),
        description=record.get("description") or None,
        state=record.get("state"),
        due_on=due[:10] if due else None,
        open_count=record.get("open_issues"),
        closed_count=record.get("closed_issues"),
        updated_at=times.parse(record.get("updated_at")),
    )


def read_changed_file(record: Json) -> ChangedFile:
    is_empty = record.get("sha") == _EMPTY_FILE and not record.get("deletions")
    return ChangedFile(
        path=record["filename"],
        additions=record.get("additions"),
        deletions=record.get("deletions"),
        previous_path=record.get("previous_filename"),
        status=record.get("status"),
        patch="" if is_empty else record.get("patch"),
    )
