"""Whether open pull requests can be merged. That changes while their update time stays, so every run asks.

Each field has a query of its own, so that one which GitHub refuses or gives up on costs no other.
"""

from collections.abc import Iterator

from pullbook.console import Console
from pullbook.fetch import queries
from pullbook.fetch.client import Client, MissingScope
from pullbook.fetch.paging import NodeResult, Pace, batches, explain, has_error
from pullbook.read.formats.api_values import Json

_PULLS_IN_A_BATCH = 50
_TRIES_WHILE_UNKNOWN = 3
_NAMES = {
    "mergeable": "conflicts",
    "reviewDecision": "review decisions",
    "statusCheckRollup": "the state of checks",
}


class ReadinessFetcher:
    def __init__(self, client: Client, console: Console, offered: set[str]) -> None:
        """`offered` has the fields of a pull request that the server knows."""
        self._client = client
        self._console = console
        self._fields = [field for field in queries.READINESS if field in offered]

    def fetch(self, heads: dict[str, str]) -> dict[str, Json]:
        """Takes each pull request's saved head by its id, and gives the fields that hold for that head."""
        found: dict[str, Json] = {id: {} for id in heads}

        def ask(field: str, ids: list[str]) -> None:
            for id, node in self._answers(field, ids):
                if node["headRefOid"] == heads[id]:
                    found[id][field] = node[field]

        for field in self._fields:
            ask(field, list(heads))
        # GitHub starts to work out mergeability only when it is asked for it.
        for _ in range(_TRIES_WHILE_UNKNOWN - 1):
            if unknown := [id for id in found if found[id].get("mergeable") == "UNKNOWN"]:
                self._client.back_off()
                ask("mergeable", unknown)
        return found

    def _answers(self, field: str, ids: list[str]) -> Iterator[tuple[str, Json]]:
        errors: list[Json] = []
        try:
            for result in self._results(field, ids):
                if result.node and not result.errors:
                    yield result.id, result.node
                elif not has_error(result.errors, "NOT_FOUND"):
                    errors += result.errors
        except MissingScope as error:
            errors.append({"message": str(error)})
        if errors:
            self._console.info(f"Going on without {_NAMES[field]}. {explain(errors)}")

    def _results(self, field: str, ids: list[str]) -> Iterator[NodeResult]:
        query = queries.readiness(field)
        for batch in batches(self._client, lambda size: query, ids, Pace(_PULLS_IN_A_BATCH)):
            yield from batch
            if has_error(batch[-1].errors, "TIMEOUT"):
                return  # not worth a timeout for each pull request


def with_readiness(node: Json, readiness: Json) -> Json:
    """What `readiness` lacks is removed, as an old answer would pass for a present one."""
    return {key: value for key, value in node.items() if key not in queries.READINESS} | readiness


def keep_readiness(node: Json, saved: Json) -> None:
    """Gives an open pull request the answers saved for its head, so that an unchanged one stays unchanged."""
    if node["state"] == "OPEN" and node.get("headRefOid") == saved.get("headRefOid"):
        node |= {field: saved[field] for field in queries.READINESS if field in saved}
