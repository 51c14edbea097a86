"""Takes the ids of pull requests or issues, and gets each whole: every list to its end, and all reactions.

What only the token's owner may see is taken out, since dumps get committed and published.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from pullbook.console import Console
from pullbook.fetch import queries
from pullbook.fetch.client import Client, MissingScope
from pullbook.fetch.paging import (
    LARGEST_PAGE,
    NodeResult,
    Pace,
    batches,
    cursor_after,
    has_error,
    insist,
    page_through,
)
from pullbook.fetch.readiness import ReadinessFetcher
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.graphql import fields

_ITEMS_IN_A_BATCH = 25
# What to do without when an item fails whole, the smallest loss first.
_FALLBACKS = (("files",), ("timelineItems",), ("files", "timelineItems"))


_REFERENCES = ("CrossReferencedEvent", "ReferencedEvent")


class FetchedItem(NamedTuple):
    id: str
    node: Json | None
    errors: list[Json]  # each with the keys of a _StoredError


class _StoredError(NamedTuple):
    field: str  # like "reviewThreads.comments"; empty for the whole item
    type: str
    message: str


class _Reactable(NamedTuple):
    node: Json
    item_errors: list[Json]  # of the item that it is in


class ItemFetcher:
    def __init__(self, client: Client, console: Console) -> None:
        self._client = client
        self._console = console
        schema = insist(client, queries.SCHEMA, {}).data | insist(client, queries.ITEM_FIELDS, {}).data
        self._queries = queries.ItemQueries(schema)
        self._pace = Pace(_ITEMS_IN_A_BATCH, has_nested_lists=True)
        self.readiness = ReadinessFetcher(client, console, self._queries.pull_fields)

    def fetch(self, node_type: str, ids: list[str]) -> Iterator[FetchedItem]:
        """Fetches items of one GraphQL type. If the token lacks a scope, it goes on without that part."""
        query = partial(self._queries.items, node_type)
        done = 0
        while done < len(ids):
            try:
                for batch in batches(self._client, query, ids[done:], self._pace):
                    items = self._complete(node_type, batch)
                    if any(map(_is_refused_association, items)) and self._queries.give_up_associations():
                        self._console.info(
                            "Going on without authors' associations: the token may not read them."
                        )
                        break  # they cannot be null, so GitHub left out whatever has one
                    yield from items
                    done += len(batch)
            except MissingScope as error:
                dropped = self._queries.ask_for_less(error.needed)
                if not dropped:
                    raise
                self._console.warn(f"Going on without {dropped}. {error}")

    def _complete(self, node_type: str, batch: list[NodeResult]) -> list[FetchedItem]:
        batch = [self._with_whole_lists(node_type, item) for item in batch]
        for item in batch:
            if item.node:
                remove_private_data(item.node)
                item.node.setdefault(queries.ASSOCIATION, None)  # a copy without the key is fetched again
                _do_without_forbidden_types(item.node, item.errors)
        self._add_reactions(batch)
        return [FetchedItem(item.id, item.node, _as_stored(item.errors)) for item in batch]

    def _with_whole_lists(self, node_type: str, item: NodeResult) -> NodeResult:
        if not item.node:
            return self._without_fragile_parts(node_type, item)
        self._finish_lists(node_type, item.node, item.errors)
        return item

    def _without_fragile_parts(self, node_type: str, failed: NodeResult) -> NodeResult:
        """For some items, GitHub fails on any query that asks for their diff or for their timeline."""
        errors = failed.errors
        for parts in _FALLBACKS:
            causes = [_blaming(part, errors) for part in parts if part in queries.LISTS[node_type]]
            if len(causes) < len(parts) or not all(causes):
                continue
            query = partial(self._queries.items, node_type, without=parts)
            (item,) = next(batches(self._client, query, [failed.id], Pace(1)))
            if not item.node:
                errors = errors + item.errors
                continue
            self._finish_lists(node_type, item.node, item.errors)
            if "timelineItems" in parts:
                item.node["timelineItems"] = {"pageInfo": {"hasNextPage": True}, "nodes": []}
            item.errors.extend(chain.from_iterable(causes))
            return item
        return failed

    def keep_longer_timeline(self, node: Json, saved: Json) -> None:
        """Gives an item whose timeline was cut the entries of its saved copy, if those are more."""
        saved_entries = _entries(saved, "timelineItems")
        if len(saved_entries) <= len(_entries(node, "timelineItems")):
            return
        timeline = node["timelineItems"]
        timeline["nodes"] = saved_entries
        remove_private_data(node)  # the repository may have become public since
        commit_comments = [entry["comments"] for entry in timeline["nodes"] if entry.get("comments")]
        for connection in (timeline, *commit_comments):
            self._renew_texts(connection)

    def _renew_texts(self, connection: Json) -> None:
        """Asks for saved comments by their ids, since people delete and edit comments to remove secrets."""
        texts = {entry["id"]: entry for entry in fields.nodes(connection) if "body" in entry}
        for batch in batches(self._client, lambda size: queries.TEXTS, list(texts), Pace(LARGEST_PAGE)):
            for result in batch:
                if result.node:
                    texts[result.id].update(result.node)
                elif has_error(result.errors, "NOT_FOUND"):
                    connection["nodes"].remove(texts[result.id])
            if has_error(batch[-1].errors, "TIMEOUT"):
                return  # not worth a timeout for each comment

    def _finish_lists(self, node_type: str, node: Json, errors: list[Json]) -> None:
        for field in queries.LISTS[node_type]:
            errors += self._finish_list(node_type, node, field)
        for thread in _entries(node, "reviewThreads"):
            errors += self._finish_list("PullRequestReviewThread", thread, "comments", within="reviewThreads")
        for entry in _entries(node, "timelineItems"):
            if queries.COMMIT_ALIAS in entry:
                entry["commit"] = entry.pop(queries.COMMIT_ALIAS)
            if entry["__typename"] == "PullRequestCommitCommentThread":
                # Its comments were not asked for yet, so even their first page is still to come.
                entry["comments"] = {"pageInfo": {"hasNextPage": True, "endCursor": None}, "nodes": []}
                errors += self._finish_list(entry["__typename"], entry, "comments", within="timelineItems")

    def _finish_list(self, node_type: str, node: Json, field: str, within: str | None = None) -> list[Json]:
        """Adds the later pages to one list, and gives the errors. `within` is the list that has `node`."""
        connection = node.get(field)
        if not connection:
            return []
        errors = []
        _restore_lost_events(connection)
        has_more = connection["pageInfo"]["hasNextPage"]
        if has_more:
            query = self._queries.more(node_type, field)
            for page in page_through(self._client, query, node["id"], field, cursor_after(connection)):
                errors += page.errors
                if page.connection:
                    _restore_lost_events(page.connection)
                    connection["nodes"] += page.connection["nodes"]
                    has_more = bool(page.next_cursor)
        # A cursor depends on the page size, so keeping it would make an unchanged item look changed.
        connection["pageInfo"] = {"hasNextPage": has_more}
        if within:
            return [error | {"path": [within, *error["path"]]} for error in errors]
        return errors

    def _add_reactions(self, batch: list[NodeResult]) -> None:
        by_id = {node["id"]: _Reactable(node, item.errors) for item in batch for node in _reactables(item)}
        for results in batches(self._client, lambda size: queries.REACTIONS, list(by_id), Pace(LARGEST_PAGE)):
            for result in results:
                reactable = by_id[result.id]
                reactable.item_errors.extend(map(_about_reactions, result.errors))
                if result.node:
                    reactable.node["reactionGroups"] = _used_reactions(result.node)
            last_errors = results[-1].errors
            if last_errors and last_errors[0].get("type") == "TIMEOUT":
                # Not worth a timeout for each comment: the items are marked, and the next run asks again.
                for item in batch:
                    if any("reactionGroups" not in node for node in _reactables(item)):
                        item.errors.append(_about_reactions(last_errors[0]))
                return


def is_cut_short(node: Json) -> bool:
    """Whether a page failed to arrive, of a list that the item cannot do without."""
    holders = [node, *_entries(node, "reviewThreads"), *_entries(node, "timelineItems")]
    return any(
        fields.is_cut(value)
        for holder in holders
        for key, value in holder.items()
        if key not in queries.FRAGILE_PARTS
    )


def has_cut_timeline(node: Json) -> bool:
    return fields.is_cut(node.get("timelineItems"))


def keep_diff(item: FetchedItem, saved: Json) -> None:
    """Gives a pull request whose diff did not arrive that of its saved copy, if it is of the same commit."""
    node = item.node
    if not node or _has_whole_diff(node) or not _has_whole_diff(saved):
        return
    if all(node.get(key) == saved.get(key) for key in ("headRefOid", "baseRefName")):
        node.update({field: saved[field] for field in queries.FRAGILE_PARTS["files"] if field in saved})
        item.errors[:] = [error for error in item.errors if error["field"].partition(".")[0] != "files"]


def _has_whole_diff(node: Json) -> bool:
    return fields.is_listed(node.get("files")) and not fields.is_cut(node["files"])


def _is_refused_association(item: FetchedItem) -> bool:
    return any(
        error["type"] == "FORBIDDEN" and error["field"].endswith(queries.ASSOCIATION) for error in item.errors
    )


def _do_without_forbidden_types(node: Json, errors: list[Json]) -> None:
    """Issue types belong to the organisation, which a token may not see. The item is whole without them."""
    for error in list(errors):
        if error["path"][:1] == ["issueType"]:
            node.pop("issueType", None)  # null would say that it has none
        if error.get("type") == "FORBIDDEN" and {"issueType", "prevIssueType"}.intersection(error["path"]):
            errors.remove(error)


def _blaming(part: str, errors: list[Json]) -> list[Json]:
    """The errors that may be about a fragile part. A timeout does not tell which field was the trouble."""
    return [
        error | {"path": [part]}
        for error in errors
        if error.get("type") == "TIMEOUT" or set(error["path"][:1]) & set(queries.FRAGILE_PARTS[part])
    ]


def _restore_lost_events(page: Json) -> None:
    """Replaces each event that came as null by its bare copy, if it has one."""
    bare_nodes = page.pop(queries.BARE_ALIAS, None)
    if bare_nodes and page["nodes"]:
        page["nodes"] = [node or bare or None for node, bare in zip_longest(page["nodes"], bare_nodes)]


def _entries(node: Json, field: str) -> list[Json]:
    connection = node.get(field) or {}
    return [entry for entry in connection.get("nodes") or [] if entry]


def _reactables(item: NodeResult) -> Iterator[Json]:
    """The nodes that people can react to: the item itself, its comments and its reviews."""
    if not item.node:
        return
    yield item.node
    for entry in _entries(item.node, "timelineItems") + _entries(item.node, "reviewThreads"):
        if entry.get("body"):
            yield entry
        yield from _entries(entry, "comments")


def _used_reactions(node: Json) -> list[Json]:
    groups = node.get("reactionGroups") or []
    return [group for group in groups if group and group["reactors"]["totalCount"]]


def _about_reactions(error: Json) -> Json:
    return error | {"path": ["reactionGroups"]}


def _as_stored(errors: list[Json]) -> list[Json]:
    """Sorted and each once, so that the same trouble gives the same bytes."""
    distinct = set()
    for error in errors:
        steps = [step for step in error["path"] if isinstance(step, str)]
        field = ".".join(step for step in steps if step not in ("nodes", queries.BARE_ALIAS))
        distinct.add(_StoredError(field, str(error.get("type") or "UNKNOWN"), error["message"]))
    return [error._asdict() for error in sorted(distinct)]


def remove_private_data(item: Json) -> None:
    """Removes unsent reviews, and from a public item all that it says of private repositories."""
    _prune(item, public=not item["repository"]["isPrivate"])


def _prune(node: Json, public: bool) -> None:
    for key, value in node.items():
        if isinstance(value, list):
            node[key] = [entry for entry in value if not _is_withheld(entry, public)]
            for entry in filter(None, node[key]):
                _prune(entry, public)
        elif public and _is_private(value):
            node[key] = None
        elif isinstance(value, dict):
            _prune(value, public)


def _is_withheld(entry: Json | None, public: bool) -> bool:
    if not entry:
        return False
    if entry.get("state") == "PENDING":
        return True
    comments = (entry.get("comments") or {}).get("nodes")
    if comments and all(_is_withheld(comment, public) for comment in comments):
        return True
    if not public:
        return False
    if _is_private(entry):
        return True
    return entry.get("__typename") in _REFERENCES and any(map(_is_private, entry.values()))


def _is_private(value: Any) -> bool:
    """Whether a value is a private repository, or something in one."""
    if not isinstance(value, dict):
        return False
    return bool(value.get("isPrivate")) or _is_private(value.get("repository"))
