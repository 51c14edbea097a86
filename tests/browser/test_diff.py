import hashlib

import pytest
from clones import Repository
from dumps import REPO, at, build, inline, merged
from playwright.sync_api import expect

PAGE = f"{REPO}/pull/1.html"


@pytest.fixture
def root():
    clone = Repository()
    clone.commit(files={"src/gear.c": "int teeth;\nint size;\n"})
    sha = clone.commit("Widen (#1)", {"src/gear.c": "// <b>A gear</b>\nint teeth;\nlong size;\n"})
    threads = [
        inline("bo", at(1), "Why long?"),  # on line 2, before a line was added above it
        inline("bo", at(1), "Too short.", diff_hunk="@@ -2 +2 @@\n+short size;", line=None, original_line=2),
    ]
    return build(merged(1, sha, comments=threads), flags=["--git", "clone"]).as_uri() + "/"


def test_a_diff_loads_when_asked_for_with_its_threads_and_works_by_keyboard(visit, root):
    page = visit(root, PAGE, viewport={"width": 360, "height": 700})
    assert not any("_diffs/" in url for url in page.requests)
    page.get_by_role("link", name="Files changed").press("Enter")
    expect(page.locator(".diff mark")).to_have_text(["int", "long"])
    expect(page.locator(".diff-lines ins")).to_have_text(["// <b>A gear</b>", "long size;"])
    expect(page.locator(".diff-lines:has(> :last-child ins mark) + .thread")).to_contain_text("Why long?")
    expect(page.locator(".diff-file > p + .thread")).to_contain_text("Too short.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.locator(".diff-file > summary").focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".chosen")).to_contain_text("int teeth;")
    page.get_by_role("link", name="See it in the conversation").first.click()
    expect(page.locator(".reply:target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".chosen")).to_be_visible()


def test_githubs_anchors_lead_to_their_lines(visit, root):
    for digest in (hashlib.sha256, hashlib.md5):
        page = visit(root, f"{PAGE}#diff-{digest(b'src/gear.c').hexdigest()}L2-R3")
        expect(page.locator(".chosen > :last-child")).to_have_text(["int size;", "long size;"])
