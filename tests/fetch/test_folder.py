"""Users keep these files for years. Never regenerate the fixture: add another beside it."""

import json
import shutil
from pathlib import Path

import pytest
from fetch.fake_repository import with_a_whole_story
from fetch.fixtures import Dumps

from pullbook.errors import Unreadable
from pullbook.read.formats import fetched

VERSION_1 = Dumps(Path(__file__).parent.parent / "fixtures/fetched-v1/acme/widgets")


def test_version_1_opens():
    pull, repository = VERSION_1.item(2), VERSION_1.repository()
    assert (pull.title, pull.state, pull.captured_at) == (
        "Accept empty input",
        "merged",
        "2026-03-01T00:00:00Z",
    )
    assert [event.kind for event in pull.timeline if event.body or event.comments] == [
        "commented",
        "commented",
        "reviewed",
        "review_thread",
    ]
    assert [VERSION_1.item(number).gone for number in VERSION_1.numbers()] == [
        None,
        None,
        None,
        "transferred",
    ]
    assert (repository.name, repository.synced_at) == ("acme/widgets", "2026-03-02T00:00:00Z")
    assert (repository.milestones[0].open_count, repository.milestones[0].closed_count) == (1, 2)


def test_a_fetch_goes_on_from_version_1(github, repo, fetch, dumps):
    shutil.copytree(VERSION_1.folder, dumps.folder)
    with_a_whole_story(repo)
    github.next_day()
    assert "1 updated" in fetch()
    # Only the open item is fetched again, for the fields that it lacks.
    assert (github.fetched_numbers(), dumps.item(3).association) == ([3], "CONTRIBUTOR")
    assert dumps.contents() == VERSION_1.contents() | {"3.json": dumps.path(3).read_bytes()}
    github.next_day()
    assert "no changes" in fetch()
    assert github.fetched_numbers() == []


@pytest.mark.parametrize(
    ("file", "edit"),
    [
        ("repository.json", {"failed": None}),
        ("repository.json", {"synced_at": "yesterday"}),
        ("repository.json", {"unfinished": {"full": True}}),
        ("pulls/2.json", {"errors": None}),
        ("pulls/2.json", {"captured_at": 1}),
    ],
    ids=str,
)
def test_a_file_that_was_edited_out_of_shape_is_fetched_again(github, repo, fetch, dumps, file, edit):
    shutil.copytree(VERSION_1.folder, dumps.folder)
    path = dumps.folder / file
    path.write_text(json.dumps(json.loads(path.read_bytes()) | edit))
    with_a_whole_story(repo)
    github.next_day()
    fetch()
    assert not edit.items() <= json.loads(path.read_bytes()).items()
    assert (dumps.numbers(), dumps.item(2).title) == ([1, 2, 3, 4], "Accept empty input")


def test_a_newer_version_asks_for_an_upgrade():
    envelope = json.loads(VERSION_1.path(2).read_bytes()) | {"version": 2}
    assert fetched.matches(envelope)
    with pytest.raises(Unreadable, match=r"version 2.*Upgrade pullbook"):
        fetched.read(envelope)


def test_keys_added_later_are_ignored():
    envelope = json.loads(VERSION_1.path(2).read_bytes())
    assert fetched.read(envelope | {"added": 1}) == fetched.read(envelope)
