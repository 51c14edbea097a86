"""REST's pull requests, issues, labels and milestones."""

from typing import Any

from pullbook.model import addresses, times
from pullbook.model.formats import Format
from pullbook.model.items import ChangedFile, Event, Item, Label, Milestone
from pullbook.read.rest_events import account, reactions, team_name
from pullbook.read.vocabulary import Json, head_name, state_of

_COUNTS = {"comments": "comments", "review_comments": "review_comments", "commits": "commits"}
_COUNTS["files"] = "changed_files"


def item(record: Json, format: Format, omits_nulls: bool = False) -> Item:
    """`omits_nulls`: a missing key then means "none" rather than "not asked for"."""
    found = Item(format, number=record.get("number"), title=record.get("title"), reactions=reactions(record))
    address = addresses.parse(record.get("html_url")) or addresses.parse(record.get("url"))
    if address:
        found.host, found.repo, found.type = address.host, address.repo, address.type
        found.number = found.number or address.number
    as_issue = record.get("pull_request")
    if as_issue or "head" in record or "merged_at" in record:
        found.type = "pull"
    if omits_nulls or "body" in record:
        found.body = record.get("body") or ""
    if omits_nulls or "user" in record:
        found.author = account(record.get("user"))
    if omits_nulls or "milestone" in record:
        found.milestone = milestone(record["milestone"]) if record.get("milestone") else None
        found.holds.append("milestone")
    if record.get("labels") is not None:
        found.labels = [label(each) for each in record["labels"]]
    if "assignees" in record or "assignee" in record:
        found.assignees = [
            account(each) for each in record.get("assignees") or [record.get("assignee")] if each
        ]
    for name in ("created_at", "updated_at", "closed_at", "merged_at"):
        setattr(found, name, times.parse(record.get(name) or (as_issue or {}).get(name)))
    found.state = state_of(record.get("state"), found.merged_at or record.get("merged"), record.get("draft"))
    found.draft = record.get("draft")
    if as_issue and found.state == "closed" and "merged_at" not in as_issue:
        found.inferred["state"] = "Its record as an issue says closed, which can also mean merged."
    found.counts = {section: record[key] for section, key in _COUNTS.items() if type(record.get(key)) is int}
    if "head" in record or "base" in record:
        _add_branches(found, record)
    elif isinstance(record.get("id"), int):  # only an issue's own id is the description's anchor
        found.timeline.append(Event("opened", f"issue-{record['id']}", found.author, found.created_at))
    return found


def _add_branches(found: Item, record: Json) -> None:
    base, head = (_branch(record.get(side)) for side in ("base", "head"))
    repository = base.get("repo") or {}
    found.repo_id, found.private = repository.get("id"), repository.get("private")
    found.default_branch = repository.get("default_branch")
    owner = (head.get("label") or "").rpartition(":")[0] or (head.get("user") or {}).get("login")
    found.base, found.head = base.get("ref"), head_name(head.get("ref"), owner, found.repo)
    found.head_sha = head.get("sha")
    found.additions, found.deletions = record.get("additions"), record.get("deletions")
    if found.state == "merged":  # before that, the commit is only a trial merge
        found.merge_commit = record.get("merge_commit_sha")
        found.merged_by = account(record["merged_by"]) if "merged_by" in record else None
    if record.get("requested_reviewers") is not None:
        found.requested = [account(each) for each in record["requested_reviewers"]]
        found.requested += map(team_name, record.get("requested_teams") or ())


def _branch(value: Any) -> Json:
    return {"ref": value} if isinstance(value, str) else value or {}


def label(record: Json | str) -> Label:
    if isinstance(record, str):
        return Label(record)
    return Label(record["name"], record.get("color"), record.get("description") or None)


def milestone(record: Json | str) -> Milestone:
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


def changed_file(record: Json) -> ChangedFile:
    return ChangedFile(record["filename"], record.get("additions"), record.get("deletions"))
