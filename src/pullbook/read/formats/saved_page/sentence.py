"""Takes a timeline row's markup apart into its actor, its sentence and the things that the sentence names.

GitHub's words change less often than its markup, so `grammar` tells rows apart by their sentences.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.model.items import BOT_SUFFIX, GHOST
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, words
from pullbook.read.formats.saved_page.page import TIME, SavedPage, label_of

_LONGEST = 2000
_WHOLE = slice(0, 2 * _LONGEST)  # the last words that are added can take a shape past the limit
_TIME_TAGS = TIME.split(", ")
_SILENT_TAGS = ("svg", "img", "button", "form", "tool-tip", "dialog", "script", "style", "details-menu")
_SILENT_CLASSES = ("TimelineItem-badge", "TimelineItem-avatar", "btn", "Button", "Label", "State", "sr-only")
_BLOCK_TAGS = ("div", "p", "h3", "h4", "li", "br")


class SentencePart(NamedTuple):
    """Something that a sentence names, mostly by a link."""

    kind: str  # user, label, milestone, sha, branch, ref, old or new
    value: str
    node: Node


@dataclass
class Sentence:
    """Of "ada added the bug label on May 2", the actor is ada and the shape "added the <label> label"."""

    actor: str | None = None
    shape: str = ""
    parts: dict[int, SentencePart] = field(default_factory=dict)  # by their offset in the shape
    time: Node | None = None

    def parts_in(self, span: slice) -> list[SentencePart]:
        return [part for offset, part in self.parts.items() if span.start <= offset < span.stop]

    def text(self, span: slice = _WHOLE) -> str:
        """That span of the shape, with the value of each part in place of its "<kind>"."""

        def spell(found: re.Match[str]) -> str:
            part = self.parts.get(span.start + found.start())
            return part.value if part else found[0]

        return re.sub("<[a-z]+>", spell, self.shape[span]).strip()

    def add_words(self, text: str) -> None:
        text = re.sub(r"\s+", " ", text[:_LONGEST])
        if not self.shape:
            # These words stand in for a moderator whose name visitors may not see.
            text = text.lstrip().removeprefix("Repository owner")
        if not self.shape or self.shape.endswith(" "):
            text = text.lstrip()
            if text.startswith((",", "’", "'")):
                self.shape = self.shape.rstrip()
        self.shape += text

    def add_part(self, part: SentencePart) -> None:
        if part.kind == "user" and not self.shape and not self.actor:
            self.actor = part.value
            return
        self.add_words(" ")
        self.parts[len(self.shape)] = part
        self.shape += f"<{part.kind}> "


def read_sentence(page: SavedPage, row: Node) -> Sentence:
    sentence = Sentence()
    dom.visit(row, lambda node: _take(page, node, sentence))
    sentence.shape = sentence.shape.rstrip().removesuffix(" on")
    return sentence


def _take(page: SavedPage, node: Node, sentence: Sentence) -> bool:
    """Adds the node to the sentence. False if its children are still to be read."""
    if sentence.time or len(sentence.shape) > _LONGEST:  # a sentence ends at its date
        return True
    if node.is_text_node:
        sentence.add_words(node.text())
    elif node.tag in _TIME_TAGS:
        sentence.time = node
    elif _is_silent(node):
        if sentence.actor and not sentence.shape and words(node).lower() == "bot":  # the actor's badge
            sentence.actor = sentence.actor.removesuffix(BOT_SUFFIX) + BOT_SUFFIX
    elif part := _part(page, node):
        sentence.add_part(part)
    else:
        sentence.add_words(" " if node.tag in _BLOCK_TAGS else "")
        return False
    return True


def _is_silent(node: Node) -> bool:
    """Whether the element is no part of the sentence, like an icon, a button or a tooltip."""
    if attr(node, "role") == "tooltip" or "TooltipV2" in attr(node, "class"):
        return True
    return node.tag in _SILENT_TAGS or has_class(node, *_SILENT_CLASSES) or "hidden" in node.attributes


def _part(page: SavedPage, node: Node) -> SentencePart | None:
    if has_class(node, "IssueLabel"):
        return SentencePart("label", label_of(node).name, node)
    if has_class(node, "commit-ref"):
        branch = words(node).replace(" ", "").rpartition(":")[2]  # without a fork's "owner:"
        return SentencePart("branch", branch, node)
    if node.tag == "del":
        return SentencePart("old", dom.title_text(node), node)
    if node.tag == "ins":
        return SentencePart("new", dom.title_text(node), node)
    if node.tag == "a":
        return _linked_part(page, node)
    if has_class(node, "author"):
        return SentencePart("user", words(node) or GHOST, node)
    return None


def _linked_part(page: SavedPage, link: Node) -> SentencePart | None:
    text = words(link)
    if not text or first(link, TIME):
        return None
    if account := page.account(link):
        return SentencePart("user", account, link)
    if has_class(link, "author"):
        return SentencePart("user", text, link)
    if (sha := page.sha(link)) and re.search("[0-9a-f]{7}$", text):
        return SentencePart("sha", sha, link)
    if ref := page.ref(link):
        return SentencePart("ref", f"{ref.repo}#{ref.number}", link)
    address = page.address(link)
    if address and address.rest.startswith("/milestone"):
        return SentencePart("milestone", text, link)
    if address and re.match(r"/labels/|/issues\?q=.*label(?::|%3A)", address.rest):
        return SentencePart("label", label_of(link).name, link)
    return None
