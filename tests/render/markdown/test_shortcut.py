"""The shortcut against the parser and the sanitiser."""

import random
import re

import pytest
from dumps import ROOT
from hypothesis import given, settings
from texts import FRAGMENTS, bodies, markdown_like

from pullbook.render.markdown import Texts


def rendered(text, shortcuts, host="github.com", repo="o/r"):
    texts = Texts(host, repo, "https://github.com/o/r/pull/1", shortcuts)
    return texts.markdown(text), texts.plain(text), list(texts.links)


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


def test_an_ordinary_comment_needs_neither_parser_nor_sanitiser(monkeypatch):
    text = "# Why\n> Is `a<b` *safe*?\n\nSee #2 and https://a.bc/d:\n1. one\n2. two\n\n```c\nint a;\n```"
    expected = rendered(text, False)
    monkeypatch.setattr("pullbook.render.markdown.comments.comment_parser", None)
    monkeypatch.setattr("pullbook.render.markdown.texts.sanitise", None)
    assert rendered(text, True) == expected


@pytest.mark.parametrize("place", ["host", "repo"])
def test_markup_in_the_name_of_a_host_or_repository_does_not_act(place):
    for html in rendered("See #2", True, **{place: 'a.bc/d" onclick="alert(1)'})[:2]:
        assert "onclick" not in html


def test_no_pattern_has_a_possessive_group():
    # Python 3.11.2 matches them wrongly, and the tests above show that only when it runs them.
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    assert [
        file.name for file in ROOT.glob("src/**/*.py") if possessive.search(file.read_text("utf-8"))
    ] == []
