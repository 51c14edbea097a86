"""On paper, by keyboard, and in an older browser."""

import re
import shutil

import pytest
from dumps import REPO

PAGE = f"{REPO}/pull/1.html"
CUT_OFF = """() => [...document.querySelectorAll("main *")]
    .filter(node => node.checkVisibility() && !node.matches(".unseen"))
    .filter(node => node.getBoundingClientRect().right > innerWidth
        || (getComputedStyle(node).overflowX !== "visible" && node.scrollWidth > node.clientWidth + 1))
    .map(node => node.outerHTML.slice(0, 80))"""
RING_IS_WHOLE = """() => {
  const node = document.activeElement;
  const style = getComputedStyle(node);
  const reach = parseFloat(style.outlineOffset) + parseFloat(style.outlineWidth);
  const box = node.getBoundingClientRect();
  for (let around = node.parentElement; around; around = around.parentElement) {
    if (getComputedStyle(around).overflow === "visible") continue;
    const edge = around.getBoundingClientRect();
    const room = [box.left - edge.left, box.top - edge.top, edge.right - box.right, edge.bottom - box.bottom];
    if (Math.min(...room) < reach) return false;
  }
  return style.outlineStyle !== "none";
}"""
COLOURS = """names => names.map(name => {
  document.body.style.color = `var(${name}, transparent)`;
  return getComputedStyle(document.body).color;
})"""


def test_print_shows_every_fold_and_cuts_nothing_off_even_without_scripts(visit, long_site):
    page = visit(
        f"{long_site.as_uri()}/", PAGE, java_script_enabled=False, viewport={"width": 700, "height": 900}
    )
    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert [word for word in ("narwhal", "axolotl", "wombat") if word not in printed] == []
    assert page.evaluate(CUT_OFF) == []


def test_a_script_opens_the_folds_for_printing_and_closes_them_after(open_tab, long_site):
    tab = open_tab(f"{long_site.as_uri()}/", PAGE)
    tab.run("() => dispatchEvent(new Event('beforeprint'))")
    assert tab.count("details:not([open])") == 0
    tab.run("() => dispatchEvent(new Event('afterprint'))")
    assert tab.count("details:not([open])") == 3


@pytest.mark.parametrize("path", [PAGE, "index.html", f"{REPO}/index.html", "people.html", "sources.html"])
def test_all_that_the_keyboard_reaches_shows_a_whole_ring(visit, long_site, path):
    page = visit(f"{long_site.as_uri()}/", path)
    page.keyboard.press("Tab")
    without_ring = []
    while focused := page.evaluate("document.querySelector(':focus')?.outerHTML"):
        if not page.evaluate(RING_IS_WHOLE):
            without_ring.append(focused[:80])
        page.keyboard.press("Tab")
    assert without_ring == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_browser_without_light_dark_gets_the_same_colours(visit, long_site, tmp_path, scheme):
    older = shutil.copytree(long_site, tmp_path / "older")
    styles = (older / "_static/site.css").read_text("utf-8")
    (older / "_static/site.css").write_text(styles.replace("light-dark(", "unheard-of("), "utf-8")
    names = re.findall(r"([\w-]+): light-dark", styles.replace("@supports not (color: light-dark", ""))

    def colours(site):
        return visit(f"{site.as_uri()}/", color_scheme=scheme).evaluate(COLOURS, names)

    assert "rgba(0, 0, 0, 0)" not in colours(long_site)
    assert colours(older) == colours(long_site)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_404_page_has_the_sites_colours_without_light_dark(visit, long_site, scheme):
    script = "(({ color, backgroundColor }) => [color, backgroundColor])(getComputedStyle(document.body))"
    home, missing = (
        visit(f"{long_site.as_uri()}/", path, color_scheme=scheme) for path in ("index.html", "404.html")
    )
    assert missing.evaluate(script) == home.evaluate(script)
    assert "light-dark" not in missing.content()
