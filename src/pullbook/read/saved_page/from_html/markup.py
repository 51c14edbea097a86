"""Clean HTML, for what Markdown cannot say. It holds no blank line, which would end an HTML block."""

from html import escape

from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, has_class
from pullbook.read.saved_page.from_html import media
from pullbook.read.saved_page.page import SavedPage

DEEPEST = 40  # below this, only the text is kept

INLINE_TAGS = frozenset(
    {"abbr", "b", "bdo", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd", "mark", "picture", "q"}
    | {"rp", "rt", "ruby", "s", "samp", "small", "strike", "strong", "sub", "sup", "tt", "var"}
)
BLOCK_TAGS = frozenset(
    {"blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "hr", "li", "ol"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "p", "pre", "summary", "table", "tbody", "td", "tfoot", "th"}
    | {"thead", "tr", "ul"}
)
_VOID_TAGS = ("br", "hr", "img", "source")
_ATTRIBUTES = ("alt", "title", "width", "height", "align", "colspan", "rowspan", "start", "open", "media")
_CONTROL_TAGS = {
    "svg",
    "script",
    "style",
    "button",
    "form",
    "input",
    "clipboard-copy",
    "tool-tip",
    "template",
}
_CONTROL_CLASSES = (
    "sr-only",
    "anchor",
    "zeroclipboard-container",
    "data-footnote-backref",
    "markdown-alert-title",
    "AnimatedImagePlayer",
    "js-render-enrichment-loader",
    "handle",
    "email-hidden-toggle",
)


def is_control(node: Node) -> bool:
    """Whether GitHub, not the author, put the element there."""
    if "popover" in node.attributes or attr(node, "id").startswith("Dnd"):  # help for dragging a task
        return True
    return node.tag in _CONTROL_TAGS or has_class(node, *_CONTROL_CLASSES)


def link_target(page: SavedPage, link: Node) -> str:
    href = attr(link, "href")
    return href if href.startswith("#") else page.target(link)


def start_tag(page: SavedPage, node: Node) -> str:
    values = {}
    if node.tag == "a":
        values["href"] = link_target(page, node)
    elif node.tag == "img":
        values["src"] = media.source(page, node) or ""
    elif node.tag == "source":
        values["srcset"] = media.source(page, node) or ""
    values |= {name: attr(node, name) for name in _ATTRIBUTES if name in node.attributes}
    attributes = [_attribute(name, value) for name, value in values.items()]
    return f"<{node.tag}{''.join(attributes)}>"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(dom.collapse(value))}"' if value else f" {name}"


def inner_html(page: SavedPage, node: Node, depth: int, verbatim: bool = False) -> str:
    return "".join(as_html(page, child, depth + 1, verbatim) for child in dom.children(node))


def as_html(page: SavedPage, node: Node, depth: int, verbatim: bool = False) -> str:
    if node.is_text_node or depth > DEEPEST:
        text = escape(node.text(), quote=False)
        return text.replace("\n", "&#10;") if verbatim else dom.collapse(text)
    if is_control(node):
        return ""
    if node.tag in _VOID_TAGS:
        return start_tag(page, node)
    inner = inner_html(page, node, depth, verbatim or node.tag == "pre")
    is_written_link = node.tag == "a" and not media.is_image_wrapper(node)
    if node.tag in INLINE_TAGS or node.tag in BLOCK_TAGS or is_written_link:
        return f"{start_tag(page, node)}{inner}</{node.tag}>"
    return inner
