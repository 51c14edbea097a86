"""References from private repositories, in each format that can mark them."""

import json
from pathlib import Path

import pytest
from dumps import REPO, at, build, event, issue, load, load_one, pull, rest_pull, run, tree
from fixtures.pages import markup as m
from read.samples import API, URL

PLANS = "acme/plugh"
TITLE = "Buy xyzzy"
SHA = "abc1234".ljust(40, "0")
OTHER_URL = f"https://github.com/{PLANS}/issues/3"


def rest_issue(**repository):
    return {"html_url": OTHER_URL, "title": TITLE, "repository": {"full_name": PLANS} | repository}


def mention(**repository):
    source = {"type": "issue", "issue": rest_issue(**repository)}
    return event("cross-referenced", "ben", at(2), source=source, url=f"{API}/issues/1")


def reply(*nodes, private=False, **fields):
    node = {"url": f"{URL}/pull/1", "title": "A", "timelineItems": {"nodes": list(nodes)}} | fields
    return {"data": {"repository": {"nameWithOwner": REPO, "isPrivate": private, "pullRequest": node}}}


def node(type_name, **fields):
    return {"__typename": type_name, "createdAt": at(2), "actor": {"login": "ben"}} | fields


def saved_mention(mark):
    rows = [
        f'<div id="ref-issue-3"><div><a href="/{PLANS}/issues/3">{TITLE}</a></div>{mark}</div>',
        '<div id="ref-issue-4"><a href="/acme/clay/issues/4">Soot</a></div>',
    ]
    return m.page(m.row("This was referenced", "ref-issue-3", None, "".join(rows)))


PRIVATE = {"nameWithOwner": PLANS, "isPrivate": True}
OTHER = {"url": OTHER_URL, "number": 3, "title": TITLE, "repository": {"isPrivate": True}}
COMMIT = {"oid": SHA, "message": TITLE}
COMMIT_MENTION = event(
    "referenced", "ben", at(3), commit_id=SHA, commit_url=f"https://github.com/{PLANS}/commit/{SHA}"
)
LOCK = '<span><svg class="octicon octicon-lock"></svg> Private</span>'
DUMPS = {
    "metadata backup": [pull(1, mention(private=True))],
    "python backup": [rest_pull(1, timeline_data=[mention(private=True)])],
    "REST timeline": [rest_pull(1), [mention(private=True)]],
    "internal": [pull(1, mention(visibility="internal"))],
    "UTF-16": [json.dumps(pull(1, mention(private=True))).encode("utf-16")],
    "sub-issue": [issue(1, event("sub_issue_added", "ben", at(2), sub_issue=rest_issue(private=True)))],
    "GraphQL mention": [reply(node("CrossReferencedEvent", source=OTHER))],
    "duplicate": [reply(node("MarkedAsDuplicateEvent", canonical=OTHER))],
    "transfer": [reply(node("TransferredEvent", fromRepository=PRIVATE))],
    "commit": [reply(node("ReferencedEvent", commit=COMMIT, commitRepository=PRIVATE))],
    "nameless commit": [reply(node("ReferencedEvent", commit=COMMIT, commitRepository={"isPrivate": True}))],
    "closing commit": [reply(node("ClosedEvent", closer=COMMIT | {"repository": PRIVATE}))],
    "gh": [{"url": f"{URL}/pull/1", "title": "A", "closingIssuesReferences": [OTHER]}],
    "Perceval": [
        {
            "backend_name": "GitHubQL",
            "origin": URL,
            "category": "event",
            "data": {"eventType": "CrossReferencedEvent", "issue": rest_pull(1), "source": OTHER},
        }
    ],
    "migration": [
        rest_pull(1),
        [{"type": "repository", "url": f"https://github.com/{PLANS}", "private": True}],
        {
            "type": "issue_event",
            "event": "referenced",
            "url": f"{URL}/pull/1#event-5",
            "commit_id": SHA,
            "commit_repository": f"https://github.com/{PLANS}",
        },
    ],
    "only the older dump says so": [pull(1, mention(private=True)), pull(1, mention(), updated_at=at(25))],
    "only another item says so": [pull(1, mention(private=True)), pull(2, COMMIT_MENTION)],
    "a lock on a page": [saved_mention(LOCK)],
    "a label on a page": [saved_mention('<span class="Label">Private</span>')],
    "a tooltip": [saved_mention(f'<i title="Only people who can see {PLANS} will see this reference."></i>')],
    "embedded data": [saved_mention(m.data({"source": OTHER}))],
}


@pytest.mark.parametrize("dumps", DUMPS.values(), ids=DUMPS)
def test_a_reference_from_a_private_repository_is_withheld(dumps):
    records = json.dumps(load(*dumps)) + str(tree(build()))
    assert [word for word in ("plugh", "xyzzy", "abc1234") if word in records] == []


def test_neither_the_site_nor_its_index_has_it_even_from_the_cache():
    assert "xyzzy" in str(tree(build(pull(1, mention()))))
    site = str(tree(build(pull(1, mention()), pull(2, mention(private=True)))))
    assert "xyzzy" not in site
    assert "plugh" not in site


def test_a_public_reference_in_the_same_row_stays():
    assert "acme/clay" in json.dumps(load_one(saved_mention(LOCK)))


def test_a_public_repositorys_reference_stays():
    assert PLANS in json.dumps(load_one(pull(1, mention(private=False))))


def test_a_private_repository_keeps_its_references_even_where_only_another_item_says_what_it_is():
    _, record = load(reply(private=True), issue(2, mention(private=True)))
    assert PLANS in json.dumps(record)


def test_a_repository_that_has_become_public_loses_them():
    older = reply(node("CrossReferencedEvent", source=OTHER), private=True, updatedAt=at(3))
    assert PLANS not in json.dumps(load_one(older, reply(updatedAt=at(4))))


FORBIDDEN = {"type": "FORBIDDEN", "message": "The `plugh` organization restricts access"}


@pytest.mark.parametrize(
    ("dump", "kind"),
    [
        (reply() | {"errors": [FORBIDDEN]}, "(FORBIDDEN)"),
        ({"data": None, "errors": [FORBIDDEN]}, "(FORBIDDEN)"),
        ({"message": FORBIDDEN["message"], "documentation_url": "x", "status": "403"}, "(Forbidden)"),
        (f"GraphQL: {FORBIDDEN['message']}", "error message from gh"),
    ],
)
def test_an_error_is_reported_by_its_kind_alone(dump, kind):
    site = build(pull(2), dump)
    assert kind in run("export", Path("dumps")).stderr
    assert "plugh" not in str(tree(site))
