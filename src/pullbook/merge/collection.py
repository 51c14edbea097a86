"""All the items in the dumps, each still in its parts."""

from dataclasses import dataclass

import msgspec

from pullbook.config.exclusions import Exclusions
from pullbook.merge.deleted import without_deleted_comments
from pullbook.merge.exclusions import leave_out
from pullbook.merge.identity import ItemKey
from pullbook.merge.items import merge_parts
from pullbook.merge.normalising import Supplement, add_supplement, normalise
from pullbook.model.items import Item, Repository
from pullbook.model.record import Record
from pullbook.model.sources import File, Notice, Source

_decode_item = msgspec.msgpack.Decoder(Item).decode


class Entry(Record):
    """One item, before its parts are merged."""

    repo: str
    number: int
    parts: list[str]  # keys in the store
    holds: list[str]  # known from the files around it
    bots: list[str]  # those of its own accounts, so that a bot elsewhere changes nothing here
    has_only_links: bool = False
    keeps_deleted: bool = False
    supplement: Supplement | None = None


class Rules(Record):
    """What holds for all the items."""

    bots: list[str]
    exclude: Exclusions


@dataclass
class Collection:
    entries: list[Entry]
    left_out: list[Entry]  # the excluded and deleted items of the repositories that are kept
    gone: dict[ItemKey, str]  # those left out as GitHub no longer has them there, each with what happened
    sources: dict[ItemKey, tuple[Source, ...]]
    repositories: dict[str, list[tuple[File, Repository]]]
    backed_up_at: dict[str, str]  # by repository, for those in a backup that can hold several
    aliases: dict[str, str]  # from each name of a repository, in lower case, to the name in use
    unselected: set[str]  # the names, likewise, of those that --repo or the settings leave out
    renames: dict[str, str]  # from an earlier name to the name in use
    rules: Rules
    unmatched_items: dict[
        str, str
    ]  # excluded ones that only a clone may know, each with its warning if none does
    presumed_bots: frozenset[str]  # those of the rules' bots that only their name gives away
    notices: list[Notice]
    folders: set[str]  # that hold dumps
    files_read: int
    files_skipped: int


def assemble(entry: Entry, parts: list[bytes], exclude: Exclusions) -> Item:
    item = merge_parts([_decode_item(part) for part in parts])
    item.repo = entry.repo
    item.number = entry.number
    item.bots = entry.bots
    item.holds += entry.holds
    if entry.supplement:
        add_supplement(item, entry.supplement)
    if not entry.keeps_deleted:
        item.timeline = without_deleted_comments(item.timeline)
    normalise(item)
    if item.gone and item.state != "merged":  # it is nobody's work any more
        item.state = "closed"
        item.inferred.pop("state", None)
    leave_out(exclude, item)
    return item
