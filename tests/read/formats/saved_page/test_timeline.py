import re

import pytest
from fixtures.pages import markup as m

from pullbook.model.items import Event, Ref
from pullbook.read.formats.saved_page.grammar import RULES, match_rule

OTHER = '<a href="/acme/clay/pull/9">Dry it <span>acme/clay#9</span></a>'
OTHER_REF = Ref("acme/clay", 9, "pull", "Dry it")
PARTS = {
    "user": m.user("bo"),
    "label": m.label("hot"),
    "milestone": m.milestone("Spring", 3),
    "sha": m.sha(m.NEW),
    "branch": m.branch("glaze"),
    "ref": OTHER,
    "old": "<del>Before</del>",
    "new": "<ins>After</ins>",
}
BO, CY = m.user("bo"), m.user("cy")


def happened(kind, actor="ada", **details):
    return Event(kind, "event-1", actor, m.WHEN, **details)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_every_known_sentence_gives_its_kind(rule):
    assert match_rule(rule.example).rule is rule
    events = m.events_of(m.row(re.sub("<([a-z]+)>", lambda name: PARTS[name[1]], rule.example)))
    assert {event.kind for event in events} - {rule.undone} == {rule.kind}
    assert {(event.anchor, event.at) for event in events} == {("event-1", m.WHEN)}


# fmt: off
DETAILS = [
    (f"added {m.label('a')} {m.label('b')}<tool-tip>and removed</tool-tip> and removed {m.label('c')} labels",
     [happened(kind, label=name, color="ff0800")
      for kind, name in (("labeled", "a"), ("labeled", "b"), ("unlabeled", "c"))]),
    ('added the <span class="IssueLabel" style="background-color: #A2EEEF">'
     '<a href="/acme/kiln/labels/C%2B%2B">'
     "C++</a></span> label", [happened("labeled", label="C++", color="a2eeef")]),
    (f"modified the milestones: {m.milestone('A, B', 1)}, {m.milestone('C', 2)}",
     [happened("demilestoned", milestone="A, B", milestone_number=1),
      happened("milestoned", milestone="C", milestone_number=2)]),
    ("added this to the <b>Gone</b> milestone", [happened("milestoned", milestone="Gone")]),
    ("self-assigned this", [happened("assigned", subject="ada")]),
    (f"assigned {BO} and unassigned {CY}", [happened("assigned", subject="bo"),
     happened("unassigned", subject="cy")]),
    (f'requested review from {BO}, <a href="/orgs/acme/teams/potters">acme/potters'
     f'</a> and removed request for {CY}',
     [happened("review_requested", subject="bo"), happened("review_requested", subject="acme/potters"),
      happened("review_request_removed", subject="cy")]),
    ("requested a review from <span>a team</span>", [happened("review_requested", subject="unnamed/team")]),
    ('<span class="Label">AI</span> review requested due to automatic review settings',
     [happened("review_requested", None, subject="ada", note="automatic review settings")]),
    (f'dismissed {BO}’s <a href="#pullrequestreview-4">stale review</a> via {m.sha(m.NEW)}',
     [happened("review_dismissed", subject="bo", sha=m.NEW, review="pullrequestreview-4")]),
    ("changed the title <del>closed this</del> <ins>Use <code>x</code></ins>",
     [happened("renamed", old="closed this", new="Use `x`")]),
    (f'force-pushed the {m.branch("glaze")} branch from {m.sha(m.OLD)} to {m.sha(m.NEW)} '
     f'<a class="btn">Compare</a>',
     [happened("head_ref_force_pushed", before=m.OLD, sha=m.NEW)]),
    (f"force-pushed the {m.branch('main')} branch", [happened("base_ref_force_pushed")]),
    (f"changed the base branch from {m.branch('acme:old')} to {m.branch('main')}",
     [happened("base_ref_changed", old="old", new="main")]),
    ("closed this as not planned<tool-tip>Stale</tool-tip>", [happened("closed", note="not_planned")]),
    (f"closed this as completed in {OTHER}", [happened("closed", note="completed", ref=OTHER_REF)]),
    ('<a href="https://try.example/1">deployed</a> to staging',
     [happened("deployed", note="staging", url="https://try.example/1")]),
    ("had a problem deploying to staging", [happened("deployed", note="had a problem deploying to staging")]),
    ('moved this from Todo to Done in <a href="/acme/kiln/projects/1">Plan</a>',
     [happened("moved_columns_in_project", note="Done in Plan")]),
    ('<span class="Label">Bot</span> reopened this', [happened("reopened", "ada[bot]")]),
    (f"glazed this with {BO} and {m.label('hot')}", [happened("unknown",
     note="glazed this with bo and hot")]),
]
# fmt: on


@pytest.mark.parametrize(("sentence", "events"), DETAILS, ids=[events[0].kind for _, events in DETAILS])
def test_reads_what_a_sentence_names(sentence, events):
    assert m.events_of(m.row(sentence)) == events


@pytest.mark.parametrize(
    ("sentence", "event"),
    [
        (f"Merged via the queue into main with commit {m.sha(m.NEW)}", happened("merged", None, sha=m.NEW)),
        ("Repository owner locked and limited conversation to collaborators", happened("locked", None)),
        (f"Copilot started work on behalf of {BO}", happened("copilot_work_started", "bo")),
        ('<span class="author">ghost</span> closed this', happened("closed", "ghost")),
    ],
)
def test_reads_rows_that_start_without_a_link_to_their_actor(sentence, event):
    assert m.events_of(m.row(sentence, actor=None)) == [event]


def test_reads_what_follows_the_date():
    linked = m.row("linked an issue", after=f" that may be closed by this pull request <div>{OTHER}</div>")
    dismissed = m.row("dismissed their stale review", after='<div class="markdown-body">Out of date</div>')
    assert m.events_of(linked, dismissed) == [
        happened("connected", ref=OTHER_REF),
        happened("review_dismissed", subject="ada", note="Out of date"),
    ]


def test_a_label_that_was_on_comes_off_before_it_goes_on_again():
    both = m.row(f"added {m.label('a')} and removed {m.label('a')} labels", "event-2")
    again = m.events_of(m.row(f"added the {m.label('a')} label"), both)
    assert [event.kind for event in again] == ["labeled", "unlabeled", "labeled"]
    assert [event.kind for event in m.events_of(both)] == ["labeled", "unlabeled"]


def test_reads_commits_with_all_their_authors_and_no_invented_time():
    avatars = '<a href="/marketplace/kilnbot"><img></a><span><img alt="No Account"></span>'
    assert m.events_of(
        m.row("added 2 commits", "commits-pushed-aaaaaaa"),
        m.commit(m.OLD, "Stoke the fi…", avatars=avatars, after="<pre>…re\n\nIt was cold.</pre>"),
    ) == [
        Event(
            "committed",
            actor="kilnbot[bot]",
            sha=m.OLD,
            message="Stoke the fire\n\nIt was cold.",
            authors=["kilnbot[bot]", "No Account"],
        )
    ]


def test_reads_a_commit_title_that_a_link_splits():
    title = f'Stoke (</a><a href="/acme/kiln/issues/1">#1</a><a href="/acme/kiln/pull/7/commits/{m.OLD}">)'
    assert [event.message for event in m.events_of(m.commit(m.OLD, title))] == ["Stoke (#1)"]


def test_reads_each_referring_commit():
    commits = "".join(m.commit_line(value, "See #7", "bo/fork/commit") for value in (m.OLD, m.NEW))
    events = m.events_of(
        m.row("added 2 commits that referenced this issue", "ref-commit-aaaaaaa", after=commits)
    )
    assert [(event.kind, event.actor, event.sha, event.repo, event.message) for event in events] == [
        ("referenced", "ada", value, "bo/fork", "See #7") for value in (m.OLD, m.NEW)
    ]


def test_a_group_of_references_dates_only_the_one_that_the_date_links_to():
    second = '<div id="ref-issue-2"><a href="/acme/kiln/issues/2">Soot #2</a></div>'
    assert m.events_of(m.row("This was referenced", "ref-pullrequest-1", None, OTHER + second)) == [
        Event("cross-referenced", "ref-pullrequest-1", at=m.WHEN, ref=OTHER_REF),
        Event("cross-referenced", "ref-issue-2", ref=Ref("acme/kiln", 2, "issue", "Soot")),
    ]


def test_a_comment_that_imitates_a_row_stays_a_comment():
    assert [event.kind for event in m.events_of(m.comment(m.row("closed this")))] == ["commented"]


def test_reads_reactions_edits_and_bots():
    extra = (
        '<span class="js-comment-edit-history"><details>edited</details></span>'
        '<div class="comment-reactions">'
        '<button value="EYES react">👀</button><button value="THUMBS_UP unreact">👍 <span>12</span>'
        "</button></div>"
    )
    (event,) = m.events_of(m.comment("Hi", author="apps/kilnbot", extra=extra))
    assert (event.actor, event.edited, event.reactions) == ("kilnbot[bot]", True, {"+1": 12})


@pytest.mark.parametrize(
    "holder",
    [
        '<clipboard-copy value="https://x.example">Copy link</clipboard-copy>'
        '<clipboard-copy value="__Hi__">Copy Markdown</clipboard-copy>',
        '<form class="js-comment-update"><textarea name="issue_comment[body]">\n__Hi__</textarea></form>',
    ],
)
def test_prefers_the_authors_own_source(holder):
    assert m.events_of(m.comment("<b>Hi</b>", extra=holder))[0].body == "__Hi__"


def test_an_empty_description_is_empty():
    assert m.item_of(m.page(description="<p><em>No description provided.</em></p>")).body == ""


def test_a_comment_hidden_from_visitors_is_kept_as_a_gap():
    hidden = (
        '<div class="TimelineItem"><div id="issuecomment-1"><div class="minimized-comment"></div></div></div>'
    )
    item = m.item_of(m.page(hidden))
    assert item.timeline[1] == Event("commented", "issuecomment-1", minimized=True)
    assert list(m.gaps_of(item)) == ["comments"]


@pytest.mark.parametrize(
    ("verb", "verdict"),
    [
        ("approved these changes", "approved"),
        ("requested changes", "changes_requested"),
        ("suggested changes", "changes_requested"),
        ("reviewed", "commented"),
        ("found potential problems", "commented"),
        ("previously approved these changes", "dismissed"),
        ("pondered", None),
    ],
)
def test_reads_verdicts(verb, verdict):
    assert m.events_of(m.review(verb)) == [
        Event("reviewed", "pullrequestreview-1", "bo", m.WHEN, body="", sha=m.OLD, verdict=verdict)
    ]


def test_reads_a_thread_with_its_hunk_and_replies():
    lines = "".join(
        f'<tr><td class="blob-num" data-line-number="{number}"></td>'
        f'<td class="blob-code blob-code-{change}">\n'
        f'<span class="blob-code-inner">{code}</span>\n</td></tr>'
        for number, change, code in (
            (4, "context", "def fire():"),
            (5, "deletion", "<br>"),
            (5, "addition", "  go()"),
        )
    )
    inside = f'<span class="js-multi-line-preview-start">+4</span><table class="diff-table">{lines}</table>'
    inside += m.words_of("discussion_r1", "Why?", "bo") + m.words_of("discussion_r2", "Heat.")
    review, thread = m.events_of(m.review("reviewed", threads=m.thread(inside)))
    assert review.body == ""
    assert (thread.kind, thread.anchor, thread.review, thread.actor) == (
        "review_thread",
        None,
        review.anchor,
        "bo",
    )
    assert (thread.path, thread.start_line, thread.line) == ("src/fire.py", 4, 5)
    assert (thread.hunk, thread.resolved, thread.outdated) == (" def fire():\n-\n+  go()", False, False)
    assert thread.comments == [
        Event("review_comment", "discussion_r1", "bo", m.WHEN, body="Why?"),
        Event("review_comment", "discussion_r2", "ada", m.WHEN, body="Heat.", reply_to="discussion_r1"),
    ]


def test_a_collapsed_thread_is_kept_as_a_gap():
    collapsed = m.thread("", 'data-resolved="true"', '<span class="Label">Outdated</span>')
    item = m.item_of(m.page(m.review("reviewed", threads=collapsed + m.thread("", ""))))
    assert [(each.comments, each.resolved, each.outdated) for each in item.timeline[2:]] == [
        ([], True, True),
        ([], None, False),
    ]
    assert m.gaps_of(item) == {
        "review_comments": "GitHub had collapsed 2 review threads when the page was saved"
    }


def test_folded_conversations_are_a_gap_in_review_comments_alone():
    fold = '<form class="ajax-pagination-form">3 hidden conversations</form>'
    assert list(m.gaps_of(m.item_of(m.page(m.review("reviewed", threads=fold))))) == ["review_comments"]


def test_reads_review_comments_that_come_as_data():
    comment = {"author": {"login": "scanner[bot]"}, "body": "## Unused", "createdAt": m.WHEN}
    inside = f'<div id="discussion_r1">{m.data({"props": {"comment": comment}}, "react-partial")}</div>'
    assert m.events_of(m.review("reviewed", threads=m.thread(inside)))[1].comments == [
        Event("review_comment", "discussion_r1", "scanner[bot]", m.WHEN, body="## Unused")
    ]


def test_never_reads_what_is_pending():
    pending = m.words_of("discussion_r2", "Draft", extra='<span class="Label" title="Label: Pending"></span>')
    published = m.thread(m.words_of("discussion_r1", "Said") + pending)
    assert m.events_of(m.review("started a review", "Draft", m.thread(pending))) == []
    _, thread = m.events_of(m.review("reviewed", threads=published + m.thread(pending)))
    assert [comment.body for comment in thread.comments] == ["Said"]


def test_a_badge_gives_the_association_of_its_own_comment():
    def badge(text):
        return f'<span class="tooltipped"><span class="Label">{text}</span></span>'

    reply = m.words_of("discussion_r1", "Here", extra=badge("Member"))
    first, quoting, review, thread = m.events_of(
        m.comment("Hello", extra=badge("Author") + badge("First-time contributor")),
        m.comment(badge("Owner"), "issuecomment-2"),
        m.review("reviewed", threads=m.thread(reply)),
    )
    associations = [event.association for event in (first, quoting, review, *thread.comments)]
    assert associations == ["FIRST_TIME_CONTRIBUTOR", None, None, "MEMBER"]
