"""Gets a long list, or many nodes, in pieces that GitHub can answer.

GitHub gives up on a heavy query, so a piece that times out is halved and asked for again.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pullbook.fetch.client import RESUME, Client, Reply, Stopped, TooHeavy, with_kind_only
from pullbook.read.formats.api_values import Json

LARGEST_PAGE = 100  # the most that GitHub allows
_SMALLEST_NESTED_PAGE = 6
_SUCCESSES_BEFORE_GROWING = 10  # a timeout costs extra quota, so be slow to risk another
_TRIES_AT_THE_SMALLEST = 3


class ConnectionPage(NamedTuple):
    """One page of a list, which GraphQL calls a connection."""

    connection: Json | None  # None when GitHub could not give it; the errors say why
    errors: list[Json]
    next_cursor: str | None


class NodeResult(NamedTuple):
    """What GitHub gave for one id."""

    id: str
    node: Json | None
    errors: list[Json]  # with paths that start inside the node


class Pace:
    """How much to ask for in one query. It shrinks after a timeout, and grows back slowly."""

    def __init__(self, most: int, has_nested_lists: bool = False) -> None:
        self.count = most  # nodes in one query
        self.nested_size = LARGEST_PAGE  # entries on the first page of each node's lists
        self._most = most
        self._has_nested_lists = has_nested_lists
        self._successes = 0

    def shrink(self, asked: int) -> bool:
        """Slows down after a query for `asked` nodes failed. False if no smaller query is left to try."""
        self._successes = 0
        if asked > 1:
            self.count = asked // 2
            return True
        if self._has_nested_lists and self.nested_size > _SMALLEST_NESTED_PAGE:
            self.count = 1
            self.nested_size //= 2
            return True
        self.nested_size = LARGEST_PAGE
        return False

    def succeed(self) -> None:
        self._successes += 1
        self.nested_size = LARGEST_PAGE
        if self._successes % _SUCCESSES_BEFORE_GROWING == 0:
            self.count = min(self._most, self.count * 2)


def insist(client: Client, query: str, variables: Json) -> Reply:
    """Sends a query that cannot be made smaller, a few times if need be."""
    tries = 1
    while True:
        try:
            return client.query(query, variables)
        except TooHeavy as error:
            if tries == _TRIES_AT_THE_SMALLEST:
                raise Stopped(f"GitHub fails even on a small request ({error}). {RESUME}") from None
        tries += 1
        client.back_off()


def page_through(
    client: Client, query: str, node_id: str, field: str, after: str | None = None
) -> Iterator[ConnectionPage]:
    """The pages of one list of one node. A page without a connection is the last."""
    pace = Pace(LARGEST_PAGE)
    while True:
        try:
            reply = client.query(query, {"id": node_id, "size": pace.count, "after": after})
        except TooHeavy:
            if not pace.shrink(pace.count):
                yield ConnectionPage(None, [_timeout([field])], None)
                return
            client.back_off()
            continue
        pace.succeed()
        page = _page_in(reply, field, after)
        yield page
        if not page.next_cursor:
            return
        after = page.next_cursor


def _page_in(reply: Reply, field: str, after: str | None) -> ConnectionPage:
    errors = []
    for error in reply.errors:
        inside_node = (error.get("path") or [])[1:]
        errors.append(error | {"path": inside_node or [field]})
    connection = (reply.data.get("node") or {}).get(field)
    if not connection or connection["nodes"] is None:
        return ConnectionPage(None, errors, None)
    cursor = cursor_after(connection)
    if connection["pageInfo"]["hasNextPage"] and cursor in (None, after):
        errors.append(with_kind_only({"type": "STUCK", "path": [field]}))
        return ConnectionPage(None, errors, None)
    return ConnectionPage(connection, errors, cursor)


def cursor_after(connection: Json) -> str | None:
    info = connection["pageInfo"]
    return info["endCursor"] if info["hasNextPage"] else None


def batches(
    client: Client, query: Callable[[int], str], ids: list[str], pace: Pace
) -> Iterator[list[NodeResult]]:
    """Asks for nodes by their ids, a batch at a time. `query` is given the page size for their lists."""
    start = 0
    while asked := ids[start : start + pace.count]:
        try:
            reply = client.query(query(pace.nested_size), {"ids": asked})
        except TooHeavy:
            if pace.shrink(len(asked)):
                client.back_off()
                continue
            yield [NodeResult(asked[0], None, [_timeout([])])]
        else:
            pace.succeed()
            nodes = reply.data.get("nodes") or [None] * len(asked)
            yield [NodeResult(id, nodes[index], _errors_at(reply, index)) for index, id in enumerate(asked)]
        start += len(asked)


def has_error(errors: list[Json], error_type: str) -> bool:
    return any(error.get("type") == error_type for error in errors)


def explain(errors: list[Json]) -> str:
    distinct = dict.fromkeys(error["message"] for error in errors)
    return " ".join(distinct) or "GitHub gave no reason."


def _errors_at(reply: Reply, index: int) -> list[Json]:
    """The errors about one node of a batch, and those about the whole batch."""
    errors = []
    for error in reply.errors:
        path = error.get("path") or []  # like ["nodes", 3, "files"]
        if len(path) < 2 or path[1] == index:
            errors.append(error | {"path": path[2:]})
    return errors


def _timeout(path: list[str]) -> Json:
    return with_kind_only({"type": "TIMEOUT", "path": path})
