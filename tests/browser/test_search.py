import json
import random
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from browsers import ChromiumTab
from clones import Repository
from dumps import REPO, ROOT, at, build, inline, merged, pull
from searching import ask, matching, numbers
from sites import HOSTILE, html


@pytest.fixture
def search(open_tab, showcase_site):
    return open_tab(f"{showcase_site.as_uri()}/", "search.html")


def test_javascript_finds_the_terms_of_the_shared_table(search):
    script = """text => pullbook.terms.words(text).map(({ word, term }, at, words) => [
        term,
        ...pullbook.terms.parts(word).filter(part => part.term !== term).map(part => `${part.term} part`),
        ...pullbook.terms.variants(text, words, at),
    ])"""
    for text, expected in json.loads((ROOT / "tests/terms.json").read_bytes()):
        assert search.run(script, text) == expected


def test_finds_words_identifiers_and_phrases_in_every_kind_of_text(search):
    for query in (
        *(
            "secp256k1_ecmult_gen",
            "ecmult",
            "ecmult_gen",
            "cuMemAlloc_v2",
            "memalloc",
            "src/field.h",
            "gear.c",
        ),
        *("decid", '"keep it constant"', "CAFE naive", "中文", "zeppelin", "repo:widget ana:change-1 "),
    ):
        assert numbers(search, query) == [1], query
    for query in ('"constant keep"', "deci ", "文中", "nonesuch"):
        assert numbers(search, query) == [], query


def test_a_files_name_links_to_all_that_changed_it(open_tab):
    clone = Repository()
    names = ["gear.c", "old/gear.c", "gear.c.in", "a b,c (1)+.c", "gear.c"]
    shas = [clone.commit(files={name: f"{number}"}) for number, name in enumerate(names)]
    clone.git("mv", "gear.c", "cog.c")
    shas.append(clone.commit())
    landed = [merged(number, sha) for number, sha in enumerate(shas, 1)]
    site = build(*landed, pull(7, comments=[inline("ben", at(2), path="gear.c")]), flags=["--git", "clone"])
    search = open_tab(f"{site.as_uri()}/", "search.html")
    for number, expected in ((1, [7, 6, 5, 1]), (4, [4])):
        link = html(site / REPO / f"pull/{number}.html").css_first("#files a").attributes["href"]
        assert numbers(search, parse_qs(urlsplit(link).query)["q"][0]) == expected
    assert numbers(search, "path:gear.c") == [7, 6, 5, 3, 2, 1]
    search.until_text("#hint", "path: is partial. The changed files of 1 unmerged pull request are unknown.")
    assert numbers(search, "path:/old/ is:merged") == [2]
    assert search.run("() => document.getElementById('hint').textContent") == ""


def test_without_a_clone_a_search_by_path_says_that_it_is_partial(open_tab):
    site = build(pull(1, merged_at=at(2)), pull(2), pull(3))
    search = open_tab(f"{site.as_uri()}/", "search.html?q=path:gear.c")
    search.until_text(
        "#hint",
        "Nothing in these dumps fits path:gear.c. path: is partial. The changed files of "
        "1 merged pull request and 2 others are unknown; Sources says how to add them.",
    )


def test_titles_rank_first_and_names_put_their_item_first(search):
    assert numbers(search, "gears")[0] == 4
    for query, number in (
        ("#2", 2),
        ("12", 12),
        ("feed123", 2),
        ("1a2b3c4d0", 1),
        (f"https://github.com/{REPO}/pull/3/files", 3),
    ):
        assert numbers(search, query)[0] == number, query


def test_qualifiers_combine_and_negate(search):
    for query, expected in {
        "is:issue": [4],
        "is:draft": [1],
        "is:pr is:open repo:acme/widget": [1, 3],
        "label:bug -repo:.github": [1],
        'label:"backport 1.x",P0': [1, 2],
        "milestone:1.0": [3],
        "author:ben is:open": [3],
        "reviewed-by:cy": [2],
        "commenter:helper[bot]": [1],
        "-base:main is:pr": [3],
        "no:label -no:milestone": [4],
        "merged:2025-03-04..2025-03-06 created:<=2025-03": [2],
        "path:src/*.c": [1],
        "train -speed": [4],
        'train -"train of gears"': [1],
        "assignee:ana": [],
    }.items():
        assert sorted(numbers(search, query)) == expected, query
    assert numbers(search, "is:merged sort:merged-asc")[0] == 2


def test_a_malformed_query_gets_a_hint(search):
    for query, hint in (
        ("is:ajar", "takes one of"),
        ("created:soon", "date or range"),
        ('"a b', "not closed"),
        ("lable:x", "no qualifier"),
        ("created:2025-02-30", "date or range"),
        ("comments:many", "number or range"),
        ("author:@me", "nobody is signed in"),
        ("project:acme/1", "only on GitHub"),
        ("release:v1", "built with a clone"),
        ("review:required", "review decision"),
        ("(a OR b", "do not pair up"),
        ("similar:#999", "names no item"),
    ):
        numbers(search, query)
        search.until("hint => document.getElementById('hint').textContent.includes(hint)", hint)


def test_by_keyboard_to_the_very_comment_and_back(open_tab, address_of, showcase_site):
    tab = open_tab(address_of(showcase_site))
    tab.until("() => window.pullbook")
    tab.type("/zeppelin")
    tab.press("Enter")
    tab.until_text(".snippet mark", "zeppelin")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        tab.press(key)
    tab.until_on_screen("#issuecomment-21")
    tab.back()
    tab.until_text("#status", "1 result.")
    tab.run("() => { document.getElementById('q').focus(); document.getElementById('q').select(); }")
    tab.type("rattle")
    tab.until_text("#results a", "fix: Stop the rattle")
    tab.until("() => location.search === '?q=rattle'")
    tab.back()
    tab.until("() => document.getElementById('q').value === 'zeppelin'")


def test_dump_text_in_results_stays_text(search):
    assert numbers(search, "quokka") == [3]
    search.until_text("#results a", HOSTILE)
    assert search.count("#results img, #results script") == 0


def test_says_so_when_the_index_cannot_be_loaded(open_tab, showcase_site, tmp_path):
    shutil.copytree(showcase_site, tmp_path / "moved", ignore=shutil.ignore_patterns("terms"))
    tab = open_tab(f"{tmp_path.as_uri()}/moved/", "search.html?q=gear", tolerate=["ERR_FILE_NOT_FOUND"])
    tab.until("() => document.getElementById('status').textContent.includes('The search failed')")


def test_back_from_a_result_finds_the_same_rows_and_scroll(open_tab, address_of, showcase_site):
    tab = open_tab(address_of(showcase_site), "search.html?q=is:merged")
    for rows in (10, 20):
        tab.until_text("#status", f"Showing {rows} of 121 results.")
        tab.click("#more")
    tab.until_text("#status", "Showing 30 of 121 results.")
    row = "#results > :nth-child(25) a"
    tab.run("row => document.querySelector(row).scrollIntoView({ block: 'center' })", row)
    top = tab.top(row)
    tab.click(row)
    tab.until("() => location.pathname.includes('/pull/')")
    tab.back()
    tab.until(
        "(row, top) => Math.abs(document.querySelector(row).getBoundingClientRect().top - top) < 2", row, top
    )
    assert tab.count("#results > li") == 30


def test_a_tab_that_was_left_open_follows_a_rebuild(open_tab, address_of):
    first = [pull(n, title=f"Otter {n}", body="zebra" * (n == 40), created_at=at(5)) for n in range(10, 50)]
    tab = open_tab(address_of(build(*first)), "search.html?q=otter")
    tab.until_text("#status", "Showing 10 of 40 results.")
    build(*first, pull(1, title="Otter of old"))  # which moves every other item in the index
    assert numbers(tab, "zebra") == [40]
    assert len(numbers(tab, "otter")) == 41


def test_more_results_after_a_rebuild_are_all_of_the_new_build(open_tab):
    first = [pull(n, created_at=at(5)) for n in range(10, 50)]
    tab = open_tab(f"{build(*first).as_uri()}/", "search.html?q=is:pr")
    tab.until_text("#status", "Showing 10 of 40 results.")
    build(*first, pull(1))
    for rows in (20, 30):
        tab.click("#more")
        tab.until(f"() => document.getElementById('status').textContent.startsWith('Showing {rows} ')")
    tab.until_text("#status", "Showing 30 of 41 results.")
    titles = tab.run("() => [...document.querySelectorAll('#results div > a')].map(a => a.textContent)")
    assert titles == [f"Change {n}" for n in range(49, 19, -1)]


def test_odd_queries_break_nothing(search):
    for query in (
        "(" * 5000,
        "NOT " * 5000 + "a",
        ") ) OR",
        "AND gear",
        "-",
        '-""',
        "-(",
        "in:",
        "label:,",
        "\\",
    ):
        assert "failed" not in ask(search, query).status, query


def test_on_secp256k1_finds_just_the_phrases_that_its_pages_show(visit, secp256k1_records, secp256k1_site):
    """Of plain prose, which Markdown leaves as it is."""

    def spaced(text):
        return " " + " ".join(re.findall(r"[^\W_]+", text.lower())) + " "

    written, prose = {}, {}
    for record in secp256k1_records:
        events = [each for event in record["timeline"] for each in (event, *event.get("comments", ()))]
        bodies = [body for body in (record["body"], *(event.get("body") for event in events)) if body]
        prose[record["number"]] = "|".join(
            spaced(body) for body in bodies if re.fullmatch(r"[a-zA-Z\s.,'?]+", body)
        )
        written[record["number"]] = spaced(
            json.dumps(record, ensure_ascii=False).replace("\\n", " ").replace("\\r", " ")
        )
    comments = [
        words for whole in prose.values() for text in whole.split("|") if len(words := text.split()) > 8
    ]
    tab, chance = ChromiumTab(visit(f"{secp256k1_site.as_uri()}/", "search.html")), random.Random(5)
    for _ in range(100):
        words = chance.choice(comments)
        start = chance.randrange(len(words) - 4)
        phrase = " ".join(words[start : start + chance.randint(1, 4)])
        found = set(matching(tab, f'"{phrase}"'))
        assert {number for number, whole in prose.items() if f" {phrase} " in whole} <= found, phrase
        if len(phrase) > 20:  # a page adds short words of its own, such as "(comment)"
            assert found <= {number for number, whole in written.items() if f" {phrase} " in whole}, phrase
