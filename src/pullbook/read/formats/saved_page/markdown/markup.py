"""Gives clean HTML for what Markdown cannot say. It holds no blank line, which would end an HTML block.

It also finds the lasting addresses of images and videos, in place of proxied, signed or locally saved
copies.
"""

import re
from html import escape

from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, has_class
from pullbook.read.formats.saved_page.page import SavedPage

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


_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_HOSTED = re.compile(
    r"""
    (?P<address>
        https://
        (?:
            (?P<upload_host>
                private-user-images\.githubusercontent\.com
              | github-production-[\w-]{1,60}\.s3\.amazonaws\.com
            )
          | [\w-]{1,60}\.githubusercontent\.com
        )
        /[^\s?"'<>()\[\]]*
    )
    (?P<query> \?[^\s"'<>()\[\]]* )?
    """,
    re.VERBOSE,
)
_SIGNED = re.compile(r"[?&;](?:jwt|token|sig|X-Amz-[\w-]{1,30})=", re.IGNORECASE)
_CAMO = re.compile(r"https://camo\.githubusercontent\.com/[0-9a-f]+/((?:[0-9a-f]{2})+)")
_LOCAL_UPLOAD = re.compile(rf"/[0-9]+-({_UUID.pattern})\.\w+$")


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
        values["src"] = source(page, node) or ""
    elif node.tag == "source":
        values["srcset"] = source(page, node) or ""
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
    is_written_link = node.tag == "a" and not is_image_wrapper(node)
    if node.tag in INLINE_TAGS or node.tag in BLOCK_TAGS or is_written_link:
        return f"{start_tag(page, node)}{inner}</{node.tag}>"
    return inner


def without_tokens(text: str, host: str) -> str:
    """Replaces each signed URL, whose token expires and gives access, with its lasting form."""

    def lasting(url: re.Match[str]) -> str:
        if url["upload_host"] and (upload := _UUID.search(url["address"])):
            return _attachment(host, upload[0])
        return url["address"] if _SIGNED.search(url["query"] or "") else url[0]

    return _HOSTED.sub(lasting, text)


def source(page: SavedPage, media: Node) -> str | None:
    """The URL of an image or video. None if the page names only a copy on the disk that it was saved to."""
    parent = media.parent
    wrapper = attr(parent, "href") if parent and is_image_wrapper(parent) else ""
    own = attr(media, "src") or attr(media, "srcset")
    for url in (attr(media, "data-canonical-src"), own, wrapper):
        if proxied := _CAMO.fullmatch(url):  # GitHub's image proxy has the original URL in hex
            return bytes.fromhex(proxied[1]).decode(errors="replace")
        if url.startswith(("https://", "http://", "/")):
            return page.url(url)
    if own.startswith("../blob/"):  # a file of the repository
        return page.url(own)
    upload = _LOCAL_UPLOAD.search(own[-300:])
    return _attachment(page.host, upload[1]) if upload else None


def is_image_wrapper(link: Node) -> bool:
    """Whether this is the link that GitHub puts around an image that its author left unlinked."""
    image = link.first_child
    if link.tag != "a" or not image or image.tag != "img" or image.next:
        return False
    is_automatic = attr(link, "target") == "_blank" and "noopener" in attr(link, "rel")
    return is_automatic or attr(link, "href") == attr(image, "src")


def _attachment(host: str, uuid: str) -> str:
    return f"https://{host}/user-attachments/assets/{uuid}"
