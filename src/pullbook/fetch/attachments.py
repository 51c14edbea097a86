"""Copies of the images and files that people uploaded to GitHub.

Anyone can write a link in a comment, so each address, and each redirect from it, must be one of GitHub's own
upload addresses.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

import httpx

from pullbook.console import Console
from pullbook.fetch.client import TIMEOUT, USER_AGENT
from pullbook.fetch.endpoint import AccessToken, Endpoint, origin
from pullbook.fetch.folder import DumpFolder, write_whole
from pullbook.model.items import GITHUB

LARGEST = 25_000_000  # bytes

_UPLOAD_PATH = re.compile(r"/(user-attachments/(assets|files)|[\w-]+/[\w.-]+/(assets|files)/[0-9]+)/.+")
_SERVER_UPLOAD_PATH = re.compile(r"/storage/user/[0-9]+/files/[\w-]+")  # on Enterprise Server
_IMAGE_ORIGINS = {
    "https://user-images.githubusercontent.com",
    "https://private-user-images.githubusercontent.com",
    "https://cloud.githubusercontent.com",
}
# Where GitHub redirects to. Buckets are named in full, as anyone can make one with a like name.
_STORAGE_ORIGINS = {
    "https://objects.githubusercontent.com",
    "https://github-production-user-asset-6210df.s3.amazonaws.com",
    "https://github-production-repository-file-5c1aeb.s3.amazonaws.com",
}
_LINK = re.compile(r"""https?://(?:[^\s<>"'`()\[\]|\\]|\([^\s<>"'`()]*\))+""")
_REDIRECTS = 5
_TRIES = 2
_FAULTS_IN_A_ROW = 5


class NotSaved(Exception):
    """A download failed. The message says why, and is shown on the sources page."""


class Downloader:
    def __init__(
        self, endpoint: Endpoint, token: AccessToken | None, transport: httpx.BaseTransport | None = None
    ) -> None:
        """Give a token for a private repository only: in a public one, it would expose private uploads."""
        self._web = endpoint.web
        self._token = token
        self._faults_in_a_row = 0
        self._http = httpx.Client(
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "identity"},
            timeout=TIMEOUT,
            trust_env=not endpoint.is_local,
            transport=transport,
        )

    def close(self) -> None:
        self._http.close()

    def is_upload(self, address: str | httpx.URL) -> bool:
        try:
            url = httpx.URL(address)
        except (httpx.InvalidURL, UnicodeError):
            return False
        if url.userinfo or ".." in url.path.split("/"):
            return False
        if origin(url) == self._web != f"https://{GITHUB}" and _SERVER_UPLOAD_PATH.fullmatch(url.path):
            return True
        if origin(url) in (self._web, f"https://{GITHUB}"):
            return bool(_UPLOAD_PATH.fullmatch(url.path))
        return origin(url) in _IMAGE_ORIGINS

    def get(self, address: str) -> bytes:
        if self._faults_in_a_row >= _FAULTS_IN_A_ROW:
            raise NotSaved("not tried, as GitHub was limiting or failing downloads")
        for _ in range(_TRIES):
            try:
                content = self._follow(httpx.URL(address))
            except httpx.RequestError as error:
                cause = type(error).__name__
            else:
                self._faults_in_a_row = 0
                return content
        self._faults_in_a_row += 1
        raise NotSaved(f"the connection failed ({cause})")

    def _follow(self, url: httpx.URL) -> bytes:
        for _ in range(_REDIRECTS):
            headers = {}
            if self._token and origin(url) == self._web:
                headers["Authorization"] = f"Bearer {self._token.secret}"
            with self._http.stream("GET", url, headers=headers) as response:
                if not response.next_request:
                    return self._read(response)
                url = response.next_request.url
            if origin(url) == self._web and url.path.startswith("/login"):
                raise NotSaved("GitHub asks for a login")
            if not (self.is_upload(url) or origin(url) in _STORAGE_ORIGINS):
                raise NotSaved(f"it redirects to an address on {url.host} that is not for GitHub's uploads")
        raise NotSaved("it redirects too often")

    def _read(self, response: httpx.Response) -> bytes:
        if response.status_code == 429:
            self._faults_in_a_row = _FAULTS_IN_A_ROW  # limited: leave the rest for the next run
        if response.status_code != 200:
            raise NotSaved(f"GitHub answers HTTP {response.status_code}")
        too_large = NotSaved(f"it is larger than {LARGEST / 1e6:g} MB")
        stated = response.headers.get("content-length", "")
        if stated.isdecimal() and int(stated) > LARGEST:
            raise too_large
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > LARGEST:
                raise too_large
        return bytes(content)


def save_attachments(folder: DumpFolder, downloader: Downloader, console: Console) -> None:
    """Downloads what is not yet saved, earlier failures included, and lists it all in the folder's state."""
    links = {link for _, envelope in folder.envelopes() for link in _links(envelope["data"])}
    uploads = sorted(filter(downloader.is_upload, links))
    missing = [url for url in uploads if not (folder.path / _file_name(url)).exists()]
    name = folder.state["data"]["nameWithOwner"]
    errors = {}
    with console.progress(f"Saving attachments of {name}", len(missing)) as advance:
        for url in missing:
            try:
                write_whole(folder.path / _file_name(url), downloader.get(url))
            except NotSaved as error:
                errors[url] = str(error)
            advance(1)
    folder.state["attachments"] = [
        {"url": url, "error": errors[url]} if url in errors else {"url": url, "file": _file_name(url)}
        for url in uploads
    ]
    if errors:
        console.warn(
            f"{name}: {len(errors):,} of {len(uploads):,} attachments were not saved. "
            "The site's sources page lists them, and the next run tries again."
        )


def _file_name(url: str) -> str:
    # Nothing that the uploader chose, so that no server takes the copy for a page or a script.
    return f"attachments/{hashlib.sha256(url.encode()).hexdigest()[:32]}.attachment"


def _links(value: Any) -> Iterator[str]:
    """The links in every `body` inside a JSON value."""
    if isinstance(value, list):
        for entry in value:
            yield from _links(entry)
    elif isinstance(value, dict):
        for link in _LINK.findall(value.get("body") or ""):
            yield link.rstrip(".,:;!?*_~")
        yield from _links(list(value.values()))
