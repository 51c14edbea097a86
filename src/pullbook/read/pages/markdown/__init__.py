"""Turns a rendered comment back into Markdown that reads like its source and renders the same."""

from pullbook.read.pages.dom import Node
from pullbook.read.pages.markdown.blocks import blocks
from pullbook.read.pages.markdown.media import without_tokens
from pullbook.read.pages.page import Page

__all__ = ["to_markdown", "without_tokens"]


def to_markdown(page: Page, body: Node) -> str:
    return without_tokens("\n\n".join(blocks(page, body, 0)), page.host)
