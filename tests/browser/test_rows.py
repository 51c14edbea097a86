"""Templates draw a list's rows, and scripts draw them again for filters and search. The two must agree."""

from contextlib import chdir

import pytest
from dumps import REPO, at, comment, issue, pull, rest_pull, write
from playwright.sync_api import expect
from sites import HOSTILE, NEXT, broken_links

import pullbook

TITLES = [
    None,
    "",
    HOSTILE,
    "Oil the `cog wheel` daily",
    "`first` and `last`",
    "Double ``ticks`` and ``a ` inside``",
    "Triple ```ticks```",
    "An `unclosed tick",
    "Unequal ``runs` of `ticks``` here",
    "Empty `` and spaced ` ` spans",
    "No span `across\nlines`, but `across\u2028separators`",
    "`<b>` stays & text",
    "תיקון של `gear` בקובץ",
    "\u2069Ends an isolate, \u202eturns `around`\u2029and \u2067opens one",
    "`longest` with code ".ljust(1024, "🙂"),
    "`too long` for code ".ljust(1025, "x"),
]
ODD_AUTHORS = ["Cy", "cy", "aux", "a b#?%", "__proto__", "acme/team", None]
LISTS = [f"{REPO}/pulls/index.html", f"{REPO}/issues/index.html"]

# Each row's markup by its address. Scripts write whole addresses, where templates write relative ones.
ROWS = """rows => rows.map(original => {
  const row = original.cloneNode(true);
  for (const link of row.querySelectorAll("a")) link.setAttribute("href", link.href);
  return [row.querySelector("a").href, row.outerHTML];
})"""


def awkward_items():
    without_author = rest_pull(7)
    del without_author["user"]
    # The record of a pull request as an issue says "closed" also for a merged one.
    probably_closed = rest_pull(8, closed_at=at(2), pull_request={"url": ""})
    del probably_closed["base"], probably_closed["head"]
    many_labels = pull(9, labels=[f"part {n}" for n in range(9)])
    many_labels["pull"]["labels"][:2] = [{"name": "ghost"}, {"name": HOSTILE, "color": "not one"}]
    return [
        pull(1, comment("ben", at(2)), merged_at=at(3)),
        pull(2, *(comment("ben", at(2)) for _ in range(1001)), closed_at=at(3)),
        pull(3, draft=True, author="helper[bot]"),
        pull(4, state=None),
        pull(5, author=None),
        pull(6, created_at=None),
        without_author,
        probably_closed,
        many_labels,
        issue(10, milestone={"number": 3, "title": HOSTILE}),
        issue(11, closed_at=at(2)),
        pull(12, comment("ana", at(2)), author="ben", milestone=NEXT),
        pull(13, author="\u202eben", labels=["\u2067באג"], milestone={"number": 4, "title": "גרסה"}),
        pull(1, repo="acme/.github"),
        *(pull(number, author=login, title="Odd author") for number, login in enumerate(ODD_AUTHORS, 70)),
        *(pull(20 + month, created_at=f"2024-{month:02}-{2 * month:02}T23:59:59Z") for month in range(1, 13)),
        *(pull(number, title=title) for number, title in enumerate(TITLES, 40)),
    ]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    with chdir(folder):
        pullbook.build([write(folder / "dumps", *awkward_items())], "site")
    return folder / "site"


@pytest.fixture
def root(site):
    return f"{site.as_uri()}/"


def rows(page, selector):
    return dict(page.locator(selector).evaluate_all(ROWS))


def test_the_cases_have_every_state_and_kind_of_author(visit, root):
    page = visit(root, f"{REPO}/pulls/index.html")
    states = page.locator("#list .rows .i").evaluate_all("icons => icons.map(icon => icon.ariaLabel)")
    assert set(states) == set(page.evaluate("Object.values(pullbook.STATES)"))
    assert {
        "#2 by ana · 1 Mar 2025 · 1,001 comments",
        "#5 by A deleted user · 1 Mar 2025",
        "#6 by ana",
        "#7 · 1 Mar 2025",
    } <= set(page.locator("#list .rows p").all_text_contents())


@pytest.mark.parametrize("path", LISTS)
def test_a_sorted_list_has_the_rows_that_the_template_drew(visit, root, path):
    page = visit(root, path)
    from_template = rows(page, "#list .rows li")
    page.locator("[name=sort]").select_option("oldest")
    expect(page.locator("#list .status")).to_contain_text("match.")
    from_script = rows(page, "#list .rows li")
    assert list(from_script) == list(reversed(from_template))
    assert from_script == from_template


def test_search_results_have_the_rows_that_the_template_drew(visit, root, site):
    from_template = {}
    for file in site.glob("_people/ana*.html"):
        page = visit(root, f"_people/{file.name}")
        from_template |= rows(page, "#list .rows li")
    page.goto(f"{root}search.html?q=author:ana")
    expect(page.locator("#status")).to_contain_text("Showing")
    while page.locator("#more").is_visible():
        page.locator("#more").click()
        expect(page.locator("[aria-busy]")).to_have_count(0)
    assert rows(page, "#results li") == from_template


def test_every_author_with_a_page_is_a_link_to_it(visit, root, site):
    from_template = rows(visit(root, f"{REPO}/pulls/index.html"), "#list .rows li:has-text('Odd author')")
    page = visit(root, "search.html?q=odd")
    expect(page.locator("#results li")).to_have_count(len(ODD_AUTHORS))
    from_search = rows(page, "#results li")
    assert {address: row.partition("<p>")[2].partition("#")[2] for address, row in from_search.items()} == {
        address: row.partition("<p>#")[2] for address, row in from_template.items()
    }
    assert set(page.locator("#results p a").all_text_contents()) == set(ODD_AUTHORS) - {"acme/team", None}
    assert broken_links(site) == []


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("wheel", "Oil the <code>cog <mark>wheel</mark></code> daily"),
        ('"the cog"', "Oil <mark>the </mark><code><mark>cog</mark> wheel</code> daily"),
        (
            '"first and last"',
            "<code><mark>first</mark></code><mark> and </mark><code><mark>last</mark></code>",
        ),
        ("gear", "\u2068תיקון של <code><mark>gear</mark></code> בקובץ\u2069"),
        ("inside", "Double <code>ticks</code> and <code>a ` <mark>inside</mark></code>"),
    ],
)
def test_a_results_title_has_marks_inside_its_code_spans(visit, root, query, title):
    page = visit(root, f"search.html?q={query}")
    assert page.locator("#results a").first.inner_html() == title


def test_only_an_author_called_ghost_is_a_deleted_user(visit, root):
    page = visit(root, f"{REPO}/pulls/index.html")
    expect(page.locator("[name=author] [value=ghost]")).to_have_text("A deleted user (2)")
    expect(page.locator("[name=label] [value=ghost]")).to_have_text("ghost (1)")
