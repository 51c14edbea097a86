"""Times each question twice: as the first command on some dumps, and after another command has run.

python benchmarks/questions.py DUMPS ITEM [--git CLONE --release TAG --line FILE:LINE...] [--runs N]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from processes import measure


def questions(arguments):
    notes = ["--release", arguments.release] if arguments.release else ["--since", arguments.since]
    asked = {
        "notes": ["notes", *notes],
        "digest": ["digest"],
        "one item": ["export", "--format", "markdown", "--item", arguments.item],
    }
    return asked | {f"why {line}": ["why", line] for line in arguments.line}


def report(arguments):
    asked = questions(arguments)
    first, later = {name: [] for name in asked}, {name: [] for name in asked}
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        flags = [arguments.dumps, "--cache-dir", cache, *(["--git", arguments.git] if arguments.git else [])]

        def seconds(name):
            return measure([sys.executable, "-m", "pullbook", *asked[name], *map(str, flags)]).seconds

        names = list(asked)
        for _ in range(arguments.runs):
            for name, following in zip(names, [*names[1:], names[0]], strict=True):
                shutil.rmtree(cache, ignore_errors=True)
                first[name].append(seconds(name))
                later[following].append(seconds(following))
    for name in asked:
        cold, warm = median(first[name]), median(later[name])
        print(f"{name}: {cold:.1f} s at first, {warm:.2f} s after another command ({warm / cold:.0%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps")
    parser.add_argument("item")
    parser.add_argument("--git")
    parser.add_argument("--release")
    parser.add_argument("--since", default="2026-07-01", help="for the notes, without --release")
    parser.add_argument("--line", nargs="*", default=[])
    parser.add_argument("--runs", type=int, default=3)
    report(parser.parse_args())
