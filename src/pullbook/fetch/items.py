"""Whole pull requests and issues: every nested list to its end, and the reactions to every text."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pullbook.console import Console
from pullbook.fetch import queries
from pullbook.fetch.client import Client, Json, MissingScope
from pullbook.fetch.paging import PAGE, Found, Pace, batches, cursor_after, insist, pages
from pullbook.fetch.privacy import withhold

_BATCH = 25


class Fetched(NamedTuple):
    id: str
    node: Json | None
    errors: list[Json]  # as stored: field, type and message


class ItemFetcher:
    def __init__(self, client: Client, console: Console) -> None:
        self._client = client
        self._console = console
        self._queries = queries.ItemQueries(insist(client, queries.SCHEMA, {}).data)
        self._pace = Pace(_BATCH, nested=True)

    def fetch(self, owner: str, ids: list[str]) -> Iterator[Fetched]:
        """`owner` is the GraphQL type of the items."""
        done = 0
        while done < len(ids):
            try:
                for batch in batches(
                    self._client, partial(self._queries.items, owner), ids[done:], self._pace
                ):
                    yield from self._complete(owner, batch)
                    done += len(batch)
            except MissingScope as error:
                dropped = self._queries.ask_for_less(str(error))
                if not dropped:
                    raise
                self._console.warn(f"Going on without {dropped}. {error}")

    def _complete(self, owner: str, batch: list[Found]) -> list[Fetched]:
        for _, node, errors in batch:
            if node:
                self._finish_lists(owner, node, errors)
                withhold(node)
        self._add_reactions(batch)
        return [Fetched(id, node, _stored(errors)) for id, node, errors in batch]

    def _finish_lists(self, owner: str, node: Json, errors: list[Json]) -> None:
        for field in queries.LISTS[owner]:
            self._finish(owner, node, field, errors)
        for thread in _entries(node, "reviewThreads"):
            self._finish("PullRequestReviewThread", thread, "comments", errors, "reviewThreads")
        for entry in _entries(node, "timelineItems"):
            if queries.COMMIT_ALIAS in entry:
                entry["commit"] = entry.pop(queries.COMMIT_ALIAS)
            if entry["__typename"] == "PullRequestCommitCommentThread":
                entry["comments"] = {"pageInfo": {"hasNextPage": True, "endCursor": None}, "nodes": []}
                self._finish(entry["__typename"], entry, "comments", errors, "timelineItems")

    def _finish(self, owner: str, node: Json, field: str, errors: list[Json], *within: str) -> None:
        connection = node.get(field)
        if not connection:
            return
        more = connection["pageInfo"]["hasNextPage"]
        if more:
            query = self._queries.more(owner, field)
            for page in pages(self._client, query, node["id"], field, cursor_after(connection)):
                errors += [error | {"path": [*within, *error["path"]]} for error in page.errors]
                if page.connection:
                    connection["nodes"] += page.connection["nodes"]
                    more = bool(page.next)
        # A cursor depends on the page size, so keeping it would make an unchanged item look changed.
        connection["pageInfo"] = {"hasNextPage": more}

    def _add_reactions(self, batch: list[Found]) -> None:
        texts = {text["id"]: (text, errors) for _, node, errors in batch if node for text in _texts(node)}
        for found in batches(self._client, lambda size: queries.REACTIONS, list(texts), Pace(PAGE)):
            for id, answer, trouble in found:
                text, errors = texts[id]
                errors += [error | {"path": ["reactionGroups"]} for error in trouble]
                if answer:
                    groups = answer.get("reactionGroups") or []
                    text["reactionGroups"] = [g for g in groups if g and g["reactors"]["totalCount"]]
            if found[-1].errors and found[-1].errors[0].get("type") == "TIMEOUT":
                # Not worth a timeout for each comment: the items are marked, and the next run asks again.
                for _, node, errors in batch:
                    if node and any("reactionGroups" not in text for text in _texts(node)):
                        errors.append(found[-1].errors[0] | {"path": ["reactionGroups"]})
                return


def is_cut_short(node: Json) -> bool:
    """Whether a page of some list failed to arrive."""
    holders = [node, *_entries(node, "reviewThreads"), *_entries(node, "timelineItems")]
    lists = [value for holder in holders for value in holder.values() if isinstance(value, dict)]
    return any(value.get("pageInfo", {}).get("hasNextPage") for value in lists)


def _entries(node: Json, field: str) -> list[Json]:
    return [entry for entry in (node.get(field) or {}).get("nodes") or [] if entry]


def _texts(node: Json) -> Iterator[Json]:
    """All that people can react to."""
    yield node
    for entry in _entries(node, "timelineItems") + _entries(node, "reviewThreads"):
        if entry.get("body"):
            yield entry
        yield from _entries(entry, "comments")


def _stored(errors: list[Json]) -> list[Json]:
    distinct = {
        (
            ".".join(step for step in error["path"] if isinstance(step, str) and step != "nodes"),
            str(error.get("type") or "UNKNOWN"),
            error["message"],
        )
        for error in errors
    }
    return [{"field": field, "type": kind, "message": message} for field, kind, message in sorted(distinct)]
