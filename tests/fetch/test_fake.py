"""The other tests mean little unless the fake refuses and charges what GitHub would."""

import httpx
import pytest
from fetch.fake_github import TOKEN


def ask(github, inside):
    return send(github, f'query Test {{ repository(owner: "acme", name: "widgets") {{ {inside} }} }}')


def send(github, query):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return httpx.post(f"{github.url}/graphql", json={"query": query}, headers=headers, trust_env=False).json()


def threads(pulls):
    inside = "reviewThreads(first: 100) { nodes { comments(first: 100) { totalCount } } }"
    return f"pullRequests(first: {pulls}) {{ nodes {{ {inside} }} }}"


@pytest.mark.parametrize(
    ("inside", "refusal"),
    [
        ("noSuchField", "Cannot query field"),
        ("issues { totalCount }", "needs `first`"),
        ("issues(first: 101) { totalCount }", "1 to 100"),
        (threads(50), "505,050 nodes"),
    ],
)
def test_refuses_what_github_would(github, repo, inside, refusal):
    assert refusal in ask(github, inside)["errors"][0]["message"]


def test_charges_each_list_once_for_each_possible_parent(github, repo):
    assert "errors" not in ask(github, threads(25))
    assert github.spent == round((1 + 25 + 25 * 100) / 100)


def test_an_introspection_may_ask_for_fields_only_twice(github):
    types = [f'{name}: __type(name: "{name}") {{ fields {{ name }} }}' for name in ("Issue", "Label", "Team")]
    assert "errors" not in send(github, f"query Test {{ {' '.join(types[:2])} }}")
    assert (
        "only be used 2 times" in send(github, f"query Test {{ {' '.join(types)} }}")["errors"][0]["message"]
    )
