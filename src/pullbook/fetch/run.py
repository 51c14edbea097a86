"""A whole `pullbook fetch`, from the token to the closing summary.

It takes the command's options, and updates the folder of each repository: all of it, or single items. What
fails is noted, and reported when the rest is done.
"""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pullbook.config.exclusions import Exclusions
from pullbook.console import Console, Reporter, Silent
from pullbook.errors import PullbookError
from pullbook.fetch import sync
from pullbook.fetch.attachments import Downloader, save_attachments
from pullbook.fetch.client import RESUME, Client, QuotaSpent, Stopped
from pullbook.fetch.command import FetchOptions
from pullbook.fetch.endpoint import AccessToken, find_endpoint, find_token
from pullbook.fetch.folder import DumpFolder
from pullbook.fetch.items import ItemFetcher
from pullbook.fetch.saving import ITEM_KINDS, ItemSaver
from pullbook.fetch.single_items import Cause, SingleItems, WantedItems, by_repository
from pullbook.fetch.sync import Sync, SyncStep
from pullbook.model import addresses
from pullbook.model.item_names import ItemName, Survey
from pullbook.model.items import GITHUB
from pullbook.read.formats.api_values import Json

Surveyor = Callable[[list[str], Reporter], Survey]  # reads the dumps at some paths
# The exit status that tells the Action that the quota ran out before every repository was fetched once.
_ONLY_A_PART = 75


def fetch_all(options: FetchOptions, survey: Surveyor, exclude: Exclusions) -> None:
    """The failure of one repository or item does not keep the others from being fetched."""
    console = Console()
    endpoint = find_endpoint(options.api_url)
    token = find_token(endpoint)
    dumps = survey(list(options.from_paths), console) if options.from_paths else Survey([], [], [])
    if options.from_paths and not dumps.partial:
        console.info("The dumps hold no item only in part.")
    run = _Run(console)
    is_part = False
    try:
        with (
            closing(Client(endpoint, token, console, options.pause_on_quota)) as client,
            closing(Updater(options, exclude, client, token, console)) as updater,
        ):
            run.fetch_repositories(updater, options.repositories)
            named = [(item, Cause.NAMED) for item in options.items]
            run.fetch_items(updater, named + [(item, Cause.PARTIAL) for item in dumps.partial])
            if options.linked:
                updater.asked_for |= {item.repo.lower() for item in dumps.held}
                linked = _one_step_out(options.items, dumps, run.saved_files, survey)
                run.fetch_items(updater, [(item, Cause.LINKED) for item in linked])
    except QuotaSpent as error:
        if options.pause_on_quota:
            console.warn(str(error))
            is_part = not updater.synced.issuperset(options.repositories)
        else:
            run.failures.append(str(error))
    except Stopped as error:
        run.failures.append(str(error))
    except OSError as error:
        path = error.filename or options.output
        run.failures.append(f"Cannot use {path}: {error.strerror or error}. {RESUME}")
    if run.saved_files:
        console.info(_next_step(options))
    for failure in run.failures[:-1]:
        console.error(failure)
    if run.failures:
        raise PullbookError(run.failures[-1])
    if is_part:
        raise SystemExit(_ONLY_A_PART)


class _Run:
    """Notes what fails, and the files of the single items that do not."""

    def __init__(self, console: Console) -> None:
        self.failures: list[str] = []
        self.saved_files: list[Path] = []
        self._console = console

    def fetch_repositories(self, updater: "Updater", names: list[str]) -> None:
        """Begins every sync, so that each notes what it is to fetch. Then takes the most urgent step left."""
        with ExitStack() as stack:
            syncs = {name: stack.enter_context(closing(updater.sync(name))) for name in names}
            upcoming = {name: step for name in names if (step := self._advance(name, syncs[name]))}
            while upcoming:
                name = min(upcoming, key=lambda name: upcoming[name])
                if step := self._advance(name, syncs[name]):
                    upcoming[name] = step
                else:
                    del upcoming[name]

    def _advance(self, name: str, sync: Iterator[SyncStep]) -> SyncStep | None:
        """Takes one step of a sync, and gives the next."""
        try:
            return next(sync, None)
        except Stopped:
            raise
        except PullbookError as error:
            self.failures.append(f"{name}: {error}")
            return None

    def fetch_items(self, updater: "Updater", wanted: list[tuple[ItemName, Cause]]) -> None:
        for group in by_repository(wanted):
            try:
                files, missed = updater.fetch_single_items(group)
            except Stopped:
                raise
            except PullbookError as error:
                self._report(group, sorted(group.causes), str(error))
                continue
            self.saved_files += files
            for number, why in sorted(missed.items()):
                self._report(group, [number], why)

    def _report(self, group: WantedItems, numbers: list[int], why: str) -> None:
        names = group.repo + ", ".join(f"#{number}" for number in numbers)
        if all(group.causes[number] is Cause.LINKED for number in numbers):
            self._console.warn(f"{names}: {why}")
        else:
            self.failures.append(f"{names}: {why}")


def _one_step_out(
    named: list[ItemName], dumps: Survey, saved_files: list[Path], survey: Surveyor
) -> list[ItemName]:
    """Whole conversations refer to more than their partial dumps show, so the new files are read too."""
    linked = dumps.linked
    if saved_files:
        linked = linked + survey(list(map(str, saved_files)), Silent()).linked
    known = {item.key for item in (*named, *dumps.held)}
    return [item for item in linked if item.key not in known]


def _next_step(options: FetchOptions) -> str:
    paths = list(options.from_paths)
    if not any(options.output.resolve().is_relative_to(Path(path).resolve()) for path in paths):
        paths.append(str(options.output))
    settings = ["--config", options.config] if options.config else []
    command = shlex.join(["pullbook", "build", *paths, *settings])
    if options.from_paths:
        return f"Next, run: {command}"
    return f"Next, run this, adding the paths of any other dumps: {command}"


class SingleItemsResult(NamedTuple):
    files: list[Path]  # of the items that are saved
    missed: dict[int, str]  # why each other one is not, by number


class Updater:
    def __init__(
        self, options: FetchOptions, exclude: Exclusions, client: Client, token: AccessToken, console: Console
    ) -> None:
        # The repositories that the user chose, in lower case. A mere link leads into no other private one.
        self.asked_for: set[str] = set()
        self.synced: set[str] = set()  # the names, as given, of those whose dumps have had a finished pass
        self._options = options
        self._exclude = exclude
        self._client = client
        self._token = token
        self._console = console
        # By folder, as one run can save to a repository more than once.
        self._tallies: dict[Path, Counter[str]] = defaultdict(Counter)
        self._summaries: dict[Path, str] = {}

    def close(self) -> None:
        """Says what the whole run did to each repository."""
        for summary in self._summaries.values():
            self._console.info(summary)

    def sync(self, name: str) -> Generator[SyncStep, None, None]:
        about = self._look_up(name)
        if about["nameWithOwner"].lower() in self.asked_for:  # it was also given under its other name
            self.synced.add(name)
            return
        self.asked_for.add(about["nameWithOwner"].lower())
        folder = DumpFolder(self._options.output, about)
        full = self._options.full
        if _has_changed_visibility(folder, about):
            full = True
            folder.state["unfinished"] = None
        about |= sync.published_releases(self._client, about, self._console)
        with self._saving(folder, about) as saver:
            try:
                yield from Sync(self._client, saver, folder, self._console).steps(self._options.since, full)
            finally:
                if folder.state["synced_at"]:
                    self.synced.add(name)

    def fetch_single_items(self, group: WantedItems) -> SingleItemsResult:
        about = self._look_up(group.repo, group.host)
        numbers = self._allowed(group, about)
        if not numbers:
            return SingleItemsResult([], {})
        folder = DumpFolder(self._options.output, about)
        is_private = about["isPrivate"]
        stale: set[int] = set()
        if _has_changed_visibility(folder, about):
            stale = {number for subfolder in folder.saved for number in folder.alive(subfolder).values()}
        with self._saving(folder, about) as saver:
            if stale:  # if this run stops, the next one must still see the change
                folder.state["data"] = about | {"isPrivate": not is_private}
            named = SingleItems(self._client, saver, folder, self._console)
            named.fetch(sorted(numbers | stale), self._options.full or bool(stale))
            folder.state["data"] = about
            if not folder.state["synced_at"] and not folder.state["unfinished"]:
                _drop_unused_milestones(folder)
        missed = {number: why for number, why in named.missed.items() if number in numbers}
        return SingleItemsResult(folder.files_of(numbers - missed.keys()), missed)

    @cached_property
    def _details_query(self) -> str:
        return sync.details_query(self._client)

    def _look_up(self, name: str, host: str | None = None) -> Json:
        if self._client.endpoint.host == GITHUB:  # checked first, so that it never sees a company's names
            _check_host(host, GITHUB)
        about = sync.look_up(self._client, self._details_query, name)
        if address := addresses.parse(about["url"]):
            _check_host(host, address.host)
        if about["isPrivate"] and self._options.refuse_private:
            raise PullbookError(
                "It is private, and a Pages site is public. To publish it anyway, set `allow-private: true`."
            )
        if about["nameWithOwner"].lower() != name.lower():
            self._console.info(f"{name} is now {about['nameWithOwner']}, and is saved under that name.")
        return about

    def _allowed(self, group: WantedItems, about: Json) -> set[int]:
        """Only GitHub's answer shows that a repository is private, or is excluded under a newer name."""
        name = about["nameWithOwner"]
        if set(group.causes.values()) != {Cause.LINKED}:
            self.asked_for.add(name.lower())
        if about["isPrivate"] and not self.asked_for & {name.lower(), group.repo.lower()}:
            raise PullbookError("It is private, so --linked does not go there. To fetch an item, name it.")
        return {
            number
            for number, cause in group.causes.items()
            if cause is Cause.NAMED or not self._exclude.covers(name, number)
        }

    @contextmanager
    def _saving(self, folder: DumpFolder, about: Json) -> Iterator[ItemSaver]:
        """Renews the repository's details before its items are saved, and its attachments after."""
        is_known = bool(folder.state)
        about |= sync.labels_and_milestones(self._client, about)
        if saved_releases := folder.state.get("data", {}).get("releases"):
            about.setdefault("releases", saved_releases)  # only a whole sync lists them
        folder.state = _renewed(folder.state, about)
        saver = ItemSaver(self._client, ItemFetcher(self._client, self._console), folder, self._console)
        try:
            yield saver
            if self._options.attachments:
                download_token = self._token if about["isPrivate"] else None
                with closing(Downloader(self._client.endpoint, download_token)) as downloader:
                    save_attachments(folder, downloader, self._console)
        finally:
            if is_known or folder.path.exists():  # asking for an item that is not there leaves nothing
                folder.save_state()
                self._tallies[folder.path].update(saver.tally)
                self._summaries[folder.path] = _summary(folder, self._tallies[folder.path])


def _check_host(wanted: str | None, served: str) -> None:
    if wanted and wanted != served:
        raise PullbookError(
            f"It is on {wanted}, and this run fetches from {served}. "
            f"If that is your GitHub, add --api-url https://{wanted}."
        )


def _has_changed_visibility(folder: DumpFolder, about: Json) -> bool:
    """Every item's file says whether it is private, and GitHub does not count that as a change."""
    return bool(folder.state.get("data", about).get("isPrivate") != about["isPrivate"])


def _drop_unused_milestones(folder: DumpFolder) -> None:
    """Beside a few items, the repository's other milestones would each show as empty."""
    used = {(envelope["data"].get("milestone") or {}).get("number") for _, envelope in folder.envelopes()}
    milestones = folder.state["data"]["milestones"]
    milestones["nodes"] = [each for each in milestones["nodes"] if each["number"] in used]


def _renewed(state: Json, about: Json) -> Json:
    """The state to start from: what the last run left, with the repository's present details."""
    last_name = state.get("data", about).get("nameWithOwner", "")
    names = {*state.get("earlier_names", []), last_name}
    earlier_names = [name for name in names if name and name.lower() != about["nameWithOwner"].lower()]
    return {
        "synced_at": state.get("synced_at"),
        "since": state.get("since"),
        "unfinished": state.get("unfinished"),
        "failed": state.get("failed", {}),
        "not_saved": state.get("not_saved", {}),
        "earlier_names": sorted(earlier_names),
        "attachments": state.get("attachments", []),
        "data": about,
    }


def _summary(folder: DumpFolder, saved: Counter[str]) -> str:
    held = " and ".join(kind.counted(len(folder.saved[kind.subfolder])) for kind in ITEM_KINDS)
    tally = {**saved, "failed": len(folder.state["failed"])}
    changes = ", ".join(f"{count:,} {what}" for what, count in tally.items() if count) or "no changes"
    return f"{folder.state['data']['nameWithOwner']}: {changes}. {folder.path} holds {held}."
