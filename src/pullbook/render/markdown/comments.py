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
from pullbook.render.markdown.gfm import gfm_parser
from pullbook.render.markdown.references import escape, link_text, url_label
from pullbook.render.markdown.shortcut import blocks, spans
from pullbook.render.markdown.source_text import Home, source_in

_FINISHED = "finished"  # the type of a token whose content is already HTML

_MATH = re.compile(
    r"""
      \$` [^`\n]{1,500} `\$                 # $`a + b`$
    | \$\$ [^$`]{1,2000} \$\$               # $$a + b$$
    | (?<!\w) \$                            # $a_1 + b$
      (?=[^\s$] [^$\n`]{0,500}? [\\_^*])    # only with a character that Markdown would garble: not $a + b$
      [^$\n`]{1,500}
      (?<!\s) \$ (?![\w{(])                 # not $MY_HOME/$USER, nor $5 * 2 or $6
    """,
    re.VERBOSE,
)
# <code> or </a>: a tag inside which nothing is a reference.
_VERBATIM_TAG = re.compile(r"<(?P<closing>/?)(?:a|code|pre|tt|kbd|samp)(?=[\s>])", re.IGNORECASE)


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
        formula = found[0].replace("`", "")
        state.push(_FINISHED, "", 0).content = f"<code>{escape(formula)}</code>"
    state.pos = found.end()
    return True


def _finished(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    return tokens[at].content


def _fence(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    words = tokens[at].info.lower().split()
    language = words[0] if words else ""
    return fenced(language, tokens[at].content, source_in(env))


def _math_block(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    return uncoloured(tokens[at].content.strip())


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
