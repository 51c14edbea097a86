"""Fetches single items by their numbers: those that a user names, or that dumps link to or hold in part.

It groups them by repository, and says why any was missed. The record of whole syncs stays as it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from pullbook.console import Console
from pullbook.fetch import queries
from pullbook.fetch.client import PERMISSIONS, Client
from pullbook.fetch.folder import DumpFolder
from pullbook.fetch.paging import explain, has_error, insist
from pullbook.fetch.saving import GONE_BY_STATUS, ITEM_KINDS, ItemSaver
from pullbook.model.item_names import ItemName
from pullbook.read.formats.api_values import Json

_NUMBERS_IN_A_QUERY = 50
_MISSING = "GitHub has no pull request or issue with that number."
_WHY_BY_STATUS = {
    301: "It was transferred to another repository. Open it in a browser, and fetch its new URL.",
    410: "It was deleted.",
}


class Cause(Enum):
    NAMED = "named"  # fetched whatever the settings say
    PARTIAL = "partial"
    LINKED = "linked"  # a reference may lead nowhere, so missing one is no failure


class WantedItems(NamedTuple):
    """The items to fetch from one repository."""

    repo: str
    host: str | None
    causes: dict[int, Cause]  # by number


def by_repository(wanted: Iterable[tuple[ItemName, Cause]]) -> list[WantedItems]:
    """An item that is wanted twice keeps its first cause."""
    spellings: dict[str, str] = {}
    causes: dict[tuple[str, str | None], dict[int, Cause]] = defaultdict(dict)
    for item, cause in wanted:
        repo = spellings.setdefault(item.repo.lower(), item.repo)
        causes[repo, item.host].setdefault(item.number, cause)
    return [WantedItems(repo, host, numbers) for (repo, host), numbers in causes.items()]


class SingleItems:
    def __init__(self, client: Client, saver: ItemSaver, folder: DumpFolder, console: Console) -> None:
        self.missed: dict[int, str] = {}  # why, by number
        self._client = client
        self._saver = saver
        self._folder = folder
        self._console = console
        self._about = folder.state["data"]
        self._name = self._about["nameWithOwner"]

    def fetch(self, numbers: list[int], full: bool) -> None:
        entries_by_type: dict[str, list[Json]] = defaultdict(list)
        for entry in self._look_up(numbers):
            entries_by_type[entry["__typename"]].append(entry)
        for kind in ITEM_KINDS:
            saved = self._folder.saved[kind.subfolder]
            wanted = {}
            for entry in entries_by_type[kind.node_type]:
                copy = saved.get(entry["number"])
                has_flaws = copy and (copy.incomplete or copy.lacks_newer_fields)
                if full or has_flaws or self._saver.is_out_of_date(kind, entry):
                    wanted[entry["id"]] = entry["number"]
            with self._console.progress(f"Fetching {kind.plural} of {self._name}", len(wanted)) as advance:
                self._saver.fetch(kind, wanted, advance)
            for id, number in wanted.items():
                if id not in self._saver.present:
                    self.missed[number] = "GitHub did not give it. Run the command again."
        self._saver.report_cut_timelines()
        self._saver.refresh_readiness(only=set(numbers) - self.missed.keys())

    def _look_up(self, numbers: list[int]) -> Iterator[Json]:
        """The type, id, number and update time of each item that is there."""
        for start in range(0, len(numbers), _NUMBERS_IN_A_QUERY):
            asked = numbers[start : start + _NUMBERS_IN_A_QUERY]
            reply = insist(self._client, queries.by_number(asked), {"id": self._about["id"]})
            for number in asked:
                alias = queries.number_alias(number)
                entry = (reply.data.get("node") or {}).get(alias)
                if entry and self._saver.is_here(entry):
                    yield entry
                elif entry:
                    self._mark_gone(number, "transferred")
                    self.missed[number] = _WHY_BY_STATUS[301]
                else:
                    errors = [error for error in reply.errors if _concerns(error, alias)]
                    self.missed[number] = self._why_absent(number, errors)

    def _why_absent(self, number: int, errors: list[Json]) -> str:
        if has_error(errors, "FORBIDDEN"):
            return f"{explain(errors)} {PERMISSIONS}"
        if any(error.get("type") != "NOT_FOUND" for error in errors):
            return explain(errors)
        if off := [kind.plural for kind in ITEM_KINDS if not kind.is_switched_on(self._about)]:
            return f"GitHub does not show it, and the repository's {' and '.join(off)} are switched off."
        # Only the REST API tells a transfer from a deletion.
        status = self._client.status(f"/repos/{self._name}/issues/{number}")
        if status in GONE_BY_STATUS:
            self._mark_gone(number, GONE_BY_STATUS[status])
        return _WHY_BY_STATUS.get(status, _MISSING)

    def _mark_gone(self, number: int, how: str) -> None:
        for subfolder in self._folder.saved:
            if number in self._folder.alive(subfolder).values():
                self._folder.mark_gone(subfolder, number, how, self._client.now)


def _concerns(error: Json, alias: str) -> bool:
    """An error's path is like ["node", alias]. A shorter one concerns every item of the query."""
    path = error.get("path") or []
    return len(path) < 2 or path[1] == alias
