"""Running text whose only markup is code spans, simple emphasis and ordinary links."""

import re

from pullbook.render.markdown.references import Home, escape, link_text, url_label

# An address that neither the parser nor the sanitiser would refuse or spell in another way.
HOST = r"(?:(?!xn--)[a-z0-9][a-z0-9-]{0,60}+\.){1,3}[a-z]{2,20}+"
URL = rf"https?://{HOST}(?:/(?:(?:[A-Za-z0-9/._#=?+:,~@-]|%[0-9A-Fa-f]{{2}}|&(?=\w+=))*[A-Za-z0-9/=#+-])?)?"

_WORDS = r"""[A-Za-z0-9](?:[A-Za-z0-9 ,.'"/()-]{0,200}[A-Za-z0-9])?"""
# Each choice starts with its own character, which lets the search skip ahead.
_SPAN = re.compile(
    r"`(?<!``)(?P<code>[^`\n]++)`(?!`)"
    rf"|h(?<![^ \n(]h)(?P<url>{URL[1:]})(?=[.,:?!)]*+(?:[ \n]|\Z))"
    r"|\[(?<![!\]]\[)(?:`(?P<code_label>[\w ().-]{0,200}[\w).])`|(?P<label>[^\]\[`\n!]{1,200}))"
    rf"\]\((?P<target>{URL})\)"
    rf"|\*(?<![^ \n(]\*)(?:\*(?P<strong>{_WORDS}(?:[.:!?](?=\*\*(?![^ \n])))?)\*|{_WORDS})\*(?![^ \n.,:;?!)])"
    rf"|_(?<![^ \n(]_){_WORDS}_(?![^ \n.,:;?!)])"
)
# A delimiter that cannot close emphasis is harmless, since every one that can is in a span or declined.
_COULD_BE_MARKUP = re.compile(
    r"[&*<@\[\]\\`~_:](?:(?<=`)|(?<=\\)(?![A-Za-z0-9 ])|(?<=[^\s(]@)|(?<=&)#?\w+;|(?<=<)[A-Za-z/!?]"
    r"|(?<=\[)\^|(?<=\])\(|(?<=:)(?:(?=//)|(?<=mailto:)|(?<=xmpp:))"
    r"|(?<=_)(?:(?![A-Za-z0-9])|(?<![ (\nA-Za-z0-9]_))"
    r"|(?<=[*~])(?<![ \n].)(?<!\A.)(?!(?<=\(.)[A-Za-z0-9]))"
)
_NEVER_MARKUP = bytes(set(range(256)) - set(b"$&*<@[]\\`~_:"))
_ODD_SPACE = re.compile(r"[^\S \n]")  # the parser trims some of these, in some places


def render(text: str, home: Home) -> str | None:
    if not text.replace("\n", "").isprintable() and _ODD_SPACE.search(text):
        return None
    if "\n" in text:
        text = "\n".join([line.strip(" ") for line in text.split("\n")])
    marks = text.encode().translate(None, _NEVER_MARKUP)  # far quicker than a search
    if not marks:
        return None if "www." in text else link_text(text, home).replace("\n", "<br>\n")
    plain, spans, done = [], [], 0
    for found in _SPAN.finditer(text) if marks.strip(b"@:") or "://" in text else ():
        if (html := _span(found, home)) is None:
            return None
        plain.append(text[done : found.start()])
        spans.append(html)
        done = found.end()
    # One pass over all the plain text, in which a NUL stands for each span.
    rest = "\0".join([*plain, text[done:]]) if spans else text
    if "www." in rest or _COULD_BE_MARKUP.search(rest) or ("$" in rest and marks.count(b"$") > 1):
        return None
    html = link_text(rest, home).replace("\n", "<br>\n")
    return "".join(map(str.__add__, html.split("\0"), [*spans, ""])) if spans else html


def _span(found: re.Match[str], home: Home) -> str | None:
    if code := found["code"]:
        is_padded = code[0] == code[-1] == " " and not code.isspace()
        return f"<code>{escape(code[1:-1] if is_padded else code)}</code>"
    if found["url"]:
        url = escape(found[0])
        return f'<a href="{url}">{url_label(found[0], home) or url}</a>'
    if target := found["target"]:
        label, code = found["label"], found["code_label"]
        if label and (_COULD_BE_MARKUP.search(label) or not set(label).isdisjoint("*~$\\<") or label[0] == "^"):
            return None
        return f'<a href="{escape(target)}">{escape(label) if label else f"<code>{code}</code>"}</a>'
    if "www." in found[0]:
        return None
    tag = "strong" if found["strong"] else "em"
    return f"<{tag}>{link_text(found[0].strip('*_'), home)}</{tag}>"
