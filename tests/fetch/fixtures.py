"""Fixtures for every test that needs the fake GitHub."""

import json
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from fetch.fake_github import TOKEN, FakeGitHub
from fetch.fake_schema import load_schema

from pullbook.commands.fetch import fetch as command
from pullbook.errors import PullbookError
from pullbook.read.detection import read_dump


class Dumps:
    """The stored files of one repository, as the build reads them."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def path(self, number):
        (path,) = self.folder.glob(f"*/{number}.json")
        return path

    def item(self, number):
        reading = read_dump(self.path(number).read_bytes())
        assert not reading.warnings
        return reading.items[0]

    def reading(self):
        return read_dump((self.folder / "repository.json").read_bytes())

    def repository(self):
        return self.reading().repositories[0]

    def state(self):
        return json.loads((self.folder / "repository.json").read_bytes())

    def numbers(self):
        return sorted(int(path.stem) for path in self.folder.glob("*/*.json"))

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("*/*.json")}


@pytest.fixture
def github(npm_file, monkeypatch):
    connect = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host == "127.0.0.1"
        return connect(host, *rest, **options)

    server = FakeGitHub(load_schema(npm_file("@octokit/graphql-schema/schema.graphql")))
    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr("ssl.SSLContext.load_verify_locations", lambda *_, **__: None)  # slow, and unused
    monkeypatch.setattr("pullbook.fetch.client.sleep", server.sleep)
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    yield server
    server.close()


@pytest.fixture
def repo(github):
    return github.add_repository()


@pytest.fixture
def dumps():
    return Dumps("dumps/acme/widgets")


@pytest.fixture
def fetch(github):
    """Runs the command, checks its exit status and that the token stayed secret, and gives its messages."""

    def run(*flags, names=("acme/widgets",), status=0, api_url=github.url):
        address = ["--api-url", api_url] if api_url else []
        result = CliRunner().invoke(command, [*names, *address, *flags])
        said = result.output
        if isinstance(result.exception, PullbookError):
            said += str(result.exception)
        elif not isinstance(result.exception, SystemExit | None):
            raise result.exception
        assert result.exit_code == status, said
        assert TOKEN not in said
        assert not any(TOKEN.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file())
        return said

    return run
