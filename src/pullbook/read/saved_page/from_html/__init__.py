"""Turns a rendered comment back into Markdown that reads like its source and renders the same."""

from pullbook.read.saved_page.dom import Node
from pullbook.read.saved_page.from_html.blocks import blocks
from pullbook.read.saved_page.from_html.media import without_tokens
from pullbook.read.saved_page.page import SavedPage

__all__ = ["to_markdown", "without_tokens"]


def to_markdown(page: SavedPage, body: Node) -> str:
    return without_tokens("\n\n".join(blocks(page, body, 0)), page.host)
