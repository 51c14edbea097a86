"""Decides which GitHub to talk to, and with which token, from the options and the environment.

The token is looked for once the host is known, as each host has its own.
"""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

import httpx

from pullbook.errors import PullbookError
from pullbook.model.items import GITHUB

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_VARIABLES = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


class Endpoint(NamedTuple):
    """The addresses of one GitHub."""

    graphql: str
    rest: str
    web: str  # the origin of the site that people see

    @property
    def host(self) -> str:
        return self.web.partition("://")[2]

    @property
    def is_local(self) -> bool:
        return httpx.URL(self.web).host in _LOOPBACK


class AccessToken(NamedTuple):
    secret: str
    source: str  # where it was found, for messages

    def __repr__(self) -> str:
        return f"AccessToken(from {self.source})"


def origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode('ascii')}"


def find_endpoint(api_url: str | None) -> Endpoint:
    given = api_url or os.environ.get("GITHUB_API_URL") or os.environ.get("GITHUB_GRAPHQL_URL")
    url = _checked_url(given or f"https://{os.environ.get('GH_HOST') or GITHUB}")
    if _is_cloud(url.host):
        host = url.host.removeprefix("www.").removeprefix("api.")
        return Endpoint(
            graphql=f"https://api.{host}/graphql", rest=f"https://api.{host}", web=f"https://{host}"
        )
    root = origin(url)
    path = url.path.rstrip("/")
    is_bare_host = not path and url.host not in _LOOPBACK
    if is_bare_host or path.endswith(("/api", "/api/v3", "/api/graphql")):  # GitHub Enterprise Server
        prefix = root + path.rpartition("/api")[0]
        return Endpoint(graphql=f"{prefix}/api/graphql", rest=f"{prefix}/api/v3", web=root)
    # Anything else, such as a proxy, is taken to be laid out like api.github.com.
    prefix = root + path.removesuffix("/graphql")
    return Endpoint(graphql=f"{prefix}/graphql", rest=prefix, web=root)


def find_token(endpoint: Endpoint) -> AccessToken:
    variables = _VARIABLES if _is_cloud(endpoint.host) else _SERVER_VARIABLES + _VARIABLES
    for name in variables:
        if secret := os.environ.get(name, "").strip():
            return _well_formed(AccessToken(secret, name))
    if secret := _ask_gh(endpoint.host):
        return _well_formed(AccessToken(secret, "`gh auth token`"))
    raise PullbookError(
        "GitHub's API needs a token, even for public repositories. Run `gh auth login`, or make one at "
        f"{endpoint.web}/settings/tokens and put it in GH_TOKEN. "
        "For public repositories, a classic one needs the `public_repo` scope."
    )


def _is_cloud(host: str) -> bool:
    return host in (GITHUB, f"api.{GITHUB}", f"www.{GITHUB}") or host.endswith(".ghe.com")


def _checked_url(text: str) -> httpx.URL:
    # The address is never echoed: it may hold a password.
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
        raise PullbookError("The API address must look like https://HOST/api/v3, with no login or query.")
    if url.scheme == "http" and url.host not in _LOOPBACK:
        raise PullbookError("The API address must start with https://, or the token would travel in clear.")
    return url


def _ask_gh(host: str) -> str:
    program = shutil.which("gh")
    if not program:
        return ""
    command = [program, "auth", "token", "--hostname", host]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""


def _well_formed(token: AccessToken) -> AccessToken:
    # The HTTP library would quote an illegal header, token and all, in its error.
    if not re.fullmatch("[!-~]+", token.secret):
        raise PullbookError(f"The token from {token.source} holds spaces or odd characters. Copy it again.")
    return token
