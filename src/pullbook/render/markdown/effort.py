"""Bounds the work spent on one text, so that no comment can stall a build.

Takes a text or the parser's progress, and raises `TooMuchWork` past a limit. Work is counted in steps, not
seconds, so the outcome is the same on every machine.
"""

import re
from collections import Counter
from typing import TYPE_CHECKING

from pullbook import limits

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.utils import EnvType

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_FENCE_LANGUAGE = re.compile(r"[`~]{3} *([^\s`~]+)")  # ```python
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")  # <div or </div
_NEVER_NESTED = {"br", "hr", "img", "input", "source", "wbr", "p", "li", "td", "th", "tr", "dd", "dt"}
_SURELY_SMALL = 200  # characters
_ADDRESS_CHARACTERS_PER_STEP = 100
_SEARCHED_CHARACTERS_PER_STEP = 1000
_ORDINARY_HTML_DEPTH = 10
_MOST_HTML_WORK = 100_000
_MOST_MATH = 20_000  # characters in all the formulas of a text


class TooMuchWork(Exception):
    pass


def spend(env: "EnvType", steps: int) -> None:
    env["steps"] = env.get("steps", 0) + steps
    if env["steps"] > limits.COMMENT_STEPS:
        raise TooMuchWork


def block_meter(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A rule that never matches. The parser tries it for each block, and each line that might end one."""
    # Beyond its own limit on nesting, the parser would drop the text.
    if state.level > limits.COMMENT_NESTING:
        raise TooMuchWork
    spend(state.env, 1 if silent else 4)
    return False


def spend_on_markup(state: "StateInline") -> None:
    """Counts the work of trying every inline rule at the parser's position."""
    steps = 2
    # Looking for the end of an HTML comment or the like can take the rest of the text.
    if state.src.startswith(("<!", "<?"), state.pos):
        steps += (state.posMax - state.pos) // _SEARCHED_CHARACTERS_PER_STEP
    spend(state.env, steps)


def link_meter(state: "StateCore") -> None:
    """Counts the length of all links, because an address defined once can be used thousands of times."""
    if not state.env.get("references"):
        return
    tokens = (token for block in state.tokens for token in block.children or ())
    characters = sum(len(str(value)) for token in tokens for value in token.attrs.values())
    spend(state.env, characters // _ADDRESS_CHARACTERS_PER_STEP)


def check_source(text: str) -> None:
    """Refuses a text that is sure to be too much work, before any is done."""
    if len(text) < _SURELY_SMALL:
        return
    if (
        len(text) > limits.COMMENT_CHARACTERS
        or text.count("\n") > limits.COMMENT_STEPS
        or text.count(">") > limits.COMMENT_STEPS
        or ("|" in text and _table_cells(text) > limits.COMMENT_TABLE_CELLS)
    ):
        raise TooMuchWork


def _table_cells(text: str) -> int:
    """An estimate. Short rows are filled up with cells, so a small text can make a huge table."""
    cells = 0
    for block in _BLANK_LINE.split(text):
        delimiter_rows = [row for row in block.split("\n") if "|" in row and not row.strip(" \t>|:-")]
        columns = max((row.count("|") for row in delimiter_rows), default=0)
        cells += columns * block.count("\n")
    return cells


def is_cheap_to_highlight(text: str) -> bool:
    """Each language needs its lexer set up, and colouring a character costs far more than parsing it."""
    if len(text) > limits.HIGHLIGHT_TEXT:
        return False
    return len(set(_FENCE_LANGUAGE.findall(text))) <= limits.HIGHLIGHT_LANGUAGES


def may_typeset(env: "EnvType", latex: str) -> bool:
    """Counts a formula. Those that come after the limit are shown as written."""
    total: int = env.get("math_characters", 0) + len(latex)
    env["math_characters"] = total
    return total <= _MOST_MATH


def check_html(html: str) -> None:
    """Refuses HTML too slow to sanitise: that work grows with the tags times those left open around them."""
    tags = _TAG.findall(html)
    if len(tags) < limits.COMMENT_NESTING:
        return
    still_open: Counter[str] = Counter()
    depth = work = 0
    for closing, written in tags:
        name = written.lower()
        if name not in _NEVER_NESTED and (still_open[name] or not closing):
            change = -1 if closing else 1
            still_open[name] += change
            depth += change
        work += max(0, depth - _ORDINARY_HTML_DEPTH)
        if work > _MOST_HTML_WORK:
            raise TooMuchWork
