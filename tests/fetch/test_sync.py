import json
import subprocess
import sys
from pathlib import Path

import pytest
from fetch.fake_github import DROP, Answer
from fetch.fake_repository import reactions, with_a_whole_story
from fetch.fake_schema import Refusal
from fetch.fixtures import Dumps

UNAUTHORISED = Answer(401, {"message": "Bad credentials"})


def add_pulls(repo, count):
    return [repo.pull(number) for number in range(1, count + 1)]


def test_a_later_run_fetches_only_what_changed(github, repo, fetch, dumps):
    pulls = add_pulls(repo, 230)
    fetch()
    before = dumps.contents()
    github.next_day()
    repo.touch(pulls[4], title="New title")
    repo.touch(repo.issue(231))
    github.next_day()
    assert "1 updated, 1 new" in fetch()
    assert github.fetched_numbers() == [5, 231]
    assert len(github.asked("Listing")) == 2 and not github.asked("Whereabouts")
    assert {name for name, content in dumps.contents().items() if before.get(name) != content} == {
        "5.json",
        "231.json",
    }
    assert (dumps.item(5).title, dumps.repository().synced_at) == ("New title", github.now)


def test_a_full_run_finds_silent_changes_and_rewrites_nothing_else(github, repo, fetch, dumps):
    pull = with_a_whole_story(repo)
    fetch()
    untouched = dumps.path(1).stat()
    github.next_day()
    pull["reactionGroups"] = reactions(HEART=3)
    assert "no changes" in fetch()
    assert "1 updated" in fetch("--full")
    assert dumps.item(2).reactions == {"heart": 3}
    assert (dumps.path(1).stat().st_ino, dumps.path(1).stat().st_mtime_ns) == (
        untouched.st_ino,
        untouched.st_mtime_ns,
    )


def test_catches_a_second_change_in_the_same_second(github, repo, fetch, dumps):
    pull = repo.pull(1)
    repo.touch(pull)
    fetch()
    repo.touch(pull, title="Changed again")
    github.next_day()
    fetch()
    assert dumps.item(1).title == "Changed again"


def test_an_item_that_changes_during_a_run_is_not_lost(github, repo, fetch, dumps):
    pulls = add_pulls(repo, 110)

    def change(request):
        github.clock += 1_000
        repo.touch(pulls[0], title="Moved to the top of the list")
        repo.touch(pulls[-1], title="Changed after it was saved")
        github.clock += 1_000

    github.fail("Listing", change, skip=1)
    fetch()
    github.next_day()
    fetch()
    assert dumps.item(1).title == "Moved to the top of the list"
    assert dumps.item(110).title == "Changed after it was saved"


def test_since_limits_a_run_and_an_earlier_date_fills_in_the_rest(github, repo, fetch, dumps):
    for month in (1, 2, 3):
        repo.pull(month, updatedAt=f"2025-0{month}-01T00:00:00Z")
    for flags, fetched in (
        (["--since=2025-03-01"], [3]),
        (["--since=2025-03-01"], []),
        (["--since=2025-02-01"], [2]),
    ):
        github.next_day()
        fetch(*flags)
        assert github.fetched_numbers() == fetched
    assert dumps.state()["since"] == "2025-02-01T00:00:00Z"
    fetch()
    assert (dumps.numbers(), dumps.state()["since"]) == ([1, 2, 3], None)


def test_changes_skipped_by_a_late_since_are_fetched_by_the_next_plain_run(github, repo, fetch, dumps):
    pull = repo.pull(1)
    fetch()
    github.next_day()
    repo.touch(pull, title="In between")
    github.next_day()
    fetch("--since", github.now)
    github.next_day()
    fetch()
    assert dumps.item(1).title == "In between"


@pytest.mark.parametrize("flags", [[], ["--since", "2026-01-01"]])
@pytest.mark.parametrize(
    ("answer", "how"),
    [
        (Answer(410), "deleted"),
        (Answer(301, headers={"location": "/repositories/9/issues/1"}), "transferred"),
        (Answer(404), "deleted or transferred"),
    ],
)
def test_an_item_gone_from_github_is_kept_and_marked(github, repo, fetch, dumps, answer, how, flags):
    issue, _ = repo.issue(1, title="Kept"), repo.issue(2)
    repo.issue(9, updatedAt="2020-01-01T00:00:00Z")
    fetch(*flags)
    captured = github.now
    github.next_day()
    repo.remove(issue, answer)
    repo.touch(repo.issue(3))  # so GitHub's total stays the same
    assert "1 gone from GitHub" in fetch(*flags)
    assert (dumps.item(1).gone, dumps.item(1).title, dumps.item(1).captured_at) == (how, "Kept", captured)
    assert dumps.item(2).gone is None
    github.next_day()
    fetch(*flags)
    assert not github.asked("Whereabouts")


def test_an_item_deleted_between_listing_and_fetching_is_no_failure(github, repo, fetch, dumps):
    issue, _ = repo.issue(1), repo.issue(2)
    github.fail("Items", lambda request: repo.remove(issue, Answer(410)))
    assert "warning" not in fetch()
    assert (dumps.numbers(), dumps.repository().failed) == ([2], [])


def test_switching_issues_off_marks_none_as_deleted(repo, fetch, dumps):
    issue = repo.issue(1)
    fetch()
    repo.remove(issue, Answer(410))
    repo.node["hasIssuesEnabled"] = False
    fetch("--full")
    assert dumps.item(1).gone is None


def test_a_lost_or_damaged_file_is_fetched_again(github, repo, fetch, dumps):
    add_pulls(repo, 3)
    fetch()
    dumps.path(1).unlink()
    dumps.path(2).write_text("<<<<<<< a merge conflict")
    github.next_day()
    fetch()
    assert (github.fetched_numbers(), dumps.item(2).title) == ([1, 2], "Change 2")


def test_survives_losing_the_repository_file(github, repo, fetch, dumps):
    add_pulls(repo, 3)
    fetch()
    (dumps.folder / "repository.json").unlink()
    github.next_day()
    fetch()
    assert (github.fetched_numbers(), dumps.repository().synced_at) == ([], github.now)


def test_a_run_stopped_at_any_request_resumes_to_the_same_files(github, repo, fetch, dumps):
    with_a_whole_story(repo)
    fetch()
    for stop in range(len(github.requests)):
        github.fail(None, UNAUTHORISED, skip=stop)
        fetch("-o", f"stopped-{stop}", status=1)
        fetch("-o", f"stopped-{stop}")
        resumed = Dumps(f"stopped-{stop}/acme/widgets")
        assert (resumed.contents(), resumed.state()) == (dumps.contents(), dumps.state())


def test_a_killed_run_leaves_whole_files_and_resumes(github, repo, fetch, dumps):
    add_pulls(repo, 160)
    command = [
        "-c",
        "from pullbook.commands.fetch import fetch; fetch()",
        "acme/widgets",
        "--api-url",
        github.url,
    ]
    github.fail("Items", lambda request: process.kill() or DROP, skip=5)
    process = subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL)
    assert process.wait() != 0
    assert [dumps.item(number).number for number in dumps.numbers()] == list(range(36, 161))
    assert dumps.repository().synced_at is None
    assert "did not finish" in dumps.reading().warnings[0]
    leftover = dumps.folder / "pulls/.35.json.1.tmp"
    leftover.write_text('{"format": "pullb')
    github.next_day()
    assert "going on with the fetch begun at" in fetch()
    assert github.fetched_numbers() == list(range(1, 36))
    assert any(request.variables["after"] for request in github.asked("Listing"))
    assert not leftover.exists() and not dumps.reading().warnings


def test_a_stopped_full_run_takes_the_latest_changes_and_goes_on_from_its_page(github, repo, fetch):
    pulls = add_pulls(repo, 110)
    fetch()
    github.next_day()
    github.fail("Items", UNAUTHORISED, skip=4)
    fetch("--full", status=1)
    github.next_day()
    repo.touch(pulls[49])
    fetch()
    assert github.asked("Items")[0].variables["ids"] == [pulls[49]["id"]]
    assert github.fetched_numbers() == [*range(1, 11), 50]


def test_starts_the_list_again_when_its_saved_place_has_expired(github, repo, fetch, dumps):
    add_pulls(repo, 3)
    github.fail("Items", UNAUTHORISED)
    fetch(status=1)
    state = dumps.state()
    state["unfinished"]["cursor"] = "expired"
    (dumps.folder / "repository.json").write_text(json.dumps(state))
    fetch()
    assert dumps.numbers() == [1, 2, 3]


def test_a_full_disk_leaves_the_old_file_whole(github, repo, fetch, dumps, monkeypatch):
    pull = repo.pull(1)
    fetch()
    github.next_day()
    repo.touch(pull, title="Never written")

    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    github.fail("Items", lambda request: monkeypatch.setattr("os.fsync", no_space))
    assert "No space left on device" in fetch(status=1)
    assert dumps.item(1).title == "Change 1"
    assert not list(dumps.folder.rglob("*.tmp"))


def test_a_renamed_repository_moves_to_its_new_folder(github, repo, fetch, dumps):
    repo.pull(1)
    fetch()
    repo.rename("tools/Gadgets")
    github.next_day()
    assert "acme/widgets is now tools/Gadgets" in fetch()
    moved = Dumps("dumps/tools/gadgets")
    assert (dumps.folder.exists(), moved.numbers(), github.fetched_numbers()) == (False, [1], [])
    assert [each.name for each in moved.reading().repositories] == ["tools/Gadgets", "acme/widgets"]


def test_never_mixes_two_repositories_that_had_one_name(github, repo, fetch, dumps):
    repo.pull(1, title="Of the first")
    fetch()
    github.add_repository("acme/widgets").pull(1, title="Of the second")
    assert "holds another repository" in fetch(status=1)
    assert dumps.item(1).title == "Of the first"


def test_a_repository_made_public_is_public_in_every_file(github, repo, fetch, dumps):
    repo.pull(1)
    repo.node["isPrivate"] = True
    fetch()
    assert dumps.item(1).private and dumps.repository().private
    repo.node["isPrivate"] = False
    github.next_day()
    fetch()
    assert (dumps.item(1).private, dumps.repository().private) == (False, False)


def test_a_missing_repository_does_not_stop_the_others(repo, fetch, dumps):
    repo.pull(1)
    said = fetch(names=["acme/typo", "acme/widgets"], status=1)
    assert "acme/typo: " in said and "no such repository, or the token cannot see it" in said
    assert dumps.numbers() == [1] and not Path("dumps/acme/typo").exists()


def test_names_the_permission_that_the_token_lacks(repo, fetch, dumps):
    repo.pull(1)
    repo.node["issues"] = Refusal("FORBIDDEN", "Not for this token.")
    assert "Cannot get its issues: GitHub does not let the token read it. The token needs" in fetch(status=1)
    assert dumps.numbers() == [1]


def test_never_overwrites_the_files_of_a_newer_pullbook(repo, fetch, dumps):
    repo.pull(1)
    fetch()
    newer = dumps.path(1).read_text().replace('"version": 1', '"version": 2')
    dumps.path(1).write_text(newer)
    assert "written by a newer pullbook" in fetch("--full", status=1)
    assert dumps.path(1).read_text() == newer


def test_never_overwrites_the_dumps_of_another_tool(repo, fetch, dumps):
    repo.pull(1)
    theirs = dumps.folder / "pulls/1.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{"number": 1}')
    assert "another tool's file" in fetch(status=1)
    assert theirs.read_text() == '{"number": 1}'


def test_switching_pull_requests_off_marks_none_as_deleted(repo, fetch, dumps):
    repo.pull(1)
    fetch()
    repo.node["hasPullRequestsEnabled"] = False
    fetch("--full")
    assert "pull requests are switched off" in fetch(names=["acme/widgets#1"], status=1)
    assert dumps.item(1).gone is None


def test_a_server_that_cannot_switch_pull_requests_off_is_not_asked(github, repo, fetch, dumps, monkeypatch):
    monkeypatch.delitem(github.schema.type_map["Repository"].fields, "hasPullRequestsEnabled")
    repo.pull(1)
    fetch()
    assert dumps.numbers() == [1] and "hasPullRequestsEnabled" not in github.asked("Repository")[0].query


def test_an_item_that_is_found_in_another_repository_was_transferred(github, repo, fetch, dumps):
    issue = repo.issue(1)
    fetch()
    repo.node["issues"].remove(issue)
    issue["repository"] = github.add_repository("acme/gadgets").node
    github.next_day()
    fetch()
    assert dumps.item(1).gone == "transferred"


def test_a_deleted_comment_leaves_the_file(github, repo, fetch, dumps):
    pull = repo.pull(1)
    comment = repo.comment(pull, "hunter2")
    fetch()
    github.next_day()
    repo.delete_comment(pull, comment)
    fetch()
    assert b"hunter2" not in dumps.path(1).read_bytes()


def test_a_repository_given_under_both_its_names_is_fetched_once(github, repo, fetch):
    repo.pull(1)
    repo.rename("acme/gadgets")
    assert fetch(names=["acme/widgets", "acme/gadgets"]).count(" holds 1 pull request") == 1
