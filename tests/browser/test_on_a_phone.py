from datetime import UTC, datetime, timedelta

import pytest
from dumps import REPO, build, pull

PHONE = {"viewport": {"width": 360, "height": 700}, "java_script_enabled": False}
COLLISIONS = """() => [...document.querySelectorAll("figure > svg, .axis svg")].flatMap(svg => {
  const boxes = [...svg.querySelectorAll("text:not(.y)")]
    .map(label => label.getBoundingClientRect()).filter(box => box.width);
  const edge = svg.closest("figure").getBoundingClientRect().right;
  return boxes.filter((box, at) => box.right > (boxes[at + 1]?.left ?? edge)).map(box => box.left);
})"""


@pytest.mark.parametrize("days", [0.5, 4, 19, 100, 145, 290, 700, 2500])
def test_the_labels_of_a_time_axis_stay_apart(visit, days):
    def time(step):
        return f"{datetime(2020, 9, 2, tzinfo=UTC) + timedelta(days * step / 30):%Y-%m-%dT%H:%M:%SZ}"

    milestone = {"number": 1, "title": "1.0"}
    endings = [{"merged_at": time(n)} if n % 2 else {"updated_at": time(n)} for n in range(1, 31)]
    site = build(
        *(pull(n + 1, created_at=time(n), milestone=milestone, **end) for n, end in enumerate(endings))
    )
    for path in ("index.html", "milestone/1.html"):
        page = visit(f"{site.as_uri()}/", f"{REPO}/{path}", **PHONE)
        assert page.locator("figure text:not(.y)").count()
        assert page.evaluate(COLLISIONS) == []


@pytest.mark.parametrize("path", ["index.html", "issues/index.html", "backports/index.html"])
def test_every_link_of_the_header_is_whole_and_large_enough_to_tap(visit, showcase_site, path):
    page = visit(f"{showcase_site.as_uri()}/", f"{REPO}/{path}", **PHONE)
    assert page.locator(".tabs [aria-current]").count() == 1
    for selector, least in ((".bar a, #q", 44), (".tabs a", 36)):
        boxes = [link.bounding_box() for link in page.locator(selector).all()]
        assert min(min(box["width"], box["height"]) for box in boxes) >= least
        assert all(0 <= box["x"] <= 360 - box["width"] for box in boxes)
    assert page.locator(".tabs a").evaluate_all("tabs => tabs.every(a => a.scrollWidth <= a.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_search_opens_over_the_header_and_moves_nothing(visit, showcase_site):
    page = visit(f"{showcase_site.as_uri()}/", f"{REPO}/index.html", **PHONE)
    field, heading = page.locator("#q"), page.locator("h1")
    place = heading.bounding_box()
    assert field.bounding_box()["width"] < 50
    field.click()
    assert field.bounding_box()["width"] > 300
    assert heading.bounding_box() == place


def test_a_long_login_leaves_the_figures_of_people_in_view(visit):
    page = visit(f"{build(pull(1, author='m' * 39)).as_uri()}/", "people.html", **PHONE)
    assert page.locator("#people .scroll").evaluate("panel => panel.scrollWidth == panel.clientWidth")
