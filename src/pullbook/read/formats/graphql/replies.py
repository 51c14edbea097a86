"""Takes GraphQL replies or the output of `gh --json`, and gives the items in them.

A reply has the shape of its query, so items are looked for at any depth, and the pages of one are joined.
"""

import re
from collections.abc import Iterator
from typing import Any

from pullbook.model import addresses, formats
from pullbook.model.items import Reading
from pullbook.read.formats import releases
from pullbook.read.formats.api_values import Json, text_at, value_at
from pullbook.read.formats.graphql import fields
from pullbook.read.formats.graphql.items import ISSUE_FIELDS, PULL_FIELDS, read_item
from pullbook.read.formats.other_records import is_discussion

# The type of what is found under a key. The other types are listed because they look much like items.
_TYPES_BY_KEY = {
    "pullRequest": "PullRequest",
    "pullRequests": "PullRequest",
    "issue": "Issue",
    "issues": "Issue",
    "milestone": "Milestone",
    "milestones": "Milestone",
    "discussion": "Discussion",
    "discussions": "Discussion",
    "projectV2": "Project",
    "projectsV2": "Project",
}
_ROOT_FIELDS = ("repository", "search", "node", "nodes", "viewer", "user", "organization", "resource")
_SHARED_FIELDS = {
    "title",
    "state",
    "author",
    "body",
    "createdAt",
    "closedAt",
    "labels",
    "comments",
    "url",
    "assignees",
    "milestone",
    "updatedAt",
    "timelineItems",
}


def is_reply(value: Json) -> bool:
    data = value.get("data")
    if not isinstance(data, dict):
        return False
    return any(key in data for key in _ROOT_FIELDS) or any(_find_items(data, None, {}))


def is_node(value: Json) -> bool:
    """Whether the object is a pull request or issue with GraphQL's field names."""
    if "__typename" in value:
        return value["__typename"] in ("PullRequest", "Issue")
    if "dueOn" in value or "schema" in value:  # a milestone, or a record of pullbook's own export
        return False
    if is_discussion(value):
        return False
    if address := addresses.parse(value.get("url")):
        return bool(address.number) and not address.anchor
    known = value.keys() & (_SHARED_FIELDS | PULL_FIELDS | ISSUE_FIELDS)
    if type(value.get("number")) is int:
        return bool(known) or len(value) == 1
    if _has_gh_conversation(value) or {"title", "state"} <= known:
        return True
    is_camel_case = any(not key.islower() for key in known)
    return is_camel_case and len(known) == len(value)


def _has_gh_conversation(value: Json) -> bool:
    written = fields.nodes(value.get("comments")) or fields.nodes(value.get("reviews"))
    return bool(written) and isinstance(written[0], dict) and "author" in written[0]


def read_nodes(values: list[Json]) -> Reading:
    """Bare nodes are gh's output, unless they still have connections: then --jq took them from a reply."""
    format = formats.GRAPHQL if any(map(_has_connection, values)) else formats.GH
    return Reading([read_item(node, format) for node in values])


def _has_connection(node: Json) -> bool:
    return any(isinstance(value, dict) and "nodes" in value for value in node.values())


def read_replies(replies: list[Json]) -> Reading:
    nodes = _joined_items(replies)
    reading = Reading([read_item(node, formats.GRAPHQL) for node in nodes])
    of_releases = [each for reply in replies for each in releases.in_reply(reply["data"])]
    for each in of_releases:
        reading.repositories += each.repositories
        reading.passed_over += each.passed_over
    errors = [kind_of_error(error) for reply in replies for error in reply.get("errors") or ()]
    if errors:
        reading.warnings.append(f"GitHub answered with an error ({errors[0]}). Run the query again")
    elif not nodes and not of_releases:
        reading.warnings.append(
            "this GraphQL reply has no pull request or issue. Ask for their number and url"
        )
    if _has_more_items(replies[-1]["data"]):
        reading.warnings.append("its list of items has more pages. Add --paginate to the gh api command")
    return reading


def kind_of_error(error: Json) -> str:
    """Such as FORBIDDEN. Never its message, which can name another organisation."""
    kind = text_at(error, "type", "extensions.code") or ""
    return kind if re.fullmatch(r"\w{1,60}", kind) else "see its message in the file"


def _joined_items(replies: list[Json]) -> list[Json]:
    """One node for each item, even if its lists go on over several replies."""
    joined: list[Json] = []
    for reply in replies:
        for node in _find_items(reply["data"], None, {}):
            if joined and _continues(joined[-1], node):
                _append_page(joined[-1], node)
            else:
                joined.append(node)
    return joined


def _has_more_items(data: Json) -> bool:
    repository = data.get("repository") or {}
    connections = (repository.get("pullRequests"), repository.get("issues"), data.get("search"))
    return any(value_at(connection, "pageInfo.hasNextPage") for connection in connections)


def _find_items(value: Any, type_name: str | None, repository: Json) -> Iterator[Json]:
    """Every item in the value. `type_name` and `repository` are what the enclosing objects say about it."""
    if isinstance(value, list):
        for each in value:
            yield from _find_items(each, type_name, repository)
    elif isinstance(value, dict):
        is_connection = value.keys() & {"nodes", "edges", "node", "pageInfo", "totalCount"}
        if type_name in ("PullRequest", "Issue") and not is_connection:
            yield {"__typename": type_name, "repository": repository, **value}
        elif type_name is None and is_node(value):
            yield {"repository": repository, **value}
        else:
            if type_name is None and fields.repository_name(value):
                repository = value
            for key, child in value.items():
                inherited = type_name if key in ("nodes", "edges", "node") else None
                yield from _find_items(child, _TYPES_BY_KEY.get(key, inherited), repository)


def _continues(earlier: Json, node: Json) -> bool:
    """Whether the node is the same item again, with the next page of one of its lists."""
    is_same = all(earlier.get(key) == node[key] for key in ("number", "url", "id") if key in node)
    return is_same and any(fields.is_cut(earlier.get(key)) for key in node)


def _append_page(earlier: Json, node: Json) -> None:
    for key, value in node.items():
        if not (fields.is_cut(earlier.get(key)) and fields.is_listed(value)):
            earlier.setdefault(key, value)
            continue
        known = fields.nodes(earlier[key])
        added = fields.nodes(value)
        if added != known:  # a list that is not being paged repeats its first page
            has_more = value_at(value, "pageInfo.hasNextPage")
            earlier[key] = {**value, "nodes": known + added, "pageInfo": {"hasNextPage": has_more}}
