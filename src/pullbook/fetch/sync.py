"""What GitHub says of a repository apart from its items."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch import queries
from pullbook.fetch.client import PERMISSIONS, RESUME, Client
from pullbook.fetch.folder import DumpFolder, SyncPass
from pullbook.fetch.paging import (
    LARGEST_PAGE,
    NodeResult,
    Pace,
    batches,
    explain,
    has_error,
    insist,
    page_through,
)
from pullbook.fetch.saving import GONE_BY_STATUS, ITEM_KINDS, OVERLAP, ItemKind, ItemSaver, shifted
from pullbook.model import addresses
from pullbook.read.formats.api_values import Json


class Urgency(IntEnum):
    """The kinds of step, the most urgent first."""

    LATEST_CHANGES = 1  # a whole pass, but a short one
    CATCHING_UP = 2  # keeps the dumps current beside a long pass
    LONG_PASS = 3  # it can take days of runs


class SyncStep(NamedTuple):
    """Steps sort in the order to take them. The oldest pass is first, so that each gets to its end."""

    urgency: Urgency
    pass_started_at: str


class Sync:
    def __init__(self, client: Client, saver: ItemSaver, folder: DumpFolder, console: Console) -> None:
        self._client = client
        self._saver = saver
        self._folder = folder
        self._console = console
        self._state = folder.state
        self._about = folder.state["data"]
        self._name = self._about["nameWithOwner"]

    def steps(self, since: str, full: bool) -> Iterator[SyncStep]:
        """Finishes the pass that an earlier run left, if any, and then makes a new one."""
        current: SyncPass | None = self._state["unfinished"]
        if current and self._can_resume(current, full):
            self._console.info(f"{self._name}: going on with the fetch begun at {current['started_at']}.")
            current["since"] = max(current["since"], since)
            yield from self._catch_up(current)
            yield SyncStep(Urgency.LONG_PASS, current["started_at"])
            self._finish_pass(current)
            current = self._begin_pass(since, full=False)
        else:
            current = self._begin_pass(since, full)
            work = Urgency.LATEST_CHANGES if current["changed_after"] else Urgency.LONG_PASS
            if work is Urgency.LONG_PASS and self._state["synced_at"]:
                yield from self._catch_up(current)
            yield SyncStep(work, current["started_at"])
        self._finish_pass(current)
        self._retry()
        self._add_newer_fields()
        self._saver.report_cut_timelines()
        self._saver.refresh_readiness()

    def _can_resume(self, stopped: SyncPass, full: bool) -> bool:
        """A stopped pass can stand in for a full one only if it fetches everything too."""
        fetches_everything = stopped["full"] or not self._state["synced_at"]
        return fetches_everything or not full

    def _catch_up(self, long_pass: SyncPass) -> Iterator[SyncStep]:
        """Gets the latest changes, deletions and checks, which cannot wait for a long pass to end."""
        yield SyncStep(Urgency.CATCHING_UP, long_pass["started_at"])
        synced_at = self._state["synced_at"]
        # Any other pass is itself there to fetch what changed before it began.
        current_as_of = synced_at if synced_at and not long_pass["changed_after"] else long_pass["started_at"]
        lately = long_pass.copy()
        lately["changed_after"] = shifted(current_as_of, -OVERLAP)
        lately["full"] = False
        lately["cursor"] = None
        for kind in filter(self._is_offered, ITEM_KINDS):
            total = self._walk(kind, lately.copy())
            if self._not_saved(kind, total) < self._state["not_saved"].get(kind.subfolder, 0):
                self._mark_gone(kind)
        self._saver.refresh_readiness()

    def _is_offered(self, kind: ItemKind) -> bool:
        return kind.is_switched_on(self._about)

    def _begin_pass(self, since: str, full: bool) -> SyncPass:
        synced_at = self._state["synced_at"]
        saved_since = self._state["since"] or ""
        needs_only_changes = synced_at and saved_since <= since and not full
        current = SyncPass(
            started_at=self._client.now,
            since=since,
            changed_after=shifted(synced_at, -OVERLAP) if needs_only_changes else "",
            full=full,
            done=[],
            cursor=None,
        )
        self._state["unfinished"] = current
        self._folder.save_state()
        return current

    def _finish_pass(self, current: SyncPass) -> None:
        for kind in ITEM_KINDS:
            if kind.subfolder in current["done"]:
                continue
            if self._is_offered(kind):
                total = self._walk(kind, current)
                self._reconcile(kind, current, total)
            current["done"].append(kind.subfolder)
            current["cursor"] = None
            self._folder.save_state()
        synced_at = self._state["synced_at"]
        saved_since = self._state["since"] or ""
        extends_saved_period = synced_at and saved_since <= current["since"] <= synced_at
        since = saved_since if extends_saved_period else current["since"]
        self._state.update(synced_at=current["started_at"], since=since or None, unfinished=None)
        self._folder.save_state()

    def _walk(self, kind: ItemKind, current: SyncPass) -> int:
        """Fetches what the pass asks for, and gives the number of items of this kind that GitHub has."""
        oldest = max(current["since"], current["changed_after"])
        query = queries.listing(kind.field)
        listing = page_through(self._client, query, self._about["id"], kind.field, current["cursor"])
        page = next(listing)
        if current["cursor"] and has_error(page.errors, "INVALID_CURSOR_ARGUMENTS"):
            current["cursor"] = None
            return self._walk(kind, current)
        total = page.connection["totalCount"] if page.connection else 0
        expected = None if oldest or current["cursor"] else total
        with self._console.progress(f"Fetching {kind.plural} of {self._name}", expected) as advance:
            while page.connection:
                listed = [entry for entry in page.connection["nodes"] if entry]
                if len(listed) < len(page.connection["nodes"]):
                    self._report_hidden(kind, page.errors)
                recent = [entry for entry in listed if entry["updatedAt"] >= oldest]
                wanted = [entry for entry in recent if self._is_wanted(kind, entry, current["full"])]
                numbers = {entry["id"]: entry["number"] for entry in wanted}
                advance(len(recent) - len(numbers))
                self._saver.fetch(kind, numbers, advance)
                if len(recent) < len(listed) or not page.next_cursor:
                    return int(page.connection["totalCount"])
                current["cursor"] = page.next_cursor
                self._folder.save_state()
                # The quota may be spent before the end, where every open pull request is asked.
                self._saver.refresh_readiness(only=set(numbers.values()))
                page = next(listing)
            raise failure(kind.plural, page.errors)

    def _report_hidden(self, kind: ItemKind, errors: list[Json]) -> None:
        if has_error(errors, "FORBIDDEN"):
            raise failure(kind.plural, errors)
        self._console.warn(
            f"{self._name}: GitHub left some {kind.plural} out of its list: {explain(errors)} "
            "Run again with --full to be sure of them."
        )

    def _is_wanted(self, kind: ItemKind, entry: Json, full: bool) -> bool:
        if str(entry["number"]) in self._state["failed"]:
            return False  # these come last, so that they cannot hold up the rest
        return (full and entry["id"] not in self._saver.present) or self._saver.is_out_of_date(kind, entry)

    def _failed(self, kind: ItemKind) -> dict[str, int]:
        """The numbers of the items that could not be fetched, by id."""
        failed = self._state["failed"].items()
        return {entry["id"]: int(number) for number, entry in failed if entry["folder"] == kind.subfolder}

    def _reconcile(self, kind: ItemKind, current: SyncPass, total: int) -> None:
        """Looks for deleted items and lost files. No list shows those, but either upsets the count."""
        expected = self._state["not_saved"].get(kind.subfolder, 0)
        if current["full"] or self._not_saved(kind, total) != expected:
            self._mark_gone(kind)
            if current["changed_after"] and self._not_saved(kind, total) > expected:
                whole_list = current.copy()
                whole_list["changed_after"] = ""
                whole_list["cursor"] = None
                total = self._walk(kind, whole_list)
        # Without --since nothing should be missing, so the next pass looks again for whatever is.
        missing = self._not_saved(kind, total)
        self._state["not_saved"][kind.subfolder] = missing if current["since"] else min(missing, 0)

    def _not_saved(self, kind: ItemKind, total: int) -> int:
        """How many of GitHub's items are neither saved nor known to have failed."""
        return total - len(self._folder.alive(kind.subfolder) | self._failed(kind))

    def _mark_gone(self, kind: ItemKind) -> None:
        numbers = self._folder.alive(kind.subfolder)
        unseen = [id for id in numbers if id not in self._saver.present]
        for batch in batches(self._client, lambda size: queries.WHEREABOUTS, unseen, Pace(LARGEST_PAGE)):
            for result in batch:
                if has_error(result.errors, "TIMEOUT"):
                    raise failure(kind.plural, result.errors)
                number = numbers[result.id]
                if how := self._how_gone(result, number):
                    self._folder.mark_gone(kind.subfolder, number, how, self._client.now)
                    self._saver.tally["gone from GitHub"] += 1

    def _how_gone(self, result: NodeResult, number: int) -> str | None:
        """None if the item is still here, or if GitHub does not say."""
        if result.node:
            return None if self._saver.is_here(result.node) else "transferred"
        if any(error.get("type") != "NOT_FOUND" for error in result.errors):
            return None
        # Only the REST API tells a transfer from a deletion.
        return GONE_BY_STATUS.get(self._client.status(f"/repos/{self._name}/issues/{number}"))

    def _retry(self) -> None:
        """Asks again for the items that earlier runs got in part or not at all."""
        for kind in ITEM_KINDS:
            saved = self._folder.saved[kind.subfolder]
            incomplete = {
                item.id: number for number, item in saved.items() if item.incomplete and not item.gone
            }
            numbers = incomplete | self._failed(kind)
            untried = {id: number for id, number in numbers.items() if id not in self._saver.tried}
            self._saver.fetch(kind, untried, advance=lambda count: None)

    def _add_newer_fields(self) -> None:
        """Fetches again the open items that an earlier pullbook saved: whose move it is depends on them."""
        for kind in filter(self._is_offered, ITEM_KINDS):
            numbers = {
                item.id: number
                for number, item in self._saver.open_items(kind.subfolder).items()
                if item.lacks_newer_fields and item.id not in self._saver.tried
            }
            if numbers:
                task = f"Adding newer fields to open {kind.plural} of {self._name}"
                with self._console.progress(task, len(numbers)) as advance:
                    self._saver.fetch(kind, numbers, advance)


def details_query(client: Client) -> str:
    return queries.repository(insist(client, queries.REPOSITORY_FIELDS, {}).data)


def look_up(client: Client, query: str, name: str) -> Json:
    """The details of a repository. GitHub follows renames, so they can carry another name."""
    owner, _, repo = name.partition("/")
    reply = insist(client, query, {"owner": owner, "name": repo})
    about: Json | None = reply.data.get("repository")
    if about and addresses.is_repo_name(about["nameWithOwner"]):  # it becomes a path
        return about
    if has_error(reply.errors, "NOT_FOUND"):
        raise PullbookError(
            f"{client.endpoint.host} has no such repository, or the token cannot see it. Check the name. "
            f"If it is private: {PERMISSIONS}"
        )
    raise failure("details", reply.errors)


def labels_and_milestones(client: Client, about: Json) -> Json:
    return {
        "labels": _whole_list(client, about["id"], queries.LABELS, "labels", sort_key="name"),
        "milestones": _whole_list(client, about["id"], queries.MILESTONES, "milestones", sort_key="number"),
    }


def published_releases(client: Client, about: Json, console: Console) -> Json:
    """Empty if GitHub does not give them. They need a permission that items do not, so that is no failure."""
    releases: Json = {}
    for page in page_through(client, queries.RELEASES, about["id"], "releases"):
        if not page.connection or None in page.connection["nodes"]:
            remedy = "The token needs to read Contents." if has_error(page.errors, "FORBIDDEN") else RESUME
            console.warn(
                f"{about['nameWithOwner']}: cannot get its releases: {explain(page.errors)} {remedy}"
            )
            return {}
        # A draft is not public, and the Action keeps its backup in one.
        releases |= {each["tagName"]: each for each in page.connection["nodes"] if not each["isDraft"]}
    return {"releases": {"nodes": [releases[tag] for tag in sorted(releases)]}}


def _whole_list(client: Client, repository_id: str, query: str, field: str, sort_key: str) -> Json:
    entries: Json = {}
    for page in page_through(client, query, repository_id, field):
        if not page.connection:
            raise failure(field, page.errors)
        for entry in filter(None, page.connection["nodes"]):
            entries[entry[sort_key]] = entry
    return {"nodes": [entries[key] for key in sorted(entries)]}


def failure(what: str, errors: list[Json]) -> PullbookError:
    remedy = PERMISSIONS if has_error(errors, "FORBIDDEN") else RESUME
    return PullbookError(f"Cannot get its {what}: {explain(errors)} {remedy}")
