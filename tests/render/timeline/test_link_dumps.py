import re

import pytest
from dumps import SAMPLES
from sites import html, text

import pullbook


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    site = tmp_path_factory.mktemp("examples") / "site"
    pullbook.build([SAMPLES], site)
    return site / "NVIDIA/cuda-python/pull"


def test_a_run_of_commits_and_wordless_comments_is_one_line(pages):
    summaries = [" ".join(each.text().split()) for each in html(pages / "289.html").css(".fold > summary")]
    assert summaries == [
        "leofang added 2 commits and commented once, ending with “check system” 12 Dec 2024",
        "leofang added 6 commits and commented 7 times, ending with “fix apt install”; a bot replied once"
        " 12 Dec 2024 – 13 Dec 2024",
    ]


def test_a_link_called_here_shows_where_it_leads(pages):
    links = html(pages / "289.html").css(".links a")
    assert "here" not in [link.text() for link in links]
    assert links[0].text().partition("/")[0] in links[0].attributes["href"]


def test_an_unknown_event_says_what_it_could_be(pages):
    everything = " ".join(text(page) for page in pages.glob("*.html"))
    assert "may have marked this as ready for review" in everything
    assert "does not name" not in everything


def test_what_a_link_dump_lacks_is_said_once(pages):
    assert text(pages / "381.html").lower().count("text of comments") == 1


def test_the_strip_has_a_tick_for_each_day_and_not_for_each_row(pages):
    strip = html(pages / "289.html").css_first(".strip")
    assert re.findall(r"M(\d+)", strip.css_first("path.words").attributes["d"]) == ["250", "750"]
    assert "Days with events" in strip.text()
