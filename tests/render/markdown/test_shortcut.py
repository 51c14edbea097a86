"""The shortcut against the parser and the sanitiser."""

import random
from typing import NamedTuple

import pytest
from hypothesis import given, settings, strategies
from texts import FRAGMENTS, bodies, markdown_like

from pullbook.render.markdown import Texts
from pullbook.render.markdown.shortcut.blocks import leading_blocks
from pullbook.render.markdown.source_text import Home, SourceText


class Rendered(NamedTuple):
    markdown: str
    plain: str
    links: list[str]


def rendered(text, shortcuts, host="github.com", repo="o/r"):
    texts = Texts(host, repo, "https://github.com/o/r/pull/1", shortcuts)
    return Rendered(texts.markdown(text), texts.plain(text), list(texts.links))


def differing(texts):
    return [text for text in texts if rendered(text, True) != rendered(text, False)]


@settings(max_examples=2000)
@given(markdown_like)
def test_it_equals_the_parser(text):
    assert rendered(text, True) == rendered(text, False)


def test_it_equals_the_parser_on_many_seeded_texts():
    chance = random.Random(1)
    pools = ([*chance.sample(FRAGMENTS, 6), "a", " ", "\n"] for _ in range(15_000))
    assert differing("".join(chance.choices(pool, k=chance.randint(1, 14))) for pool in pools) == []


def test_it_equals_the_parser_on_real_comments(secp256k1):
    assert differing(bodies(secp256k1)) == []


def suggested(hunk, shortcuts):
    texts = Texts("github.com", "o/r", "https://github.com/o/r/pull/1", shortcuts)
    return texts.markdown("```suggestion\r\nnew\r\n```", hunk, span=2)


@pytest.mark.parametrize("shortcuts", [True, False])
def test_a_suggestion_on_a_file_with_windows_line_ends_has_no_carriage_returns(shortcuts):
    html = suggested("@@ -1,3 +1,3 @@\r\n zero\r\n one\r\n+two\r", shortcuts)
    assert '<span class="del">-one\n-two\n</span><span class="add">+new\n</span>' in html


@given(strategies.text('a +-\r\n\0\t\f\x85\xa0\u2028\ufeff<&"'))
def test_it_equals_the_parser_whatever_lines_a_suggestion_replaces(hunk):
    assert suggested(hunk, True) == suggested(hunk, False)


def test_an_ordinary_comment_needs_neither_parser_nor_sanitiser(monkeypatch):
    text = "# Why\n> Is `a<b` *safe*?\n\nSee #2 and https://a.bc/d:\n1. one\n2. two\n\n```c\nint a;\n```"
    expected = rendered(text, False)
    monkeypatch.setattr("pullbook.render.markdown.comments.comment_parser", None)
    monkeypatch.setattr("pullbook.render.markdown.texts.sanitise", None)
    assert rendered(text, True) == expected


@pytest.mark.parametrize("place", ["host", "repo"])
def test_markup_in_the_name_of_a_host_or_repository_does_not_act(place):
    result = rendered("See #2", True, **{place: 'a.bc/d" onclick="alert(1)'})
    assert "onclick" not in result.markdown + result.plain


@pytest.mark.parametrize(
    ("taken", "declined"),
    [
        ("one\ntwo", "Title\n==="),
        ("> one\n> two", "> one\ntwo"),
        ("```c\nint a;\n```", "```c\nint a;"),
        ("- one\n- two", "- one\n\n  more"),
        ("1. one\n2. two", "2. two"),
        ("## Why", "## Why ##"),
        ("`code`", "``code``"),
        ("[the `docs`](https://example.com)", "![an image](https://example.com)"),
        ("https://example.com/a%20b?c=1&d=2#e", "https://example.com/a(b)"),
        ("*one* and **Edit:** two", "a*b*c"),
        ("2 * 3 * 4", "*one `two`*"),
        ("_one_ snake_case_name", "__init__"),
        ("~5 ms (~3%)", "~old~"),
        ("C:\\temp", "\\*"),
        ("@ana", "ana@example.com"),
        ("R&D", "&amp;"),
        ("a < b", "<b>"),
    ],
)
def test_it_takes_a_plain_text_and_leaves_a_similar_one_to_the_parser(taken, declined):
    def left_to_parser(text):
        return leading_blocks(text, SourceText(text, Home("github.com", "o/r"), hunk=None, span=1)).rest

    assert left_to_parser(taken) == ""
    assert left_to_parser(declined) == declined


TABLE = '<table tabindex="0"><thead><tr><th>a</th><th>b</th></tr></thead></table>'
LOOSE_ITEMS = "<li><p>one</p></li><li><p>two</p></li>"


# Python 3.11.2 gets each of these wrong if the patterns have possessive groups in place of atomic ones.
@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a|b\n-|-", TABLE),
        ("Sizes:\n| a | b |\n|---|---|", f"<p>Sizes:</p>{TABLE}"),
        ("> a|b\n> -|-", f"<blockquote>{TABLE}</blockquote>"),
        ("Title\n===", '<h1 aria-level="3">Title</h1>'),
        ("- one\n\n- two", f"<ul>{LOOSE_ITEMS}</ul>"),
        ("1. one\n\n2. two", f"<ol>{LOOSE_ITEMS}</ol>"),
        ("> - one\n>\n> - two", f"<blockquote><ul>{LOOSE_ITEMS}</ul></blockquote>"),
    ],
)
def test_a_later_line_can_change_what_kind_of_block_a_text_is(text, html):
    assert rendered(text, True).markdown.replace("\n", "") == html
