import pytest
from dumps import REPO, export, issue, pull


@pytest.mark.parametrize(
    "reference", ["#1", "GH-1", "gh-1", f"{REPO}#1", f"https://github.com/{REPO}/issues/1"]
)
def test_every_spelling_that_github_links_closes_an_issue(reference):
    assert export(issue(1), pull(2, body=f"Closes {reference}"))[2]["closes"] == [f"{REPO}#1"]
