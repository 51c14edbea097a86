import os
from pathlib import Path

import pytest
from dumps import run, write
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
