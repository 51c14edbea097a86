"""The Markdown stage alone: markdown-it-py, set up for GitHub Flavored Markdown."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from pullbook import limits
from pullbook.render.markdown import effort

_DISARMED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)(?:[\s>]|/>|$))",
    re.IGNORECASE,
)
# Where some inline rule could match. The library's own text rule also stops at every "w", "-", "#" and so on,
# and then tries all the rules in vain.
_RULE_COULD_START = re.compile(
    r"[\n$&*<@\[\\\]`~!_:w](?:(?<=[^!_:w])|(?<=!)(?=\[)|(?<=w)(?=ww\.)"
    r"|(?<=:)(?:(?=//)|(?<=mailto:)|(?<=xmpp:))"
    r"|(?<=_)(?:(?<![A-Za-z0-9]_)|(?![A-Za-z0-9])))"
)
_GLUED_SCHEME = re.compile(r"[:.,=](https?)\Z")
_REST_OF_URL = re.compile(r"://[A-Za-z0-9-]+\.[^\s<()\]]*[\w/#=-]")


def gfm_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.COMMENT_NESTING + 4}).use(gfm_plugin)
    parser.inline.ruler.at("text", _plain_run)
    parser.inline.ruler.push("url_after_punctuation", _url_after_punctuation)
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]  # GitHub shows a URL as written
    ends_blocks = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "meter", effort.block_meter, {"alt": ends_blocks})
    parser.core.ruler.push("meter", effort.link_meter)
    skip_token = parser.inline.skipToken

    def metered_skip(state: StateInline) -> None:
        effort.spend(state.env, 1)
        skip_token(state)

    parser.inline.skipToken = metered_skip  # type: ignore[method-assign]
    for name in ("html_block", "html_inline"):
        parser.add_render_rule(name, _raw_html)
    for name in ("th_open", "td_open"):
        parser.add_render_rule(name, _cell_open)
    parser.add_render_rule("s_open", lambda *_: "<del>")
    parser.add_render_rule("s_close", lambda *_: "</del>")
    return parser


def _plain_run(state: StateInline, silent: bool) -> bool:
    start = state.pos
    found = _RULE_COULD_START.search(state.src, start)
    end = min(found.start(), state.posMax) if found else state.posMax
    if end == start:
        # Looking for the end of a comment or the like can take the rest of the text.
        searches_on = state.src.startswith(("<!", "<?"), start)
        effort.spend(state.env, 2 + (state.posMax - start) // 1000 * searches_on)
        return False
    if not silent:
        state.pending += state.src[start:end]
    state.pos = end
    return True


def _url_after_punctuation(state: StateInline, silent: bool) -> bool:
    """GitHub links `here:https://...` too, which the GFM spec does not."""
    if silent or state.linkLevel or not (scheme := _GLUED_SCHEME.search(state.pending[-6:])):
        return False
    if not (rest := _REST_OF_URL.match(state.src, state.pos, state.posMax)):
        return False
    url, state.pending = scheme[1] + rest[0], state.pending[: -len(scheme[1])]
    opening = state.push("link_open", "a", 1)
    opening.attrs, opening.markup = {"href": state.md.normalizeLink(url)}, "autolink"
    state.push("text", "", 0).content = url
    state.push("link_close", "a", -1)
    state.pos = rest.end()
    return True


def _raw_html(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    env["has_raw_html"] = True
    return _DISARMED_TAG.sub("&lt;", tokens[at].content)


def _cell_open(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    alignment = str(tokens[at].attrs.get("style", "")).removeprefix("text-align:")
    return f'<{tokens[at].tag} align="{alignment}">' if alignment else f"<{tokens[at].tag}>"
