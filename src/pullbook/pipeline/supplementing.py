"""Finds in a clone the whole commit messages and the exact merge time that a link dump has lost."""

from pullbook.merge.collection import Collection
from pullbook.merge.supplement import Supplement
from pullbook.model import times
from pullbook.model.items import Item
from pullbook.pipeline.collecting import whole_item
from pullbook.pipeline.store import Store
from pullbook.read.git.clone import Clone
from pullbook.read.git.objects import Written, read_objects

_WIDEST_ZONE = 14 * 3600  # a page gives its days in the reader's time zone


def supplement_link_dumps(clone: Clone, repo: str, collection: Collection, store: Store) -> None:
    """A commit that a dump names is public, so it counts even where no published branch has it."""
    entries = [entry for entry in collection.entries if entry.repo == repo and entry.has_only_links]
    items = [whole_item(entry, collection, store) for entry in entries]
    found = read_objects(clone, {sha for item in items for sha in _commits(item)})
    for entry, item in zip(entries, items, strict=True):
        if messages := {sha: found[sha].message for sha in _commits(item) if sha in found}:
            entry.supplement = Supplement(messages, _merge_time(item, found.get(item.merge_commit or "")))


def _commits(item: Item) -> list[str]:
    return [event.sha for event in item.timeline if event.sha and event.kind in ("committed", "merged")]


def _merge_time(item: Item, merge: Written | None) -> str | None:
    """Only the merge button commits at the moment of merging. The queue and people do so earlier."""
    if not (merge and merge.made and merge.is_by_github and item.merged_at) or times.is_exact(item.merged_at):
        return None
    was_queued = not item.merged_by or any(event.kind == "added_to_merge_queue" for event in item.timeline)
    was_pushed = any(event.kind == "committed" and event.sha == item.merge_commit for event in item.timeline)
    into_the_day = merge.made - times.seconds(item.merged_at[:10])
    is_that_day = -_WIDEST_ZONE <= into_the_day < times.DAY + _WIDEST_ZONE
    return times.from_seconds(merge.made) if is_that_day and not was_queued and not was_pushed else None
