"""Damages dumps at random. `python tests/mutations.py SECONDS [FOLDER...]` fuzzes whole builds with them."""

import json
import random
import re
import sys
import tempfile
import time
from pathlib import Path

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


def seeds(root):
    from dumps import rest_pull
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
    return [json.dumps(value).encode() for value in values] + [
        f.read_bytes() for f in sorted(root.glob("examples/dumps/*"))
    ]


def _places(value):
    keys = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def mutated(data, chance, serial):
    """A few copies share each repository, so that merging is tried too."""
    data = re.sub(rb"(acme|NVIDIA)/", rb"\g<1>%d/" % (serial // 40), data)
    try:
        value = json.loads(data)
    except ValueError:
        lines = data.split(b"\n")
        for _ in range(chance.randint(1, 20)):
            start = chance.randrange(len(lines))
            lines[start : start + chance.randint(0, 2)] = chance.choices(lines, k=chance.randint(1, 2))
        data = b"\n".join(lines)
    else:
        places = list(_places(value))
        for holder, key in chance.sample(places, min(len(places), chance.randint(1, 4))):
            donor, donor_key = chance.choice(places)
            holder[key] = json.loads(json.dumps(chance.choice([*ODD_VALUES, *[donor[donor_key]] * 8])))
        data = json.dumps(value).encode()
    return data[: chance.randrange(len(data))] if chance.random() < 0.1 else data


def fuzz(seconds, folders):
    from dumps import ROOT, run, write

    files = [
        file for folder in folders for file in Path(folder).rglob("*") if file.suffix in (".json", ".txt")
    ]
    originals = [file.read_bytes() for file in files if file.stat().st_size < 150_000] or seeds(ROOT)
    deadline, tried = time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        chance, scratch = random.Random(), tempfile.TemporaryDirectory()
        dumps = write(
            Path(scratch.name, "dumps"), *(mutated(chance.choice(originals), chance, n) for n in range(120))
        )
        site = Path(scratch.name, "site")
        run("build", dumps, "-o", site, "--no-cache", "--jobs", 1, "--assume-repo", "a/b")
        run("export", dumps)
        tried += 120
    print(f"{tried} damaged dumps, no crash")


if __name__ == "__main__":
    fuzz(float(sys.argv[1]), sys.argv[2:])
