import socket

import httpx
import pytest
from fetch.fake_github import DROP, TOKEN, Answer, FakeGitHub, graphql_error

ALWAYS = 10**6
SECONDARY = {"message": "You have exceeded a secondary rate limit."}


@pytest.fixture(autouse=True)
def pulls(repo):
    return [repo.pull(number) for number in range(1, 31)]


def batch_sizes(github):
    return [len(request.variables["ids"]) for request in github.asked("Items")]


@pytest.mark.parametrize("quota", [10, 13])  # spent exactly, and too little left for the next query
def test_waits_for_the_quota_to_reset(github, fetch, dumps, quota):
    github.quota = quota
    assert "waiting 3,601 s" in fetch()
    assert set(github.waits) == {3_601} and len(dumps.numbers()) == 30


def test_sends_nothing_while_it_knows_the_quota_is_spent(github, fetch):
    github.quota = 1
    github.fail(None, Answer(401), skip=1)
    fetch(status=1)
    assert (github.waits, len(github.requests)) == ([3_601], 2)


@pytest.mark.parametrize(
    ("answer", "waits"),
    [
        (Answer(403, SECONDARY, {"retry-after": 17}), [17, 17, 17]),
        (Answer(429, headers={"retry-after": 5}), [5, 5, 5]),
        (Answer(429), [60, 120, 240]),
        (Answer(403, SECONDARY), [60, 120, 240]),
        (Answer(200, {"errors": [SECONDARY]}), [60, 120, 240]),
        (graphql_error("RATE_LIMIT", "Slow down.", {"x-ratelimit-remaining": 3}), [60, 120, 240]),
        (DROP, [1, 2, 4]),
        (Answer(503), [1, 2, 4]),
        (Answer(200, b'{"data": {"no', {"content-type": "application/json"}), [1, 2, 4]),
        (Answer(200, b'{"data": {"no', {"content-length": 500}), [1, 2, 4]),
    ],
)
def test_waits_as_github_asks_and_tries_again(github, fetch, dumps, answer, waits):
    github.fail("Items", answer, times=3)
    fetch()
    assert (github.waits, len(dumps.numbers())) == (waits, 30)


@pytest.mark.parametrize(
    ("answer", "waited", "message"),
    [
        (Answer(403, SECONDARY), 3_780, "still holds after 6 waits"),
        (Answer(429, headers={"retry-after": 90_000}), 0, "rate limit is reached until 2026-03-02T01:00:00Z"),
        (DROP, 63, "Cannot reach"),
    ],
)
def test_waits_are_bounded_and_progress_is_kept(github, fetch, dumps, answer, waited, message):
    github.fail("Items", answer, times=ALWAYS, skip=1)
    said = fetch(status=1)
    assert message in said and "run the same command again" in said
    assert (sum(github.waits), len(dumps.numbers())) == (waited, 25)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(502, b"<h1>Bad gateway</h1>"),
        Answer(504),
        graphql_error("RESOURCE_LIMITS_EXCEEDED", "Too much."),
        graphql_error(None, "Something went wrong. This may be the result of a timeout."),
    ],
)
def test_halves_the_page_after_a_timeout(github, fetch, dumps, answer):
    github.fail("Items", answer, times=ALWAYS, when=lambda request: len(request.variables["ids"]) > 6)
    fetch()
    assert (batch_sizes(github), len(dumps.numbers())) == ([25, 12, 6, 6, 6, 6, 6], 30)


def test_halves_the_page_when_no_answer_comes(github, fetch, dumps, monkeypatch):
    send = httpx.Client.request

    def slow(client, method, url, json):
        if len(json["variables"].get("ids", ())) > 12:
            raise httpx.ReadTimeout("timed out")
        return send(client, method, url, json=json)

    monkeypatch.setattr(httpx.Client, "request", slow)
    fetch()
    assert (batch_sizes(github), len(dumps.numbers())) == ([12, 12, 6], 30)


def test_smaller_pages_give_the_same_files(github, repo, pulls, fetch):
    del repo.node["pullRequests"][1:]
    for number in range(70):
        repo.comment(pulls[0], f"comment {number}")
    fetch()
    github.fail("Items", Answer(502), times=2)
    github.fail("More", Answer(502), times=2)
    github.fail("Listing", Answer(502))
    github.fail("Repository", Answer(502))
    said = fetch("--full")
    assert [request.variables["size"] for request in github.asked("More")] == [100, 50, 25, 25]
    assert "no changes" in said


def test_one_item_that_always_times_out_costs_only_itself(github, pulls, fetch, dumps):
    github.fail(
        "Items", Answer(502), times=ALWAYS, when=lambda request: pulls[9]["id"] in request.variables["ids"]
    )
    assert "acme/widgets#10 was not fetched: GitHub gave up even on a small request" in fetch()
    assert (len(dumps.numbers()), dumps.repository().failed) == (29, [10])


def test_gives_up_when_every_item_times_out(github, fetch, dumps):
    github.fail("Items", Answer(502), times=ALWAYS)
    assert "failed on 5 items in a row" in fetch(status=1)
    assert len(github.asked("Items")) < 50
    github.recover()
    fetch()
    assert (len(dumps.numbers()), dumps.repository().failed) == (30, [])


def test_a_list_cut_by_a_failure_is_a_gap_and_never_replaces_a_whole_one(github, repo, pulls, fetch, dumps):
    for number in range(101):
        repo.thread(pulls[0], f"thread {number}")
    github.fail("More", Answer(502), times=7)
    fetch()
    assert (len(dumps.item(1).timeline), dumps.item(1).gaps[0].key) == (9, "review_comments")
    fetch()
    github.fail("More", Answer(502), times=7)
    fetch("--full")
    assert (len(dumps.item(1).timeline), dumps.item(1).gaps, dumps.repository().failed) == (101, [], [1])


def test_reactions_that_fail_are_a_gap_until_the_next_run(github, fetch, dumps):
    github.fail("Reactions", Answer(502), times=5)
    fetch()
    assert [gap.key for gap in dumps.item(20).gaps] == ["reactions"]
    fetch()
    assert dumps.item(20).gaps == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(401, {"message": "Bad credentials"}), "does not accept the token from GH_TOKEN"),
        (Answer(403, {"message": f"{TOKEN} needs single sign-on"}), "refuses access (HTTP 403)"),
        (Answer(400, {"message": f"{TOKEN} is odd"}), "*** is odd"),
        (Answer(451, {"message": "Taken down", "block": {"reason": "dmca"}}), "blocked access to it"),
        (Answer(403, {"message": "Taken down", "block": {"reason": "tos"}}), "blocked access to it"),
        (Answer(404), "Check --api-url"),
        (Answer(200, b"<h1>Sign in to this network</h1>"), "Check --api-url"),
        (Answer(502), "fails even on a small request"),
        (graphql_error("INSUFFICIENT_SCOPES", "It needs ['repo']."), "lacks a scope. GitHub says: It needs"),
        (graphql_error(None, "No such field."), "GitHub rejected the query: No such field."),
    ],
)
def test_a_refusal_gets_a_clear_message(github, fetch, answer, message):
    github.fail("Repository", answer, times=ALWAYS)
    assert message in fetch(status=1)


def test_a_scope_that_cannot_be_done_without_is_an_error(github, fetch):
    github.fail("Items", graphql_error("INSUFFICIENT_SCOPES", "It needs ['repo']."), times=ALWAYS)
    assert "lacks a scope" in fetch(status=1)
    assert len(github.asked("Items")) == 3


def test_follows_a_redirect_on_the_same_host(github, fetch, dumps):
    github.fail("Items", Answer(307, headers={"location": "/api/graphql"}))
    fetch()
    assert len(dumps.numbers()) == 30 and github.asked("Items")[1].path == "/api/graphql"


def test_never_follows_a_redirect_to_another_host(github, fetch):
    other = FakeGitHub(github.schema)
    github.fail("Repository", Answer(307, headers={"location": f"{other.url}/graphql"}))
    said = fetch(status=1)
    other.close()
    assert "the token is not sent to another host" in said and other.requests == []


def test_says_so_when_nothing_answers(fetch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "Cannot reach" in fetch(api_url=f"http://127.0.0.1:{reserved.getsockname()[1]}", status=1)
