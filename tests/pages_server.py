"""Several sites on one loopback server, as one account's are on GitHub Pages."""

from http import HTTPStatus
from pathlib import Path

from pullbook.preview.github_pages import PagesSite, Reply, serving


def on_pages(folders):
    """Serves each site's folder under its prefix, such as `/book/`, and gives the server's address."""
    sites = {prefix: PagesSite(Path(folder).resolve(), prefix) for prefix, folder in folders.items()}

    def reply(address):
        prefix = max(filter(address.startswith, sites), key=len, default=None)
        return sites[prefix].reply(address) if prefix else Reply(HTTPStatus.NOT_FOUND, b"No site is here.")

    return serving(reply)
