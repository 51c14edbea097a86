"""Which clones are used, what is said of those that fall short, and what reading one never does."""

import json
import os
import shutil
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, export, merged, pull, run, tree, write
from sites import HOSTILE, broken_links, html, text

from pullbook.read.git.clone import Clone

GIT = ["--git", "clone"]
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="needs shell scripts or names that Windows refuses"
)


@pytest.fixture
def source():
    """Pull request 1 is in v1.0.0, and 2 is in no release."""
    made = Repository("source")
    made.commit("Start", {"gear.c": "one\n"})
    first = made.commit("First", {"gear.c": "one\ntwo\n"})
    made.tag("v1.0.0")
    write(Path("dumps"), merged(1, first), merged(2, made.commit("Second", {"gear.c": "three\n"})))
    return made


def answers(*flags):
    """What pull requests 1 and 2 shipped in, and the warnings."""
    result = run("export", "dumps", *flags)
    assert result.exit_code == 0, result.stderr
    records = [json.loads(line) for line in result.stdout.splitlines()]
    warnings = [line for line in result.stderr.splitlines() if line.startswith("warning")]
    return [record["released_in"] for record in records[:2]], "\n".join(warnings)


ALL_IS_WELL = ([["v1.0.0"], []], "")


def published(site="site"):
    return b"\n".join(name.encode() + content for name, content in tree(site).items()).decode()


# Matching


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:acme/widget.git",
        "ssh://git@ssh.github.com:443/acme/widget",
        "https://someone:secret@github.com/ACME/Widget/",
    ],
)
def test_a_clone_is_matched_by_its_remote(source, url):
    source.copy("clone", url=url)
    assert answers(*GIT) == ALL_IS_WELL


@pytest.mark.parametrize("kind", ["--bare", "--mirror", "--no-checkout"])
def test_a_clone_needs_no_files_checked_out(source, kind):
    source.copy("clone", kind)
    assert answers(*GIT) == ALL_IS_WELL


def test_a_worktree_is_a_clone(source):
    source.copy("first").git("worktree", "add", "--detach", "../clone", "v1.0.0")
    assert answers(*GIT) == ALL_IS_WELL


def test_a_remote_may_have_the_repositorys_earlier_name():
    clone = Repository(repo="acme/old")
    sha = clone.commit()
    old = pull(1, repo="acme/old", repo_id=5, updated_at=at(1))
    assert export(old, merged(2, sha, repo_id=5), flags=GIT)[2]["landed_as"] == sha


def test_a_forks_clone_publishes_only_what_upstream_has(source):
    clone = source.copy("clone", url="git@github.com:ana/widget.git")
    clone.git("remote", "add", "upstream", f"https://github.com/{REPO}")
    released, warning = answers(*GIT)
    assert released == [None, None] and "never fetched" in warning and "`git fetch upstream`" in warning
    clone.git("fetch", source.path, "main:refs/remotes/upstream/main")
    clone.git("update-ref", "refs/remotes/origin/main", clone.commit("Only in the fork"))
    assert answers(*GIT) == ALL_IS_WELL
    assert "Only in the fork" not in published(build(flags=GIT))


def test_a_clone_that_names_no_repository_can_be_given_one(source):
    source.git("remote", "remove", "origin")
    released, warning = answers("--git", "source")
    assert released == [None, None] and "OWNER/REPO=source" in warning
    assert answers("--git", f"{REPO}=source") == ALL_IS_WELL
    assert f"given for acme/wiget, and the dumps have {REPO}" in answers("--git", "acme/wiget=source")[1]


def test_the_setting_names_a_clone_from_its_own_folder(source):
    write(Path("config"), **{"mine.toml": f'git = "{REPO}=../source"'})
    assert answers("--config", "config/mine.toml") == ALL_IS_WELL


def test_the_clone_of_a_repository_that_is_not_kept_gets_no_warning(source):
    Repository("other", "acme/other").commit()
    write(Path("dumps"), **{"other.json": pull(1, repo="acme/other")})
    assert answers("--git", "source", "--git", "other", "--repo", REPO) == ALL_IS_WELL


def test_a_clone_among_the_dumps_is_not_read_as_dumps(source):
    source.commit(files={"fixture.json": json.dumps(pull(9)), "notes.txt": "No dump"})
    source.copy("dumps/widget")
    assert answers("--git", "dumps/widget") == ALL_IS_WELL
    assert list(export(flags=["--git", "dumps/widget"])) == [1, 2]


def test_dumps_may_lie_inside_the_clone(source):
    shutil.move("dumps", "source/dumps")
    os.chdir("source")
    assert answers("--git", ".") == ALL_IS_WELL


# Clones that fall short


@pytest.mark.parametrize(
    ("option", "expected", "cause", "remedy"),
    [
        ("--depth=1", [None, None], "shallow", "--unshallow"),
        ("--no-tags", [None, None], "no tag reads as a version", "git fetch --tags"),
        ("--single-branch", [["v1.0.0"], None], "only some branches", "set-branches origin"),
        ("--filter=blob:none", [["v1.0.0"], []], "no counts of lines", "without `--filter`"),
        ("--filter=tree:0", [["v1.0.0"], []], "no changed files", "without `--filter`"),
    ],
)
def test_a_clone_with_less_than_everything_says_so(source, option, expected, cause, remedy):
    source.copy("clone", option)
    released, warning = answers(*GIT)
    assert released == expected and cause in warning and remedy in warning


def test_without_old_content_files_are_named_but_not_counted(source):
    source.copy("clone", "--filter=blob:none")
    record = export(flags=GIT)[1]
    assert record["files"] == [{"path": "gear.c", "additions": None, "deletions": None}]
    assert record["additions"] is None


def assert_nothing_is_called_unreleased(cause):
    released, warning = answers(*GIT)
    assert released == [["v1.0.0"], None] and cause in warning
    site = build(flags=GIT)
    assert not any(
        word in text(page) for page in site.rglob("*.html") for word in ("Unreleased", "Not released")
    )


def test_a_clone_that_does_not_follow_tags_calls_nothing_unreleased(source):
    source.copy("clone").git("config", "remote.origin.tagOpt", "--no-tags")
    assert_nothing_is_called_unreleased("does not fetch tags")


def test_a_closed_milestone_gives_away_a_missing_tag(source):
    source.copy("clone")
    milestone = {"number": 1, "title": "v1.1", "state": "closed"}
    write(Path("dumps"), **{"1.json": merged(2, source.git("rev-parse", "HEAD"), milestone=milestone)})
    assert_nothing_is_called_unreleased("the milestone v1.1 is closed")


def test_a_clone_that_is_older_than_the_dumps_says_as_of_when_it_speaks(source):
    source.copy("clone")
    write(Path("dumps"), **{"3.json": merged(3, "3" * 40, merged_at=at(10))})
    result = run("build", "dumps", "--strict", *GIT)
    assert result.exit_code == 0 and "before 1 of the dumps' merges" in result.stderr
    assert "The clone ends on 2 Mar 2025" in text("site/acme/widget/pull/2.html", ".shipment")
    assert export(flags=GIT)[3]["released_in"] is None


def test_a_bare_clone_of_one_branch_calls_nothing_unreleased(source):
    source.copy("clone", "--bare", "--single-branch")
    write(Path("dumps"), **{"3.json": merged(3, "3" * 40, base="release-1.0")})
    assert_nothing_is_called_unreleased("single branch, and lacks release-1.0")


@pytest.mark.parametrize("when", [at(1), at(2), at(9)])
def test_an_unrelated_clone_is_not_used_though_its_commits_name_the_numbers(source, when):
    other = Repository("clone", "else/where")
    other.commit("Something else (#1)", when=when)
    other.tag("v9.0.0")
    released, warning = answers("--git", f"{REPO}=clone")
    assert released == [None, None] and f"none of the merges of {REPO}" in warning


@pytest.mark.parametrize("lost", ["HEAD", "HEAD~1", "HEAD~2", "v1.0.0"])
def test_a_damaged_clone_is_not_used(source, lost):
    source.lose(lost)
    released, warning = answers("--git", "source")
    assert released == [None, None] and "Clone it again" in warning


def test_a_tag_whose_file_is_empty_is_not_passed_over(source):
    source.tag("v1.1.0")
    (source.path / ".git/refs/tags/v1.0.0").write_text("")
    released, warning = answers("--git", "source")
    assert released == [None, None] and "refs/tags/v1.0.0 is broken" in warning


def test_a_remotes_head_may_name_a_branch_that_is_gone(source):
    source.copy("clone").git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/master")
    assert answers(*GIT) == ALL_IS_WELL


def test_a_commit_that_is_lost_after_it_was_cached_gets_a_warning(source):
    build(flags=["--git", "source"])
    write(Path("dumps"), **{"3.json": merged(3, source.git("rev-parse", "HEAD~2"))})
    source.lose("HEAD~2")
    result = run("build", "dumps", "--git", "source")
    assert result.exit_code == 0 and "Clone it again" in result.stderr


def test_without_old_content_a_reworded_cherry_pick_is_said_to_go_unnoticed(source):
    source.branch("release-1.0", "v1.0.0")
    source.commit("In other words", {"gear.c": "three\n"})
    source.tag("v1.0.1")
    source.switch("main")
    assert answers("--git", "source") == ([["v1.0.0"], ["v1.0.1"]], "")
    source.copy("clone", "--filter=blob:none")
    assert "cherry-pick that was reworded" in answers(*GIT, "--no-cache")[1]


def test_an_empty_clone_is_not_used(source):
    Repository()
    assert "it has no branch" in answers(*GIT)[1]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("nowhere", "is no folder"), ("x" * 300, "is no folder"), ("dumps", "is not a clone")],
    ids=["absent", "too long", "plain"],
)
def test_a_path_that_is_no_clone_is_an_error(source, path, cause):
    result = run("build", "dumps", "--git", path)
    assert result.exit_code == 1 and f"{path} {cause}" in result.stderr and not Path("site").exists()


def test_only_a_clone_needs_git(source, monkeypatch):
    monkeypatch.setenv("PATH", str(Path("nowhere").resolve()))
    assert answers() == ([None, None], "")
    result = run("export", "dumps", "--git", "source")
    assert result.exit_code == 1 and "needs the git program. Install it" in result.stderr


@posix_only
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("no program", "cannot start git: Exec format error"),
        ('#!/bin/sh\ncase "$*" in *diff-tree*) kill -9 $$;; esac\nexec {git} "$@"', "stopped by signal 9"),
    ],
    ids=["broken", "killed"],
)
def test_a_failure_of_git_itself_is_not_blamed_on_the_clone(source, monkeypatch, script, said):
    folder = write(Path("bin").resolve(), git=script.format(git=shutil.which("git")))
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    result = run("export", "dumps", "--git", "source")
    assert (result.exit_code, result.stdout) == (1, "") and said in result.stderr


def test_an_unwritable_temporary_folder_is_named(source, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "nowhere")
    assert "cannot write to the temporary folder" in run("export", "dumps", "--git", "source").stderr


# Odd histories


def test_a_clone_may_have_sha256_hashes():
    clone = Repository(options=["--object-format=sha256"])
    sha = clone.commit()
    clone.tag("v1.0.0")
    record = export(merged(1, sha), flags=GIT)[1]
    assert (len(record["landed_as"]), record["released_in"], record["additions"]) == (64, ["v1.0.0"], 1)


def test_a_local_graft_changes_nothing(source):
    source.git("replace", "--graft", "HEAD~1")
    assert answers("--git", "source") == ALL_IS_WELL
    assert export(flags=["--git", "source"])[1]["additions"] == 1


@pytest.mark.parametrize(
    "tagging",
    [["tag", "-m", "Of a tag", "v1.1.0", "inner"], ["symbolic-ref", "refs/tags/v1.1.0", "refs/tags/inner"]],
    ids=["nested", "symbolic"],
)
def test_a_tag_may_name_another(source, tagging):
    source.tag("inner")
    source.git(*tagging)
    assert answers("--git", "source") == ([["v1.0.0"], ["v1.1.0"]], "")


@pytest.mark.parametrize(
    ("tag", "commit", "when"), [("v1.1.0", "HEAD", "@0 +0000"), ("v1.0.0", "HEAD~1", "2099-01-01T00:00:00Z")]
)
def test_a_tag_with_a_wrong_date_takes_no_work_from_the_release_before(source, tag, commit, when):
    source.tag("v1.1.0")
    source.git("tag", "--force", "--message", "Again", tag, commit, when=when)
    assert answers("--git", "source") == ([["v1.0.0"], ["v1.1.0"]], "")


# What reading never does


@pytest.mark.parametrize("options", [[], ["--filter=blob:none"], ["--filter=tree:0"]], ids=str)
def test_the_clone_keeps_its_bytes_and_fetches_nothing(source, options):
    source.copy("clone", *options, url=source.path.as_uri())  # so a fetch would succeed, and show
    before = tree("clone")
    named = ["--git", f"{REPO}=clone"]
    assert "Shipped in" in text(build(flags=named) / REPO / "pull/1.html")
    for target in ("clone/gear.c", "clone/gear.c:1"):
        run("why", target, "dumps", *named)
    assert tree("clone") == before


@posix_only
def test_no_program_that_the_clone_names_is_run(source):
    source.commit(files={".gitattributes": "* diff=mine filter=mine\n"})
    clone = source.copy("clone")
    program, trace = Path("program").resolve(), Path("ran").resolve()
    program.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager diff.external diff.mine.textconv diff.mine.command filter.mine.clean"
    for key in keys.split():
        clone.git("config", key, program)
    assert "Shipped in" in text(build(flags=GIT) / REPO / "pull/1.html")
    for target in ("clone/gear.c", "clone/gear.c:1"):
        assert "#2" in run("why", target, "dumps").stdout
    assert not trace.exists()
    clone.git("blame", "gear.c")
    assert trace.exists()


def test_a_hooks_variables_do_not_lead_to_another_repository(source, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(Repository("other", "else/where").path / ".git"))
    assert answers("--git", "source") == ALL_IS_WELL


def test_nothing_that_is_only_local_is_published(source):
    clone = source.copy("clone")
    clone.commit("SECRET on main (#8)")
    clone.branch("release-7.7")
    clone.commit("SECRET on a branch")
    clone.tag("v7.7.0")
    (clone.path / "gear.c").write_text("changed")
    clone.git("stash", "push", "--message", "SECRET in the stash")
    clone.git("tag", "v7.7.1", "stash")
    released, warning = answers(*GIT)
    assert released == [["v1.0.0"], []] and "v7.7.0, v7.7.1" in warning
    everything = published(build(flags=GIT))
    assert not any(word in everything for word in ("SECRET", "release-7", "v7.7"))


def test_no_address_is_published(source):
    source.commit("Thank cy@example.invalid and <dee@localhost>", author="eve@example.invalid")
    source.commit(f"{'x' * 285} fay@example.invalid")
    everything = published(build(flags=["--git", "source"]))
    assert "Thank …@… and" in everything
    assert "@example" not in everything and "@localhost" not in everything


@pytest.mark.parametrize("is_in_the_dumps", [True, False])
def test_nothing_of_an_excluded_pull_request_is_published(source, is_in_the_dumps):
    sha = source.commit("SECRET (#3)", {"SECRET.c": "1"})
    source.tag("v1.1.0")
    source.branch("release-1.0", "v1.0.0")
    source.pick(sha, "-x")
    if is_in_the_dumps:
        write(Path("dumps"), **{"3.json": merged(3, sha)})
    Path("pullbook.toml").write_text(f'git = "source"\nexclude.items = ["{REPO}#3"]')
    everything = published(build())
    assert "v1.1.0" in everything
    assert "secret" not in everything.lower() and sha[:7] not in everything


@posix_only
def test_odd_names_and_messages_stay_text(source):
    sha = source.commit(HOSTILE, {'<b>\n"x".c': "1", "-p": "2"}, author="{{ 7*7 }}")
    source.commit(f"{HOSTILE} \x1b[2J")
    for name in ("-x/v2.0.0", "<b>-v3.0.0", os.fsdecode(b"\xff-v4.0.0"), "main", "nightly"):
        source.git("update-ref", f"refs/tags/{name}", "HEAD")
    source.git("tag", "v5.0.0", "HEAD:gear.c")
    site = build(**{"3.json": merged(3, sha)}, flags=["--git", "source"])
    releases = text(site / REPO / "releases/index.html")
    assert all(name in releases for name in ("-x/v2.0.0", "<b>-v3.0.0", "\ufffd-v4.0.0"))
    assert "nightly" not in releases and "v5.0.0" not in releases
    assert HOSTILE in "".join(text(page) for page in site.glob("*/*/releases/tag/*.html"))
    assert [node.text() for node in html(site / REPO / "pull/3.html").css("#files code")] == [
        "-p",
        '<b>\n"x".c',
    ]
    assert "<script>alert" not in "".join(page.read_text() for page in site.rglob("*.html"))
    assert broken_links(site) == []


# Rebuilding


def add_a_commit(source):
    write(Path("dumps"), **{"3.json": merged(3, source.commit("Third"))})


def force_push(source):
    source.git("reset", "--hard", "v1.0.0")
    source.commit("Second, once more (#2)", {"cog.c": "1\n"})
    source.git("reflog", "expire", "--expire=all", "--all")
    source.git("gc", "--prune=now")


CHANGES = {
    "a new commit": add_a_commit,
    "a new tag": lambda source: source.tag("v1.1.0"),
    "a moved tag": lambda source: source.git("tag", "--force", "v1.0.0"),
    "a deleted tag": lambda source: source.git("tag", "--delete", "v1.0.0"),
    "a force-push": force_push,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_rebuild_equals_a_clean_build(source, change):
    before = tree(build(flags=["--git", "source"]))
    CHANGES[change](source)
    build(flags=["--git", "source"])
    build(flags=["--git", "source", "--no-cache", "-o", "clean"])
    assert before != tree("clean") == tree("site")


def test_a_rebuild_reads_only_new_commits(source, monkeypatch):
    build(flags=["--git", "source"])
    add_a_commit(source)
    read, outputs = Clone.read, []

    def recording(clone, *arguments, **options):
        output = read(clone, *arguments, **options)
        if "--name-status" not in arguments:  # paths are listed anew for the last stretch of history
            outputs.append(output)
        return output

    monkeypatch.setattr(Clone, "read", recording)
    build(flags=["--git", "source"])
    everything = b"".join(outputs)
    assert b"Third" in everything and b".txt" in everything
    assert b"Second" not in everything and b"gear.c" not in everything
