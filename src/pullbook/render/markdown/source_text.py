"""A text in Markdown, with what its rendering depends on.

That is the repository that "#12" means, the diff that a suggestion changes, and where GitHub draws a diagram.
The parser's rules and the shortcut both read them from this record.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pullbook.render.markdown.effort import is_cheap_to_highlight

_ENV_KEY = "source_text"
_END_TAG = re.compile(r"</([\w-]+)")


class Home(NamedTuple):
    """Where a text was written."""

    host: str
    repo: str


@dataclass
class SourceText:
    text: str
    home: Home
    # A suggestion in the text replaces the last `span` lines of the diff `hunk`.
    hunk: str | None
    span: int  # 0 if it is not known
    url: str = ""  # of the text on GitHub

    @cached_property
    def closed_tags(self) -> set[str]:
        return set(_END_TAG.findall(self.text.lower()))

    @cached_property
    def may_highlight(self) -> bool:
        return is_cheap_to_highlight(self.text)

    def as_env(self) -> dict[str, object]:
        """A new `env`, the mapping that markdown-it hands to each rule."""
        return {_ENV_KEY: self}


def source_in(env: Mapping[str, object]) -> SourceText:
    source = env[_ENV_KEY]
    assert isinstance(source, SourceText)
    return source
