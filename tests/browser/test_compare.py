import re
from itertools import combinations

import pytest
from clones import Repository
from dumps import build, merged, run
from sites import broken_links

PAGE = "acme/widget/releases/compare.html"
GIT = ["--git", "clone"]
MAIN_LINE = ("v1.0.0", "v1.1.0", "v1.2.0rc1", "v1.2.0", "v2.0.0")


@pytest.fixture
def site():
    clone = Repository()
    pulls = []

    def land(number, title):
        sha = clone.commit(f"{title} (#{number})")
        pulls.append(merged(number, sha, title=title))
        return sha

    clone.commit("Start")
    clone.tag("v1.0.0")
    land(1, "feat: add gears")
    risky = land(2, "feat: add <b>springs</b>")
    clone.tag("v1.1.0")
    fix = land(3, "fix: stop the rattle")
    clone.branch("1.1.x", "v1.1.0")
    clone.pick(fix, "-x")
    clone.commit("Fix the old casing")
    clone.tag("v1.1.1")
    clone.switch("main")
    clone.commit("Fix a direct slip")
    clone.tag("v1.2.0rc1")
    undo = clone.commit(f'Revert "feat: add <b>springs</b>" (#4)\n\nThis reverts commit {risky}.')
    pulls.append(merged(4, undo, title='Revert "feat: add <b>springs</b>"'))
    clone.tag("v1.2.0")
    land(5, "feat!: drop the crank")
    clone.tag("v2.0.0")
    return build(*pulls, flags=GIT)


def shown(page, side="#gained"):
    """The section of each pull request and commit."""
    page.wait_for_selector("#outcome a")
    return sorted(
        (fold.locator("h3").text_content().rpartition(" ")[0], name)
        for fold in page.locator(f"{side} details").all()
        for name in fold.locator("li a").all_text_contents()
    )


def printed(start, end):
    found, section = [], None
    for line in run("notes", "dumps", *GIT, "--release", end, "--from", start).stdout.splitlines():
        if heading := re.match(r"#+ (.+)|.*<summary>(\w+)", line):
            section = heading[1] or heading[2]
        elif line.startswith(("- ", "* ")) and f"(already in {start})" not in line:
            found += [(section, name) for name in re.findall(r"#[0-9]+\b|\b[0-9a-f]{7}\b", line)]
    return sorted(found)


def test_it_agrees_with_the_notes_command(site, visit):
    for start, end in [*combinations(MAIN_LINE, 2), ("v1.0.0", "v1.1.1"), ("v1.1.1", "v2.0.0")]:
        page = visit(f"{site.resolve().as_uri()}/", f"{PAGE}?from={start}&to={end}")
        assert shown(page) == printed(start, end) != []
        assert not page.locator("#difference b").count()


def test_a_backport_is_on_neither_side_and_what_the_upgrade_lacks_is_named(site, visit, address_of):
    page = visit(address_of(site.resolve()), f"{PAGE}?from=v1.1.1&to=v2.0.0")
    assert sorted(name for _, name in shown(page) if name.startswith("#")) == ["#4", "#5"]
    assert len(shown(page, "#lost")) == 1 and "Fix the old casing" in page.text_content("#lost")


def test_choosing_changes_the_address_and_an_unknown_tag_is_named(site, visit):
    page = visit(f"{site.resolve().as_uri()}/", f"{PAGE}?from=v9")
    assert page.text_content("#outcome") == "This site has no release v9."
    page.select_option("[name=from]", "v1.2.0")
    assert [name for _, name in shown(page)] == ["#5"] and page.url.endswith("?from=v1.2.0&to=v2.0.0")


def test_a_release_links_to_it_without_loading_its_data(site, visit):
    page = visit(f"{site.resolve().as_uri()}/", "acme/widget/releases/tag/v2.0.0.html")
    assert not any("compare" in url for url in page.requests)
    page.click("text=Compare with another release")
    assert [name for _, name in shown(page)] == ["#5"]
    assert broken_links(site) == []


def test_without_javascript_it_leads_to_each_release(site, visit):
    page = visit(f"{site.resolve().as_uri()}/", PAGE, java_script_enabled=False)
    assert page.locator("main section a:visible").count() == 6


def test_it_compares_only_within_one_package(visit):
    clone = Repository()
    clone.commit("Start", {"radar/a": "0", "legs/a": "0"})
    clone.tag("radar-v1.0.0")
    clone.tag("legs-v1.0.0")
    pulls = [
        merged(number, clone.commit("Fix it", {file: "1"}))
        for number, file in ((1, "radar/a"), (2, "legs/a"))
    ]
    clone.tag("radar-v1.1.0")
    root = f"{build(*pulls, flags=GIT).resolve().as_uri()}/"
    page = visit(root, f"{PAGE}?from=legs-v1.0.0&to=radar-v1.1.0")
    assert "different packages" in page.text_content("#outcome")
    page.select_option("[name=from]", "radar-v1.0.0")
    assert [name for _, name in shown(page)] == ["#1"]


def test_a_change_whose_backport_was_reverted_is_new_to_the_upgrader(visit):
    clone = Repository()
    clone.commit("Start")
    clone.tag("v1.0.0")
    fix = clone.commit("Fix the rattle (#1)")
    clone.branch("1.0.x", "v1.0.0")
    picked = clone.pick(fix, "-x")
    clone.commit(f'Revert "Fix the rattle (#1)"\n\nThis reverts commit {picked}.')
    clone.tag("v1.0.1")
    clone.switch("main")
    clone.tag("v1.1.0")
    site = build(merged(1, fix, title="Fix the rattle"), flags=GIT)
    page = visit(f"{site.resolve().as_uri()}/", f"{PAGE}?from=v1.0.1&to=v1.1.0")
    assert shown(page) == [("Fixes", "#1")]
