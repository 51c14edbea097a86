"""From the fake GitHub to pages."""

import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest
from dumps import run
from fetch.fake_github import Answer
from fetch.fake_repository import user, with_a_whole_story

import pullbook
from pullbook.errors import PullbookError
from pullbook.fetch.attachments import Downloader

PNG = b"\x89PNG\r\n\x1a\n" + bytes(32)
SCRIPT = b"<script>document.title = 'ran'</script>"


def page(path):
    return Path("site", path).read_text(encoding="utf-8")


@pytest.fixture
def build():
    return lambda: pullbook.build(["dumps"], "site")


def test_a_fetched_pull_request_has_no_gaps_and_its_page_has_the_conversation(repo, fetch, build, caplog):
    with_a_whole_story(repo)
    fetch()
    build()
    assert all(words in page("acme/widgets/pull/2.html") for words in ("Thanks!", "Is this needed?", "Yes."))
    records = [(each["number"], each["state"], each["gaps"]) for each in pullbook.load(["dumps"])]
    assert records == [(1, "closed", []), (2, "merged", []), (3, "open", [])]
    assert not caplog.records


@pytest.mark.parametrize(
    ("state", "words"),
    [("APPROVED", "approval"), ("CHANGES_REQUESTED", "request for changes"), ("COMMENTED", "review")],
)
def test_a_dismissal_says_what_the_review_was(repo, fetch, build, state, words):
    pull = repo.pull(1)
    review = repo.review(pull, "DISMISSED", author=user("ana"))
    repo.event(pull, "ReviewDismissedEvent", review=review, previousReviewState=state, dismissalMessage="Old")
    fetch()
    build()
    assert f"dismissed the {words} by ana: Old" in re.sub("<.*?>", "", page("acme/widgets/pull/1.html"))
    (record,) = pullbook.load(["dumps"])
    assert [event.get("verdict") for event in record["timeline"]] == [None, "dismissed", None]


def test_a_repository_without_items_makes_a_site_that_says_so(github, fetch, build, caplog):
    github.add_repository(web="https://git.example").milestone(1, "1.0")
    fetch()
    build()
    for path in ("index.html", "acme/widgets/index.html"):
        assert "no pull requests or issues" in page(path)
    assert "//github.com/" not in page("acme/widgets/index.html")
    exported = run("export", "dumps")
    assert (exported.exit_code, exported.stdout) == (0, "")
    assert not caplog.records


def test_a_repository_without_items_is_listed_beside_others_unless_left_out(
    github, repo, fetch, build, caplog
):
    repo.pull(1)
    github.add_repository("acme/unused")
    fetch(names=["acme/widgets", "acme/unused"])
    build()
    assert "acme/unused" in page("index.html")
    assert "no pull requests or issues" in page("acme/unused/index.html")
    Path("pullbook.toml").write_text('[exclude]\nrepositories = ["acme/unused"]')
    build()
    assert not any("unused" in path.read_text("utf-8") for path in Path("site").rglob("*.html"))
    assert not caplog.records


def test_a_fetch_that_stopped_before_any_item_makes_no_empty_site(github, repo, fetch, build):
    repo.pull(1)
    github.fail("Items", Answer(401))
    fetch(status=1)
    with pytest.raises(PullbookError, match="no pull request or issue could be read"):
        build()


def test_losing_the_files_of_the_items_makes_no_empty_site(repo, fetch, dumps, build):
    repo.pull(1)
    fetch()
    dumps.path(1).unlink()
    with pytest.raises(PullbookError, match="no pull request or issue could be read"):
        build()


def test_links_point_to_the_enterprise_host(github, fetch, build):
    with_a_whole_story(github.add_repository(web="https://git.example"))
    fetch()
    build()
    assert "https://git.example/acme/widgets/pull/2" in page("acme/widgets/pull/2.html")
    assert [path for path in Path("site").rglob("*.html") if "//github.com/" in path.read_text("utf-8")] == []


def test_the_old_name_of_a_repository_redirects(github, repo, fetch, build):
    pull = repo.pull(1)
    fetch()
    github.next_day()
    repo.rename("acme/gadgets")
    repo.touch(pull)  # so that no item's file has the old name
    fetch()
    build()
    assert "gadgets/pull/1.html" in page("acme/widgets/pull/1.html")
    assert "Change 1" in page("acme/gadgets/pull/1.html")


def test_the_page_of_a_transferred_issue_says_so(repo, fetch, build):
    issue = repo.issue(1)
    fetch()
    repo.remove(issue, Answer(301))
    fetch()
    build()
    assert "transferred" in page("acme/widgets/issues/1.html")


def test_the_site_uses_saved_attachments_and_none_can_run(repo, fetch, build, monkeypatch):
    uploads = "https://github.com/user-attachments/files/1"
    files = {"a.png": PNG, "b.html": SCRIPT, "c.svg": b"<svg>" + SCRIPT + b"</svg>"}

    def serve(request):
        content = files.get(request.url.path.rpartition("/")[2])
        return httpx.Response(200 if content else 404, content=content)

    monkeypatch.setattr(
        "pullbook.fetch.run.Downloader", partial(Downloader, transport=httpx.MockTransport(serve))
    )
    links = " ".join(f"[file]({uploads}/{name})" for name in ("b.html", "c.svg", "lost.zip"))
    repo.pull(1, body=f"![shot]({uploads}/a.png) {links}")
    fetch("--attachments")
    build()
    (source,) = re.findall(r'<img[^>]* src="([^"]+)"', page("acme/widgets/pull/1.html"))
    assert Path("site/acme/widgets/pull", unquote(source)).read_bytes() == PNG
    copies = [path for path in Path("site").rglob("*") if path.is_file() and SCRIPT in path.read_bytes()]
    assert not {path.suffix for path in copies} & {".html", ".htm", ".svg", ".js", ".xml", ".xhtml"}
    assert f"{uploads}/b.html" not in page("acme/widgets/pull/1.html")
    assert "lost.zip" in page("sources.html") and "HTTP 404" in page("sources.html")
