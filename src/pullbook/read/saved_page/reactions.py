"""Reaction counts under their REST names."""

import re

from pullbook.read.graphql.lookup import count_at, text_at
from pullbook.read.saved_page import embedded
from pullbook.read.saved_page.dom import Node, attr, select, words

_REACTIONS = (
    ("+1", "THUMBS_UP", "👍"),
    ("-1", "THUMBS_DOWN", "👎"),
    ("laugh", "LAUGH", "😄"),
    ("hooray", "HOORAY", "🎉"),
    ("confused", "CONFUSED", "😕"),
    ("heart", "HEART", "❤"),
    ("rocket", "ROCKET", "🚀"),
    ("eyes", "EYES", "👀"),
)


def read_reactions(bar: Node | None) -> dict[str, int] | None:
    """The buttons of the picker have no number; those of given reactions do."""
    if not bar:
        return None
    counts = {}
    for button in select(bar, "button, .reaction-summary-item"):
        text = words(button)
        if count := re.search(r"(?<![0-9])[0-9]{1,9}$", text.replace(",", "")):
            for name, constant, emoji in _REACTIONS:
                if emoji in text or attr(button, "value").startswith(constant):
                    counts[name] = int(count[0])
    return counts


def embedded_reactions(subject: object) -> dict[str, int] | None:
    groups = embedded.entries(subject, "reactionGroups")
    if groups is None:
        return None
    counts = {
        text_at(group, "content", "reaction.content"): count_at(group, "reactors.totalCount", "totalCount")
        for group in groups
    }
    return {name: count for name, constant, _ in _REACTIONS if (count := counts.get(constant))}
