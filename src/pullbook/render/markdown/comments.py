"""What GitHub adds to Markdown in comments: line breaks, references, code, suggestions and math.

Takes the parser of `gfm`, and gives one with these rules. It is slow to import, so it is loaded only for a
text that the shortcut declines.
"""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pullbook.render.markdown.code import fenced, uncoloured
from pullbook.render.markdown.effort import may_typeset
from pullbook.render.markdown.formulas import typeset
from pullbook.render.markdown.gfm import gfm_parser
from pullbook.render.markdown.raw_html import VERBATIM_TAGS, prepared
from pullbook.render.markdown.references import escape, link_text, url_label
from pullbook.render.markdown.shortcut import blocks, spans
from pullbook.render.markdown.source_text import Home, source_in

_FINISHED = "finished"  # the type of a token whose content is already HTML

_MATH = re.compile(
    r"""
      \$` (?P<quoted> [^`\n]{1,500} ) `\$           # $`a + b`$
    | \$\$ (?P<block> [^$`]{1,2000} ) \$\$          # $$a + b$$
      (?![\w{(])                                    # not a Makefile's $$a or $$b
    | (?<![\w$]) \$ (?![\s/])                       # $a + b$, but not the end of s/a$/b/
      (?! [0-9][0-9.,]*+[kKM]?,?[ ][a-z]{2,}[ ] )   # not $5 or 6$
      (?P<inline> (?: [^$\n`\\] | \\. ){1,500} )
      (?<![\s"]) \$ (?![\w{(])                      # not $5 or $6, "$1" "$@", nor $MY_HOME/$USER
    """,
    re.VERBOSE,
)
# <code> or </a>: a tag inside which nothing is a reference.
_VERBATIM_TAG = re.compile(rf"<(?P<closing>/?)(?:{'|'.join(VERBATIM_TAGS)})(?=[\s>])", re.IGNORECASE)


@cache
def comment_parser(shortcuts: bool = True) -> MarkdownIt:
    parser = gfm_parser().use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
    parser.options["breaks"] = True
    parser.inline.ruler.at("math_inline", _math_span)
    parser.core.ruler.push("references", _link_references)
    if shortcuts:
        parser.block.ruler.after("meter", "shortcut", _block_by_shortcut)
        parser.core.ruler.at("inline", _spans_by_shortcut_or_parser)
    parser.add_render_rule(_FINISHED, _finished)
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule("math_block", _math_block)
    parser.add_render_rule("math_inline", _math_inline)
    for name in ("html_block", "html_inline"):
        parser.add_render_rule(name, _raw_html)
    return parser


def _block_by_shortcut(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Where one block of a text needs the parser, the blocks after it can still take the shortcut."""
    if state.level:
        return False
    block = blocks.block_at(state.src, state.bMarks[line], source_in(state.env))
    if not block:
        return False
    state.push(_FINISHED, "", 0).content = block.html
    state.line = line + block.line_count
    return True


def _spans_by_shortcut_or_parser(state: StateCore) -> None:
    home = source_in(state.env).home
    for token in state.tokens:
        if token.type != "inline":
            continue
        if html := spans.render(token.content, home):
            token.children = [Token(_FINISHED, "", 0, content=html)]
        else:
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])


def _math_span(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$":
        return False
    found = _MATH.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("math_inline", "", 0)
        token.content = found[0]
        token.meta = {
            "latex": found["quoted"] or found["block"] or found["inline"],
            "is_block": bool(found["block"]),
        }
    state.pos = found.end()
    return True


def _finished(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    return tokens[at].content


def _fence(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    words = tokens[at].info.lower().split()
    language = words[0] if words else ""
    if language == "math":
        return _formula_block(tokens[at].content, env)
    return fenced(language, tokens[at].content, source_in(env))


def _math_block(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    return _formula_block(tokens[at].content, env)


def _formula_block(latex: str, env: EnvType) -> str:
    latex = latex.strip()
    math = may_typeset(env, latex) and typeset(latex, is_block=True)
    return f'<div class="formula">{math}</div>\n' if math else uncoloured(latex)


def _math_inline(
    _: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType
) -> str:
    token = tokens[at]
    math = may_typeset(env, token.content) and typeset(token.meta["latex"], token.meta["is_block"])
    return math or f"<code>{escape(token.content)}</code>"


def _raw_html(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    env["has_raw_html"] = True
    return prepared(tokens[at].content, source_in(env))


def _link_references(state: StateCore) -> None:
    home = source_in(state.env).home
    for block in state.tokens:
        if block.children:
            _link_references_in(block.children, home)


def _link_references_in(tokens: list[Token], home: Home) -> None:
    depth = 0  # how many links and verbatim tags are open
    bare_url = None  # the address of the open link, if it was written without a label
    for token in tokens:
        if token.type == "text":
            if not depth:
                _finish(token, link_text(token.content, home))
            elif bare_url and (label := url_label(bare_url, home)):
                _finish(token, label)
        elif token.type == "math_inline" and depth:
            _finish(token, escape(token.content))
        elif token.type == "link_open":
            depth += 1
            bare_url = str(token.attrs["href"]) if token.markup == "autolink" else None
        elif token.type == "link_close":
            depth = max(0, depth - 1)
            bare_url = None
        elif token.type == "html_inline" and (tag := _VERBATIM_TAG.match(token.content)):
            depth = max(0, depth - 1) if tag["closing"] else depth + 1


def _finish(token: Token, html: str) -> None:
    token.type = _FINISHED
    token.content = html
