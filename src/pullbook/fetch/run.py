"""A whole `pullbook fetch`, from the token to the closing summary."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch import repository
from pullbook.fetch.attachments import Downloader, save_attachments
from pullbook.fetch.client import RESUME, Client, QuotaSpent, Stopped
from pullbook.fetch.endpoint import AccessToken, find_endpoint, find_token
from pullbook.fetch.folder import DumpFolder
from pullbook.fetch.items import ItemFetcher
from pullbook.fetch.sync import ITEM_KINDS, Sync
from pullbook.read.vocabulary import Json


class FetchOptions(NamedTuple):
    output: Path
    api_url: str | None
    since: str  # a time, or empty for the beginning
    full: bool
    attachments: bool
    pause_on_quota: bool
    refuse_private: bool


def fetch_all(names: list[str], options: FetchOptions) -> None:
    """Fetches each repository. The failure of one does not keep the others from being fetched."""
    console = Console()
    endpoint = find_endpoint(options.api_url)
    token = find_token(endpoint)
    failures = []
    try:
        with closing(Client(endpoint, token, console, options.pause_on_quota)) as client:
            for name in names:
                try:
                    _fetch_one(name, options, client, token, console)
                except Stopped:
                    raise
                except PullbookError as error:
                    failures.append(f"{name}: {error}")
    except QuotaSpent as error:
        if options.pause_on_quota:
            console.warn(str(error))
        else:
            failures.append(str(error))
    except Stopped as error:
        failures.append(str(error))
    except OSError as error:
        failures.append(f"Cannot use {error.filename or options.output}: {error.strerror or error}. {RESUME}")
    for failure in failures[:-1]:
        console.error(failure)
    if failures:
        raise PullbookError(failures[-1])


def _fetch_one(
    name: str, options: FetchOptions, client: Client, token: AccessToken, console: Console
) -> None:
    about = repository.look_up(client, name)
    if about["isPrivate"] and options.refuse_private:
        raise PullbookError(
            "It is private, and a Pages site is public. To publish it anyway, set `allow-private: true`."
        )
    if about["nameWithOwner"].lower() != name.lower():
        console.info(f"{name} is now {about['nameWithOwner']}, and is saved under that name.")
    folder = DumpFolder(options.output, about)
    full = options.full
    if folder.state.get("data", about).get("isPrivate") != about["isPrivate"]:
        # Every item's file says whether it is private, and GitHub does not count that as a change.
        full = True
        folder.state["unfinished"] = None
    about |= repository.labels_and_milestones(client, about)
    folder.state = _renewed(folder.state, about)
    sync = Sync(client, ItemFetcher(client, console), folder, console)
    try:
        sync.run(options.since, full)
        if options.attachments:
            download_token = token if about["isPrivate"] else None
            with closing(Downloader(client.endpoint, download_token)) as downloader:
                save_attachments(folder, downloader, console)
    finally:
        folder.save_state()
        console.info(_summary(folder, sync))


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


def _summary(folder: DumpFolder, sync: Sync) -> str:
    held = " and ".join(kind.counted(len(folder.saved[kind.subfolder])) for kind in ITEM_KINDS)
    tally = {**sync.tally, "failed": len(folder.state["failed"])}
    changes = ", ".join(f"{count:,} {what}" for what, count in tally.items() if count) or "no changes"
    return f"{folder.state['data']['nameWithOwner']}: {changes}. {folder.path} holds {held}."
