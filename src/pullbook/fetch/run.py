"""A whole `pullbook fetch`, from the token to the closing summary."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch import repository
from pullbook.fetch.attachments import Downloader, save_attachments
from pullbook.fetch.client import RESUME, Client, Json, QuotaSpent, Stopped
from pullbook.fetch.endpoint import Token, find_endpoint, find_token
from pullbook.fetch.folder import Store
from pullbook.fetch.items import ItemFetcher
from pullbook.fetch.sync import KINDS, Sync


class Options(NamedTuple):
    output: Path
    api_url: str | None
    since: str
    full: bool
    attachments: bool
    pause_on_quota: bool
    refuse_private: bool


def fetch_all(names: list[str], options: Options) -> None:
    """One repository's failure does not keep the others from being fetched."""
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


def _fetch_one(name: str, options: Options, client: Client, token: Token, console: Console) -> None:
    about = repository.look_up(client, name)
    if about["isPrivate"] and options.refuse_private:
        raise PullbookError(
            "It is private, and a Pages site is public. To publish it anyway, set `allow-private: true`."
        )
    if about["nameWithOwner"].lower() != name.lower():
        console.info(f"{name} is now {about['nameWithOwner']}, and is saved under that name.")
    store = Store(options.output, about)
    full = options.full
    if store.state.get("data", about).get("isPrivate") != about["isPrivate"]:
        # Every item's file says whether it is private, and GitHub does not count that as a change.
        full, store.state["unfinished"] = True, None
    store.state = _renewed(store.state, about | repository.labels_and_milestones(client, about))
    sync = Sync(client, ItemFetcher(client, console), store, console)
    try:
        sync.run(options.since, full)
        if options.attachments:
            with closing(Downloader(client.endpoint, token if about["isPrivate"] else None)) as downloader:
                save_attachments(store, downloader, console)
    finally:
        store.save_state()
        console.info(_summary(store, sync))


def _renewed(state: Json, about: Json) -> Json:
    names = {*state.get("earlier_names", []), state.get("data", about).get("nameWithOwner", "")}
    return {
        "synced_at": state.get("synced_at"),
        "since": state.get("since"),
        "unfinished": state.get("unfinished"),
        "failed": state.get("failed", {}),
        "not_saved": state.get("not_saved", {}),
        "earlier_names": sorted(
            name for name in names if name.lower() not in ("", about["nameWithOwner"].lower())
        ),
        "attachments": state.get("attachments", []),
        "data": about,
    }


def _summary(store: Store, sync: Sync) -> str:
    held = " and ".join(
        f"{count:,} {kind.words.removesuffix('s') if count == 1 else kind.words}"
        for kind in KINDS
        for count in [len(store.saved[kind.folder])]
    )
    tally = {**sync.tally, "failed": len(store.state["failed"])}
    changes = ", ".join(f"{count:,} {what}" for what, count in tally.items() if count) or "no changes"
    return f"{store.state['data']['nameWithOwner']}: {changes}. {store.folder} holds {held}."
