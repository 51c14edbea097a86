import pytest
from clones import Repository
from dumps import REPO, at, build, pull
from sites import html, text

from pullbook.analyse.backports.labels import asked_branch

LONG_AGO = "2023-01-01T00:00:00Z"
ASKS = ["backport 2.x"]


def merged(number, when=None, **fields):
    return pull(number, **{"created_at": when or at(1), "merged_at": when or at(2)} | fields)


def page(site, name):
    return site / REPO / f"backports/{name}.html"


def lists(site, branch):
    """The titles in each list of a branch's page."""
    return {
        section.id: sorted(link.text() for link in section.css("li > div > a"))
        for section in html(page(site, branch)).css("main section")
    }


@pytest.mark.parametrize(
    ("label", "branch"),
    [
        *((label, "") for label in ("to-be-backported", "needs backport", "backport-approved")),
        *((label, "2.x") for label in ("backport 2.x", "Needs backport (2.x)", "cherry-pick/2.x")),
        ("ci:backport release-2", "release-2"),
        ("needs backport to 3.1", "release/3.1.x"),
        ("backport 1", "1"),
        ("backport-requested-v20.x", "v20.x-staging"),
        ("backport-humble", "humble"),
        *((label, None) for label in ("backported", "backport-done", "no-backport", "bug", "backport:skip")),
        *((label, None) for label in ("backport-blocked-v20.x", "backport-risk-assessed")),
    ],
)
def test_knows_the_labels_that_ask_for_a_backport(label, branch):
    assert asked_branch(label, ["release/3.1.x", "v20.x-staging", "humble"]) == branch


def test_a_branchs_page_says_where_each_original_stands():
    site = build(
        *(merged(number, labels=ASKS) for number in (1, 2, 3, 4, 5, 6)),
        pull(7, labels=ASKS),
        pull(8, labels=ASKS, closed_at=at(2)),
        merged(9, labels=[*ASKS, "backported"]),
        pull(12, title="Backport #2", base="2.x"),
        merged(13, title="Backport #3", base="2.x"),
        pull(14, title="Backport #4", base="2.x", closed_at=at(3)),
        merged(15, title='Revert "Change 5"'),
        merged(16, title="Backport #6", base="2.x"),
        merged(17, body="Reverts #16", base="2.x"),
    )
    assert lists(site, "2.x") == {
        "owed": ["Change 1", "Change 4"],
        "in-progress": ["Change 2"],
        "done": ["Change 3", "Change 9"],
        "no-original": ["Change 17"],
        "not-owed": ["Change 5", "Change 6", "Change 7"],
    }
    assert "#13 merged · The title says “Backport #3”" in text(page(site, "2.x"), "#done")
    assert "its backport was reverted in #17" in text(page(site, "2.x"), "#not-owed")
    assert "3 pull requests have a backport outstanding" in text(site / REPO / "index.html", "main")


def test_live_branches_come_first_and_requests_for_dead_ones_are_history():
    site = build(
        merged(1, labels=["backport 1.x", "backport 10.x"]),
        merged(2, LONG_AGO, base="1.x"),
        merged(3, LONG_AGO, base="9.x"),
        merged(4, base="2.x"),
        merged(5, base="10.x"),
        merged(6, base="backport-1-to-release-11"),
        merged(7, LONG_AGO, labels=["backport 0.x"]),
        merged(8, LONG_AGO, labels=["needs backport"]),
    )
    assert text(page(site, "index"), ".branch h2") == "10.x 2.x No branch named"
    assert text(page(site, "index"), "#older a") == "9.x 1.x 0.x"
    assert lists(site, "1.x")["not-owed"] == lists(site, "10.x")["owed"] == ["Change 1"]
    assert lists(site, "none") == {"not-owed": ["Change 8"]}


def test_a_backport_of_a_backport_serves_the_first_original():
    site = build(
        merged(1, labels=ASKS),
        merged(2, title="Backport #1", base="3.x"),
        merged(3, title="Backport #2", base="2.x"),
    )
    assert lists(site, "2.x") == {"done": ["Change 1"]}


def test_a_long_list_is_cut_and_links_to_the_rest():
    site = build(*(merged(number, title=f"Backport #{number + 100}", base="2.x") for number in range(1, 21)))
    assert len(lists(site, "2.x")["done"]) == 15
    rest = html(page(site, "2.x")).css_first("#done .aside a").attributes["href"]
    assert len(html(page(site, "2.x").with_name(rest)).css(".backports li")) == 20


def test_with_a_clone_bare_cherry_picks_count_and_name_their_release():
    clone = Repository()
    commits = {1: clone.commit("Before the branch")}
    commits |= {number: clone.commit(f"Work {number}") for number in (2, 3, 4, 5, 6)}
    clone.branch("2.x", commits[1])
    clone.pick(commits[2], "-x")
    clone.tag("v2.0.1")
    clone.pick(commits[3])
    clone.pick(commits[6], "-x")
    undone = clone.pick(commits[4], "-x")
    clone.commit(f"Take it back\n\nThis reverts commit {undone}.")
    dumps = [merged(number, labels=ASKS, merge_commit_sha=sha) for number, sha in commits.items()]
    clone.path.with_name("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#6"]')
    site = build(*dumps, flags=["--git", clone.path])
    assert lists(site, "2.x") == {
        "owed": ["Change 5"],
        "done": ["Change 1", "Change 2", "Change 3"],
        "no-original": ["Take it back"],
        "not-owed": ["Change 4"],
    }
    rows = {row.css_first("a").text(): row.text() for row in html(page(site, "2.x")).css("#done li")}
    assert "shipped in v2.0.1" in rows["Change 2"]
    assert "not released yet" in rows["Change 3"]


def test_a_branch_that_is_merged_forward_names_only_its_own_releases():
    clone = Repository()
    start = clone.commit("Before the branch")
    clone.tag("v2.0.0")
    commits = {number: clone.commit(f"Work {number}") for number in (1, 2)}
    clone.branch("2.x", start)
    first = clone.pick(commits[1], "-x")
    clone.pick(commits[2], "-x")
    clone.switch("main")
    clone.merge("2.x")
    clone.tag("v3.0.0")
    clone.git("tag", "--annotate", "--message", "A patch", "v2.0.1", first)
    dumps = [merged(number, labels=ASKS, merge_commit_sha=sha) for number, sha in commits.items()]
    site = build(*dumps, flags=["--git", clone.path])
    rows = {row.css_first("a").text(): row.text() for row in html(page(site, "2.x")).css("#done li")}
    assert "shipped in v2.0.1" in rows["Change 1"]
    assert "not released yet from this branch" in rows["Change 2"]


@pytest.mark.parametrize("subject", ["[PR #1/1a2b3c4 backport][2.x] Reworded (#2)", "[2.x] Oil the gears"])
def test_a_commit_that_was_made_anew_is_known_by_its_subject(subject):
    clone = Repository()
    start = clone.commit()
    original = clone.commit("Oil the gears")
    clone.branch("2.x", start)
    clone.commit(subject)
    site = build(merged(1, labels=ASKS, merge_commit_sha=original), flags=["--git", clone.path])
    assert lists(site, "2.x") == {"done": ["Change 1"]}


@pytest.mark.parametrize(("reverts", "place"), [(1, "not-owed"), (2, "done"), (3, "not-owed")])
def test_a_backport_stands_again_when_its_revert_is_reverted(reverts, place):
    chain = [merged(number, body=f"Reverts #{number - 1}", base="2.x") for number in range(3, 3 + reverts)]
    site = build(merged(1, labels=ASKS), merged(2, title="Backport #1", base="2.x"), *chain)
    assert "Change 1" in lists(site, "2.x")[place]


@pytest.mark.parametrize(("reverts", "place"), [(1, "not-owed"), (2, "done"), (3, "not-owed")])
def test_a_cherry_pick_stands_again_when_its_revert_is_reverted(reverts, place):
    clone = Repository()
    start, original = clone.commit("Start"), clone.commit("Oil the gears")
    clone.branch("2.x", start)
    clone.pick(original, "-x")
    for _ in range(reverts):
        clone.git("revert", "--no-edit", "HEAD")
    site = build(merged(1, labels=ASKS, merge_commit_sha=original), flags=["--git", clone.path])
    assert "Change 1" in lists(site, "2.x")[place]


@pytest.mark.parametrize(
    "revert",
    [{}, {"closed_at": at(3)}, {"merged_at": at(3), "base": "3.x"}],
    ids=["open", "given up", "on another branch"],
)
def test_a_backport_is_still_owed_if_no_revert_took_the_original_off_its_branch(revert):
    site = build(merged(1, labels=ASKS), pull(2, body="Reverts #1", **revert))
    assert lists(site, "2.x") == {"owed": ["Change 1"]}


@pytest.mark.parametrize(("backported_on", "place"), [(3, "not-owed"), (5, "done")])
def test_a_revert_that_names_the_original_undoes_only_an_earlier_backport(backported_on, place):
    site = build(
        merged(1, labels=ASKS),
        merged(2, at(backported_on), title="Backport #1", base="2.x"),
        merged(3, at(4), body="Reverts #1", base="2.x"),
    )
    assert "Change 1" in lists(site, "2.x")[place]


def test_an_asking_label_on_a_pull_request_to_the_branch_asks_for_nothing():
    site = build(
        merged(1, labels=ASKS),
        merged(2, title="Backport #1", base="2.x", labels=ASKS),
        merged(3, base="2.x", labels=ASKS),
    )
    assert lists(site, "2.x") == {"done": ["Change 1"], "no-original": ["Change 3"]}
