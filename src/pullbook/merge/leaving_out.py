"""Removes what the settings leave out, so that no later stage can show it."""

from pullbook.config.exclusions import Exclusions
from pullbook.model import addresses
from pullbook.model.items import Event, Item, Ref, all_events


def leave_out(exclude: Exclusions, item: Item) -> None:
    if exclude == Exclusions():
        return
    item.timeline = _kept(exclude, item.timeline)
    if item.closes:
        item.closes = [ref for ref in item.closes if not _covers_ref(exclude, ref)]
    for event in all_events(item):
        if event.kind == "reviewed" and _is_silenced(exclude, event):  # its text goes, and its verdict stays
            event.body = ""
            event.links = None
            event.reactions = None
        if event.kind == "review_dismissed" and _is_silenced(exclude, event):
            event.note = None
        if _covers_ref(exclude, event.ref):
            event.ref = None
        if event.reply_to and event.reply_to.lower() in exclude.comments:
            event.reply_to = None
        if event.links:
            event.links = [link for link in event.links if not _covers_url(exclude, link.url)]


def _kept(exclude: Exclusions, events: list[Event]) -> list[Event]:
    kept = []
    for event in events:
        if event.comments:
            event.comments = _kept(exclude, event.comments)
            if not event.comments:
                continue
            event.actor = event.comments[0].actor
            event.at = event.comments[0].at
        if not _is_left_out(exclude, event):
            kept.append(event)
    return kept


def _is_left_out(exclude: Exclusions, event: Event) -> bool:
    match event.kind:
        case "cross-referenced":
            return _covers_ref(exclude, event.ref)
        case "referenced":
            return exclude.covers(event.repo or "")
        case "commented" | "review_comment" | "commit-commented":
            return _is_silenced(exclude, event)
        case _:
            return False


def _is_silenced(exclude: Exclusions, event: Event) -> bool:
    return (event.anchor or "").lower() in exclude.comments or (event.actor or "").lower() in exclude.users


def _covers_ref(exclude: Exclusions, ref: Ref | None) -> bool:
    return ref is not None and exclude.covers(ref.repo, ref.number)


def _covers_url(exclude: Exclusions, url: str) -> bool:
    address = addresses.parse(url)
    return address is not None and exclude.covers(address.repo, address.number)
