from pathlib import Path

import pytest
from clones import Repository
from dumps import at, build, merged, tree
from sites import html, text

PAGE = "https://github.com/acme/widget/releases/tag/v1.0.0"
BODY = "**Faster** gears <script>alert(1)</script>"
REST = {"tag_name": "v1.0.0", "html_url": PAGE, "draft": False, "body": BODY, "author": {"login": "ben"}}
GH = {"tagName": "v1.0.0", "url": PAGE, "isDraft": False, "body": BODY}
NODE = {"tagName": "v1.0.0", "publishedAt": at(3), "description": BODY}
GRAPHQL = {"data": {"repository": {"nameWithOwner": "acme/widget", "releases": {"nodes": [NODE]}}}}


def built(*records, settings=""):
    clone = Repository()
    pulls = [merged(1, clone.commit()), merged(2, clone.commit(), title="Rotate the leaked signing key")]
    clone.tag("v1.0.0")
    Path("pullbook.toml").write_text(settings)
    return build(*pulls, *records, flags=["--git", "clone"]) / "acme/widget/releases/tag/v1.0.0.html"


@pytest.mark.parametrize("record", [REST, [REST], GH, GRAPHQL, NODE])
def test_a_release_shows_what_its_authors_published(record):
    section = html(built(record)).css_first("#published")
    assert section.css_first("strong").text() == "Faster"
    assert not section.css("script")


@pytest.mark.parametrize(
    "record", [REST | {"draft": True}, GH | {"isDraft": True}, {"tagName": "v1.0.0", "body": BODY}]
)
def test_what_may_be_a_draft_is_never_shown(record):
    assert "Faster" not in text(built(record))


def test_the_newest_version_is_shown():
    newer = REST | {"body": "Corrected", "updated_at": at(9)}
    assert "Corrected" in text(built(newer, REST | {"updated_at": at(4)}), "#published")


def test_an_excluded_items_entry_is_left_out():
    entries = [
        "* A change by @ana in https://github.com/acme/widget/pull/1",
        "* Rotate by @ana in https://github.com/acme/widget/pull/2",
        "- Rotate the leaked signing key (1a2b3c4)",
    ]
    page = built(REST | {"body": "\r\n".join(entries)}, settings='[exclude]\nitems = ["acme/widget#2"]')
    assert "A change" in text(page, "#published") and "Rotate" not in str(tree(page.parents[1]))


def test_an_excluded_users_text_is_left_out():
    assert "Faster" not in text(built(REST, settings='[exclude]\nusers = ["ben"]'))
