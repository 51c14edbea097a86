"""A GitHub on loopback: the GraphQL API with its quota, one REST path, uploads, and faults on demand."""

import contextlib
import json
import re
import threading
import traceback
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from fetch import fake_schema
from fetch.fake_repository import FakeRepository
from fetch.fake_schema import Refusal

from pullbook.model import times

TOKEN = "test-token-that-must-not-leak"
DROP = "close the connection without an answer"
DIFF_FIELDS = ("additions", "deletions", "changedFiles", "files")


class Request(NamedTuple):
    path: str
    headers: dict
    query: str
    variables: dict
    method: str
    content: bytes

    @property
    def operation(self):
        found = re.match(r"query (\w+)", self.query)
        return found[1] if found else "GET"


class Answer(NamedTuple):
    status: int = 200
    body: dict | bytes = b""
    headers: dict = {}


def graphql_error(type, message, headers=None):
    return Answer(200, {"errors": [{"type": type, "message": message}]}, headers or {})


class FakeGitHub:
    def __init__(self, schema):
        self.schema = schema
        self.clock = times.seconds("2026-03-01T00:00:00Z")
        self.quota = 1_000  # that of an Actions token
        self.spent = self.spent_this_hour = 0
        self.reset = self.clock + 3_600
        self.scopes = {"gist", "read:org", "repo"}  # those of gh's token
        self.scope_of_type = {"Team": "read:org"}
        self.broken_timelines = set()  # the ids of items
        self.slow_diffs = set()  # the ids of pull requests whose statistics time out
        self.is_app_token = False  # like that of Actions
        self.repositories = {}
        self.nodes = {}
        self.files = {}  # path -> Answer, for REST and uploads
        self.requests = []
        self.waits = []
        self.crashes = []
        self._faults = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        assert not self.crashes, self.crashes[0]

    @property
    def now(self):
        return times.from_seconds(self.clock)

    def sleep(self, seconds):
        self.waits.append(seconds)
        self.clock += seconds

    def next_day(self):
        self.clock += times.DAY
        self.requests.clear()

    def add_repository(self, name="acme/widgets", **fields):
        return FakeRepository(self, name, **fields)

    def asked(self, operation):
        return [request for request in self.requests if request.operation == operation]

    def fetched_numbers(self):
        ids = [id for request in self.asked("Items") for id in request.variables["ids"]]
        return sorted(self.nodes[id]["number"] for id in ids)

    def fail(self, operation, answer, times=1, skip=0, when=lambda request: True):
        """`answer` may be a function of the request; if that gives None, the request is served."""
        self._faults.append({"on": operation, "answer": answer, "times": times, "skip": skip, "when": when})

    def recover(self):
        self._faults.clear()

    def answer(self, request):
        self.requests.append(request)
        for fault in self._faults:
            if fault["on"] in (None, request.operation) and fault["times"] and fault["when"](request):
                if fault["skip"]:
                    fault["skip"] -= 1
                    continue
                fault["times"] -= 1
                answer = fault["answer"](request) if callable(fault["answer"]) else fault["answer"]
                if answer:
                    return answer
        if not request.query:
            return self.files.get(request.path.removeprefix("/api/v3"), Answer(404, {"message": "Not Found"}))
        if request.path not in ("/graphql", "/api/graphql"):
            return Answer(404, {"message": "Not Found"})
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return Answer(401, {"message": "Bad credentials"})
        if not request.headers.get("user-agent"):
            return Answer(403, {"message": "A User-Agent is required."})
        try:
            body = self._execute(request)
        except Refusal as refusal:
            body = graphql_error(refusal.type, str(refusal)).body
        remaining = self.quota - self.spent_this_hour
        return Answer(200, body, {"x-ratelimit-remaining": remaining, "x-ratelimit-reset": self.reset})

    def _execute(self, request):
        document, invalid = fake_schema.parse(self.schema, request.query)
        if invalid:
            return {"errors": [{"message": error.message} for error in invalid]}
        selections = document.definitions[0].selection_set
        fields = list(
            fake_schema.selected(self.schema, self.schema.query_type, selections, 1, request.variables)
        )
        fake_schema.check_introspection(request.query)
        if errors := self._scope_errors(fields):
            return {"errors": errors}
        self._charge(fake_schema.price(fields)[0])
        ids = request.variables.get("ids") or [request.variables.get("id")]
        if "timelineItems" in request.query and self.broken_timelines.intersection(ids):
            return {"errors": [{"message": self._something_went_wrong()}]}
        if self.slow_diffs.intersection(ids) and any(each.name in DIFF_FIELDS for each in fields):
            return {"errors": [{"message": "Timeout on validation of query"}]}
        root = {
            "repository": self._repository,
            "node": lambda id: self._node(id),
            "nodes": lambda ids: [self._node(id) for id in ids],
        }
        return fake_schema.execute(self.schema, document, root, request.variables, self.is_app_token)

    def _scope_errors(self, fields):
        """One for each field. It names the scopes that the token has as well as the one that it lacks."""
        errors = []
        for field in fields:
            scope = "read:project" if "Project" in field.owner else self.scope_of_type.get(field.owner)
            if scope and scope not in self.scopes:
                message = (
                    "Your token has not been granted the required scopes to execute this query. "
                    f"The '{field.name}' field requires one of the following scopes: ['{scope}'], "
                    f"but your token has only been granted the: {sorted(self.scopes)} scopes. "
                    "Please modify your token's scopes at: https://github.com/settings/tokens."
                )
                errors.append({"type": "INSUFFICIENT_SCOPES", "message": message})
        return errors

    def _something_went_wrong(self):
        return (
            f"Something went wrong while executing your query on {self.now}. "
            f"Please include `D000:{self.spent:06X}` when reporting this issue."
        )

    def _charge(self, points):
        if self.clock >= self.reset:
            self.spent_this_hour, self.reset = 0, int(self.clock) + 3_600
        if self.spent_this_hour + points > self.quota:
            self.spent_this_hour = self.quota
            raise Refusal("RATE_LIMITED", "The hourly quota is used up.")
        self.spent += points
        self.spent_this_hour += points

    def _repository(self, owner, name, followRenames=True):
        found = self.repositories.get(f"{owner}/{name}".lower())
        return found.node if found else Refusal("NOT_FOUND", f"No repository is called {owner}/{name}.")

    def _node(self, id):
        node = self.nodes.get(id)
        if node and node["__typename"] == "PullRequest" and not node["repository"]["hasPullRequestsEnabled"]:
            node = None
        return node or Refusal("NOT_FOUND", f"No node has the id {id}.")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        github = self.server.github
        received = self.rfile.read(int(self.headers.get("content-length", 0)))
        sent = json.loads(received) if received.startswith(b"{") else {}
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            answer = github.answer(
                Request(
                    self.path,
                    headers,
                    sent.get("query", ""),
                    sent.get("variables", {}),
                    self.command,
                    received,
                )
            )
        except Exception:
            github.crashes.append(traceback.format_exc())
            answer = Answer(400)
        if answer == DROP:
            self.close_connection = True
            return
        is_json = isinstance(answer.body, dict)
        content = json.dumps(answer.body).encode() if is_json else answer.body
        self.send_response_only(answer.status)
        headers = {"date": formatdate(github.clock, usegmt=True), "content-length": len(content)}
        headers["content-type"] = "application/json" if is_json else "text/html"
        for name, value in (headers | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        self.close_connection = "content-length" in answer.headers

    do_GET = do_DELETE = do_POST

    def handle(self):
        with contextlib.suppress(ConnectionError):  # a test killed the client
            super().handle()
