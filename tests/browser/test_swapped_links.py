"""GitHub's links, with their host swapped for a site on Pages."""

import shutil
from contextlib import chdir
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from clones import Repository
from dumps import REPO, at, comment, commit, issue, pull, write
from pages_server import on_pages
from playwright.sync_api import expect
from sites import NEXT

import pullbook
from pullbook.render import urls

NOT_FOUND = ["status of 404"]
LEADS = {
    f"{REPO}/pull/1": "pull/1",  # Pages finds this one by itself
    f"{REPO}/pull/1/": "pull/1.html",
    f"{REPO}/pull/1/#issuecomment-21": "pull/1.html#issuecomment-21",
    f"{REPO}/pull/1/files": "pull/1.html#files",
    f"{REPO}/pull/1/files#r41": "pull/1.html#discussion_r41",
    f"{REPO}/pull/1/files#diff-abcR3": "pull/1.html#diff-abcR3",
    f"{REPO}/pull/1/commits": "pull/1.html",
    f"{REPO}/pull/1/commits/1A2B3C4D": "pull/1.html#commit-1a2b3c4",
    f"{REPO}/pull/1/changes/1a2b3c4d#r41": "pull/1.html#discussion_r41",
    f"{REPO}/issues/1#issuecomment-21": "pull/1.html#issuecomment-21",
    f"{REPO}/pull/4": "issues/4.html",
    f"{REPO}/labels/CI%2FCD": urls.label(REPO, "CI/CD").removeprefix(f"{REPO}/"),
    f"{REPO}/labels/Good%20First%20Issue": urls.label(REPO, "good first issue").removeprefix(f"{REPO}/"),
    f"{REPO}/labels/100%": urls.label(REPO, "100%").removeprefix(f"{REPO}/"),
    f"{REPO}/milestone/2/?closed=1": "milestone/2.html?closed=1",
    f"{REPO}/milestones/2.0": "milestone/2.html",
    f"{REPO}/releases/tag/V1.0.0": urls.release(REPO, "V1.0.0").removeprefix(f"{REPO}/"),
    f"{REPO}/pulls": "pulls/",
    "ACME/Widget": "index.html",
    "ACME/Widget/Issues": "issues/index.html",
    "ACME/Widget/pull/1.html#issuecomment-21": "pull/1.html#issuecomment-21",
    "acme/gizmo/pull/1#issuecomment-21": "pull/1.html#issuecomment-21",
    "Acme/Gizmo/issues/1/": "pull/1.html",
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """One site at the top, another within it, and a copy of that from which pages have gone."""
    with chdir(tmp_path_factory.mktemp("pages")):
        clone = Repository()
        clone.commit()
        clone.tag("V1.0.0")
        labels = ["CI/CD", "good first issue", "100%", "bug", "bug.html"]
        said = comment("ben", at(2), id=21)
        write(
            Path("dumps"),
            pull(1, commit("1a2b3c4d"), said, labels=labels, milestone=NEXT, repo_id=7, updated_at=at(20)),
            pull(2, repo="acme/gizmo", repo_id=7, closed_at=at(3), labels=["bug"], updated_at=at(3)),
            issue(4, labels=["bug"], author="ben"),
            pull(1, repo="acme/.github", labels=["bug"]),
        )
        Path("pullbook.toml").write_text('git = "clone"')
        pullbook.build(["dumps"], "book")
        Path("pullbook.toml").write_text('base_url = "https://pages.test/elsewhere/"')
        pullbook.build([write(Path("others"), pull(9, repo="acme/other"))], "top")
        shutil.copytree("book", "spoilt")
        for page in ("pull/1.html", "labels/bug.html", "labels/bug.html.html"):
            Path("spoilt", REPO, page).unlink()
        with on_pages({"/": "top", "/a/book/": "book", "/spoilt/": "spoilt"}) as address:
            yield address


def arrives(tab, url):
    tab.until("url => location.href === url && !document.title.startsWith('Not found')", url)


def test_each_kind_of_link_leads_to_its_page(open_tab, host):
    root = f"{host}/a/book/"
    tab = open_tab(host, "/a/book/", tolerate=NOT_FOUND)
    for link, page in LEADS.items():
        tab.go(root)
        tab.run("url => { setTimeout(() => location.assign(url)); }", root + link)
        arrives(tab, f"{root}{REPO}/{page}")


def test_back_skips_the_page_that_led_on(open_tab, host):
    root = f"{host}/a/book/"
    tab = open_tab(host, "/a/book/", tolerate=NOT_FOUND)
    # Leaving a page the moment that it loads would replace it in the history.
    tab.run("url => { setTimeout(() => location.assign(url), 500); }", f"{root}{REPO}/issues/1")
    arrives(tab, f"{root}{REPO}/pull/1.html")
    tab.back()
    arrives(tab, root)


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("/acme/other/issues/9", "/acme/other/pull/9.html"),
        ("/a/book/acme/.github/pull/1", "/a/book/acme/~.github/pull/1.html"),
    ],
)
def test_the_site_may_be_at_the_top_and_a_folder_may_differ_from_its_name(visit, host, link, page):
    expect(visit(host, link, tolerate=NOT_FOUND)).to_have_url(host + page)


@pytest.mark.parametrize(
    ("root", "link", "lacking", "original"),
    [
        ("/a/book/", "acme/gizmo/pull/9/files#r1", f"page for {REPO}#9", f"{REPO}/pull/9/files#r1"),
        ("/a/book/", f"{REPO}/pull/1.diff", "page for this address", f"{REPO}/pull/1.diff"),
        ("/a/book/", f"{REPO}/labels/%3Cb%3E", "page for this address", f"{REPO}/labels/%3Cb%3E"),
        ("/a/book/", f"{REPO}/blob/main/a.html", "page for this address", f"{REPO}/blob/main/a.html"),
        ("/a/book/", "acme/other/pull/9", "repository acme/other", "acme/other/pull/9"),
        ("/spoilt/", f"{REPO}/issues/1", f"page for {REPO}#1", f"{REPO}/pull/1"),
        ("/spoilt/", f"{REPO}/labels/bug", "page for this address", f"{REPO}/labels/bug"),
    ],
)
def test_what_the_site_lacks_is_said_and_offered_on_github(visit, host, root, link, lacking, original):
    page = visit(host, root + link, tolerate=NOT_FOUND)
    expect(page.locator("#lacking")).to_contain_text(f"The site has no {lacking}")
    expect(page.locator("#lacking a")).to_have_attribute("href", f"https://github.com/{original}")
    expect(page.locator("#home")).to_have_attribute("href", f"{host}{root}index.html")
    expect(page.locator("#search")).to_have_attribute("action", f"{host}{root}search.html")
    expect(page.locator("main")).to_be_visible()


@pytest.mark.parametrize(
    ("link", "query", "found"),
    [
        (f"{REPO}/pulls?q=is:open+label:bug", f"repo:{REPO} is:pr is:open label:bug", [1]),
        ("Acme/Gizmo/issues?q=label:bug", f"repo:{REPO} is:issue label:bug", [4]),
        (f"{REPO}/issues?q=is:pr+is:closed", f"repo:{REPO} is:pr is:closed", [2]),
        (f"{REPO}/labels/good%20first%20issue?q=is:pr", f'repo:{REPO} label:"good first issue" is:pr', [1]),
        (f"{REPO}/milestone/2?q=is:open", f"repo:{REPO} milestone:2.0 is:open", [1]),
        (f"{REPO}/milestone/none?q=is:pr", f"repo:{REPO} no:milestone is:pr", [2]),
        ("_labels/bug.html?q=is:issue", "label:bug is:issue", [4]),
        ("_people/ben.html?q=label:bug", "author:ben label:bug", [4]),
    ],
)
def test_a_query_on_a_list_searches_that_list(visit, host, link, query, found):
    page = visit(host, f"/a/book/{link}", tolerate=NOT_FOUND)
    expect(page.locator("#results > li > div > a:first-child")).to_have_text([f"Change {n}" for n in found])
    assert parse_qs(urlsplit(page.url).query) == {"q": [query]}


def test_alternatives_stay_within_the_list(visit, host):
    page = visit(host, f"/a/book/{REPO}/pulls?q=gear+OR+cog")
    expect(page.locator("#q")).to_have_value(f"repo:{REPO} is:pr (gear OR cog)")
