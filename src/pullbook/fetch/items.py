"""Whole pull requests and issues: every nested list to its end, and the reactions to every text."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pullbook.console import Console
from pullbook.fetch import queries
from pullbook.fetch.client import Client, MissingScope
from pullbook.fetch.paging import LARGEST_PAGE, NodeResult, Pace, batches, cursor_after, insist, page_through
from pullbook.fetch.privacy import withhold
from pullbook.read.vocabulary import Json

_ITEMS_IN_A_BATCH = 25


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
        self._queries = queries.ItemQueries(insist(client, queries.SCHEMA, {}).data)
        self._pace = Pace(_ITEMS_IN_A_BATCH, has_nested_lists=True)

    def fetch(self, node_type: str, ids: list[str]) -> Iterator[FetchedItem]:
        """Fetches items of one GraphQL type. If the token lacks a scope, it goes on without that part."""
        query = partial(self._queries.items, node_type)
        done = 0
        while done < len(ids):
            try:
                for batch in batches(self._client, query, ids[done:], self._pace):
                    yield from self._complete(node_type, batch)
                    done += len(batch)
            except MissingScope as error:
                dropped = self._queries.ask_for_less(str(error))
                if not dropped:
                    raise
                self._console.warn(f"Going on without {dropped}. {error}")

    def _complete(self, node_type: str, batch: list[NodeResult]) -> list[FetchedItem]:
        for item in batch:
            if item.node:
                self._finish_lists(node_type, item.node, item.errors)
                withhold(item.node)
        self._add_reactions(batch)
        return [FetchedItem(item.id, item.node, _as_stored(item.errors)) for item in batch]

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
        has_more = connection["pageInfo"]["hasNextPage"]
        if has_more:
            query = self._queries.more(node_type, field)
            for page in page_through(self._client, query, node["id"], field, cursor_after(connection)):
                errors += page.errors
                if page.connection:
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
    """Whether a page of some list failed to arrive."""
    holders = [node, *_entries(node, "reviewThreads"), *_entries(node, "timelineItems")]
    lists = [value for holder in holders for value in holder.values() if isinstance(value, dict)]
    return any(value.get("pageInfo", {}).get("hasNextPage") for value in lists)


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
    """Sorted, each once, and without positions in lists, so that the same trouble gives the same bytes."""
    distinct = set()
    for error in errors:
        steps = [step for step in error["path"] if isinstance(step, str) and step != "nodes"]
        distinct.add(_StoredError(".".join(steps), str(error.get("type") or "UNKNOWN"), error["message"]))
    return [error._asdict() for error in sorted(distinct)]
