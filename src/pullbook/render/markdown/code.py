"""Code blocks: highlighted, as diffs, or as readable source."""

from functools import cache
from typing import TYPE_CHECKING

from pullbook import limits
from pullbook.render.hunks import commented_lines, diff_runs
from pullbook.render.markdown.effort import Env, may_highlight
from pullbook.render.markdown.references import escape

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Pygments' token families, and the classes that the style sheet colours.
_CLASSES = {"Comment": "hc", "Keyword": "hk", "Literal.String": "hs", "Literal.Number": "hn"}
_CLASSES |= {"Comment.Preproc": "hk", "Comment.PreprocFile": "hs", "Name.Function": "hf", "Name.Class": "hf"}
_CLASSES |= {"Name.Tag": "hf", "Name.Builtin": "hn", "Name.Attribute": "hn", "Generic.Prompt": "hc"}
_ALIASES = {
    "yml": "yaml",
    "h": "c",
    "jsonc": "json",
    "shell-session": "console",
    "rs": "rust",
    "kt": "kotlin",
}

CLASSES = {*_CLASSES.values(), "add", "del", "range"}


def fenced(language: str, source: str, env: Env) -> str:
    if language == "suggestion":
        return _suggestion(source, env.get("hunk"), env.get("span", 1))
    if language in ("diff", "patch"):
        return f"{_framed(_diff(source))}\n"
    is_coloured = language and may_highlight(env) and _is_short(source)
    lexer = _lexer(_ALIASES.get(language, language)) if is_coloured else None
    return f"{_framed(_highlight(lexer, source) if lexer else escape(source))}\n"


def _is_short(source: str) -> bool:
    return (
        len(source) <= limits.HIGHLIGHT_CHARACTERS
        and max(map(len, source.split("\n"))) <= limits.HIGHLIGHT_LINE
    )


def _framed(html: str) -> str:
    return f'<pre tabindex="0"><code>{html}</code></pre>'


def _suggestion(source: str, hunk: str | None, span: int) -> str:
    lines = [f"-{line}" for line in commented_lines(hunk or "", span)] + [
        f"+{line}" for line in source.splitlines()
    ]
    change = _diff("\n".join(lines)) if lines else "Remove these lines."
    return f'<div class="suggestion"><p>Suggested change</p>{_framed(change)}</div>\n'


def _diff(source: str) -> str:
    runs = ((kind, escape(text)) for kind, text in diff_runs(source))
    return "".join(f'<span class="{kind}">{text}</span>' if kind else text for kind, text in runs)


@cache
def _lexers() -> dict[str, str]:
    from pygments.lexers import get_all_lexers

    # No plug-ins: the site must not depend on what else is installed.
    return {alias: name for name, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import find_lexer_class

    found = find_lexer_class(_lexers()[language]) if language in _lexers() and language != "raw" else None
    return found(stripnl=False) if found else None


@cache
def _class_of(token_type: tuple[str, ...]) -> str | None:
    names = (".".join(token_type[:length]) for length in range(len(token_type), 0, -1))
    return next((_CLASSES[name] for name in names if name in _CLASSES), None)


def _highlight(lexer: "Lexer", source: str) -> str:
    runs: list[tuple[str | None, list[str]]] = []
    for token_type, text in lexer.get_tokens(source):
        name = _class_of(token_type)
        if runs and (name == runs[-1][0] or text.isspace()):
            runs[-1][1].append(text)
        else:
            runs.append((name, [text]))
    joined = [(name, "".join(texts)) for name, texts in runs]
    if "".join(text for _, text in joined).rstrip("\n") != source.rstrip("\n"):  # some lexers drop text
        return escape(source)
    return "".join(f'<span class="{name}">{escape(t)}</span>' if name else escape(t) for name, t in joined)
