import pytest
from dumps import REPO, at, build, pull
from sites import html


def milestone_page(merged, still_open=0, state="open"):
    milestone = {"number": 1, "title": "1.0", "state": state}
    site = build(
        *(pull(n, milestone=milestone, labels=["bug"], merged_at=at(n + 1)) for n in range(1, merged + 1)),
        *(pull(100 + n, milestone=milestone) for n in range(still_open)),
    )
    return html(site / REPO / "milestone/1.html")


@pytest.mark.parametrize(
    ("still_open", "state", "expected"),
    [
        (0, "open", ["Release notes", "Progress"]),
        (1, "closed", ["Open work, by priority", "Release notes", "Progress"]),
        (1, "open", ["Open work, by priority", "Progress", "Release notes"]),
    ],
)
def test_the_notes_come_before_the_charts_once_a_milestone_is_finished(still_open, state, expected):
    headings = [node.text() for node in milestone_page(12, still_open, state).css("section > h2")]
    assert [heading for heading in headings if heading in expected] == expected


@pytest.mark.parametrize(("merged", "has_charts"), [(9, False), (10, True)])
def test_a_small_milestone_has_no_charts(merged, has_charts):
    assert bool(milestone_page(merged).css("figure")) == has_charts
