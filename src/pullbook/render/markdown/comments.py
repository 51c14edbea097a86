"""What GitHub adds to Markdown in comments: line breaks, references, code, suggestions and math."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pullbook.render.markdown import code, shortcut
from pullbook.render.markdown.gfm import gfm_parser
from pullbook.render.markdown.references import link_tokens

# Only what Markdown would garble; `$HOME/$USER` and `$5 or $6` are no formulas.
_MATH = re.compile(
    r"\$`[^`\n]{1,500}`\$|\$\$[^$`]{1,2000}\$\$|(?<!\w)\$(?=[^\s$][^$\n`]{0,500}?[\\_^*])[^$\n`]{1,500}(?<!\s)\$(?![\w{(])"
)


@cache
def comment_parser(shortcuts: bool = True) -> MarkdownIt:
    parser = gfm_parser().use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
    parser.options["breaks"] = True
    parser.inline.ruler.at("math_inline", _math_span)
    parser.core.ruler.push("references", link_tokens)
    if shortcuts:
        parser.block.ruler.after("meter", "shortcut", shortcut.block_rule)
    parser.add_render_rule("finished", lambda _, tokens, at, *rest: tokens[at].content)
    parser.add_render_rule("fence", _fence)
    parser.add_render_rule(
        "math_block", lambda _, tokens, at, *rest: code.code_block("", tokens[at].content.strip(), False)
    )
    return parser


def _math_span(state: StateInline, silent: bool) -> bool:
    found = _MATH.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "$" else None
    if not found:
        return False
    if not silent:
        state.push("finished", "", 0).content = f"<code>{escapeHtml(found[0].replace('`', ''))}</code>"
    state.pos = found.end()
    return True


def _fence(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: dict[str, Any]) -> str:
    return code.fenced(next(iter(tokens[at].info.lower().split()), ""), tokens[at].content, env)
