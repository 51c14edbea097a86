"""From the fake GitHub to pages."""

import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest
from fetch.fake_github import Answer
from fetch.fake_repository import with_a_whole_story

import pullbook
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
