from itertools import permutations
from pathlib import Path

import pytest
from dumps import (
    REPO,
    SAMPLES,
    at,
    build,
    comment,
    commit,
    event,
    inline,
    issue,
    kinds,
    load,
    load_one,
    pull,
    review,
    run,
    tree,
    write,
)
from sites import broken_links, html, text

LINKS = (SAMPLES / "cuda-python-3125.txt").read_bytes()
SAMPLE = {"repo": "NVIDIA/cuda-python", "created_at": "2026-10-15T08:00:00Z"}


def test_the_newest_decides_and_nothing_is_lost_or_doubled_in_any_order():
    first, deleted, last = comment("ben", at(2)), comment("cy", at(3)), comment("ben", at(8))
    root = inline("ben", at(4))
    old = pull(1, commit("a"), first, deleted, comments=[root], updated_at=at(4), labels=["old"])
    reply = inline("ana", at(7), in_reply_to_id=root["id"])
    new = pull(1, commit("a"), first | {"body": "Edited"}, last, comments=[root, reply], merged_at=at(9))
    gh = {"url": old["pull"]["html_url"], "state": "OPEN", "updatedAt": at(2)}
    gh["comments"] = [{"author": {"login": "ben"}, "createdAt": at(2), "body": "A comment."}]
    record, *others = (load_one(*order) for order in permutations([old, new, gh]))
    assert all(other == record for other in others)
    assert (record["state"], record["labels"]) == ("merged", [])
    assert kinds(record) == [
        "opened",
        "committed",
        "commented",
        "commented",
        "review_thread",
        "commented",
        "merged",
    ]
    assert (record["timeline"][2]["body"], len(record["timeline"][4]["comments"])) == ("Edited", 2)


def test_stated_beats_inferred_and_the_finer_time_wins():
    when = "2026-10-15T09:00:01Z"
    labels = [
        event("labeled", "Andy-Jost", when, id=n, label={"name": name})
        for n, name in ((33383396511, "P2"), (5, "test"))
    ]
    closed = event("closed", "Andy-Jost", "2026-10-16T10:00:00Z", id=33453425659)
    record = load_one(LINKS, pull(3125, *labels, closed, closed_at=closed["created_at"], **SAMPLE))
    assert (record["created_at"], record["closed_at"]) == (SAMPLE["created_at"], closed["created_at"])
    assert "state" not in record["inferred"]
    assert [(e["label"], e["inferred"]) for e in record["timeline"] if "label" in e] == [
        ("P2", False),
        ("test", False),
        ("CI/CD", True),
    ]
    assert [e["inferred"] for e in record["timeline"] if e["kind"] == "closed"] == [False]


def test_a_newer_link_dump_overrules_an_older_open_state():
    record = load_one(LINKS, pull(3125, updated_at=SAMPLE["created_at"], **SAMPLE))
    assert (record["state"], "state" in record["inferred"]) == ("closed", True)


def test_a_link_dump_beside_its_saved_page_gives_the_pages_timeline(corpus):
    files = sorted(corpus.glob("pages/*.txt"))
    assert files
    for file in files:
        page = file.with_suffix(".html").read_bytes()
        both, alone = load_one(page, file.read_bytes()), load_one(page)
        assert both["timeline"] == alone["timeline"], file.name
        assert both["state"] == alone["state"], file.name


def test_numbers_belong_to_their_repository_and_case_does_not_matter():
    records = load(pull(1, repo="acme/X"), pull(2, repo="ACME/x", updated_at=at(25)), pull(1, repo="other/y"))
    assert [(r["repo"], r["number"]) for r in records] == [("ACME/x", 1), ("ACME/x", 2), ("other/y", 1)]


def test_a_renamed_repository_and_milestone_go_by_their_newest_names():
    old = pull(1, repo="acme/old", repo_id=5, updated_at=at(2), milestone={"number": 3, "title": "next"})
    new = pull(2, repo_id=5, milestone={"number": 3, "title": "2.0"})
    assert {(r["repo"], r["milestone"]["title"]) for r in load(old, new)} == {(REPO, "2.0")}
    site = build(old, new)
    assert html(site / "acme/old/pull/1.html").css_first("a").attributes["href"] == "../../widget/pull/1.html"
    assert broken_links(site) == []


def test_one_bot_in_three_spellings_is_one_account_that_never_responds():
    def gh(number, **fields):
        return {"url": f"https://github.com/{REPO}/pull/{number}", "createdAt": at(1), "reviews": []} | fields

    bare = gh(
        3, author={"login": "ana"}, comments=[{"author": {"login": "x"}, "body": "Hi", "createdAt": at(2)}]
    )
    first, second, third = load(pull(1, author="x[bot]"), gh(2, author={"login": "app/x"}), bare)
    assert first["author"] == second["author"] == third["timeline"][1]["actor"] == "x"
    assert third["metrics"]["first_response"] is None


def test_two_deleted_users_are_not_taken_for_one():
    site = build(pull(1, event("assigned", None, at(2), assignee=None)))
    assert "A deleted user assigned A deleted user" in text(site / REPO / "pull/1.html")


def test_commit_addresses_are_in_neither_the_site_nor_the_export():
    trailers = "Work\n\nSigned-off-by: Ana <ana@secret.test>\nCo-authored-by: Ben ben+x@secret.test"
    site = build(pull(1, commit("a", trailers), comment("ben", at(2), trailers), body=trailers))
    everything = b"".join(tree(site).values()) + run("export", "dumps").stdout_bytes
    assert b"Signed-off-by: Ana" in everything
    assert b"secret.test" not in everything
    assert b"example.invalid" not in everything


@pytest.mark.parametrize("command", ["build", "export"])
def test_what_the_settings_leave_out_is_nowhere(command):
    Path("pullbook.toml").write_text(
        f'[exclude]\nrepositories = ["ACME/xyzzy"]\nitems = ["{REPO}#2"]\nusers = ["eve"]\n'
        f'comments = ["https://github.com/{REPO}/pull/1#issuecomment-5", "discussion_r6"]'
    )
    source = {"issue": {"html_url": f"https://github.com/{REPO}/pull/2", "title": "xyzzy"}}
    talk = [
        comment("ben", at(2), "xyzzy", id=5),
        comment("Eve", at(2), "xyzzy"),
        review("eve", at(3), body="xyzzy"),
    ]
    talk += [comment("ben", at(4), "plugh"), event("cross-referenced", "ben", at(5), source=source)]
    kept = pull(1, *talk, comments=[inline("ben", at(3), "xyzzy", id=6)])
    write(
        Path("dumps"),
        kept,
        pull(2, title="xyzzy", labels=["xyzzy"]),
        **{"xyzzy.json": pull(1, repo="acme/xyzzy")},
    )
    output = run(command, "dumps").stdout_bytes + repr(tree("site")).encode()
    assert b"plugh" in output
    assert b"xyzzy" not in output


def test_warns_of_a_private_repository():
    dump = pull(1)
    dump["pull"]["base"]["repo"]["private"] = True
    assert "is private, and a GitHub Pages site is public" in run("build", write(Path("dumps"), dump)).stderr


def test_conflicts_checks_and_the_decision_come_only_from_the_newest_dump():
    def why(*versions):
        gh = {"url": f"https://github.com/{REPO}/pull/1", "state": "OPEN", "comments": []}
        return load_one(*(gh | version for version in versions))["waiting"]["why"]

    silent = {"updatedAt": at(5), "title": "Newest"}
    for stated in (
        {"mergeable": "CONFLICTING"},
        {"statusCheckRollup": {"state": "FAILURE"}},
        {"reviewDecision": "APPROVED"},
    ):
        assert why(silent, stated | {"updatedAt": at(4)}) == why(silent)
        assert why(silent, stated | {"updatedAt": at(5)}) == why(silent | stated) != why(silent)
    assert why(silent | {"mergeable": "CONFLICTING"}, silent | {"mergeable": "MERGEABLE"}) == why(silent)


def test_an_issue_keeps_its_type_until_a_dump_says_that_it_has_none():
    typed = issue(1, type={"name": "Bug"}, updated_at=at(2))
    assert load_one(typed, issue(1))["issue_type"] == "Bug"
    assert load_one(typed, issue(1, type=None))["issue_type"] is None
