"""The Markdown stage alone: markdown-it-py, set up for GitHub Flavored Markdown.

Gives a parser that knows nothing of repositories or comments, so that tests can hold it to the examples of
the specification.
"""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.parser_inline import ParserInline
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from mdit_py_plugins.gfm import gfm_plugin

from pullbook import limits
from pullbook.render.markdown.effort import block_meter, link_meter, spend, spend_on_markup

# The "<" of a tag that GFM shows as text: <script> or </style>, but not <styled>.
_DISARMED_TAG = re.compile(
    r"""
    <(?= /?
         (?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)
         (?:[\s>]|/>|$) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_RULE_COULD_START = re.compile(
    r"""
    [\n$&*<@\[\\\]`~!_:w]  # one set comes first, so that the search can skip ahead; then which was it?
    (?: (?<=[^!_:w])                                         # most of them count anywhere
      | (?<=!) (?=\[)                                        # ![image, but not Hello!
      | (?<=w) (?=ww\.)                                      # www.example.com
      | (?<=:) (?: (?=//) | (?<=mailto:) | (?<=xmpp:) )      # https://, but not Note:
      | (?<=_) (?: (?<![A-Za-z0-9]_) | (?![A-Za-z0-9]) )     # _emphasis_, but not snake_case
    )
    """,
    re.VERBOSE,
)
# The two halves of `here:https://example.com/a`, which meet at the "://".
_GLUED_SCHEME = re.compile(r"[:.,=](?P<scheme>https?)\Z")
_REST_OF_URL = re.compile(
    r"""
    ://[A-Za-z0-9-]+\.  # a host with a dot in it
    [^\s<()\]]*
    [\w/#=-]            # punctuation at the end belongs to the sentence
    """,
    re.VERBOSE,
)


class _MeteredInlineParser(ParserInline):
    def skipToken(self, state: StateInline) -> None:
        """Counts each step in search of a link's "]". Most come from a cache, so no rule could count them."""
        spend(state.env, 1)
        super().skipToken(state)


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": limits.COMMENT_NESTING + 4})
        self.inline = _MeteredInlineParser()
        self.disable("linkify")  # a new inline parser has every rule on, and GFM links URLs in its own way

    def normalizeLinkText(self, link: str) -> str:
        """GitHub shows a URL as it was written."""
        return link


def gfm_parser() -> MarkdownIt:
    parser = _Parser().use(gfm_plugin)
    parser.inline.ruler.at("text", _plain_run)
    parser.inline.ruler.push("url_after_punctuation", _url_after_punctuation)
    ends_blocks = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "meter", block_meter, {"alt": ends_blocks})
    parser.core.ruler.push("meter", link_meter)
    for name in ("html_block", "html_inline"):
        parser.add_render_rule(name, _raw_html)
    for name in ("th_open", "td_open"):
        parser.add_render_rule(name, _cell_open)
    parser.add_render_rule("s_open", lambda *_: "<del>")
    parser.add_render_rule("s_close", lambda *_: "</del>")
    return parser


def _plain_run(state: StateInline, silent: bool) -> bool:
    """Takes the text up to where another rule could match.

    The library's own text rule also stops at every "w", "-", "#" and so on, and tries all rules in vain.
    """
    start = state.pos
    found = _RULE_COULD_START.search(state.src, start)
    end = min(found.start(), state.posMax) if found else state.posMax
    if end == start:
        spend_on_markup(state)
        return False
    if not silent:
        state.pending += state.src[start:end]
    state.pos = end
    return True


def _url_after_punctuation(state: StateInline, silent: bool) -> bool:
    """GitHub links `here:https://...` too, which the GFM spec does not."""
    if silent or state.linkLevel:
        return False
    before = _GLUED_SCHEME.search(state.pending[-len(":https") :])
    if not before:
        return False
    rest = _REST_OF_URL.match(state.src, state.pos, state.posMax)
    if not rest:
        return False
    url = before["scheme"] + rest[0]
    state.pending = state.pending.removesuffix(before["scheme"])
    opening = state.push("link_open", "a", 1)
    opening.attrSet("href", state.md.normalizeLink(url))
    opening.markup = "autolink"
    state.push("text", "", 0).content = url
    state.push("link_close", "a", -1)
    state.pos = rest.end()
    return True


def _raw_html(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    return _DISARMED_TAG.sub("&lt;", tokens[at].content)


def _cell_open(_: RendererHTML, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
    """Aligns by an attribute, because the sanitiser removes styles."""
    cell = tokens[at]
    alignment = str(cell.attrs.get("style", "")).removeprefix("text-align:")
    return f'<{cell.tag} align="{alignment}">' if alignment else f"<{cell.tag}>"
