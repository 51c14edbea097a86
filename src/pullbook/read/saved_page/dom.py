"""Parsing and searching HTML, at a cost that nesting cannot blow up."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

__all__ = ["Node"]

_DEEPEST = 600  # browsers stop nesting at 512
_NESTING_TAG = re.compile(
    r"<(/?)(a|article|aside|b|blockquote|center|code|dd|del|details|div|dl|dt|em|figure|font|h[1-6]|i|ins|kbd"
    r"|li|main|nav|ol|pre|q|s|section|small|span|strong|sub|summary|sup|table|tt|u|ul)(?:\s[^<>]*)?>",
    re.IGNORECASE,
)
_SPACE = re.compile(r"[ \t\n\r\f]+")


def parse(html: str) -> Node:
    """The root element. The parser's time grows with the square of the depth, so deeper tags are left out."""
    opened: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    depth = 0

    def keep_or_drop(tag: re.Match[str]) -> str:
        nonlocal depth
        name = tag[2].lower()
        step = -1 if tag[1] else 1
        if dropped[name] if tag[1] else depth >= _DEEPEST:
            dropped[name] += step
            return ""
        if opened[name] + step >= 0:
            opened[name] += step
            depth += step
        return tag[0]

    root = LexborHTMLParser(_NESTING_TAG.sub(keep_or_drop, html).encode(errors="replace")).root
    assert root is not None  # the HTML algorithm always makes one
    return root


def select(node: Node | None, selector: str) -> list[Node]:
    """Matches in page order, the node itself included. Without `:is`, a list of selectors repeats nodes."""
    return node.css(f":is({selector})") if node else []


def first(node: Node | None, selector: str) -> Node | None:
    return node.css_first(f":is({selector})") if node else None


def attr(node: Node | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def has_class(node: Node, *names: str) -> bool:
    return not set(attr(node, "class").split()).isdisjoint(names)


def children(node: Node) -> list[Node]:
    return [child for child in node.iter(include_text=True) if child.is_element_node or child.is_text_node]


def elements(node: Node) -> list[Node]:
    return [child for child in node.iter() if child.is_element_node]


def walk(node: Node, enter: Callable[[Node], bool]) -> Iterator[Node]:
    """All below a node in page order, except what is inside an element that `enter` refuses."""
    waiting = children(node)[::-1]
    while waiting:
        current = waiting.pop()
        yield current
        if current.is_element_node and enter(current):
            waiting += children(current)[::-1]


def visit(node: Node, take: Callable[[Node], bool]) -> None:
    """Offers all below a node in page order, except what is inside something already taken."""
    waiting = children(node)[::-1]
    while waiting:
        current = waiting.pop()
        if not take(current) and current.is_element_node:
            waiting += children(current)[::-1]


def ancestors(node: Node, top: Node | None = None) -> Iterator[Node]:
    """From the parent upwards, stopping below `top`."""
    current = None if top and node.mem_id == top.mem_id else node.parent
    while current and current.is_element_node and not (top and current.mem_id == top.mem_id):
        yield current
        current = current.parent


def collapse(text: str) -> str:
    return _SPACE.sub(" ", text)


def words(node: Node | None) -> str:
    return " ".join(node.text().split()) if node else ""


def title_text(node: Node) -> str:
    """A title as it was typed: GitHub renders its backticks as code."""
    pieces = [
        f"`{each.text()}`" if each.tag == "code" else each.text()
        for each in walk(node, lambda inner: inner.tag not in ("code", "svg"))
        if each.is_text_node or each.tag == "code"
    ]
    return " ".join("".join(pieces).split())


def number(text: str) -> int | None:
    found = re.fullmatch(r"[0-9][0-9,]{0,14}", text.strip())
    return int(found[0].replace(",", "")) if found else None
