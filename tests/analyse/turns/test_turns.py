from pathlib import Path

import pytest
from dumps import REPO, at, build, comment, commit, event, export, issue, pull, rest_pull, review, tree, user
from sites import broken_links, html, text

HEAD = {"ref": "change", "sha": "abc1234".ljust(40, "0")}
OUTSIDER = {"author_association": "NONE"}


def push(when):
    return event("head_ref_force_pushed", "ana", when)


def asks(login, when):
    return event("review_requested", "ana", when, requested_reviewer=user(login))


def waiting(*dumps):
    found = export(*dumps)[1]["waiting"]
    return found and (found["on"], found["who"], int(found["since"][8:10]))


CHANGES = review("ben", at(2), "CHANGES_REQUESTED")
CASES = {
    "never answered": ([], ("reviewers", [], 1)),
    "a bot is no answer": ([comment("ci[bot]", at(2))], ("reviewers", [], 1)),
    "changes requested": ([CHANGES], ("author", ["ana"], 2)),
    "sent back by a push": ([CHANGES, push(at(4))], ("reviewers", ["ben"], 4)),
    "sent back by a commit of an older date": ([CHANGES, commit("abc1234")], ("reviewers", ["ben"], 2)),
    "sent back by a request": ([CHANGES, asks("ben", at(5))], ("reviewers", ["ben"], 5)),
    "a reminder keeps the date": (
        [CHANGES, push(at(4)), comment("ana", at(9), "Ping")],
        ("reviewers", ["ben"], 4),
    ),
    "only a promise": ([CHANGES, comment("ana", at(3), "I'll fix that.")], ("author", ["ana"], 2)),
    "a promise after a comment": (
        [comment("ben", at(2)), comment("ana", at(3), "Will do")],
        ("author", ["ana"], 3),
    ),
    "approved": ([review("ben", at(3))], ("merger", ["ben"], 3)),
    "approved by one, held by another": (
        [CHANGES, review("cy", at(3)), push(at(4))],
        ("reviewers", ["ben", "cy"], 4),
    ),
    "a passer-by approves": ([review("zed", at(3), **OUTSIDER)], ("reviewers", [], 1)),
    "a passer-by whom the author asked": (
        [asks("zed", at(2)), review("zed", at(3), **OUTSIDER)],
        ("reviewers", [], 1),
    ),
    "a passer-by whom a maintainer called in": (
        [comment("ben", at(2), "cc @zed"), review("zed", at(3), **OUTSIDER)],
        ("merger", ["zed"], 3),
    ),
    "a passer-by requests changes": (
        [review("zed", at(3), "CHANGES_REQUESTED", **OUTSIDER)],
        ("author", ["ana"], 3),
    ),
    "an approval, then a push": (
        [comment("cy", at(2)), review("ben", at(3)), push(at(4))],
        ("reviewers", ["ben"], 4),
    ),
    "an approval, then a NACK": (
        [review("ben", at(3)), comment("cy", at(4), "NACK")],
        ("author", ["ana"], 4),
    ),
    "a NACK outlasts a reply": (
        [comment("cy", at(2), "Concept NACK"), comment("ana", at(3)), review("ben", at(4))],
        ("reviewers", ["cy"], 3),
    ),
    "an approval, then a request": (
        [review("ben", at(3)), comment("ben", at(4), "Please squash")],
        ("author", ["ana"], 4),
    ),
    "an approval, then thanks": (
        [review("ben", at(3)), comment("cy", at(4), "Thanks!")],
        ("merger", ["ben"], 3),
    ),
    "others are called in": ([comment("ben", at(3), "cc @cy @dee")], ("reviewers", ["cy", "dee"], 3)),
    "a promise to review": ([comment("ben", at(3), "I'll have a look soon")], ("reviewers", ["ben"], 1)),
    "a name is no call": ([comment("ben", at(3), "Please see @cy's comment")], ("author", ["ana"], 3)),
    "an approval, then a doubt": (
        [review("ben", at(3)), comment("cy", at(4), "Is this wise before 2.0?")],
        ("reviewers", ["ben"], 4),
    ),
    "the author is called": ([comment("ben", at(3), "@ana could you rebase?")], ("author", ["ana"], 3)),
    "a remark to a third person": ([comment("ben", at(3), "@cy it is in 2.0")], ("reviewers", ["ben"], 1)),
    "a dismissed approval": ([review("ben", at(3), "DISMISSED")], ("reviewers", ["ben"], 1)),
    "a maintainer spoke last": ([comment("ana", at(2)), comment("ben", at(3))], ("author", ["ana"], 3)),
    "an ACK of the head": ([comment("ben", at(3), "utACK abc1234")], ("merger", ["ben"], 3)),
    "an ACK that lapsed": ([comment("ben", at(3), "ACK `fff1234`"), push(at(4))], ("reviewers", ["ben"], 4)),
    "an approval taken back": (
        [comment("ben", at(2), "/lgtm"), comment("ben", at(3), "/lgtm cancel")],
        ("author", ["ana"], 3),
    ),
    "a bare Concept ACK": ([comment("ben", at(3), "Concept ACK")], ("reviewers", ["ben"], 1)),
    "the author's own LGTM": ([comment("ana", at(3), "LGTM")], ("reviewers", [], 1)),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_the_conversation_tells_whose_move_it_is(events, expected):
    assert waiting(pull(1, *events, head=HEAD)) == expected


@pytest.mark.parametrize(
    ("events", "why"),
    [
        ([comment("ben", at(3), "ACK"), push(at(4))], "It has changed since it was approved"),
        ([review("ben", at(3)), push(at(4))], "It has changed since it was approved"),
        ([review("ben", at(3)), push(at(4)), review("cy", at(5))], "cy approved"),
        ([comment("ben", at(3), "ACK abc1234"), push(at(4))], "ben approved, in words"),
        ([push(at(2)), review("ben", at(3))], "ben approved"),
    ],
)
def test_only_an_approval_of_the_present_head_counts(events, why):
    assert export(pull(1, *events, head=HEAD))[1]["waiting"]["why"] == why


@pytest.mark.parametrize(
    "words",
    [
        "ACK",
        "tACK",
        "re-ACK",
        "Code review ACK",
        "Thanks!\n\nLGTM.",
        "/approve",
        "@bors r+",
        "Looks fine, ACK abc1234",
        "Quickly tested ACK abc1234",
        "Alright. LGTM, then.",
    ],
)
def test_approvals_in_words(words):
    assert waiting(pull(1, comment("ben", at(3), words), head=HEAD))[0] == "merger"


@pytest.mark.parametrize(
    "words",
    [
        "NACK",
        "> ACK\n\nNo.",
        "```\nACK\n```",
        "Acknowledged",
        "No ACK yet",
        "LGTM?",
        "NACK on the scheme\n\nACK on the name",
        "Happy to ACK after a rebase",
        "Is that an ACK, or not?",
    ],
)
def test_words_that_are_no_approval(words):
    assert waiting(pull(1, comment("ben", at(3), words)))[0] == "author"


@pytest.mark.parametrize(
    ("fields", "on"),
    [
        ({"labels": ["status: blocked"], "draft": True}, "blocker"),
        ({"labels": ["not blocked"]}, "merger"),
        ({"labels": ["S-waiting-on-author"]}, "author"),
        ({"labels": ["Needs rebase"]}, "author"),
        ({"labels": ["PR Author action required"]}, "author"),
        ({"labels": ["CI failed"]}, "author"),
        ({"title": "[WIP] Radar"}, "author"),
        ({"title": "Draft a guide"}, "merger"),
        ({"draft": True}, "author"),
        ({"mergeable": False}, "author"),
    ],
)
def test_what_overrules_an_approval(fields, on):
    assert waiting(pull(1, review("ben", at(3)), **fields))[0] == on


def test_a_ready_one_waits_on_those_who_merged_lately():
    lately = pull(2, merged_at=at(2), merged_by=user("zed"))
    long_ago = pull(
        3, created_at="2020-01-01T00:00:00Z", merged_at="2020-01-02T00:00:00Z", merged_by=user("cy")
    )
    assert waiting(pull(1, review("ben", at(3))), lately, long_ago) == ("merger", ["zed"], 3)


@pytest.mark.parametrize(
    ("other", "on"),
    [
        (pull(2, merged_at=at(2), merged_by=user("zed")), "merger"),
        (issue(2, event("labeled", "zed", at(2), label={"name": "bug"})), "merger"),
        (issue(2, event("closed", "zed", at(2)), closed_at=at(2)), "merger"),
        (issue(2, event("closed", "zed", at(2)), closed_at=at(2), author="zed"), "reviewers"),
    ],
)
def test_merging_labelling_or_closing_for_others_shows_a_maintainer(other, on):
    assert waiting(pull(1, review("zed", at(3), **OUTSIDER)), other)[0] == on


def test_a_projects_own_label_gives_the_author_the_move_until_they_push():
    Path("pullbook.toml").write_text('author_labels = ["your turn"]')
    labelled = event("labeled", "ben", at(2), label={"name": "your turn"})
    records = export(
        pull(1, labelled, labels=["your turn"]), pull(2, labelled, push(at(3)), labels=["your turn"])
    )
    assert [records[number]["waiting"]["on"] for number in (1, 2)] == ["author", "reviewers"]


def test_a_coding_agents_pull_request_is_its_assignees():
    by_agent = {"author": "Copilot", "assignees": [user("Copilot"), user("cy")]}
    assert waiting(pull(1, CHANGES, **by_agent)) == ("author", ["cy"], 2)
    assert waiting(pull(1, review("cy", at(2)), **by_agent))[0] == "reviewers"


def test_a_request_for_review_tells_the_move_without_the_conversation():
    assert waiting(rest_pull(1, requested_reviewers=[user("ben")]))[:2] == ("reviewers", ["ben"])


@pytest.mark.parametrize(("commits", "on"), [({"commit_data": []}, "author"), ({}, "reviewers")])
def test_a_comment_on_the_diff_stays_open_only_if_the_dumps_would_show_a_push(commits, on):
    on_the_diff = comment("ben", at(2), id=7, path="radar.py", diff_hunk="@@ -1 +1 @@")
    dump = rest_pull(1) | {"comment_data": [on_the_diff], "comment_regular_data": [comment("ana", at(3))]}
    assert waiting(dump | commits)[0] == on


def test_the_sidebar_says_that_an_approval_came_before_the_last_push():
    site = build(pull(1, comment("ben", at(2), "LGTM"), push(at(3))))
    assert "benapproved earlier" in text(site / REPO / "pull/1.html", "aside")


def test_the_sidebar_shows_a_nack_in_place_of_an_earlier_approval():
    dump = pull(1, comment("ben", at(2), "Fine, ACK"), comment("ben", at(3), "NACK\n\nACK on the name"))
    assert "benobjected in words" in text(build(dump) / REPO / "pull/1.html", "aside")


def test_without_its_conversation_nobody_can_tell_and_a_finished_one_waits_for_nothing():
    assert waiting(rest_pull(1))[0] == "unknown"
    assert waiting(pull(1, merged_at=at(2))) is None


def test_an_issue_waits_on_its_fix_its_assignees_or_triage():
    by_template = event("labeled", "ana", at(1), label={"name": "bug"})
    by_maintainer = event("labeled", "ben", at(2), label={"name": "bug"})
    records = export(
        issue(1, assignees=[user("cy")]),
        issue(2, assignees=[user("cy")]),
        issue(3, by_template, comment("zed", at(2), **OUTSIDER), labels=["bug"]),
        issue(4, by_maintainer, labels=["bug"]),
        issue(5, comment("ben", at(2))),
        pull(6, body="Fixes #1", author="cy", requested_reviewers=[user("ben")]),
    )
    found = [(records[number]["waiting"]["on"], records[number]["waiting"]["who"]) for number in range(1, 6)]
    assert found == [("fix", ["ben"]), ("assignees", ["cy"]), ("triage", []), ("nobody", []), ("nobody", [])]


def piles(page):
    groups = html(page).css("main section, main details")
    return {
        group.css_first("[id]").id: [
            int(row.text().split()[0][1:]) for row in group.css("li div p:first-of-type")
        ]
        for group in groups
    }


def test_the_queue_puts_each_in_one_pile():
    Path("pullbook.toml").write_text("quiet_days = 10\ndormant_days = 18")
    recent = {"created_at": at(15)}
    site = build(
        pull(1, review("ben", at(16)), **recent),
        pull(2, **recent, **OUTSIDER),
        pull(3, comment("ben", at(16)), push(at(17)), **recent),
        pull(4, comment("ben", at(16), id=44), **recent),
        pull(5, labels=["on hold"], **recent),
        pull(6, comment("ben", at(5)), comment("ci[bot]", at(19))),
        issue(7, **recent),
        pull(8),
        pull(9, merged_at=at(2), author="cy"),
    )
    page = site / REPO / "queue/index.html"
    names = ["ready", "unanswered", "reviewers", "author", "blocked", "quiet", "triage", "dormant"]
    assert piles(page) == {name: [number] for number, name in enumerate(names, 1)}
    assert (
        html(page).css_first("#author p a[href*=issuecomment]").attributes["href"]
        == "../pull/4.html#issuecomment-44"
    )
    assert [tag.parent.css_first("a").text() for tag in html(page).css(".tag")] == ["Change 2"]
    agenda = tree(site)[f"_data/{REPO}/queue/index~agenda.js"].decode()
    assert "## Ready to merge (1)" in agenda and "@" not in agenda
    assert text(site / REPO / "pull/4.html", ".turn").startswith(
        "Author’s move: ana, since 16 Mar 2025 ben commented"
    )
    assert broken_links(site) == []


def test_a_persons_page_has_each_item_once_and_not_what_they_sent_back():
    site = build(pull(1, CHANGES, assignees=[user("ana")]), pull(2, CHANGES, push(at(4))))
    assert [text(site / f"_people/{login}.html", ".turns div > a") for login in ("ana", "ben")] == [
        "Change 1",
        "Change 2",
    ]


def test_an_approval_in_words_makes_a_reviewer_and_leaves_the_metrics():
    dump = pull(1, comment("ben", at(3), "ACK abc1234"), head=HEAD, merged_at=at(4))
    assert "benapproved in words" in text(build(dump) / REPO / "pull/1.html", "aside")
    assert export(dump)[1]["metrics"]["first_review"] is None


def test_a_page_says_once_that_its_dumps_may_hide_a_verdict():
    dumps = [rest_pull(number) | {"comment_regular_data": []} for number in (1, 2)]
    assert (
        text(build(*dumps) / REPO / "queue/index.html").count("The dumps lack the verdicts and pushes") == 1
    )


def test_a_milestone_names_who_has_its_work_and_renders_its_description():
    milestone = {"number": 1, "title": "1.0", "description": "**Soon**"}
    site = build(
        issue(1, milestone=milestone),
        issue(2, comment("ben", at(2)), milestone=milestone),
        pull(
            3, body="Fixes #1", assignees=[user("cy")], requested_reviewers=[user("ben")], milestone=milestone
        ),
    )
    page = site / REPO / "milestone/1.html"
    assert text(page, ".introduction strong") == "Soon"
    for expected in ("assigned to cy", "waits on ben", "Change 3 #3 would fix it", "Nobody has it"):
        assert expected in text(page, "#open")


@pytest.mark.parametrize(
    ("stated", "on", "why"),
    [
        ({"statusCheckRollup": {"state": "SUCCESS"}}, "merger", "ben approved"),
        ({"statusCheckRollup": {"state": "FAILURE"}}, "author", "Its checks have failed"),
        (
            {"reviewDecision": "REVIEW_REQUIRED"},
            "reviewers",
            "ben approved, but GitHub requires a further review",
        ),
    ],
)
def test_an_approved_one_is_ready_only_if_github_has_nothing_against_it(stated, on, why):
    from_gh = {
        "url": f"https://github.com/{REPO}/pull/1",
        "state": "OPEN",
        "author": {"login": "ana"},
        "createdAt": at(1),
        "comments": [],
        "reviews": [{"author": {"login": "ben"}, "state": "APPROVED", "submittedAt": at(3)}],
    }
    found = export(from_gh | stated)[1]["waiting"]
    assert (found["on"], found["why"]) == (on, why)


def test_an_issue_does_not_wait_on_a_fix_that_was_given_up():
    assert waiting(issue(1), pull(2, body="Fixes #1", closed_at=at(2))) == ("triage", [], 1)


def test_someone_with_a_merged_pull_request_is_no_first_timer():
    site = build(
        pull(1, merged_at=at(2)),
        pull(2, created_at=at(15), **OUTSIDER),
        pull(3, created_at=at(15), author="zed", **OUTSIDER),
    )
    tags = html(site / REPO / "queue/index.html").css(".tag")
    assert [tag.parent.css_first("a").text() for tag in tags] == ["Change 3"]
