"""Keeps a site in a temporary folder up to date with its inputs, and has the browser reload it.

What reloads a page is added as the page is served, so the built files are those of `pullbook build`.
"""

import html
import re
import secrets
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple, NoReturn

from pullbook import garbage
from pullbook.config.settings import DEFAULT_FILE
from pullbook.console import Console, printable
from pullbook.errors import PullbookError, with_full_stop
from pullbook.preview.github_pages import HTML, TEXT, PagesSite, Reply
from pullbook.preview.watching import watching
from pullbook.project.project import Request
from pullbook.project.site import Options, build_site
from pullbook.render.template_files import built_in

# No login starts with a dot, so these are no repository's pages.
_SCRIPT_PATH = "/.pullbook/reload.js"
_BUILD_PATH = "/.pullbook/build"
# It polls: a connection that stays open in each tab would use up the six that a browser allows.
_SCRIPT = f"""{{
  const shown = document.currentScript.dataset.build;
  const check = async () => {{
    const latest = await fetch("{_BUILD_PATH}").then((reply) => reply.text()).catch(() => shown);
    if (latest === shown) setTimeout(check, 500);
    else location.reload();
  }};
  check();
}}
"""
_POLICY_WITHOUT_CONNECT = re.compile(rb'(http-equiv="Content-Security-Policy" content=")(?![^"]*connect-src)')
# It uses no template, as a broken one may be what it has to report.
_NOTICE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{heading}</title>
<body style="font:1rem/1.55 system-ui,sans-serif;max-width:46rem;margin:4rem auto;padding:0 1rem">
<h1>{heading}</h1>
<pre style="white-space:pre-wrap;overflow-wrap:anywhere">{detail}</pre>
<p>This page reloads by itself after the next build.</p>
"""


class _Build(NamedTuple):
    name: str  # differs for each, also from those of an earlier server
    result: PagesSite | Reply  # the site, or a notice in its place


class LiveSite:
    def __init__(self, read_request: Callable[[], Request], folder: Path) -> None:
        self._read_request = read_request
        self._folder = folder
        self._show(_notice(HTTPStatus.SERVICE_UNAVAILABLE, "Building the site…"))

    def reply(self, address: str) -> Reply:
        build = self._latest
        if address == _SCRIPT_PATH:
            return Reply(HTTPStatus.OK, _SCRIPT.encode(), "text/javascript")
        if address == _BUILD_PATH:
            return Reply(HTTPStatus.OK, build.name.encode(), TEXT)
        reply = build.result if isinstance(build.result, Reply) else build.result.reply(address)
        if reply.content_type != HTML:
            return reply
        page = _POLICY_WITHOUT_CONNECT.sub(rb"\1connect-src 'self';", reply.body, count=1)
        script = f'<script src="{_SCRIPT_PATH}" data-build="{build.name}"></script>\n'
        return reply._replace(body=page + script.encode())

    def keep_building(self, request: Request, address: str, announce: Callable[[], None]) -> NoReturn:
        """Watching starts before each build, so an edit that is made during one is not missed."""
        is_first = True
        while True:
            with watching(_inputs(request), filter(None, [str(self._folder), request.cache])) as has_changed:
                settings = self._current_settings()
                if isinstance(settings, Request) and _inputs(settings) != _inputs(request):
                    request = settings
                    continue
                self._build(address)
                if is_first:
                    announce()
                    is_first = False
                # Faulty settings may name a file that is not watched, and become right once it is there.
                while not has_changed() and (
                    not isinstance(settings, str) or settings == self._current_settings()
                ):
                    pass

    def _current_settings(self) -> Request | str:
        """Or what is wrong with them."""
        try:
            return self._read_request()
        except PullbookError as error:
            return str(error)

    def _build(self, address: str) -> None:
        try:
            request = self._read_request()
            if request.settings.base_url:  # or else the 404 page would lead to the published site
                request.settings.base_url = address
            options = Options(str(self._folder), is_preview=True)
            request.run(Console(), lambda project: build_site(project, options))
        except (PullbookError, OSError) as error:
            message = with_full_stop(error)
            Console().error(message)
            self._show(_notice(HTTPStatus.INTERNAL_SERVER_ERROR, "The site cannot be built", message))
        else:
            self._show(PagesSite(self._folder))
        garbage.collect_all()

    def _show(self, result: PagesSite | Reply) -> None:
        self._latest = _Build(secrets.token_hex(8), result)


def _inputs(request: Request) -> list[str | Path]:
    settings = request.settings
    own = filter(None, [settings.css, settings.templates, settings.release_notes])
    return [*request.paths, request.config or DEFAULT_FILE, *own, built_in("templates"), built_in("static")]


def _notice(status: HTTPStatus, heading: str, detail: str = "") -> Reply:
    return Reply(status, _NOTICE.format(heading=heading, detail=html.escape(printable(detail))).encode())
