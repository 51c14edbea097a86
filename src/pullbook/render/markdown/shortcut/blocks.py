"""The shortcut's blocks: paragraphs, headings, quotes, fences, rules and flat lists.

Takes a text, and gives the HTML of the blocks that it is sure of, with the rest left for the parser.
"""

import re
from typing import NamedTuple

from pullbook.render.markdown.code import DRAWN_LANGUAGES, fenced
from pullbook.render.markdown.shortcut import spans
from pullbook.render.markdown.source_text import SourceText

_LINE_END = r"(?:\n|\Z)"
_BLANK = rf"[ ]*+{_LINE_END}"  # an empty line, or the empty rest of one
_BLANK_LINES = r"(?>(?:[ ]*+\n)+)"
_MARGIN = r"[ ]{0,3}"  # a fourth space would make the line code
_OPENING_FENCE = r"```[ ]?[A-Za-z0-9+#-]*+[ ]*+\n"  # ```c++

_COULD_START_ANOTHER_BLOCK = r"""
      [\s><]                                        # indented code, a quote or HTML
    | [-=|:*_+ \t]++ (?![^\n])                      # a whole line such as ***, === or |--|--|
    | (?: [-+*] | \#++ | [0-9]++[.)] ) (?!\S)       # the mark of a list item or heading
    | ``` | ~~~ | \$\$                              # a fence or a formula
    | \[[!^]                                        # [!NOTE] or [^1]
    | \[[ xX]\]                                     # a task's checkbox
"""
_TEXT_LINE = rf"""
    (?: (?=[A-Za-z]) | (?!{_COULD_START_ANOTHER_BLOCK}) )  # a letter settles it quickly
    [^\n]++ {_LINE_END}
"""
_TEXT_LINES = rf"{_TEXT_LINE} (?>(?: [ ]*+ {_TEXT_LINE} )*)"

# Some blocks end with a look at what follows, which must be sure to end them for the parser too.

# Takes "one\ntwo". Declines "Title\n===" and "a|b\n-|-", where the next line changes the meaning.
_PARAGRAPH = rf"""
    {_MARGIN} (?P<paragraph>{_TEXT_LINES})
    (?= {_BLANK}
      | >
      | {_OPENING_FENCE}
      | {_MARGIN} (?:[-*+]|1[.)]) [ ]++ \S          # the first item of a list
    )
"""
# Takes "> one\n> two". Declines "> one\ntwo", whose second line is quoted too.
_QUOTE = rf"""
    (?P<quote> (?>(?: [ ]?> [^\n\t]*+ {_LINE_END} )+) )
    (?={_BLANK})
"""
# Takes "```c\nint a;\n```". Declines a fence that is indented, longer, or never closed.
_FENCED_CODE = rf"""
    (?P<fence>{_OPENING_FENCE})
    (?P<code> (?>(?: (?![ \t]*+```) [^\n]*+\n )*) )
    ``` {_BLANK}
"""
# Takes "- one\n- two". Every item has the same mark and margin, so none is nested.
_BULLETED = rf"""
    (?P<bullet> {_MARGIN} [-*+] [ ]{{1,3}}+ ) {_TEXT_LINES}
    (?>(?: (?P=bullet) {_TEXT_LINES} )*)
"""
# Takes "1. one\n2. two". Declines a list that starts at another number, or reaches 10.
_NUMBERED = rf"""
    (?P<margin>{_MARGIN}) 1 (?P<dot>[.)]) [ ] {_TEXT_LINES}
    (?>(?: (?P=margin) [0-9] (?P=dot) [ ] {_TEXT_LINES} )*)
"""
# Declines "- one\n\n- two" and "- one\n\n  more", where the list goes on after the blank line.
_LIST = rf"""
    (?P<list> {_BULLETED} | {_NUMBERED} )
    (?= [ \n]*+\Z
      | {_BLANK_LINES} (?: --- | [^-*+\s0-9] )      # a rule, or a line that is neither item nor indented
      | {_OPENING_FENCE}
    )
"""
# Takes "## Why". Declines "## Why ##", and "# a|b", which could head a table.
_HEADING = rf"(?P<level>\#{{1,6}}) [ ]++ (?P<heading> [^\n|]* [^\s|#] ) {_BLANK}"
# Takes "---".
_RULE = rf"(?P<rule>---++) {_BLANK}"

_BLOCK = re.compile("|".join((_PARAGRAPH, _QUOTE, _FENCED_CODE, _LIST, _HEADING, _RULE)), re.VERBOSE)
_BETWEEN_BLOCKS = re.compile(rf"{_BLANK_LINES}|[ ]++\Z")
_QUOTE_MARK = re.compile("^ ?> ?", re.MULTILINE)
_ITEM_MARK = re.compile(r"^ *(?:[-*+]|[0-9][.)]) +", re.MULTILINE)
_DEEPEST_QUOTE = 4


class LeadingBlocks(NamedTuple):
    html: str
    rest: str  # the text from the first block that needs the parser


class RenderedBlock(NamedTuple):
    html: str
    line_count: int


def may_take_shortcut(text: str) -> bool:
    """A definition such as `[name]: url` could make a link of brackets anywhere, and `spans` reserves NUL."""
    could_define_link = "]" in text and "]:" in text  # one character is far quicker to look for
    return not could_define_link and "\0" not in text


def leading_blocks(text: str, source: SourceText, quote_depth: int = 0) -> LeadingBlocks:
    """Renders blocks from the start of the text until one needs the parser."""
    rendered = []
    position = 0
    while position < len(text):
        if text[position] in " \n" and (blank := _BETWEEN_BLOCKS.match(text, position)):
            position = blank.end()
        elif (found := _BLOCK.match(text, position)) and (html := _render(found, source, quote_depth)):
            rendered.append(html)
            position = found.end()
        else:
            break
    return LeadingBlocks("".join(rendered), text[position:])


def block_at(text: str, position: int, source: SourceText) -> RenderedBlock | None:
    """Renders the one block that starts at this position, unless it needs the parser."""
    found = _BLOCK.match(text, position)
    if not found or not (html := _render(found, source, quote_depth=0)):
        return None
    return RenderedBlock(html, line_count=found[0].removesuffix("\n").count("\n") + 1)


def _render(found: re.Match[str], source: SourceText, quote_depth: int) -> str | None:
    match found.lastgroup:
        case "paragraph":
            html = spans.render(found["paragraph"].rstrip("\n "), source.home)
            return f"<p>{html}</p>\n" if html else None
        case "heading":
            tag = f"h{len(found['level'])}"
            html = spans.render(found["heading"], source.home)
            return f'<{tag} aria-level="3">{html}</{tag}>\n' if html else None
        case "code":
            language = found["fence"].strip("` \n").lower()
            return None if language in DRAWN_LANGUAGES else fenced(language, found["code"], source)
        case "quote":
            return _quote(found["quote"], source, quote_depth)
        case "list":
            return _list(found["list"], "ul" if found["bullet"] else "ol", source)
        case _:
            return "<hr>\n"


def _quote(text: str, source: SourceText, quote_depth: int) -> str | None:
    if quote_depth == _DEEPEST_QUOTE:
        return None
    inside = leading_blocks(_QUOTE_MARK.sub("", text), source, quote_depth + 1)
    if inside.rest or not inside.html:
        return None
    return f"<blockquote>\n{inside.html}</blockquote>\n"


def _list(text: str, tag: str, source: SourceText) -> str | None:
    items = []
    for item in _ITEM_MARK.split(text)[1:]:
        html = spans.render(item.rstrip("\n "), source.home)
        if html is None:
            return None
        items.append(f"<li>{html}</li>\n")
    return f"<{tag}>\n{''.join(items)}</{tag}>\n"
