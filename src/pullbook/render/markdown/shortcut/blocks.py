"""Paragraphs, headings, quotes, fences, rules and flat lists."""

import re

from pullbook.render.markdown.code import fenced
from pullbook.render.markdown.effort import Env
from pullbook.render.markdown.shortcut import spans

# Groups are atomic rather than possessive, which early releases of Python 3.11 match wrongly.
_END = r"(?:\n|\Z)"
_BLANK = rf" *+{_END}"
# A line that cannot start another kind of block, be a table's delimiter row or underline a heading.
_LINE = (
    r"(?:(?=[A-Za-z])|(?![\s><]|[-=|:*_+ \t]++(?![^\n])|(?:[-+*]|[#]++|[0-9]++[.)])(?!\S)"
    rf"|```|~~~|\$\$|\[[!^]|\[[ xX]\]))[^\n]++{_END}"
)
_LINES = rf"{_LINE}(?>(?: *+{_LINE})*)"
_FENCE = r"``` ?[A-Za-z0-9+#-]*+ *+\n"
# Each block ends with a look at what follows, which must be sure to end it for the parser too.
_PARAGRAPH = rf" {{0,3}}(?P<paragraph>{_LINES})(?={_BLANK}|>|{_FENCE}| {{0,3}}(?:[-*+]|1[.)]) ++\S)"
_QUOTE = rf"(?P<quote>(?>(?: ?>[^\n\t]*+{_END})+))(?={_BLANK})"
_CODE = rf"(?P<fence>{_FENCE})(?P<code>(?>(?:(?![ \t]*+```)[^\n]*+\n)*))```{_BLANK}"
_BULLETED = rf"(?P<bullet> {{0,3}}[-*+] {{1,3}}+){_LINES}(?>(?:(?P=bullet){_LINES})*)"
_NUMBERED = rf"(?P<indent> {{0,3}})1(?P<dot>[.)]) {_LINES}(?>(?:(?P=indent)[0-9](?P=dot) {_LINES})*)"
_LIST = rf"(?P<list>{_BULLETED}|{_NUMBERED})(?=[ \n]*+\Z|(?>(?: *+\n)+)(?:---|[^-*+\s0-9])|{_FENCE})"
_HEADING = rf"(?P<level>#{{1,6}}) ++(?P<heading>[^\n|]*[^\s|#]){_BLANK}"
_RULE = rf"(?P<rule>---++){_BLANK}"
_BLOCK = re.compile("|".join((_PARAGRAPH, _QUOTE, _CODE, _LIST, _HEADING, _RULE)))
_BLANK_LINES = re.compile(r"(?>(?: *+\n)+)| ++\Z")
_QUOTE_MARK = re.compile("^ ?> ?", re.MULTILINE)
_ITEM_MARK = re.compile(r"^ *(?:[-*+]|[0-9][.)]) +", re.MULTILINE)
_DEEPEST_QUOTE = 4


def leading(text: str, env: Env, depth: int = 0) -> tuple[str, str]:
    """The HTML of the blocks that the text starts with, and the rest of the text."""
    blocks, position = [], 0
    while position < len(text):
        if text[position] in " \n" and (blank := _BLANK_LINES.match(text, position)):
            position = blank.end()
        elif (found := _BLOCK.match(text, position)) and (html := _html(found, env, depth)):
            blocks.append(html)
            position = found.end()
        else:
            break
    return "".join(blocks), text[position:]


def one(text: str, position: int, env: Env) -> tuple[str, int] | None:
    """The HTML of the block that starts here, and how many lines it takes."""
    if (found := _BLOCK.match(text, position)) and (html := _html(found, env, 0)):
        return html, found[0].removesuffix("\n").count("\n") + 1
    return None


def _html(found: re.Match[str], env: Env, depth: int) -> str | None:
    kind, home = found.lastgroup, env["home"]
    if kind == "paragraph":
        inner = spans.render(found[kind].rstrip("\n "), home)
        return inner and f"<p>{inner}</p>\n"
    if kind == "code":
        return fenced(found["fence"].strip("` \n").lower(), found[kind], env)
    if kind == "rule":
        return "<hr>\n"
    if kind == "quote":
        if depth == _DEEPEST_QUOTE:
            return None
        html, rest = leading(_QUOTE_MARK.sub("", found[0]), env, depth + 1)
        return f"<blockquote>\n{html}</blockquote>\n" if html and not rest else None
    if kind == "heading":
        tag, inner = f"h{len(found['level'])}", spans.render(found[kind], home)
        return inner and f'<{tag} aria-level="3">{inner}</{tag}>\n'
    items = [spans.render(item.rstrip("\n "), home) for item in _ITEM_MARK.split(found[0])[1:]]
    tag = "ul" if found["bullet"] else "ol"
    return None if None in items else f"<{tag}>\n" + "".join(f"<li>{x}</li>\n" for x in items) + f"</{tag}>\n"
