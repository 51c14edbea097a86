"""Pasted errors and paths, and what search says where the dumps do not."""

from contextlib import chdir
from pathlib import Path

import pytest
from dumps import REPO, at, comment, inline, issue, pull, rest_pull, review, write
from searching import ask, numbers

import pullbook

BOILERPLATE = "Error compiling source file: please check the lines that are marked below"
TRACEBACK = 'File "{}/app/run.py", line {}, in go\nKeyError: colour is missing'


def report(number, error):
    return issue(number, body=f"```\n{error}\n```")


ITEMS = [
    report(1, TRACEBACK.format("/srv", 31)),
    report(2, "$ tool -3 -i other.src\nthe gears are stuck fast"),
    report(3, "unknown type name in a slice"),
    issue(4, comment("ben", at(2), "Nothing much to tell. " * 50 + "It is optimizing.")),
    issue(5, title="Slice name: a type is unknown", body=f"{BOILERPLATE} on Windows"),
    *(issue(n, title="Optimize the file", body=f"{BOILERPLATE}: fault {n}") for n in range(10, 40)),
    pull(
        50,
        comments=[
            inline("ben", at(2), "About the other file.", path="docs/cog.md"),
            *(inline("ben", at(day), f"Too many teeth on day {day}.") for day in range(3, 7)),
        ],
    ),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pasting")
    with chdir(folder):
        pullbook.build([write(Path("dumps"), *ITEMS)], "site")
    return f"{(folder / 'site').as_uri()}/"


def test_pasted_text_finds_its_report_and_typed_queries_keep_their_meaning(open_tab, root):
    tab = open_tab(root, "search.html")
    traceback = TRACEBACK.format("/home/me/env", 9).replace("\n", " ")
    for query, first in {
        traceback: 1,
        f"is:issue {traceback} -windows sort:relevance": 1,
        f"#2 0x7f00 in go () #3 0x7f08 in main () {traceback}": 1,
        "tool -3 -i my.src the gears are stuck fast": 2,
        f"{BOILERPLATE} my.src:3:1: unknown type name in a slice": 3,
        "fix: the gears are stuck (#5)": 5,
    }.items():
        shown = ask(tab, query)
        assert (shown.results[0], shown.hint) == (first, ""), query
        assert shown.reading.startswith("Read as pasted text"), query
    assert numbers(tab, f"{traceback} is:pr author:nobody") == []
    assert 5 not in numbers(tab, f"{BOILERPLATE} -windows")
    assert numbers(tab, '"file: please check" the lines marked "on windows"') == [5]
    assert numbers(tab, 'unknown type name slice -"on windows"') == [3]
    assert numbers(tab, "optimizing")[0] == 4


def test_a_path_shows_the_threads_on_its_file_and_back_keeps_the_focus(open_tab, root):
    tab = open_tab(root, "search.html")
    for path in ("./src/gear.c", r"src\gear.c", r".\src\gear.c:120:5", "gear.c:120"):
        assert numbers(tab, f"path:{path}") == [50], path
    tab.until_text("#results .snippet", "Review comment by ben on src/gear.cToo many teeth on day 3.")
    tab.until_text("#results summary", "1 more thread")
    link = tab.run("() => document.querySelector('.snippet').href")
    assert f"{REPO}/pull/50.html#discussion_r" in link
    tab.run("() => { const link = document.querySelector('.snippet'); link.focus(); link.click(); }")
    tab.until("() => location.pathname.endsWith('50.html')")
    tab.back()
    tab.until(f"() => document.activeElement.href === '{link}'")


def test_a_qualifier_shows_only_what_is_known_to_fit_and_counts_the_rest(open_tab, tmp_path):
    bare = {key: value for key, value in rest_pull(3).items() if key != "labels"}  # and no conversation
    dumps = write(
        tmp_path / "dumps",
        pull(1, reactions={"total_count": 0}),
        pull(2, review("ben", at(2), "APPROVED"), labels=["bug"]),
        bare,
    )
    pullbook.build([dumps], tmp_path / "site")
    tab = open_tab(f"{(tmp_path / 'site').as_uri()}/", "search.html")
    for query in ("no:label", "-label:bug", "-review:approved", "-(label:bug OR is:issue)"):
        shown = ask(tab, query)
        assert shown.results == [1] and shown.hint.startswith("Left out: 1 item for which"), query
    assert 3 not in numbers(tab, "comments:0")
    shown = ask(tab, "reactions:0")
    assert shown.results == [1] and shown.hint.startswith("Left out: 2 items")
    for query, expected in {"no:label OR is:open": [1, 2, 3], "no:label is:issue": []}.items():
        shown = ask(tab, query)
        assert (sorted(shown.results), shown.hint) == (expected, ""), query
    tab.go(f"{(tmp_path / 'site').as_uri()}/{REPO}/pulls/index.html?label=(none)")
    tab.until_text(
        "#list .status", "1 of 3 match. For 1 other it cannot be told, as the dumps lack the data."
    )
