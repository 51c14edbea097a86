import pytest
from dumps import REPO, ROOT, at, build, pull, run
from playwright.sync_api import expect

SAMPLE_PAGES = [
    "index.html",
    "sources.html",
    "404.html",
    "people.html",
    "metrics.html",
    "_people/leofang.html",
]
SAMPLE_PAGES += [
    f"NVIDIA/cuda-python/{path}.html"
    for path in [
        "index",
        "pulls/index",
        "pull/289",
        "pull/2733",
        "milestones/index",
        "milestone/6",
        "labels/index",
        "labels/bug",
    ]
]
SHOWCASE_PAGES = ["index.html", "repositories.html", "_labels/bug.html", "search.html?q=gear"]
SHOWCASE_PAGES += [
    f"{REPO}/{path}.html"
    for path in ["index", "pull/1", "pull/3", "milestone/2", "backports/index", "backports/1.x"]
]
SHOWCASE_PAGES += [f"{REPO}/pulls/index.html?author=ben"]


def test_from_home_to_a_timeline_with_no_index_loaded(visit, address_of):
    page = visit(address_of(ROOT / "site"))
    page.get_by_role("link", name="cuda.core 1.2.0").click()
    page.locator(".rows").get_by_role("link", name="wheel-only skips").click()
    expect(page.locator("h1")).to_contain_text("#2733")
    page.locator(".ev.merged summary").click()
    expect(page.locator(".ev.merged .reason span")).to_be_visible()
    assert not [url for url in page.requests if "_search/" in url]


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
@pytest.mark.parametrize("which", ["samples", "showcase", "long"])
def test_no_page_scrolls_sideways_or_fails_axe(
    visit, npm_file, showcase_site, long_site, which, scheme, width
):
    site, paths = {
        "samples": (ROOT / "site", SAMPLE_PAGES),
        "showcase": (showcase_site, SHOWCASE_PAGES),
        "long": (long_site, [f"{REPO}/pull/1.html", f"{REPO}/pull/1.html?person=dee"]),
    }[which]
    axe, root = npm_file("axe-core/axe.min.js").read_text("utf-8"), f"{site.as_uri()}/"
    page = visit(root, color_scheme=scheme, viewport={"width": width, "height": 800})
    problems = []
    for path in paths:
        page.goto(root + path)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            problems.append((path, "scrolls sideways"))
        page.evaluate(axe)
        found = page.evaluate("axe.run({preload: false})")["violations"]
        problems += [(path, each["id"], each["nodes"][0]["html"][:150]) for each in found]
    assert problems == []


def test_the_copy_button_copies_what_the_notes_command_prints(visit, address_of, showcase_site):
    page = visit(
        address_of(showcase_site),
        f"{REPO}/milestone/2.html",
        permissions=["clipboard-read", "clipboard-write"],
    )
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.locator("#notes [role=status]")).to_have_text("Copied.")
    printed = run("notes", showcase_site.parent / "dumps", "--milestone", "2.0", "--repo", REPO).stdout
    assert page.evaluate("navigator.clipboard.readText()") == printed


def test_each_month_copies_what_the_digest_command_prints(visit, address_of):
    site = build(pull(1, merged_at=at(5)), pull(2, title="Later", merged_at="2025-04-02T10:00:00Z"))
    for month, last_day in (("2025-03", 31), ("2025-04", 30)):
        path = f"{REPO}/activity/{month}.html"
        page = visit(address_of(site.resolve()), path, permissions=["clipboard-read", "clipboard-write"])
        page.get_by_role("button", name="Copy as Markdown").click()
        expect(page.locator(".actions [role=status]")).to_have_text("Copied.")
        printed = run("digest", "dumps", "--since", f"{month}-01", "--until", f"{month}-{last_day}").stdout
        assert page.evaluate("navigator.clipboard.readText()") == printed


def test_download_saves_the_notes_and_stays_on_the_page(visit, address_of, showcase_site):
    page = visit(address_of(showcase_site), f"{REPO}/milestone/2.html")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download", exact=True).click()
    assert saving.value.suggested_filename == "2.0-notes.md"
    assert saving.value.path().read_bytes() == (showcase_site / REPO / "milestone/2.md").read_bytes()
    assert page.url.endswith("2.html")


def test_an_outstanding_backport_is_two_clicks_from_home(visit, showcase_site):
    page = visit(f"{showcase_site.as_uri()}/")
    page.get_by_role("link", name=REPO, exact=True).click()
    page.get_by_role("link", name="backport outstanding").click()
    expect(page.locator("section.branch")).to_contain_text("Stop the rattle")


def test_filters_cover_the_whole_list_with_counts_and_live_in_the_url(visit, address_of, showcase_site):
    page = visit(address_of(showcase_site), f"{REPO}/pulls/index.html")
    page.get_by_label("Label").select_option(label="docs (60)")
    page.get_by_label("Author").select_option(label="cy (20)")
    page.get_by_label("Sort", exact=False).last.select_option("oldest")
    assert page.url.endswith("?label=docs&author=cy&sort=oldest")
    page.reload()
    expect(page.locator(".status")).to_have_text("20 of 123 match.")
    expect(page.locator(".rows a").first).to_have_text("Change 11")
    page.go_back()
    page.go_back()
    expect(page.locator(".rows li")).to_have_count(60)
    page.goto(page.url.partition("?")[0] + "?label=docs&state=open")
    expect(page.locator(".status")).to_have_text("Nothing matches these filters.")


def test_without_scripts_the_paged_list_remains(visit, showcase_site):
    page = visit(f"{showcase_site.as_uri()}/", f"{REPO}/pulls/index.html", java_script_enabled=False)
    expect(page.locator(".filters")).to_be_hidden()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".rows li")).to_have_count(23)
