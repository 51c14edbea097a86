"""Local copies of attachments, under names that no browser will run as a page or a script."""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from pullbook.analyse.groups import Catalogue
from pullbook.errors import PullbookError
from pullbook.hashing import digest, signature
from pullbook.model.items import Attachment, Repository
from pullbook.model.sources import File
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile

IMAGES = (".png", ".jpg", ".gif", ".webp")

# The extension comes from the content, never from the uploader.
_BY_CONTENT = {rb"\x89PNG": ".png", rb"\xff\xd8\xff": ".jpg", rb"GIF8": ".gif", rb"RIFF....WEBP": ".webp"}
_BY_CONTENT |= {rb"....ftyp": ".mp4", rb"\x1aE\xdf\xa3": ".webm", rb"PK\x03\x04": ".zip", rb"\x1f\x8b": ".gz"}
_BY_CONTENT |= {rb"%PDF-": ".pdf"}
_SAVED_NAME = re.compile(r"attachments/[\w-]+\.attachment")


class Attachments:
    def __init__(self, repositories: dict[str, list[tuple[File, Repository]]], catalogue: Catalogue) -> None:
        listed = [
            (f, each) for facts in repositories.values() for f, repo in facts for each in repo.attachments
        ]
        # Only what a published text links to: a comment that is left out takes its attachments with it.
        wanted = (
            {unquote(url) for item in catalogue.items.values() for url in item.links} if listed else set()
        )
        self._copies: dict[str, SiteFile] = {}
        problems: dict[str, str] = {}
        for file, attachment in listed:
            if unquote(attachment.url) in wanted and (problem := self._add(file, attachment)):
                problems[attachment.url] = problem
        self.failures = sorted(pair for pair in problems.items() if not self.local(pair[0]))

    def local(self, url: str) -> str | None:
        copy = self._copies.get(unquote(url)) if self._copies else None
        return copy.path if copy else None

    def files(self) -> Iterator[SiteFile]:
        return iter(self._copies.values())

    def _add(self, listing: File, attachment: Attachment) -> str | None:
        if not attachment.file:
            return attachment.error or "it was not saved"
        path = Path(listing.folder, attachment.file)
        if not _SAVED_NAME.fullmatch(attachment.file) or path.is_symlink() or path.parent.is_symlink():
            return "its saved copy is not a plain file beside the dumps"
        try:
            with path.open("rb") as stream:
                head, status = stream.read(1024), os.fstat(stream.fileno())
        except OSError:
            return "its saved copy is missing, or inside an archive"
        url = unquote(attachment.url)
        name = urls.attachment(digest(url.encode()) + _extension(head))
        self._copies[url] = SiteFile(
            name, copy_of, (os.fsencode(path), signature(status)), weight=status.st_size // 20
        )
        return None


def copy_of(site: Site, path: str, data: tuple[bytes, str], stored: bytes) -> bytes:
    source = Path(os.fsdecode(data[0]))
    try:
        return source.read_bytes()
    except OSError as error:
        raise PullbookError(f"{source}: {error.strerror}. Fetch the attachments again") from None


def _extension(head: bytes) -> str:
    for pattern, extension in _BY_CONTENT.items():
        if re.match(pattern, head, re.DOTALL):
            return extension
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return ".bin"
    return ".bin" if b"\0" in head else ".txt"
