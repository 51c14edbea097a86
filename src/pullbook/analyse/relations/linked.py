"""Lists the items that a repository's dumps refer to and do not hold, the most cited first.

The site shows them as "Linked items", and `fetch` can get them. A number too high to have been given out is
not taken for an item.
"""

from bisect import bisect_right
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.citations import ref_at
from pullbook.analyse.summary import Key, Summary
from pullbook.config.exclusions import Exclusions
from pullbook.model import addresses
from pullbook.model.items import ItemType, Ref
from pullbook.text.references import references_in

_LEAST_HEADROOM = 200  # numbers that even a young repository may have given out beyond the highest known


class LinkReason(Enum):
    """What a linked item has to do with one in the dumps."""

    CITED = "Cited by"
    MENTIONS = "Mentions"
    ALONGSIDE = "Named in a commit that refers to"


@dataclass
class LinkedItem:
    repo: str
    number: int
    type: ItemType | None = None
    title: str | None = None
    ties: dict[LinkReason, set[Key]] = field(default_factory=dict)  # to the items in the dumps

    def rank(self, home: str) -> tuple[int, bool, bool, bool, str, int]:
        """A sort key: the most cited first, then those that a reader can tell most about."""
        tied_items = set[Key]().union(*self.ties.values())
        is_remote = self.ties.keys() == {LinkReason.ALONGSIDE}
        return -len(tied_items), not self.title, is_remote, self.repo != home, self.repo.lower(), -self.number


class Linked(NamedTuple):
    items: list[LinkedItem]  # the most cited first
    too_high: int  # how many numbers in the texts were not taken for items


class _Citation(NamedTuple):
    ref: Ref
    tie: LinkReason = LinkReason.CITED
    is_sure: bool = True


def find_linked(
    repo: Repo, catalogue: Catalogue, exclude: Exclusions, unselected: Set[str], gone: Set[Key]
) -> Linked:
    """`unselected` has the repositories, in lower case, whose dumps were given and are not in use."""
    found: dict[Key, LinkedItem] = {}
    doubted = set()
    numbering = cache(lambda: _Numbering(repo, catalogue))  # whole dumps seldom need it
    former_names = _former_names(repo, catalogue)
    for item in sorted(repo.items, key=lambda item: (item.stamp, item.number)):  # so the newest title wins
        for ref, tie, is_sure in _citations(item):
            name = repo.name if ref.repo.lower() in former_names else catalogue.repo_name(ref.repo)
            if (name, ref.number) in catalogue.items or (name, ref.number) in gone:
                continue
            if name.lower() in unselected or exclude.covers(name, ref.number):
                continue
            key = name.lower(), ref.number
            if not is_sure and ref.number > numbering().highest_for(item):
                doubted.add(key)
                continue
            linked = found.setdefault(key, LinkedItem(name, ref.number))
            linked.type = ref.type or linked.type
            linked.title = ref.title or linked.title
            linked.ties.setdefault(tie, set()).add(item.key)

    ranked = sorted(found.values(), key=lambda each: each.rank(repo.name))
    return Linked(ranked, len(doubted - found.keys()))


def _citations(item: Summary) -> Iterator[_Citation]:
    for ref in item.stated_refs:
        yield _Citation(ref)
    for ref in item.referrers:
        yield _Citation(ref, LinkReason.MENTIONS)
    for ref in item.refs_alongside:
        yield _Citation(ref, LinkReason.ALONGSIDE)
    for url in item.links:
        if linked := ref_at(url, item.host):
            is_bare = linked.repo == item.repo and not linked.type
            yield _Citation(linked, is_sure=not is_bare or linked.number in item.spelled_out_numbers)
    for named in references_in(item.title or ""):
        if not named.repo and named.number:
            yield _Citation(Ref(item.repo, named.number), is_sure=False)


def _former_names(repo: Repo, catalogue: Catalogue) -> set[str]:
    """Old links keep an old name. It shows when one leads to a comment that is in this repository's item."""
    names = set()
    for item in repo.items:
        for address in map(addresses.parse, item.links):
            if not address or not address.number or address.repo.lower() in catalogue.aliases:
                continue
            own = catalogue.items.get((repo.name, address.number))
            if own and address.anchor in own.anchors.split():
                names.add(address.repo.lower())
    return names


class _Numbering:
    """How far a repository's numbers can have come when an item was last written in."""

    def __init__(self, repo: Repo, catalogue: Catalogue) -> None:
        opened = sorted((item.created_at[:10], item.number) for item in repo.items if item.created_at)
        self._days = [day for day, _ in opened]
        self._lowest_from = list(accumulate((number for _, number in reversed(opened)), min))[::-1]
        stated = (ref for item in repo.items for ref in (*item.stated_refs, *item.referrers))
        known = [ref.number for ref in stated if catalogue.repo_name(ref.repo) == repo.name]
        highest = max([0, *known, *(item.number for item in repo.items)])
        self._guess = highest + max(highest // 2, _LEAST_HEADROOM)

    def highest_for(self, item: Summary) -> int:
        """Below that of any item opened later. Only an update time rules out a later edit of the text."""
        if not item.updated_at:
            return self._guess
        later = bisect_right(self._days, (item.active_at or item.updated_at)[:10])
        return self._lowest_from[later] if later < len(self._days) else self._guess
