import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from clones import Repository
from dumps import REPO, at, build, comment, commit, inline, issue, merged, pull, rest_pull, run, write
from hypothesis import given
from hypothesis import strategies as st
from search_cases import check, write_project
from sites import text

from pullbook.cli import commands
from pullbook.config.settings import Settings
from pullbook.console import Silent
from pullbook.project import store
from pullbook.project.project import Request
from pullbook.project.search import documents, index
from pullbook.project.search.answer import search
from pullbook.render.markdown.source_text import Home

TRACEBACK = """Traceback (most recent call last):
  File "{}/app/run.py", line {}, in go
    paint(options["colour"])
KeyError: 'colour'"""


def results(query, *arguments):
    result = run("search", query, *(arguments or ["dumps"]), "--json", "--limit", 100)
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def numbers(query, *arguments):
    return [each["number"] for each in results(query, *arguments) if not each["is_near"]]


def write_texts(*texts):
    write(Path("dumps"), *(issue(number, body=text) for number, text in enumerate(texts, start=1)))


def the_cache():
    (file,) = Path(".pullbook-cache").glob("*.sqlite")
    return file


def test_qualifiers_find_what_they_find_on_the_page():
    arguments = write_project()
    check(lambda query: numbers(query, *arguments))


def test_a_result_has_its_state_a_snippet_and_a_link_to_the_comment():
    write(Path("dumps"), issue(12, comment("ben", at(2), "The *workers* were crashing.", id=34)))
    result = run("search", "worker crashes", "dumps")
    assert result.stdout.splitlines() == [
        f"{REPO}#12 Change 12",
        "    issue, open, ana, 2025-03-01",
        "    Comment by ben: The workers were crashing.",
        f"    https://github.com/{REPO}/issues/12#issuecomment-34",
        "",
    ]
    assert result.stderr.endswith("1 item found.\n")
    assert results("worker crashes")[0]["highlights"] == [[4, 11], [17, 25]]


@pytest.mark.parametrize(
    ("query", "best", "other"),
    [
        (
            "linker command failed (use -v to see invocation)",
            "clang: error: linker command failed (use -v to see invocation)",
            "Linker command failed. Linker invocation failed, see command to use",
        ),
        ("C++", "It is written in C++, alas", "C, C, C"),
        ("C#", "It is written in C#, alas", "C, C, C++"),
        ("--no-pager", "It needs --no-pager, alas", "no pager, no pager"),
        ("operator<<", "It lacks operator<< for now", "operator, operator"),
        (TRACEBACK.format("/home/me/env", 9), TRACEBACK.format("/usr/lib", 31), "File line in go, home env"),
        ("tool -3 -i my.src bad gear count", "tool -3 -i a.src\nbad gear count", "my tool has a bad src"),
    ],
)
def test_the_text_as_it_was_typed_or_pasted_comes_first(query, best, other):
    write_texts(best, other)
    assert numbers(query)[0] == 1


@pytest.mark.parametrize(
    ("query", "text", "is_found"),
    [
        ('"see the manual for more"', "See [the manual](https://example.invalid/a_(b)) for more", True),
        ("invalid", "See [the manual](https://example.invalid)", False),
        ("advice", "<!-- advice\nof a template -->\nText", False),
        ("advice", "```html\n<!-- advice -->\n```", True),
        ("handlers[kind](event)", "It calls `handlers[kind](event)`", True),
        ("summary", "<details><summary>Log</summary></details>", False),
        ("memalloc", "cuMemAlloc fails", True),
        ("alloc_handle", "cuMemAlloc_handle fails", True),
        ("ecmul", "secp256k1_ecmult_gen", True),
        ("ecmul ", "secp256k1_ecmult_gen", False),
        ("CAFE", "un café", True),
        ("中文", "这是中文的", True),
        ("文中", "这是中文的", False),
        ('"crash"', "It crashes", False),
    ],
)
def test_words_are_found_as_the_page_shows_them(query, text, is_found):
    write_texts(text)
    assert numbers(query) == [1] * is_found


def test_a_phrase_does_not_run_from_one_comment_into_the_next():
    write(Path("dumps"), issue(1, comment("ben", at(2), "loose"), comment("cy", at(3), "gear")))
    assert (numbers('"loose gear"'), numbers("loose gear")) == ([], [1])


@pytest.mark.parametrize("query", ["Fix backport CI (#381)", "PR #381", f"github.com/{REPO}/pull/381", "381"])
def test_a_named_item_comes_first(query):
    write(Path("dumps"), pull(381), pull(2, title="Fix backport CI of PR 381"))
    assert numbers(query)[0] == 381


def test_a_number_among_words_is_a_word():
    write(Path("dumps"), pull(64), pull(2, title="Build for 64 bits"))
    assert numbers("64 bit") == [2]


def test_the_one_item_with_the_exact_word_comes_before_other_forms():
    others = [issue(number, title="Locks are locking", body="locks " * 9) for number in range(2, 32)]
    write(Path("dumps"), issue(1, comment("ben", at(2), "It is locked. " + "So " * 200)), *others)
    assert numbers("locked")[0] == 1


def test_near_matches_follow_a_line_that_says_so():
    write_texts("loose gear", "loose axle")
    assert re.search(r"#1 .*Near matches.*#2 ", run("search", "loose gear", "dumps").stdout, re.DOTALL)


def test_similar_finds_other_items_by_the_title():
    write(Path("dumps"), issue(1, title="Loose gear"), issue(2, title="Gears"), issue(3, title="Axle"))
    assert [each["number"] for each in results("similar:#1")] == [2]


def test_it_says_of_how_many_items_the_dumps_cannot_tell():
    write(Path("dumps"), pull(1), [rest_pull(2), rest_pull(3)])
    assert numbers("comments:0") == [1]
    assert "whether comments: holds for 2 more items" in run("search", "comments:0", "dumps").stderr


def test_a_path_shows_the_review_comment_on_that_file():
    write(Path("dumps"), pull(1, body="Why", comments=[inline("ben", at(2), "Too long.", id=7)]))
    (found,) = results("path:gear.c")
    assert (found["snippet"], found["snippet_url"]) == ("Too long.", f"{found['url']}#discussion_r7")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_query_on_standard_input_is_read_however_it_was_saved(encoding):
    write_texts("other", "José crashes")
    result = CliRunner().invoke(commands, ["search", "-", "dumps"], input="José\r\n".encode(encoding))
    assert result.stdout.startswith(f"{REPO}#2 ")


def test_the_query_can_come_from_standard_input():
    write_texts("other", TRACEBACK.format("/usr/lib", 31))
    result = CliRunner().invoke(
        commands, ["search", "-", "dumps"], input=TRACEBACK.format("/me", 9).encode() + b"\xff"
    )
    assert result.stdout.startswith(f"{REPO}#2 ")


def test_an_empty_query_is_wrong_usage():
    assert run("search", " ", "dumps").exit_code == 2


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_no_text_of_a_dump_steers_the_terminal(flags, monkeypatch):
    monkeypatch.setattr("pullbook.commands.search.is_terminal", lambda: True)
    steering = "gear \x1b[2J \x9b2J \x7f \u202e &#27;[2J \r\nacme/widget#2"
    write(Path("dumps"), issue(1, title=steering, body=steering))
    printed = re.sub(r"\x1b\[[0-9]+m", "", run("search", "gear", "dumps", *flags).stdout)
    assert all(line.isprintable() and not line.startswith("acme/widget#2") for line in printed.split("\n"))
    assert "2J" in printed


def test_any_query_is_answered_and_pages_follow_each_other():
    write_texts("gear one", "gear two", "gear three")
    syntax = [
        '"',
        "(",
        ")",
        "-",
        "*",
        " ",
        " OR ",
        "NOT ",
        "gear",
        "path:",
        "created:",
        "similar:",
        "#1",
        "\0",
    ]

    def ask(project):
        @given(st.lists(st.sampled_from(syntax) | st.text(max_size=3), max_size=20).map("".join))
        def answers(query):
            assert search(project, query).total <= 3

        answers()
        return [search(project, "gear", limit, offset).results for limit, offset in ((3, 0), (2, 0), (2, 2))]

    whole, first, second = Request(["dumps"], Settings()).run(Silent(), ask)
    assert (len(whole), first + second) == (3, whole)


def test_only_a_changed_item_is_indexed_again_and_the_answer_is_that_of_a_new_index(monkeypatch):
    write_texts("loose gear", "gear gear", "axle", "a gear", "other")
    assert numbers("loose") == [1]
    write(Path("dumps"), issue(1, body="tight gear"))
    Path("dumps/3.json").unlink()
    indexed = []
    document_of = index.document_of
    monkeypatch.setattr(
        index, "document_of", lambda *given: indexed.append(given[0].number) or document_of(*given)
    )
    assert (numbers("loose"), numbers("tight"), indexed) == ([], [1], [1])
    assert results("gear") == results("gear", "dumps", "--no-cache")


def test_an_exclusion_takes_effect_at_once():
    write_texts("secret gear", "gear", "axle")
    assert numbers("secret is:issue") == [1]
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#1"]')
    assert (numbers("secret"), numbers("#1"), numbers("gear is:issue")) == ([], [], [2])


def test_a_new_tag_takes_effect_at_once():
    clone = Repository()
    write(Path("dumps"), merged(1, clone.commit()))
    assert numbers("release:v1.0", "dumps", "--git", "clone") == []
    clone.tag("v1.0")
    assert numbers("release:v1.0", "dumps", "--git", "clone") == [1]


def test_a_later_search_needs_no_summary_and_a_build_does_not_evict_its_index(monkeypatch):
    write_texts("gear")
    assert numbers("gear is:open") == [1]
    run("build", "dumps")
    monkeypatch.delattr("pullbook.project.project.summarise_items")
    monkeypatch.delattr(index, "_updated")
    assert numbers("gear author:ana") == [1]


def test_a_damaged_index_is_made_again():
    write_texts("gear")
    numbers("gear")
    with closing(sqlite3.connect(the_cache())) as db, db:
        assert db.execute("UPDATE blobs SET value = zeroblob(99) WHERE key LIKE 'blob %'").rowcount
    assert numbers("gear") == [1]


def test_a_change_is_found_while_another_command_holds_the_lock(monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_TO_WAIT", 0.01)
    write_texts("gear", "axle", "wheel")
    numbers("gear")
    write_texts("lever")
    with closing(sqlite3.connect(the_cache())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert (numbers("gear"), numbers("lever")) == ([], [1])


def test_it_answers_where_no_cache_can_be_made():
    write_texts("gear")
    Path(".pullbook-cache").write_text("a file in the way")
    assert numbers("gear") == [1]


def test_an_exact_copy_of_a_long_text_does_not_hide_the_items_that_come_near():
    sentence = "the gear comes loose when a long shaft turns it too fast on cold days"
    write_texts(sentence, "loose gear", "axle")
    assert numbers(sentence) == [1, 2]


@pytest.mark.parametrize("query", ["is:merged", "path:src"])
def test_what_is_said_about_a_clone_is_the_same_with_and_without_the_cache(query):
    write(Path("dumps"), merged(1, Repository().commit("A change (#1)")))
    said = [run("search", query, "dumps", "--git", "clone").stderr for _ in range(2)]
    assert [each.count("warning: clone: no tag reads as a version") for each in said] == [1, 1]


def test_a_bare_address_is_indexed_as_the_page_shows_it():
    here, there = f"https://github.com/{REPO}", "https://github.com/acme/cog"
    body = (
        f"See {here}/pull/7#issuecomment-5, <{there}/issues/8> and **{here}/commit/{'ab12' * 10}**. "
        f"Not `{here}/pull/9`, [{here}/pull/10](x) or ({here}/wiki)."
    )
    dump = pull(1, commit("1a2b3c4d", f"Mend it\n\nAfter {here}/pull/11."), body=body)
    page = build(dump) / REPO / "pull/1.html"
    assert results("see")[0]["snippet"].startswith("See #7 (comment), acme/cog#8 and ab12ab1. Not https")
    assert results("mend")[0]["snippet"] == "Mend it After #11."
    assert documents._shown(body, Home("github.com", REPO)) in text(page)


def test_a_query_that_is_not_quoted_gets_advice():
    write_texts("Large gears overflow")
    result = run("search", "large", "gears", "dumps")
    assert result.exit_code == 1 and "gears: no such dump" in result.stderr and "quote" in result.stderr
