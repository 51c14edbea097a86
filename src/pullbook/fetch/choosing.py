"""Which single items a run is to fetch, and why."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from pullbook.model.wanted import ItemName


class Cause(Enum):
    NAMED = "named"  # fetched whatever the settings say
    PARTIAL = "partial"
    LINKED = "linked"  # a reference may lead nowhere, so missing one is no failure


class Batch(NamedTuple):
    """The items to fetch from one repository."""

    repo: str
    host: str | None
    causes: dict[int, Cause]  # by number


def by_repository(wanted: Iterable[tuple[ItemName, Cause]]) -> list[Batch]:
    """An item that is wanted twice keeps its first cause."""
    spellings: dict[str, str] = {}
    causes: dict[tuple[str, str | None], dict[int, Cause]] = defaultdict(dict)
    for item, cause in wanted:
        repo = spellings.setdefault(item.repo.lower(), item.repo)
        causes[repo, item.host].setdefault(item.number, cause)
    return [Batch(repo, host, numbers) for (repo, host), numbers in causes.items()]
