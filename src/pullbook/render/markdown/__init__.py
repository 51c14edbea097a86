"""Markdown as GitHub shows it in comments, made safe."""

from pullbook.render.markdown.texts import Texts

__all__ = ["Texts"]
