"""Single items, `--from` and `--linked`."""

import json
import shlex
from collections import Counter
from pathlib import Path

import pytest
from dumps import SAMPLES, pull, run, write
from fetch.fake_github import Answer
from fetch.fake_repository import user, with_a_whole_story
from fetch.fake_schema import Refusal
from fetch.fixtures import Dumps
from sites import text

import pullbook

SYNC_RECORD = ("synced_at", "since", "unfinished", "not_saved")


def test_items_of_several_repositories_by_name_and_url(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    github.add_repository("far/away").issue(7)
    urls = ["https://github.com/far/away/pull/7/files", "https://github.com/acme/widgets/issues/1#top"]
    said = fetch(names=["acme/widgets#2", "ACME/widgets#2", *urls])
    assert (dumps.numbers(), Dumps("dumps/far/away").numbers()) == ([1, 2], [7])
    assert github.fetched_numbers() == [1, 2, 7]
    assert said.endswith("pullbook build dumps\n")
    fetch("-o", "whole")
    assert dumps.contents().items() <= Dumps("whole/acme/widgets").contents().items()


def test_named_items_are_no_sync_and_a_full_fetch_completes_them(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    repo.milestone(2, "2.0")
    fetch(names=["acme/widgets#2"])
    assert [each.title for each in dumps.repository().milestones] == ["1.0"]
    assert run("build", "dumps", "--strict").exit_code == 0
    assert "Last synced" not in text("site/sources.html")
    github.next_day()
    fetch()
    assert (dumps.numbers(), github.fetched_numbers()) == ([1, 2, 3], [1, 3])
    assert len(dumps.repository().milestones) == 2 and dumps.state()["synced_at"]


def test_a_synced_folder_keeps_its_place_and_its_other_files(github, repo, fetch, dumps):
    first, second, third = repo.pull(1), repo.pull(2), repo.pull(3)
    fetch()
    before, files = dumps.state(), dumps.contents()
    github.next_day()
    repo.touch(first, title="Newer")
    repo.touch(second, title="Newer")
    repo.remove(third, Answer(410))
    github.next_day()
    fetch(names=["acme/widgets#1"])
    assert [dumps.state()[key] for key in SYNC_RECORD] == [before[key] for key in SYNC_RECORD]
    assert [name for name in files if dumps.contents()[name] != files[name]] == ["1.json"]
    fetch()
    assert (dumps.item(2).title, dumps.item(3).gone) == ("Newer", "deleted")


def test_what_cannot_be_had_is_named_and_the_rest_is_saved(github, repo, fetch, dumps):
    repo.pull(1)
    repo.remove(repo.issue(2), Answer(301))
    repo.remove(repo.issue(3), Answer(410))
    find = repo.node["issueOrPullRequest"]
    repo.node["issueOrPullRequest"] = lambda number: (
        Refusal("FORBIDDEN", "No.") if number == 5 else find(number)
    )
    names = ["no/such#1", "https://git.example/acme/widgets/pull/1"]
    said = fetch(names=names + [f"acme/widgets#{number}" for number in range(1, 6)], status=1)
    assert dumps.numbers() == [1]
    assert "no such repository" in said and "--api-url https://git.example" in said
    for why in (
        "#2: It was transferred",
        "#3: It was deleted",
        "#4: GitHub has no",
        "#5: GitHub does not let the token read it. The token",
    ):
        assert why in said


def test_an_item_that_is_not_there_leaves_no_folder(repo, fetch):
    assert "pullbook build" not in fetch(names=["acme/widgets#4"], status=1)
    assert not Path("dumps").exists()


def test_private_repositories_get_the_care_of_a_full_fetch(github, repo, fetch, dumps):
    secret = github.add_repository("acme/secret", isPrivate=True).issue(1, title="Plover")
    repo.node["isPrivate"] = True
    repo.event(repo.pull(1), "CrossReferencedEvent", source=secret, willCloseTarget=False)
    repo.pull(2)
    assert "It is private" in fetch("--refuse-private", names=["acme/widgets#1"], status=1)
    fetch(names=["acme/widgets#1"])
    assert "is private" in run("build", "dumps").stderr and b"Plover" in dumps.contents()["1.json"]
    repo.node["isPrivate"] = False
    github.fail("Items", Answer(401))
    fetch(names=["acme/widgets#2"], status=1)
    fetch(names=["acme/widgets#2"])
    assert b"Plover" not in dumps.contents()["1.json"] and not dumps.repository().private


def test_linked_goes_one_step_and_past_nothing_excluded_or_private(github, repo, fetch, dumps):
    repo.pull(1, body="#2 #3 #4 #123456 acme/secret#1 acme/former#1 acme/internal#1")
    repo.issue(2, body="#5")
    repo.issue(3)
    repo.issue(5)
    repo.pull(6)
    github.add_repository("acme/secret", isPrivate=True).issue(1)
    renamed = github.add_repository("acme/former")
    renamed.issue(1)
    renamed.rename("acme/internal")
    Path("own.toml").write_text(
        '[exclude]\nitems = ["acme/widgets#3", "acme/widgets#6"]\nrepositories = ["acme/internal"]'
    )
    write(Path("old"), pull(1, repo="acme/widgets"), pull(6, repo="acme/widgets"))
    said = fetch("--from", "old", "--linked", "--config", "own.toml", names=[])
    assert dumps.numbers() == [1, 2] and list(Path("dumps").glob("*/*")) == [dumps.folder]
    assert "warning: acme/widgets#4" in said and "acme/secret#1: It is private" in said
    assert "123456" not in said and said.endswith("pullbook build old dumps --config own.toml\n")


def test_from_passes_over_whole_items_and_linked_works_from_a_name(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    said = fetch("--linked", names=["acme/widgets#2"])
    assert dumps.numbers() == [1, 2]
    assert said.count(" holds ") == 1 and "acme/widgets: 2 new. " in said
    github.next_day()
    assert "no item only in part" in fetch("--from", "dumps", names=[])
    assert not github.requests


@pytest.fixture
def originals(github):
    """The examples' pull requests as GitHub could have them: with words, exact times and stated verbs."""
    repo = github.add_repository("NVIDIA/cuda-python", databaseId=381173759)
    records = list(pullbook.load([SAMPLES]))
    for record in records:
        ended = exact(record["merged_at"] or record["closed_at"])
        item = repo.pull(
            record["number"],
            title=record["title"],
            body="The whole description.",
            author=user(record["author"]),
            state=record["state"].upper(),
            createdAt=exact(record["created_at"]),
            closedAt=ended,
            updatedAt=ended,
        )
        for each in record["timeline"]:
            add_event(repo, item, each)
    github.clock += 400 * 86_400  # to after the examples were captured
    return repo, records


def exact(time):
    return f"{time[:10]}T{time[11:16] or '12:00'}:00Z"


def add_event(repo, item, event):
    kind, anchor = event["kind"], event.get("anchor") or ""
    when = exact(event.get("at") or item["createdAt"])
    who = user(event.get("actor") or "ghost")
    own = {"createdAt": when}
    # A page gives all the changes in one row the anchor of the first.
    is_taken = any(each["url"]().endswith(anchor) for each in item["timelineItems"] if "url" in each)
    if anchor.startswith(("event-", "issuecomment-", "pullrequestreview-")) and not is_taken:
        own["database_id"] = int(anchor.rpartition("-")[2])
    if kind == "commented":
        repo.comment(item, f"Words of {anchor}.", author=who, **own)
    elif kind == "reviewed":
        repo.review(item, "APPROVED", f"Words of {anchor}.", author=who, submittedAt=when, **own)
    elif kind == "committed":
        repo.commit(item, event["message"], oid=event["sha"])
    elif details := details_of(repo, event):
        repo.event(item, kind.title().replace("_", "").replace("-", "") + "Event", actor=who, **own | details)
    if kind == "merged":
        item.update(mergedAt=when, mergedBy=who, mergeCommit={"oid": event["sha"]})


def details_of(repo, event):
    match event["kind"]:
        case "labeled" | "unlabeled":
            return {"label": {"name": event["label"], "color": "aabbcc"}}
        case "assigned":
            return {"assignee": user(event["subject"])}
        case "review_requested":
            return {"requestedReviewer": user(event["subject"])}
        case "milestoned":
            return {"milestoneTitle": event["milestone"]}
        case "merged":
            return {"commit": {"oid": event["sha"]}, "mergeRefName": "main"}
        case "closed":
            return {"closer": None}
        case "head_ref_deleted":
            return {"headRefName": "topic"}
        case "referenced":
            place = {"nameWithOwner": event["repo"], "isPrivate": False}
            return {"commit": {"oid": event["sha"], "messageHeadline": "A change"}, "commitRepository": place}
        case "cross-referenced":
            return {"source": repo.issue(int(event["ref"].partition("#")[2])), "willCloseTarget": False}


def test_one_command_turns_the_examples_into_whole_conversations(originals, fetch):
    repo, before = originals
    repo.issue(2726, title="The nightly fails")
    said = fetch("--from", str(SAMPLES), "--linked", names=[])
    assert Dumps("dumps/nvidia/cuda-python").numbers() == sorted(
        [289, 381, 1511, 2733, 3125, 276, 280, 384, 2726, 2931]
    )
    assert "actions/setup-python#961" in said and "cuda-python#3140" in said
    program, *arguments = shlex.split(said.rpartition("Next, run: ")[2])
    assert program == "pullbook" and run(*arguments, "--strict").exit_code == 0
    after = {
        each["number"]: each for each in map(json.loads, run("export", *arguments[1:]).stdout.splitlines())
    }
    for old in before:
        new = after[old["number"]]
        assert Counter(each["kind"] for each in new["timeline"]) == Counter(
            e["kind"] for e in old["timeline"]
        )
        page = text(f"site/NVIDIA/cuda-python/pull/{old['number']}.html", ".timeline")
        spoken = [each["anchor"] for each in old["timeline"] if each["kind"] in ("commented", "reviewed")]
        assert all(f"Words of {anchor}." in page for anchor in spoken)
        assert "The whole description." in page and "From a link dump" not in page
    assert "#2726" not in text("site/NVIDIA/cuda-python/linked/index.html", "#by-name")


def test_the_command_on_the_sources_page_completes_a_link_dumps_page(originals, fetch):
    page = "site/NVIDIA/cuda-python/pull/381.html"
    run("build", SAMPLES)
    program, verb, *names = text("site/sources.html", "#gaps > .aside code").split()
    assert (program, verb) == ("pullbook", "fetch")
    fetch(names=names)
    assert run("build", SAMPLES, "dumps", "--strict").exit_code == 0
    assert "The whole description." in text(page) and not text(page, ".timeline > .notice")
