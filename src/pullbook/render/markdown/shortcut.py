"""Renders the plainest Markdown without the parser. Tests hold it equal to the parser.

It takes paragraphs, quotes, fences and flat lists whose only markup is code spans, simple emphasis and
ordinary links, and declines anything that could be more.
"""

import re

from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock
from markdown_it.utils import EnvType

from pullbook.render.markdown.code import fenced
from pullbook.render.markdown.references import Home, link_text, url_label

# A line that cannot start another kind of block, be a table's delimiter row or underline a heading.
_LINE = (
    r"(?:[^\W\d]|[(\"'@/.]|`(?!``)|#[^#\s]|\*\*?[A-Za-z]|\[[\w`]{2}|[0-9]++(?![.)](?:\s|$)))"
    r"[^\n]*+(?:\n|\Z)"
)
_BLANK = r" *+(?:\n|\Z)"
_OPENING_FENCE = r"``` ?(?P<language>[A-Za-z0-9+#-]*+) *+\n"
_BLOCK = re.compile(
    rf"(?P<paragraph>(?!_\W|__)(?:{_LINE})(?:(?!_\W|__){_LINE})*+)"
    rf"(?={_BLANK}|>|```[A-Za-z]*\n|[-*] [A-Za-z`])"
    rf"|(?P<quote>(?:>[^\n\t]*+(?:\n|\Z))++)(?={_BLANK})"
    rf"|{_OPENING_FENCE}(?P<code>(?:(?![ \t]*+```)[^\n]*+\n)*+)```{_BLANK}"
    rf"|(?P<list>(?P<bullet>[-*]) (?!_){_LINE}(?:(?P=bullet) (?!_){_LINE})*+)(?=[ \n]*+\Z|\n++[A-Za-z>`])"
)
_BLANK_LINES = re.compile(r"(?: *+\n)++| ++\Z")
_QUOTE_MARK = re.compile("^> ?", re.MULTILINE)
_URL = r"https?://[a-z0-9]+(?:[.-][a-z0-9]+)*+(?:/[A-Za-z0-9/._#=?+-]*[A-Za-z0-9/]|/)?"
_CODE = r"[^`\n ](?:[^`\n]*[^`\n ])?"
_WORDS = r"[A-Za-z0-9](?:[A-Za-z0-9 ,'/-]{0,200}[A-Za-z0-9])?"
# Each choice starts with its own character, which lets the search skip ahead.
_SPAN = re.compile(
    rf"`(?<!``)(?P<code>{_CODE})`(?!`)"
    rf"|h(?<![^ \n(]h)(?P<url>{_URL[1:]})(?=[.,:?!)]*(?:[ \n]|\Z))"
    rf"|\[(?<![!\]]\[)(?:`(?P<code_label>[\w ().-]{{0,200}}[\w).])`|(?P<label>[^\]\[`\n!]{{1,200}}))"
    rf"\]\((?P<target>{_URL})\)"
    rf"|\*(?<![^ \n(]\*)(?:\*(?P<strong>{_WORDS})\*|(?P<starred>{_WORDS}))\*(?![^ \n.,:;?)])"
    rf"|_(?<![^ \n(]_)(?P<underscored>{_WORDS})_(?![^ \n.,:;?)])"
)
_COULD_BE_MARKUP = re.compile(
    r"[$&*<@\[\]\\`~_:](?:(?<=[$\\`~])|(?<=[^\s(]@)|(?<=[&<])(?! )|(?<=\[)\^|(?<=\])\("
    r"|(?<=:)(?:(?=//)|(?<=mailto:)|(?<=xmpp:))|(?<=_)(?![A-Za-z0-9])|(?<=\*)(?<! \*))"
)
_ODD_SPACE = re.compile(r"[^\S \n]")  # the parser trims some of these, in some places
_DEEPEST_QUOTE = 4


def is_eligible(text: str) -> bool:
    """A definition anywhere could turn brackets into a link."""
    return "]:" not in text and "\0" not in text


def leading_blocks(text: str, env: EnvType, depth: int = 0) -> tuple[str, str]:
    """The HTML of the blocks that the text starts with, and the rest of the text."""
    blocks, position = [], 0
    while position < len(text):
        if text[position] in " \n" and (blank := _BLANK_LINES.match(text, position)):
            position = blank.end()
        elif (found := _BLOCK.match(text, position)) and (html := _block(found, env, depth)):
            blocks.append(html)
            position = found.end()
        else:
            break
    return "".join(blocks), text[position:]


def block_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The same shortcut for the later blocks of a text that needs the parser for one."""
    found = None if state.level else _BLOCK.match(state.src, state.bMarks[line])
    if not found or (html := _block(found, state.env, 0)) is None:
        return False
    state.push("finished", "", 0).content = html
    state.line = line + found[0].removesuffix("\n").count("\n") + 1
    return True


def _block(found: re.Match[str], env: EnvType, depth: int) -> str | None:
    text = found[0]
    if found.lastgroup == "code":
        return fenced(found["language"].lower(), found["code"], env)
    if found["quote"]:
        if depth == _DEEPEST_QUOTE:
            return None
        html, rest = leading_blocks(_QUOTE_MARK.sub("", text), env, depth + 1)
        return f"<blockquote>\n{html}</blockquote>\n" if html and not rest else None
    if not text.replace("\n", "").isprintable() and _ODD_SPACE.search(text):
        return None
    if found["paragraph"]:
        inner = _inline(text.rstrip("\n "), env["home"])
        return inner and f"<p>{inner}</p>\n"
    items = [_inline(line[2:].rstrip(" "), env["home"]) for line in text.removesuffix("\n").split("\n")]
    return None if None in items else "<ul>\n" + "".join(f"<li>{item}</li>\n" for item in items) + "</ul>\n"


def _inline(text: str, home: Home) -> str | None:
    if " \n" in text:
        text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    plain, spans, done = [], [], 0
    may_have_spans = "`" in text or "://" in text or "*" in text or "_" in text
    for found in _SPAN.finditer(text) if may_have_spans else ():
        if (html := _span(found, home)) is None:
            return None
        plain.append(text[done : found.start()])
        spans.append(html)
        done = found.end()
    # One pass over all the plain text, in which a NUL stands for each span.
    rest = "\0".join([*plain, text[done:]]) if spans else text
    if "www." in rest or _COULD_BE_MARKUP.search(rest):
        return None
    html = link_text(rest, home).replace("\n", "<br />\n")
    return "".join(map(str.__add__, html.split("\0"), [*spans, ""])) if spans else html


def _span(found: re.Match[str], home: Home) -> str | None:
    if code := found["code"]:
        return f"<code>{escapeHtml(code)}</code>"
    if "xn--" in found[0]:
        return None
    if found["url"]:
        return f'<a href="{found[0]}">{url_label(found[0], home) or found[0]}</a>'
    if target := found["target"]:
        label, code = found["label"], found["code_label"]
        if label and (_COULD_BE_MARKUP.search(label) or "_" in label or "*" in label or label[0] == "^"):
            return None
        return f'<a href="{target}">{escapeHtml(label) if label else f"<code>{code}</code>"}</a>'
    tag = "strong" if found["strong"] else "em"
    return f"<{tag}>{link_text(found[0].strip('*_'), home)}</{tag}>"
