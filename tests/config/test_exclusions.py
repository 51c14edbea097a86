from pathlib import Path

import pytest
from dumps import REPO, at, comment, event, pull, run, tree, write

SECRET = "xyzzy"


@pytest.fixture(autouse=True)
def dumps():
    source = {"issue": {"html_url": "https://github.com/far/away/issues/3", "title": "Elsewhere"}}
    talk = comment("Spammer", at(2), SECRET, id=4567), event("cross-referenced", "ben", at(3), source=source)
    write(
        Path("dumps"),
        pull(1, *talk, body="Fixes only/named#4", milestone={"title": "m"}),
        pull(120, title="plugh"),
        pull(1, repo="acme/internal", title="plover", repo_id=5),
        pull(2, repo="acme/former", repo_id=5, updated_at=at(2)),
    )


def exclude(key, entry):
    Path("pullbook.toml").write_text(f'[exclude]\n{key} = ["{entry}"]', "utf-8")


@pytest.mark.parametrize(
    ("key", "entry", "hidden"),
    [
        ("users", "spammer ", SECRET),
        ("users", " @Spammer\u200b", SECRET),
        ("users", "https://github.com/spammer/", SECRET),
        ("users", "github.com/spammer?tab=repositories", SECRET),
        ("repositories", " acme/internal/", "plover"),
        ("repositories", "https://github.com/acme/internal", "plover"),
        ("repositories", "git@github.com:acme/internal.git", "plover"),
        ("repositories", "acme/former", "plover"),
        ("items", "acme/former#1", "plover"),
        ("items", f"{REPO} #120 ", "plugh"),
        ("items", f"github.com/{REPO}/pull/120/files", "plugh"),
        ("comments", "#IssueComment-4567 ", SECRET),
    ],
)
def test_an_entry_is_read_as_meant(key, entry, hidden):
    assert hidden in run("export", "dumps").stdout
    exclude(key, entry)
    result = run("export", "dumps")
    assert (result.exit_code, hidden in result.stdout, "warning" in result.stderr) == (0, False, False)


@pytest.mark.parametrize(
    ("key", "entry", "advice"),
    [
        ("repositories", "acme/intrnal", 'Did you mean "acme/internal"?'),
        ("repositories", "akme/internal", 'Did you mean "acme/internal"?'),
        ("repositories", "acme/secret", "nothing there is like it"),
        ("items", f"{REPO}#102", f'Did you mean "{REPO}#120"?'),
        ("items", "acme/widgt#120", f'Did you mean "{REPO}#120"?'),
        ("items", f"{REPO}#9999", "nothing there is like it"),
        ("comments", "issuecomment-456", f'Did you mean "issuecomment-4567" in {REPO}#1?'),
        ("comments", "discussion_r4567", f'Did you mean "issuecomment-4567" in {REPO}#1?'),
        ("comments", "issuecomment-99", "nothing there is like it"),
        ("users", "spamer", 'Did you mean "spammer"?'),
        ("users", "no such/user", "nothing there is like it"),
    ],
)
def test_an_entry_that_matches_nothing_stops_a_strict_build(key, entry, advice):
    exclude(key, entry)
    result = run("build", "dumps", "--strict")
    assert (result.exit_code, Path("site").exists()) == (1, False)
    assert f'`exclude.{key}` has "{entry}", which matches nothing' in result.stderr
    assert advice in result.stderr


@pytest.mark.parametrize("command", [["build"], ["export"], ["notes", "--milestone", "m"]])
def test_every_command_warns_every_time_and_publishes_no_warning(command):
    exclude("users", "spamer")
    for _ in ("cold", "warm"):
        result = run(*command, "dumps")
        assert (result.exit_code, "spamer" in result.stderr) == (0, True)
        assert "spamer" not in result.stdout + repr(tree("site"))


@pytest.mark.parametrize(
    ("key", "entry"),
    [
        ("repositories", REPO),
        ("repositories", "far/away"),
        ("repositories", "only/named"),
        ("items", "far/away#3"),
        ("comments", "issuecomment-4567"),
        ("users", "spammer"),
    ],
)
def test_an_entry_may_match_a_mere_reference_or_what_repo_does_not_keep(key, entry):
    exclude(key, entry)
    result = run("build", "dumps", "--strict", "--repo", "acme/internal")
    assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize(("settings", "status"), [('title = "A"', 0), ('[exclude]\nusers = ["spammer"]', 1)])
@pytest.mark.parametrize("path", ["dumps", "dumps/0.json"])
def test_settings_among_the_dumps_get_a_hint_and_a_warning_if_they_hide_something(settings, status, path):
    stray = Path("dumps", "pullbook.toml")
    stray.write_text(settings)
    result = run("build", path, "--strict")
    assert (result.exit_code, f"pass --config {stray}" in result.stderr) == (status, True)
    assert "is not used" not in run("build", path, "--config", stray).stderr
