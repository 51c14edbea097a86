"""The steps of the Action that call GitHub, beside `fetch` itself. They are no public commands."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import httpx

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch.backup import Backup, NotAllowed
from pullbook.fetch.client import TIMEOUT, USER_AGENT, json_body
from pullbook.fetch.endpoint import find_endpoint, find_token

_PART_FILE = "partial-fetch.json"  # only in a site that was built from a part; it has the number of items
_FOLDER = click.Path(path_type=Path)


@click.group()
def steps() -> None:
    pass


@steps.command("restore")
@click.argument("dumps", type=_FOLDER)
@click.argument("prefix")
def restore(dumps: Path, prefix: str) -> None:
    """Restores the dumps if the cache had none. A failure ends the job, lest a part replace the backup."""
    if any(dumps.iterdir()):
        return
    with suppress(NotAllowed), _backup(prefix, "restore") as backup:
        if backup.restore(dumps):
            Console().info("The cache had no dumps, so they are restored from the backup.")


@steps.command("back-up")
@click.argument("dumps", type=_FOLDER)
@click.argument("prefix")
@click.argument("run")
def back_up(dumps: Path, prefix: str, run: str) -> None:
    """A failure is only a warning: the cache and the earlier backup remain."""
    if not any(dumps.glob("*/*/repository.json")):
        return
    try:
        with _backup(prefix, "save") as backup:
            backup.save(dumps, run)
    except PullbookError as error:
        Console().warn(str(error))


@steps.command("check-part")
@click.argument("dumps", type=_FOLDER)
@click.argument("site", type=_FOLDER)
@click.argument("base_url")
def check_part(dumps: Path, site: Path, base_url: str) -> None:
    """Lets a site that holds only a part be published where there is none yet, or a smaller part."""
    count = sum(1 for _ in dumps.glob("*/*/*/*.json"))
    if not (base_url and _may_replace(base_url.rstrip("/"), count)):
        raise PullbookError(
            f"The quota ran out after {count:,} items, and the published site may hold more, so it stays "
            "as it is. The next run goes on from here, and publishes once everything is fetched."
        )
    (site / _PART_FILE).write_text(f'{{"items": {count}}}\n', "utf-8")


def _may_replace(base_url: str, count: int) -> bool:
    """False also where the site cannot be read, as behind a login."""
    try:
        with httpx.Client(headers={"User-Agent": USER_AGENT}, timeout=TIMEOUT) as http:
            if http.get(f"{base_url}/").status_code == 404:
                return True
            published = json_body(http.get(f"{base_url}/{_PART_FILE}")).get("items")
    except (httpx.HTTPError, httpx.InvalidURL):
        return False
    return isinstance(published, int) and published <= count


@contextmanager
def _backup(prefix: str, verb: str) -> Iterator[Backup]:
    endpoint = find_endpoint(None)
    headers = {"Authorization": f"Bearer {find_token(endpoint).secret}", "User-Agent": USER_AGENT}
    try:
        # A download redirects to GitHub's storage, and httpx sends no token there.
        with httpx.Client(
            headers=headers, timeout=TIMEOUT, follow_redirects=True, trust_env=not endpoint.is_local
        ) as http:
            yield Backup(http, f"{endpoint.rest}/repos/{os.environ['GITHUB_REPOSITORY']}", prefix)
    except (httpx.HTTPError, OSError) as error:
        # Not the error's own text, which can hold a signed address of the archive.
        cause = (
            f"HTTP {error.response.status_code}"
            if isinstance(error, httpx.HTTPStatusError)
            else type(error).__name__
        )
        raise PullbookError(
            f"Cannot {verb} the backup of the dumps ({cause}). The next run tries again."
        ) from None


if __name__ == "__main__":
    try:
        steps()
    except PullbookError as failure:
        Console().error(str(failure))
        sys.exit(1)
