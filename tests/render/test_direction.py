import re
from html import unescape

import pytest
from dumps import REPO, at, build, comment, commit, event, inline, load, pull, review, run, user
from sites import html, text

from pullbook.text.direction import isolated

TURNING = "\u202eturned\u2067END"
HEBREW = "תיקון של `gear` בקובץ"


def turning_everywhere():
    source = {"issue": {"html_url": "https://github.com/far/away/issues/3", "title": TURNING}}
    change = commit("a", TURNING)
    change["author"]["name"] = TURNING
    events = [
        change,
        comment(TURNING, at(2)),
        review(TURNING, at(2)),
        event("renamed", TURNING, at(2), rename={"from": TURNING, "to": TURNING}),
        event("labeled", "ben", at(3), label={"name": TURNING}),
        event("demilestoned", "ben", at(3), milestone={"title": TURNING}),
        event("cross-referenced", "ben", at(4), source=source),
    ]
    names = {"title": TURNING, "labels": [TURNING, f"backport {TURNING}"], "base": TURNING}
    names |= {"milestone": {"number": 1, "title": TURNING}, "assignees": [user(TURNING)]}
    names |= {"head": {"ref": TURNING}}
    threads = [inline("ben", at(2), path=TURNING)]
    return [
        pull(1, *events, comments=threads, author=TURNING, merged_at=at(5), **names),
        pull(2, *events, body="Backport of #1", **names),
        pull(1, repo="acme/other", **names),
    ]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("Café 漢字", "Café 漢字"),
        ("שלום", "\u2068שלום\u2069"),
        ("a\u200f", "\u2068a\u200f\u2069"),
        ("\u2067a\u2066b\u2069", "\u2068\u2067a\u2066b\u2069\u2069\u2069"),
        ("\u2069\u202ea", "\u2068\u2060\u202ea\u2069"),
        ("a\u2029\u202eb", "\u2068a \u202eb\u2069"),
    ],
)
def test_nothing_in_a_name_ends_or_outlasts_its_isolate(name, printed):
    assert isolated(name) == printed


def test_every_name_on_every_page_feed_and_note_is_closed_where_it_ends():
    site = build(*turning_everywhere(), flags=["--base-url", "https://pages.test/"])
    not_shown = re.compile(' data-scope="[^"]*"')
    texts = {
        file.relative_to(site).as_posix(): not_shown.sub("", file.read_text("utf-8"))
        for file in site.rglob("*")
        if file.suffix in (".html", ".xml", ".md")
    }
    texts["notes"] = run("notes", "dumps", "--repo", REPO, "--milestone", "1").stdout
    assert "\u202e" not in texts["notes"]
    assert all("END" in texts[name] for name in ("notes", f"{REPO}/feed.xml", f"{REPO}/pull/1.html"))
    unclosed = re.compile(".{0,40}\u2067END(?!\u2069\u2069).{0,20}")
    assert [(name, found) for name in texts for found in unclosed.findall(unescape(texts[name]))] == []


def test_the_export_keeps_direction_controls_as_they_are():
    assert {record["title"] for record in load(*turning_everywhere())} == {TURNING}


def test_code_and_addresses_with_right_to_left_letters_are_printed_exactly():
    thread = inline("ben", at(2), diff_hunk="@@ -1 +1 @@\n+שלום\n+עולם")
    site = build(pull(1, comments=[thread]), flags=["--base-url", "https://pages.test/עברית/"])
    page = html(site / REPO / "pull/1.html")
    assert page.css_first(".hunk .add").text() == "+שלום\n+עולם\n"
    assert page.css_first("[rel=canonical]").attributes["href"].startswith("https://pages.test/עברית/acme")


def test_a_right_to_left_title_is_one_isolate_across_its_code_spans():
    page = build(pull(1, title=HEBREW)) / REPO / "pull/1.html"
    assert text(page, "h1") == "\u2068תיקון של gear בקובץ\u2069 #1"
