"""Code blocks: highlighted, as diffs, as suggested changes, as diagrams' sources, or as plain text.

Takes a fence's language and code, and gives its HTML. The parser and the shortcut both call it, so that a
block looks the same either way.
"""

from collections.abc import Container
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from pygments.token import Comment, Generic, Keyword, Name, Number, String

from pullbook import limits
from pullbook.render.hunks import diff_runs, replaced_lines
from pullbook.render.markdown.references import escape
from pullbook.render.markdown.source_text import SourceText

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Pygments' token families, and the classes that the style sheet colours. The first that fits applies.
_CLASS_OF_FAMILY: dict[Container[object], str] = {
    Comment.Preproc: "hk",
    Comment.PreprocFile: "hs",
    Comment: "hc",
    Generic.Prompt: "hc",
    Keyword: "hk",
    String: "hs",
    Number: "hn",
    Name.Builtin: "hn",
    Name.Attribute: "hn",
    Name.Function: "hf",
    Name.Class: "hf",
    Name.Tag: "hf",
}
_ALIASES = {
    "yml": "yaml",
    "h": "c",
    "jsonc": "json",
    "shell-session": "console",
    "rs": "rust",
    "kt": "kotlin",
}
_DIAGRAMS = {
    "mermaid": "Mermaid diagram",
    "geojson": "GeoJSON map",
    "topojson": "TopoJSON map",
    "stl": "3D model",
}

# What these fences give has to pass the sanitiser, so the shortcut declines them.
DRAWN_LANGUAGES = {"math", *_DIAGRAMS}
CODE_CLASSES = {*_CLASS_OF_FAMILY.values(), "add", "del", "range"}


class _ColouredRun(NamedTuple):
    css_class: str | None
    pieces: list[str]


def fenced(language: str, code: str, source: SourceText) -> str:
    if language == "suggestion":
        return _suggestion(code, source)
    if language in _DIAGRAMS:
        return _diagram(_DIAGRAMS[language], code, source)
    if language in ("diff", "patch"):
        return f"{_framed(_diff(code))}\n"
    if language and source.may_highlight and _is_short(code):
        lexer = _lexer(_ALIASES.get(language, language))
        if lexer:
            return f"{_framed(_highlight(lexer, code))}\n"
    return uncoloured(code)


def uncoloured(code: str) -> str:
    return f"{_framed(escape(code))}\n"


def _is_short(code: str) -> bool:
    if len(code) > limits.HIGHLIGHT_CHARACTERS:
        return False
    return all(len(line) <= limits.HIGHLIGHT_LINE for line in code.split("\n"))


def _framed(html: str) -> str:
    return f'<pre tabindex="0"><code>{html}</code></pre>'


def _coloured(css_class: str | None, text: str) -> str:
    return f'<span class="{css_class}">{escape(text)}</span>' if css_class else escape(text)


def _diagram(kind: str, code: str, source: SourceText) -> str:
    link = f'<a class="on-github" href="{escape(source.url)}">See it drawn on GitHub</a>'
    return f'<div class="diagram"><p>{kind}, shown as its source. {link}</p>{_framed(escape(code))}</div>\n'


def _replaced_lines(source: SourceText) -> list[str]:
    """The lines that a suggestion replaces, or none unless the hunk surely has them all."""
    if not source.hunk or source.span < 1:
        return []
    is_on_removed_line = source.hunk.rpartition("\n")[2].startswith("-")
    lines = replaced_lines(source.hunk, source.span)
    return lines if len(lines) == source.span and not is_on_removed_line else []


def _suggestion(code: str, source: SourceText) -> str:
    removed = [f"-{line}" for line in _replaced_lines(source)]
    title = "Suggested change" if removed else "Suggested change. Which lines it replaces is not known."
    added = [f"+{line}" for line in code.splitlines()]
    change = _diff("\n".join(removed + added)) if removed or added else "Remove the lines."
    # The removed lines come from the diff, so they were not cleaned with the comment's text.
    change = change.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    return f'<div class="suggestion"><p>{title}</p>{_framed(change)}</div>\n'


def _diff(code: str) -> str:
    return "".join(_coloured(run.kind, run.text) for run in diff_runs(code))


@cache
def _lexer_names() -> dict[str, str]:
    """The full name of the lexer for each language that a fence can name."""
    from pygments.lexers import get_all_lexers

    # No plug-ins: the site must not depend on what else is installed.
    names = {alias: name for name, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}
    names.pop("raw", None)  # reads Pygments' own dumps of tokens, and is no language
    return names


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import find_lexer_class

    name = _lexer_names().get(language)
    lexer_class = find_lexer_class(name) if name else None
    return lexer_class(stripnl=False) if lexer_class else None


@cache
def _class_of(token_type: object) -> str | None:
    for family, css_class in _CLASS_OF_FAMILY.items():
        if token_type in family:
            return css_class
    return None


def _highlight(lexer: "Lexer", code: str) -> str:
    runs: list[_ColouredRun] = []
    for token_type, text in lexer.get_tokens(code):
        css_class = _class_of(token_type)
        if runs and (css_class == runs[-1].css_class or text.isspace()):
            runs[-1].pieces.append(text)
        else:
            runs.append(_ColouredRun(css_class, [text]))
    lexed = "".join(piece for run in runs for piece in run.pieces)
    if lexed.rstrip("\n") != code.rstrip("\n"):  # some lexers drop text
        return escape(code)
    return "".join(_coloured(run.css_class, "".join(run.pieces)) for run in runs)
