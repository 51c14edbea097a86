"""A PullRequest or Issue node with whatever fields its query asked for."""

from collections.abc import Iterator

from pullbook.model import addresses, times
from pullbook.model.addresses import Address
from pullbook.model.formats import Format
from pullbook.model.items import ChangedFile, Event, Gap, Item, ItemType, Label, Milestone, Ref
from pullbook.model.weaving import in_time_order, interleave, weave
from pullbook.read.graphql import events, fields, ids
from pullbook.read.threads import threads_of
from pullbook.read.vocabulary import Json, head_name, state_of

PULL_FIELDS = {"baseRefName", "baseRef", "headRefName", "headRefOid", "mergedAt", "mergedBy", "mergeable"}
PULL_FIELDS |= {"isDraft", "reviews", "latestReviews", "reviewThreads", "reviewDecision", "commits", "files"}
PULL_FIELDS |= {"additions", "changedFiles", "mergeCommit", "mergeStateStatus", "statusCheckRollup"}
ISSUE_FIELDS = {"stateReason", "isPinned", "issueType", "subIssues", "closedByPullRequestsReferences"}

_CONNECTIONS = {"comments": "comments", "reviews": "reviews", "commits": "commits", "files": "files"}
_CONNECTIONS |= {"review_comments": "reviewThreads", "events": "timelineItems"}
_TYPE_NAMES = {"comments": "IssueComment", "reviews": "PullRequestReview", "commits": "PullRequestCommit"}
_PAGE_SIZE = 100
_MOST_COMMITS = 250


def read_item(node: Json, format: Format) -> Item:
    item = Item(format, title=node.get("title"), body=node.get("body", node.get("bodyText")))
    _identify(item, node)
    item.author, item.reactions = fields.account(node, "author"), fields.reactions(node)
    for name in ("created", "updated", "merged", "closed"):
        setattr(item, f"{name}_at", times.parse(node.get(f"{name}At")))
    stated = node.get("state") or ("closed" if node.get("closed") or item.closed_at else None)
    stated = stated or ("open" if "closed" in node or "closedAt" in node else None)
    item.state = state_of(stated, item.merged_at or node.get("merged"), node.get("isDraft"))
    item.draft = node.get("isDraft")
    if item.state == "closed" and item.type == "pull" and not node.get("state") and "mergedAt" not in node:
        item.inferred["state"] = "The dump says closed, which can also mean merged."
    if fields.is_listed(node.get("labels")):
        item.labels = [read_label(each) for each in fields.nodes(node["labels"])]
    if fields.is_listed(node.get("assignees")):
        item.assignees = list(filter(None, map(fields.login, fields.nodes(node["assignees"]))))
    item.participants = list(filter(None, map(fields.login, fields.nodes(node.get("participants"))))) or None
    if "milestone" in node:
        item.milestone = read_milestone(node["milestone"]) if node["milestone"] else None
        item.holds.append("milestone")
    _add_pull_fields(item, node)
    item.timeline = _timeline(item, node)
    _check_lists(item, node)
    return item


def read_label(node: Json | str) -> Label:
    if isinstance(node, str):
        return Label(node)
    return Label(node["name"], node.get("color"), node.get("description") or None)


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


def _own_addresses(node: Json) -> Iterator[Address]:
    """The item's URL, or failing that those of its comments, reviews and commits."""
    children = [
        each for key in ("comments", "reviews", "timelineItems") for each in fields.nodes(node.get(key))
    ]
    for each in (node, *children):
        address = addresses.parse(each.get("url") or each.get("permalink"))
        if address and address.number and (each is node or address.anchor):
            yield address
    for each in fields.nodes(node.get("commits")):
        commit = each.get("commit") or each
        for holder in (each, commit, *fields.nodes(commit.get("checkSuites"))):
            if address := addresses.parse(holder.get("url")):
                yield address


def _identify(item: Item, node: Json) -> None:
    repository = node.get("repository") or node.get("baseRepository") or {}
    if address := next(_own_addresses(node), None):
        item.host, item.repo, item.number, item.type = (
            address.host,
            address.repo,
            address.number,
            address.type,
        )
    item.number = node.get("number") or item.number
    item.repo = item.repo or fields.repository_name(repository)
    if not item.repo and node.get("isCrossRepository") is False:
        head = {"owner": node.get("headRepositoryOwner"), **(node.get("headRepository") or {})}
        item.repo = fields.repository_name(head)
    item.repo_id = repository.get("databaseId") or ids.repository_id(node)
    item.private = repository.get("isPrivate")
    item.default_branch = (repository.get("defaultBranchRef") or {}).get("name")
    item.type = item.type or _type(node)


def _type(node: Json) -> ItemType | None:
    node_id = str(node.get("id"))
    if node.get("__typename") == "PullRequest" or node_id.startswith("PR_") or node.get("isPullRequest"):
        return "pull"
    if node.get("__typename") == "Issue" or node_id.startswith("I_") or node.keys() & ISSUE_FIELDS:
        return "issue"
    return "pull" if node.keys() & PULL_FIELDS or str(node.get("state")).lower() == "merged" else None


def _add_pull_fields(item: Item, node: Json) -> None:
    item.base = node.get("baseRefName") or (node.get("baseRef") or {}).get("name")
    branch = node.get("headRefName") or (node.get("headRef") or {}).get("name")
    owner = node.get("headRepositoryOwner") or (node.get("headRepository") or {}).get("owner") or {}
    item.head, item.head_sha = head_name(branch, owner.get("login"), item.repo), node.get("headRefOid")
    item.additions, item.deletions = node.get("additions"), node.get("deletions")
    if item.state == "merged":
        item.merged_by, item.merge_commit = (
            fields.account(node, "mergedBy"),
            fields.oid(node.get("mergeCommit")),
        )
    if fields.is_listed(node.get("reviewRequests")):
        asked = (each.get("requestedReviewer", each) for each in fields.nodes(node["reviewRequests"]))
        item.requested = list(filter(None, (fields.login(each) for each in asked if each)))
    if fields.is_listed(node.get("closingIssuesReferences")):
        closes = (fields.reference(each, item.repo) for each in fields.nodes(node["closingIssuesReferences"]))
        item.closes = list(filter(None, closes))
    if fields.is_listed(node.get("files")):
        files = fields.nodes(node["files"])
        item.files = [
            ChangedFile(each["path"], each.get("additions"), each.get("deletions")) for each in files
        ]


def _timeline(item: Item, node: Json) -> list[Event]:
    whole = fields.nodes(node.get("timelineItems") or node.get("timeline"))
    ordered = [event for each in whole for event in events.timeline_events(each)]
    reviews = [events.review(each) for each in fields.nodes(node.get("reviews"))]
    latest = [events.review(each) for each in fields.nodes(node.get("latestReviews"))]
    listed = weave(reviews, in_time_order(latest)) + list(
        map(events.comment, fields.nodes(node.get("comments")))
    )
    threads = list(filter(None, map(events.thread, fields.nodes(node.get("reviewThreads")))))
    if not threads:
        holders = fields.nodes(node.get("reviews")) or [
            e for e in whole if e.get("__typename") == "PullRequestReview"
        ]
        inline = [(each.get("comments"), ids.anchor("pullrequestreview-", each)) for each in holders]
        threads = threads_of([comment for pair in inline for comment in events.review_comments(*pair)])
    commits = list(map(events.commit, fields.nodes(node.get("commits"))))
    timeline = weave(ordered, interleave(commits, in_time_order(listed + threads)), prefer_other=True)
    for event in timeline:
        # A link has two ends, and the query may have named either first.
        if event.ref and (event.ref.repo, event.ref.number) == (item.repo, item.number):
            event.ref = _other_end(whole, event)
    if item.type == "issue" and (anchor := ids.anchor("issue-", node)):
        timeline.insert(0, Event("opened", anchor, item.author, item.created_at))
    return timeline


def _other_end(whole: list[Json], event: Event) -> Ref | None:
    sources = (
        each.get("source") for each in whole if event.anchor and ids.anchor("event-", each) == event.anchor
    )
    return next((ref for ref in map(fields.reference, sources) if ref != event.ref), None)


def _check_lists(item: Item, node: Json) -> None:
    for section, key in _CONNECTIONS.items():
        connection = node.get(key)
        total = connection.get("totalCount") if isinstance(connection, dict) else None
        if section in ("comments", "commits", "files") and total is not None:
            item.counts[section] = total
        if connection is None or not fields.is_listed(connection):
            continue
        if reason := _why_short(section, connection, total):
            item.gaps.append(Gap(section, reason))
        else:
            item.holds.append(section)
    if type(node.get("changedFiles")) is int:
        item.counts["files"] = node["changedFiles"]
    if type(node.get("commentsCount")) is int:
        item.counts["comments"] = node["commentsCount"]
    # A query can filter the timeline by type, so only one that shows a type is known to cover it.
    shown = {each.get("__typename") for each in fields.nodes(node.get("timelineItems"))}
    for section, type_name in _TYPE_NAMES.items():
        if "events" in item.holds and section not in item.holds and type_name in shown:
            item.holds.append(section)
            item.gaps = [gap for gap in item.gaps if gap.key != section]
    if "events" in item.holds and item.format.may_filter_events and _is_filtered(item, shown):
        item.holds.remove("events")
        item.gaps.append(Gap("events", "the query asked for some types of event only"))


def _is_filtered(item: Item, shown: set[str | None]) -> bool:
    """Whether an event that must have happened is missing."""
    ending = {"merged": "MergedEvent", "closed": "ClosedEvent"}.get(item.state)
    return bool(ending and ending not in shown) or bool(item.labels and "LabeledEvent" not in shown)


def _why_short(section: str, connection: Json | list[Json], total: int | None) -> str | None:
    entries = fields.nodes(connection)
    if isinstance(connection, list):
        return "gh lists at most 100, and it listed 100" if len(entries) == _PAGE_SIZE else None
    if fields.is_cut(connection) or (section != "events" and total is not None and total > len(entries)):
        return "the query's list has more pages"
    if section == "review_comments" and any(fields.is_cut(each.get("comments")) for each in entries):
        return "a thread has more pages of comments"
    is_open_ended = total is None and "pageInfo" not in connection
    if is_open_ended and len(entries) in (_PAGE_SIZE, _MOST_COMMITS):
        return f"the query's list stops at {len(entries)}, the most that one page holds"
    return None
