"""Keeps the direction of a name's text from reaching the text around it.

static/site.js has the same rule, and tests/browser/test_rows.py holds the two equal.
"""

import re

CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # for a character class

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_CAN_TURN_TEXT = re.compile(f"[{CONTROLS}{_RIGHT_TO_LEFT}]")
_PARAGRAPH_END = re.compile("[\n\r\x1c-\x1e\x85\u2029]")  # it would end the isolate too
_ISOLATE_STARTS = "\u2066\u2067\u2068"
_START = "\u2068"  # of an isolate that takes its direction from its first letter
_END = "\u2069"
_INVISIBLE = "\u2060"


def isolated(text: str) -> str:
    """The text in a Unicode isolate that nothing in it can end or outlast. Left-to-right text needs none.

    Unlike <bdi>, this also works in a page's title, a feed and a menu's option.
    """
    if text.isascii() or not _CAN_TURN_TEXT.search(text):
        return text
    inside = []
    unclosed = 0
    for character in _PARAGRAPH_END.sub(" ", text):
        if character in _ISOLATE_STARTS:
            unclosed += 1
        elif character == _END and unclosed:
            unclosed -= 1
        elif character == _END:
            character = _INVISIBLE
        inside.append(character)
    return _START + "".join(inside) + _END * (unclosed + 1)
