"""Bounds the work spent on one text. It is counted in steps, so the outcome is the same on every machine."""

import re
from collections import Counter
from collections.abc import MutableMapping
from typing import TYPE_CHECKING, Any

from pullbook import limits

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore

Env = MutableMapping[str, Any]  # what the rules know about the text in hand

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_LANGUAGE = re.compile(r"[`~]{3} *([^\s`~]+)")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_NEVER_NESTED = {"br", "hr", "img", "input", "source", "wbr", "p", "li", "td", "th", "tr", "dd", "dt"}
_SURELY_SMALL = 200
_MOST_REOPENED = 100_000


class TooMuchWork(Exception):
    pass


def spend(env: Env, steps: int) -> None:
    env["steps"] = spent = env.get("steps", 0) + steps
    if spent > limits.COMMENT_STEPS:
        raise TooMuchWork


def block_meter(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A rule that never matches. The parser tries it for each block, and each line that might end one."""
    # Beyond its own limit on nesting, the parser would drop the text.
    if state.level > limits.COMMENT_NESTING:
        raise TooMuchWork
    spend(state.env, 1 if silent else 4)
    return False


def link_meter(state: "StateCore") -> None:
    """A long address that is defined once can be used thousands of times."""
    if state.env.get("references"):
        links = (token for block in state.tokens for token in block.children or () if token.attrs)
        spend(state.env, sum(len(str(value)) for token in links for value in token.attrs.values()) // 100)


def check_source(text: str) -> None:
    if len(text) < _SURELY_SMALL:
        return
    if len(text) > limits.COMMENT_CHARACTERS or text.count("\n") > limits.COMMENT_STEPS:
        raise TooMuchWork
    if text.count(">") > limits.COMMENT_STEPS:
        raise TooMuchWork
    if "|" in text:  # short rows are filled up with cells, so a small text can make a huge table
        cells = 0
        for block in _BLANK_LINE.split(text):
            rows = [row for row in block.split("\n") if "|" in row and not row.strip(" \t>|:-")]
            cells += max((row.count("|") for row in rows), default=0) * block.count("\n")
        if cells > limits.COMMENT_TABLE_CELLS:
            raise TooMuchWork


def may_highlight(env: Env) -> bool:
    """Each language in a text costs the set-up of its lexer, and each character far more than parsing it."""
    if "may_highlight" not in env:
        text = env["source"]
        is_short = len(text) <= limits.HIGHLIGHT_TEXT
        env["may_highlight"] = is_short and len(set(_LANGUAGE.findall(text))) <= limits.HIGHLIGHT_LANGUAGES
    return bool(env["may_highlight"])


def check_html(html: str) -> None:
    """An HTML parser's work grows with the tags times those left open around them."""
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
        work += max(0, depth - 10)
        if work > _MOST_REOPENED:
            raise TooMuchWork
