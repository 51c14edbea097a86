"""Running text whose only markup is code spans, simple emphasis and ordinary links.

Each pattern that is searched for starts with a fixed character or set, which lets the search skip ahead.
So it checks what came before only afterwards: `_(?<!a_)` is an underscore that does not follow an "a".
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pullbook.render.markdown.references import escape, link_text, url_label
from pullbook.render.markdown.source_text import Home

# An ordinary address is one that neither the parser nor the sanitiser would refuse or spell in another way.
# Takes docs.example.com. Declines capitals, a port, an IP address and Punycode.
_HOST = r"""
    (?: (?!xn--) [a-z0-9][a-z0-9-]{0,60}+ \. ){1,3}
    [a-z]{2,20}+
"""
# Takes /a%20b?c=1&d=2#e.
_PATH = r"""
    /
    (?: (?: [A-Za-z0-9/._#=?+:,~@-]
          | %[0-9A-Fa-f]{2}
          | &(?=\w+=)                   # a parameter, but not an entity such as &copy;
        )*
        [A-Za-z0-9/=#+-]                # punctuation at the end belongs to the sentence
    )?
"""
_AFTER_HTTP = rf"s?:// {_HOST} (?:{_PATH})?"
_URL = rf"http{_AFTER_HTTP}"

# Takes `code`. Declines ``code``, and code that runs over a line break.
_CODE = r"`(?<!``) (?P<code>[^`\n]++) `(?!`)"
_LABEL = r"""
    (?>(?: [^\]\[`\n!*~$\\<^]           # no bracket, and nothing that starts other markup
         | `[^\]\[`\n]{1,200}+`(?!`)    # but for a code span
       ){1,200})
"""
# Takes [the `docs`](https://example.com). Declines an image, a relative address and a link with a title.
_LINK = rf"""
    \[ (?<![!\]]\[) (?P<label>{_LABEL}) \]
    \( (?P<target>{_URL}) \)
"""
# Emphasis holds only such words, follows a space or "(", and comes before a space or punctuation.
_WORDS = r"""[A-Za-z0-9] (?: [A-Za-z0-9 ,.'"/()-]{0,200} [A-Za-z0-9] )?"""
_EMPHASIS_MAY_END = r"(?![^ \n.,:;?!)])"
_CLOSING_PUNCTUATION = r"[.:!?] (?=\*\*(?![^ \n]))"  # the colon of **Edit:**, if a space follows
# Takes *one* and **two words**. Declines a*b*c, and emphasis around other markup.
_STARRED = rf"""
    \* (?<![^ \n(]\*)
    (?: \* (?P<strong> {_WORDS} (?:{_CLOSING_PUNCTUATION})? ) \*
      | {_WORDS}
    )
    \* {_EMPHASIS_MAY_END}
"""
# Takes _one_. Declines __two__.
_UNDERSCORED = rf"_ (?<![^ \n(]_) {_WORDS} _ {_EMPHASIS_MAY_END}"
# Takes https://example.com/a after a space or "(". Declines one that runs on, as in https://example.com/a(b).
_BARE_URL = rf"""
    http (?<![^ \n(]http) (?P<url>{_AFTER_HTTP})
    (?= [.,:?!)]*+ (?:[ \n]|\Z) )
"""

_ORDINARY_HOST = re.compile(_HOST, re.VERBOSE)
_ORDINARY_URL = re.compile(_URL, re.VERBOSE)
_CODE_SPAN = re.compile(_CODE, re.VERBOSE)
_SPAN = re.compile("|".join((_CODE, _LINK, _STARRED, _UNDERSCORED)), re.VERBOSE)
_SPAN_OR_URL = re.compile(f"{_SPAN.pattern}|{_BARE_URL}", re.VERBOSE)  # slower, as it stops at every "h"

# Any of these, left over between the spans, needs the parser.
_COULD_BE_MARKUP = re.compile(
    r"""
    [&<@\[\]\\`:]
    (?: (?<=`)                                              # any backtick
      | (?<=\\) (?![A-Za-z0-9 ])                            # an escape such as \*, but not C:\temp
      | (?<=[^\s(]@)                                        # ana@example.com, but not @ana
      | (?<=&) \#?\w+;                                      # &amp; but not R&D
      | (?<=<) [A-Za-z/!?]                                  # <b>, but not a < b
      | (?<=\[) \^                                          # [^1]
      | (?<=\]) \(                                          # [a](b)
      | (?<=:) (?: (?=//) | (?<=mailto:) | (?<=xmpp:) )     # ftp://, but not Note:
    )
    """,
    re.VERBOSE,
)


class _Delimiter(NamedTuple):
    """A mark that is only markup where one that could open is followed by one that could close."""

    mark: str
    opener: re.Pattern[str]
    closer: re.Pattern[str]


_DELIMITERS = (
    # Pairs in a*b*c, but not in 2 * 3 * 4.
    _Delimiter("*", re.compile(r"\*(?<!\*\*)\**+(?![ \n]|\Z)"), re.compile(r"\*(?<=[^ \n*]\*)")),
    # Pairs in ~old~, but not in ~5 ms (~3%).
    _Delimiter("~", re.compile(r"~(?<!~~)~*+(?![ \n]|\Z)"), re.compile(r"~(?<=[^ \n~]~)(?!(?<=\(~)[0-9])")),
    # Pairs in __init__, but not in snake_case_name.
    _Delimiter("_", re.compile(r"_(?<![A-Za-z0-9_]_)_*+"), re.compile(r"_(?![A-Za-z0-9_])")),
)
_BYTES_OF_NO_MARK = bytes(set(range(256)) - set(b"$&*<@[]\\`~_:"))
_ODD_SPACE = re.compile(r"[^\S \n]")  # such as a tab; the parser trims some of these, in some places
_PLACEHOLDER = "\0"  # stands for a rendered span, so that all the text around spans is handled at once


def is_ordinary_host(host: str) -> bool:
    return bool(_ORDINARY_HOST.fullmatch(host))


def is_ordinary_url(url: str) -> bool:
    return bool(_ORDINARY_URL.fullmatch(url))


def render(text: str, home: Home) -> str | None:
    """The HTML of the text, or None if it needs the parser."""
    if not text.isprintable():  # it has line breaks, or something odder
        if not text.replace("\n", "").isprintable() and _ODD_SPACE.search(text):
            return None
        text = "\n".join([line.strip(" ") for line in text.split("\n")])
    marks = _marks(text)
    if not marks:
        return None if "www." in text else _plain_html(text, home)
    spans = []
    around_spans = []
    done = 0
    for found in _find_spans(text, marks):
        html = _render_span(found, home)
        if html is None:
            return None
        spans.append(html)
        around_spans.append(text[done : found.start()])
        done = found.end()
    rest = _PLACEHOLDER.join([*around_spans, text[done:]])
    could_be_math = "$" in rest and marks.count("$") > 1
    if could_be_math or not _is_plain(rest):
        return None
    return _fill_placeholders(_plain_html(rest, home), spans)


def _marks(text: str) -> str:
    """The text's characters that could be markup. Deleting all others is far quicker than a search."""
    return text.encode().translate(None, delete=_BYTES_OF_NO_MARK).decode()


def _find_spans(text: str, marks: str) -> Iterable[re.Match[str]]:
    if ":" in marks and "://" in text:
        return _SPAN_OR_URL.finditer(text)
    if marks.strip("@:"):  # these two are common, and start no span
        return _SPAN.finditer(text)
    return ()


def _plain_html(text: str, home: Home) -> str:
    return link_text(text, home).replace("\n", "<br>\n")


def _fill_placeholders(html: str, spans: list[str]) -> str:
    if not spans:
        return html
    first, *others = html.split(_PLACEHOLDER)
    return first + "".join([span + following for span, following in zip(spans, others, strict=True)])


def _is_plain(text: str) -> bool:
    """Whether the parser is sure to find no markup in the text."""
    if "www." in text:
        return False
    marks = _marks(text)
    if not marks:
        return True
    for delimiter in _DELIMITERS:
        if delimiter.mark in marks:
            opened = delimiter.opener.search(text)
            if opened and delimiter.closer.search(text, opened.end()):
                return False
    return not _COULD_BE_MARKUP.search(text)


def _render_span(found: re.Match[str], home: Home) -> str | None:
    match found.lastgroup:
        case "code":
            return _code(found["code"])
        case "url":
            url = escape(found[0])
            return f'<a href="{url}">{url_label(found[0], home) or url}</a>'
        case "target":
            return _link(found["label"], found["target"])
        case "strong":
            return _emphasis("strong", found["strong"], home)
        case _:
            return _emphasis("em", found[0].strip("*_"), home)


def _code(code: str) -> str:
    is_padded = code[0] == code[-1] == " " and not code.isspace()
    return f"<code>{escape(code[1:-1] if is_padded else code)}</code>"


def _link(label: str, target: str) -> str | None:
    around_code = _CODE_SPAN.sub(_PLACEHOLDER, label)
    if not _is_plain(around_code):
        return None
    code_spans = [_code(code) for code in _CODE_SPAN.findall(label)]
    return f'<a href="{escape(target)}">{_fill_placeholders(escape(around_code), code_spans)}</a>'


def _emphasis(tag: str, words: str, home: Home) -> str | None:
    if "www." in words:
        return None
    return f"<{tag}>{link_text(words, home)}</{tag}>"
