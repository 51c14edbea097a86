"""Renders the plainest texts without the parser. A property test holds it equal to the parser.

It takes paragraphs and quoted paragraphs whose only markup is code spans and ordinary URLs, and declines
anything that could be more.
"""

import re

from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock

from pullbook.render.markdown.references import Home, link_text, url_label

# A line that cannot start another kind of block, be a table's delimiter row or underline a heading.
_LINE = r"(?:[^\W\d_]|[(\"'@/.]|`(?!``)|#[^#\s]|[0-9]++(?![.)](?:\s|$)))[^\n]*"
_BLOCK = re.compile(
    rf"(?P<quote>(?:> ?{_LINE}(?:\n|\Z))++)(?=\n|\Z)|(?P<lines>(?:{_LINE}(?:\n|\Z))++)(?=\n|\Z)", re.MULTILINE
)
_QUOTE_MARK = re.compile("^> ?", re.MULTILINE)
_SPAN = re.compile(
    r"(?<!`)`([^`\n ](?:[^`\n]*[^`\n ])?)`(?!`)"
    r"|(?<![^ \n(])(https?://[a-z0-9]+(?:[.-][a-z0-9]+)*(?:/[A-Za-z0-9/._#=?-]*[A-Za-z0-9/]|/)?)"
    r"(?=[.,:?!]*(?:[ \n]|\Z))"
)
_COULD_BE_MARKUP = re.compile(
    r"[$&*<@\[\\`~_:.](?:(?<=[^_:.@&<])|(?<=www\.)|(?<=[^\s(]@)|(?<=[&<])(?! )"
    r"|(?<=:)(?:(?=//)|(?<=mailto:)|(?<=xmpp:))"
    r"|(?<=_)(?:(?<![A-Za-z0-9]_)|(?![A-Za-z0-9])))"
)
# Spaces that the parser trims or treats specially in some places.
_ODD_SPACE = re.compile(r"[^\S \n]|\0")


def whole_text(text: str, home: Home) -> str | None:
    if _ODD_SPACE.search(text):
        return None
    blocks = []
    position = len(text) - len(text.lstrip("\n"))
    while position < len(text):
        found = _BLOCK.match(text, position)
        if not found or (html := _block(found, home)) is None:
            return None
        blocks.append(html)
        position = found.end()
        while text.startswith("\n", position):
            position += 1
    return "".join(blocks)


def block_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The same shortcut for each top-level block of a text that needs the parser elsewhere."""
    if state.level or state.blkIndent or end != state.lineMax:
        return False
    found = _BLOCK.match(state.src, state.bMarks[line])
    if not found or _ODD_SPACE.search(found[0]) or (html := _block(found, state.env["home"])) is None:
        return False
    state.push("finished", "", 0).content = html
    state.line = line + found[0].rstrip("\n").count("\n") + 1
    return True


def _block(found: re.Match[str], home: Home) -> str | None:
    text = _QUOTE_MARK.sub("", found[0]) if found["quote"] else found[0]
    html = _inline(text.rstrip("\n "), home)
    if html is None:
        return None
    return f"<blockquote>\n<p>{html}</p>\n</blockquote>\n" if found["quote"] else f"<p>{html}</p>\n"


def _inline(text: str, home: Home) -> str | None:
    if " \n" in text:
        text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    pieces = _SPAN.split(text) if "`" in text or "://" in text else [text]
    if any(_COULD_BE_MARKUP.search(plain) for plain in pieces[::3]):
        return None
    html = link_text(pieces[0], home)
    for at in range(1, len(pieces), 3):
        code, url, plain = pieces[at : at + 3]
        if url and "xn--" in url:
            return None
        html += (
            f"<code>{escapeHtml(code)}</code>"
            if code
            else f'<a href="{url}">{url_label(url, home) or url}</a>'
        )
        html += link_text(plain, home)
    return html.replace("\n", "<br />\n")
