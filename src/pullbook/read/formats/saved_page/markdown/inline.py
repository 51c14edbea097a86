"""Takes the HTML within a paragraph, and gives the Markdown of its text, emphasis, code, links and images.

Text is escaped, so that it does not turn into markup when it is rendered again.
"""

import re
import string
from typing import NamedTuple
from urllib.parse import unquote

from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, words
from pullbook.read.formats.saved_page.markdown import markup
from pullbook.read.formats.saved_page.markdown.markup import (
    DEEPEST,
    INLINE_TAGS,
    is_control,
    link_target,
    start_tag,
)
from pullbook.read.formats.saved_page.page import SavedPage

_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~", "strike": "~~"}
# Only what could become markup is escaped, so that snake_case and 2 * 3 stay as they were typed.
_MARKUP = re.compile(
    r"""
      `
    | \\(?![^\W_]|[ ]\S)            # a backslash that could escape something; not C:\temp
    | (?<![ ])\* | \*(?![ ])        # *a; not 2 * 3
    | (?<![^\W_])_ | _(?![^\W_])    # _a; not snake_case
    | (?<![ ])~ | ~(?=~)            # a~; not about ~5
    | <(?=[A-Za-z/!?]|$)            # <b; not a < b
    | &(?=\#?\w{1,32};)             # &amp;
    | \[(?=[\^!]) | \](?=[(:]|$)    # [^1], [!NOTE], [a](b), [a]: b
    """,
    re.VERBOSE,
)
# A line that would start a block. The match ends where the backslash goes.
_BLOCK_START = re.compile(
    r"""
    ^(?:
        (?=\#{1,6}(?:[ ]|$))            # a heading
      | (?=>)                           # > a quote
      | (?=[-+*](?:[ ]|$))              # - a list
      | (?=[-=|: ]*[-=][-=|: ]*$)       # --- a rule, or the line under a heading or a table's head
      | (?=\[[ xX]\])                   # [x] a task
      | \d{1,9}(?=[.)](?:[ ]|$))        # 1. a numbered list
    )
    """,
    re.VERBOSE,
)
_LONGEST_BLOCK_START = 200  # limits the pattern's backtracking
_PLAIN_URL = re.compile(
    r"(?:https?://|www\.)[\w-]+\.[\w.-]+(?:[/?#][\w/?#=&%+.,:@~-]*)?(?<=[^\W_]|/)", re.ASCII
)


def paragraph(page: SavedPage, nodes: list[Node], depth: int) -> str:
    lines = [line.strip(" ") for line in _join(page, nodes, depth).split("\n")]
    while lines and not lines[-1]:
        lines.pop()
    # A blank line would end the paragraph.
    pieces = [_escape_block_start(line) + "\n" if line else "<br>" for line in lines]
    return "".join(pieces).rstrip("\n")


def _escape_block_start(line: str) -> str:
    found = _BLOCK_START.match(line[:_LONGEST_BLOCK_START])
    return f"{found[0]}\\{line[found.end() :]}" if found else line


def one_line(page: SavedPage, node: Node, depth: int) -> str:
    return _join(page, dom.children(node), depth).strip().replace("\n ", "\n").replace("\n", "<br>")


def escape_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", dom.collapse(text))


def footnote_name(identifier: str) -> str:
    """GitHub wraps the author's name for a note in a prefix and a hash of the comment."""
    name = unquote(identifier).rpartition("user-content-fn-")[2]
    name = re.sub(r"-[0-9a-f]{32}$", "", name)
    return re.sub(r"[^\w-]", "-", name) or "note"


def longest_backtick_run(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _join(page: SavedPage, nodes: list[Node], depth: int) -> str:
    pieces: list[str] = []
    for node in nodes:
        piece = _inline(page, node, depth + 1)
        if not piece:
            continue
        previous = pieces[-1] if pieces else ""
        if previous.endswith("!") and piece.startswith("[") and not piece.startswith("[^"):
            pieces[-1] = previous[:-1] + "\\!"  # the link would become an image
        elif previous.endswith("`") and piece.startswith("`"):
            pieces.append("<!-- -->")  # two code spans would run into one
        pieces.append(piece)
    return "".join(pieces)


def _inline(page: SavedPage, node: Node, depth: int) -> str:
    if node.is_text_node or depth > DEEPEST:
        return escape_text(node.text())
    if is_control(node):
        return ""
    tag = node.tag or ""
    if tag == "br":
        return "\n"
    if tag == "img":
        return _image(page, node)
    if tag == "source":
        return start_tag(page, node)
    if tag == "video":
        return f"\n{markup.source(page, node) or ''}\n"
    if tag == "math-renderer":
        return dom.collapse(node.text()).strip()
    if tag in ("code", "tt") and not first(node, "a"):
        return _code_span(dom.collapse(node.text()) if "\n" in node.text() else node.text())
    if tag == "a":
        return _link(page, node, depth)
    inner = _join(page, dom.children(node), depth)
    if tag in _EMPHASIS:
        return _emphasis(node, tag, inner)
    is_footnote_mark = tag == "sup" and inner.startswith("[^")
    if tag in INLINE_TAGS and not is_footnote_mark:
        return f"<{tag}>{inner}</{tag}>"
    return inner


def _code_span(code: str) -> str:
    if not code:
        return ""
    ticks = "`" * (longest_backtick_run(code) + 1)
    touches_ticks = code.startswith("`") or code.endswith("`")
    would_lose_spaces = code.startswith(" ") and code.endswith(" ") and not code.isspace()
    padding = " " if touches_ticks or would_lose_spaces else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def _neighbouring_text(sibling: Node | None) -> str:
    """Never empty: a space stands for the edge of a line, and "x" for whatever another element holds."""
    if not sibling or sibling.tag == "br":
        return " "
    if sibling.is_text_node:
        return sibling.text() or "x"
    return "x"


class _Edge(NamedTuple):
    """One end of an emphasis, with the characters on either side of where its mark would go."""

    inside: str
    outside: str
    sibling: Node | None

    def takes_a_mark(self) -> bool:
        if self.inside in "*~" or (self.sibling and self.sibling.tag in _EMPHASIS):
            return False
        return self.inside.isalnum() or self.outside.isspace() or self.outside in string.punctuation


def _emphasis(node: Node, tag: str, inner: str) -> str:
    """Markdown's marks work only at the edge of a word; a tag works anywhere."""
    if not inner.strip():
        return inner
    start = _Edge(inside=inner[0], outside=_neighbouring_text(node.prev)[-1], sibling=node.prev)
    end = _Edge(inside=inner[-1], outside=_neighbouring_text(node.next)[0], sibling=node.next)
    if inner == inner.strip() and start.takes_a_mark() and end.takes_a_mark():
        return f"{_EMPHASIS[tag]}{inner}{_EMPHASIS[tag]}"
    return f"<{tag}>{inner}</{tag}>"


def _image(page: SavedPage, node: Node) -> str:
    alt = dom.collapse(attr(node, "alt"))
    if has_class(node, "emoji"):
        return alt
    url = markup.source(page, node)
    if not url:
        return escape_text(f"(image: {alt})" if alt else "(image)")
    in_picture = node.parent and node.parent.tag == "picture"
    if in_picture or node.attributes.keys() & {"width", "height", "align"}:
        return start_tag(page, node)
    return f"![{_escape_brackets(escape_text(alt))}]({_destination(url, node)})"


def _link(page: SavedPage, node: Node, depth: int) -> str:
    url = link_target(page, node)
    text = words(node)
    if "data-footnote-ref" in node.attributes:
        return f"[^{footnote_name(url)}]"
    if has_class(node, "user-mention", "team-mention"):
        return text
    if has_class(node, "issue-link", "commit-link") and (short := _short_reference(page, node)):
        return short
    if url == f"mailto:{text}":
        return text
    if has_class(node, "issue-link", "commit-link", "IssueLabel") or url in (text, f"http://{text}"):
        return _autolink(node, url, text)
    inner = _join(page, dom.children(node), depth)
    if not url or markup.is_image_wrapper(node):
        return inner
    if not first(node, "img, code"):  # their brackets must stay as they are
        inner = _escape_brackets(inner)
    return f"[{inner}]({_destination(url, node)})"


def _short_reference(page: SavedPage, link: Node) -> str | None:
    """`#7` or a commit's hash, after the repository's name if it is another's."""
    address = page.address(link)
    if not address:
        return None
    repo = "" if page.is_own_repo(address.repo) else address.repo
    if address.number:
        return None if address.rest else f"{repo}#{address.number}"
    sha = page.sha(link)
    if not sha or not address.rest.endswith(sha):
        return None
    return f"{repo}@{sha}" if repo else sha


def _autolink(node: Node, url: str, text: str) -> str:
    bare = text if url == f"http://{text}" else url
    if _stands_free(node) and _PLAIN_URL.fullmatch(bare):
        return bare
    if "://" in url:
        return f"<{_percent_encoded(url)}>"
    return f"[{_escape_brackets(escape_text(text))}]({_destination(url, node)})"


def _stands_free(link: Node) -> bool:
    """Whether a bare URL in the link's place would not run into the text around it."""
    before = _neighbouring_text(link.prev)[-1]
    after = _neighbouring_text(link.next)[:2]
    return before in " \n(" and re.match(r"[.,:;!?)]?(?:\s|$)", after) is not None


def _escape_brackets(text: str) -> str:
    """Leaves alone what is escaped already."""

    def escape(found: re.Match[str]) -> str:
        return f"\\{found[0]}" if found["bracket"] else found[0]

    return re.sub(r"\\.|(?P<bracket>[\[\]])", escape, text)


def _percent_encoded(url: str) -> str:
    return re.sub(r"[\x00-\x20<>\\]", lambda found: f"%{ord(found[0]):02X}", url)


def _destination(url: str, node: Node) -> str:
    """What goes in the parentheses of a link or image."""
    target = _percent_encoded(url)
    if "(" in url or ")" in url:
        target = f"<{target}>"
    title = re.sub(r'["\\]', r"\\\g<0>", dom.collapse(attr(node, "title")))
    return f'{target} "{title}"' if title else target
