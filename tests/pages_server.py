"""A loopback server that answers as GitHub Pages does."""

import mimetypes
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


class Pages(BaseHTTPRequestHandler):
    """Letter case counts, `.html` may be left off, a folder gets a slash, and all else is 404.html."""

    def do_GET(self):
        written, mark, query = self.path.partition("?")
        prefix = max(filter(written.startswith, self.server.sites), key=len, default=None)
        if prefix is None:
            return self.answer(404, b"No site is here.")
        files, path = self.server.sites[prefix], unquote(written.removeprefix(prefix))
        for name in [f"{path}index.html"] if written.endswith("/") else [path, f"{path}.html"]:
            if name in files:
                return self.answer(200, files[name], name)
        if f"{path}/index.html" in files:
            return self.answer(301, b"", Location=f"{written}/{mark}{query}")
        return self.answer(404, files["404.html"])

    do_HEAD = do_GET

    def answer(self, status, body, name="a.html", **headers):
        self.send_response(status)
        kind = mimetypes.guess_type(name)[0] or "text/plain"
        for header, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            self.send_header(header, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def files_of(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@contextmanager
def on_pages(sites):
    """Serves each site's folder under its prefix, such as `/book/`, and gives the server's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        server.sites = {prefix: files_of(folder) for prefix, folder in sites.items()}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
