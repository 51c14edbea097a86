import random
import re

import msgspec
import pytest
from fixtures.pages import markup as m

from pullbook.errors import Unreadable
from pullbook.model.items import Event, Label, Milestone, Ref
from pullbook.read.formats.saved_page.reader import read

SIDEBAR = (
    m.section(
        "Reviewers",
        f'<p><span>{m.user("bo", "assignee")}</span><a id="review-status-bo"></a></p>'
        f'<p><span>{m.user("cy", "assignee")}</span><svg class="octicon-dot-fill"></svg></p>'
        '<p><span><a class="assignee" href="/orgs/acme/teams/potters">potters</a></span>'
        '<button id="awaiting-review-potters"></button></p>'
        f"<p><span>{m.user('suggested', 'assignee')}</span><button>Request</button></p>",
    )
    + m.section("Assignees", m.user("apps/kilnbot", "assignee"))
    + m.section("Labels", m.label("hot") + " <tool-tip>Mind your hands</tool-tip>")
    + m.section("Milestone", m.milestone("Spring", 3))
    + m.section("Development", '<a href="/acme/clay/issues/2">Too <code>wet</code></a>')
    + m.section("2 participants", m.user("ada", "participant-avatar") + m.user("bo", "participant-avatar"))
)
META = (
    '<meta name="request-id" content="A1:B2:C3:D4:68000000"><meta name="user-login" content="the-viewer">'
    '<meta name="visitor-payload" content="SECRET"><meta name="html-safe-nonce" content="SECRET">'
    '<meta name="octolytics-dimension-repository_id" content="55">'
    '<meta name="octolytics-dimension-repository_public" content="false">'
)
TABS = (
    '<span id="diffstat"><span>+1,204</span> <span>−3</span></span>'
    '<span class="Counter" id="commits_tab_counter" title="1">1</span>'
    '<span class="Counter" id="files_tab_counter" title="1,002">1k</span>'
)
WHOLE = m.page(
    m.commit(m.OLD, "Stoke"),
    m.row(f"added the {m.label('hot')} label"),
    m.comment("<p>First words, <b>last</b> words</p>", extra='<form><input value="SECRET"></form>'),
    m.review("approved these changes", "<p>Good</p>", m.thread(m.words_of("discussion_r1", "<p>Here</p>"))),
    m.row(
        f"merged commit {m.sha(m.NEW)} into {m.branch('main')}", "event-2", "bo", at="2025-03-05T00:00:00Z"
    ),
    top=m.header("Merged", "acme:main", "ada:glaze", TABS),
    sidebar=SIDEBAR,
    head=META,
)
FOLD = (
    '<form class="ajax-pagination-form"><button>1,200 hidden items</button><button>Load more…</button></form>'
)


def test_reads_the_facts_of_a_pull_request():
    reading = read(WHOLE)
    (item,) = reading.items
    assert (item.format.name, item.repo, item.number, item.type) == ("saved page", "acme/kiln", 7, "pull")
    assert (item.title, item.author, item.body) == ("Fire twice", "ada", "Why not.")
    assert (item.state, item.merged_by, item.merge_commit) == ("merged", "bo", m.NEW)
    assert item.merged_at == item.closed_at == "2025-03-05T00:00:00Z"
    assert (item.base, item.head, item.additions, item.deletions) == ("main", "ada:glaze", 1204, 3)
    assert (item.repo_id, item.private, item.captured_at) == (55, True, "2025-04-16T19:07:44Z")
    assert item.counts == {"commits": 1, "files": 1002}
    assert item.timeline[0] == Event("opened", "issue-70", "ada", "2025-03-01T09:00:00Z")
    assert set(item.holds) == {"milestone", "comments", "events", "reviews", "review_comments", "commits"}
    assert (item.gaps, reading.warnings) == ([], [])


def test_reads_the_sidebar_and_passes_over_suggested_reviewers():
    item = m.item_of(WHOLE)
    assert (item.reviewers, item.requested) == (["bo"], ["cy", "acme/potters"])
    assert (item.assignees, item.participants) == (["kilnbot[bot]"], ["ada", "bo"])
    assert item.labels == [Label("hot", "ff0800", "Mind your hands")]
    assert item.milestone == Milestone(3, "Spring")
    assert item.closes == [Ref("acme/clay", 2, "issue", "Too `wet`")]


def test_tells_an_empty_sidebar_from_an_absent_one():
    empty = m.item_of(
        m.page(sidebar=m.section("Labels", "None yet") + m.section("Milestone", "No milestone"))
    )
    assert (empty.labels, empty.milestone, "milestone" in empty.holds) == ([], None, True)
    absent = m.item_of(m.page())
    assert (absent.labels, "milestone" in absent.holds) == (None, False)


def test_keeps_nothing_of_the_viewers_session():
    assert not re.search(b"SECRET|the-viewer", msgspec.json.encode(read(WHOLE)))


def test_reads_a_title_that_imitates_the_rest_of_the_page_title():
    title = "Stand by me · Issue #1 · a/b <T> by ada · Pull Request #7 · acme/kiln"
    item = m.item_of(m.page(title=title))
    assert (item.title, item.repo, item.number) == ("Stand by me · Issue #1 · a/b <T>", "acme/kiln", 7)


@pytest.mark.parametrize(
    ("badge", "state"), [("Open", "open"), ("Draft", "draft"), ("Queued", "open"), ("Closed", "closed")]
)
def test_takes_the_state_from_the_badge(badge, state):
    assert m.item_of(m.page(top=m.header(badge))).state == state


def test_a_deleted_fork_leaves_the_head_unknown():
    assert m.item_of(m.page(top=m.header(head="unknown repository"))).head is None


def test_reads_the_newer_header_and_trusts_its_badge_over_the_loaded_data():
    pull = {"number": 7, "state": "OPEN", "headBranch": "glaze", "headRepositoryOwnerLogin": "ada"}
    pull |= {"headSha": m.OLD, "baseBranch": "main", "commitsCount": 2}
    route = {
        "pullRequest": pull,
        "repository": {"name": "kiln", "ownerLogin": "acme", "defaultBranch": "main"},
    }
    top = m.data({"payload": {"pullRequestsLayoutRoute": route}}) + (
        '<div class="prc-PageHeader-PageHeader-x"><span data-status="draft">Draft</span>'
        '<span class="sr-only">Lines changed: 1 addition &amp; 12 deletions</span></div>'
    )
    item = m.item_of(m.page(top=top))
    assert (item.state, item.base, item.head, item.head_sha) == ("draft", "main", "ada:glaze", m.OLD)
    assert (item.additions, item.deletions, item.default_branch) == (1, 12, "main")
    assert m.gaps_of(item) == {"commits": "the page lists 0 of 2 commits"}
    assert m.item_of(m.page(top=top.replace('"number": 7', '"number": 8'))).head_sha is None


def test_ignores_the_meta_tags_of_the_page_that_the_browser_showed_before():
    stale = META + '<meta name="octolytics-dimension-repository_nwo" content="acme/clay">'
    assert m.item_of(m.page(head=stale)).repo_id is None


def test_a_page_is_never_older_than_its_last_event():
    item = m.item_of(m.page(m.row("closed this", at="2026-01-01T00:00:00+02:00"), head=META))
    assert item.captured_at == "2025-12-31T22:00:00Z"
    assert "captured_at" in item.inferred


def test_reads_a_page_of_an_enterprise_server():
    html = m.page(m.row("closed this"), head='<meta name="hostname" content="git.acme.test">')
    item = m.item_of(html.replace('href="/', 'href="https://git.acme.test/'))
    assert (item.host, item.timeline[1].actor) == ("git.acme.test", "ada")


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda html: html.replace("\n", "\r\n"),
        lambda html: html.replace('href="/', 'href="https://github.com/').replace(
            'href="#', 'href="https://github.com/acme/kiln/pull/7#'
        ),
        lambda html: html.replace("</body></html>", '<footer class="footer"></footer>'),
    ],
    ids=["crlf", "absolute links", "no closing tags"],
)
def test_reads_the_same_whichever_way_the_page_was_saved(rewrite):
    assert read(rewrite(WHOLE)) == read(WHOLE)


def test_names_the_gaps_of_a_folded_timeline():
    item = m.item_of(m.page(m.row("closed this"), FOLD, m.comment("Later"), top=m.header("Closed")))
    assert m.gaps_of(item)["events"] == "GitHub had folded 1,200 timeline items when the page was saved"
    assert item.holds == []
    assert item.closed_at is None  # the fold may hide a reopening and another close
    assert m.item_of(m.page(FOLD, m.row("closed this"), top=m.header("Closed"))).closed_at == m.WHEN


def test_holds_the_commits_of_a_folded_timeline_when_all_are_listed():
    assert m.item_of(m.page(m.commit(m.OLD, "Stoke"), FOLD, top=m.header(extra=TABS))).holds == ["commits"]


def test_reads_a_cut_off_page_as_far_as_it_goes():
    reading = read(WHOLE[: WHOLE.index("<b>last")])
    (item,) = reading.items
    assert [event.kind for event in item.timeline] == ["opened", "committed", "labeled", "commented"]
    assert item.timeline[-1].body == "First words,\n\n…"
    assert {"comments", "events", "reviews", "labels", "milestone"} <= set(m.gaps_of(item))
    assert (item.labels, item.holds) == (None, ["commits"])
    assert "cut off" in reading.warnings[0]


def test_half_a_description_is_an_excerpt():
    assert m.item_of(WHOLE[: WHOLE.index(" not.")]).excerpt


def test_no_cut_makes_a_page_state_something_else():
    whole = m.item_of(WHOLE)
    rows = [(event.kind, event.anchor) for event in whole.timeline]
    for end in range(WHOLE.index("</head>"), len(WHOLE) - 10, 7):
        item = m.item_of(WHOLE[:end])
        assert [(event.kind, event.anchor) for event in item.timeline] == rows[: len(item.timeline)], end
        for key in ("labels", "assignees", "milestone", "additions", "merged_by", "base", "head"):
            assert getattr(item, key) in (None, getattr(whole, key)), (key, end)


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<html><title>Recipes</title></html>", "not from GitHub"),
        (m.document("Page not found · GitHub", ""), "404"),
        (m.document("Sign in to GitHub · GitHub", ""), "sign-in"),
        (m.document("Pull requests · acme/kiln", ""), "no pull request or issue"),
        ("<!DOCTYPE html><html><head><meta", "cut off"),
        (WHOLE[: WHOLE.index(" · acme/kiln") + 10], "cut off"),
    ],
)
def test_refuses_other_pages_with_a_cause_and_a_remedy(html, cause):
    with pytest.raises(Unreadable, match=rf"{cause}.*\. [A-Z]"):
        read(html)


def test_falls_back_on_the_links_of_unknown_markup():
    reading = read(re.sub(' (class|id)="[^"]*"', "", WHOLE))
    (item,) = reading.items
    assert (item.format.name, item.title, item.repo_id) == ("saved page (links only)", "Fire twice", 55)
    assert [event.anchor for event in item.timeline if event.kind == "commented"] == ["issuecomment-1"]
    assert "only its links were read" in reading.warnings[0]


def test_reads_the_header_and_paths_of_the_files_tab():
    tree = '<li data-tree-entry-type="file"><span data-filterable-item-text>src/fire.py</span></li>'
    item = m.item_of(m.document(m.PULL_TITLE, m.header("Draft", extra=TABS) + tree))
    assert (item.state, item.additions, [file.path for file in item.files]) == (
        "draft",
        1204,
        ["src/fire.py"],
    )
    assert "comments" in m.gaps_of(item)
    assert "state" not in m.gaps_of(item)


def test_reads_the_texts_of_the_overview_tab_oldest_first():
    def article(day):
        anchor = f"issuecomment-{day}"
        return (
            f'<article id="{anchor}"><a data-testid="avatar-link" href="/bo">bo</a>'
            f'{m.date(anchor, f"2026-11-0{day}T00:00:00.000Z")}<div class="markdown-body">Day {day}'
            f"</div></article>"
        )

    description = (
        '<section aria-label="Description"><div class="markdown-body"><p>Why not.</p></div></section>'
    )
    item = m.item_of(m.document(m.PULL_TITLE, description + article(2) + article(1)))
    assert item.body == "Why not."
    assert [(event.actor, event.body) for event in item.timeline] == [("bo", "Day 1"), ("bo", "Day 2")]


def test_survives_damaged_pages():
    chance = random.Random(1)
    sources = [WHOLE, m.issue_page([{"__typename": "LabeledEvent", "label": {"name": "hot"}}])]
    splinters = re.findall(r'<[^>]*>|"[^"]*"', "".join(sources))
    splinters += ["\0", "\ud800", "9" * 5000, "//[", "null"]
    outcomes = set()
    for _ in range(400):
        pieces = re.split(r'(<[^>]*>|"[^"]*")', chance.choice(sources))
        for _ in range(chance.randint(1, 12)):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.choice((0, 1, 1, 5))] = [chance.choice(splinters)]
        try:
            reading = read("".join(pieces[: chance.choice((None, chance.randrange(len(pieces))))]))
        except Unreadable:
            outcomes.add("refused")
        else:
            assert msgspec.json.decode(msgspec.json.encode(reading), type=type(reading)) == reading
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
