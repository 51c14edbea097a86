"""The JSON that GitHub embeds for its scripts. Its shape is no contract, so every step is checked."""

import msgspec

from pullbook.model.items import BOT_SUFFIX, GHOST
from pullbook.read.saved_page.dom import Node, select


def documents(node: Node, target: str) -> list[object]:
    found = []
    for script in select(node, f'script[data-target="{target}.embeddedData"]'):
        try:
            found.append(msgspec.json.decode(script.text()))
        except (msgspec.DecodeError, RecursionError):
            continue  # cut off; the markup may still hold the same facts
    return found


def at(value: object, path: str) -> object:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *paths: str) -> str | None:
    return next((found for path in paths if isinstance(found := at(value, path), str)), None)


def count(value: object, *paths: str) -> int | None:
    found = (at(value, path) for path in paths)
    return next((each for each in found if type(each) is int and 0 <= each < 2**63), None)


def entries(value: object, path: str) -> list[object] | None:
    """A plain list, or the nodes of a GraphQL connection in either of its forms."""
    found = at(value, path)
    if isinstance(edges := at(found, "edges"), list):
        found = [at(edge, "node") for edge in edges]
    elif isinstance(found, dict):
        found = found.get("nodes")
    return [each for each in found if each is not None] if isinstance(found, list) else None


def login(account: object) -> str:
    name = text(account, "login")
    if not name:
        return GHOST
    is_bot = text(account, "__typename") == "Bot"
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if is_bot else name
