import json
import random
import re

import pytest
from dumps import ROOT, SAMPLES, gaps, kinds, load, load_one, run, write
from expectations import assert_matches
from hypothesis import given, settings
from hypothesis import strategies as st
from read.samples import LINKS

from pullbook.errors import Unreadable
from pullbook.read.detection import read_dump
from pullbook.read.formats.link_dump.text import split_link

HOME = "https://github.com/acme/widget"
PAGE = f"{HOME}/pull/7"
RELOAD = f"Please reload this page{PAGE}"
A, B = "a1" * 20, "b2" * 20


def avatar(login):
    return f"https://github.com/{login}"


def name(login, space=""):
    return f"{login.removeprefix('apps/')}{space}{avatar(login)}"


def who(login):
    return [avatar(login), name(login)]


def listed(login):
    return [avatar(login), name(login, " ")]


def short(number, family="event-"):
    return f"May 2, 2025{PAGE}#{family}{number}"


def long(number):
    return f"May 2, 2025 09:30{PAGE}#event-{number}"


def sha(value, place=f"{HOME}/commit"):
    return f"{value[:7]}{place}/{value}"


def label(text):
    return f"{text} {HOME}/issues?q=state%3Aopen%20label%3A{text}"


def committed(value, title="Work"):
    return [avatar("ana"), f"{title}{PAGE}/commits/{value}", sha(value, f"{PAGE}/commits")]


def said(login, number, *links):
    return [*who(login), short(number, "issuecomment-"), *links, RELOAD]


def dump(*rows, sidebar=(), title="Fix it", header="ana", commits=0, kind="Pull Request"):
    byline = " by ana" if kind == "Pull Request" else ""
    lines = [f"Title: {title}{byline} · {kind} #7 · acme/widget · GitHub", f"Opengraph URL: {PAGE}"]
    lines += ["Domain: github.com", "Links:", name(header), f"main{HOME}/tree/main", f"fix{HOME}/tree/fix"]
    lines += [f"Commits{commits} ({commits}){PAGE}/commits", *who("ana"), short(1, "issue-"), RELOAD]
    lines += [line for row in rows for line in row]
    lines += ["Sign in to commenthttps://github.com/login?return_to=x", *sidebar, RELOAD]
    return "\n".join([*lines, "Viewport: width=device-width"])


def events(*rows, **options):
    return load_one(dump(*rows, **options))["timeline"][1:]


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.txt")), ids=lambda file: file.stem)
def test_the_samples_match_their_expected_files(file):
    expected = json.loads((ROOT / "tests/expected" / f"{file.stem}.json").read_bytes())
    assert_matches(load_one(file.read_bytes()), expected, links_only=True)


def test_link_dumps_of_real_pages_match_their_expected_files(corpus):
    files = sorted(corpus.glob("pages/*.txt"))
    assert len(files) == 10
    for file in files:
        expected = json.loads((corpus.parent / "expected" / f"{file.stem}.json").read_bytes())
        assert_matches(load_one(file.read_bytes()), expected, links_only=True)


ROWS = {
    "force-push": (
        [*who("ana"), f"force-pushed{HOME}/compare/x", sha(A), sha(B), f"Compare {HOME}/compare/x", long(2)],
        {
            "kind": "head_ref_force_pushed",
            "before": A,
            "sha": B,
            "at": "2025-05-02T09:30Z",
            "inferred": False,
        },
    ),
    "old force-push": (
        [*who("ana"), f"force-pushed{HOME}/compare/x", sha(A), sha(B), short(2)],
        {"kind": "head_ref_force_pushed", "at": "2025-05-02"},
    ),
    "queue merge": ([sha(A), short(2)], {"kind": "merged", "actor": None, "sha": A}),
    "closed by a commit": ([*who("ben"), sha(A), short(2)], {"kind": "closed", "sha": A, "inferred": True}),
    "team request": (
        [
            *who("ana"),
            "acme/corehttps://github.com/orgs/acme/teams/core",
            f"code owners{HOME}/blob/x",
            long(2),
        ],
        {"kind": "review_requested", "subject": "acme/core"},
    ),
    "dismissal": (
        [*who("ana"), name("ben"), f"stale review{PAGE}#pullrequestreview-9", sha(A), long(2)],
        {"kind": "review_dismissed", "subject": "ben", "review": "pullrequestreview-9"},
    ),
    "deployment": (
        [
            *who("ci"),
            "deployedhttps://ci.test/1",
            "staginghttps://s.test",
            long(2),
            "View deploymenthttps://s.test",
        ],
        {"kind": "deployed", "note": "staging"},
    ),
    "Copilot at work": (
        [f"started reviewing{HOME}/sessions/1", name("ana"), long(2), f"View session {HOME}/sessions/1"],
        {"kind": "copilot_work_started", "actor": "ana"},
    ),
    "grouped reference": ([f"Fix #3 again #12 {HOME}/issues/12"], {"ref": "acme/widget#12", "actor": None}),
    "edited comment": (said("ben", 2, RELOAD, "docshttps://d.test"), {"kind": "commented", "edited": True}),
    "co-authors and a split title": (
        [avatar("ben"), *committed(A, "Add X (")[:2], f"#5{HOME}/pull/5", *committed(A, ")")[1:]],
        {"kind": "committed", "authors": ["ben", "ana"], "message": "Add X (#5)"},
    ),
    "someone named, but no assignee": (
        [*who("ana"), name("ben"), short(2)],
        {"kind": "unknown", "candidates": ["assigned", "unassigned", "comment_deleted"]},
    ),
    "a label that the sidebar lacks": (
        [*who("ana"), label("gone"), short(2)],
        {"kind": "unknown", "candidates": ["labeled", "unlabeled"]},
    ),
}


@pytest.mark.parametrize(("row", "facts"), ROWS.values(), ids=ROWS)
def test_reads_each_kind_of_row(row, facts):
    (event,) = events(row)
    assert {key: event.get(key) for key in facts} == facts


def test_queue_rows_alternate():
    rows = [[*who("ana"), f"merge queue{HOME}/queue/main", short(number)] for number in (2, 3, 4)]
    assert [e["kind"].split("_")[0] for e in events(*rows)] == ["added", "removed", "added"]


def test_replays_labels_to_the_sidebar():
    rows = [*who("ana"), label("a"), label("b"), short(2)], [*who("ana"), label("c"), label("a"), short(3)]
    found = events(*rows, sidebar=[label("b"), label("c")])
    assert [(e["kind"], e["label"]) for e in found] == [
        ("labeled", "a"),
        ("labeled", "b"),
        ("labeled", "c"),
        ("unlabeled", "a"),
    ]
    assert all(event["inferred"] and event["reason"] for event in found)


def test_follows_a_milestone_through_a_change_and_a_rename():
    first, second = f"1.0{HOME}/milestone/1", f"next{HOME}/milestone/2"
    rows = [*who("ana"), first, short(2)], [*who("ana"), first, second, short(3)]
    found = events(*rows, sidebar=[f"2.0 {HOME}/milestone/2"])
    assert [e["kind"] for e in found] == ["milestoned", "demilestoned", "milestoned"]
    assert "renamed to “2.0”" in found[2]["reason"]


def test_reads_threads_under_their_review():
    learn = "Learn morehttps://docs.github.com/articles/managing-disruptive-comments/#hiding-a-comment"
    review = [
        *who("ben"),
        f"May 2, 2025 {PAGE}#pullrequestreview-2",
        f"View reviewed changes {PAGE}/files/{A}",
    ]
    replies = [
        line
        for n, by in ((3, "ben"), (4, "ana"))
        for line in (name(by), short(n, "discussion_r"), learn, RELOAD)
    ]
    record = load_one(dump([*review, f"a.c{PAGE}/files#diff-1", *replies, f"b.c{PAGE}/files#diff-2", RELOAD]))
    threads = [(e["path"], [c["actor"] for c in e["comments"]]) for e in record["timeline"][2:]]
    assert threads == [("a.c", ["ben", "ana"]), ("b.c", [])]
    assert "folded" in gaps(record)["review_comments"]


def test_a_bare_row_that_work_follows_is_no_close():
    record = load_one(dump([*who("ana"), short(2)], committed(A), commits=1))
    assert record["state"] == "unknown"
    assert {"renamed", "closed"} <= set(record["timeline"][1]["candidates"])


def test_a_merger_in_the_header_proves_a_merge_whose_row_is_hidden():
    record = load_one(dump(committed(A), header="ben", commits=30))
    assert (record["state"], record["merged_by"]) == ("merged", "ben")
    assert gaps(record)["commits"] == "GitHub counted 30, and the dumps hold 1"


def test_tells_reviewers_from_assignees_without_a_divider():
    rows = [*who("ana"), name("ben"), long(2)], [*who("ana"), name("cy"), short(3)]
    record = load_one(dump(*rows, sidebar=[*listed("ben"), *listed("cy")]))
    assert (record["reviewers"], record["assignees"]) == (["ben"], ["cy"])


@pytest.mark.parametrize("before", [[], ["docshttps://d.test"]])
@pytest.mark.parametrize(
    "fake", [[short(8)], [*who("eve"), short(8)], [*who("eve"), sha(A), short(8)][1:], committed(A)]
)
def test_links_in_a_comment_make_no_phantom_event(before, fake):
    assert [e["anchor"] for e in events(said("ben", 2, *before, *fake), said("cy", 3))] == [
        "issuecomment-2",
        "issuecomment-3",
    ]


def test_a_minimized_comment_does_not_swallow_later_rows():
    hidden = [avatar("ben"), *who("ben"), short(2, "issuecomment-")]
    found = events(hidden, [*who("ana"), label("a"), short(3)], said("cy", 4), sidebar=[label("a")])
    assert [e["kind"] for e in found] == ["commented", "labeled", "commented"]


@pytest.mark.parametrize("title", ["Sort by name · not by #12", "Move to https://a.test by bob · Issue #3"])
def test_reads_awkward_titles(title):
    record = load_one(dump(title=title))
    assert (record["title"], record["author"], record["number"]) == (title, "ana", 7)


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://a.test/b/", "https://a.test/b/"),
        ("cache", "https://web.test/2020/https://a.test/"),
        ("", "https://a.test/?next=https://b.test"),
        ("see https://a.test", "https://b.test/"),
        ("https://a.test/?u=https://b.test", "https://a.test/?u=https://b.test"),
    ],
)
def test_splits_text_from_its_url(text, url):
    link = split_link(text + url)
    assert (link.text, link.url) == (text, url)


def test_reads_several_dumps_pasted_into_one_file():
    pasted = b"".join(file.read_bytes() for file in sorted(SAMPLES.glob("*.txt")))
    assert load(pasted) == load(*(file.read_bytes() for file in SAMPLES.glob("*.txt")))


def test_reads_an_issue_page():
    record = load_one(
        dump(said("ben", 2), kind="Issue", sidebar=[label("bug")]).replace("/pull/", "/issues/")
    )
    assert (record["type"], record["labels"], kinds(record)) == ("issue", ["bug"], ["opened", "commented"])


def test_reads_the_commits_tab_and_names_its_gaps():
    head = dump(commits=1).partition(avatar("ana") + "\n" + name("ana") + "\n" + short(1, "issue-"))[0]
    record = load_one(head + "\n".join([*committed(A), "Viewport: x"]))
    assert (record["base"], record["timeline"][1]["sha"]) == ("main", A)
    assert gaps(record)["comments"] == "the dump is not of the conversation tab"


@pytest.mark.parametrize(
    ("title", "domain", "cause"),
    [
        ("Page not found · GitHub", "github.com", "404 page"),
        ("Sign in to GitHub · GitHub", "github.com", "sign-in page"),
        ("Recipes", "food.test", "a page of food.test"),
    ],
)
def test_says_what_a_dump_of_something_else_is(tmp_path, title, domain, cause):
    other = f"Title: {title}\n\nDomain: {domain}\n\nLinks:\n\nHomehttps://{domain}/\n"
    result = run("export", write(tmp_path, dump(), **{"other.txt": other}))
    assert result.exit_code == 0
    assert "other.txt" in result.stderr
    assert cause in result.stderr


def test_a_cut_off_dump_warns_and_claims_no_labels(tmp_path):
    text = (SAMPLES / "cuda-python-3125.txt").read_text("utf-8")
    result = run("export", write(tmp_path, text[: text.index("Sign in to comment")]))
    record = json.loads(result.stdout)
    assert "cut off" in result.stderr
    assert (record["labels"], record["state"]) == (None, "unknown")


@settings(max_examples=300)
@given(st.sampled_from(sorted(SAMPLES.glob("*.txt"))), st.integers(), st.floats(0, 1), st.integers(0, 60))
def test_a_dump_cut_or_shuffled_anywhere_is_read_or_refused(file, seed, share, swaps):
    chance, lines = random.Random(seed), file.read_bytes().split(b"\n")
    for _ in range(swaps):
        lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))))
    data = b"\n".join(lines)
    try:
        items = read_dump(data[: int(len(data) * share)] if seed % 2 else data).items
    except Unreadable as problem:
        assert ". " in str(problem)
    else:
        assert all(item.repo == "NVIDIA/cuda-python" for item in items)


def test_finds_the_sidebar_of_a_page_where_nobody_may_comment():
    text = dump(sidebar=[label("bug")])
    template = f"https://github.co/hiddenchars\n{HOME}/pull/{{{{ revealButtonHref }}}}"
    archived = text.replace("Sign in to commenthttps://github.com/login?return_to=x", template)
    assert load_one(archived)["labels"] == ["bug"]


@pytest.mark.parametrize(
    ("sidebar", "last"), [(listed("ben"), "review_requested"), ([], "review_request_removed")]
)
def test_the_sidebar_settles_a_second_row_about_one_reviewer(sidebar, last):
    rows = [[*who("ana"), name("ben"), long(number)] for number in (2, 3)]
    assert [event["kind"] for event in events(*rows, sidebar=sidebar)] == ["review_requested", last]


def test_a_newer_issue_page_gives_its_comments_links_and_admits_that_it_may_lack_rows():
    comment = [avatar("ben"), *said("ben", 2, "docshttps://d.test")]
    text = dump(comment, kind="Issue").replace(RELOAD, "").replace("May 2", "on May 2")
    record = load_one(text.replace("/pull/", "/issues/"))
    assert record["timeline"][1]["links"] == [{"text": "docs", "url": "https://d.test"}]
    assert "in the browser" in gaps(record)["comments"]


def test_a_timeline_long_enough_to_be_folded_does_not_pass_for_whole():
    lines = LINKS.split("\n")
    position = next(n for n, line in enumerate(lines) if re.search(r"/pull/289#issuecomment-[0-9]+$", line))
    row = "\n".join(lines[position - 1 : position + 1])
    lines[position + 1 : position + 1] = [f"{row}{number}" for number in range(30)]
    assert "comments" not in gaps(load_one(LINKS))
    assert "folds a timeline of this length" in gaps(load_one("\n".join(lines)))["comments"]
