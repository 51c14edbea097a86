"""Reads what a pull request's author wrote for the release notes.

That is a `release-note` block or a `BREAKING CHANGE:` footer. Both are read while the item is summarised, as
its description is not kept.
"""

import re

from pullbook.model.items import Item

_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_BLOCK = re.compile(
    r"^ {0,3}(?P<fence>`{3,9}|~{3,9}) *release[-_ ]notes?[ \r]*\n(?P<text>.*?)(?:^ {0,3}(?P=fence)|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_BULLET = re.compile(r"^ *[-*] +", re.MULTILINE)
_BREAKING_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?:(?!\s*(?i:none|no|n/a)\.?\s*$)\s*\S", re.MULTILINE)
_LONGEST_NOTE = 1000


def release_note(item: Item) -> str | None:
    """The text of the description's `release-note` blocks, on one line."""
    blocks = (_BULLET.sub("", block["text"]) for block in _BLOCK.finditer(_own_description(item)))
    text = " ".join(" ".join(blocks).split())
    return text[:_LONGEST_NOTE] + "…" if len(text) > _LONGEST_NOTE else text or None


def declares_a_break(item: Item) -> bool:
    """By the footer of Conventional Commits, in the description or in a commit."""
    texts = [_own_description(item), *(event.message for event in item.timeline if event.kind == "committed")]
    return any(_BREAKING_FOOTER.search(text) for text in texts if text and "BREAKING" in text)


def _own_description(item: Item) -> str:
    if item.type != "pull" or not item.body:
        return ""
    is_bots = (item.author or "").lower() in item.bots  # update bots quote other projects' notes
    return _HIDDEN.sub("", item.body.partition("<details")[0] if is_bots else item.body)
