"""Keeping one's place in a filtered list."""

from contextlib import chdir
from pathlib import Path

import pytest
from dumps import REPO, at, pull, write
from playwright.sync_api import expect
from sites import NEXT

import pullbook

PULLS = f"{REPO}/pulls/index.html"
ROWS = "#list .rows > li"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    authors = ("ana", "ben", "cy")
    pulls = [
        pull(n, author=authors[n % 3], labels=["bug"], milestone=NEXT, merged_at=at(9)) for n in range(1, 331)
    ]
    with chdir(folder):
        Path("pullbook.toml").write_text('[views]\n"Ben & <b>" = \'author:ben "Change 4"\'\nAll = "is:pr"')
        pullbook.build([write(folder / "dumps", *pulls)], "site")
    return folder / "site"


def test_back_from_a_row_finds_the_rows_and_the_scroll_as_they_were(open_tab, address_of, site):
    tab = open_tab(address_of(site), f"{REPO}/labels/bug.html?sort=oldest")
    tab.until_text("#list .status", "330 of 330 match.")
    tab.click("#list button")
    tab.click("#list button")
    row = f"{ROWS}:nth-child(250) a"
    tab.run("row => document.querySelector(row).scrollIntoView({ block: 'center' })", row)
    top = tab.top(row)
    tab.click(row)
    tab.until("() => location.pathname.endsWith('/250.html')")
    tab.back()
    tab.until(
        "(row, top) => Math.abs(document.querySelector(row).getBoundingClientRect().top - top) < 2", row, top
    )
    assert tab.count(ROWS) == 300


def test_back_from_another_filter_finds_the_rows_as_they_were(visit, site):
    page = visit(f"{site.as_uri()}/", f"{PULLS}?sort=oldest")
    page.get_by_role("button", name="Show more").click()
    page.get_by_label("Author").select_option("ben")
    expect(page.locator(ROWS)).to_have_count(100)
    page.go_back()
    expect(page.locator(ROWS)).to_have_count(200)


def test_a_filtered_list_has_no_page_number(visit, site):
    page = visit(f"{site.as_uri()}/", f"{REPO}/pulls/index~3.html")
    page.get_by_label("Author").select_option("ben")
    expect(page.locator(".lead")).to_have_text("330 in these dumps.", use_inner_text=True)
    expect(page).to_have_title(f"Pull requests · {REPO}")
    page.go_back()
    expect(page.locator(".lead")).to_have_text("330 in these dumps; page 3 of 4.", use_inner_text=True)
    expect(page).to_have_title(f"Pull requests, page 3 · {REPO}")


def test_the_keys_pressed_in_a_filter_are_one_step_back(open_tab, site):
    tab = open_tab(f"{site.as_uri()}/", PULLS)
    tab.until("() => document.querySelector('[name=author]').length === 4")
    before = tab.run("() => history.length")
    tab.run("() => document.querySelector('[name=author]').focus()")
    for _ in range(3):
        tab.press("ArrowDown")
    tab.until("() => location.search === '?author=cy'")
    assert tab.run("() => history.length") == before + 1
    tab.back()
    tab.until_text("#list .status", "")
    assert tab.count(ROWS) == 100


@pytest.mark.parametrize("path", ["labels/bug.html", "milestone/2.html"])
def test_a_shared_filter_opens_at_its_list(visit, site, path):
    page = visit(f"{site.as_uri()}/", f"{REPO}/{path}?closed=1", viewport={"width": 1000, "height": 500})
    expect(page.locator(".filters")).not_to_be_in_viewport()
    page.goto(f"{site.as_uri()}/{REPO}/{path}?author=ben")
    expect(page.locator("#list .status")).to_have_text("110 of 330 match.")
    expect(page.locator(ROWS).first).to_be_in_viewport()


@pytest.mark.parametrize("path", ["index.html", "search.html"])
def test_a_standing_view_leads_to_its_search(visit, site, path):
    page = visit(f"{site.as_uri()}/", path)
    expect(page.locator(".views a")).to_have_text(["Ben & <b>", "All"])
    page.locator(".views a").first.click()
    expect(page.locator("#q")).to_have_value('author:ben "Change 4"')
    expect(page.locator("#results > li")).to_have_count(1)
