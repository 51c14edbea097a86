"""Markdown as GitHub shows it in comments, made safe.

`Texts` is the way in. A plain text takes the `shortcut`; any other goes through the parser (`gfm`,
`comments`) and the `sanitiser`. docs/markdown.md says how close the result is to GitHub's.
"""

from pullbook.render.markdown.texts import Texts

__all__ = ["Texts"]
