"""Each thing that a site is made from: after it changes, a rebuild gives what a clean build gives."""

import json
import os
import zipfile
from pathlib import Path

import pytest
from clones import Repository
from dumps import REPO, at, build, comment, pull, run, tree, write
from sites import NEXT, showcase

from pullbook.config.exclusions import Exclusions
from pullbook.config.settings import Settings

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and the time of last change")


@pytest.fixture
def project():
    return write(Path("dumps"), *showcase()[:5])


def assert_rebuild_follows(*flags):
    """The change since the last build shows on the site, and nothing stale is left."""
    before = tree("site")
    assert run("build", "dumps", *flags).exit_code == 0
    assert run("build", "dumps", *flags, "--no-cache", "-o", "clean").exit_code == 0
    assert tree("clean") != before
    assert tree("site") == tree("clean")


def configure(text):
    Path("pullbook.toml").write_text(text)


def footer(text):
    return f'{{% extends "default/base.html" %}}{{% block footer %}}{text}{{% endblock %}}'


def sections(title):
    return f"changelog:\n  categories:\n    - title: {title}\n      labels: ['*']\n"


# Templates


@pytest.fixture
def templates(project):
    configure('templates = "mine"')
    return write(Path("mine"), **{"base.html": footer("Old")})


def test_a_template_is_edited(templates):
    build()
    (templates / "base.html").write_text(footer("New"))
    assert_rebuild_follows()


def test_a_template_is_moved_into_a_subfolder(templates):
    build()
    (templates / "old").mkdir()
    (templates / "base.html").rename(templates / "old/base.html")
    assert_rebuild_follows()


def test_a_template_is_added(templates):
    build()
    (templates / "item.html").write_text("An item")
    assert_rebuild_follows()


def test_a_template_is_removed(templates):
    build()
    (templates / "base.html").unlink()
    assert_rebuild_follows()


@posix_only
def test_a_template_is_edited_inside_a_linked_folder(templates):
    elsewhere = write(Path("elsewhere").resolve(), **{"credit.html": "Old"})
    (templates / "shared").symlink_to(elsewhere)
    (templates / "base.html").write_text(footer('{% include "shared/credit.html" %}'))
    build()
    (elsewhere / "credit.html").write_text("New")
    assert_rebuild_follows()


# Settings and flags

SETTINGS = {
    "title": '"Widget history"',
    "introduction": '"What **changed**"',
    "base_url": '"https://pages.test/"',
    "css": '"theme.css"',
    "templates": '"mine"',
    "release_notes": '"release.yml"',
    "git": '"clone"',
    "release_tags": '["first-*"]',
    "bots": '["cy"]',
    "people": '["helper"]',
    "priority_labels": '["bug"]',
    "blocked_labels": '["bug"]',
    "author_labels": '["bug"]',
    "keep_deleted": "true",
    "diffs": "false",
    "quiet_days": "1",
    "dormant_days": "1",
    "views": '{ Bugs = "label:bug" }',
    "packages": '{ "radar-v" = ["radar"] }',
    "exclude.repositories": '["acme/.github"]',
    "exclude.items": f'["{REPO}#2"]',
    "exclude.comments": '["issuecomment-22"]',
    "exclude.users": '["cy"]',
}
NOT_ON_PAGES = ("dumps", "allow_private", "exclude")  # the last has a case for each of its keys
DELETED = {
    "format": "pullbook fetch",
    "version": 1,
    "kind": "item",
    "gone": {"how": "deleted"},
    "data": {"__typename": "Issue", "url": f"https://github.com/{REPO}/issues/77", "title": "Gone"},
}
EVERY_SETTING = [
    *(name for name in Settings.__struct_fields__ if name not in NOT_ON_PAGES),
    *(f"exclude.{name}" for name in Exclusions.__struct_fields__),
]


@pytest.mark.parametrize("name", EVERY_SETTING)
def test_a_setting_is_added(project, name):
    write(Path("mine"), **{"base.html": footer("Mine")})
    Path("theme.css").write_text("a { color: red }")
    Path("release.yml").write_text(sections("All of it"))
    if name in ("git", "release_tags", "packages"):
        clone = Repository()
        clone.commit(when=at(1))
        clone.tag("radar-v1.0" if name == "packages" else "first-cut")
    needed = 'git = "clone"\n' if name in ("release_tags", "packages") else ""
    if name == "diffs":
        changed = {"filename": "a.c", "additions": 1, "deletions": 0, "patch": "@@ -0,0 +1 @@\n+a"}
        write(project, **{"files.json": [changed | {"html_url": f"https://github.com/{REPO}/pull/1/files"}]})
    configure(needed)
    build(**{"deleted.json": DELETED})
    configure(f"{needed}{name} = {SETTINGS[name]}")
    assert_rebuild_follows()


@pytest.mark.parametrize(
    "flags", [("--title", "Widget history"), ("--base-url", "https://pages.test/"), ("--repo", REPO)], ids=str
)
def test_a_flag_is_added(project, flags):
    build()
    assert_rebuild_follows(*flags)


def test_another_repository_is_assumed():
    nameless = {"number": 1, "title": "A change", "state": "OPEN", "headRefName": "fix", "createdAt": at(1)}
    build(nameless, flags=["--assume-repo", "acme/one"])
    assert_rebuild_follows("--assume-repo", "acme/two")


def test_the_views_change_places(project):
    configure('views = { Bugs = "label:bug", Open = "is:open" }')
    build()
    configure('views = { Open = "is:open", Bugs = "label:bug" }')
    assert_rebuild_follows()


def test_the_style_sheet_is_edited(project):
    configure('css = "theme.css"')
    Path("theme.css").write_text("a { color: red }")
    build()
    Path("theme.css").write_text("a { color: tan }")
    assert_rebuild_follows()


def test_the_layout_of_release_notes_is_edited(project):
    configure('release_notes = "release.yml"')
    Path("release.yml").write_text(sections("Old"))
    build()
    Path("release.yml").write_text(sections("New"))
    assert_rebuild_follows()


# Dumps


@pytest.fixture
def settled(monkeypatch):
    """Dumps count as old enough to be known by their status alone."""
    monkeypatch.setattr("pullbook.project.scan._SETTLED_NS", -(10**10))


@posix_only
def test_a_dump_is_edited_but_keeps_its_size_and_modification_time(settled):
    build(pull(1, title="Old"))
    before = os.stat("dumps/0.json")
    write(Path("dumps"), pull(1, title="New"))
    os.utime("dumps/0.json", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert_rebuild_follows()


def test_a_dump_is_edited_within_one_tick_of_the_file_systems_clock(monkeypatch):
    monkeypatch.setattr("pullbook.read.files.finding.signature", lambda status: "the same tick")
    monkeypatch.setattr("pullbook.project.scan._SETTLED_NS", 10**13)  # however slow this test is
    build(pull(1, title="Old"))
    write(Path("dumps"), pull(1, title="New"))
    assert_rebuild_follows()


def test_a_dump_is_renamed(project, settled):
    build()
    (project / "0.json").rename(project / "renamed.json")
    assert_rebuild_follows()


def test_a_dump_is_removed(project, settled):
    build()
    (project / "1.json").unlink()
    assert_rebuild_follows()


def test_a_second_dump_of_an_item_is_added(settled):
    build(pull(1))
    write(Path("dumps"), **{"later.json": pull(1, comment("ben", at(21)), updated_at=at(21))})
    assert_rebuild_follows()


def test_a_dump_inside_an_archive_is_edited():
    def pack(title):
        with zipfile.ZipFile(write(Path("dumps")) / "all.zip", "w") as archive:
            archive.writestr("1.json", json.dumps(pull(1, title=title)))

    pack("Old")
    build()
    pack("New")
    assert_rebuild_follows()


def test_a_dump_that_could_not_be_opened_now_can(settled, monkeypatch):
    def refusing(path, mode):
        if os.path.basename(path) == "1.json":
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    with monkeypatch.context() as patch:
        patch.setattr("pullbook.project.scan.open", refusing, raising=False)
        build(pull(1), pull(2))
    assert_rebuild_follows()


def test_an_item_that_another_mentions_is_retitled():
    build(pull(1, title="Old"), pull(2, body="See #1"))
    write(Path("dumps"), pull(1, title="New"))
    assert_rebuild_follows()


def test_another_dump_shows_that_an_account_is_a_bot():
    build(pull(1, comment("helper", at(2)), milestone=NEXT))
    write(Path("dumps"), **{"other.json": pull(2, comment("helper[bot]", at(2)))})
    assert_rebuild_follows()


def test_a_saved_attachment_is_replaced():
    url = "https://github.com/user-attachments/files/1/log.txt"
    listing = {
        "format": "pullbook fetch",
        "version": 1,
        "kind": "repository",
        "data": {"nameWithOwner": REPO, "url": f"https://github.com/{REPO}"},
        "attachments": [{"url": url, "file": "attachments/log.attachment"}],
    }
    saved = write(Path("dumps/attachments"), **{"log.attachment": "Old"})
    build(listing, pull(1, body=f"[log]({url})"))
    (saved / "log.attachment").write_text("Newer")
    assert_rebuild_follows()


# The site itself


@pytest.mark.parametrize(
    "spoil", [Path.unlink, lambda page: page.write_bytes(page.read_bytes()[::-1])], ids=["removed", "edited"]
)
def test_a_page_is_spoilt(spoil):
    spoil(build(pull(1)) / REPO / "pull/1.html")
    assert_rebuild_follows()
