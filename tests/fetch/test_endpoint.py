import subprocess
import sys

import pytest
from fetch.fake_github import TOKEN
from fetch.fixtures import Dumps

from pullbook.errors import PullbookError
from pullbook.fetch.endpoint import find_endpoint, find_token

CLOUD = ("https://api.github.com/graphql", "https://api.github.com", "https://github.com")
SERVER = ("https://git.example/api/graphql", "https://git.example/api/v3", "https://git.example")
RESIDENT = ("https://api.acme.ghe.com/graphql", "https://api.acme.ghe.com", "https://acme.ghe.com")


@pytest.fixture(autouse=True)
def no_gh(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.mark.parametrize(
    ("given", "expected"),
    [(None, CLOUD), ("https://git.example/api/v3/", SERVER)]
    + [(url, urls) for urls in (CLOUD, SERVER, RESIDENT) for url in urls],
)
def test_finds_the_api_from_any_of_a_hosts_addresses(given, expected):
    assert find_endpoint(given) == expected


@pytest.mark.parametrize(
    ("name", "value"),
    [("GITHUB_API_URL", SERVER[1]), ("GITHUB_GRAPHQL_URL", SERVER[0]), ("GH_HOST", "git.example")],
)
def test_takes_the_host_from_the_environment_unless_one_is_given(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert (find_endpoint(None), find_endpoint(CLOUD[1])) == (SERVER, CLOUD)


@pytest.mark.parametrize(
    "url", ["http://git.example", "git.example", "https://me:hunter2@git.example", "https://:x"]
)
def test_refuses_an_address_that_would_expose_the_token(url):
    with pytest.raises(PullbookError, match="The API address must") as error:
        find_endpoint(url)
    assert "hunter2" not in str(error.value)


def test_prefers_tokens_in_the_order_that_gh_does(monkeypatch):
    for name in ("GITHUB_TOKEN", "GH_TOKEN"):
        monkeypatch.setenv(name, f"from-{name}\n")
        assert find_token(find_endpoint(None)).secret == f"from-{name}"
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "for-the-server")
    assert find_token(find_endpoint(None)).secret == "from-GH_TOKEN"
    assert find_token(find_endpoint(SERVER[1])).secret == "for-the-server"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for gh is a shell script")
def test_asks_gh_for_the_token_of_that_host(tmp_path):
    (tmp_path / "gh").write_text('#!/bin/sh\necho "$1-$2-$4"\n')
    (tmp_path / "gh").chmod(0o755)
    token = find_token(find_endpoint(SERVER[1]))
    assert token.secret == "auth-token-git.example" and token.secret not in repr(token)


def test_says_how_to_get_a_token(github, fetch, monkeypatch):
    monkeypatch.delenv("GH_TOKEN")
    said = fetch(status=1)
    assert "gh auth login" in said and "/settings/tokens" in said and github.requests == []


def test_a_mangled_token_is_refused_without_being_shown(fetch, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}\nmore")
    assert "Copy it again" in fetch(status=1)


def test_an_enterprise_server_works_through_the_variables_of_actions(github, fetch, monkeypatch):
    github.add_repository(web="https://git.example").pull(1)
    monkeypatch.setenv("GITHUB_API_URL", f"{github.url}/api/v3")
    fetch(api_url=None)
    dumps = Dumps("dumps/acme/widgets")
    assert (dumps.item(1).host, dumps.repository().host) == ("git.example", "git.example")
    assert {request.path for request in github.requests} == {"/api/graphql"}


@pytest.mark.parametrize(
    ("names", "flags", "hint"),
    [
        (["widgets"], [], "OWNER/REPO"),
        (["acme/.."], [], "OWNER/REPO"),
        (["https://github.com/acme/widgets.git"], [], "like acme/widgets."),
        ([], [], "say what to fetch"),
        (["acme/widgets#0"], [], "OWNER/REPO#N"),
        (["https://github.com/acme/widgets/discussions/4"], [], "OWNER/REPO#N"),
        (["acme/widgets"], ["--linked"], "goes with single items"),
        (["acme/widgets#1"], ["--since", "2025-01-31"], "goes with a whole repository"),
        (["acme/widgets"], ["--since", "last week"], "2025-01-31"),
    ],
)
def test_wrong_usage_is_explained(fetch, names, flags, hint):
    assert hint in fetch(*flags, names=names, status=2)


def test_the_command_is_cheap_to_import():
    code = "import sys, pullbook.cli; print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
