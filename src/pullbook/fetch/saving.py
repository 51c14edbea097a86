"""Fetches items of one repository into its folder, and keeps count of what became of them.

A whole sync and a fetch of single items both save through this, so they leave the same files.
"""

from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from pullbook.console import Advance, Console
from pullbook.fetch.client import RESUME, Client, Stopped
from pullbook.fetch.folder import DumpFolder, SavedItem
from pullbook.fetch.items import (
    FetchedItem,
    ItemFetcher,
    has_cut_timeline,
    is_cut_short,
    keep_diff,
)
from pullbook.fetch.paging import explain
from pullbook.fetch.readiness import keep_readiness
from pullbook.model import times
from pullbook.read.formats.api_values import Json

OVERLAP = 300  # seconds: a change can reach GitHub's lists a little after its own time
_FAILURES_IN_A_ROW = 5  # more than this is an outage, not a few awkward items
_MOST_NAMED = 10
GONE_BY_STATUS = {301: "transferred", 410: "deleted", 404: "deleted or transferred"}


class ItemKind(NamedTuple):
    subfolder: str
    field: str  # of a repository, in GraphQL
    node_type: str
    plural: str
    switch: str  # the field of a repository that says whether it has this kind

    def is_switched_on(self, about: Json) -> bool:
        """If not, GitHub hides them all, though none is deleted."""
        return bool(about.get(self.switch, True))

    def counted(self, count: int) -> str:
        noun = self.plural.removesuffix("s") if count == 1 else self.plural
        return f"{count:,} {noun}"


ITEM_KINDS = (
    ItemKind(
        subfolder="pulls",
        field="pullRequests",
        node_type="PullRequest",
        plural="pull requests",
        switch="hasPullRequestsEnabled",
    ),
    ItemKind(
        subfolder="issues", field="issues", node_type="Issue", plural="issues", switch="hasIssuesEnabled"
    ),
)


class ItemSaver:
    def __init__(self, client: Client, fetcher: ItemFetcher, folder: DumpFolder, console: Console) -> None:
        self.tally: Counter[str] = Counter()
        self._client = client
        self._fetcher = fetcher
        self._folder = folder
        self._console = console
        self._state = folder.state
        self._about = folder.state["data"]
        self._name = self._about["nameWithOwner"]
        self.tried: set[str] = set()  # ids asked for in this run
        self.present: set[str] = set()  # and those that GitHub gave
        self._changed: set[str] = set()  # and those whose files were written
        self._failures_in_a_row = 0
        self._cut_timelines: set[int] = set()  # item numbers

    def is_out_of_date(self, kind: ItemKind, entry: Json) -> bool:
        """Whether the folder lacks the item as it is now. `entry` has its id, number and update time."""
        saved = self._folder.saved[kind.subfolder].get(entry["number"])
        if not saved or saved.gone or saved.updated_at != entry["updatedAt"]:
            return True
        # A copy made right after a change can lack a second change that has the same time.
        return entry["id"] not in self.tried and saved.captured_at <= shifted(saved.updated_at, OVERLAP)

    def fetch(self, kind: ItemKind, numbers: dict[str, int], advance: Advance) -> None:
        """Fetches and saves items, whose numbers are given by id."""
        for item in self._fetcher.fetch(kind.node_type, list(numbers)):
            number = numbers[item.id]
            self.tried.add(item.id)
            advance(1)
            failed_before = bool(self._state["failed"].pop(str(number), None))
            if self._left_since_listed(item):
                continue
            is_saved = number in self._folder.saved[kind.subfolder]
            # A part of an item is better than nothing, but must not replace a saved copy.
            if not item.node or (is_saved and is_cut_short(item.node)):
                self._note_failure(kind, number, item, failed_before)
                continue
            self._failures_in_a_row = 0
            self.present.add(item.id)
            saved = self._folder.saved_node(kind.subfolder, number)
            keep_readiness(item.node, saved)
            keep_diff(item, saved)
            if has_cut_timeline(item.node):
                self._cut_timelines.add(number)
                self._fetcher.keep_longer_timeline(item.node, saved)
            if self._folder.save_item(kind.subfolder, item.node, item.errors, self._client.now):
                self.tally["updated" if is_saved else "new"] += item.id not in self._changed
                self._changed.add(item.id)
            self.tally["incomplete"] += bool(item.errors)

    def _left_since_listed(self, item: FetchedItem) -> bool:
        """Whether it was transferred or deleted between the listing and the fetch."""
        if item.node:
            return not self.is_here(item.node)
        if not item.errors:
            return False
        return all(error["type"] == "NOT_FOUND" and not error["field"] for error in item.errors)

    def is_here(self, node: Json) -> bool:
        return bool(node["repository"]["databaseId"] == self._about["databaseId"])

    def _note_failure(self, kind: ItemKind, number: int, item: FetchedItem, failed_before: bool) -> None:
        self._state["failed"][str(number)] = {"id": item.id, "folder": kind.subfolder}
        self._console.warn(
            f"{self._name}#{number} was not fetched: {explain(item.errors)} The next run retries."
        )
        if not failed_before:
            self._failures_in_a_row += 1
        if self._failures_in_a_row == _FAILURES_IN_A_ROW:
            raise Stopped(f"GitHub failed on {self._failures_in_a_row} items in a row. {RESUME}")

    def open_items(self, subfolder: str) -> dict[int, SavedItem]:
        saved = self._folder.saved[subfolder]
        return {number: item for number, item in saved.items() if item.is_open and not item.gone}

    def refresh_readiness(self, only: Set[int] | None = None) -> None:
        pulls = self.open_items("pulls")
        if only is not None:
            pulls = {number: pull for number, pull in pulls.items() if number in only}
        readiness = self._fetcher.readiness.fetch({pull.id: pull.head for pull in pulls.values()})
        for number, pull in pulls.items():
            if self._folder.save_readiness(number, readiness[pull.id]) and pull.id not in self._changed:
                self._changed.add(pull.id)
                self.tally["updated"] += 1

    def report_cut_timelines(self) -> None:
        if not self._cut_timelines:
            return
        named = ", ".join(f"#{number}" for number in sorted(self._cut_timelines)[:_MOST_NAMED])
        others = len(self._cut_timelines) - _MOST_NAMED
        if others > 0:
            named += f" and {others:,} more"
        self._console.warn(
            f"{self._name}: GitHub failed on the timeline of {named}. The rest is saved, with any timeline "
            "saved before. The site's sources page gives the cause and the remedy."
        )


def shifted(time: str, seconds: int) -> str:
    return times.from_seconds(times.seconds(time) + seconds)
