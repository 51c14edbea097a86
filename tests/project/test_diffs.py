import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, comment, commit, export, inflated, merged, pull, run, tree, write
from sites import broken_links, html

from pullbook.analyse.shipping import commit_ranges
from pullbook.config.settings import Settings
from pullbook.console import Silent
from pullbook.project import changed_files
from pullbook.project.project import Request

GIT = ["--git", "clone"]


@pytest.fixture
def clone():
    clone = Repository()
    clone.commit(files={"gear.c": "int teeth;\nint size;\n"})
    clone.tag("v1.0.0")
    return clone


def propose(clone, number, files, *events, start="main", **fields):
    """A pull request whose commit only its ref has."""
    clone.git("switch", "--detach", start)
    sha = clone.commit(f"Proposal {number}", files)
    clone.git("update-ref", f"refs/pull/{number}/head", sha)
    clone.switch("main")
    return pull(number, *events, head={"ref": "topic", "sha": sha}, **fields)


def diffs(site):
    """By number, and then by path."""
    found = {}
    for bundle in site.glob("_diffs/*/*/*.js"):
        found |= json.loads(inflated(re.search(r'"deflated":"(.*)"', bundle.read_text())[1]))
    return {int(number): {file["path"]: file for file in files} for number, files in found.items()}


def patch(number):
    return Request(["dumps"], Settings(git=["clone"])).run(
        Silent(), lambda project: project.patch((REPO, number))
    )


def test_an_open_pull_request_is_compared_with_where_it_left_its_base(clone):
    dump = propose(clone, 1, {"gear.c": "int teeth;\nlong size;\n"})
    clone.commit(files={"later.c": "later\n"})
    site = build(dump, flags=GIT)
    assert [file["hunks"] for file in diffs(site)[1].values()] == [
        "@@ -1,2 +1,2 @@\n int teeth;\n-int size;\n+long size;"
    ]
    assert export(dump, flags=GIT)[1]["files"] == [{"path": "gear.c", "additions": 1, "deletions": 1}]
    assert patch(1).decode() == clone.git("diff", "main...refs/pull/1/head") + "\n"
    assert broken_links(site) == []


def test_what_was_merged_in_from_the_base_is_no_part_of_the_diff(clone):
    propose(clone, 1, {"own.c": "own\n"})
    clone.commit(files={"later.c": "later\n"})
    clone.git("switch", "--detach", "refs/pull/1/head")
    head = clone.merge("main")
    clone.git("update-ref", "refs/pull/1/head", head)
    clone.switch("main")
    assert list(diffs(build(pull(1, head={"sha": head}), flags=GIT))[1]) == ["own.c"]


def test_a_rejected_pull_request_keeps_commits_that_landed_after_it_closed(clone):
    propose(clone, 9, {"first.c": "1\n"})
    dump = propose(clone, 1, {"second.c": "2\n"}, start="refs/pull/9/head", closed_at=at(5))
    clone.merge("refs/pull/9/head", when=at(9))
    assert list(diffs(build(dump, flags=GIT))[1]) == ["first.c", "second.c"]


def test_a_list_of_commits_that_github_cut_short_does_not_give_the_base(clone, monkeypatch):
    monkeypatch.setattr(commit_ranges, "_MOST_LISTED", 1)
    propose(clone, 1, {"first.c": "1\n"})
    head = propose(clone, 1, {"second.c": "2\n"}, start="refs/pull/1/head")["pull"]["head"]
    assert list(diffs(build(pull(1, commit(head["sha"]), head=head), flags=GIT))[1]) == [
        "first.c",
        "second.c",
    ]


def test_only_a_head_that_the_dumps_name_is_used(clone):
    dump = propose(clone, 1, {"known.c": "known\n"})
    propose(clone, 1, {"newer.c": "newer\n"}, start="refs/pull/1/head")
    propose(clone, 2, {"other.c": "other\n"})
    propose(clone, 3, {"unnamed.c": "unnamed\n"})
    site = build(dump, pull(2, head={"sha": "a" * 40}), pull(3), flags=GIT)
    assert {number: list(files) for number, files in diffs(site).items()} == {1: ["known.c"]}


def test_names_renames_modes_and_binary_files_and_cuts_generated_ones(clone):
    clone.commit(files={"run.sh": "run\n", "link": "text\n"})
    clone.git("mv", "gear.c", 'wheel "é".c')
    (clone.path / "run.sh").chmod(0o755)
    (clone.path / "link").unlink()
    (clone.path / "link").symlink_to("run.sh")
    sha = clone.commit("All kinds (#1)", {"logo.png": "\0", "yarn.lock": "a package\n" * 5000})
    files = diffs(build(merged(1, sha), flags=GIT))[1]
    assert files['wheel "é".c']["previous_path"] == "gear.c"
    assert files["run.sh"]["modes"] == ["100644", "100755"]
    assert (files["link"]["additions"], files["link"]["deletions"]) == (1, 1)
    assert files["logo.png"]["is_binary"]
    lock = files["yarn.lock"]
    assert lock["fold"] == "generated" and 0 < lock["lines_cut"] == 5000 - lock["hunks"].count("\n+")


def test_a_missing_file_costs_only_its_own_pull_request(clone):
    dumps = [propose(clone, number, {f"{number}.c": f"line {number}\n"}) for number in (1, 2)]
    clone.lose("refs/pull/1/head:1.c")
    result = run("build", write(Path("dumps"), *dumps), *GIT)
    assert "1 pull request (#1)" in result.stderr
    assert list(diffs(Path("site"))) == [2]
    assert [record["additions"] for record in export(*dumps, flags=GIT).values()] == [None, 1]
    assert patch(1) is None


def test_what_holds_or_undoes_an_excluded_pull_request_has_no_diff(clone):
    secret = clone.commit("Add the key (#1)", {"key.txt": "hunter2\n"})
    clone.git("revert", "--no-commit", secret)
    undone = clone.commit(f'Revert "Add the key (#1)" (#2)\n\nThis reverts commit {secret}.', {"x": "x\n"})
    hidden = propose(clone, 3, {"plan.txt": "hunter2\n"})
    stacked = propose(clone, 4, {"more.txt": "more\n"}, start="refs/pull/3/head")
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#1", "{REPO}#3"]')
    dumps = merged(1, secret), merged(2, undone), hidden, stacked, propose(clone, 5, {"fine.c": "fine\n"})
    assert list(diffs(build(*dumps, flags=GIT))) == [5]
    assert export(*dumps, flags=GIT)[4]["files"] is None


def test_a_dump_with_patches_needs_no_clone(clone):
    url = f"https://github.com/{REPO}/pull/1/files"
    hunks = "@@ -1,2 +1,2 @@\n int teeth;\n-int size;\n+long size;"
    renamed = {"filename": "cog.c", "previous_filename": "gear.c", "status": "renamed", "patch": hunks}
    files = [renamed | {"additions": 1, "deletions": 1, "html_url": url}]
    shown = diffs(build(pull(1), **{"files.json": files}))[1]["cog.c"]
    assert (shown["hunks"], shown["previous_path"]) == (hunks, "gear.c")
    Path("1.patch").write_bytes(patch(1))
    clone.git("apply", Path("1.patch").resolve())
    assert (clone.path / "cog.c").read_text() == "int teeth;\nlong size;\n"


def dumped(name, **fields):
    url = f"https://github.com/{REPO}/pull/1/files"
    return {"filename": name, "status": "added", "additions": 0, "deletions": 0, "html_url": url} | fields


NEW_FILE = dumped("Icon\r", additions=1, patch="@@ -0,0 +1 @@\n+a\rb\r\n\\ No newline at end of file")


def test_a_dumped_patch_keeps_carriage_returns_and_empty_files(clone):
    empty = dumped("empty", sha=hashlib.sha1(b"blob 0\0").hexdigest())
    write(Path("dumps"), pull(1), [NEW_FILE, empty])
    Path("1.patch").write_bytes(patch(1))
    clone.git("apply", "--cached", Path("1.patch").resolve())
    assert [clone.git("cat-file", "-s", f":{name}") for name in ("Icon\r", "empty")] == ["4", "0"]


@pytest.mark.parametrize(
    "hunks", ["@@ -0,0 +1,2 @@\n+a", "+a\n+b", "@@ -0,0 +1 @@\n+a\ndiff --git a/b b/b", ""]
)
def test_a_damaged_patch_is_not_shown_as_the_change(hunks):
    site = build(pull(1), [NEW_FILE, dumped("cut.c", additions=2, patch=hunks)])
    assert diffs(site)[1]["cut.c"]["hunks"] is None


@pytest.mark.parametrize(
    "lacking",
    [
        dumped("logo.png"),
        dumped("gear.c", status="modified", additions=9000),
        dumped("cog.c", status="renamed", previous_filename="gear.c", additions=9000),
    ],
)
def test_git_refuses_a_patch_that_lacks_a_files_lines(clone, lacking):
    write(Path("dumps"), pull(1), [NEW_FILE, lacking])
    Path("1.patch").write_bytes(patch(1))
    with pytest.raises(AssertionError, match="cannot apply"):
        clone.git("apply", Path("1.patch").resolve())


def test_links_to_a_diff_stay_in_the_site_unless_diffs_are_off(clone):
    files, anchor = f"https://github.com/{REPO}/pull/1/files", "#diff-" + hashlib.sha256(b"a.c").hexdigest()
    body = f"{files} {files}{anchor}R1 {files}/abcdef0{anchor}R1"
    dumps = propose(clone, 1, {"a.c": "a\n"}), pull(2, comment("bo", at(3), body))

    def links(site):
        return [link.attributes["href"] for link in html(site / REPO / "pull/2.html").css(".prose a")]

    assert links(build(*dumps, flags=GIT)) == ["1.html#files", f"1.html{anchor}R1", f"1.html{anchor}"]
    Path("pullbook.toml").write_text("diffs = false")
    site = build(*dumps, flags=GIT)
    assert links(site) == body.split() and not diffs(site)
    assert "a.c" in (site / REPO / "pull/1.html").read_text()


def test_a_rebuild_reads_only_new_diffs_and_equals_a_clean_one(clone, monkeypatch):
    first = propose(clone, 1, {"a.c": "a\n"}, commit("f"))
    build(first, flags=GIT)
    second = propose(clone, 2, {"b.c": "b\n"})
    read, reader = [], changed_files.file_diffs
    monkeypatch.setattr(
        changed_files, "file_diffs", lambda clone, spans: read.extend(spans) or reader(clone, spans)
    )
    build(first, second, flags=GIT)
    export(first, second, flags=GIT)
    rebuilt = tree(build(first, second, flags=GIT))
    assert [span.after for span in read] == [second["pull"]["head"]["sha"]]
    shutil.rmtree("site")
    assert tree(build(first, second, flags=[*GIT, "--no-cache"])) == rebuilt


def test_a_ref_that_is_fetched_later_gives_the_next_build_its_diff(clone):
    dump = propose(clone, 1, {"own.c": "own\n"})
    clone.git("update-ref", "-d", "refs/pull/1/head")
    dump, head = pull(1, commit(dump["pull"]["head"]["sha"])), dump["pull"]["head"]["sha"]
    assert diffs(build(dump, flags=GIT)) == {}
    clone.git("update-ref", "refs/pull/1/head", head)
    assert list(diffs(build(flags=GIT))[1]) == ["own.c"]
