"""The HTML that people write in comments, prepared so that the sanitiser removes nothing worth reading.

Takes a tag or a block of HTML. A video becomes a link, a tag that is not allowed is shown as it was written
(it is mostly a word such as <Tab> or <pubkey>), and references between the tags are linked.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from pullbook.render.markdown.references import escape, link_text
from pullbook.render.markdown.sanitiser import HTML_TAGS
from pullbook.render.markdown.source_text import SourceText

VERBATIM_TAGS = {"a", "code", "pre", "tt", "kbd", "samp"}  # nothing inside them is a reference

_PIECE = re.compile(
    r"""
      (?P<hidden> <!-- (?: -?> | .*? (?:-->|\Z) ) )
    | < (?P<closing>/?) (?P<tag>[A-Za-z][^\s/<>]*+)
      (?>(?: =\s*"[^"<]*" | =\s*'[^'<]*' | [^<>] )*) >
    | (?P<entity> &\#?\w+;? )
    | [<&] | [^<&]+
    """,
    re.VERBOSE | re.DOTALL,
)
_MEDIA_LABELS = {"video": "Video", "audio": "Audio", "source": "Media file"}
# These only arrange or style their content, which the sanitiser keeps.
_WRAPPERS = {
    *("html", "body", "section", "article", "header", "footer", "picture", "colgroup", "video", "audio"),
    *("u", "big", "font", "center", "bdo", "g-emoji", "relative-time", "markdown-accessiblity-table"),
}


def prepared(html: str, source: SourceText) -> str:
    pieces = []
    verbatim_depth = 0
    for found in _PIECE.finditer(html):
        if found["tag"]:
            name = found["tag"].lower()
            if name in VERBATIM_TAGS:
                verbatim_depth = max(0, verbatim_depth + (-1 if found["closing"] else 1))
            pieces.append(_tag(found[0], name, source))
        elif found["entity"]:
            pieces.append(found[0])
        elif not found["hidden"]:
            pieces.append(escape(found[0]) if verbatim_depth else link_text(found[0], source.home))
    return "".join(pieces)


def _tag(written: str, name: str, source: SourceText) -> str:
    if name in HTML_TAGS:
        return written
    if name in _MEDIA_LABELS and (element := LexborHTMLParser(written).css_first(name)):
        if url := element.attributes.get("src"):
            href = escape(url).replace('"', "&quot;")
            return f'<a class="media" href="{href}">{_MEDIA_LABELS[name]}</a> '
        if "srcset" in element.attributes:  # another version of the <img> beside it
            return ""
    # Without an end tag, <body> or <section> is a word too.
    is_wrapper = name in _WRAPPERS and name in source.closed_tags
    is_column = name == "col" and "colgroup" in source.closed_tags
    return "" if is_wrapper or is_column else escape(written)
