"""The steps of the Action that call GitHub, beside `fetch` itself. They are no public commands.

They keep a copy of the dumps that outlives the Actions cache, as an archive in a draft release. Dumps hold
what the site leaves out. Anyone can read a public repository's artifacts and branches, but only those who
can push see its drafts.
"""

import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import httpx

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch.client import TIMEOUT, USER_AGENT, is_limited, json_body
from pullbook.fetch.endpoint import find_endpoint, find_token
from pullbook.model import times
from pullbook.read.formats.api_values import Json

_RELEASE = {
    "tag_name": "pullbook-dumps",  # a draft makes no tag
    "name": "pullbook's dumps (do not publish)",
    "body": "The pullbook Action restores these files when its cache is lost. It is safe to delete them.",
    "draft": True,
    "prerelease": True,  # so that tools which draft the next release do not take it for theirs
}
_DAYS_UNUSED = 90  # after which the archive of another choice of repositories is deleted


class NotAllowed(PullbookError):
    """The job's token lacks the permission."""


class Backup:
    def __init__(self, http: httpx.Client, repository_url: str, prefix: str) -> None:
        """`prefix` starts the names of the archives that were made for one choice of what to fetch."""
        self._http = http
        self._url = f"{repository_url}/releases"
        self._prefix = prefix

    def restore(self, folder: Path) -> bool:
        """Fills an empty folder, whole or not at all. False if there is no backup."""
        assets = [asset for release in self._releases() for asset in release["assets"]]
        whole = [asset for asset in assets if self._is_ours(asset) and asset["state"] == "uploaded"]
        if not whole:
            return False
        newest = max(whole, key=lambda asset: asset["id"])
        url = f"{self._url}/assets/{newest['id']}"
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive, unpacked = Path(scratch, "dumps.zip"), Path(scratch, "dumps")
            accept = {"Accept": "application/octet-stream"}
            with self._http.stream("GET", url, headers=accept) as response, archive.open("wb") as file:
                file.writelines(response.raise_for_status().iter_bytes())
            try:
                with zipfile.ZipFile(archive) as files:
                    files.extractall(unpacked)
            except zipfile.BadZipFile:
                raise PullbookError(
                    f"{newest['name']} is damaged. Delete it from the draft release “{_RELEASE['name']}”."
                ) from None
            folder.rmdir()
            unpacked.rename(folder)
        return True

    def save(self, folder: Path, run: str) -> None:
        """Earlier archives are deleted only once the new one has arrived."""
        releases = self._releases()
        drafts = [release for release in releases if release["draft"]]
        draft = drafts[0] if drafts else _checked(self._http.post(self._url, json=_RELEASE)).json()
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            archive = Path(shutil.make_archive(f"{scratch}/dumps", "zip", folder))
            with archive.open("rb") as file:
                response = self._http.post(
                    draft["upload_url"].partition("{")[0],
                    params={"name": f"{self._prefix}{run}.zip"},
                    headers={"Content-Type": "application/zip"},
                    content=file,
                )
        unused_since = times.seconds(_checked(response).json()["created_at"]) - _DAYS_UNUSED * times.DAY
        for release in releases:
            for asset in release["assets"]:
                is_unused = times.seconds(asset["created_at"]) < unused_since
                if self._is_ours(asset) or is_unused or not release["draft"]:  # published by mistake
                    _checked(self._http.delete(f"{self._url}/assets/{asset['id']}"))

    def _is_ours(self, asset: Json) -> bool:
        return bool(asset["name"].startswith(self._prefix))

    def _releases(self) -> list[Json]:
        """Those that the Action made, each with its archives alone. A draft cannot be found by its tag."""
        found = []
        url: str | None = f"{self._url}?per_page=100"
        while url:
            response = _checked(self._http.get(url))
            found += [release for release in response.json() if release["tag_name"] == _RELEASE["tag_name"]]
            url = response.links.get("next", {}).get("url")
        for release in found:
            release["assets"] = [
                asset for asset in release["assets"] if asset["name"].startswith("pullbook-")
            ]
        return found


def _checked(response: httpx.Response) -> httpx.Response:
    if response.status_code in (403, 404) and not is_limited(response, json_body(response)):
        raise NotAllowed(
            "The dumps have no backup, so they are lost if GitHub drops the Actions cache. "
            "Give the job the permission `contents: write`, or set `backup: false`."
        )
    return response.raise_for_status()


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
