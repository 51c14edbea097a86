"""Text, emphasis, code spans, links and images."""

import re
import string
from urllib.parse import unquote

from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, words
from pullbook.read.saved_page.from_html import media
from pullbook.read.saved_page.from_html.markup import DEEPEST, INLINE_TAGS, is_control, link_target, start_tag
from pullbook.read.saved_page.page import Page

_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~", "strike": "~~"}
# Only what could become markup is escaped, so that snake_case and 2 * 3 stay as they were typed.
_MARKUP = re.compile(
    r"""
      `
    | \\(?![^\W_]|[ ]\S)
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | (?<![ ])~ | ~(?=~)
    | <(?=[A-Za-z/!?]|$)
    | &(?=\#?\w{1,32};)
    | \[(?=[\^!]) | \](?=[(:]|$)
    """,
    re.VERBOSE,
)
_BLOCK_START = re.compile(
    r"^(?:(?=#{1,6}(?: |$)|>|[-+*](?: |$)|[-=|: ]*[-=][-=|: ]*$|\[[ xX]\])|\d{1,9}(?=[.)](?: |$)))"
)
_PLAIN_URL = re.compile(
    r"(?:https?://|www\.)[\w-]+\.[\w.-]+(?:[/?#][\w/?#=&%+.,:@~-]*)?(?<=[^\W_]|/)", re.ASCII
)


def paragraph(page: Page, nodes: list[Node], depth: int) -> str:
    lines = [line.strip(" ") for line in _join(page, nodes, depth).split("\n")]
    while lines and not lines[-1]:
        lines.pop()
    escaped = [_BLOCK_START.sub(r"\g<0>\\", line[:200]) + line[200:] for line in lines]
    # A blank line would end the paragraph.
    return "".join(f"{line}\n" if line else "<br>" for line in escaped).rstrip("\n")


def one_line(page: Page, node: Node, depth: int) -> str:
    return _join(page, dom.children(node), depth).strip().replace("\n ", "\n").replace("\n", "<br>")


def escape_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", dom.collapse(text))


def footnote_name(identifier: str) -> str:
    """GitHub wraps the author's name for a note in a prefix and a hash of the comment."""
    name = unquote(identifier).rpartition("user-content-fn-")[2]
    return re.sub(r"[^\w-]", "-", re.sub(r"-[0-9a-f]{32}$", "", name)) or "note"


def _join(page: Page, nodes: list[Node], depth: int) -> str:
    pieces: list[str] = []
    for node in nodes:
        if piece := _inline(page, node, depth + 1):
            if pieces and piece[0] == "[" and pieces[-1].endswith("!") and not piece.startswith("[^"):
                pieces[-1] = pieces[-1][:-1] + "\\!"
            elif pieces and piece[0] == "`" and pieces[-1].endswith("`"):
                pieces.append("<!-- -->")  # two code spans would run into one
            pieces.append(piece)
    return "".join(pieces)


def _inline(page: Page, node: Node, depth: int) -> str:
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
        return f"\n{media.source(page, node) or ''}\n"
    if tag == "math-renderer":
        return dom.collapse(node.text()).strip()
    if tag in ("code", "tt") and not first(node, "a"):
        return _code_span(dom.collapse(node.text()) if "\n" in node.text() else node.text())
    if tag == "a":
        return _link(page, node, depth)
    inner = _join(page, dom.children(node), depth)
    if tag in _EMPHASIS:
        return _emphasis(node, tag, inner)
    if tag in INLINE_TAGS and not (tag == "sup" and inner.startswith("[^")):
        return f"<{tag}>{inner}</{tag}>"
    return inner


def _code_span(code: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    padded = "`" in (code[:1], code[-1:]) or (code[:1] == code[-1:] == " " and code.strip())
    return f"{ticks} {code} {ticks}" if padded else f"{ticks}{code}{ticks}" if code else ""


def _beside(sibling: Node | None, end: int) -> str:
    """The character next to an element; "x" stands for whatever another element may start or end with."""
    if not sibling or sibling.tag == "br":
        return " "
    return (sibling.text() or "x")[end] if sibling.is_text_node else "x"


def _emphasis(node: Node, tag: str, inner: str) -> str:
    """Markdown's marks work only at the edge of a word; a tag works anywhere."""
    text = inner.strip()
    if not text:
        return inner
    edges = ((text[0], _beside(node.prev, -1), node.prev), (text[-1], _beside(node.next, 0), node.next))
    fits = all(
        inside not in "*~"
        and not (sibling and sibling.tag in _EMPHASIS)
        and (inside.isalnum() or outside.isspace() or outside in string.punctuation)
        for inside, outside, sibling in edges
    )
    if not fits or text != inner:
        return f"<{tag}>{inner}</{tag}>"
    return f"{_EMPHASIS[tag]}{text}{_EMPHASIS[tag]}"


def _image(page: Page, node: Node) -> str:
    alt = dom.collapse(attr(node, "alt"))
    if has_class(node, "emoji"):
        return alt
    url = media.source(page, node)
    if not url:
        return escape_text(f"(image: {alt})" if alt else "(image)")
    in_picture = node.parent and node.parent.tag == "picture"
    if in_picture or node.attributes.keys() & {"width", "height", "align"}:
        return start_tag(page, node)
    return f"![{_bracketed(escape_text(alt))}]({_destination(url, node)})"


def _link(page: Page, node: Node, depth: int) -> str:
    url, text = link_target(page, node), words(node)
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
    if not url or media.is_image_wrapper(node):
        return inner
    return f"[{inner if first(node, 'img, code') else _bracketed(inner)}]({_destination(url, node)})"


def _short_reference(page: Page, link: Node) -> str | None:
    address = page.address(link)
    if not address:
        return None
    own = page.is_own_repo(address.repo)
    if address.number:
        return None if address.rest else f"{'' if own else address.repo}#{address.number}"
    sha = page.sha(link)
    return f"{'' if own else address.repo + '@'}{sha}" if sha and address.rest.endswith(sha) else None


def _autolink(node: Node, url: str, text: str) -> str:
    after = node.next.text()[:2] if node.next and node.next.is_text_node else _beside(node.next, 0)
    stands_free = _beside(node.prev, -1) in " \n(" and re.match(r"[.,:;!?)]?(?:\s|$)", after)
    bare = text if url == f"http://{text}" else url
    if stands_free and _PLAIN_URL.fullmatch(bare):
        return bare
    return (
        f"<{_quoted(url)}>"
        if "://" in url
        else f"[{_bracketed(escape_text(text))}]({_destination(url, node)})"
    )


def _bracketed(text: str) -> str:
    return re.sub(r"\\.|([\[\]])", lambda found: f"\\{found[1]}" if found[1] else found[0], text)


def _quoted(url: str) -> str:
    return re.sub(r"[\x00-\x20<>\\]", lambda found: f"%{ord(found[0]):02X}", url)


def _destination(url: str, node: Node) -> str:
    target = f"<{_quoted(url)}>" if "(" in url or ")" in url else _quoted(url)
    title = re.sub(r'["\\]', r"\\\g<0>", dom.collapse(attr(node, "title")))
    return f'{target} "{title}"' if title else target
