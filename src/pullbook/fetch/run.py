"""A whole `pullbook fetch`, from the token to the closing summary."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from pullbook.config.exclusions import Exclusions
from pullbook.console import Console, Reporter, Silent
from pullbook.errors import PullbookError
from pullbook.fetch.choosing import Batch, Cause, by_repository
from pullbook.fetch.client import RESUME, Client, QuotaSpent, Stopped
from pullbook.fetch.command import FetchOptions
from pullbook.fetch.endpoint import find_endpoint, find_token
from pullbook.fetch.sync import Step
from pullbook.fetch.updating import Updater
from pullbook.model.wanted import ItemName, Survey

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
        with closing(Client(endpoint, token, console, options.pause_on_quota)) as client:
            updater = Updater(options, exclude, client, token, console)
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

    def fetch_repositories(self, updater: Updater, names: list[str]) -> None:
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

    def _advance(self, name: str, sync: Iterator[Step]) -> Step | None:
        """Takes one step of a sync, and gives the next."""
        try:
            return next(sync, None)
        except Stopped:
            raise
        except PullbookError as error:
            self.failures.append(f"{name}: {error}")
            return None

    def fetch_items(self, updater: Updater, wanted: list[tuple[ItemName, Cause]]) -> None:
        for batch in by_repository(wanted):
            try:
                files, missed = updater.fetch_named(batch)
            except Stopped:
                raise
            except PullbookError as error:
                self._report(batch, sorted(batch.causes), str(error))
                continue
            self.saved_files += files
            for number, why in sorted(missed.items()):
                self._report(batch, [number], why)

    def _report(self, batch: Batch, numbers: list[int], why: str) -> None:
        names = batch.repo + ", ".join(f"#{number}" for number in numbers)
        if all(batch.causes[number] is Cause.LINKED for number in numbers):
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
