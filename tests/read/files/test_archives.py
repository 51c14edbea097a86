import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from dumps import load, run, tree, write
from read.samples import BACKUP, LINKS, warnings_for

from pullbook import limits

PACKED_AS = {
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


@pytest.mark.parametrize("pack", PACKED_AS.values(), ids=PACKED_AS)
def test_dumps_read_the_same_however_they_were_packed(pack):
    assert load(**{"links.png": pack(LINKS), "backup.png": pack(BACKUP)}) == load(LINKS, BACKUP)


def test_an_archives_paths_never_reach_the_disk(tmp_path):
    before = tree(write(tmp_path, tarred({"../../escape.json": BACKUP.encode()})))
    assert run("build", tmp_path).exit_code == 0
    assert tree(tmp_path) == before
    assert not list(tmp_path.parent.parent.glob("escape.json"))


def test_refuses_what_is_over_a_limit(monkeypatch):
    monkeypatch.setattr("pullbook.commands.options.default_jobs", lambda: 1)  # a worker has the real limits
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
