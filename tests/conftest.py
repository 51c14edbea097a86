import os
import shutil
import tarfile
import threading
from contextlib import chdir
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from dumps import ROOT, write
from hypothesis import settings
from sites import showcase

import pullbook

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def missing_tool(reason):
    if os.environ.get("PULLBOOK_REQUIRE_TOOLS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def plain_surroundings(monkeypatch, tmp_path_factory):
    """No test sees the developer's tokens, settings or cache, or the variables of a CI runner."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture(scope="session")
def corpus():
    folder = (ROOT / os.environ.get("PULLBOOK_CORPUS", "../shared/corpus")).resolve()
    if not folder.is_dir():
        pytest.skip("no corpus of real dumps: set PULLBOOK_CORPUS to its folder")
    return folder


@pytest.fixture(scope="session")
def secp256k1(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("secp256k1")
    with tarfile.open(corpus / "secp256k1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "secp256k1"


@pytest.fixture(scope="session")
def secp256k1_records(secp256k1):
    return list(pullbook.load([secp256k1]))


@pytest.fixture(scope="session")
def secp256k1_site(secp256k1):
    pullbook.build([secp256k1], secp256k1.parent / "site")
    return secp256k1.parent / "site"


@pytest.fixture(scope="session")
def showcase_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("showcase")
    with chdir(folder):
        pullbook.build([write(folder / "dumps", *showcase())], folder / "site")
    return folder / "site"


@pytest.fixture(scope="session")
def npm_file():
    def find(path):
        file = ROOT / "tests/node_modules" / path
        if not file.exists():
            missing_tool(f"{path} is not installed: install npm, then run `make test`")
        return file

    return find


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("PULLBOOK_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing_tool("Chromium is not on PATH: install it, or set PULLBOOK_CHROMIUM")
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        # Each window would otherwise draw its toolbar and address bar, in processes of their own.
        bare = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI"
        browser = playwright.chromium.launch(executable_path=program, args=[rules, bare, "--disable-quic"])
        yield browser
        browser.close()


class Refusal(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    do_CONNECT = do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def dead_end():
    """A proxy that forwards nothing, and lists what it `refused`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusal) as server:
        server.refused = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def firefox(dead_end, tmp_path_factory):
    from marionette_driver.marionette import Marionette

    names = (os.environ.get("PULLBOOK_FIREFOX", "firefox-esr"), "firefox")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing_tool("Firefox is not on PATH: install it, or set PULLBOOK_FIREFOX")
    # Firefox sends all but loopback through its proxy.
    preferences = {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": dead_end.server_port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": dead_end.server_port,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
    }
    folder = tmp_path_factory.mktemp("firefox")
    browser = Marionette(
        bin=program,
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=preferences,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        browser.start_session({"pageLoadStrategy": "eager"})
        browser.set_window_rect(width=1280, height=800)
        yield browser
    finally:
        browser.cleanup()
