import re
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, SAMPLES, at, build, commit, event, issue, pull, run, write
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from sites import NEXT, html, text

from pullbook.analyse.notes import sections as wording

PAGE = f"{REPO}/milestone/2.html"


def merged(number, *events, **fields):
    return pull(number, *events, **{"merged_at": at(5), "milestone": NEXT} | fields)


def ask(dumps, *options):
    return run("notes", write(Path("dumps"), *dumps), *options)


def notes(*dumps):
    return ask(dumps, "--milestone", "2.0").stdout


def plain(markdown):
    return re.sub(r"\[([^\]]+)\]\(https[^)]+\)", r"\1", markdown)


def sections(markdown):
    parts = (part.partition("\n") for part in markdown.split("## ")[1:])
    return {title: list(map(int, re.findall(r"\[#(\d+)\]", lines))) for title, _, lines in parts}


def written_by(name, sha, message="A change"):
    return commit(sha, message) | {"author": {"name": name, "email": "x@example.invalid", "date": at(1)}}


def test_notes_have_each_merged_pull_request_once():
    dumps = (
        merged(1, labels=["bug", "feature"]),
        merged(2, title="fix(ci): x"),
        merged(3, title="z"),
        merged(4, title="feat!: y"),
    )
    found = sections(notes(*dumps, pull(5, milestone=NEXT), issue(6, milestone=NEXT, closed_at=at(2))))
    assert found == {"Breaking changes": [4], "Features": [1], "Fixes": [2], "Other changes": [3]}


def test_notes_credit_the_original_author_and_thank_no_bot_or_deleted_user():
    backport = merged(2, title="Backport #1", base="2.x", author="porter[bot]")
    markdown = notes(pull(1, author="ben", merged_at=at(2)), backport, merged(3, author=None))
    assert "by @ben, backport of #1" in markdown
    assert markdown.endswith("Thanks to @ben.\n")


@pytest.mark.parametrize(
    "title", ["<b>x</b> *y* [z](w) ` &amp; \\", "# 1. - a_b_ ~~c~~ https://d.test", "1. first", "- second"]
)
def test_titles_stay_text_in_notes(title):
    line = LexborHTMLParser(
        MarkdownIt("gfm-like", {"linkify": False}).render(notes(merged(1, title=title)))
    ).css_first("li")
    assert line.text().startswith(f"{title} (#1)")
    assert [node.tag for node in line.css("*") if node.tag != "li"] == ["a"]


def test_a_projects_release_yml_gives_the_sections_and_exclusions():
    Path("pullbook.toml").write_text('release_notes = "release.yml"')
    Path("release.yml").write_text(
        "changelog:\n  exclude: {labels: [skip], authors: ['x[bot]']}\n  categories:\n"
        "    - {title: New, labels: [feature], exclude: {labels: [wip]}}\n    - {title: Rest, labels: ['*']}"
    )
    dumps = merged(1, labels=["feature"]), merged(2, labels=["feature", "wip"]), merged(3, labels=["skip"])
    assert sections(notes(*dumps, merged(4, author="x[bot]"))) == {"New": [1], "Rest": [2]}


def test_notes_take_a_title_before_a_number_and_refuse_to_guess_the_repository():
    write(
        Path("dumps"),
        merged(1),
        pull(2, merged_at=at(2), milestone={"number": 7, "title": "2"}),
        merged(1, repo="a/b"),
    )
    assert run("notes", "dumps", "--milestone", "2").stdout.startswith("# 2\n")
    assert "Choose with --repo" in run("notes", "dumps", "--milestone", "2.0").stderr
    assert run("notes", "dumps", "--milestone", "2.0", "--repo", "a/b").exit_code == 0
    assert "Backport nvFatbin" in run("notes", SAMPLES, "--milestone", "37").stdout


@pytest.mark.parametrize(
    ("title", "labels", "section"),
    [
        *(("x", [label], "Fixes") for label in ("defect", "C-bug", "🐛 bug", ":bug: Bug", "kind/bug")),
        *((title, [], "Fixes") for title in ("[Bug] x", "BUG: x", "Fix x", "[1.x] fix: x", "musig: fix x")),
        ("x", ["not-a-bug", "needs: docs"], "Other changes"),
        ("Fixture for gears", [], "Other changes"),
        ("feat(ui): x", ["dependencies"], "Features"),
        ("feat(ui): x", ["build"], "Features"),
        ("cleanup: x", ["api break"], "Breaking changes"),
        ("fix(ui)!: x", [], "Breaking changes"),
        ("cmake, test: Add x", [], "Maintenance"),
        ("vim-patch:9.1.0001: fix x", [], "Ported from upstream"),
        ("vim-patch:9.1.0002: [security]: x", [], "Security"),
        ("build(deps): bump x from 1 to 2", [], "Dependencies"),
        ("fix: update configs to 0.11", [], "Fixes"),
        ("Remove unused scratch space from API", ["refactor"], "Removals and deprecations"),
        *((each.example, [], each.section) for each in wording.WORDINGS),
    ],
)
def test_labels_and_titles_choose_the_section(title, labels, section):
    assert sections(notes(merged(1, title=title, labels=labels))) == {section: [1]}


def test_a_breaking_footer_puts_a_change_first():
    dumps = (
        merged(1, title="feat: x", body="BREAKING CHANGE: none"),
        merged(2, body="BREAKING CHANGE: no gear"),
    )
    assert list(sections(notes(*dumps)).items()) == [("Breaking changes", [2]), ("Features", [1])]


def test_code_spans_survive_without_a_backslash():
    assert "- Rename `old_name`-like ``a`@b`` in ecmult_gen (" in notes(
        merged(1, title="Rename `old_name`-like ``a`@b`` in ecmult_gen")
    )


def test_a_title_mentions_nobody_and_refers_to_nothing():
    title = "</details> @Override #7 GH-8 __init__ a_b_ `"
    line = LexborHTMLParser(MarkdownIt().render(notes(merged(1, title=title)))).css_first("li")
    assert line.text().startswith(f"{title} (#1)")
    pieces = [node.text() for node in line.iter(include_text=True) if node.tag == "-text"]
    assert re.findall(r"@\w+|#\d|GH-\d", "\n".join(pieces)) == ["@ana"]


def test_a_release_note_block_is_the_line():
    bodies = "Adds `--gear`.\r\nUse it.", "none", ""
    dumps = [merged(n, body=f"```release-note\r\n{body}\r\n```") for n, body in enumerate(bodies, 1)]
    markdown = plain(notes(*dumps, merged(4, body="<!--\n```release-note\nNONE\n```\n-->")))
    assert re.findall(r"^- (.*) by", markdown, re.MULTILINE) == [
        "Adds `--gear`. Use it. (#1)",
        "Change 3 (#3)",
        "Change 4 (#4)",
    ]


@pytest.mark.parametrize("revert", [{"title": 'Revert "feat: gear"'}, {"body": f"Reverts {REPO}#1"}])
def test_a_feature_and_its_revert_are_set_apart(revert):
    markdown = notes(merged(1, title="feat: gear"), merged(2, **revert), merged(3, title="x"))
    assert list(sections(markdown).items()) == [("Other changes", [3]), ("Reverted", [1, 2])]


def test_a_feature_that_came_back_is_announced():
    titles = "feat: gear", 'Revert "feat: gear"', 'Revert "Revert "feat: gear""'
    assert sections(notes(*(merged(n, title=title) for n, title in enumerate(titles, 1)))) == {
        "Features": [1, 2, 3]
    }


@pytest.mark.parametrize(
    "revert",
    [
        {"title": "Partially revert the gear", "body": "Reverts #1"},
        {"title": "fix: another way", "body": "Reverts #1"},
        {"title": "Revert one commit", "body": "This reverts commit aaaaaaa"},
    ],
)
def test_a_partial_revert_leaves_the_feature_standing(revert):
    feature = merged(1, commit("aaaaaaa"), commit("bbbbbbb"), title="feat: gear")
    found = sections(notes(feature, merged(2, **revert)))
    assert found["Features"] == [1]
    assert "Reverted" not in found


def test_a_change_and_its_backport_are_one_line():
    markdown = notes(merged(1, title="fix: gear"), merged(2, title="Backport #1", base="2.x"))
    assert re.findall("^- .*", plain(markdown), re.MULTILINE) == ["- fix: gear (#1, #2) by @ana"]


def test_a_batch_of_backports_has_a_line_for_each_change():
    originals = [merged(n, title=f"fix: gear {n}", author="ben", milestone=None) for n in (1, 2)]
    markdown = plain(notes(*originals, merged(3, title="Backport #1 and #2", base="2.x")))
    assert "- fix: gear 2 (#3) by @ben, backport of #2 (backported by @ana)" in markdown
    assert "- fix: gear 1 (#3)" in markdown


def test_bumps_are_folded_but_not_one_that_is_about_security():
    titles = "Bump b from 1 to 2", "Bump a from 1.0 to 1.1", "Bump b from 2 to 3"
    dumps = [merged(n, title=title, author="dependabot[bot]") for n, title in enumerate(titles, 1)]
    markdown = notes(*dumps, merged(4, title="Bump c from 1 to 2", labels=["security"]))
    assert "- Bump `a` to 1.1, `b` to 3 (#1, #2, #3)\n" in plain(markdown)
    assert sections(markdown)["Security"] == [4]


def test_co_authors_are_credited_once_and_without_an_address():
    trailers = (
        "x\n\nCo-authored-by: Cy Young <cy@example.invalid>\nCo-authored-by: Ana Silva <a@example.invalid>"
    )
    trailers += "\nCo-authored-by: dee@example.invalid\nCo-authored-by: fixer[bot] <f@example.invalid>"
    markdown = notes(
        merged(1, written_by("Benjamin Ode", "a"), author="ben", milestone=None),
        merged(2, written_by("Ana Silva", "b"), milestone=None),
        merged(3, written_by("Ana Silva", "c", trailers), written_by("Benjamin Ode", "d")),
    )
    assert "(#3) by @ana, @ben, Cy Young\n" in plain(markdown)
    assert "example" not in markdown


@pytest.mark.parametrize(
    ("number", "association", "is_new"),
    [(3, "CONTRIBUTOR", True), (90, "CONTRIBUTOR", False), (90, "FIRST_TIME_CONTRIBUTOR", True)],
)
def test_a_contributor_is_new_only_where_the_time_before_is_known(number, association, is_new):
    newcomer = merged(number, author="ben", author_association=association)
    markdown = notes(pull(1, merged_at=at(2)), merged(2), newcomer)
    assert re.findall("Welcome.*", markdown) == ["Welcome to our new contributor: @ben."] * is_new


def test_closed_pull_requests_that_landed_are_listed():
    def closed(number, sha=None, repo=REPO, **fields):
        address = f"https://api.github.com/repos/{repo}/commits/{sha}"
        close = event("closed", "ben", at(5), commit_id=sha and sha * 40, commit_url=sha and address)
        return pull(number, close, closed_at=at(5), milestone=NEXT, **fields)

    markdown = notes(
        closed(1, title="[Merged by Bors] - Gear"),
        closed(2, "a", title="Cog"),
        closed(3),
        closed(4, "b"),
        closed(5, "c", repo="other/fork"),
        closed(6, "d", base="2.x"),
        merged(7, merge_commit_sha="b" * 40, milestone=None, merged_at=at(2)),
    )
    assert re.findall(r"^- (.*) by", plain(markdown), re.MULTILINE) == ["Gear (#1)", "Cog (#2)"]


def test_a_milestones_notes_have_the_fixes_of_its_issues():
    fixed, by_hand = issue(1, milestone=NEXT, closed_at=at(5)), issue(2, milestone=NEXT, closed_at=at(9))
    fixes = [merged(n + 2, title="x", body=f"Fixes #{n}", milestone=None) for n in (1, 2)]
    assert sections(notes(fixed, by_hand, *fixes)) == {"Other changes": [3]}


def test_partial_notes_say_so_on_stderr_and_on_the_page():
    dumps = (
        pull(1, merged_at=at(2)),
        pull(2, merged_at=at(3), base="release-1.0", milestone={"number": 1, "title": "1.0"}),
        pull(3, merged_at=at(4)),
        merged(4),
    )
    result = ask(dumps, "--milestone", "2.0")
    for said in (result.stderr, text(build(*dumps) / PAGE)):
        assert "list 1 of about 2 pull requests that went into main since 2025-03-03" in said
        assert "pullbook notes DUMPS --since 2025-03-03 --base main" in said
    assert "about" not in result.stdout
    whole = ask(dumps, "--since", "2025-03-03", "--base", "main")
    assert sections(whole.stdout) == {"Improvements": [3, 4]}


def test_a_period_has_both_its_days_and_one_branch():
    dumps = [pull(n, merged_at=at(n, "23:59:59"), title="x") for n in range(1, 6)]
    dumps.append(pull(6, merged_at=at(3), base="1.x", title="x"))
    period = "--since", "2025-03-02", "--until", "2025-03-04"
    result = ask(dumps, *period)
    assert sections(result.stdout) == {"Other changes": [2, 3, 4]}
    assert "warning" not in result.stderr
    assert sections(ask(dumps, *period, "--base", "1.x").stdout) == {"Other changes": [6]}
    assert 'no branch 1.y. The nearest: "1.x"' in ask(dumps, *period, "--base", "1.y").stderr
    assert "end on 2025-03-05" in ask(dumps, "--since", "2025-03-02", "--until", "2025-04-01").stderr


def test_a_period_has_notes_for_each_repository_that_changed():
    dumps = merged(1), merged(1, repo="a/b"), pull(1, repo="c/d")
    headings = re.findall("^# (.*):", ask(dumps, "--since", "2025-03-01").stdout, re.MULTILINE)
    assert headings == ["a/b", REPO]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "give one of"),
        ("--milestone 2.0 --since 2025-03-01", "give one of"),
        ("--milestone 2.0 --from v1.0", "--from goes with --release"),
        ("--milestone 2.0 --base main", "--base goes with --since"),
        ("--since March", "not a day like"),
        ("--since 2025-03-02 --until 2025-03-01", "is before --since"),
        ("--release v1.0", "give --git CLONE"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, said):
    result = ask([merged(1)], *options.split())
    assert result.exit_code == 2
    assert said in result.stderr


@pytest.fixture
def released():
    """Asks about a project with v1.0.0, a patch release v1.0.1 of #2, v1.1.0 and one commit since."""
    clone = Repository()
    clone.commit("Start", author="Old Hand")
    clone.tag("v1.0.0")
    fix = clone.commit("fix: gear (#2)", author="Old Hand")
    clone.branch("release-1.0", "v1.0.0")
    clone.pick(fix, "-x")
    clone.tag("v1.0.1")
    clone.switch("main")
    trailer = "Co-authored-by: Cy <7+cy@users.noreply.github.com>"
    feature = clone.commit(f"feat: cog (#3)\n\n{trailer}", author="Benjamin")
    clone.commit("feat: axle (#9)")
    clone.branch("side")
    clone.commit("fix: by hand")
    clone.switch("main")
    clone.merge("side")
    for _ in range(3):
        clone.commit("docs: regenerate [skip ci]", author="github-actions[bot]")
    mistake = clone.commit("feat: mistake")
    clone.commit(f"Undo that\n\nThis reverts commit {mistake}.")
    clone.tag("v1.1.0")
    clone.commit("fix: later")
    clone.git("branch", "v1.1.0")
    for name in ("main", "release-1.0", "v1.1.0"):
        clone.git("update-ref", f"refs/remotes/origin/{name}", f"refs/heads/{name}")
    milestone = {"number": 2, "title": "1.1"}
    dumps = (
        pull(2, title="fix: gear", author="oldie", merged_at=at(2), merge_commit_sha=fix),
        merged(3, title="feat: cog", author="ben", merge_commit_sha=feature, milestone=milestone),
    )
    return lambda *options: ask(dumps, "--git", "clone", *options)


def test_a_releases_notes_account_for_all_its_commits(released):
    markdown = released("--release", "v1.1.0").stdout
    assert f"https://github.com/{REPO}/pull/9" in markdown
    assert re.sub(r"\b[0-9a-f]{7}\b", "SHA", plain(markdown)).replace("\n\n", "\n").splitlines() == [
        "# v1.1.0",
        "## Features",
        "- feat: cog (#3) by @ben, @cy",
        "- feat: axle (#9) by Ana",
        "## Fixes",
        "- fix: gear (#2) by @oldie (already in v1.0.1)",
        "- fix: by hand (SHA) by Ana",
        "## Documentation",
        "- docs: regenerate (SHA and 2 earlier)",
        "<details>",
        "<summary>Behind the scenes (1)</summary>",
        "## Reverted",
        "- feat: mistake (SHA) by Ana, reverted in SHA",
        "</details>",
        "Welcome to our new contributor: @ben.",
        "Thanks to @ben, @cy, @oldie, Ana.",
    ]


def test_a_branch_gives_what_is_unreleased_or_what_came_after_a_tag(released):
    assert re.findall(r"^- (.*) \(", released("--release", "main").stdout, re.MULTILINE) == ["fix: later"]
    assert sections(released("--release", "main", "--from", "v1.0.0").stdout)["Features"] == [3, 9]
    assert "Welcome" not in released("--release", "v1.0.1").stdout


def test_with_a_clone_a_period_has_what_the_dumps_lack(released):
    assert sections(released("--since", "2025-03-01").stdout)["Features"] == [3, 9]


def test_a_milestone_is_compared_with_its_release(released):
    said = released("--milestone", "1.1").stderr
    assert "list 1 of the 3 pull requests in v1.1.0" in said
    assert "--git CLONE --release v1.1.0" in said


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--release 1.0.1", 'no release or branch 1.0.1. The nearest: "v1.0.1"'),
        ("--release main --from v1.0", "no release v1.0 to start from. The nearest"),
        ("--release v1.0.0 --from v1.1.0", "v1.1.0 already has all of v1.0.0"),
    ],
)
def test_an_unknown_release_gets_the_nearest_names(released, options, said):
    result = released(*options.split())
    assert result.exit_code == 1
    assert said in result.stderr


def test_the_page_shows_a_line_as_the_markdown_does():
    site = build(merged(1, title="feat: `gear`"), merged(2, title="Undo it", body="Reverts #1", author="ben"))
    line = html(site / PAGE).css_first("#notes li")
    assert line.text().strip() == "feat: gear #1 by ana, reverted in #2"
    assert [link.attributes["href"] for link in line.css("a")] == ["../pull/1.html", "../pull/2.html"]


def test_a_revert_that_also_takes_back_an_older_change_is_news_but_what_it_undid_is_not():
    found = sections(
        notes(
            merged(1, title="feat: axle", milestone=None),
            merged(2, title="feat: gear"),
            merged(3, title="Revert the axle and the gear", body="Reverts #1 and #2"),
        )
    )
    assert found == {"Rollbacks": [3], "Reverted": [2, 3]}


def test_a_revert_of_what_a_patch_release_shipped_is_news():
    clone = Repository()
    clone.commit("Start")
    clone.tag("v1.0.0")
    fix = clone.commit("fix: gear")
    clone.branch("1.0.x", "v1.0.0")
    clone.pick(fix, "-x")
    clone.tag("v1.0.1")
    clone.switch("main")
    revert = clone.commit(f'Revert "fix: gear"\n\nThis reverts commit {fix}.')
    clone.tag("v1.1.0")
    dumps = (
        merged(1, title="fix: gear", merge_commit_sha=fix),
        merged(2, title='Revert "fix: gear"', merge_commit_sha=revert),
    )
    found = sections(ask(dumps, "--git", "clone", "--release", "v1.1.0").stdout)
    assert found == {"Fixes": [1], "Rollbacks": [2]}
