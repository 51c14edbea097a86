"""Long lists in pieces that GitHub can answer: a piece that times out is halved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pullbook.fetch.client import RESUME, Client, Json, Reply, Stopped, TooHeavy

PAGE = 100  # the most that GitHub allows
_SMALLEST_NESTED_PAGE = 6
_SUCCESSES_BEFORE_GROWING = 10  # a timeout costs extra quota, so be slow to risk another
_TRIES_AT_THE_SMALLEST = 3


class Page(NamedTuple):
    connection: Json | None  # None when GitHub could not give it; the errors say why
    errors: list[Json]
    next: str | None  # the cursor to go on from


class Found(NamedTuple):
    id: str
    node: Json | None
    errors: list[Json]  # with paths that start inside the node


@dataclass
class Pace:
    """How many nodes to ask for at once, and how long the first page of their lists may be."""

    most: int
    nested: bool = False

    def __post_init__(self) -> None:
        self.count, self.size, self._successes = self.most, PAGE, 0

    def shrink(self, asked: int) -> bool:
        self._successes = 0
        if asked > 1:
            self.count = asked // 2
        elif self.nested and self.size > _SMALLEST_NESTED_PAGE:
            self.count, self.size = 1, self.size // 2
        else:
            self.size = PAGE
            return False
        return True

    def succeed(self) -> None:
        self._successes += 1
        self.size = PAGE
        if self._successes % _SUCCESSES_BEFORE_GROWING == 0:
            self.count = min(self.most, self.count * 2)


def insist(client: Client, query: str, variables: Json) -> Reply:
    """For a query that cannot be made smaller."""
    tries = 1
    while True:
        try:
            return client.query(query, variables)
        except TooHeavy as error:
            if tries == _TRIES_AT_THE_SMALLEST:
                raise Stopped(f"GitHub fails even on a small request ({error}). {RESUME}") from None
        tries += 1
        client.back_off()


def pages(client: Client, query: str, node_id: str, field: str, after: str | None = None) -> Iterator[Page]:
    """The pages of one list of one node. A page without a connection is the last."""
    pace = Pace(PAGE)
    while True:
        try:
            reply = client.query(query, {"id": node_id, "size": pace.count, "after": after})
        except TooHeavy as error:
            if not pace.shrink(pace.count):
                yield Page(None, [_timeout(error, [field])], None)
                return
            client.back_off()
            continue
        pace.succeed()
        connection = (reply.data.get("node") or {}).get(field)
        if connection and connection["nodes"] is None:
            connection = None
        errors = [error | {"path": (error.get("path") or [])[1:] or [field]} for error in reply.errors]
        cursor = cursor_after(connection) if connection else None
        if connection and connection["pageInfo"]["hasNextPage"] and cursor in (None, after):
            connection, cursor = None, None
            errors.append({"type": "STUCK", "path": [field], "message": "The list does not advance."})
        yield Page(connection, errors, cursor)
        if not cursor:
            return
        after = cursor


def cursor_after(connection: Json) -> str | None:
    info = connection["pageInfo"]
    return info["endCursor"] if info["hasNextPage"] else None


def batches(client: Client, query: Callable[[int], str], ids: list[str], pace: Pace) -> Iterator[list[Found]]:
    """Nodes by their ids. `query` is given the page size for their lists."""
    start = 0
    while asked := ids[start : start + pace.count]:
        try:
            reply = client.query(query(pace.size), {"ids": asked})
        except TooHeavy as error:
            if pace.shrink(len(asked)):
                client.back_off()
                continue
            yield [Found(asked[0], None, [_timeout(error, [])])]
        else:
            pace.succeed()
            nodes = reply.data.get("nodes") or [None] * len(asked)
            yield [Found(id, nodes[at], _errors_at(reply, at)) for at, id in enumerate(asked)]
        start += len(asked)


def explain(errors: list[Json]) -> str:
    return " ".join(dict.fromkeys(error["message"] for error in errors)) or "GitHub gave no reason."


def _errors_at(reply: Reply, index: int) -> list[Json]:
    paths = [(error, error.get("path") or []) for error in reply.errors]
    return [error | {"path": path[2:]} for error, path in paths if path[1:2] in ([index], [])]


def _timeout(error: TooHeavy, path: list[str]) -> Json:
    return {"type": "TIMEOUT", "path": path, "message": f"GitHub gave up even on a small request ({error})."}
