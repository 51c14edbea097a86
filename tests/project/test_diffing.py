"""The changed files, commit messages and merge times that a clone adds."""

import json
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, SAMPLES, at, build, commit, export, gaps, merged, pull, run, write
from sites import html, text

GIT = ["--git", "clone"]
TEN_LINES = "".join(f"line {number}\n" for number in range(10))


@pytest.fixture
def clone():
    made = Repository()
    made.commit("Start", {"gear.c": TEN_LINES})
    made.tag("v1.0.0")
    return made


def changes(record):
    return {file["path"]: (file["additions"], file["deletions"]) for file in record["files"]}


def with_commits(number, merge, shas):
    head = {"ref": "work", "label": "ana:work", "sha": shas[-1]}
    return merged(number, merge, *map(commit, shas), head=head, commits=len(shas))


def test_a_squash_has_its_files_and_size_everywhere(clone):
    clone.git("mv", "gear.c", "cog.c")
    sha = clone.commit(files={"cog.c": TEN_LINES.replace("line 9", "last"), "é.bin": "\0", "new.c": "1\n2\n"})
    record = export(merged(1, sha), flags=GIT)[1]
    assert changes(record) == {"cog.c": (1, 1), "é.bin": (0, 0), "new.c": (2, 0)}
    assert (record["additions"], record["deletions"]) == (3, 1) and "files" not in gaps(record)
    site = build(flags=GIT)
    assert "+3 −1 in 3 files" in text(site / REPO / "pull/1.html", ".byline")
    assert (
        "changed files"
        not in (text(site / REPO / "pull/1.html", "aside") + text(site / "sources.html")).lower()
    )
    header, row = (
        line.split(",") for line in run("export", "dumps", "--format", "csv", *GIT).stdout.splitlines()
    )
    assert [row[header.index(name)] for name in ("additions", "deletions")] == ["3", "1"]


def test_the_remedy_names_a_clone_only_where_one_would_help():
    site = build(merged(1, "1" * 40), pull(2))
    assert text(site / "sources.html", ".gaps li").count("--git") == 1
    assert "--git widget.git. In #1" in text(site / "sources.html", ".gaps li")


@pytest.mark.parametrize("way", ["merge", "fast-forward"])
@pytest.mark.parametrize("lists_commits", [True, False])
def test_what_it_merged_in_from_its_base_is_not_its_change(clone, way, lists_commits):
    clone.branch("work")
    shas = [clone.commit(files={"mine.c": "1\n"})]
    clone.switch("main")
    clone.commit(files={"theirs.c": "1\n"})
    clone.switch("work")
    shas.append(clone.merge("main"))
    clone.switch("main")
    if way == "merge":
        landing = clone.merge("work")
    else:
        clone.git("merge", "--ff-only", "work")
        landing = shas[-1]
    dump = with_commits(1, landing, shas)
    if not lists_commits:
        dump["events"] = []
    record = export(dump, flags=GIT)[1]
    assert changes(record) == {"mine.c": (1, 0)}


def test_a_rebased_one_spans_all_its_commits(clone):
    clone.commit("Another's", {"theirs.c": "1\n"})
    clone.commit("One", {"a.c": "1\n", "b.c": "1\n"})
    sha = clone.commit("Two", {"a.c": "2\n"})
    record = export(merged(1, sha, commit("a", "One"), commit("b", "Two")), flags=GIT)[1]
    assert changes(record) == {"a.c": (1, 0), "b.c": (1, 0)}


def test_two_that_came_with_one_merge_each_have_their_own_files(clone):
    clone.branch("work")
    first, second = clone.commit(files={"a.c": "1\n"}), clone.commit(files={"b.c": "1\n"})
    clone.switch("main")
    merge = clone.merge("work")
    records = export(with_commits(1, None, [first]), with_commits(2, merge, [second]), flags=GIT)
    assert [list(changes(record)) for record in records.values()] == [["a.c"], ["b.c"]]


def test_an_empty_change_has_no_files_and_shifts_no_others(clone):
    clone.git("commit", "--allow-empty", "--message", "Nothing")
    empty = clone.git("rev-parse", "HEAD")
    first = clone.git("rev-parse", "v1.0.0^{commit}")
    last = clone.commit(files={"a.c": "1\n"}, when=at(3))
    records = export(merged(1, first), merged(2, empty), merged(3, last), flags=GIT)
    assert [changes(record) for record in records.values()] == [{"gear.c": (10, 0)}, {}, {"a.c": (1, 0)}]


def test_one_that_is_not_in_the_clone_keeps_its_gap(clone):
    record = export(merged(1, clone.commit()), merged(2, "2" * 40), flags=GIT)[2]
    assert (record["files"], record["additions"]) == (None, None) and "files" in gaps(record)


# Link dumps

SQUASH = "Fix it (#381)\n\nThe <b>whole</b> story.\n\nSigned-off-by: Ana <ana@example.invalid>"


def link_dump_with(merge, last_commit=None):
    """The sample of pull request 381, which was merged on 12 January 2025, with these hashes."""
    (file,) = SAMPLES.glob("*381*")
    dump = file.read_text("utf-8")
    hashes = {
        "604fcaccbd98bfff395999d031b49bc497945dc4": merge,
        "6c3e074e9ff8776ad99b44def15bc22ec7adada2": last_commit,
    }
    for old, new in hashes.items():
        dump = dump.replace(old, new or old).replace(old[:7], (new or old)[:7])
    write(Path("dumps"), **{"381.txt": dump})
    return export(flags=GIT)[381]


def test_a_link_dump_gains_whole_messages_and_the_time_of_its_merge():
    clone = Repository(repo="NVIDIA/cuda-python")
    own = clone.commit("A title\n\nAnd its body", when="2025-01-11T10:00:00Z")
    merge = clone.commit(SQUASH, when="2025-01-12T17:04:25Z", address="noreply@github.com")
    record = link_dump_with(merge, own)
    messages = {event.get("sha"): event.get("message") for event in record["timeline"]}
    assert messages[own] == "A title\n\nAnd its body"
    assert messages[merge] == SQUASH.replace("ana@example.invalid", "…@…")
    assert record["merged_at"] == record["closed_at"] == "2025-01-12T17:04:25Z"
    assert "example.invalid" not in json.dumps(record) and "files" not in gaps(record)
    page = build(flags=GIT) / "NVIDIA/cuda-python/pull/381.html"
    assert "The <b>whole</b> story." in html(page).css_first(".message p").text()
    assert "And its body" in text(page) and "12 Jan 2025, 17:04" in text(page)


@pytest.mark.parametrize(
    ("when", "address"),
    [("2025-01-12T17:04:25Z", "ana@example.invalid"), ("2025-01-09T17:04:25Z", "noreply@github.com")],
)
def test_a_commit_by_a_person_or_of_another_day_gives_no_merge_time(when, address):
    clone = Repository(repo="NVIDIA/cuda-python")
    record = link_dump_with(clone.commit(SQUASH, when=when, address=address))
    assert record["landed_as"] and record["merged_at"] == "2025-01-12"
