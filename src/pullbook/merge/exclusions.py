"""Removes what the settings leave out, so that no later stage can show it."""

import re

from pullbook import addresses
from pullbook.merge.parts import all_events
from pullbook.model import Event, Item, Record, Ref

_SPOKEN = ("commented", "review_comment", "commit-commented")


class Exclusions(Record):
    """All in lower case, and under every name that a repository has had."""

    repositories: list[str] = []
    items: list[str] = []  # owner/repo#12
    comments: list[str] = []  # anchors
    users: list[str] = []

    def covers(self, repo: str, number: int | None = None) -> bool:
        return repo.lower() in self.repositories or f"{repo.lower()}#{number}" in self.items

    def apply(self, item: Item) -> None:
        if self == _NOTHING:
            return
        item.timeline = self._kept(item.timeline)
        item.closes = item.closes and [ref for ref in item.closes if not self._covers_ref(ref)]
        for event in all_events(item):
            if event.kind == "reviewed" and self._is_silenced(event):  # the verdict is no comment
                event.body, event.links, event.reactions = "", None, None
            if event.kind == "review_dismissed" and self._is_silenced(event):
                event.note = None
            if self._covers_ref(event.ref):
                event.ref = None
            if event.reply_to and event.reply_to.lower() in self.comments:
                event.reply_to = None
            if event.links:
                event.links = [link for link in event.links if not self._covers_url(link.url)]

    def _kept(self, events: list[Event]) -> list[Event]:
        kept = []
        for event in events:
            if event.comments:
                event.comments = self._kept(event.comments)
                if not event.comments:
                    continue
                event.actor, event.at = event.comments[0].actor, event.comments[0].at
            from_elsewhere = event.kind == "cross-referenced" and self._covers_ref(event.ref)
            from_elsewhere |= event.kind == "referenced" and self.covers(event.repo or "")
            if not from_elsewhere and not (event.kind in _SPOKEN and self._is_silenced(event)):
                kept.append(event)
        return kept

    def _is_silenced(self, event: Event) -> bool:
        return (event.anchor or "").lower() in self.comments or (event.actor or "").lower() in self.users

    def _covers_ref(self, ref: Ref | None) -> bool:
        return ref is not None and self.covers(ref.repo, ref.number)

    def _covers_url(self, url: str) -> bool:
        address = addresses.parse(url)
        return address is not None and self.covers(address.repo, address.number)


_NOTHING = Exclusions()


def comment_anchor(text: str) -> str | None:
    """The anchor that a comment's URL, or the anchor itself, names."""
    found = re.search(
        r"(?:^|#)((?:issuecomment|pullrequestreview|commitcomment)-|(?:discussion_)?r)([0-9]+)$", text
    )
    return found and ("discussion_r" if found[1] == "r" else found[1]) + found[2]
