"""Reaction counts under their REST names."""

import re
from typing import NamedTuple

from pullbook.read.graphql.lookup import count_at, text_at
from pullbook.read.saved_page import embedded
from pullbook.read.saved_page.dom import Node, attr, select, words


class _Reaction(NamedTuple):
    rest_name: str
    graphql_name: str
    emoji: str


_REACTIONS = (
    _Reaction("+1", "THUMBS_UP", "👍"),
    _Reaction("-1", "THUMBS_DOWN", "👎"),
    _Reaction("laugh", "LAUGH", "😄"),
    _Reaction("hooray", "HOORAY", "🎉"),
    _Reaction("confused", "CONFUSED", "😕"),
    _Reaction("heart", "HEART", "❤"),
    _Reaction("rocket", "ROCKET", "🚀"),
    _Reaction("eyes", "EYES", "👀"),
)


def read_reactions(bar: Node | None) -> dict[str, int] | None:
    if not bar:
        return None
    counts = {}
    for button in select(bar, "button, .reaction-summary-item"):
        text = words(button)
        count = re.search(r"(?<![0-9])[0-9]{1,9}$", text.replace(",", ""))
        if not count:  # a button of the picker, not a reaction that someone gave
            continue
        for reaction in _REACTIONS:
            if reaction.emoji in text or attr(button, "value").startswith(reaction.graphql_name):
                counts[reaction.rest_name] = int(count[0])
    return counts


def embedded_reactions(subject: object) -> dict[str, int] | None:
    groups = embedded.entries(subject, "reactionGroups")
    if groups is None:
        return None
    counts = {}
    for group in groups:
        name = text_at(group, "content", "reaction.content")
        counts[name] = count_at(group, "reactors.totalCount", "totalCount")
    return {each.rest_name: count for each in _REACTIONS if (count := counts.get(each.graphql_name))}
