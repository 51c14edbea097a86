from dumps import REPO, at, build, comment, event, pull, review
from sites import html


def test_the_strip_draws_each_phase_and_event_at_its_share_of_the_time():
    events = [event("ready_for_review", "ana", at(3)), review("ben", at(6)), comment("ana", at(9))]
    strip = html(build(pull(1, *events, merged_at=at(11))) / REPO / "pull/1.html").css_first(".strip")
    assert {path.attributes["class"]: path.attributes["d"] for path in strip.css("path")} == {
        "area draft": "M0 16h200v10h-200z",
        "area waiting": "M200 16h300v10h-300z",
        "area review": "M500 16h500v10h-500z",
        "words": "M500 2v12M800 2v12",
        "other": "M0 9v5M200 9v5M1000 9v5",
    }
    legend = [entry.text() for entry in strip.css(".legend > span")]
    assert legend == ["Draft: 2 days", "Waiting for review: 3 days", "In review: 5 days", "Events"]
