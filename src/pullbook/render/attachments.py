"""Local copies of the attachments that `fetch` or python-github-backup saved.

Takes the dumps' lists of attachments, and gives the files to copy and the path that stands for each address.
A copy is named by its content, so that no browser will run it as a page or a script.
"""

import codecs
import os
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pullbook.analyse.catalogue import Catalogue
from pullbook.errors import PullbookError
from pullbook.hashing import digest, signature
from pullbook.model.items import Attachment, Repository
from pullbook.model.record import Record
from pullbook.model.sources import File
from pullbook.read.files.finding import is_backups_attachment
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.rendered_item import RenderedItem

IMAGES = (".png", ".jpg", ".gif", ".webp")

# The extension comes from the content, never from the uploader.
_EXTENSION_BY_START = {
    rb"\x89PNG": ".png",
    rb"\xff\xd8\xff": ".jpg",
    rb"GIF8": ".gif",
    rb"RIFF....WEBP": ".webp",
    rb"....ftyp": ".mp4",
    rb"\x1aE\xdf\xa3": ".webm",
    rb"PK\x03\x04": ".zip",
    rb"\x1f\x8b": ".gz",
    rb"%PDF-": ".pdf",
}
_SAVED_NAME = re.compile(r"attachments/[\w-]+\.attachment")
_IMAGE = re.compile(r'<img (?:[a-z]+="[^"]*" )*?src="(https?://[^"]*)')  # as the sanitiser writes it


class UncopiedAttachment(NamedTuple):
    url: str
    why: str


class _ListedAttachment(Record):
    folder: str  # of the dump that lists it
    attachment: Attachment


class _SavedCopy(Record):
    path: bytes  # a file's name need not be valid Unicode
    signature: str  # so that a changed file is copied again


class Attachments:
    def __init__(self, repositories: dict[str, list[tuple[File, Repository]]], catalogue: Catalogue) -> None:
        self._copies: dict[str, SiteFile] = {}
        problems: dict[str, str] = {}
        for listed in _linked_to(_all_listed(repositories), catalogue):
            if problem := self._add(listed.folder, listed.attachment):
                problems[listed.attachment.url] = problem
        # Another dump may have had a good copy.
        self.failures = [
            UncopiedAttachment(url, problems[url]) for url in sorted(problems) if not self.local(url)
        ]

    def local(self, url: str) -> str | None:
        """The path of the site's copy."""
        if not self._copies:
            return None
        copy = self._copies.get(unquote(url))
        return copy.path if copy else None

    def has_image(self, url: str) -> bool:
        return (self.local(url) or "").endswith(IMAGES)

    def files(self) -> Iterator[SiteFile]:
        return iter(self._copies.values())

    def _add(self, folder: str, attachment: Attachment) -> str | None:
        """Plans the copy, or returns why there can be none."""
        if not attachment.file:
            return attachment.error or "it was not saved"
        path = Path(folder, attachment.file)
        if not _is_where_attachments_are_saved(folder, attachment.file):
            return "its saved copy is not a plain file beside the dumps"
        if not os.path.isfile(path):
            return "its saved copy is missing, or inside an archive"
        try:
            with path.open("rb") as stream:
                head = stream.read(1024)
                status = os.fstat(stream.fileno())
        except OSError as error:
            return f"its saved copy cannot be read ({error.strerror})"
        url = unquote(attachment.url)
        name = urls.attachment(digest(url.encode()) + _extension(head))
        saved = _SavedCopy(os.fsencode(path), signature(status))
        self._copies[url] = SiteFile(name, copy_of, saved, weight=status.st_size // 20)
        return None


def state_of_saved_copies(repositories: dict[str, list[tuple[File, Repository]]]) -> list[str | None]:
    """Changes when a listed file appears, goes or is changed."""
    states: list[str | None] = []
    for listed in _all_listed(repositories):
        folder, name = listed.folder, listed.attachment.file or ""
        try:
            is_saved = name and _is_where_attachments_are_saved(folder, name)
            states.append(signature(os.stat(Path(folder, name))) if is_saved else None)
        except OSError:
            states.append("")
    return states


def images_in(item: RenderedItem) -> tuple[str, ...]:
    """The addresses of those that its texts embed."""
    found = (url for event in item.all_events() for url in _IMAGE.findall(event.html or ""))
    return tuple(dict.fromkeys(map(unescape, found)))


def _is_where_attachments_are_saved(folder: str, name: str) -> bool:
    """A list could name any file, such as the dump of an item that is left out."""
    path = os.path.join(folder, name)
    if "\0" in name or os.path.islink(path) or os.path.islink(os.path.dirname(path)):
        return False
    if _SAVED_NAME.fullmatch(name):
        return True
    return name == os.path.basename(name) and is_backups_attachment(os.path.abspath(path))


def _all_listed(repositories: dict[str, list[tuple[File, Repository]]]) -> list[_ListedAttachment]:
    listed = []
    for accounts in repositories.values():
        for file, repository in accounts:
            listed += [_ListedAttachment(file.folder, attachment) for attachment in repository.attachments]
    return listed


def _linked_to(listed: list[_ListedAttachment], catalogue: Catalogue) -> list[_ListedAttachment]:
    """Those that a published text links to: a comment that is left out takes its attachments with it."""
    if not listed:
        return []
    linked = {unquote(url) for item in catalogue.items.values() for url in item.links}
    return [each for each in listed if unquote(each.attachment.url) in linked]


def copy_of(site: Site, path: str, saved: _SavedCopy, stored: bytes) -> bytes:
    source = Path(os.fsdecode(saved.path))
    try:
        return source.read_bytes()
    except OSError as error:
        raise PullbookError(f"{source}: {error.strerror}. Fetch the attachments again") from None


def _extension(head: bytes) -> str:
    for pattern, extension in _EXTENSION_BY_START.items():
        if re.match(pattern, head, re.DOTALL):
            return extension
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return ".bin"
    return ".bin" if b"\0" in head else ".txt"
