"""Finding a person by name."""

from contextlib import chdir

import pytest
from dumps import pull, write
from playwright.sync_api import expect

import pullbook

ODD_LOGINS = ["Aux", "a-helper[bot]", "\u202eana", "<b>ana"]
ROWS = """rows => rows.map(original => {
  const row = original.cloneNode(true);
  row.querySelector("a").setAttribute("href", original.querySelector("a").href);
  return row.outerHTML;
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    logins = [*ODD_LOGINS * 2, *(f"user-{n:03}" for n in range(210)), "Zoe", "zoey", "zoey"]
    with chdir(folder):
        pulls = [pull(number, author=login) for number, login in enumerate(logins, 1)]
        pullbook.build([write(folder / "dumps", *pulls)], "site")
    return folder / "site"


def test_typing_finds_a_person_on_a_later_page(visit, address_of, site):
    page = visit(address_of(site), "people.html")
    names = page.locator("#people tbody a")
    assert "Zoe" not in names.all_text_contents()
    page.get_by_role("searchbox", name="Find a person").fill(" @zOE")
    expect(names).to_have_text(["Zoe", "zoey"])
    expect(page.locator(".pager")).to_be_hidden()
    names.first.click()
    expect(page.locator("h1")).to_contain_text("Zoe")
    page.go_back()
    expect(names).to_have_text(["Zoe", "zoey"])
    page.locator("[name=name]").fill("")
    expect(names).to_have_count(200)
    expect(page.locator(".pager")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "status"), [("nobody", "No login has that"), ("user", "210 of 216 match. The first 200")]
)
def test_says_when_nobody_or_too_many_match(visit, site, name, status):
    page = visit(f"{site.as_uri()}/", f"people~2.html?name={name}")
    expect(page.locator("#people .status")).to_contain_text(status)


def test_found_rows_are_those_that_the_template_drew(visit, site):
    page = visit(f"{site.as_uri()}/", "people.html")
    from_template = page.locator("tbody tr").evaluate_all(ROWS)
    page.locator("[name=name]").fill("a")
    expect(page.locator("tbody tr")).to_have_count(len(ODD_LOGINS))
    assert set(page.locator("tbody tr").evaluate_all(ROWS)) <= set(from_template)


def test_without_javascript_the_pages_list_everyone(visit, site):
    page = visit(f"{site.as_uri()}/", "people.html", java_script_enabled=False)
    expect(page.locator("[name=name]")).to_be_hidden()
    page.locator("[rel=next]").click()
    expect(page.locator("tbody")).to_contain_text("Zoe")
