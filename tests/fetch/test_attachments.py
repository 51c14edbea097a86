import httpx
import pytest
from fetch.fake_github import DROP, TOKEN, Answer

from pullbook.fetch.attachments import Downloader, NotSaved
from pullbook.fetch.endpoint import AccessToken, find_endpoint

UPLOAD = "https://github.com/user-attachments/assets/0a1b"
BUCKET = "https://github-production-user-asset-6210df.s3.amazonaws.com/1/0a1b.png"


def upload(github, name, answer):
    github.files[f"/user-attachments/files/1/{name}"] = answer
    return f"{github.url}/user-attachments/files/1/{name}"


def offline(answer):
    """A downloader for github.com that opens no connection, and the requests that it makes."""
    requests = []
    transport = httpx.MockTransport(lambda request: requests.append(request) or answer(request))
    return Downloader(find_endpoint(None), AccessToken(TOKEN, "a test"), transport), requests


def test_saves_each_upload_once_under_a_harmless_name(github, repo, fetch, dumps):
    names = ("shot.png", "page.html", "log(1).txt", "bare.zip")
    image, page, log, bare = (upload(github, name, Answer(200, name.encode())) for name in names)
    pull = repo.pull(1, body=f'![shot]({image}) <img src="{image}"> {github.url}/acme/widgets/pull/2')
    repo.comment(pull, f"[page]({page}), and see {bare}.")
    repo.thread(pull, f"[log]({log})")
    fetch()
    assert not github.asked("GET")
    fetch("--attachments")
    fetch("--attachments")
    fetch()
    saved = {each.url: dumps.folder / each.file for each in dumps.repository().attachments}
    assert [saved[url].read_text() for url in (image, page, log, bare)] == list(names)
    assert {(path.parent.name, path.suffix) for path in saved.values()} == {("attachments", ".attachment")}
    assert len(github.asked("GET")) == 4


def test_lists_failures_and_tries_them_again(github, repo, fetch, dumps, monkeypatch):
    monkeypatch.setattr("pullbook.fetch.attachments.LARGEST", 1_000)
    answers = {
        "a": Answer(404),
        "b": Answer(200, b"x" * 1_001),
        "c": Answer(302, headers={"location": "/login?return_to=c"}),
        "d": DROP,
        "e": Answer(200, b"half", {"content-length": 8}),
    }
    repo.pull(1, body=" ".join(upload(github, name, answer) for name, answer in answers.items()))
    assert "5 of 5 attachments were not saved" in fetch("--attachments")
    causes = ["HTTP 404", "larger than", "asks for a login", "connection failed", "connection failed"]
    assert all(
        cause in each.error for cause, each in zip(causes, dumps.repository().attachments, strict=True)
    )
    assert not list(dumps.folder.glob("attachments/*"))
    upload(github, "a", Answer(200, b"back"))
    assert "4 of 5" in fetch("--attachments")


@pytest.mark.parametrize("is_private", [False, True])
def test_uses_the_token_only_for_a_private_repository(github, fetch, is_private):
    github.add_repository(isPrivate=is_private).pull(1, body=upload(github, "a", Answer(200, b"a")))
    fetch("--attachments")
    assert ("authorization" in github.asked("GET")[0].headers) == is_private


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (UPLOAD, True),
        ("https://github.com/user-attachments/files/12/log.txt", True),
        ("https://github.com/acme/widgets/assets/12/0a1b", True),
        ("https://github.com/acme/widgets/files/12/log.txt", True),
        ("https://user-images.githubusercontent.com/12/a.png", True),
        ("http://github.com/user-attachments/assets/0a1b", False),
        ("https://github.com:8443/user-attachments/assets/0a1b", False),
        ("https://github.com.other.example/user-attachments/assets/0a1b", False),
        ("https://github.com@other.example/user-attachments/assets/0a1b", False),
        ("https://github.com/user-attachments/assets/../../settings", False),
        ("https://github.com/user-attachments/assets/%2e%2e/%2e%2e/settings", False),
        ("https://github.com/acme/widgets/pull/1/files/12/a", False),
        ("https://raw.githubusercontent.com/acme/widgets/main/a.png", False),
        ("https://[broken/a.png", False),
        ("https://xn--/a.png", False),
    ],
)
def test_takes_only_githubs_upload_addresses(url, expected):
    downloader, _ = offline(None)
    assert downloader.is_upload(url) == expected


def test_follows_github_to_its_storage_without_the_token():
    redirect = httpx.Response(302, headers={"location": BUCKET})
    downloader, requests = offline(
        lambda r: redirect if r.url == UPLOAD else httpx.Response(200, content=b"png")
    )
    assert downloader.get(UPLOAD) == b"png"
    assert ["authorization" in request.headers for request in requests] == [True, False]


@pytest.mark.parametrize(
    "target", ["https://other.example/a.png", BUCKET.replace("6210df", "other"), "/settings"]
)
def test_follows_no_redirect_away_from_githubs_uploads(target):
    downloader, requests = offline(lambda request: httpx.Response(302, headers={"location": target}))
    with pytest.raises(NotSaved, match="not for GitHub's uploads"):
        downloader.get(UPLOAD)
    assert len(requests) == 1


def test_stops_reading_an_endless_file():
    downloader, _ = offline(lambda request: httpx.Response(200, content=iter(lambda: b"x" * 2**20, None)))
    with pytest.raises(NotSaved, match="larger than 25 MB"):
        downloader.get(UPLOAD)


def test_stops_asking_once_github_limits_downloads():
    downloader, requests = offline(lambda request: httpx.Response(429))
    for cause in ("HTTP 429", "not tried"):
        with pytest.raises(NotSaved, match=cause):
            downloader.get(UPLOAD)
    assert len(requests) == 1


def test_saves_the_uploads_of_enterprise_server(github, repo, fetch, dumps):
    path = "/storage/user/5/files/0a1b-2c3d"
    github.files[path] = Answer(200, b"png")
    repo.pull(1, body=f"![shot]({github.url}{path}) {github.url}/storage/other")
    fetch("--attachments")
    (saved,) = dumps.repository().attachments
    assert (dumps.folder / saved.file).read_bytes() == b"png"
