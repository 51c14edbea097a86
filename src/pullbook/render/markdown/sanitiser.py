"""The HTML that a comment may contain. All that the parser makes passes through here."""

import re
from collections.abc import Callable
from contextvars import ContextVar

import nh3

from pullbook.render.markdown import code

_HEADINGS = {f"h{level}" for level in range(1, 7)}
_TAGS = _HEADINGS | {
    *("p", "div", "span", "br", "hr", "wbr", "a", "img", "input", "blockquote", "details", "summary"),
    *("b", "i", "strong", "em", "s", "strike", "del", "ins"),
    *("mark", "small", "sub", "sup", "q", "cite", "abbr"),
    *("code", "pre", "tt", "kbd", "samp", "var", "dfn", "time", "ruby", "rt", "rp", "figure", "figcaption"),
    *("ol", "ul", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
_ATTRIBUTES = {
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
    "div": {"suggestion", "markdown-alert", *_ALERTS},
    "p": {"markdown-alert-title"},
    "span": code.CLASSES,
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
_UNDESCRIBED_IMAGE = re.compile("<img(?![^>]* alt=)")


Check = Callable[[str, str, str], str | None]  # tag, attribute, value -> the value to keep

# Setting up a cleaner costs as much as cleaning several comments, so one serves every caller.
_check: ContextVar[Check] = ContextVar("check")
_cleaner = nh3.Cleaner(
    tags=_TAGS,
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
