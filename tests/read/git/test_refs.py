"""Only what there is evidence that GitHub has is published, and a faithful copy loses nothing."""

import os
import shutil
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, merged, run, tree, write

URL = f"https://github.com/{REPO}.git"
EVERYTHING = ("v1.0.0", "v1.0.1", "On no branch", "After the last merge")
TIDYING = {
    "as it is": [],
    "pack-refs": [["pack-refs"]],
    "gc": [["gc"]],
    "gc, months later": [["reflog", "expire", "--expire=all", "--all"], ["gc", "--prune=now"]],
}
tidied = pytest.mark.parametrize("tidying", TIDYING)


@pytest.fixture
def github():
    made = Repository("github")
    made.commit("Start")
    first = made.commit("First")
    made.tag("v1.0.0")
    made.git("switch", "--detach")
    made.commit("On no branch")
    made.tag("v1.0.1")
    made.switch("main")
    write(Path("dumps"), merged(1, first), merged(2, made.commit("Second")))
    made.commit("After the last merge")
    return made


def built(clone, tidying="as it is"):
    """All that the site says, and what the terminal does."""
    for command in TIDYING[tidying]:
        clone.git(*command)
    result = run("build", "dumps", "--git", f"{REPO}={clone.path.name}")
    assert result.exit_code == 0, result.stderr
    site = b"\n".join(name.encode() + content for name, content in tree("site").items())
    return site.decode(errors="replace"), result.stderr


def add_secrets(clone):
    clone.commit("SECRET work", {"secret.c": "1"})
    clone.tag("v7.7.0")
    return clone


def private_copy(github):
    private = github.copy("private")
    private.git("tag", "v7.7.1")  # on a commit that is public
    return add_secrets(private)


# Faithful copies


def without_remote(github):
    clone = github.copy("clone", "--mirror")
    clone.git("remote", "remove", "origin")
    return clone


def without_config(github):
    clone = github.copy("clone", "--mirror")
    (clone.path / "config").unlink()
    return clone


def updated_mirror(github):
    github.git("tag", "later", "v1.0.1")
    github.git("tag", "--delete", "v1.0.1")
    clone = github.copy("clone", "--mirror")
    github.git("tag", "v1.0.1", "later")
    clone.git("-c", f"url.{github.path}.insteadOf={URL}", "fetch")
    return clone


def actions_checkout(github):
    clone = Repository()
    clone.git("config", f"url.{github.path}.insteadOf", URL)
    clone.git(
        "fetch", "--no-tags", "origin", "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"
    )
    clone.git("checkout", "-B", "main", "origin/main")
    return clone


def actions_checkout_of_a_branch_that_moved(github):
    clone = actions_checkout(github)
    clone.git("fetch", "--no-tags", "origin", f"+{github.git('rev-parse', 'main')}:refs/remotes/origin/main")
    return clone


COPIES = {
    "fresh": lambda github: github.copy("clone"),
    "mirror": lambda github: github.copy("clone", "--mirror"),
    "mirror without remote": without_remote,
    "mirror without config": without_config,
    "updated mirror": updated_mirror,
    "Actions": actions_checkout,
    "Actions, fetching twice": actions_checkout_of_a_branch_that_moved,
    "of a folder": lambda github: github.copy("clone", url=str(github.copy("mirror.git", "--mirror").path)),
}


@tidied
@pytest.mark.parametrize("kind", COPIES)
def test_a_faithful_copy_loses_nothing(github, kind, tidying):
    site, said = built(COPIES[kind](github), tidying)
    assert all(word in site for word in EVERYTHING)
    assert "held back" not in said and "warning" not in said


def test_a_fresh_bare_clone_loses_nothing(github):
    site, said = built(github.copy("clone", "--bare"))
    assert all(word in site for word in EVERYTHING) and "held back" not in said


def test_work_in_progress_is_counted_and_costs_no_release(github):
    clone = github.copy("clone")
    clone.commit("SECRET work", {"secret.c": "1"})
    site, said = built(clone)
    assert all(word in site for word in EVERYTHING) and "SECRET" not in site
    assert "held back 1 commit," in said and "warning" not in said


# Clones that hold more than GitHub does


def amended(github):
    clone = add_secrets(github.copy("clone"))
    clone.git("commit", "--amend", "--message", "SECRET, amended")
    return clone


def second_remote(github):
    clone = github.copy("clone")
    clone.git("remote", "add", "private", private_copy(github).path)
    clone.git("fetch", "private")
    return clone


def fetched_by_url(github):
    clone = github.copy("clone")
    clone.git("fetch", "--tags", private_copy(github).path)
    return clone


def pushed_into_bare(github):
    clone = github.copy("clone", "--bare")
    add_secrets(github.copy("work")).git("push", clone.path, "main", "main:release-7.7", "v7.7.0")
    return clone


def remote_added_again(github):
    clone = add_secrets(github.copy("clone"))
    clone.branch("release-7.7")
    clone.git("remote", "remove", "origin")
    clone.git("remote", "add", "origin", URL)
    return clone


LEAKS = {
    "an amended commit": amended,
    "a second remote": second_remote,
    "a fetch by URL": fetched_by_url,
    "a push into a bare clone": pushed_into_bare,
    "a remote added again": remote_added_again,
}
OTHER_ORIGINS = {
    "internal": lambda private: private.copy("clone", url=f"git@git.example.invalid:{REPO}.git"),
    "internal mirror": lambda private: private.copy(
        "clone", "--mirror", url=f"https://example.invalid/{REPO}"
    ),
    "private fork": lambda private: private.copy("clone", url="https://github.com/corp/widget"),
    "working clone": lambda private: private.copy("clone", "--bare", url=str(private.path)),
}


def assert_kept_secret(site, said):
    assert not any(word in site for word in ("SECRET", "v7.7", "release-7"))
    assert said.count("held back") == 1 and "fresh clone" in said


@tidied
@pytest.mark.parametrize("leak", LEAKS)
def test_what_github_may_lack_is_held_back(github, leak, tidying):
    site, said = built(LEAKS[leak](github), tidying)
    assert_kept_secret(site, said)
    # A fetch of all another repository's tags hides, once they are packed, which were here before.
    assert "v1.0.0" in site or (leak == "a fetch by URL" and tidying != "as it is")


@pytest.mark.parametrize("origin", OTHER_ORIGINS)
def test_a_clone_of_another_copy_gives_only_what_the_dumps_name(github, origin):
    site, said = built(OTHER_ORIGINS[origin](private_copy(github)))
    assert_kept_secret(site, said)
    assert "After the last merge" not in site and "Not released" not in site
    assert "file1.txt" in site  # what the first pull request changed


def test_a_second_remotes_tags_stay_back_after_its_fetch_is_forgotten(github):
    clone = second_remote(github)
    clone.git("-c", f"url.{github.path}.insteadOf={URL}", "fetch", "origin")
    site, said = built(clone)
    assert_kept_secret(site, said)
    assert all(word in site for word in EVERYTHING)


def test_the_advised_fetch_brings_back_what_github_has(github):
    clone = OTHER_ORIGINS["internal"](private_copy(github))
    assert f"`git remote add upstream https://github.com/{REPO}`" in built(clone)[1]
    clone.git("remote", "add", "upstream", URL)
    clone.git("config", f"url.{github.path}.insteadOf", URL)
    clone.git("fetch", "--tags", "upstream")
    site, said = built(clone)
    assert_kept_secret(site, said)
    assert all(word in site for word in EVERYTHING)


# git's own guards


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_a_git_that_is_too_old_is_named(github, monkeypatch):
    folder = write(Path("bin").resolve(), git="#!/bin/sh\necho git version 2.25.1")
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    assert "needs git 2.32 or later, and this is 2.25" in run("export", "dumps", "--git", "github").stderr


def configure(monkeypatch, key, value):
    for name, text in {"COUNT": "1", "KEY_0": key, "VALUE_0": value}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", text)


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_a_clone_of_another_owner_is_trusted_through_the_environment(github, monkeypatch):
    script = f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shutil.which("git")} "$@"'
    folder = write(Path("bin").resolve(), git=script)
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert f"--add safe.directory {github.path}" in run("export", "dumps", "--git", "github").stderr
    configure(monkeypatch, "safe.directory", str(github.path))
    assert "v1.0.0" in run("export", "dumps", "--git", "github").stdout


def test_a_refusal_of_bare_clones_gets_advice_that_works(github, monkeypatch):
    github.copy("clone", "--mirror")
    Path("gitconfig").write_text("[safe]\nbareRepository = explicit\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("gitconfig").resolve()))
    assert "GIT_CONFIG_KEY_0=safe.bareRepository" in run("export", "dumps", "--git", "clone").stderr
    configure(monkeypatch, "safe.bareRepository", "all")
    assert "v1.0.0" in run("export", "dumps", "--git", "clone").stdout
