"""What a rebuild costs beside a cold build, and how a build grows with milestones and tags.

python benchmarks/rebuilds.py share DUMPS [--git [OWNER/REPO=]CLONE]
python benchmarks/rebuilds.py growth
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import median

from generate import generate
from processes import build_command, measure
from with_clone import write_dumps, write_history

ITEMS_A_MILESTONE = 2
COMMITS_A_TAG = 8


def change_one_dump(dumps, turn):
    """Adds a comment to a pull request, a different one each turn, in the format of either backup tool."""
    files = sorted((dumps / "pulls").glob("*.json"))
    file = files[(turn + 1) * 157 % len(files)]
    dump = json.loads(file.read_bytes())
    pull = dump.get("pull", dump)
    comment = {
        "id": 10**12 + turn,
        "user": pull.get("user"),
        "created_at": pull["updated_at"],
        "author_association": "NONE",
        "body": f"Rebased once more, and **all** checks pass on attempt {turn}.",
    }
    if "events" in dump:
        dump["events"].append(comment | {"event": "commented", "actor": comment["user"]})
    else:
        dump.setdefault("comment_regular_data", []).append(comment)
    file.write_text(json.dumps(dump))


def cold_build(dumps, scratch, *flags):
    site, cache = scratch / "site", scratch / "cache"
    for folder in (site, cache):
        shutil.rmtree(folder, ignore_errors=True)
    command = [*build_command(dumps, site, cache), *flags]
    return measure(command), command


def share(arguments, scratch):
    dumps = shutil.copytree(arguments.dumps, scratch / "dumps")
    rounds = []
    for turn in range(arguments.pairs):
        cold, command = cold_build(dumps, scratch, *(["--git", arguments.git] if arguments.git else []))
        unchanged = measure(command)
        change_one_dump(dumps, turn)
        rounds.append(
            {"Cold build": cold, "Nothing changed": unchanged, "One dump changed": measure(command)}
        )
    for name in rounds[0]:
        seconds = median(each[name].seconds for each in rounds)
        shares = [each[name].seconds / each["Cold build"].seconds for each in rounds]
        print(f"{name}: {seconds:.1f} s, {median(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})")


def with_milestones(count, folder):
    generate(folder, ITEMS_A_MILESTONE * count, milestones=count)
    return folder, []


def with_tags(count, folder):
    merges = write_history(folder / "clone", COMMITS_A_TAG * count, count)
    write_dumps(folder / "dumps", merges, len(merges))
    return folder / "dumps", ["--git", str(folder / "clone")]


def growth(arguments, scratch):
    """The items and commits grow with them."""
    for name, make in (("milestones", with_milestones), ("tags", with_tags)):
        inputs = [make(count, scratch / f"{name}{count}") for count in (150, 1500)]
        pairs = [
            [cold_build(dumps, scratch, *flags)[0].seconds for dumps, flags in inputs]
            for _ in range(arguments.pairs)
        ]
        few, many = map(median, zip(*pairs, strict=True))
        ratio = median(second / first for first, second in pairs)
        print(f"150 {name}: {few:.1f} s; 1,500: {many:.1f} s, {ratio:.1f} times as long")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pairs", type=int, default=3)
    commands = parser.add_subparsers(required=True)
    first = commands.add_parser("share")
    first.add_argument("dumps", help="a backup with a folder pulls/; it is copied, not changed")
    first.add_argument("--git")
    first.set_defaults(run=share)
    commands.add_parser("growth").set_defaults(run=growth)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.run(arguments, Path(scratch))


if __name__ == "__main__":
    main()
