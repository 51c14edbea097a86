"""Collects the references of one item that are beyond doubt, for its summary.

A bare `#123456` may be a colour. `linked` trusts only those that GitHub made, or that are spelled out, and
checks the rest.
"""

import re

from pullbook.model import addresses
from pullbook.model.items import Event, Item, Ref

# A number with more before it than a "#": .../issues/12, owner/repo#12 or GH-12.
_SPELLED_OUT = re.compile(r"(?:/issues/|/[\w.-]{1,100}#|GH-)([0-9]{1,9})\b")


def stated_refs(item: Item, events: list[Event]) -> tuple[Ref, ...]:
    """Those that GitHub itself made, apart from the mentions of this item by others."""
    refs = list(item.closes or ())
    for event in events:
        if event.ref and event.kind != "cross-referenced":
            refs.append(event.ref)
        if event.kind != "referenced":
            refs += _linked_refs(event, item.host)
    return tuple(refs)


def refs_alongside(item: Item, events: list[Event]) -> tuple[Ref, ...]:
    """Those in the messages of commits that refer to this item, where the dump keeps their links."""
    commits = (event for event in events if event.kind == "referenced")
    return tuple(ref for commit in commits for ref in _linked_refs(commit, item.host))


def _linked_refs(event: Event, host: str) -> list[Ref]:
    return [ref for link in event.links or () if (ref := ref_at(link.url, host))]


def spelled_out_numbers(item: Item, events: list[Event]) -> tuple[int, ...]:
    texts = [item.body, *(event.body or event.message for event in events)]
    return tuple(sorted({int(number) for text in texts if text for number in _SPELLED_OUT.findall(text)}))


def ref_at(url: str, host: str) -> Ref | None:
    """The item at an address, if it is one on this host."""
    address = addresses.parse(url)
    if not address or not address.number or address.host != host:
        return None
    # GitHub also serves pull requests under /issues, so that path tells no type.
    return Ref(address.repo, address.number, "pull" if address.type == "pull" else None)
