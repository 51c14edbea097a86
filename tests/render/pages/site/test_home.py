from dumps import REPO, SAMPLES, at, build, issue, pull, run
from sites import NEXT, html, text


def test_the_home_page_of_a_few_shows_each_by_milestone_and_by_label():
    run("build", SAMPLES)
    by_milestone, by_label = html("site/index.html").css(".item-groups")
    assert [each.text() for each in by_milestone.css("h3")][-2:] == ["cuda.core beta 2", "No milestone"]
    assert [each.text() for each in by_milestone.css(".stages")[3].css("li")] == [
        "Opened 12 Dec 2024",
        "Reviewed the same day",
        "Merged after 1 day",
    ]
    assert [each.text() for each in by_label.css_first("ul").css("small")] == [
        "#3125",
        "#2733",
        "#381",
        "#289",
    ]
    lead = text("site/index.html", ".lead")
    assert "(4 merged, 1 probably closed)" in lead
    assert "GitHub counted 92 open pull requests and 219 open issues" in lead


def test_a_deduced_close_counts_as_that_on_the_overview():
    run("build", SAMPLES)
    assert "1 pull request probably closed" in text("site/NVIDIA/cuda-python/index.html", ".recent-counts")


def test_a_larger_site_has_lists_and_counts_instead():
    page = html(build(*(pull(number) for number in range(1, 22))) / "index.html")
    assert page.css(".tiles") and page.css(".rows") and not page.css(".item-groups")


def test_a_milestone_of_one_draws_nothing_from_it():
    page = build(pull(1, merged_at=at(2), milestone=NEXT, labels=["bug"])) / REPO / "milestone/2.html"
    assert "1 pull request, merged." in text(page, ".verdict")
    assert not html(page).css("figure, table, .meter")


def test_a_milestone_of_several_counts_them_by_state():
    dumps = pull(1, merged_at=at(2), milestone=NEXT), pull(2, milestone=NEXT), issue(3, milestone=NEXT)
    assert "3 items: 1 merged, 2 open." in text(build(*dumps) / REPO / "milestone/2.html", ".verdict")
