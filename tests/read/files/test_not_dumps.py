import pytest
from read.samples import URL, warnings_for

ISSUE = f"# [\\#7 PR]({URL}/pull/7) `open`: Fix it\n\nIt was broken.\n"
VIEW = "title:\tFix it\nstate:\tOPEN\nauthor:\tana\nlabels:\t\nnumber:\t7\n--\nIt was broken.\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Export of Github issues for [acme/widget]({URL}).\n\n{ISSUE}", "gh2md"),
        (ISSUE, "gh2md"),
        (VIEW, "`--json url,"),
        (VIEW.replace("\n", "\r\n").encode("utf-16"), "`--json url,"),
        ("author:\tben\nassociation:\tmember\nedited:\tfalse\n--\nThanks.\n--\n", "`gh pr view`"),
        ("Fix it acme/widget#7\nOpen • ana wants to merge 1 commit into main from fix\n", "terminal"),
        ("7\tFix it\tfix\tMERGED\t2025-03-01T12:00:00Z\n", "`gh pr list`"),
        ("7\tOPEN\tFix it\tbug\t2025-03-01T12:00:00Z\n", "`gh issue list`"),
        ("From: <Saved by Blink>\nSubject: Fix it\n", "HTML Only"),
    ],
)
def test_an_export_that_cannot_be_read_gets_its_remedy_under_any_name(text, cause):
    (warning,) = warnings_for(**{"issues.md": text})
    assert "issues.md" in warning
    assert cause in warning


@pytest.mark.parametrize("quoted", [ISSUE, VIEW, "Made by René's URL Explorer Experiment.\n"])
def test_a_readme_that_speaks_of_them_stays_silent(quoted):
    assert warnings_for(**{"README.md": f"# Dumps\n\nNot from gh2md:\n\n{quoted}"}) == []
