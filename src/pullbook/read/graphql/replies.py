"""Finds the items in replies of any shape, and joins the pages of one."""

from collections.abc import Iterator
from typing import Any

from pullbook.model import addresses, formats
from pullbook.model.items import Reading
from pullbook.read.graphql import fields
from pullbook.read.graphql.items import ISSUE_FIELDS, PULL_FIELDS, read_item
from pullbook.read.vocabulary import Json

_TYPES_BY_KEY = {
    "pullRequest": "PullRequest",
    "pullRequests": "PullRequest",
    "issue": "Issue",
    "issues": "Issue",
}
_TYPES_BY_KEY |= {"milestone": "Milestone", "milestones": "Milestone", "discussions": "Discussion"}
_TYPES_BY_KEY |= {"discussion": "Discussion", "projectV2": "Project", "projectsV2": "Project"}
_SHARED_FIELDS = {"title", "state", "author", "body", "createdAt", "closedAt", "labels", "comments", "url"}
_SHARED_FIELDS |= {"assignees", "milestone", "updatedAt", "timelineItems"}


def is_reply(value: Json) -> bool:
    data = value.get("data")
    roots = ("repository", "search", "node", "nodes", "viewer", "user", "organization", "resource")
    if not isinstance(data, dict):
        return False
    return any(key in data for key in roots) or next(_find(data, None, {}), None) is not None


def is_node(value: Json) -> bool:
    if "__typename" in value:
        return value["__typename"] in ("PullRequest", "Issue")
    if "dueOn" in value or "schema" in value:
        return False
    if address := addresses.parse(value.get("url")):
        return bool(address.number) and not address.anchor
    known = value.keys() & (_SHARED_FIELDS | PULL_FIELDS | ISSUE_FIELDS)
    if type(value.get("number")) is int:
        return bool(known) or len(value) == 1
    conversation = fields.nodes(value.get("comments")) or fields.nodes(value.get("reviews"))
    is_gh_conversation = (
        bool(conversation) and isinstance(conversation[0], dict) and "author" in conversation[0]
    )
    is_camel_case = any(not key.islower() for key in known)
    return is_gh_conversation or (is_camel_case and len(known) == len(value)) or {"title", "state"} <= known


def read_nodes(values: list[Json]) -> Reading:
    """Bare nodes are gh's output, unless they still have connections: then --jq took them from a reply."""
    is_plain = not any(
        isinstance(each, dict) and "nodes" in each for node in values for each in node.values()
    )
    return Reading([read_item(node, formats.GH if is_plain else formats.GRAPHQL) for node in values])


def read_replies(values: list[Json]) -> Reading:
    joined: list[Json] = []
    for node in (node for value in values for node in _find(value["data"], None, {})):
        if joined and _continues(joined[-1], node):
            _append_page(joined[-1], node)
        else:
            joined.append(node)
    reading = Reading([read_item(node, formats.GRAPHQL) for node in joined])
    errors = [str(error.get("message")) for value in values for error in value.get("errors") or ()]
    if errors:
        reading.warnings.append(f"GitHub answered with an error: {errors[0][:200]} Run the query again")
    elif not joined:
        reading.warnings.append(
            "this GraphQL reply has no pull request or issue. Ask for their number and url"
        )
    if any(map(fields.is_cut, _item_lists(values[-1]["data"]))):
        reading.warnings.append("its list of items has more pages. Add --paginate to the gh api command")
    return reading


def _item_lists(data: Json) -> list[Any]:
    repository = data.get("repository") or {}
    pages = [repository.get("pullRequests"), repository.get("issues"), data.get("search")]
    return [{"pageInfo": {"hasNextPage": (p.get("pageInfo") or {}).get("hasNextPage")}} for p in pages if p]


def _find(value: Any, type_name: str | None, repository: Json) -> Iterator[Json]:
    if isinstance(value, list):
        for each in value:
            yield from _find(each, type_name, repository)
    elif isinstance(value, dict):
        is_connection = value.keys() & {"nodes", "edges", "node", "pageInfo", "totalCount"}
        if type_name in ("PullRequest", "Issue") and not is_connection:
            yield {"__typename": type_name, "repository": repository, **value}
        elif type_name is None and is_node(value):
            yield {"repository": repository, **value}
        else:
            home = value if fields.repository_name(value) and type_name is None else repository
            for key, child in value.items():
                inherited = type_name if key in ("nodes", "edges", "node") else None
                yield from _find(child, _TYPES_BY_KEY.get(key, inherited), home)


def _continues(earlier: Json, node: Json) -> bool:
    is_same = all(earlier.get(key) == node[key] for key in ("number", "url", "id") if key in node)
    return is_same and any(fields.is_cut(earlier.get(key)) for key in node)


def _append_page(earlier: Json, node: Json) -> None:
    for key, page in node.items():
        if fields.is_cut(earlier.get(key)) and fields.is_listed(page):
            known = fields.nodes(earlier[key])
            if fields.nodes(page) != known:
                more = (page.get("pageInfo") or {}).get("hasNextPage")
                earlier[key] = {
                    **page,
                    "nodes": known + fields.nodes(page),
                    "pageInfo": {"hasNextPage": more},
                }
        else:
            earlier.setdefault(key, page)
