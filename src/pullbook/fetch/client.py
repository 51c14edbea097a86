"""One request at a time to GitHub's API, with GitHub's rules for waiting and trying again."""

import re
import time
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from time import sleep
from typing import Any, NamedTuple

import httpx

from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.fetch.endpoint import Endpoint, Token, origin
from pullbook.model import times

Json = dict[str, Any]

USER_AGENT = f"pullbook/{version('pullbook')}"
TIMEOUT = 30.0  # GitHub gives up after 10 s of its own work, and says so
RESUME = "What was fetched is saved: run the same command again to go on."
PERMISSIONS = (
    "The token needs read access to contents, issues and pull requests (a classic one: the `repo` scope)."
)

_RETRIES = 6  # six doublings from a minute outlast the hourly quota
_LONGEST_WAIT = 3_900
_LONGEST_WAIT_WHEN_PAUSING = 300
_REDIRECTS = 5
_LIMITED = re.compile(r"rate limit|abuse detection", re.IGNORECASE)
_TIMED_OUT = re.compile(r"timeout|timed out|in time|something went wrong", re.IGNORECASE)
_HEAVY_TYPES = {"RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED"}


class Stopped(PullbookError):
    """Trouble that would meet every other repository too."""


class QuotaSpent(Stopped):
    pass


class MissingScope(PullbookError):
    pass


class TooHeavy(Exception):
    """GitHub gave up on a query. A smaller one may pass."""


class Reply(NamedTuple):
    """GraphQL can answer with data and errors at once: each failed branch is null."""

    data: Json
    errors: list[Json]


class Client:
    def __init__(self, endpoint: Endpoint, token: Token, console: Console, pause_on_quota: bool) -> None:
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
        kinds = {error.get("type") for error in errors}
        said = self._said(body)
        if "INSUFFICIENT_SCOPES" in kinds:
            raise MissingScope(f"The token from {self._token.source} lacks a scope. GitHub says: {said}")
        if kinds & _HEAVY_TYPES or any(not e.get("path") and _TIMED_OUT.search(e["message"]) for e in errors):
            raise TooHeavy(said)
        if not isinstance(body.get("data"), dict):
            raise PullbookError(f"GitHub rejected the query: {said or 'it gave no reason'}")
        return Reply(body["data"], [error | {"message": self._hide(error["message"])} for error in errors])

    def status(self, path: str) -> int:
        """What the REST API answers for a path, redirects included."""
        response, body = self._send("GET", self.endpoint.rest + path, None)
        if response.status_code == 401:
            raise self._refusal(response, body)
        return response.status_code

    def back_off(self) -> None:
        sleep(2)

    def _send(self, method: str, url: str, payload: Json | None) -> tuple[httpx.Response, Json]:
        limits = faults = 0
        if until := self._spent_until.pop(method, None):
            self._wait_for_quota(until - self._clock + 1)
        while True:
            try:
                response = self._follow(method, url, payload)
            except httpx.RequestError as error:
                if payload and isinstance(error, httpx.ReadTimeout):
                    raise TooHeavy("no answer in time") from None
                faults = self._wait_after_fault(faults, self._hide(str(error)) or type(error).__name__)
                continue
            body = _body(response)
            self._read_clock(response)
            if _is_limited(response, body):
                limits += 1
                if limits > _RETRIES:
                    raise QuotaSpent(f"GitHub's rate limit still holds after {_RETRIES} waits. {RESUME}")
                self._wait_for_quota(self._delay(response, limits))
            elif payload and response.status_code in (500, 502, 504):
                raise TooHeavy(f"HTTP {response.status_code}")
            elif response.status_code >= 500:
                faults = self._wait_after_fault(faults, f"HTTP {response.status_code}")
            elif payload and response.status_code == 200 and not body and _claims_json(response):
                faults = self._wait_after_fault(faults, "its answer was cut off")
            else:
                if reset := _reset_if_spent(response):
                    self._spent_until[method] = reset
                return response, body

    def _follow(self, method: str, url: str, payload: Json | None) -> httpx.Response:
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
        if (asked := _number(response, "retry-after")) is not None:
            return max(asked, 1)
        if (reset := _reset_if_spent(response)) and reset >= self._clock:
            return reset - self._clock + 1
        return 60 << (attempt - 1)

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

    def _wait_after_fault(self, faults: int, cause: str) -> int:
        if faults == _RETRIES or "CERTIFICATE_VERIFY_FAILED" in cause:
            raise Stopped(
                f"Cannot reach {self.endpoint.graphql} ({cause}). Check the network and the address; "
                f"SSL_CERT_FILE names a private certificate authority. {RESUME}"
            )
        self._console.info(f"No answer from GitHub ({cause}): trying again in {1 << faults} s.")
        sleep(1 << faults)
        return faults + 1

    def _refusal(self, response: httpx.Response, body: Json) -> PullbookError:
        status, said = response.status_code, self._said(body)
        if status == 401:
            return Stopped(
                f"{self.endpoint.host} does not accept the token from {self._token.source}. It may have "
                f"expired: run `gh auth login`, or make a new one at {self.endpoint.web}/settings/tokens."
            )
        if status == 451 or "block" in body:
            return PullbookError(f"GitHub has blocked access to it (HTTP {status}). {said}".strip())
        if status == 403:
            return PullbookError(f"GitHub refuses access ({said or 'HTTP 403'}). {PERMISSIONS}")
        return Stopped(
            f"{self.endpoint.graphql} answers HTTP {status}{f' ({said})' if said else ''}. "
            "Check --api-url: for GitHub Enterprise Server it is https://HOST/api/v3."
        )

    def _said(self, body: Json) -> str:
        return self._hide(" ".join(dict.fromkeys(_messages(body))))[:600]

    def _hide(self, text: str) -> str:
        return text.replace(self._token.secret, "***")


def _body(response: httpx.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _claims_json(response: httpx.Response) -> bool:
    return not response.content or "json" in response.headers.get("content-type", "")


def _errors(body: Json) -> list[Json]:
    errors = body.get("errors")
    listed = errors if isinstance(errors, list) else []
    return [e | {"message": str(e.get("message", ""))} for e in listed if isinstance(e, dict)]


def _messages(body: Json) -> list[str]:
    return [str(entry["message"]) for entry in (body, *_errors(body)) if entry.get("message")]


def _number(response: httpx.Response, header: str) -> int | None:
    value = response.headers.get(header, "")
    return int(value) if re.fullmatch("[0-9]{1,12}", value) else None


def _reset_if_spent(response: httpx.Response) -> int | None:
    return _number(response, "x-ratelimit-reset") if _number(response, "x-ratelimit-remaining") == 0 else None


def _is_limited(response: httpx.Response, body: Json) -> bool:
    """GitHub says so with 429, 403 or even 200, and sometimes only in the words of a message."""
    status = response.status_code
    if status not in (200, 403):
        return status == 429
    if any(error.get("type") in ("RATE_LIMITED", "RATE_LIMIT") for error in _errors(body)):
        return True
    if any(map(_LIMITED.search, _messages(body))):
        return True
    if status == 200 and (body.get("data") or not _messages(body)):
        return False
    return "retry-after" in response.headers or _number(response, "x-ratelimit-remaining") == 0
