"""Reads the files that `pullbook fetch` writes: GitHub's GraphQL reply inside a versioned envelope.

`graphql` reads the reply, and the envelope adds when it was fetched and what failed. Users keep these files
for years, so every released version must stay readable.
"""

import json
import re

from pullbook.errors import Unreadable
from pullbook.model import addresses, formats, times
from pullbook.model.items import GITHUB, Attachment, Gap, Item, Milestone, Reading, Repository
from pullbook.read.formats.api_values import Json, read_label
from pullbook.read.formats.graphql import fields
from pullbook.read.formats.graphql.items import read_item, read_milestone
from pullbook.read.formats.releases import read_release

FORMAT = "pullbook fetch"
VERSION = 1
LASTING_ERRORS = ("FORBIDDEN", "NOT_FOUND")  # asking again with the same token changes nothing
_ERROR_WORDING = {
    "FORBIDDEN": "GitHub does not let the token read it",
    "NOT_FOUND": "GitHub cannot find it",
    "TIMEOUT": "GitHub gave up even on a small request",
    "STUCK": "GitHub's list does not advance",
}

# The part of an item that each field of the reply fills.
_GAP_KEYS = {
    "timelineItems": "events",
    "reviewThreads": "review_comments",
    "reviewRequests": "reviewers",
    "closingIssuesReferences": "closes",
    "reactionGroups": "reactions",
    "mergedBy": "merged_by",
    "mergeCommit": "merge_commit",
    "headRepositoryOwner": "head",
    "issueType": "issue_type",
}
# `fetch` keeps an event without these, where GitHub withholds them.
_EVENT_DETAILS = ("timelineItems.deployment", "timelineItems.source", "timelineItems.subject")


def describe_error(error_type: object) -> str:
    """Words for a kind of error. GitHub's own are never used, as they can name another organisation."""
    kind = str(error_type)
    if kind in _ERROR_WORDING:
        return _ERROR_WORDING[kind]
    is_named = re.fullmatch("[A-Z_]+", kind) and kind != "UNKNOWN"
    return f"GitHub answered with the error {kind}" if is_named else "GitHub answered with an error"


def matches(value: Json) -> bool:
    return value.get("format") == FORMAT


def read(value: Json) -> Reading:
    version = value.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Unreadable(
            f"it is in version {version} of the format of `pullbook fetch`, "
            f"and this pullbook reads version {VERSION}. Upgrade pullbook"
        )
    if version != VERSION:
        raise Unreadable(
            f'this file of `pullbook fetch` was changed: its "version" is {json.dumps(version)[:40]}, '
            f"not the number {VERSION}. Correct that, or delete it and fetch again"
        )
    if not isinstance(value.get("data"), dict):
        raise Unreadable("it is a file of `pullbook fetch` without its data. Delete it and fetch again")
    match value.get("kind"):
        case "item":
            return Reading([_item(value)])
        case "repository":
            return _repository(value)
        case _:
            return Reading()


def _item(envelope: Json) -> Item:
    node = envelope["data"]
    item = read_item(node, formats.FETCHED)
    item.captured_at = times.parse(envelope.get("captured_at"))
    item.gone = (envelope.get("gone") or {}).get("how")
    in_timeline = ("comments", "reviews", "commits") if item.type == "pull" else ("comments",)
    reached_its_end = "events" in item.holds
    if reached_its_end:  # fetch never filters the timeline, so what it lacks does not exist
        item.holds += [section for section in in_timeline if section not in item.holds]
    for error in envelope.get("errors") or ():
        if _costs_only_a_detail(error, node):
            continue
        key = _gap_key(error["field"])
        sections = (key, *in_timeline) if key == "events" and not reached_its_end else (key,)
        for section in sections:
            _add_gap(item, _gap_from(error, section))
    listed = {
        "commits": sum(event.kind == "committed" for event in item.timeline),
        "files": len(item.files or ()),
    }
    for section, count in listed.items():
        if section in item.holds and count < item.counts.get(section, 0):
            _add_gap(item, Gap(section, f"GitHub's API lists only {count:,} of the {item.counts[section]:,}"))
    return item


def _costs_only_a_detail(error: Json, node: Json) -> bool:
    entries = (node.get("timelineItems") or {}).get("nodes") or [None]
    return error["field"] in _EVENT_DETAILS and None not in entries


def _gap_from(error: Json, key: str) -> Gap:
    cause = describe_error(error.get("type"))
    if error.get("type") in LASTING_ERRORS:
        return Gap(key, cause, "run `pullbook fetch --full` with a token that may read it")
    return Gap(key, cause, "run `pullbook fetch` again: each run retries it")


def _gap_key(path: str) -> str:
    """The part of an item that an error at a path like `reviewThreads.comments` leaves incomplete."""
    # A team that the token cannot see costs only its name, not the timeline around it.
    field = "reviewRequests" if path.endswith("requestedReviewer") else path.partition(".")[0]
    return _GAP_KEYS.get(field, field or "events")


def _add_gap(item: Item, gap: Gap) -> None:
    item.holds = [section for section in item.holds if section != gap.key]
    item.gaps = [other for other in item.gaps if other.key != gap.key] + [gap]


def _repository(envelope: Json) -> Reading:
    node = envelope["data"]
    address = addresses.parse(node.get("url"))
    repository = Repository(
        name=node["nameWithOwner"],
        id=node.get("databaseId"),
        host=address.host if address else GITHUB,
        description=node.get("description") or None,
        private=node.get("isPrivate"),
        default_branch=(node.get("defaultBranchRef") or {}).get("name"),
        synced_at=times.parse(envelope.get("synced_at")),
        has_saved_items=bool(envelope.get("item_count")),
        labels=list(map(read_label, fields.nodes(node.get("labels")))),
        milestones=list(map(_milestone, fields.nodes(node.get("milestones")))),
        releases=list(filter(None, map(read_release, fields.nodes(node.get("releases"))))),
        has_all_releases="releases" in node,
        failed=sorted(map(int, envelope.get("failed") or ())),
        attachments=[
            Attachment(each["url"], each.get("file"), each.get("error"))
            for each in envelope.get("attachments") or ()
        ],
    )
    # These have no time, so the present name counts as newer, and their pages redirect to it.
    earlier_names = envelope.get("earlier_names") or ()
    earlier = [Repository(name, repository.id, repository.host) for name in earlier_names]
    reading = Reading(repositories=[repository, *earlier])
    if envelope.get("unfinished"):
        reading.warnings.append(
            f"the last fetch of {repository.name} did not finish, so items may be missing or out of date. "
            "Run `pullbook fetch` again"
        )
    return reading


def _milestone(node: Json) -> Milestone:
    milestone = read_milestone(node)
    # GitHub's page for a milestone counts issues and pull requests together.
    milestone.open_count = _total(node, "openIssues", "openPullRequests")
    milestone.closed_count = _total(node, "closedIssues", "closedPullRequests")
    return milestone


def _total(node: Json, *keys: str) -> int | None:
    if not all(node.get(key) for key in keys):
        return None
    return sum(node[key]["totalCount"] for key in keys)
