"""Parses and searches HTML, at a cost that deep nesting cannot blow up.

It also gives the JSON that GitHub embeds for its scripts. That shape is no contract, so every step into it
is checked.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import msgspec
from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from pullbook.model.items import BOT_SUFFIX, GHOST
from pullbook.read.formats.api_values import text_at, value_at

__all__ = ["Node"]

_DEEPEST = 600  # browsers stop nesting at 512
_NESTING_TAG = re.compile(
    r"<(?P<slash>/?)(?P<name>a|article|aside|b|blockquote|center|code|dd|del|details|div|dl|dt|em|figure|font"
    r"|h[1-6]|i|ins|kbd|li|main|nav|ol|pre|q|s|section|small|span|strong|sub|summary|sup|table|tt|u|ul)"
    r"(?:\s[^<>]*)?>",
    re.IGNORECASE,
)
_SPACE = re.compile(r"[ \t\n\r\f]+")


def parse(html: str) -> Node:
    """The root element."""
    root = LexborHTMLParser(_without_deep_tags(html).encode(errors="replace")).root
    assert root is not None  # the HTML algorithm always makes one
    return root


def _without_deep_tags(html: str) -> str:
    """The parser's time grows with the square of the depth, so tags beyond a limit are left out."""
    opened: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    depth = 0

    def keep_or_drop(tag: re.Match[str]) -> str:
        nonlocal depth
        name = tag["name"].lower()
        if not tag["slash"]:
            if depth >= _DEEPEST:
                dropped[name] += 1
                return ""
            opened[name] += 1
            depth += 1
        elif dropped[name]:
            dropped[name] -= 1
            return ""
        elif opened[name]:
            opened[name] -= 1
            depth -= 1
        return tag[0]

    return _NESTING_TAG.sub(keep_or_drop, html)


def select(node: Node | None, selector: str) -> list[Node]:
    """The matches in page order, the node itself included."""
    # Without `:is`, a node comes once for each selector of a list that it matches.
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
    """The node's descendants in page order. It goes into an element only if `enter` returns true for it."""
    waiting = children(node)[::-1]
    while waiting:
        current = waiting.pop()
        yield current
        if current.is_element_node and enter(current):
            waiting += children(current)[::-1]


def visit(node: Node, take: Callable[[Node], bool]) -> None:
    """Calls `take` on the node's descendants in page order, and skips the inside of each that it takes."""
    waiting = children(node)[::-1]
    while waiting:
        current = waiting.pop()
        if not take(current) and current.is_element_node:
            waiting += children(current)[::-1]


def ancestors(node: Node, top: Node | None = None) -> Iterator[Node]:
    """From the parent upwards, stopping below `top`."""
    if is_same(node, top):
        return
    current = node.parent
    while current and current.is_element_node and not is_same(current, top):
        yield current
        current = current.parent


def is_same(node: Node, other: Node | None) -> bool:
    return other is not None and node.mem_id == other.mem_id


def collapse(text: str) -> str:
    """Each run of white space becomes one space, as in a browser."""
    return _SPACE.sub(" ", text)


def words(node: Node | None) -> str:
    """The node's text, trimmed and with single spaces."""
    return " ".join(node.text().split()) if node else ""


def title_text(node: Node) -> str:
    """A title as it was typed: GitHub renders its backticks as code."""
    pieces = []
    for inner in walk(node, enter=lambda element: element.tag not in ("code", "svg")):
        if inner.tag == "code":
            pieces.append(f"`{inner.text()}`")
        elif inner.is_text_node:
            pieces.append(inner.text())
    return " ".join("".join(pieces).split())


def number(text: str) -> int | None:
    found = re.fullmatch(r"[0-9][0-9,]{0,14}", text.strip())
    return int(found[0].replace(",", "")) if found else None


def documents(node: Node, target: str) -> list[object]:
    """The JSON of every script below the node that feeds this target, such as "react-app"."""
    found = []
    for script in select(node, f'script[data-target="{target}.embeddedData"]'):
        try:
            found.append(msgspec.json.decode(script.text()))
        except (msgspec.DecodeError, RecursionError):
            continue  # cut off; the markup may still hold the same facts
    return found


def entries(value: object, path: str) -> list[object] | None:
    """A plain list, or the nodes of a GraphQL connection in either of its forms."""
    found = value_at(value, path)
    if isinstance(edges := value_at(found, "edges"), list):
        found = [value_at(edge, "node") for edge in edges]
    elif isinstance(found, dict):
        found = found.get("nodes")
    return [each for each in found if each is not None] if isinstance(found, list) else None


def login(account: object) -> str:
    name = text_at(account, "login")
    if not name:
        return GHOST
    is_bot = text_at(account, "__typename") == "Bot"
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if is_bot else name
