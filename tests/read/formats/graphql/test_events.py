import pytest
from fixtures.pages import markup as m

from pullbook.model import formats
from pullbook.model.items import Event, Ref
from pullbook.read.formats.graphql.items import read_item

OWN = {"url": "https://github.com/Acme/Kiln/issues/7", "title": "Cracks"}
OTHER = {"url": "https://github.com/acme/clay/pull/9", "title": "Dry it"}
OTHER_REF = Ref("acme/clay", 9, "pull", "Dry it")
CLAY = {"nameWithOwner": "acme/clay"}


def from_a_reply(node):
    issue = {"url": "https://github.com/acme/kiln/issues/7", "timelineItems": {"nodes": [node]}}
    return read_item(issue, formats.GRAPHQL).timeline


def from_a_saved_page(node):
    return m.item_of(m.issue_page([node])).timeline[1:]


@pytest.fixture(params=[from_a_reply, from_a_saved_page])
def events_of(request):
    return request.param


def node(type_name, **fields):
    return {"__typename": type_name, "databaseId": 1, "createdAt": m.WHEN, "actor": {"login": "bo"}} | fields


CASES = {
    "the repository of a transfer": (
        node("TransferredEvent", fromRepository=CLAY),
        {"kind": "transferred", "note": "acme/clay"},
    ),
    "a close as a duplicate": (
        node("ClosedEvent", stateReason="DUPLICATE", duplicateOf=OTHER),
        {"kind": "closed", "note": "duplicate", "ref": OTHER_REF},
    ),
    "a close by a commit": (node("ClosedEvent", closer={"oid": m.OLD}), {"kind": "closed", "sha": m.OLD}),
    "the former type": (
        node("IssueTypeChangedEvent", prevIssueType={"name": "Bug"}, issueType={"name": "Task"}),
        {"kind": "issue_type_changed", "old": "Bug", "note": "Task"},
    ),
    "a field": (
        node("IssueFieldAddedEvent", issueField={"name": "Heat"}),
        {"kind": "issue_field_added", "note": "Heat"},
    ),
    "a project": (
        node("AddedToProjectV2Event", project={"title": "Plan"}),
        {"kind": "added_to_project_v2", "note": "Plan"},
    ),
    "the former status": (
        node(
            "ProjectV2ItemStatusChangedEvent", previousStatus="Wet", status="Dry", project={"title": "Plan"}
        ),
        {"kind": "project_v2_item_status_changed", "old": "Wet", "note": "Dry"},
    ),
    "a deleted assignee": (node("AssignedEvent", assignee=None), {"kind": "assigned", "subject": "ghost"}),
    "an assignee in the older field": (
        node("AssignedEvent", user={"login": "cy"}),
        {"kind": "assigned", "subject": "cy"},
    ),
    "a hidden team": (
        node("ReviewRequestedEvent", requestedReviewer=None),
        {"kind": "review_requested", "subject": "unnamed/team"},
    ),
    "a referring commit": (
        node("ReferencedEvent", commit={"oid": m.OLD, "message": "See #7", "repository": CLAY}),
        {"kind": "referenced", "sha": m.OLD, "message": "See #7", "repo": "acme/clay"},
    ),
    "a link from this item": (
        node("ConnectedEvent", source=OWN, subject=OTHER),
        {"kind": "connected", "ref": OTHER_REF},
    ),
    "a link to this item": (
        node("ConnectedEvent", source=OTHER, subject=OWN),
        {"kind": "connected", "ref": OTHER_REF},
    ),
    "a mention with neither URL nor createdAt": (
        node(
            "CrossReferencedEvent",
            createdAt=None,
            referencedAt=m.WHEN,
            source={"__typename": "PullRequest", "number": 9, "title": "Dry it", "repository": CLAY},
        ),
        {"kind": "cross-referenced", "ref": OTHER_REF},
    ),
    "a type that is no event": (node("Novelty"), {"kind": "unknown", "note": "Novelty"}),
    "details of the wrong type": (
        node("LabeledEvent", label="hot", stateReason=3, milestoneTitle=[], closer=1),
        {"kind": "labeled"},
    ),
}


@pytest.mark.parametrize(("given", "details"), CASES.values(), ids=CASES)
def test_replies_and_saved_pages_give_the_same_event(events_of, given, details):
    assert events_of(given) == [Event(anchor="event-1", actor="bo", at=m.WHEN, **details)]


def test_names_a_blocked_user_under_the_api_name_and_the_page_alias():
    (replied,) = from_a_reply(node("UserBlockedEvent", subject={"login": "cy"}))
    (saved,) = from_a_saved_page(node("UserBlockedEvent", blockedUser={"login": "cy"}))
    assert replied.subject == saved.subject == "cy"


def test_a_mention_takes_no_anchor_from_its_url(events_of):
    mention = node("CrossReferencedEvent", databaseId=None, url=f"{OWN['url']}#event-5", source=OTHER)
    assert events_of(mention)[0].anchor is None
