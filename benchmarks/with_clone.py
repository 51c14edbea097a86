"""What a clone adds to a cold build, and what a long history costs.

python benchmarks/with_clone.py added DUMPS [OWNER/REPO=]CLONE
python benchmarks/with_clone.py long
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import median

from generate import REPO, SPAN, START, Invention
from processes import build_command, measure

FILES = 2_000
COMMITS_A_PULL = 4  # with its merge


def added(arguments, scratch):
    site, cache = scratch / "site", scratch / "cache"

    def cold(*flags):
        for folder in (site, cache):
            shutil.rmtree(folder, ignore_errors=True)
        return measure([*build_command(arguments.dumps, site, cache), *flags])

    pairs = [(cold(), cold("--git", arguments.clone)) for _ in range(arguments.pairs)]
    for name in ("seconds", "cpu_seconds"):
        values = [(getattr(without, name), getattr(with_clone, name)) for without, with_clone in pairs]
        shares = [with_clone / without - 1 for without, with_clone in values]
        without, with_clone = map(median, zip(*values, strict=True))
        print(
            f"{name}: {without:.1f} without, {with_clone:.1f} with; "
            f"{median(shares):+.0%} ({min(shares):+.0%} to {max(shares):+.0%})"
        )


def long(arguments, scratch):
    folder = Path(arguments.keep or scratch)
    clone, dumps = folder / "clone", folder / "dumps"
    if not clone.exists():
        merges = write_history(clone, arguments.commits, arguments.tags)
        write_dumps(dumps, merges, arguments.pulls)
    command = [*build_command(dumps, scratch / "site", scratch / "cache"), "--git", str(clone), "--strict"]
    for name in ("Cold build", "Rebuild"):
        run = measure(command, watch_memory=True)
        print(
            f"{name}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, peak {run.peak_bytes / 1e6:.0f} MB"
        )


def write_history(clone, commits, tags):
    """Each pull request is a short branch and its merge. Returns the hash and time of each merge."""
    pulls = commits // COMMITS_A_PULL
    chance = random.Random(1)
    stream, merge_times = [], {}
    for number in range(1, pulls + 1):
        time = int((START + SPAN * number / pulls).timestamp())
        who = f"user-{chance.randrange(400)} <user@example.invalid> {time} +0000"
        merge = number * COMMITS_A_PULL
        base = merge - COMMITS_A_PULL
        changes = ""
        for mark in range(base + 1, merge):
            file = chance.randrange(FILES)
            change = f"M 100644 inline part{file % 40}/file{file}.c\n{data(f'int value = {mark};')}"
            changes += change
            stream.append(commit(mark, who, f"Change value {mark}", [mark - 1] if mark > 1 else []) + change)
        message = f"Merge pull request #{number} from someone/work\n\nChange the values up to {merge}"
        stream.append(commit(merge, who, message, [base or 1, merge - 1]) + changes)
        merge_times[merge] = time
        release = number * tags // pulls
        if release > (number - 1) * tags // pulls:
            stream.append(
                f"tag v{release // 10}.{release % 10}.0\nfrom :{merge}\ntagger {who}\n{data('A release')}"
            )

    git = ["git", "-C", clone]
    clone.mkdir(parents=True)
    subprocess.run([*git, "init", "--quiet", "--bare", "--initial-branch=main"], check=True)
    subprocess.run([*git, "remote", "add", "origin", f"https://github.com/{REPO}"], check=True)
    subprocess.run(
        [*git, "fast-import", "--quiet", "--export-marks=marks"], input="".join(stream).encode(), check=True
    )
    hashes = dict(map(str.split, (clone / "marks").read_text().splitlines()))
    return [(hashes[f":{mark}"], time) for mark, time in merge_times.items()]


def commit(mark, who, message, parents):
    links = "".join(f"{word} :{parent}\n" for word, parent in zip(("from", "merge"), parents, strict=False))
    return f"commit refs/heads/main\nmark :{mark}\ncommitter {who}\n{data(message)}{links}"


def data(text):
    return f"data {len(text) + 1}\n{text}\n"


def write_dumps(folder, merges, count):
    """Of the newest pull requests. The history alone knows the others."""
    invention = Invention(len(merges), seed=1)
    folder.mkdir()
    for number, (sha, time) in list(enumerate(merges, 1))[-count:]:
        item = invention.item(number)
        if item["type"] == "pull":
            at = datetime.fromtimestamp(time, START.tzinfo).isoformat()
            item["pull"] |= {"state": "closed", "merged_at": at, "closed_at": at, "merge_commit_sha": sha}
            (folder / f"{number}.json").write_text(json.dumps(item))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    first = commands.add_parser("added")
    first.add_argument("dumps")
    first.add_argument("clone")
    first.add_argument("--pairs", type=int, default=5)
    first.set_defaults(run=added)
    second = commands.add_parser("long")
    second.add_argument("--commits", type=int, default=100_000)
    second.add_argument("--tags", type=int, default=500)
    second.add_argument("--pulls", type=int, default=2_000, help="how many of the newest may have a dump")
    second.add_argument("--keep", metavar="FOLDER", help="keep the generated history here between runs")
    second.set_defaults(run=long)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.run(arguments, Path(scratch))


if __name__ == "__main__":
    main()
