"""Serves built sites on loopback, by the rules of GitHub Pages.

Letter case counts, `.html` may be left off, a folder gets a slash, and all else is the site's 404.html.
"""

import mimetypes
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"

# A page elsewhere can point its own name at 127.0.0.1, and would then be allowed to read the site.
_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]+)?", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # Python's own table: the registry of Windows can call a script plain text


class Reply(NamedTuple):
    status: HTTPStatus
    body: bytes
    content_type: str = HTML
    location: str | None = None


class PagesSite:
    """Only the files that the folder has now are ever served, so no address can lead out of it."""

    def __init__(self, folder: Path, prefix: str = "/") -> None:
        files = filter(Path.is_file, folder.rglob("*"))
        self._files = {file.relative_to(folder).as_posix(): file for file in files}
        self._prefix = prefix

    def reply(self, address: str) -> Reply:
        written, mark, query = address.partition("?")
        path = unquote(written.removeprefix(self._prefix))
        for name in [f"{path}index.html"] if written.endswith("/") else [path, f"{path}.html"]:
            if name in self._files:
                return self._file(HTTPStatus.OK, name)
        if f"{path}/index.html" in self._files:
            return Reply(HTTPStatus.MOVED_PERMANENTLY, b"", TEXT, f"{written}/{mark}{query}")
        return self._file(HTTPStatus.NOT_FOUND, "404.html")

    def _file(self, status: HTTPStatus, name: str) -> Reply:
        kind = HTML if name.endswith(".html") else _TYPES.guess_type(name)[0] or "application/octet-stream"
        try:
            return Reply(status, self._files[name].read_bytes(), kind)
        except FileNotFoundError:  # a build has just removed it
            return Reply(HTTPStatus.NOT_FOUND, b"This file is gone.")


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 64  # a search asks for many files at once

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a browser drops requests when it moves on
            super().handle_error(request, client_address)


@contextmanager
def serving(reply_to: Callable[[str], Reply], port: int = 0) -> Iterator[str]:
    """Gives the server's address, without a final slash. Port 0 is any that is free."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if _LOOPBACK.fullmatch(self.headers.get("Host", "")):
                reply = reply_to(self.path)
            else:
                reply = Reply(HTTPStatus.FORBIDDEN, b"Open this site as 127.0.0.1 or localhost.", TEXT)
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(reply.body)))
            self.send_header("Cache-Control", "no-store")
            # The search index is scripts, which a page elsewhere could otherwise load and read.
            self.send_header("Cross-Origin-Resource-Policy", "same-origin")
            if reply.location:
                self.send_header("Location", reply.location)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(reply.body)

        do_HEAD = do_GET

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    with _Server(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
