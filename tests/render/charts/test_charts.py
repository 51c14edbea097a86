"""Reads the values back from what is drawn, as someone would who holds a ruler to the axis."""

import re

import pytest
from dumps import at, build, pull, review
from sites import html

MILESTONE = {"number": 1, "title": "1.0", "state": "open"}


def chart(page, title):
    return next(each for each in html(page).css("figure") if each.text().strip().startswith(title))


def top_of_axis(figure):
    return int(figure.css("text.y[x='-8']")[-1].text())


def table(figure):
    return [[cell.text() for cell in row.css("td")] for row in figure.css("tbody tr")]


def drawn(figure, classes):
    return figure.css_first(f"path.{classes}").attributes["d"]


def four_pulls():
    return [
        pull(1, review("ben", at(1, "13:00:00")), merged_at=at(2), milestone=MILESTONE),
        pull(2, review("ben", at(1, "13:00:00")), review("cy", at(2)), merged_at=at(5), milestone=MILESTONE),
        pull(3, closed_at=at(3), milestone=MILESTONE),
        pull(4, created_at=at(3), updated_at=at(9), milestone=MILESTONE),
    ]


@pytest.fixture
def site():
    """Each five times over, as nothing is drawn from fewer than ten."""
    dumps = [dump for _ in range(5) for dump in four_pulls()]
    for number, dump in enumerate(dumps, 1):
        dump["pull"] |= {"number": number, "html_url": f"https://github.com/acme/widget/pull/{number}"}
    return build(*dumps)


def test_the_bars_of_opened_and_merged_have_the_height_of_their_counts(site):
    figure = chart(site / "acme/widget/index.html", "Pull requests opened and merged, by day")

    def counts_by_day(series):
        bars = re.findall(r"M([\d.]+) 100v-([\d.]+)", drawn(figure, series))
        return {int(float(x) // 200) + 1: float(height) * top_of_axis(figure) / 100 for x, height in bars}

    assert counts_by_day("opened") == pytest.approx({1: 15, 3: 5}, abs=0.01)
    assert counts_by_day("merged") == pytest.approx({2: 5, 5: 5}, abs=0.01)
    assert [(each.attributes["class"], each.text()) for each in figure.css(".legend > span")] == [
        ("opened", "Opened"),
        ("merged", "Merged"),
    ]
    assert table(figure) == [
        ["1 Mar 2025", "15", "0"],
        ["2 Mar 2025", "0", "5"],
        ["3 Mar 2025", "5", "0"],
        ["5 Mar 2025", "0", "5"],
    ]


def test_the_burn_up_rises_as_items_are_opened_and_finished(site):
    figure = chart(site / "acme/widget/milestone/1.html", "Burn-up")

    def levels(series):
        heights = re.findall(r"V([\d.]+)", drawn(figure, f"stroke.{series}"))
        return [(100 - float(y)) * top_of_axis(figure) / 100 for y in heights]

    assert [row[0] for row in table(figure)] == [f"{day} Mar 2025" for day in (1, 2, 3, 5, 9)]
    assert levels("opened") == [15, 15, 20, 20, 20]
    assert levels("merged") == [0, 5, 10, 15, 15]


def test_a_lane_runs_from_the_opening_to_the_end_or_to_the_newest_time(site):
    lanes = html(site / "acme/widget/milestone/1.html").css("line.lane")
    assert [(each.attributes["class"], each.attributes["x1"], each.attributes["x2"]) for each in lanes] == [
        *[
            ("lane merged", "0.0%", "12.5%"),
            ("lane merged", "0.0%", "50.0%"),
            ("lane closed", "0.0%", "25.0%"),
        ]
        * 5,
        *[("lane open", "25.0%", "100.0%")] * 5,
    ]


def test_many_lanes_are_drawn_thin_and_counted_by_state():
    merged = [pull(number, merged_at=at(2), milestone=MILESTONE) for number in range(1, 41)]
    site = build(*merged, pull(41, updated_at=at(5), milestone=MILESTONE))
    figure = chart(site / "acme/widget/milestone/1.html", "Oldest at the top")
    assert re.findall(r"h(\d+)", drawn(figure, "merged")) == ["250"] * 40
    assert re.findall(r"h(\d+)", drawn(figure, "open")) == ["1000"]
    assert table(figure) == [["Merged", "40"], ["Open", "1"]]


def test_the_review_load_is_drawn_against_the_busiest_reviewer(site):
    figure = chart(site / "acme/widget/milestone/1.html", "Review load")
    bars = [
        (row.css_first("a").text(), row.css_first("rect").attributes["width"]) for row in figure.css("div")
    ]
    assert bars == [("ben", "100.0%"), ("cy", "50.0%")]
