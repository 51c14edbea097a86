import json
from pathlib import Path

import pytest
from fetch.fake_repository import EARLIER, reactions, user, with_a_whole_story
from fetch.fake_schema import Refusal

from pullbook.model.items import SECTIONS, Gap, Ref

FORBIDDEN = Refusal("FORBIDDEN", "Resource not accessible by integration")


def of_kind(item, kind):
    return [event for event in item.timeline if event.kind == kind]


def gaps(item):
    return {gap.key: gap.reason for gap in item.gaps}


def test_saves_all_that_a_pull_request_holds(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    said = fetch()
    pull = dumps.item(2)
    assert (pull.repo, pull.type, pull.state, pull.merged_by) == (
        "acme/widgets",
        "pull",
        "merged",
        "maintainer",
    )
    assert (pull.format.name, pull.captured_at, pull.head) == ("pullbook fetch", github.now, "author:topic-2")
    assert (pull.requested, pull.assignees, pull.reactions) == (["acme/core"], ["author"], {"rocket": 1})
    assert pull.closes == [Ref("acme/widgets", 1, "issue", "Crash on empty input")]
    assert [file.path for file in pull.files] == ["src/app.py"]
    assert (pull.labels[0].name, pull.milestone.title) == ("bug", "1.0")
    assert (set(pull.holds), pull.gaps) == ({*SECTIONS, "milestone"}, [])
    comments = [(event.actor, event.reactions) for event in of_kind(pull, "commented")]
    assert comments == [("coverage[bot]", None), ("ghost", {"+1": 2})]
    (thread,) = of_kind(pull, "review_thread")
    assert (thread.resolved, thread.path, thread.line) == (True, "src/app.py", 2)
    assert thread.review == of_kind(pull, "reviewed")[0].anchor
    assert [(c.body, c.reactions) for c in thread.comments] == [
        ("Is this needed?", None),
        ("Yes.", {"heart": 1}),
    ]
    assert of_kind(pull, "committed")[0].message == "Accept empty input"
    assert of_kind(pull, "head_ref_force_pushed")[0].before == "c" * 40
    assert of_kind(dumps.item(1), "closed")[0].ref.number == 2
    assert "Fetching pull requests of acme/widgets" in said
    assert "3 new" in said and "holds 1 pull request and 2 issues" in said


def test_events_keep_githubs_anchors(repo, fetch, dumps):
    pull = with_a_whole_story(repo)
    fetch()
    served = [entry["url"]().partition("#")[2] for entry in pull["timelineItems"] if "url" in entry]
    assert [event.anchor for event in dumps.item(2).timeline if event.anchor] == served


def test_saves_labels_and_milestones_with_githubs_totals(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    repo.node["labels"] += [{"name": f"area {n}", "color": "ffffff"} for n in range(120)]
    for number in range(2, 111):
        repo.milestone(number, f"0.{number}")
    fetch()
    saved = dumps.repository()
    assert (saved.name, saved.private, saved.default_branch) == ("acme/widgets", False, "main")
    assert (saved.synced_at, len(saved.labels), len(saved.milestones)) == (github.now, 121, 110)
    first = saved.milestones[0]
    assert (first.title, first.due_on, first.open_count, first.closed_count) == ("1.0", "2026-02-01", 1, 2)


def test_pages_every_nested_list_to_its_end(repo, fetch, dumps):
    many = range(105)
    issues = [repo.issue(n + 2) for n in many]
    pull = repo.pull(
        1,
        labels=[{"name": f"label {n}", "color": "ffffff"} for n in many],
        assignees=[user(f"user-{n}") for n in many],
        reviewRequests=[{"requestedReviewer": user(f"user-{n}")} for n in many],
        closingIssuesReferences=issues,
        files=[{"path": f"{n}.py", "additions": 1, "deletions": 0, "changeType": "ADDED"} for n in many],
    )
    for n in many:
        repo.comment(pull, f"comment {n}")
        repo.comment(issues[0], f"comment {n}")
        repo.commit(pull, f"commit {n}")
    for n in range(115):
        thread = repo.thread(pull, f"thread {n}")
    for n in range(130):
        repo.reply(pull, thread, f"reply {n}", reactionGroups=reactions(EYES=n))
    on_commit = [repo.text("CommitComment", pull, "commitcomment-", f"on commit {n}", {}) for n in many]
    repo.event(pull, "PullRequestCommitCommentThread", commit={"oid": "d" * 40}, comments=on_commit)
    fetch()
    item = dumps.item(1)
    assert {len(each) for each in (item.labels, item.assignees, item.requested, item.closes, item.files)} == {
        105
    }
    assert [event.body for event in of_kind(item, "commented")] == [f"comment {n}" for n in many]
    assert len(of_kind(item, "committed")) == len(of_kind(dumps.item(2), "commented")) == 105
    assert [event.sha for event in of_kind(item, "commit-commented")] == ["d" * 40] * 105
    threads = of_kind(item, "review_thread")
    assert sorted(len(thread.comments) for thread in threads) == [1] * 114 + [131]
    assert threads[-1].comments[-1].reactions == {"eyes": 129}
    assert item.gaps == []


def test_records_githubs_own_caps_as_gaps(repo, fetch, dumps):
    file = {"path": "a.py", "additions": 1, "deletions": 0, "changeType": "ADDED"}
    pull = repo.pull(1, files=[file] * 3, changedFiles=3_400)
    repo.commit(pull, "The only one listed")
    pull["commits"] *= 300
    fetch()
    item = dumps.item(1)
    assert gaps(item) == {
        "commits": "GitHub's API lists only 1 of the 300",
        "files": "GitHub's API lists only 3 of the 3,400",
    }
    assert not {"commits", "files"} & set(item.holds)


def test_every_kind_of_event_in_the_schema_is_kept(github, repo, fetch, dumps):
    pull, other = repo.pull(1), repo.issue(2)
    types = [
        t.name for t in github.schema.type_map["PullRequestTimelineItems"].types if t.name.endswith("Event")
    ]
    texts = "oldBase newBase previousRefName currentRefName headRefName mergeRefName milestoneTitle"
    details = dict.fromkeys([*texts.split(), "previousTitle", "currentTitle"], "x")
    details |= {"source": other, "subject": other, "willCloseTarget": False, "commitRepository": repo.node}
    details |= {
        "deployment": {},
        "label": {"name": "x", "color": "ffffff"},
        "previousReviewState": "APPROVED",
    }
    for type in types:
        repo.event(pull, type, **details)
    fetch()
    timeline = dumps.item(1).timeline
    assert len({event.kind for event in timeline}) == len(types) == 74
    # The token has no scope for projects.
    bare = {event.kind for event in timeline if not (event.actor and event.at)}
    assert {kind for kind in bare if "project" not in kind} == {
        "converted_from_draft",
        "converted_note_to_issue",
    }


def test_an_older_server_is_asked_only_for_what_its_schema_has(github, repo, fetch, dumps, monkeypatch):
    for name in ("PullRequestTimelineItems", "IssueTimelineItems"):
        union = github.schema.type_map[name]
        monkeypatch.setattr(union, "types", [t for t in union.types if t.name != "SubIssueAddedEvent"])
    closed = github.schema.type_map["ClosedEvent"]
    monkeypatch.setattr(closed, "fields", {k: v for k, v in closed.fields.items() if k != "stateReason"})
    with_a_whole_story(repo)
    fetch()
    assert not any("SubIssueAddedEvent" in request.query for request in github.requests)
    assert of_kind(dumps.item(1), "closed")[0].note is None


def test_never_stores_a_pending_review(repo, fetch, dumps):
    pull = repo.pull(1)
    repo.review(pull, "PENDING", "unsent summary")
    repo.reply(pull, repo.thread(pull, path="unsent.py"), "unsent thread", state="PENDING")
    repo.reply(pull, repo.thread(pull, "sent"), "unsent reply", state="PENDING")
    fetch()
    assert b"unsent" not in dumps.path(1).read_bytes()
    assert [[c.body for c in event.comments] for event in dumps.item(1).timeline] == [["sent"]]


@pytest.mark.parametrize("is_private", [False, True])
def test_only_a_private_item_keeps_references_from_private_repositories(github, fetch, dumps, is_private):
    repo, hidden = (
        github.add_repository(isPrivate=is_private),
        github.add_repository("acme/secret", isPrivate=True),
    )
    plan = hidden.pull(9, title="secret plan")
    pull = repo.pull(1, closingIssuesReferences=[hidden.issue(8)])
    repo.event(pull, "CrossReferencedEvent", source=plan, willCloseTarget=False)
    commit = {"oid": "e" * 40, "messageHeadline": "secret commit"}
    repo.event(pull, "ReferencedEvent", commit=commit, commitRepository=hidden.node)
    repo.event(pull, "ClosedEvent", closer=plan)
    fetch()
    assert (b"secret" in dumps.path(1).read_bytes()) == is_private
    assert len(dumps.item(1).timeline) == (3 if is_private else 1)


def test_goes_on_without_team_names_when_the_token_lacks_the_scope(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    github.scopes.clear()
    said = fetch()
    assert said.count("Going on without the names of teams") == 1 and "read:org" in said
    assert dumps.numbers() == [1, 2, 3]


def test_gives_up_what_needs_the_missing_scope_and_not_what_the_token_has(github, repo, fetch, dumps):
    repo.event(with_a_whole_story(repo), "AddedToMergeQueueEvent")
    github.scope_of_type["AddedToMergeQueueEvent"] = "read:project"
    said = fetch()
    assert "Going on without the actor and time of rare kinds" in said and "names of teams" not in said
    assert dumps.item(2).requested == ["acme/core"]
    assert len(of_kind(dumps.item(2), "added_to_merge_queue")) == 1


@pytest.mark.parametrize("scope", ["read:org", "read:project"])
def test_gives_up_every_optional_part_if_need_be(github, repo, fetch, dumps, scope):
    with_a_whole_story(repo)
    github.scopes.clear()
    github.scope_of_type["AddedToMergeQueueEvent"] = scope
    assert fetch().count("Going on without") == 2
    assert dumps.numbers() == [1, 2, 3]


def test_bots_are_among_the_assignees(repo, fetch, dumps):
    people = [user(f"user-{n}") for n in range(100)]
    repo.pull(1, assignees=[user("ana"), user("helper", "Bot")])
    repo.issue(2, assignees=[*people, user("helper", "Bot")])
    fetch()
    assert dumps.item(1).assignees == ["ana", "helper[bot]"]
    assert dumps.item(2).assignees[99:] == ["user-99", "helper[bot]"]
    assert "assignees" in json.loads(dumps.path(1).read_bytes())["data"]  # as version 1 has it


def test_a_server_without_assigned_actors_is_asked_for_assignees(github, repo, fetch, dumps, monkeypatch):
    for name in ("Assignable", "Issue", "PullRequest"):
        monkeypatch.delitem(github.schema.type_map[name].fields, "assignedActors")
    repo.pull(1, assignees=[user("ana")])
    fetch()
    assert not any("assignedActors" in request.query for request in github.requests)
    assert dumps.item(1).assignees == ["ana"]


@pytest.mark.parametrize("comments_before", [0, 100])
@pytest.mark.parametrize(
    ("type", "field", "kind"),
    [
        ("DeployedEvent", "deployment", "deployed"),
        ("ConnectedEvent", "subject", "connected"),
        ("DisconnectedEvent", "source", "disconnected"),
    ],
)
def test_an_event_is_kept_without_its_forbidden_detail(
    repo, fetch, dumps, type, field, kind, comments_before
):
    pull, issue = repo.pull(1), repo.issue(2)
    for _ in range(comments_before):
        repo.comment(pull, "Earlier")
    details = {"deployment": {"environment": "staging"}, "source": pull, "subject": issue}
    repo.event(pull, type, **details | {field: FORBIDDEN}, actor=user("ana"))
    repo.event(pull, type, **details, actor=user("ben"))
    fetch()
    item = dumps.item(1)
    bare, whole = item.timeline[comments_before:]
    assert (bare.kind, bare.actor, bare.at, bare.note, bare.ref) == (kind, "ana", EARLIER, None, None)
    assert whole.actor == "ben" and (whole.note == "staging" or whole.ref.number == 2)
    assert "events" in item.holds and item.gaps == []


def test_a_reference_from_where_the_token_cannot_look_is_a_gap(repo, fetch, dumps):
    repo.event(repo.pull(1), "CrossReferencedEvent", source=FORBIDDEN, willCloseTarget=False)
    fetch()
    assert (dumps.item(1).timeline, list(gaps(dumps.item(1)))) == ([], ["events"])


def test_a_forbidden_field_becomes_a_gap_and_is_not_asked_for_again(github, repo, fetch, dumps):
    team = {"requestedReviewer": Refusal("FORBIDDEN", "Not for this token.")}
    repo.event(repo.pull(1, reviewRequests=[team]), "ReviewRequestedEvent", **team)
    assert "1 incomplete" in fetch()
    remedy = "run `pullbook fetch --full` with a token that may read it"
    assert dumps.item(1).gaps == [Gap("reviewers", "GitHub does not let the token read it", remedy)]
    github.next_day()
    fetch()
    assert github.fetched_numbers() == []


def test_a_field_that_failed_for_a_while_is_mended_by_the_next_run(github, repo, fetch, dumps):
    pull = repo.pull(1)
    repo.pull(2)
    pull["files"] = Refusal("SERVICE_UNAVAILABLE", "The diff is not ready.")
    fetch()
    assert "SERVICE_UNAVAILABLE" in gaps(dumps.item(1))["files"]
    assert dumps.item(2).gaps == []
    pull["files"] = []
    github.next_day()
    fetch()
    assert (github.fetched_numbers(), dumps.item(1).gaps) == ([1], [])


def test_an_item_that_fails_whole_is_listed_and_tried_again(github, repo, fetch, dumps):
    pull = repo.pull(1, isDraft=Refusal("SERVICE_UNAVAILABLE", "Cannot tell."))
    repo.pull(2)
    assert "acme/widgets#1 was not fetched: GitHub answered with the error SERVICE_UNAVAILABLE." in fetch()
    assert (dumps.numbers(), dumps.repository().failed) == ([2], [1])
    pull["isDraft"] = False
    github.next_day()
    fetch()
    assert (dumps.numbers(), dumps.repository().failed) == ([1, 2], [])


@pytest.mark.parametrize(
    ("name", "folder"), [("Acme/.GitHub", "acme/~.github"), ("con/aux.js", "~con/~aux.js"), ("a/b.", "a/b.~")]
)
def test_awkward_names_get_folders_that_work_everywhere(github, fetch, name, folder):
    github.add_repository(name).pull(1)
    fetch(names=[name.upper()])
    assert Path("dumps", folder, "pulls/1.json").is_file()


@pytest.mark.parametrize("is_app_token", [False, True])
def test_a_review_asked_of_a_team_without_a_name_is_saved(github, repo, fetch, dumps, is_app_token):
    github.is_app_token = is_app_token
    team = {"requestedReviewer": {"__typename": "EnterpriseTeam", "combinedSlug": "corp/ent:core"}}
    repo.event(repo.pull(1, reviewRequests=[team]), "ReviewRequestedEvent", **team)
    fetch()
    saved = json.loads(dumps.path(1).read_bytes())["data"]
    entries = saved["reviewRequests"]["nodes"] + saved["timelineItems"]["nodes"]
    expected = None if is_app_token else {"__typename": "EnterpriseTeam"}
    assert [entry["requestedReviewer"] for entry in entries] == [expected, expected]
