"""`pullbook serve`, run as a user runs it."""

import os
import time
from pathlib import Path

import httpx
import pytest
from dumps import REPO, build, pull, run, tree, write
from running_server import served


def get(address, **options):
    return httpx.get(address, trust_env=False, **options)


def once_it_has(address, text):
    deadline = time.monotonic() + 30
    while text not in (reply := get(address)).text:
        assert time.monotonic() < deadline, reply.text
        time.sleep(0.1)
    return reply


@pytest.fixture
def dumps():
    write(Path("dumps"), pull(1, title="Add a gear"))


def test_it_answers_as_pages_does_and_only_to_loopback_names(dumps):
    Path("pullbook.toml").write_text('base_url = "https://acme.example/book/"')
    with served("dumps") as address:
        assert "Add a gear" in get(f"{address}{REPO}/pull/1").text
        assert get(f"{address}{REPO}?a=1").headers["Location"] == f"/{REPO}/?a=1"
        for path in (f"{REPO.upper()}/pull/1", "nothing", "%2e%2e/pullbook.toml"):
            missing = get(address + path)
            assert missing.status_code == 404 and "not in the book" in missing.text
        assert "acme.example" not in missing.text
        assert get(address, headers={"Host": "localhost:1"}).status_code == 200
        for host in ("acme.example", "localhost.acme.example"):
            assert get(address, headers={"Host": host}).status_code == 403
        taken = run("serve", "dumps", "--port", str(httpx.URL(address).port))
        assert taken.exit_code == 1 and "Give another with --port" in taken.stderr


def test_it_follows_each_input_and_outlives_mistakes(dumps):
    with served("dumps") as address:
        write(Path("dumps/more"), pull(2, title="Add a cog"))
        once_it_has(f"{address}{REPO}/pull/2", "Add a cog")

        Path("pullbook.toml").write_text('templates = "own"\ncss = "own.css"')
        assert once_it_has(address, "`css` names").status_code == 500
        Path("own").mkdir()
        Path("own.css").write_text("a { color: red }")
        once_it_has(f"{address}_static/own.css", "color: red")
        Path("saved").write_text("a { color: teal }")
        Path("saved").replace("own.css")
        once_it_has(f"{address}_static/own.css", "color: teal")

        Path("own/404.html").write_text("{% <b> %}")
        assert "404.html" in once_it_has(address, "cannot be built").text
        for words in ("Lost", "Astray"):
            Path("own/404.html").write_text(words)
            once_it_has(f"{address}nothing", words)


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process without telling it")
def test_it_leaves_nothing_behind_and_nothing_in_a_built_site(dumps, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").resolve()))
    with served("dumps") as address:
        assert "reload.js" in get(address).text
        assert list(Path("temporary").glob("pullbook-*"))
    assert not Path("site").exists() and not list(Path("temporary").glob("pullbook-*"))
    build()
    assert not [name for name in tree("site") if b"reload.js" in Path("site", name).read_bytes()]
