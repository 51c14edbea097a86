"""The JSON that GitHub embeds for its scripts. Its shape is no contract, so every step is checked."""

import msgspec

from pullbook.model.items import BOT_SUFFIX, GHOST
from pullbook.read.graphql.lookup import text_at, value_at
from pullbook.read.saved_page.dom import Node, select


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
