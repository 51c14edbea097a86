"""Finds the repositories that a dump marks as private, so that references to them can be withheld.

Someone with access to a private repository sees its references on public items, and so do their dumps.
Every JSON format describes a repository in one of a few ways, so one search serves them all.
"""

import re

from pullbook.model import addresses
from pullbook.read.formats.api_values import Json, is_private, text_at

# Few dumps have a mark, and this is much quicker than a search of their values.
# A pattern with a fixed first letter is the quickest, so this starts at the "v" of "private" or "visibility".
_SIGN = re.compile(rb'v(?:ate"\s*:\s*true|isibility"\s*:\s*"(?i:private|internal)")')


def may_have_marks(data: bytes) -> bool:
    return bool(_SIGN.search(data))


def private_repositories(values: object) -> list[str]:
    """Their names, in lower case, wherever in the JSON they are."""
    names: set[str] = set()
    waiting = [values]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.values()
            if is_private(value):
                names.add(_name(value))
            if is_private(value.get("repository")):  # a query may have asked only the item for its address
                names.add(_name(value["repository"]) or _name_in_address(value))
    return sorted(name.lower() for name in names if addresses.is_repo_name(name))


def _name(repository: Json) -> str:
    owner = text_at(repository, "owner.login", "ownerLogin")
    name = text_at(repository, "name")
    joined = f"{owner}/{name}" if owner and name else None
    return text_at(repository, "full_name", "nameWithOwner") or joined or _name_in_address(repository)


def _name_in_address(record: Json) -> str:
    address = addresses.parse(text_at(record, "html_url", "url"))
    return address.repo if address else ""
