"""The files that dumps come from, and the marks by which pullbook knows its own output among them."""

import os

from pullbook.model.record import Record

MANIFEST = ".pullbook-files"  # in a built site or a Markdown export: what pullbook wrote there
CACHE_TAG = "CACHEDIR.TAG"
DATABASE_MARK = b"plbk"  # the application id in the header of an exported database


class File(Record):
    path: str  # as the user would type it; an archive's member follows its archive's path
    name: str  # for the site, which must not depend on where the dumps lie
    named: bool = False  # on the command line
    signature: str = ""  # changes whenever the file does
    changed_ns: int = 0
    size: int = 0

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)


class Notice(Record):
    file: File
    text: str
    repo: str | None = None  # the one that the text gives away, if any


class Source(Record):
    """A dump that an item is in."""

    name: str
    format: str  # its name
    stamp: str
    is_capture: bool
