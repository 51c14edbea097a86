import gzip
import os
from pathlib import Path

import pytest
from dumps import ROOT, run, tree, write
from read.samples import BACKUP, warnings_for


def test_passes_over_what_was_never_meant_as_a_dump():
    for folder, name in ((".git", "HEAD.json"), ("hooks", "hooks.json"), ("account", "starred.json")):
        write(Path("dumps", folder), **{name: '[{"id": 1}]'})
    write(Path("dumps"), BACKUP)
    assert run("build", "dumps", "-o", "dumps/site", "--cache-dir", "dumps/cache").exit_code == 0
    for style in ("jsonl", "csv"):
        assert run("export", "dumps", "--format", style, "-o", f"dumps/out.{style}").exit_code == 0
    assert (
        warnings_for(
            **{"README.md": "[a](b)", "README": "Hi", "logo.png": b"\x89PNG\0\0\0\r", "last_update": "2025"}
        )
        == []
    )


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege on Windows")
def test_link_loops_and_dead_links_are_warnings():
    Path("dumps").mkdir()
    os.symlink(".", "dumps/loop")
    os.symlink("self", "dumps/self")
    os.mkfifo("dumps/pipe.json")
    loop, dead = warnings_for()
    assert "leads back" in loop
    assert "cannot be opened" in dead


def test_an_unreadable_file_is_a_warning(monkeypatch):
    def refusing(path, *arguments, real=open, **options):
        if str(path).endswith("locked.json"):
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr("builtins.open", refusing)
    (warning,) = warnings_for(**{"locked.json": BACKUP})
    assert "Permission denied" in warning


@pytest.mark.parametrize("name", ["out.jsonl", "out.txt", "out"])
@pytest.mark.parametrize("style", ["jsonl", "csv"])
def test_an_export_may_replace_an_earlier_one_beside_the_dumps(name, style):
    write(Path("dumps"), BACKUP)
    for _ in range(2):
        result = run("export", "dumps", "--format", style, "-o", f"dumps/{name}")
        assert (result.exit_code, "warning" in result.stderr) == (0, False)
    assert Path("dumps", name).read_bytes() == run("export", "dumps", "--format", style).stdout_bytes


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege on Windows")
@pytest.mark.parametrize(
    "output",
    [
        "dumps/0.json",
        "dumps/more.gz",
        "dumps/cut.json",
        "dumps/../dumps/0.json",
        "soft",
        "hard",
        "far/0.json",
    ],
)
def test_an_export_never_replaces_a_dump(output):
    write(Path("dumps"), BACKUP, **{"more.gz": gzip.compress(BACKUP.encode()), "cut.json": BACKUP[:200]})
    os.symlink("dumps/0.json", "soft")
    os.link("dumps/0.json", "hard")
    os.symlink(write(Path("far"), BACKUP).resolve(), "dumps/linked")
    before = tree(".")
    result = run("export", "dumps", "-o", output)
    assert (result.exit_code, f"{output} is also an input" in result.stderr) == (1, True)
    assert tree(".") == before


@pytest.mark.parametrize(
    "left",
    [{}, {"README.md": "Hi"}, {"prs.json": "[]"}, {"state.json": '{"last_backup": "2025-03-01T00:00:00Z"}'}],
    ids=str,
)
def test_a_path_that_turns_empty_keeps_the_old_site_under_strict(left):
    run("build", write(Path("dumps-a"), BACKUP))
    before = tree("site")
    result = run("build", "dumps-a", write(Path("dumps"), **left), "--strict")
    assert (result.exit_code, result.stderr.count("warning:")) == (1, 1)
    assert "warning: dumps: no pull request or issue was found in it" in result.stderr
    assert tree("site") == before


def test_a_path_with_a_warning_of_its_own_gets_no_second():
    result = run("export", write(Path("good"), BACKUP), write(Path("bad"), ""), "bad/0.json")
    assert result.stderr.count("warning:") == 1


def test_overlapping_paths_and_a_fetched_repository_without_items_are_not_empty():
    fetched = (ROOT / "tests/fixtures/fetched-v1/acme/widgets/repository.json").read_bytes()
    write(Path("dumps/inner"), BACKUP)
    result = run("export", "dumps", "./dumps/inner/", "dumps/inner/0.json", write(Path("new"), fetched))
    assert (result.exit_code, "was found in it" in result.stderr) == (0, False)
