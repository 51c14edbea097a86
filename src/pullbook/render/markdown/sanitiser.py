"""The HTML that a comment may contain.

Takes the parser's output, and gives it back with only the allowed tags and attributes. Comments are written
by anyone, so all that the parser makes passes through here.
"""

import re
from collections.abc import Callable
from contextvars import ContextVar

import nh3

from pullbook.render.markdown.code import CODE_CLASSES

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {"p", "div", "hr", "blockquote", "pre", "details", "summary", "figure", "figcaption"}
_LISTS = {"ol", "ul", "li", "dl", "dt", "dd", "input"}  # the input is a task's checkbox
_TABLES = {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"}
_TYPEFACES = {"b", "i", "strong", "em", "s", "strike", "del", "ins", "mark", "small", "sub", "sup"}
_CODE = {"code", "tt", "kbd", "samp", "var"}
_OTHER_SPANS = {"span", "a", "img", "br", "wbr", "q", "cite", "abbr", "dfn", "time", "ruby", "rt", "rp"}
HTML_TAGS = _HEADINGS | _BLOCKS | _LISTS | _TABLES | _TYPEFACES | _CODE | _OTHER_SPANS
MATH_TAGS = {
    *("math", "semantics", "annotation", "mrow", "mstyle", "mpadded", "mphantom", "menclose", "mspace"),
    *("mi", "mn", "mo", "mtext", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
}
# No colours, which would suit one theme only.
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "encoding", "mathvariant", "notation", "linethickness"),
    *("accent", "accentunder", "fence", "form", "stretchy", "largeop", "movablelimits", "minsize", "maxsize"),
    *("width", "lspace", "rspace", "columnalign"),
}
_ATTRIBUTES = {
    **dict.fromkeys(MATH_TAGS, _MATH_ATTRIBUTES),
    "*": {"title", "dir"},
    "a": {"href", "id"},
    "img": {"src", "alt", "width", "height"},
    "input": {"checked"},
    "details": {"open"},
    "ol": {"start"},
    "li": {"id"},
    "p": {"align"},
    "div": {"align"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
}
_ALERTS = {f"markdown-alert-{kind}" for kind in ("note", "tip", "important", "warning", "caution")}
_CLASSES = {
    "a": {"media", "on-github"},
    "div": {"suggestion", "diagram", "formula", "markdown-alert", *_ALERTS},
    "p": {"markdown-alert-title"},
    "span": {"digits", *CODE_CLASSES},
    "ol": {"footnotes-list"},
    "li": {"task-list-item"},
}
_FORCED = {
    "img": {"loading": "lazy"},
    # One attribute each: the order of several would vary between runs.
    "input": {"type": "checkbox"},
    "pre": {"tabindex": "0"},  # what scrolls must be reachable by keyboard
    "table": {"tabindex": "0"},
    **{name: {"aria-level": "3"} for name in _HEADINGS},  # a comment's headings rank below the page's
}
_UNDESCRIBED_IMAGE = re.compile("<img(?![^>]* alt=)")  # <img src="a.png">


Check = Callable[[str, str, str], str | None]  # tag, attribute, value -> the value to keep

# Setting up a cleaner costs as much as cleaning several comments, so one serves every caller,
# and finds the caller's check in this variable.
_check: ContextVar[Check] = ContextVar("check")
_cleaner = nh3.Cleaner(
    tags=HTML_TAGS | MATH_TAGS,
    attributes=_ATTRIBUTES,
    attribute_filter=lambda tag, name, value: _check.get()(tag, name, value),
    allowed_classes=_CLASSES,
    set_tag_attribute_values=_FORCED,
    url_schemes={"http", "https", "mailto", "xmpp", "irc", "ircs"},
    link_rel=None,
)


def sanitise(html: str, check_attribute: Check) -> str:
    _check.set(check_attribute)
    html = _cleaner.clean(html).replace("<input", '<input disabled aria-label="Task"')
    return _UNDESCRIBED_IMAGE.sub('<img alt="Image"', html) if "<img" in html else html
