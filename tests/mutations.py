"""Damages dumps at random. `python tests/mutations.py SECONDS [FOLDER...]` fuzzes whole builds with them."""

import gzip
import io
import json
import random
import re
import shutil
import sys
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

from pullbook.read.archives import is_archive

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


def seeds(root):
    from dumps import rest_pull
    from fixtures import ietf, perceval
    from fixtures.pages import markup
    from sites import showcase

    backups = showcase()[:4]
    first = backups[0]
    python_backup = rest_pull(1, comment_data=first["comments"], timeline_data=first["events"])
    fetched = [
        json.loads(file.read_bytes()) for file in sorted((root / "tests/fixtures/fetched-v1").rglob("*.json"))
    ]
    url = first["pull"]["html_url"]
    migration = [
        {"type": "pull_request", "url": url, "labels": []},
        {"type": "issue_event", "url": f"{url}#event-1"},
    ]
    nodes = [value for dump in fetched for value in dump.values() if isinstance(value, dict)]
    values = [*backups, python_backup, [rest_pull(2)], first["events"], migration, *fetched, *nodes]
    values += [ietf.archive(), perceval.conversation(), perceval.reviews(), perceval.labelling()]
    texts = [json.dumps(value).encode() for value in values]
    texts += [file.read_bytes() for file in sorted(root.glob("examples/dumps/*"))]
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


def fuzz(seconds, folders):
    """A crash leaves its dumps in the temporary folder."""
    from dumps import ROOT, run, write

    files = [file for folder in folders for file in Path(folder).rglob("*") if file.is_file()]
    originals = [file.read_bytes() for file in files if file.stat().st_size < 10**6] or seeds(ROOT)
    count = max(5, min(120, 4 * 10**6 * len(originals) // sum(map(len, originals))))
    deadline, tried, chance = time.monotonic() + seconds, 0, random.Random()
    while time.monotonic() < deadline:
        scratch = Path(tempfile.mkdtemp(prefix="pullbook-fuzz-"))
        dumps = write(
            scratch / "dumps", *(mutated(chance.choice(originals), chance, n) for n in range(count))
        )
        built = run("build", dumps, "-o", scratch / "site", "--no-cache", "--jobs", 1, "--assume-repo", "a/b")
        assert not PYTHONS_WORDS.search(built.stderr), built.stderr
        for style in ("jsonl", "csv", "sqlite", "markdown"):
            run("export", dumps, "--format", style, "-o", scratch / style)
        shutil.rmtree(scratch)
        tried += count
    print(f"{tried} damaged dumps, no crash")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]), sys.argv[2:])
