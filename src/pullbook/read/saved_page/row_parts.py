"""Takes a timeline row's markup apart into its actor, its sentence and the things that the sentence names."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.model.items import BOT_SUFFIX, GHOST
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, words
from pullbook.read.saved_page.page import Page, label_of

_LONGEST = 2000
_TIME_TAGS = ("relative-time", "time-ago", "local-time", "time")
_SILENT_TAGS = ("svg", "img", "button", "form", "tool-tip", "dialog", "script", "style", "details-menu")
_SILENT_CLASSES = ("TimelineItem-badge", "TimelineItem-avatar", "btn", "Button", "Label", "State", "sr-only")
_BLOCK_TAGS = ("div", "p", "h3", "h4", "li", "br")


class Part(NamedTuple):
    kind: str  # user, label, milestone, sha, branch, ref, old or new
    value: str
    node: Node


@dataclass
class Sentence:
    actor: str | None = None
    shape: str = ""  # with "<kind>" in place of each part
    parts: dict[int, Part] = field(default_factory=dict)  # by their offset in the shape
    time: Node | None = None

    def parts_in(self, start: int, end: int) -> list[Part]:
        return [part for offset, part in self.parts.items() if start <= offset < end]

    def text(self, start: int = 0, end: int = _LONGEST * 2) -> str:
        def spell(found: re.Match[str]) -> str:
            part = self.parts.get(start + found.start())
            return part.value if part else found[0]

        return re.sub("<[a-z]+>", spell, self.shape[start:end]).strip()

    def add_words(self, text: str) -> None:
        text = re.sub(r"\s+", " ", text[:_LONGEST])
        if not self.shape:  # stands in for a moderator whom visitors may not know
            text = text.lstrip().removeprefix("Repository owner")
        if not self.shape or self.shape.endswith(" "):
            text = text.lstrip()
            if text.startswith((",", "’", "'")):
                self.shape = self.shape.rstrip()
        self.shape += text

    def add_part(self, part: Part) -> None:
        if part.kind == "user" and not self.shape and not self.actor:
            self.actor = part.value
            return
        self.add_words(" ")
        self.parts[len(self.shape)] = part
        self.shape += f"<{part.kind}> "


def read_sentence(page: Page, row: Node) -> Sentence:
    sentence = Sentence()
    dom.visit(row, lambda node: _take(page, node, sentence))
    sentence.shape = sentence.shape.rstrip().removesuffix(" on")
    return sentence


def _take(page: Page, node: Node, sentence: Sentence) -> bool:
    if sentence.time or len(sentence.shape) > _LONGEST:  # a sentence ends at its date
        return True
    if node.is_text_node:
        sentence.add_words(node.text())
    elif node.tag in _TIME_TAGS:
        sentence.time = node
    elif _is_silent(node):
        if sentence.actor and not sentence.shape and words(node).lower() == "bot":
            sentence.actor = sentence.actor.removesuffix(BOT_SUFFIX) + BOT_SUFFIX
    elif part := _part(page, node):
        sentence.add_part(part)
    else:
        sentence.add_words(" " if node.tag in _BLOCK_TAGS else "")
        return False
    return True


def _is_silent(node: Node) -> bool:
    is_tip = attr(node, "role") == "tooltip" or "TooltipV2" in attr(node, "class")
    return (
        is_tip or node.tag in _SILENT_TAGS or has_class(node, *_SILENT_CLASSES) or "hidden" in node.attributes
    )


def _part(page: Page, node: Node) -> Part | None:
    if has_class(node, "IssueLabel"):
        return Part("label", label_of(node).name, node)
    if has_class(node, "commit-ref"):
        return Part("branch", words(node).replace(" ", "").rpartition(":")[2], node)
    if node.tag in ("del", "ins"):
        return Part("old" if node.tag == "del" else "new", dom.title_text(node), node)
    if node.tag != "a":
        return Part("user", words(node) or GHOST, node) if has_class(node, "author") else None
    text = words(node)
    if not text or first(node, ", ".join(_TIME_TAGS)):
        return None
    if account := page.account(node):
        return Part("user", account, node)
    if has_class(node, "author"):
        return Part("user", text, node)
    if (sha := page.sha(node)) and re.search("[0-9a-f]{7}$", text):
        return Part("sha", sha, node)
    if ref := page.ref(node):
        return Part("ref", f"{ref.repo}#{ref.number}", node)
    address = page.address(node)
    if address and address.rest.startswith("/milestone"):
        return Part("milestone", text, node)
    if address and re.match(r"/labels/|/issues\?q=.*label(?::|%3A)", address.rest):
        return Part("label", label_of(node).name, node)
    return None
