import bz2
import gzip
import io
import json
import lzma
import os
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
from dumps import ROOT, SAMPLES, at, comment, load, pull, run, tree, write
from mutations import mutated, seeds

from pullbook import limits

LINKS = (SAMPLES / "cuda-python-289.txt").read_text("utf-8")
BACKUP = json.dumps(pull(1, comment("ben", at(2), "Café, naïve – ok")), indent=1, ensure_ascii=False)

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "more blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no blank lines": lambda text: "\n".join(line.rstrip() for line in text.split("\n") if line).encode(),
    "in a Markdown fence": lambda text: f"```json\n{text}\n```\n".encode(),
    "gz": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "zip": lambda text: zipped({"a/b.txt": text.encode(), "a/.git/HEAD": b"x"}),
    "tar.gz in a zip": lambda text: zipped({"inner": gzip.compress(tarred({"./x": text.encode()}))}),
}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def warnings_for(**files):
    result = run("export", write(Path("dumps"), BACKUP, **files))
    assert result.exit_code == 0
    return [line for line in result.stderr.splitlines() if line.startswith("warning: ")]


@pytest.mark.parametrize("text", [LINKS, BACKUP], ids=["link dump", "json"])
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_dump_reads_the_same_however_it_was_saved(text, save):
    assert load(**{"any name.png": save(text)}) == load(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        (BACKUP[:200], "cut off"),
        ('Unknown JSON field: "x"\nAvailable fields:', "error message from gh"),
        ('{"message": "Not Found", "documentation_url": "x"}', "Not Found"),
        ('{"name": "left-pad"}', "no pull request or issue"),
        ("[" * 100_000, "nested"),
        (gzip.compress(BACKUP.encode())[:-30], "damaged or cut off"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"{}")))), "nested over 3"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_is_read(data, cause):
    (warning,) = warnings_for(**{"bad.json": data})
    assert "bad.json" in warning
    assert cause in warning


def test_a_cut_off_list_gives_up_its_whole_entries():
    assert [record["number"] for record in load(json.dumps([pull(1), pull(2), pull(3)])[:-50])] == [1, 2]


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


def test_an_archives_paths_never_reach_the_disk(tmp_path):
    before = tree(write(tmp_path, tarred({"../../escape.json": BACKUP.encode()})))
    assert run("build", tmp_path).exit_code == 0
    assert tree(tmp_path) == before
    assert not list(tmp_path.parent.parent.glob("escape.json"))


def test_refuses_what_is_over_a_limit(monkeypatch):
    monkeypatch.setattr("pullbook.cli.default_jobs", lambda: 1)  # a spawned worker would have the real limits
    monkeypatch.setattr(limits, "FILE_BYTES", 2**21)
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 2**22)
    monkeypatch.setattr(limits, "JSON_VALUES", 1000)
    bomb = lzma.compress(tarred({f"{n}.dat": bytes(2**20) for n in range(20)}))
    found = warnings_for(**{"a.json": b" " * 2**22, "b.tar.xz": bomb, "c.json": "[" + "[]," * 600 + "1]"})
    assert ["larger than" in found[0], "expands" in found[1], "JSON values" in found[2]] == [True] * 3


def test_a_zip_member_without_a_name_is_read():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, archive.open(zipfile.ZipInfo(""), "w") as member:
        member.write(BACKUP.encode())
    assert load(**{"a.zip": buffer.getvalue()}) == load(BACKUP)


def test_damaged_dumps_of_every_format_build_or_warn():
    chance, originals = random.Random(1), seeds(ROOT)
    files = {f"{n}.json": mutated(chance.choice(originals), chance, n) for n in range(400)}
    result = run("build", write(Path("dumps"), **files), "--jobs", 1, "--assume-repo", "a/b")
    assert result.exit_code == 0
    assert "warning:" in result.stderr
