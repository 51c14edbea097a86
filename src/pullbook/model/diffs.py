"""What a pull request does to one file, line by line, as a clone or a dump gives it."""

from typing import Literal

from pullbook.model.items import ChangedFile
from pullbook.model.record import Record

Status = Literal["added", "removed", "modified", "renamed", "copied"]


class FileDiff(Record):
    file: ChangedFile
    status: Status
    hunks: bytes | None  # from the first "@@" on. Empty if no line changed, and None if the dump lacks them
    is_binary: bool = False
    modes: tuple[str, str] | None = None  # before and after, if they differ
