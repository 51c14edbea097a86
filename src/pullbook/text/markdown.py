"""Code spans, the only markup that GitHub shows in a title."""

import re
from collections.abc import Callable

CODE_SPAN = re.compile(r"(?<!`)(`+)(?P<code>[^`](?:.*?[^`])??)\1(?!`)")
LONGEST_TITLE = 1024  # a longer one is not searched for them


def escaped_around_code(title: str, escaped: Callable[[str], str]) -> str:
    """The title as Markdown: its code spans as they are, and the text between them escaped."""
    pieces = []
    done = 0
    for span in CODE_SPAN.finditer(title, 0, LONGEST_TITLE):
        pieces += [escaped(title[done : span.start()]), span[0]]
        done = span.end()
    return "".join([*pieces, escaped(title[done:])])
