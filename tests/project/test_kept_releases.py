"""The notes and contents of releases are kept between builds, and never go stale."""

import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, comment, issue, merged, run, tree, write
from sites import LAST, NEXT

from pullbook.analyse.notes import composing

BUILD = ("build", "dumps", "--git", f"{REPO}=clone")


class ReleasingProject:
    """Two releases and a release branch, with a method for each thing that can happen next."""

    def __init__(self, seed=0):
        self.chance = random.Random(seed)
        self.clone = Repository()
        self.clone.commit("The start")
        self.pulls = {}  # the fields of each, by number
        self.landings = {}
        self.unreverted = []
        self.minor = 0
        for _ in range(2):
            self.merge_a_pull_request()
            self.merge_a_pull_request()
            self.release()
        self.clone.git("branch", "1.1.x")
        self.merge_a_pull_request()

    def merge_a_pull_request(self):
        number = self._next_number()
        self._land(number, self.clone.commit(f"Change {number} (#{number})"))
        self.unreverted.append(number)

    def push_a_commit(self):
        self.clone.commit("Fix the gears", author=self.chance.choice(["Ana", "Cy"]))

    def revert(self):
        original, number = (
            self.unreverted.pop(self.chance.randrange(len(self.unreverted))),
            self._next_number(),
        )
        self.clone.git("revert", "--no-commit", self.landings[original])
        message = f"Revert it (#{number})\n\nThis reverts commit {self.landings[original]}."
        self._land(number, self.clone.commit(message), body=f"Reverts #{original}")

    def backport_and_release(self):
        self.merge_a_pull_request()
        self.clone.switch("1.1.x")
        self.clone.pick(self.landings[max(self.landings)], "-x")
        self.clone.tag(f"v1.1.{max(self.landings)}")
        self.clone.switch("main")

    def release_a_candidate(self):
        self.merge_a_pull_request()
        self.clone.tag(f"v1.{self.minor}.0-rc{max(self.landings)}")

    def release(self):
        self.push_a_commit()
        self.clone.tag(f"v1.{self.minor}.0")
        self.minor += 1

    def retitle(self):
        self._edit(title=self.chance.choice(["feat: Add a gear", "docs: Say more", "Backport #1"]))

    def relabel(self):
        self._edit(labels=self.chance.sample(["bug", "enhancement", "dependencies"], 1))

    def change_an_author(self):
        self._edit(author=self.chance.choice(["ben", "cy"]))

    def move_to_a_milestone(self):
        self._edit(milestone=self.chance.choice([LAST, NEXT]))

    def close_an_issue(self):
        labels = self.chance.sample(["bug", "enhancement"], 1)
        write(Path("dumps"), **{"issue.json": issue(99, state="closed", closed_at=at(20), labels=labels)})
        self._edit(body="Fixes #99")

    def lose_a_dump(self):
        Path("dumps", f"{self.chance.choice(list(self.pulls))}.json").unlink(missing_ok=True)

    def _next_number(self):
        return len(self.pulls) + 1

    def _land(self, number, sha, **fields):
        self.landings[number], self.pulls[number] = sha, fields
        self.save(number)

    def _edit(self, **fields):
        number = self.chance.choice(list(self.pulls))
        self.pulls[number] |= fields
        self.save(number)

    def save(self, number, *events):
        dump = merged(number, self.landings[number], *events, **self.pulls[number])
        write(Path("dumps"), **{f"{number}.json": dump})


CHANGES = [method for name, method in vars(ReleasingProject).items() if not name.startswith(("_", "save"))]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_next_a_rebuild_equals_a_clean_build(seed):
    project = ReleasingProject(seed)
    assert run(*BUILD).exit_code == 0
    for step, change in enumerate(project.chance.sample(CHANGES, len(CHANGES))):
        change(project)
        assert run(*BUILD).exit_code == 0
        assert run(*BUILD, "--no-cache", "-o", f"clean{step}").exit_code == 0
        assert tree("site") == tree(f"clean{step}"), change.__name__
    assert len(list(Path("site", REPO, "releases").rglob("v1.*.html"))) >= 5


def composed_by_a_rebuild(monkeypatch):
    titles = []
    make_notes = composing.Notes

    def noting(title, *fields):
        titles.append(title)
        return make_notes(title, *fields)

    monkeypatch.setattr(composing, "Notes", noting)
    assert run(*BUILD).exit_code == 0
    return titles


def test_a_comment_composes_no_notes_again(monkeypatch):
    project = ReleasingProject()
    run(*BUILD)
    project.save(1, comment("ben", at(9)))
    assert composed_by_a_rebuild(monkeypatch) == []


def test_a_new_title_composes_the_notes_of_no_other_release(monkeypatch):
    project = ReleasingProject()
    run(*BUILD)
    project.pulls[3]["title"] = "Another"
    project.save(3)
    assert [title for title in composed_by_a_rebuild(monkeypatch) if title.startswith("v")] == ["v1.1.0"]


def test_another_process_finds_what_was_kept():
    """Each has its own order of sets, which must not reach a key."""
    project = ReleasingProject()
    for change in CHANGES:
        change(project)

    def kept_calls(seed):
        command = [sys.executable, "-m", "pullbook", *BUILD, "--cache-dir", f"cache{seed}"]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True, capture_output=True)
        (file,) = Path(f"cache{seed}").glob("*.sqlite")
        with closing(sqlite3.connect(file)) as db:
            return db.execute("SELECT key FROM blobs WHERE key LIKE 'call %' ORDER BY key").fetchall()

    assert kept_calls("1") == kept_calls("2") != []
