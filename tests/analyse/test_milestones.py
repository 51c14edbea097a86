from pathlib import Path

import pytest
from dumps import REPO, SAMPLES, at, build, event, issue, pull, review, run, write
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from sites import LAST, NEXT, html, text

from pullbook.analyse.priorities import rank_of

PAGE = f"{REPO}/milestone/2.html"


def merged(number, **fields):
    return pull(number, merged_at=at(5), milestone=NEXT, **fields)


def notes(*dumps):
    return run("notes", write(Path("dumps"), *dumps), "--milestone", "2.0").stdout


def sections(markdown):
    parts = (part.partition("\n") for part in markdown.split("## ")[1:])
    return {
        title: [int(each.partition("]")[0]) for each in lines.split("([#")[1:]] for title, _, lines in parts
    }


def test_open_work_is_by_priority_with_why_it_waits_and_how_long():
    site = build(
        pull(1, milestone=NEXT, draft=True),
        pull(2, milestone=NEXT, labels=["priority: high"]),
        pull(
            3, review("ben", at(10), "CHANGES_REQUESTED"), review("cy", at(11)), milestone=NEXT, labels=["P0"]
        ),
        pull(
            4,
            review("ben", at(2), "CHANGES_REQUESTED"),
            review("ben", at(15)),
            review("ben", at(16), "COMMENTED"),
            milestone=NEXT,
        ),
        pull(
            5, event("labeled", "ana", at(17), label={"name": "blocked"}), milestone=NEXT, labels=["blocked"]
        ),
        {"url": f"https://github.com/{REPO}/pull/6", "milestone": {"number": 2}},
    )
    assert [node.text().strip() for node in html(site / PAGE).css("#open li > p")] == [
        "Author’s move waits on ana for 10 days",
        "Reviewers’ move waits on any reviewer for 19 days",
        "Cannot tell whose move",
        "Ready to merge waits on ben for 5 days",
        "Blocked  for 3 days",
        "Author’s move waits on ana for 19 days",
    ]
    assert "Due 28 Mar 2025, 8 days away" in text(site / PAGE, ".verdict")


def test_priority_labels_can_be_configured():
    assert rank_of("P-high") < rank_of("low priority") < rank_of("pickles")
    assert rank_of("NOW", ["now", "P0"]) < rank_of("P0", ["now", "P0"]) < rank_of("P0", ["now"])


def test_progress_is_of_the_dumps_with_githubs_totals_and_never_a_bare_percentage():
    verdict = text(build(merged(1)) / PAGE, ".verdict")
    assert "1 of the 1 in these dumps" in verdict
    assert "GitHub counted 4 closed and 9 open" in verdict
    assert "%" not in verdict


def test_shows_moves_and_strays():
    moved = issue(1, event("demilestoned", "ana", at(3), milestone={"title": "1.0"}), milestone=NEXT)
    site = build(moved, pull(2, milestone=LAST), pull(3, merged_at=at(4)))
    assert "Moved in 1 Change 1 #1From 1.0" in text(site / PAGE)
    assert "Moved out 1 Change 1 #1Now in 2.0" in text(site / REPO / "milestone/1.html")
    overview = text(site / REPO / "index.html")
    assert "Merged with no milestone All 1 Change 3 #3" in overview
    assert "Open in a closed milestone All 1 Change 2 #2" in overview


def test_notes_have_each_merged_pull_request_once():
    dumps = (
        merged(1, labels=["bug", "feature"]),
        merged(2, title="fix(ci): x"),
        merged(3),
        merged(4, title="feat!: y"),
    )
    found = sections(notes(*dumps, pull(5, milestone=NEXT), issue(6, milestone=NEXT, closed_at=at(2))))
    assert found == {"Breaking changes": [4], "Features": [1], "Fixes": [2], "Other changes": [3]}


def test_notes_credit_the_original_author_and_thank_no_bot_or_deleted_user():
    backport = merged(2, title="Backport #1", base="2.x", author="porter[bot]")
    markdown = notes(pull(1, author="ben", merged_at=at(2)), backport, merged(3, author=None))
    assert "by @ben, backport of #1" in markdown
    assert markdown.endswith("Thanks to @ben.\n")


@pytest.mark.parametrize(
    "title", ["<b>x</b> *y* [z](w) `v` &amp; \\", "# 1. - a_b_ ~~c~~ https://d.test", "1. first"]
)
def test_titles_stay_text_in_notes(title):
    line = LexborHTMLParser(
        MarkdownIt("gfm-like", {"linkify": False}).render(notes(merged(1, title=title)))
    ).css_first("li")
    assert line.text().startswith(f"{title} (#1)")
    assert [node.tag for node in line.css("*") if node.tag != "li"] == ["a"]


def test_a_projects_release_yml_gives_the_sections_and_exclusions():
    Path("pullbook.toml").write_text('release_notes = "release.yml"')
    Path("release.yml").write_text(
        "changelog:\n  exclude: {labels: [skip], authors: ['x[bot]']}\n  categories:\n"
        "    - {title: New, labels: [feature], exclude: {labels: [wip]}}\n    - {title: Rest, labels: ['*']}"
    )
    dumps = merged(1, labels=["feature"]), merged(2, labels=["feature", "wip"]), merged(3, labels=["skip"])
    assert sections(notes(*dumps, merged(4, author="x[bot]"))) == {"New": [1], "Rest": [2]}


def test_notes_take_a_title_before_a_number_and_refuse_to_guess_the_repository():
    write(
        Path("dumps"),
        merged(1),
        pull(2, merged_at=at(2), milestone={"number": 7, "title": "2"}),
        merged(1, repo="a/b"),
    )
    assert run("notes", "dumps", "--milestone", "2").stdout.startswith("# 2\n")
    assert "Choose with --repo" in run("notes", "dumps", "--milestone", "2.0").stderr
    assert run("notes", "dumps", "--milestone", "2.0", "--repo", "a/b").exit_code == 0
    assert "Backport nvFatbin" in run("notes", SAMPLES, "--milestone", "37").stdout


def test_an_old_pull_request_does_not_squeeze_the_lanes_of_the_rest():
    site = build(merged(1, created_at="2015-01-01T00:00:00Z"), *map(merged, range(2, 14)))
    assert text(site / PAGE, ".lanes figcaption small") == "1 opened before the chart begins"
    assert "Mar" in text(site / PAGE, ".lanes .axis")
