"""Brings the dumps of one repository up to date.

A pass lists items from the newest change back to the previous pass, and fetches those that differ from their
files. Its place is saved after each page. Only a finished pass moves `synced_at`, and only to the time when
it began, so whatever changes meanwhile falls to the next one.
"""

from collections import Counter
from typing import NamedTuple

from pullbook.console import Advance, Console
from pullbook.fetch import queries
from pullbook.fetch.client import RESUME, Client, Json, Stopped
from pullbook.fetch.folder import Store
from pullbook.fetch.items import ItemFetcher, is_cut_short
from pullbook.fetch.paging import PAGE, Pace, batches, explain, pages
from pullbook.fetch.repository import failure
from pullbook.model import times

OVERLAP = 300  # seconds: a change can reach GitHub's lists a little after its own time
_FAILURES_IN_A_ROW = 5  # more than this is an outage, not a few awkward items
_GONE = {301: "transferred", 410: "deleted", 404: "deleted or transferred"}


class Kind(NamedTuple):
    folder: str
    field: str
    type: str
    words: str


KINDS = (
    Kind("pulls", "pullRequests", "PullRequest", "pull requests"),
    Kind("issues", "issues", "Issue", "issues"),
)


class Sync:
    def __init__(self, client: Client, items: ItemFetcher, store: Store, console: Console) -> None:
        self.tally: Counter[str] = Counter()
        self._client = client
        self._items = items
        self._store = store
        self._console = console
        self._state = store.state
        self._about = store.state["data"]
        self._name = self._about["nameWithOwner"]
        self._tried: set[str] = set()  # ids asked for in this run
        self._present: set[str] = set()  # and those that GitHub gave
        self._failures = 0

    def run(self, since: str, full: bool) -> None:
        """`since` is a time, or empty for the beginning."""
        stopped = self._state["unfinished"]
        if stopped and (stopped["full"] or not full or not self._state["synced_at"]):
            self._console.info(f"{self._name}: going on with the fetch begun at {stopped['started_at']}.")
            stopped["since"] = max(stopped["since"], since)
            self._catch_up(stopped)
            self._finish_pass()
            full = False
        self._begin_pass(since, full)
        self._finish_pass()
        self._retry()

    def _catch_up(self, plan: Json) -> None:
        """A pass over a large repository can take days of runs, and the latest news should not wait."""
        lately = {"changed_after": _shifted(plan["started_at"], -OVERLAP), "full": False, "cursor": None}
        for kind in filter(self._is_offered, KINDS):
            self._walk(kind, plan | lately)

    def _is_offered(self, kind: Kind) -> bool:
        """With issues switched off GitHub hides them all, though none is deleted."""
        return kind.folder == "pulls" or bool(self._about["hasIssuesEnabled"])

    def _begin_pass(self, since: str, full: bool) -> None:
        synced, covered = self._state["synced_at"], self._state["since"] or ""
        self._state["unfinished"] = {
            "started_at": self._client.now,
            "since": since,
            "changed_after": _shifted(synced, -OVERLAP) if synced and covered <= since and not full else "",
            "full": full,
            "done": [],
            "cursor": None,
        }
        self._store.save_state()

    def _finish_pass(self) -> None:
        plan = self._state["unfinished"]
        for kind in KINDS:
            if kind.folder in plan["done"]:
                continue
            if self._is_offered(kind):
                self._reconcile(kind, plan, self._walk(kind, plan))
            plan.update(done=[*plan["done"], kind.folder], cursor=None)
            self._store.save_state()
        synced, covered = self._state["synced_at"], self._state["since"] or ""
        joins_on = synced and covered <= plan["since"] <= synced
        since = covered if joins_on else plan["since"]
        self._state.update(synced_at=plan["started_at"], since=since or None, unfinished=None)
        self._store.save_state()

    def _walk(self, kind: Kind, plan: Json) -> int:
        """Fetches what the plan asks for, and gives the number of such items that GitHub has."""
        floor = max(plan["since"], plan["changed_after"])
        listing = pages(
            self._client, queries.listing(kind.field), self._about["id"], kind.field, plan["cursor"]
        )
        page = next(listing)
        if plan["cursor"] and any(error.get("type") == "INVALID_CURSOR_ARGUMENTS" for error in page.errors):
            plan["cursor"] = None
            return self._walk(kind, plan)
        total = page.connection["totalCount"] if page.connection else 0
        expected = None if floor or plan["cursor"] else total
        with self._console.progress(f"Fetching {kind.words} of {self._name}", expected) as advance:
            while True:
                if not page.connection:
                    raise failure(kind.words, page.errors)
                listed = [entry for entry in page.connection["nodes"] if entry]
                if len(listed) < len(page.connection["nodes"]):
                    self._note_hidden(kind, page.errors)
                recent = [entry for entry in listed if entry["updatedAt"] >= floor]
                wanted = {e["id"]: e["number"] for e in recent if self._is_wanted(kind, e, plan["full"])}
                advance(len(recent) - len(wanted))
                self._fetch(kind, wanted, advance)
                if len(recent) < len(listed) or not page.next:
                    return int(page.connection["totalCount"])
                plan["cursor"] = page.next
                self._store.save_state()
                page = next(listing)

    def _note_hidden(self, kind: Kind, errors: list[Json]) -> None:
        if any(error.get("type") == "FORBIDDEN" for error in errors):
            raise failure(kind.words, errors)
        self._console.warn(
            f"{self._name}: GitHub left some {kind.words} out of its list: {explain(errors)} "
            "Run again with --full to be sure of them."
        )

    def _is_wanted(self, kind: Kind, entry: Json, full: bool) -> bool:
        if str(entry["number"]) in self._state["failed"]:
            return False  # these come last, so that they cannot hold up the rest
        saved = self._store.saved[kind.folder].get(entry["number"])
        if full or not saved or saved.gone or saved.updated_at != entry["updatedAt"]:
            return True
        # A copy made right after a change can lack a second change that has the same time.
        return entry["id"] not in self._tried and saved.captured_at <= _shifted(saved.updated_at, OVERLAP)

    def _fetch(self, kind: Kind, numbers: dict[str, int], advance: Advance) -> None:
        failed = self._state["failed"]
        for id, node, errors in self._items.fetch(kind.type, list(numbers)):
            number = numbers[id]
            self._tried.add(id)
            advance(1)
            failed_before = failed.pop(str(number), None)
            is_saved = number in self._store.saved[kind.folder]
            if node and node["repository"]["databaseId"] != self._about["databaseId"]:
                continue  # transferred since it was listed
            if not node and errors and all(e["type"] == "NOT_FOUND" and not e["field"] for e in errors):
                continue  # deleted since it was listed
            if node and not (is_saved and is_cut_short(node)):
                self._failures = 0
                self._present.add(id)
                if self._store.save_item(kind.folder, node, errors, self._client.now):
                    self.tally["updated" if is_saved else "new"] += 1
                self.tally["incomplete"] += bool(errors)
                continue
            failed[str(number)] = {"id": id, "folder": kind.folder}
            self._console.warn(
                f"{self._name}#{number} was not fetched: {explain(errors)} The next run retries."
            )
            self._failures += not failed_before
            if self._failures == _FAILURES_IN_A_ROW:
                raise Stopped(f"GitHub failed on {self._failures} items in a row. {RESUME}")

    def _reconcile(self, kind: Kind, plan: Json, total: int) -> None:
        """No list shows a deletion, on GitHub or in the folder, but either upsets the count."""
        expected = self._state["not_saved"].get(kind.folder, 0)
        if plan["full"] or self._not_saved(kind, total) != expected:
            self._mark_gone(kind)
            if plan["changed_after"] and self._not_saved(kind, total) > expected:
                total = self._walk(kind, plan | {"changed_after": "", "cursor": None})
        # Without --since nothing should be missing, so the next pass looks again for whatever is.
        missing = self._not_saved(kind, total)
        self._state["not_saved"][kind.folder] = missing if plan["since"] else min(missing, 0)

    def _not_saved(self, kind: Kind, total: int) -> int:
        failed = [entry["id"] for entry in self._state["failed"].values() if entry["folder"] == kind.folder]
        return total - len({*self._store.alive(kind.folder), *failed})

    def _mark_gone(self, kind: Kind) -> None:
        numbers = {id: n for id, n in self._store.alive(kind.folder).items() if id not in self._present}
        for batch in batches(self._client, lambda size: queries.WHEREABOUTS, list(numbers), Pace(PAGE)):
            for id, node, errors in batch:
                if any(error.get("type") == "TIMEOUT" for error in errors):
                    raise failure(kind.words, errors)
                if node and node["repository"]["databaseId"] == self._about["databaseId"]:
                    continue
                if any(error.get("type") != "NOT_FOUND" for error in errors):
                    continue
                # Only the REST API tells a transfer from a deletion.
                if how := _GONE.get(self._client.status(f"/repos/{self._name}/issues/{numbers[id]}")):
                    self._store.mark_gone(kind.folder, numbers[id], how, self._client.now)
                    self.tally["gone from GitHub"] += 1

    def _retry(self) -> None:
        for kind in KINDS:
            saved = self._store.saved[kind.folder]
            numbers = {item.id: number for number, item in saved.items() if item.incomplete and not item.gone}
            for number, entry in self._state["failed"].items():
                if entry["folder"] == kind.folder:
                    numbers[entry["id"]] = int(number)
            self._fetch(kind, {id: n for id, n in numbers.items() if id not in self._tried}, lambda n: None)


def _shifted(time: str, seconds: int) -> str:
    return times.from_seconds(times.seconds(time) + seconds)
