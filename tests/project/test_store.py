"""One cache serves every command, also several at a time."""

import os
import sqlite3
import subprocess
from contextlib import chdir, closing
from pathlib import Path
from threading import Event, Thread

import pytest
from clones import Repository
from dumps import REPO, at, build, comment, merged, pull, run, tree, write

from pullbook.analyse import summarising
from pullbook.project import store
from pullbook.project.store import Store, cache_file

NOTES = ("notes", "dumps", "--since", "2025-01-01")


@pytest.fixture(autouse=True)
def dumps(plain_surroundings):
    return write(Path("dumps"), pull(1, comment("ben", at(2), "*Words*"), merged_at=at(3)), pull(2))


def forbid(monkeypatch, *functions):
    for function in functions:
        monkeypatch.setattr(f"pullbook.{function}", None)


def the_cache():
    (file,) = Path(".pullbook-cache").glob("*.sqlite")
    return file


def keys():
    with closing(sqlite3.connect(the_cache())) as db:
        return {key for (key,) in db.execute("SELECT key FROM blobs")}


def test_a_first_question_renders_no_markdown(monkeypatch):
    forbid(monkeypatch, "render.item_rendering.ItemRenderer")
    assert "Change 1" in run(*NOTES).stdout


@pytest.mark.parametrize("first", [("build", "dumps"), ("digest", "./dumps/"), ("export", "dumps")])
def test_after_any_command_a_question_reads_and_summarises_nothing(first, monkeypatch):
    expected = run(*NOTES, "--no-cache").stdout
    assert not Path(".pullbook-cache").exists()
    run(*first)
    forbid(monkeypatch, "read.detection.read_dump", "analyse.summarising.summarise")
    assert run(*NOTES).stdout == expected


def test_questions_and_builds_do_not_evict_each_others_work(monkeypatch):
    write(Path("dumps"), **{"other.json": pull(1, repo="acme/other")})
    commands = [("build", "dumps"), (*NOTES, "--repo", REPO), ("build", "dumps", "-o", "second"), NOTES]
    for command in commands:
        run(*command)
    forbid(monkeypatch, "project.collect.scan", "project.prepare.assemble", "project.write.write_page")
    assert [run(*command).exit_code for command in commands] == [0] * 4


def test_what_no_command_uses_any_more_is_dropped():
    build()
    size = len(keys())
    for day in range(4, 9):
        build(pull(1, comment("ben", at(day), "*Words*"), merged_at=at(day)))
    assert len(keys()) <= size


def test_a_later_question_drops_nothing_and_loads_the_summaries_in_one_piece(monkeypatch):
    run("digest", "dumps")
    forbid(monkeypatch, "project.store._drop_unused", "project.prepare._stored")
    assert "Change 1" in run(*NOTES).stdout


def test_after_a_change_a_question_summarises_only_that_item(monkeypatch):
    run(*NOTES)
    run(*NOTES)
    summarised = []
    summarise = summarising.summarise
    monkeypatch.setattr(
        summarising, "summarise", lambda item: summarised.append(item.number) or summarise(item)
    )
    for number in (3, 4):
        write(Path("dumps"), **{f"{number}.json": pull(number, merged_at=at(4))})
        assert f"Change {number}" in run(*NOTES).stdout
    assert summarised == [3, 4]


def test_nothing_is_dropped_under_a_command_that_is_still_running():
    build()
    before = keys()
    with closing(Store(the_cache())):
        build(pull(1, title="Another"))
        assert before < keys()


def test_a_question_is_answered_while_another_command_holds_the_lock(monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_TO_WAIT", 0.01)
    expected = tree(build())
    write(Path("dumps"), **{"3.json": pull(3, merged_at=at(4))})
    with closing(sqlite3.connect(the_cache())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Change 3" in run(*NOTES).stdout
    Path("dumps/3.json").unlink()
    assert tree(build()) == expected


def test_a_question_is_answered_where_no_cache_can_be_made():
    Path(".pullbook-cache").write_text("a file in the way")
    result = run(*NOTES)
    assert (result.exit_code, "Change 1" in result.stdout) == (0, True)


def test_an_export_from_a_damaged_cache_prints_each_item_once():
    expected = run("export", "dumps").stdout
    with closing(sqlite3.connect(the_cache())) as db, db:
        damaged = db.execute(
            "UPDATE blobs SET checksum = 0 WHERE key LIKE 'part%' AND instr(value, ?)", [b"Change 2"]
        )
        assert damaged.rowcount == 1
    assert run("export", "dumps").stdout == expected


def test_warnings_come_again_from_the_cache():
    write(Path("dumps"), **{"empty.json": ""})
    assert [run(*NOTES).stderr.count("empty.json") for _ in range(2)] == [1, 1]


def test_a_changed_exclusion_takes_effect_at_once():
    assert "Change 1" in run(*NOTES).stdout
    Path("pullbook.toml").write_text(f'[exclude]\nitems = ["{REPO}#1"]')
    assert "Change 1" not in run(*NOTES).stdout


def test_the_cache_hides_itself_from_git():
    subprocess.run(["git", "init", "-q"], check=True)
    run(*NOTES)
    assert subprocess.check_output(["git", "status", "--short"], text=True).split() == ["??", "dumps/"]


def test_a_question_leaves_no_cache_inside_a_site():
    with chdir(build()):
        assert run("digest", "../dumps").exit_code == 0
        assert not Path(".pullbook-cache").exists()


def test_a_cache_that_nobody_used_for_a_month_is_removed():
    run("digest", "dumps/0.json")
    os.utime(the_cache(), (0, 0))
    run(*NOTES)
    assert the_cache() == cache_file(".pullbook-cache", ["dumps"])


def test_the_dumps_setting_is_found_from_a_folder_below():
    clone = Repository()
    sha = clone.commit("Widen the size (#7)", {"src/x.c": "long size;\n"})
    write(Path("dumps"), **{"7.json": merged(7, sha, title="Widen the size")})
    (clone.path / "pullbook.toml").write_text('dumps = ["../dumps"]')
    with chdir(clone.path):
        assert "#7 Widen the size" in run("why", "src/x.c:1").stdout
        with chdir("src"):
            assert "#7 Widen the size" in run("why", "x.c:1").stdout
        assert (the_cache().exists(), os.listdir("src")) == (True, ["x.c"])


def test_a_cache_is_not_opened_while_another_command_replaces_it():
    run(*NOTES)
    opened = Event()
    opener = Thread(target=lambda: (Store(the_cache()).close(), opened.set()))
    with store._taking_turns(the_cache().parent):
        opener.start()
        assert not opened.wait(0.2)
    opener.join()
    assert opened.is_set()
