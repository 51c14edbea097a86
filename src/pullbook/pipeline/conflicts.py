"""Warns of dumps that disagree about an item, where nothing shows which of them is later."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.merge.identity import ItemKey
from pullbook.merge.items import newest_first
from pullbook.merge.parts import Found
from pullbook.merge.snapshots import conflicts
from pullbook.model.items import Item
from pullbook.model.sources import File, Notice
from pullbook.pipeline.store import Store

_NUMBERS_NAMED = 5


class _Pair(NamedTuple):
    used: str  # the path of a file
    overruled: str
    repo: str


@dataclass
class _Dispute:
    numbers: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    is_from_gh: bool = False


def conflict_notices(groups: dict[ItemKey, list[Found]], store: Store) -> list[Notice]:
    """One for each pair of files and repository, however many items they dispute."""
    disputes: dict[_Pair, _Dispute] = defaultdict(_Dispute)
    files: dict[str, File] = {}
    for (repo, number), found in groups.items():
        if len({each.part.key for each in found if each.part.is_undated}) < 2:
            continue
        files |= {each.file.path: each.file for each in found}
        loaded = [store.load(each.part.key, Item) for each in found]
        parts = newest_first(loaded)
        paths = [found[loaded.index(part)].file.path for part in parts]
        for conflict in conflicts(parts):
            dispute = disputes[_Pair(paths[conflict.used], paths[conflict.overruled], repo)]
            dispute.numbers.add(number)
            dispute.facts.add(conflict.fact)
            dispute.is_from_gh |= parts[conflict.used].format.has_gh_field_list

    notices = []
    for pair, dispute in disputes.items():
        used, overruled = files[pair.used], files[pair.overruled]
        if used is overruled:
            notices.append(Notice(used, _text("two of its entries", pair.repo, dispute), pair.repo))
        elif used.name == overruled.name:  # the site shows the text, so it cannot have a path
            text = _text(f"it and another {used.name}", pair.repo, dispute)
            notices += [Notice(used, text, pair.repo), Notice(overruled, text, pair.repo)]
        else:
            notices.append(Notice(used, _text(f"it and {overruled.name}", pair.repo, dispute), pair.repo))
    return notices


def _text(who: str, repo: str, dispute: _Dispute) -> str:
    numbers = sorted(dispute.numbers)
    items = ", ".join(f"#{number}" for number in numbers[:_NUMBERS_NAMED])
    if len(numbers) > _NUMBERS_NAMED:
        items += f" and {len(numbers) - _NUMBERS_NAMED:,} more"
    remedy = (
        "Add the field `updatedAt` to gh's --json list" if dispute.is_from_gh else "Ask for `updatedAt` too"
    )
    return (
        f"{who} disagree about {repo}{items} ({', '.join(sorted(dispute.facts))}), and nothing shows "
        f"which is later. {remedy}, or remove the older dump"
    )
