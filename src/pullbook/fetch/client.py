"""Sends one request at a time to GitHub's API, and gives its reply.

It follows GitHub's rules for waiting and trying again. Its errors tell a query that should be made smaller
from a failure that ends the whole run.
"""

import re
import time
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from time import sleep
from typing import NamedTuple

import httpx

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch.endpoint import AccessToken, Endpoint, origin
from pullbook.model import times
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.fetched import describe_error

USER_AGENT = f"pullbook/{version('pullbook')}"
TIMEOUT = 30.0  # GitHub gives up after 10 s of its own work, and says so
RESUME = "What was fetched is saved: run the same command again to go on."
PERMISSIONS = (
    "The token needs read access to contents, issues and pull requests (a classic one: the `repo` scope), "
    "and an organisation may have to approve it."
)

_RETRIES = 6  # six doublings from a minute outlast the hourly quota
_LONGEST_WAIT = 3_900  # seconds
_LONGEST_WAIT_WHEN_PAUSING = 300
_REDIRECTS = 5
_LONGEST_QUOTE = 600  # characters of GitHub's own words in a message
_LIMITED = re.compile(r"rate limit|abuse detection", re.IGNORECASE)
_TIMED_OUT = re.compile(r"timeout|timed out|in time|something went wrong", re.IGNORECASE)
# The message goes on to list the scopes that the token does have.
_NEEDED_SCOPES = re.compile(r"following scopes: \[(.*?)\]")
_HEAVY_TYPES = {"RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED"}


class Stopped(PullbookError):
    """Ends the whole run, because the other repositories would fail in the same way."""


class QuotaSpent(Stopped):
    """The rate limit lasts longer than this run will wait."""


class MissingScope(PullbookError):
    """The token may not see something that a query asks for."""

    def __init__(self, message: str, needed: set[str]) -> None:
        super().__init__(message)
        self.needed = needed


class TooHeavy(Exception):
    """GitHub gave up on a query. A smaller one may pass."""


class Reply(NamedTuple):
    """GraphQL can answer with data and errors at once: each failed branch is null."""

    data: Json
    errors: list[Json]


class Client:
    def __init__(
        self, endpoint: Endpoint, token: AccessToken, console: Console, pause_on_quota: bool
    ) -> None:
        self.endpoint = endpoint
        self._token = token
        self._console = console
        self._longest_wait = _LONGEST_WAIT_WHEN_PAUSING if pause_on_quota else _LONGEST_WAIT
        self._clock = time.time()
        self._spent_until: dict[str, float] = {}  # by method: REST and GraphQL each have a quota
        headers = {"Authorization": f"Bearer {token.secret}", "User-Agent": USER_AGENT}
        self._http = httpx.Client(headers=headers, timeout=TIMEOUT, trust_env=not endpoint.is_local)

    def close(self) -> None:
        self._http.close()

    @property
    def now(self) -> str:
        """GitHub's time at its last answer. A wrong local clock would make later runs miss changes."""
        return times.from_seconds(self._clock)

    def query(self, text: str, variables: Json) -> Reply:
        response, body = self._send("POST", self.endpoint.graphql, {"query": text, "variables": variables})
        if response.status_code != 200 or not body:
            raise self._refusal(response, body)
        errors = _errors(body)
        said = self._quote(body)
        if any(error.get("type") == "INSUFFICIENT_SCOPES" for error in errors):
            message = f"The token from {self._token.source} lacks a scope. GitHub says: {said}"
            raise MissingScope(message, _needed_scopes(errors))
        if any(map(_means_too_heavy, errors)):
            raise TooHeavy(said)
        if not isinstance(body.get("data"), dict):
            raise PullbookError(f"GitHub rejected the query: {said or 'it gave no reason'}")
        return Reply(body["data"], list(map(with_kind_only, errors)))

    def status(self, path: str) -> int:
        """The HTTP status of a path of the REST API. A redirect is reported, not followed."""
        response, body = self._send("GET", self.endpoint.rest + path, None)
        if response.status_code == 401:
            raise self._refusal(response, body)
        return response.status_code

    def back_off(self) -> None:
        """Pauses after a query that was too heavy, or whose answer was not ready."""
        sleep(2)

    def _send(self, method: str, url: str, payload: Json | None) -> tuple[httpx.Response, Json]:
        """Gives the response and its JSON, after waiting out rate limits and passing faults."""
        is_query = payload is not None
        times_limited = 0
        faults = 0
        if until := self._spent_until.pop(method, None):
            self._wait_for_quota(until - self._clock + 1)
        while True:
            try:
                response = self._follow(method, url, payload)
            except httpx.RequestError as error:
                if is_query and isinstance(error, httpx.ReadTimeout):
                    raise TooHeavy("no answer in time") from None
                self._wait_after_fault(faults, self._hide_token(str(error)) or type(error).__name__)
                faults += 1
                continue
            body = json_body(response)
            self._read_clock(response)
            if is_limited(response, body):
                times_limited += 1
                if times_limited > _RETRIES:
                    raise QuotaSpent(f"GitHub's rate limit still holds after {_RETRIES} waits. {RESUME}")
                self._wait_for_quota(self._delay(response, times_limited))
            elif is_query and response.status_code in (500, 502, 504):
                raise TooHeavy(f"HTTP {response.status_code}")
            elif cause := _passing_fault(response, body, is_query):
                self._wait_after_fault(faults, cause)
                faults += 1
            else:
                if reset := _reset_if_spent(response):
                    self._spent_until[method] = reset
                return response, body

    def _follow(self, method: str, url: str, payload: Json | None) -> httpx.Response:
        """Sends one request. A query follows redirects, but only within its host."""
        response = self._http.request(method, url, json=payload)
        for _ in range(_REDIRECTS):
            if not (payload and response.next_request):
                break
            target = response.next_request.url
            if origin(target) != origin(response.url):
                raise Stopped(
                    f"The API redirects to {origin(target)}, and the token is not sent to another host. "
                    "If that is your GitHub, name it with --api-url."
                )
            response = self._http.request(method, target, json=payload)
        return response

    def _read_clock(self, response: httpx.Response) -> None:
        try:
            self._clock = parsedate_to_datetime(response.headers.get("date", "")).timestamp()
        except ValueError:
            self._clock = time.time()

    def _delay(self, response: httpx.Response, attempt: int) -> float:
        if (asked := _header_number(response, "retry-after")) is not None:
            return max(asked, 1)
        if (reset := _reset_if_spent(response)) and reset >= self._clock:
            return reset - self._clock + 1
        return 60 * 2.0 ** (attempt - 1)

    def _wait_for_quota(self, seconds: float) -> None:
        if seconds <= 0:
            return
        until = times.from_seconds(self._clock + min(seconds, 365 * times.DAY))
        if seconds > self._longest_wait:
            raise QuotaSpent(f"GitHub's rate limit is reached until {until}. {RESUME}")
        self._console.info(
            f"GitHub's rate limit is reached: waiting {seconds:,.0f} s, until {until}. "
            "It is safe to stop now and run the same command later."
        )
        sleep(seconds)

    def _wait_after_fault(self, earlier_faults: int, cause: str) -> None:
        if earlier_faults == _RETRIES or "CERTIFICATE_VERIFY_FAILED" in cause:
            raise Stopped(
                f"Cannot reach {self.endpoint.graphql} ({cause}). Check the network and the address; "
                f"SSL_CERT_FILE names a private certificate authority. {RESUME}"
            )
        seconds = 2**earlier_faults
        self._console.info(f"No answer from GitHub ({cause}): trying again in {seconds} s.")
        sleep(seconds)

    def _refusal(self, response: httpx.Response, body: Json) -> PullbookError:
        status = response.status_code
        said = self._quote(body)
        if status == 401:
            return Stopped(
                f"{self.endpoint.host} does not accept the token from {self._token.source}. It may have "
                f"expired: run `gh auth login`, or make a new one at {self.endpoint.web}/settings/tokens."
            )
        if status == 451 or "block" in body:
            return PullbookError(f"GitHub has blocked access to it (HTTP {status}). {said}".strip())
        if status == 403:
            return PullbookError(f"GitHub refuses access (HTTP 403). {PERMISSIONS}")
        detail = f" ({said})" if said else ""
        return Stopped(
            f"{self.endpoint.graphql} answers HTTP {status}{detail}. "
            "Check --api-url: for GitHub Enterprise Server it is https://HOST/api/v3."
        )

    def _quote(self, body: Json) -> str:
        """What GitHub says of the request itself, each message once. Of other errors, only the kind."""
        errors = [error if _is_about_request(error) else with_kind_only(error) for error in _errors(body)]
        distinct = dict.fromkeys(_messages(body | {"errors": errors}))
        return self._hide_token(" ".join(distinct))[:_LONGEST_QUOTE]

    def _hide_token(self, text: str) -> str:
        return text.replace(self._token.secret, "***")


def json_body(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _passing_fault(response: httpx.Response, body: Json, is_query: bool) -> str | None:
    """What went wrong, if it is something that another try may get past."""
    if response.status_code >= 500:
        return f"HTTP {response.status_code}"
    should_be_json = not response.content or "json" in response.headers.get("content-type", "")
    if is_query and response.status_code == 200 and should_be_json and not body:
        return "its answer was cut off"
    return None


def _errors(body: Json) -> list[Json]:
    """Copies of the errors in a reply, each with a message."""
    errors = body.get("errors")
    if not isinstance(errors, list):
        return []
    return [error | {"message": str(error.get("message", ""))} for error in errors if isinstance(error, dict)]


def with_kind_only(error: Json) -> Json:
    return error | {"message": f"{describe_error(error.get('type'))}."}


def _is_about_request(error: Json) -> bool:
    """Whether it finds fault with the query or the scopes, and so says nothing of anyone's data."""
    return not error.get("path") and error.get("type") in (None, "INSUFFICIENT_SCOPES")


def _needed_scopes(errors: list[Json]) -> set[str]:
    lists = [listed for error in errors for listed in _NEEDED_SCOPES.findall(error["message"])]
    return set(re.findall(r"[\w:]+", " ".join(lists)))


def _means_too_heavy(error: Json) -> bool:
    if error.get("type") in _HEAVY_TYPES:
        return True
    is_about_whole_query = not error.get("path")
    return is_about_whole_query and bool(_TIMED_OUT.search(error["message"]))


def _messages(body: Json) -> list[str]:
    return [str(entry["message"]) for entry in (body, *_errors(body)) if entry.get("message")]


def _header_number(response: httpx.Response, header: str) -> int | None:
    value = response.headers.get(header, "")
    return int(value) if re.fullmatch("[0-9]{1,12}", value) else None


def _is_spent(response: httpx.Response) -> bool:
    return _header_number(response, "x-ratelimit-remaining") == 0


def _reset_if_spent(response: httpx.Response) -> int | None:
    """The Unix time at which the quota is renewed, if none of it is left."""
    return _header_number(response, "x-ratelimit-reset") if _is_spent(response) else None


def is_limited(response: httpx.Response, body: Json) -> bool:
    """Whether a rate limit was hit. GitHub says so with 429, 403 or even 200, sometimes only in words."""
    status = response.status_code
    if status not in (200, 403):
        return status == 429
    if any(error.get("type") in ("RATE_LIMITED", "RATE_LIMIT") for error in _errors(body)):
        return True
    if any(map(_LIMITED.search, _messages(body))):
        return True
    if status == 200 and (body.get("data") or not _messages(body)):
        return False
    return "retry-after" in response.headers or _is_spent(response)
