"""Running text whose only markup is code spans, simple emphasis and ordinary links."""

import re

from pullbook.render.markdown.references import Home, escape, link_text, url_label

# An address that neither the parser nor the sanitiser would refuse or spell in another way.
HOST = r"(?:(?!xn--)[a-z0-9][a-z0-9-]{0,60}+\.){1,3}[a-z]{2,20}+"
URL = rf"https?://{HOST}(?:/(?:(?:[A-Za-z0-9/._#=?+:,~@-]|%[0-9A-Fa-f]{{2}}|&(?=\w+=))*[A-Za-z0-9/=#+-])?)?"

_CODE = r"`(?<!``)(?P<code>[^`\n]++)`(?!`)"
_WORDS = r"""[A-Za-z0-9](?:[A-Za-z0-9 ,.'"/()-]{0,200}[A-Za-z0-9])?"""
_LABEL = r"(?>(?:[^\]\[`\n!*~$\\<^]|`[^\]\[`\n]{1,200}+`(?!`)){1,200})"
# Each choice starts with its own character, which lets the search skip ahead.
_MARKED = (
    rf"{_CODE}|\[(?<![!\]]\[)(?P<label>{_LABEL})\]\((?P<target>{URL})\)"
    rf"|\*(?<![^ \n(]\*)(?:\*(?P<strong>{_WORDS}(?:[.:!?](?=\*\*(?![^ \n])))?)\*|{_WORDS})\*(?![^ \n.,:;?!)])"
    rf"|_(?<![^ \n(]_){_WORDS}_(?![^ \n.,:;?!)])"
)
_CODE_SPAN = re.compile(_CODE)
_SPAN = re.compile(_MARKED)
_SPAN_OR_URL = re.compile(rf"{_MARKED}|h(?<![^ \n(]h)(?P<url>{URL[1:]})(?=[.,:?!)]*+(?:[ \n]|\Z))")
_COULD_BE_MARKUP = re.compile(
    r"[&<@\[\]\\`:](?:(?<=`)|(?<=\\)(?![A-Za-z0-9 ])|(?<=[^\s(]@)|(?<=&)#?\w+;|(?<=<)[A-Za-z/!?]"
    r"|(?<=\[)\^|(?<=\])\(|(?<=:)(?:(?=//)|(?<=mailto:)|(?<=xmpp:)))"
)
# A delimiter that could open emphasis, and one that could close it. Neither does anything alone.
_DELIMITERS = {
    "*": (re.compile(r"\*(?<!\*\*)\**+(?![ \n]|\Z)"), re.compile(r"\*(?<=[^ \n*]\*)")),
    "~": (re.compile(r"~(?<!~~)~*+(?![ \n]|\Z)"), re.compile(r"~(?<=[^ \n~]~)(?!(?<=\(~)[0-9])")),
    "_": (re.compile(r"_(?<![A-Za-z0-9_]_)_*+"), re.compile(r"_(?![A-Za-z0-9_])")),
}
_NEVER_MARKUP = bytes(set(range(256)) - set(b"$&*<@[]\\`~_:"))
_ODD_SPACE = re.compile(r"[^\S \n]")  # the parser trims some of these, in some places


def render(text: str, home: Home) -> str | None:
    if not text.isprintable():
        if not text.replace("\n", "").isprintable() and _ODD_SPACE.search(text):
            return None
        text = "\n".join([line.strip(" ") for line in text.split("\n")])
    marks = _marks(text)
    if not marks:
        return None if "www." in text else link_text(text, home).replace("\n", "<br>\n")
    plain, spans, done = [], [], 0
    pattern = _SPAN_OR_URL if ":" in marks and "://" in text else _SPAN if marks.strip("@:") else None
    for found in pattern.finditer(text) if pattern else ():
        if (html := _span(found, home)) is None:
            return None
        plain.append(text[done : found.start()])
        spans.append(html)
        done = found.end()
    # One pass over all the plain text, in which a NUL stands for each span.
    rest = "\0".join([*plain, text[done:]]) if spans else text
    if not _is_plain(rest) or ("$" in rest and marks.count("$") > 1):
        return None
    html = link_text(rest, home).replace("\n", "<br>\n")
    return _put_back(spans, html)


def _marks(text: str) -> str:
    """The characters that could be markup. Far quicker than a search."""
    return text.encode().translate(None, _NEVER_MARKUP).decode()


def _put_back(spans: list[str], html: str) -> str:
    return "".join(map(str.__add__, html.split("\0"), [*spans, ""])) if spans else html


def _is_plain(text: str) -> bool:
    if "www." in text:
        return False
    marks = _marks(text)
    if not marks:
        return True
    for mark, (opener, closer) in _DELIMITERS.items():
        if mark in marks and (opened := opener.search(text)) and closer.search(text, opened.end()):
            return False
    return not _COULD_BE_MARKUP.search(text)


def _span(found: re.Match[str], home: Home) -> str | None:
    if found.lastgroup == "code":
        return _code(found)
    if found.lastgroup == "url":
        url = escape(found[0])
        return f'<a href="{url}">{url_label(found[0], home) or url}</a>'
    if target := found["target"]:
        outside = _CODE_SPAN.sub("\0", label := found["label"])
        inner = _put_back([*map(_code, _CODE_SPAN.finditer(label))], escape(outside))
        return f'<a href="{escape(target)}">{inner}</a>' if _is_plain(outside) else None
    if "www." in found[0]:
        return None
    tag = "strong" if found["strong"] else "em"
    return f"<{tag}>{link_text(found[0].strip('*_'), home)}</{tag}>"


def _code(found: re.Match[str]) -> str:
    code = found["code"]
    is_padded = code[0] == code[-1] == " " and not code.isspace()
    return f"<code>{escape(code[1:-1] if is_padded else code)}</code>"
