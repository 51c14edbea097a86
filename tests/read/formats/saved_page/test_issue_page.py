import pytest
from fixtures.pages import markup as m

from pullbook.model.items import Event, Label, Milestone, Ref


def node(name, number=1, **fields):
    return {"__typename": name, "databaseId": number, "createdAt": m.WHEN, "actor": {"login": "bo"}} | fields


def drawn_comment(number, at=m.WHEN):
    anchor = f"issuecomment-{number}"
    return (
        f'<div class="react-issue-comment"><div id="{anchor}"><a data-testid="avatar-link" href="/cy">cy</a>'
        f'{m.date(anchor, at)}</div><div class="markdown-body"><p>Drawn</p></div></div>'
    )


def test_reads_an_issue_from_its_embedded_data():
    item = m.item_of(
        m.issue_page(
            [node("ClosedEvent", stateReason="NOT_PLANNED")],
            state="CLOSED",
            labels={"edges": [{"node": {"name": "hot", "color": "FF0800", "description": None}}]},
            assignedActors={"nodes": [{"__typename": "Bot", "login": "kilnbot"}]},
            milestone={"title": "Spring", "closed": False, "url": "https://github.com/acme/kiln/milestone/3"},
            reactionGroups=[{"content": "HEART", "reactors": {"totalCount": 2}}, {"content": "EYES"}],
        )
    )
    assert (item.type, item.title, item.body, item.author) == ("issue", "Cracks", "It *cracks*.", "ada")
    assert (item.state, item.closed_at, item.timeline[1].note) == ("closed", m.WHEN, "not_planned")
    assert (item.labels, item.assignees) == ([Label("hot", "ff0800")], ["kilnbot[bot]"])
    assert (item.milestone, item.reactions) == (Milestone(3, "Spring", state="open"), {"heart": 2})
    assert (item.repo_id, item.private, item.captured_at) == (5, True, "2025-06-15T15:06:40Z")
    assert item.timeline[0] == Event("opened", "issue-70", "ada", "2025-03-01T09:00:00Z")
    assert (item.holds, item.gaps) == (["milestone", "comments", "events"], [])


SOURCE = {"url": "https://github.com/acme/clay/pull/9", "pullTitleHTML": "Dry <code>it</code> &amp; go"}
COMMIT = {"oid": m.OLD, "message": "See #7", "repository": {"name": "fork", "owner": {"login": "bo"}}}


@pytest.mark.parametrize(
    ("given", "kind", "details"),
    [
        (node("LabeledEvent", label={"nameHTML": "hot"}), "labeled", {"label": "hot"}),
        (node("AssignedEvent", assignee=None), "assigned", {"subject": "ghost"}),
        (node("RenamedTitleEvent", previousTitle="A", currentTitle="B"), "renamed", {"old": "A", "new": "B"}),
        (node("MilestonedEvent", milestoneTitle="Spring"), "milestoned", {"milestone": "Spring"}),
        (
            node("ReferencedEvent", commit=COMMIT),
            "referenced",
            {"sha": m.OLD, "repo": "bo/fork", "message": "See #7"},
        ),
        (
            node("CrossReferencedEvent", innerSource=SOURCE),
            "cross-referenced",
            {"ref": Ref("acme/clay", 9, "pull", "Dry `it` & go")},
        ),
        (node("AddedToProjectV2Event", project={"title": "Plan"}), "added_to_project_v2", {"note": "Plan"}),
        (node("Novelty"), "unknown", {"note": "Novelty"}),
    ],
)
def test_reads_embedded_events(given, kind, details):
    assert m.item_of(m.issue_page([given])).timeline[1] == Event(kind, "event-1", "bo", m.WHEN, **details)


def test_reads_embedded_comments():
    comment = node("IssueComment", author=None, body="Hi", isHidden=True, lastEditedAt=m.WHEN)
    assert m.item_of(m.issue_page([comment])).timeline[1] == Event(
        "commented", "issuecomment-1", "ghost", m.WHEN, body="Hi", edited=True, minimized=True
    )


ENDS = {
    "frontTimelineItems": {"totalCount": 4, "edges": [{"node": node("IssueComment", body="Source")}]},
    "backTimelineItems": {"edges": [{"node": node("PinnedEvent", 9, createdAt="2025-04-01T00:00:00Z")}]},
}


def test_names_the_folded_middle_of_a_long_issue():
    item = m.item_of(m.issue_page(**ENDS))
    assert [event.anchor for event in item.timeline] == ["issue-70", "issuecomment-1", "event-9"]
    assert m.gaps_of(item)["comments"] == "GitHub had folded 2 timeline items when the page was saved"


def test_adds_what_the_browser_had_loaded_of_the_middle():
    drawn = drawn_comment(1) + drawn_comment(2) + m.row("reopened this", "event-3")
    item = m.item_of(m.issue_page(drawn=drawn, **ENDS))
    assert [event.body or event.kind for event in item.timeline] == [
        "opened",
        "Source",
        "Drawn",
        "reopened",
        "pinned",
    ]
    assert item.gaps == []


def test_reads_what_is_drawn_when_the_data_is_another_issues():
    description = (
        '<span data-testid="header-state">Closed as not planned</span><div data-testid="issue-body">'
        f'<a data-testid="issue-body-header-author" href="/bo">bo</a>{m.date("issue-71")}'
        '<div class="markdown-body"><p>Mine</p></div></div>'
    )
    item = m.item_of(m.issue_page(number=8, drawn=description + drawn_comment(2)))
    assert (item.number, item.author, item.body, item.state) == (7, "bo", "Mine", "closed")
    assert [event.anchor for event in item.timeline] == ["issue-71", "issuecomment-2"]
    assert "labels" in m.gaps_of(item)


def test_reads_an_issue_in_the_older_markup():
    top = '<div id="partial-discussion-header"><span class="State">Closed</span></div>'
    linked = m.section("Development", '<a href="/acme/kiln/pull/9">Mend</a>')
    item = m.item_of(m.page(m.row("closed this as completed"), title=m.ISSUE_TITLE, top=top, sidebar=linked))
    assert (item.type, item.state, item.closed_at, item.closes) == ("issue", "closed", m.WHEN, None)
    assert item.holds == ["comments", "events"]


def test_reads_the_issue_type_and_associations():
    badge = '<div data-testid="issue-body"><span data-testid="comment-author-association">Owner</span></div>'
    comment = node("IssueComment", body="Same here", authorAssociation="NONE")
    item = m.item_of(m.issue_page([comment], drawn=badge, issueType={"name": "Bug"}))
    assert (item.issue_type, item.association, item.timeline[1].association) == ("Bug", "OWNER", "NONE")
