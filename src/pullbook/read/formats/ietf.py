"""Reads the `archive.json` of an Internet-Draft's repository.

It has GraphQL's fields with their objects flattened, so each entry is put back into GraphQL's shape and
read as a node.
"""

from pullbook.model import formats, times
from pullbook.model.items import Item, Reading, Repository
from pullbook.read.formats.api_values import Json, read_label
from pullbook.read.formats.graphql.items import read_item

_MOST_NAMES = 5  # of labels, and of assignees: the tool asks for no second page


def is_archive(value: Json) -> bool:
    return "magic" in value and "repo" in value and ("issues" in value or "pulls" in value)


def entries(archive: Json) -> list[Json]:
    """The archive as many small ones, each with its labels or with one item."""
    header = {key: archive.get(key) for key in ("magic", "timestamp", "repo")}
    found = [header | {"labels": archive.get("labels")}]
    for key in ("issues", "pulls"):
        nodes = archive.get(key) or []
        for node in nodes if isinstance(nodes, list) else [nodes]:
            number = node.get("number") if isinstance(node, dict) else None
            found.append(header | {"number": number, "item": node, "is_pull": key == "pulls"})
    return found


def read_entry(entry: Json) -> Reading:
    captured_at = times.parse(entry["timestamp"])
    if "item" not in entry:
        labels = [read_label(label) for label in entry["labels"] or ()]
        return Reading(repositories=[Repository(entry["repo"], synced_at=captured_at, labels=labels)])
    item = _read_item(entry["item"])
    item.repo = item.repo or entry["repo"]
    item.type = "pull" if entry["is_pull"] else "issue"
    item.captured_at = captured_at
    return Reading([item])


def is_lone_pull(value: Json) -> bool:
    """One that was picked out of an archive, as by `jq .pulls`."""
    return isinstance(value.get("baseRepository"), str) and "number" in value


def read_lone_pull(node: Json) -> Reading:
    return Reading([_read_item(node)])


def _read_item(node: Json) -> Item:
    item = read_item(_as_graphql(node), formats.IETF_ARCHIVE)
    if "reviews" in item.holds:  # each has all its comments
        item.holds.append("review_comments")
    for name in ("labels", "assignees"):
        if len(getattr(item, name) or ()) == _MOST_NAMES:
            item.inferred[name] = f"The archive keeps only the first {_MOST_NAMES}, so there may be more."
    return item


def _as_graphql(flat: Json) -> Json:
    node = dict(flat)
    for key in ("baseRepository", "headRepository"):
        if name := flat.get(key):
            node[key] = {"nameWithOwner": name, "owner": {"login": name.partition("/")[0]}}
    if flat.get("comments") is not None:
        node["comments"] = _whole([_comment(comment) for comment in flat["comments"]])
    if flat.get("reviews") is not None:
        node["reviews"] = _whole([_review(review) for review in flat["reviews"]])
    return node


def _whole(nodes: list[Json]) -> Json:
    return {"nodes": nodes, "pageInfo": {"hasNextPage": False}}


def _comment(comment: Json) -> Json:
    is_edited = comment.get("updatedAt") not in (None, comment.get("createdAt"))
    return comment | {"includesCreatedEdit": is_edited}


def _review(review: Json) -> Json:
    """Its comments name neither their author nor their state, which are the review's."""
    shared = {key: review[key] for key in ("author", "authorAssociation", "state") if key in review}
    return review | {"comments": [shared | comment for comment in review.get("comments") or ()]}
