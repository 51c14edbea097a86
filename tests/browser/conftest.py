import threading
from contextlib import ExitStack, chdir, contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsers import ChromiumTab, FirefoxTab
from dumps import write
from sites import long_pull

import pullbook

PREFIX = "/some/prefix"


class UnderPrefix(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/outside")

    def log_message(self, *arguments):
        pass


@contextmanager
def served(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(UnderPrefix, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}/"
        server.shutdown()


@pytest.fixture(scope="session")
def serve():
    """Servers outlast the pages, which may still be asking for an icon when their test ends."""
    with ExitStack() as stack:
        yield cache(lambda site: stack.enter_context(served(site)))


@pytest.fixture(params=["file", "sub-path"])
def address_of(request, serve):
    return serve if request.param == "sub-path" else lambda site: f"{site.as_uri()}/"


@pytest.fixture
def visit(chromium):
    """Opens a page. The test fails on any console error, dialog or request outside the site."""
    contexts, problems = [], []

    def open_page(root, path="index.html", tolerate=(), **options):
        def note(problem):
            if not any(allowed in problem for allowed in tolerate):
                problems.append(problem)

        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("request", lambda request: request.url.startswith((root, "data:")) or note(request.url))
        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", lambda error: note(str(error)))
        page.on("dialog", lambda dialog: (note("dialog"), dialog.dismiss()))
        page.goto(root + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request):
    """Like `visit`, in each browser in turn. Only in Chromium does a console error fail the test."""
    if request.param == "chromium":
        visit = request.getfixturevalue("visit")
        yield lambda root, path="index.html", **options: ChromiumTab(visit(root, path, **options))
        return
    firefox = request.getfixturevalue("firefox")
    first_window = firefox.current_window_handle
    firefox.switch_to_window(firefox.open(type="tab", focus=True)["handle"])

    def open_page(root, path="index.html", tolerate=()):
        tab = FirefoxTab(firefox)
        tab.go(root + path)
        return tab

    yield open_page
    firefox.close()
    firefox.switch_to_window(first_window)


@pytest.fixture(scope="session")
def long_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    with chdir(folder):
        pullbook.build([write(folder / "dumps", long_pull())], folder / "site")
    return folder / "site"
