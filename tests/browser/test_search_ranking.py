"""What search finds, and in which order."""

import re
from contextlib import chdir
from pathlib import Path
from pydoc_data.topics import topics

import pytest
from browsers import ChromiumTab
from dumps import REPO, at, comment, issue, pull, write
from searching import ask, numbers
from Stemmer import Stemmer

import pullbook

LINE = "linker command failed (use -v to see invocation)"
FILLER = "Nothing much to tell about. " * 20


def said(number, *texts, **fields):
    return pull(number, *(comment("ben", at(2), text) for text in texts), **fields)


ITEMS = [
    said(1, "The linker failed, and I see no invocation.", f"{FILLER}\n```\nerror: {LINE}\n```"),
    said(2, title="Linker command failed: use the invocation to see"),
    said(3, f"{FILLER} Ported to C++, with `operator<<` and `--no-cache`."),
    said(4, f"{FILLER} Ported to C#."),
    said(5, "C is C.", title="C operator with no cache"),
    said(6, "Then the workers were crashing."),
    said(7, "Then the worker crashes again."),
    said(8, title="Worker pool"),
    said(9, f"{FILLER}Read [the **user**'s guide](/hidden) before<!-- unseen --> you. {FILLER}"),
    said(10, "It needs a 64 bit word, as Fix backport CI (#381) did."),
    said(11, "Here red apple tastes green."),
    said(12, "Here green apple tastes red."),
    said(13, "The log says: Could NOT find OpenSSL"),
    said(14, "We could not find OpenSSL"),
    said(15, "OpenSSL could be old."),
    said(16, "First half ends", "second half starts"),
    said(17, "A train speed test."),
    said(18, f"Reverts {'abc1234' + 'f' * 33}."),
    issue(20, title="Cursor flickers in the terminal"),
    issue(21, title="Flickering cursor"),
    said(64),
    said(381, title="Fix backport CI"),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    with chdir(folder):
        pullbook.build([write(Path("dumps"), *ITEMS)], "site")
    return f"{(folder / 'site').as_uri()}/"


@pytest.fixture
def search(open_tab, root):
    return open_tab(root, "search.html")


def texts(tab, selector):
    return tab.run(
        "selector => [...document.querySelectorAll(selector)].map(node => node.textContent)", selector
    )


def test_a_text_with_the_whole_line_wins_over_what_the_line_would_leave_out(search):
    shown = ask(search, "use -v to")
    assert shown.results[0] == 1
    assert "use AND NOT v AND to" in shown.reading and "whole line" in shown.reading
    assert numbers(search, LINE)[:2] == [1, 2]
    assert LINE.removesuffix(")") in texts(search, "li:first-child .snippet:nth-of-type(2) mark")
    assert sorted(numbers(search, "linker failed (use -v to see")[:2]) == [
        1,
        2,
    ]  # a line with a word left out
    assert numbers(search, "Could NOT find OpenSSL") == [13, 15]
    for query in ("train -speed", "train NOT speed", 'train -"speed"'):
        assert numbers(search, query) == [], query


def test_marks_forms_and_order_decide_the_rank(search):
    for query, expected in {
        "C++": [3, 5, 4],
        "C#": [4, 5, 3],
        "--no-cache": [3, 5],
        "operator<<": [3, 5],
        "worker crashes": [7, 6],
        "workers crashing": [6, 7],
        "crashed ": [7, 6],  # a form that no item has
        '"worker crashes"': [7],
        "red apple": [11, 12],
        "green apple": [12, 11],
        '"ends second"': [],
        "abc1234" + "f" * 33: [18],
    }.items():
        found = numbers(search, query)
        assert found[:1] == expected[:1] and sorted(found) == sorted(expected), query
    assert numbers(search, "worker")[0] == 8


def test_near_matches_follow_under_a_line_and_keep_the_other_conditions(search):
    shown = ask(search, "worker crashes")
    assert (shown.near, shown.status) == ([8], "2 results, then 1 near match.")
    assert texts(search, ".near h2") == ["Near matches: these lack some of the words as you typed them."]
    for query in (
        "worker crashes -pool",
        "worker crashes is:issue",
        "worker crashes sort:created",
        'worker "crashes"',
    ):
        assert ask(search, query).near == [], query


def test_a_name_puts_its_item_first_and_a_bare_number_is_a_word(search):
    for query in ("Fix backport CI (#381)", "PR #381", "pr 381", f"github.com/{REPO}/pull/381", "see #381."):
        assert numbers(search, query)[0] == 381, query
    assert numbers(search, "64 bit") == [10]


def test_the_text_is_that_of_the_page_and_snippets_have_whole_words(search):
    for query in ("hidden", "unseen"):
        assert numbers(search, query) == []
    assert numbers(search, '"read the user\'s guide before"') == [9]
    (snippet,) = texts(search, ".snippet")
    words = snippet.removeprefix("Comment by ben… ").removesuffix(" …")
    assert f" {words} " in f" {FILLER}Read the user's guide before you. {FILLER}"
    assert 200 < len(words) < 300


def test_suggests_a_spelling_for_a_word_that_is_in_no_item(search):
    for typed, meant in (
        ("temrinal is:issue", "terminal is:issue"),
        ("xursor", "cursor"),
        ("invokasion", "invocation"),
    ):
        assert ask(search, typed).hint == f" Did you mean {meant}?"
    for typed in ("terminal", "termin", "qqqqq"):
        assert ask(search, typed).hint == ""


def test_an_items_page_links_to_similar_items_without_itself(open_tab, root):
    tab = open_tab(root, f"{REPO}/issues/20.html")
    tab.click("aside a[href*=similar]")
    tab.until_text("#results a", "Flickering cursor")
    assert "Cursor flickers in the terminal" not in texts(tab, "#results a")


def test_a_word_that_the_site_lacks_nearly_always_finds_its_stem(visit, root):
    """Each word of Python's own manual is looked up among the others, and the library is the judge."""
    words = sorted(set(re.findall("[a-z]{3,}", " ".join(topics.values()).lower())))
    entries = [{"word": word, "stem": Stemmer("english").stemWord(word)} for word in words]
    script = """entries => entries.map(({ word, stem }) => {
      const others = entries.filter(other => other.word !== word && other.word.startsWith(word.slice(0, 2)));
      const found = pullbook.matching.stemOf(word, others);
      return [stem, found].map(wanted => others.some(other => other.stem === wanted) && wanted);
    })"""
    answers = ChromiumTab(visit(root, "search.html")).run(script, entries)
    with_relatives = [found == right for right, found in answers if right]
    without = [not found for right, found in answers if not right]
    assert len(with_relatives) > 1000 and sum(with_relatives) > 0.95 * len(with_relatives)
    assert sum(without) > 0.88 * len(without)
