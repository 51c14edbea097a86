"""The name of an item as a user types it, OWNER/REPO#12 or a URL, and lists of such names.

`fetch` takes them from the command line, or from a survey of what some dumps leave to be fetched.
"""

import re
from typing import NamedTuple

from pullbook.errors import PullbookError
from pullbook.model import addresses

_ITEM_NAME = re.compile(rf"(?P<repo>{addresses.REPO})#0*(?P<number>[1-9][0-9]{{0,8}})")


class ItemName(NamedTuple):
    repo: str
    number: int
    host: str | None = None  # None: whichever GitHub is fetched from

    @classmethod
    def parse(cls, text: str) -> "ItemName | None":
        """From OWNER/REPO#12, or from its URL."""
        if found := _ITEM_NAME.fullmatch(text):
            return cls(found["repo"], int(found["number"]))
        address = addresses.parse(text)
        return cls(address.repo, address.number, address.host) if address and address.number else None

    @property
    def key(self) -> tuple[str, int]:
        return self.repo.lower(), self.number


def name_or_number(text: str) -> ItemName | int:
    """An ITEM, as the commands and a coding agent give it."""
    if name := ItemName.parse(text):
        return name
    if text.removeprefix("#").isdecimal():
        return int(text.removeprefix("#"))
    raise PullbookError(f"{text!r} is not like OWNER/REPO#12, an item's URL or a number")


class Survey(NamedTuple):
    held: list[ItemName]
    partial: list[ItemName]  # those of `held` that a fetch can add to
    linked: list[ItemName]  # referred to, and not held
