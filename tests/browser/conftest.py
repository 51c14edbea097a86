import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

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


@pytest.fixture(params=["file", "sub-path"])
def address_of(request):
    with ExitStack() as stack:
        yield (
            lambda site: f"{site.as_uri()}/" if request.param == "file" else stack.enter_context(served(site))
        )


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
