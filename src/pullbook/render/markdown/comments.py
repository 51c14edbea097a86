"""What GitHub adds to Markdown in comments: line breaks, references, code, suggestions and math."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pullbook.render.markdown import code
from pullbook.render.markdown.gfm import gfm_parser
from pullbook.render.markdown.references import Home, escape, link_text, url_label
from pullbook.render.markdown.shortcut import blocks, spans

# Only what Markdown would garble; `$HOME/$USER` and `$5 or $6` are no formulas.
_MATH = re.compile(
    r"\$`[^`\n]{1,500}`\$|\$\$[^$`]{1,2000}\$\$|(?<!\w)\$(?=[^\s$][^$\n`]{0,500}?[\\_^*])[^$\n`]{1,500}(?<!\s)\$(?![\w{(])"
)
_OPENS_VERBATIM = re.compile(r"<(/?)(?:a|code|pre|tt|kbd|samp)(?=[\s>])", re.IGNORECASE)


@cache
def comment_parser(shortcuts: bool = True) -> MarkdownIt:
    parser = gfm_parser().use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
    parser.options["breaks"] = True
    parser.inline.ruler.at("math_inline", _math_span)
    parser.core.ruler.push("references", _link_references)
    if shortcuts:
        parser.block.ruler.after("meter", "shortcut", _plain_block)
        parser.core.ruler.at("inline", _plain_spans_first)
    parser.add_render_rule("finished", lambda _, tokens, at, *rest: tokens[at].content)
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule(
        "math_block", lambda _, tokens, at, *rest: code.fenced("", tokens[at].content.strip(), {})
    )
    return parser


def _plain_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The shortcut for the later blocks of a text that needs the parser for one."""
    if state.level or not (found := blocks.one(state.src, state.bMarks[line], state.env)):
        return False
    state.push("finished", "", 0).content, lines = found
    state.line = line + lines
    return True


def _plain_spans_first(state: StateCore) -> None:
    for token in state.tokens:
        if token.type != "inline":
            continue
        if html := spans.render(token.content, state.env["home"]):
            token.children = [Token("finished", "", 0, content=html)]
        else:
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])


def _math_span(state: StateInline, silent: bool) -> bool:
    found = _MATH.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "$" else None
    if not found:
        return False
    if not silent:
        state.push("finished", "", 0).content = f"<code>{escape(found[0].replace('`', ''))}</code>"
    state.pos = found.end()
    return True


def _fence(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: dict[str, Any]) -> str:
    return code.fenced(next(iter(tokens[at].info.lower().split()), ""), tokens[at].content, env)


def _link_references(state: StateCore) -> None:
    home: Home = state.env["home"]
    for block in state.tokens:
        depth = 0
        opener: Token | None = None
        for token in block.children or ():
            if token.type == "text":
                if not depth:
                    token.type, token.content = "finished", link_text(token.content, home)
                elif (
                    opener
                    and opener.markup == "autolink"
                    and (label := url_label(str(opener.attrs["href"]), home))
                ):
                    token.type, token.content = "finished", label
            elif token.type in ("link_open", "link_close"):
                depth = max(0, depth + token.nesting)
                opener = token if token.nesting > 0 else None
            elif token.type == "html_inline" and (tag := _OPENS_VERBATIM.match(token.content)):
                depth = max(0, depth + (-1 if tag[1] else 1))
