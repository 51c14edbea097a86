"""Damages dumps at random. `python tests/mutations.py SECONDS [FOLDER...]` tries every command on them."""

import csv
import gzip
import io
import json
import random
import re
import shutil
import sqlite3
import sys
import tarfile
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from clones import Repository
from dumps import ROOT, merged, rest_pull, run, write
from fixtures import ietf, perceval
from fixtures.pages import markup
from sites import showcase

from pullbook.read.files.archives import is_archive

ODD_VALUES = [
    None,
    True,
    0,
    -1,
    2**40,
    10**30,
    1.5,
    "",
    "x",
    "<b>\0",
    "../..",
    [],
    [None],
    {},
    {"nodes": None},
]
ODD_VALUES += ["2025-13-45", "1970-01-01", "8999-12-31T23:59:59Z"]
ODD_VALUES += ["https://github.com/", "https://github.com/a/b/pull/0#r1"]
# No warning may quote an exception.
PYTHONS_WORDS = re.compile(
    r"object has no|object is not|NoneType|unhashable|not supported between|indices must|out of range"
    r"|Expected `|`\$|operand|argument|Error -?[0-9]|Errno|CRC|codec"
)


def seeds():
    backups = showcase()[:4]
    first = backups[0]
    python_backup = rest_pull(1, comment_data=first["comments"], timeline_data=first["events"])
    fetched = [
        json.loads(file.read_bytes()) for file in sorted((ROOT / "tests/fixtures/fetched-v1").rglob("*.json"))
    ]
    url = first["pull"]["html_url"]
    migration = [
        {"type": "pull_request", "url": url, "labels": []},
        {"type": "issue_event", "url": f"{url}#event-1"},
    ]
    nodes = [value for dump in fetched for value in dump.values() if isinstance(value, dict)]
    values = [*backups, python_backup, [rest_pull(2)], first["events"], migration, *fetched, *nodes]
    envelopes = [perceval.conversation(), perceval.reviews(), perceval.labelling()]
    values += [ietf.archive(), ietf.archive()["pulls"], *envelopes, perceval.reviews()["data"]]
    texts = [json.dumps(value).encode() for value in values]
    texts.append(perceval.printed(*envelopes).encode())
    texts += [file.read_bytes() for file in sorted(ROOT.glob("examples/dumps/*"))]
    page = markup.page(markup.commit(markup.OLD, "Stoke"), markup.comment("<p>Some <b>words</b></p>"))
    return [*texts, page.encode(), *archives_of(texts[0])]


def archives_of(data):
    tar, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        entry = tarfile.TarInfo("é/1.json")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(zipfile.ZipInfo("é/1.json"), data, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("2.tar.gz"), gzip.compress(tar.getvalue(), mtime=0))
    return [tar.getvalue(), zipped.getvalue(), gzip.compress(tar.getvalue(), mtime=0)]


def _places(value):
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def _with_odd_values(value, chance):
    places = list(_places(value))
    for holder, key in chance.sample(places, min(len(places), chance.randint(1, 4))):
        donor, donor_key = chance.choice(places)
        holder[key] = json.loads(json.dumps(chance.choice([*ODD_VALUES, *[donor[donor_key]] * 8])))
    return json.dumps(value).encode()


def _with_moved_pieces(pieces, chance):
    for _ in range(chance.randint(1, 20 + len(pieces) // 200)):
        start = chance.randrange(len(pieces))
        pieces[start : start + chance.randint(0, 2)] = chance.choices(pieces, k=chance.randint(1, 2))
    return b"".join(pieces)


def _with_odd_bytes(data, chance):
    damaged = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        reach = chance.choice([200, len(data)])  # headers are at the two ends
        damaged[chance.randrange(-reach, reach) % len(data)] = chance.choice([0, 255, chance.randrange(256)])
    return bytes(damaged)


def mutated(data, chance, serial):
    if is_archive(data[:512]):
        data = _with_odd_bytes(data, chance)
    else:
        # A few copies share each repository, so that merging is tried too.
        data = re.sub(rb"(acme|NVIDIA)/", rb"\g<1>%d/" % (serial // 40), data)
        try:
            data = _with_odd_values(json.loads(data), chance)
        except ValueError:
            pieces = re.split(rb"(?=<)|(?<=>)", data) if b"<html" in data else data.splitlines(keepends=True)
            data = _with_moved_pieces(pieces or [data], chance)
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.1 else data


def _run_cleanly(*arguments):
    result = run(*arguments)
    assert [line for line in result.stderr.splitlines() if PYTHONS_WORDS.search(line)] == []
    assert result.exit_code == 0 or result.stderr.splitlines()[-1].startswith("error: "), result.stderr
    return result


def through_every_command(dumps, scratch, clone=None):
    """Returns the result of the build. Each export must have every item."""
    given = [dumps, "--assume-repo", "a/b", *(["--git", clone] if clone else [])]
    built = _run_cleanly("build", *given, "-o", scratch / "site", "--no-cache", "--jobs", 1)
    if built.exit_code:
        return built
    for style in ("jsonl", "csv", "sqlite", "markdown"):
        assert _run_cleanly("export", *given, "--format", style, "-o", scratch / style).exit_code == 0
    records = [json.loads(line) for line in (scratch / "jsonl").read_bytes().splitlines()]
    with open(scratch / "csv", encoding="utf-8", newline="") as table:
        assert len(list(csv.DictReader(table))) == len(records)
    with closing(sqlite3.connect(scratch / "sqlite")) as database:
        assert database.execute("SELECT count(*) FROM items").fetchone() == (len(records),)
    assert len(list((scratch / "markdown").rglob("*.md"))) == len(records)

    _run_cleanly("digest", *given, "--since", "1970-01-01")
    _run_cleanly("notes", *given, "--since", "1970-01-01")
    if planned := next((each for each in records if each["milestone"] and each["milestone"]["title"]), None):
        _run_cleanly("notes", *given, "--repo", planned["repo"], "--milestone", planned["milestone"]["title"])
    if clone:
        _run_cleanly("notes", *given, "--release", "v1.0.0")
        _run_cleanly("why", "gear.c:1", *given)
    return built


def _clone_and_its_dump(folder):
    """Of the repository that the first damaged dumps have, and naming their pull requests."""
    clone = Repository(folder, "acme0/widget")
    sha = clone.commit("Start", {"gear.c": "start\n"})
    for number in (4, 3, 2, 1):
        clone.commit(f"Change (#{number})", {"gear.c": f"{number}\n"})
    clone.tag("v1.0.0")
    clone.commit()
    return clone.path, merged(99, sha, repo="acme0/widget")


def fuzz(seconds, folders):
    """A crash leaves its dumps in the temporary folder."""
    files = [file for folder in folders for file in Path(folder).rglob("*") if file.is_file()]
    originals = [file.read_bytes() for file in files if file.stat().st_size < 10**6] or seeds()
    count = max(5, min(120, 4 * 10**6 * len(originals) // sum(map(len, originals))))
    deadline, tried, chance = time.monotonic() + seconds, 0, random.Random()
    while time.monotonic() < deadline:
        scratch = Path(tempfile.mkdtemp(prefix="pullbook-fuzz-"))
        clone, sound = _clone_and_its_dump(scratch / "clone")
        damaged = [mutated(chance.choice(originals), chance, serial) for serial in range(count)]
        through_every_command(write(scratch / "dumps", sound, *damaged), scratch, clone)
        shutil.rmtree(scratch, ignore_errors=True)
        tried += count
    print(f"{tried} damaged dumps, no crash")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]), sys.argv[2:])
