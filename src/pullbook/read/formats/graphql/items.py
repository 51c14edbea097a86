"""Takes a PullRequest or Issue node, with whatever fields its query asked for, and gives an item.

A field that was not asked for stays unknown. This also reads what stands between a pull request and its
merge: conflicts, checks and the review decision.
"""

from pullbook.model import addresses, times
from pullbook.model.addresses import Address
from pullbook.model.formats import Format
from pullbook.model.items import ChangedFile, Event, Item, ItemType, Milestone
from pullbook.model.timelines import in_time_order, interleave, join_timelines
from pullbook.read.formats.api_values import (
    Json,
    forget_uncounted_diff,
    head_name,
    is_private,
    issue_type,
    read_label,
    state_of,
    text_at,
    value_at,
)
from pullbook.read.formats.graphql import events, fields
from pullbook.read.formats.graphql.completeness import note_completeness
from pullbook.read.formats.review_threads import threads_of

# The fields that only one of the two types has.
PULL_FIELDS = {
    "baseRefName",
    "baseRef",
    "headRefName",
    "headRefOid",
    "mergedAt",
    "mergedBy",
    "mergeable",
    "isDraft",
    "reviews",
    "latestReviews",
    "reviewThreads",
    "reviewDecision",
    "commits",
    "files",
    "additions",
    "changedFiles",
    "mergeCommit",
    "mergeStateStatus",
    "statusCheckRollup",
}
ISSUE_FIELDS = {"stateReason", "isPinned", "issueType", "subIssues", "closedByPullRequestsReferences"}


_CONFLICTS = {"CONFLICTING": True, "MERGEABLE": False}  # UNKNOWN says nothing
# Not ACTION_REQUIRED: that is how a run waits for a maintainer's leave to start.
_FAILED = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "CANCELLED")
_NO_TIME = "0001-01-01T00:00:00Z"  # how gh writes a missing time


def read_item(node: Json, format: Format) -> Item:
    item = Item(
        format,
        title=node.get("title"),
        body=node.get("body", node.get("bodyText")),
        author=fields.account(node, "author"),
        association=text_at(node, "authorAssociation"),
        issue_type=issue_type(node, "issueType"),
        reactions=fields.reactions(node) or ({} if node.get("reactionGroups") is not None else None),
        created_at=times.parse(node.get("createdAt")),
        updated_at=times.parse(node.get("updatedAt")),
        merged_at=times.parse(node.get("mergedAt")),
        closed_at=times.parse(node.get("closedAt")),
    )
    _identify(item, node)
    _add_state(item, node)
    _add_sidebar_fields(item, node)
    _add_pull_fields(item, node)
    add_readiness(item, node)
    item.timeline = _timeline(item, node)
    note_completeness(item, node)
    forget_uncounted_diff(item)
    return item


def read_milestone(node: Json) -> Milestone:
    due = times.parse(node.get("dueOn"))
    return Milestone(
        number=node.get("number"),
        title=node.get("title"),
        description=node.get("description") or None,
        state=node["state"].lower() if node.get("state") else None,
        due_on=due[:10] if due else None,
        updated_at=times.parse(node.get("updatedAt")),
    )


def _own_address(node: Json) -> Address | None:
    """The item's URL, or failing that one of its comments', reviews' or commits'."""
    if address := _item_address(node):
        return address
    for key in ("comments", "reviews", "timelineItems"):
        for child in fields.nodes(node.get(key)):
            address = _item_address(child)
            if address and address.anchor:
                return address
    for entry in fields.nodes(node.get("commits")):
        commit = entry.get("commit") or entry
        for holder in (entry, commit, *fields.nodes(commit.get("checkSuites"))):
            if address := addresses.parse(holder.get("url")):
                return address
    return None


def _item_address(node: Json) -> Address | None:
    address = addresses.parse(node.get("url") or node.get("permalink"))
    return address if address and address.number else None


def _identify(item: Item, node: Json) -> None:
    repository = node.get("repository") or node.get("baseRepository") or {}
    if address := _own_address(node):
        item.host = address.host
        item.repo = address.repo
        item.number = address.number
        item.type = address.type
    item.number = node.get("number") or item.number
    item.repo = item.repo or fields.repository_name(repository)
    if not item.repo and node.get("isCrossRepository") is False:
        head = {"owner": node.get("headRepositoryOwner"), **(node.get("headRepository") or {})}
        item.repo = fields.repository_name(head)
    item.repo_id = repository.get("databaseId") or fields.repository_id(node)
    item.private = repository.get("isPrivate")
    item.default_branch = (repository.get("defaultBranchRef") or {}).get("name")
    item.type = item.type or _type(node)


def _type(node: Json) -> ItemType | None:
    node_id = str(node.get("id"))
    if node.get("__typename") == "PullRequest" or node_id.startswith("PR_") or node.get("isPullRequest"):
        return "pull"
    if node.get("__typename") == "Issue" or node_id.startswith("I_") or node.keys() & ISSUE_FIELDS:
        return "issue"
    if node.keys() & PULL_FIELDS or str(node.get("state")).lower() == "merged":
        return "pull"
    return None


def _add_state(item: Item, node: Json) -> None:
    if node.get("state"):
        stated = node["state"]
    elif node.get("closed") or item.closed_at:
        stated = "closed"
    elif "closed" in node or "closedAt" in node:
        stated = "open"
    else:
        stated = None
    item.draft = node.get("isDraft")
    item.state = state_of(stated, item.merged_at or node.get("merged"), item.draft)
    would_show_a_merge = node.get("state") or "mergedAt" in node
    if item.state == "closed" and item.type == "pull" and not would_show_a_merge:
        item.inferred["state"] = "The dump says closed, which can also mean merged."


def _add_sidebar_fields(item: Item, node: Json) -> None:
    if fields.is_listed(node.get("labels")):
        item.labels = [read_label(label) for label in fields.nodes(node["labels"])]
    for key in ("assignees", "assignedActors"):  # the second has bots too
        if fields.is_listed(node.get(key)):
            item.assignees = fields.logins(node[key])
    item.participants = fields.logins(node.get("participants")) or None
    if "milestone" in node:
        item.milestone = read_milestone(node["milestone"]) if node["milestone"] else None
        item.holds.append("milestone")
    if fields.is_listed(node.get("reviewRequests")):
        requests = fields.nodes(node["reviewRequests"])
        asked = (fields.reviewer(request.get("requestedReviewer", request)) for request in requests)
        item.requested = list(filter(None, asked))
    if fields.is_listed(node.get("closingIssuesReferences")):
        issues = fields.nodes(node["closingIssuesReferences"])
        item.closes = [ref for issue in issues if (ref := fields.reference(issue, _home_of(issue, item)))]


def _home_of(issue: Json, item: Item) -> str | None:
    """An issue that names no repository is in the item's, unless only one of the two is private."""
    return None if is_private(issue.get("repository")) and not item.private else item.repo


def _add_pull_fields(item: Item, node: Json) -> None:
    item.base = node.get("baseRefName") or (node.get("baseRef") or {}).get("name")
    branch = node.get("headRefName") or (node.get("headRef") or {}).get("name")
    owner = node.get("headRepositoryOwner") or (node.get("headRepository") or {}).get("owner") or {}
    item.head = head_name(branch, owner.get("login"), item.repo)
    item.head_sha = node.get("headRefOid")
    item.additions = node.get("additions")
    item.deletions = node.get("deletions")
    if item.state == "merged":
        item.merged_by = fields.account(node, "mergedBy")
        item.merge_commit = fields.oid(node.get("mergeCommit"))
    if fields.is_listed(node.get("files")):
        item.files = [
            ChangedFile(changed["path"], changed.get("additions"), changed.get("deletions"))
            for changed in fields.nodes(node["files"])
        ]


def _timeline(item: Item, node: Json) -> list[Event]:
    """The query's timeline gives the order, and its separate lists of comments and so on give the details."""
    entries = fields.nodes(node.get("timelineItems") or node.get("timeline"))
    ordered = [event for entry in entries for event in events.timeline_events(entry, item)]
    written = _reviews(node)
    written += map(events.comment, fields.nodes(node.get("comments")))
    written += _threads(node, entries)
    commits = [events.commit(entry) for entry in fields.nodes(node.get("commits"))]
    listed = interleave(commits, in_time_order(written))
    timeline = join_timelines(ordered, listed, prefer_other=True)
    if item.type == "issue" and (anchor := fields.anchor("issue-", node)):
        timeline.insert(0, Event("opened", anchor, item.author, item.created_at))
    return timeline


def _reviews(node: Json) -> list[Event]:
    reviews = [events.review(review) for review in fields.nodes(node.get("reviews"))]
    latest = [events.review(review) for review in fields.nodes(node.get("latestReviews"))]
    return join_timelines(reviews, in_time_order(latest))


def _threads(node: Json, timeline_entries: list[Json]) -> list[Event]:
    """The threads that the query asked for, or else those that the comments of its reviews make up."""
    asked_for = map(events.thread, fields.nodes(node.get("reviewThreads")))
    if threads := [thread for thread in asked_for if thread]:
        return threads
    reviews = fields.nodes(node.get("reviews"))
    if not reviews:
        reviews = [entry for entry in timeline_entries if entry.get("__typename") == "PullRequestReview"]
    inline: list[Event] = []
    for review in reviews:
        inline += events.review_comments(review.get("comments"), fields.anchor("pullrequestreview-", review))
    return threads_of(inline)


def add_readiness(item: Item, node: Json) -> None:
    item.has_conflict = _CONFLICTS.get(text_at(node, "mergeable") or "")
    if node.get("mergeStateStatus") == "DIRTY":
        item.has_conflict = True
    item.review_decision = text_at(node, "reviewDecision") or None
    item.checks_failed = _checks_failed(node.get("statusCheckRollup", _rollup_of_head(node)))


def _rollup_of_head(node: Json) -> object:
    """A query can ask a commit for its checks, instead of the pull request."""
    entries = fields.nodes(node.get("commits"))
    if not entries:
        return None
    commit = entries[-1].get("commit") or {}
    if commit.get("oid") and node.get("headRefOid"):
        is_head = commit["oid"] == node["headRefOid"]
    else:
        is_head = not value_at(node, "commits.pageInfo.hasNextPage")
    return commit.get("statusCheckRollup") if is_head else None


def _checks_failed(rollup: object) -> bool | None:
    """GraphQL has one state for all checks, and gh a list of them."""
    if state := text_at(rollup, "state"):
        return state in _FAILED
    checks = rollup.get("contexts") if isinstance(rollup, dict) else rollup
    if not fields.is_listed(checks):
        return None
    # A check run ends in a conclusion, and a commit status has a state.
    return any(text_at(check, "conclusion", "state") in _FAILED for check in _last_runs(fields.nodes(checks)))


def _last_runs(checks: list[Json]) -> list[Json]:
    """A check that ran again is listed once for each run."""
    last = {}
    for position, check in enumerate(sorted(checks, key=_start_order)):
        name = text_at(check, "name", "context") or position
        last[text_at(check, "workflowName", "checkSuite.workflowRun.workflow.name"), name] = check
    return list(last.values())


def _start_order(check: Json) -> tuple[bool, str]:
    """A run that has not started is the latest."""
    started = text_at(check, "startedAt", "createdAt") or _NO_TIME
    return started == _NO_TIME, started
