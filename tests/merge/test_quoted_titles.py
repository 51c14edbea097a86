"""The title of an excluded pull request does not return in what git, GitHub or a bot writes."""

from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, commit, event, export, issue, merged, pull, run, tree, write

TITLE = "Rotate the xyzzy key"


def exclude(*numbers, more=""):
    Path("pullbook.toml").write_text(f"{more}\nexclude.items = {[f'{REPO}#{each}' for each in numbers]}")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (f'Revert "{TITLE}"', 'Revert "(left out)"'),
        (f'Revert "{TITLE} (#6)" (#7)', 'Revert "(left out)" (#7)'),
        ('Revert "Reworded when squashed (#6)"', 'Revert "(left out)"'),
        (f'Reapply "{TITLE}"', 'Reapply "(left out)"'),
        (f'Revert "Revert "{TITLE} (#6)" (#7)"', 'Revert "Revert "(left out)" (#7)"'),
        (f'[1.x] Revert "{TITLE}" for now', '[1.x] Revert "(left out)" for now'),
        (f'Revert "Oil it" and "{TITLE}"', 'Revert "Oil it" and "(left out)"'),
        ('Revert "Rotate the xyz…', 'Revert "(left out)'),
        ('Revert "Merge pull request #6 from ana/xyzzy"', 'Revert "(left out)"'),
        ('Revert "Fix it"', 'Revert "(left out)"'),
        (f"revert: {TITLE}", "revert: (left out)"),
        (f"[Backport 1.x] {TITLE}", "[Backport 1.x] (left out)"),
        (f"{TITLE} (#6) (#9)", "(left out) (#9)"),
        (f"{TITLE} (#6)\n\nIts xyzzy details", "(left out)"),
        (f"Fix it\n\n(cherry picked from commit {'a' * 40})", "(left out)"),
        (f"Sync (#9)\n\n* {TITLE} (#6)\n\n* Oil it", "Sync (#9)\n\n* (left out)\n\n* Oil it"),
        (f"Merge #9: Sync\n\n1a2b3c4 {TITLE} (Ana)", "Merge #9: Sync\n\n1a2b3c4 (left out)"),
        (f'Merge #9: Revert "{TITLE}"', 'Merge #9: Revert "(left out)"'),
        # Those of others
        ("Fix it", "Fix it"),
        ('Revert "Fix it (#3)"', 'Revert "Fix it (#3)"'),
        ('Revert "Oil it (#60)"', 'Revert "Oil it (#60)"'),
        ("Stop the crash (#5)", "Stop the crash (#5)"),
    ],
)
def test_a_commits_message_loses_only_the_excluded_words(written, shown):
    exclude(5, 6)
    records = export(issue(5), pull(6, commit("a", "Fix it"), title=TITLE), pull(9, commit("b", written)))
    assert [each["message"] for each in records[9]["timeline"] if each["kind"] == "committed"] == [shown]


def test_a_title_that_is_only_alike_stays():
    exclude(6)
    records = export(pull(6, title=TITLE), issue(7, title=TITLE), pull(8, title="Follow up (#6)"))
    assert [records[number]["title"] for number in (7, 8)] == [TITLE, "Follow up (#6)"]


def test_githubs_revert_has_nothing_of_the_title():
    exclude(6)
    title = f'Revert "{TITLE}"'
    source = {"issue": {"html_url": f"https://github.com/{REPO}/pull/7", "title": title}}
    renamed = event("renamed", "ana", at(2), rename={"from": title, "to": f"{title} again"})
    revert = pull(7, commit("b", title), renamed, title=title, body=f"* {title}")
    revert["pull"]["head"]["ref"] = "revert-6-xyzzy"
    site = build(
        pull(6, title=TITLE), revert, issue(8, event("cross-referenced", "ana", at(2), source=source))
    )
    everything = b"".join(tree(site).values()).lower() + run("export", "dumps").stdout.encode()
    assert b"(left out)" in everything and b"xyzzy" not in everything


@pytest.mark.parametrize("how", ["squash", "merge", "rebase"])
@pytest.mark.parametrize("is_in_the_dumps", [True, False])
def test_gits_reverts_have_nothing_of_the_title(how, is_in_the_dumps):
    clone = Repository()
    write(Path("dumps"), merged(1, clone.commit("Start", {"gear.c": "one\n"})))
    clone.tag("v1.0.0")
    if how == "merge":
        clone.branch("topic")
        work = clone.commit("Add xyzzy", {"gear.c": "two\n"})
        clone.switch("main")
        landed = clone.merge("topic", f"Merge pull request #6 from ana/xyzzy\n\n{TITLE}")
    else:
        is_named = how == "squash" or not is_in_the_dumps
        work = landed = clone.commit(f"{TITLE} (#6)" if is_named else "Add xyzzy", {"gear.c": "two\n"})
    for sha in (work, "HEAD", "HEAD"):
        clone.git("revert", "--no-edit", sha)
    write(Path("dumps"), **{"7.json": merged(7, clone.commit(), title=f'Revert "{TITLE}"')})
    clone.tag("v1.1.0")
    if is_in_the_dumps:
        write(Path("dumps"), **{"6.json": merged(6, landed, title=TITLE)})
    exclude(6, more='git = "clone"')

    everything = b"".join(tree(build(flags=["--strict"])).values()).decode(errors="replace")
    for command in (
        ["notes", "dumps", "--release", "v1.1.0"],
        ["why", "clone/gear.c", "dumps"],
        ["export", "dumps"],
    ):
        result = run(*command)
        assert result.exit_code == 0 and "(left out)" in result.stdout, result.stderr
        everything += result.stdout
    assert "xyzzy" not in everything.lower()


def test_an_entry_that_the_clone_does_not_know_either_gets_a_warning():
    clone = Repository()
    write(Path("dumps"), merged(1, clone.commit("Start")))
    clone.commit("Oil it (#6)")
    exclude(6, 16, more='git = "clone"')
    said = run("export", "dumps").stderr
    assert f'"{REPO}#16", which matches nothing' in said and f'"{REPO}#6"' not in said
