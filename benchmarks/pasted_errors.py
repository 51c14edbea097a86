"""How often an error, pasted from another machine, finds the issue that reported it.

The errors are picked from the code blocks of issues' descriptions. Their folders, line numbers, addresses and
some names are changed, as they would be for someone else who meets the same fault.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from duplicates import FIRST, by_pullbook

import pullbook

CODE_BLOCK = re.compile(r"^```[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Where each kind of error begins, and how many lines are pasted at most. The first that fits decides.
KINDS = {
    "traceback": (r"^.*(?:Traceback \(most recent call last\)|\n\s*stack traceback:)", 60),
    "command and error": (r"^\$ \S+ .*-\w.*\n(?:.*\n){0,8}?.*\b[Ee]rror\b", 12),
    "compiler error": (r"^Error compiling Cython file|^\S+:\d+:\d+: (?:fatal )?error", 12),
    "error message": (r"^.*(?:\bE\d{2,4}|\w+Error|Error [\w ]+): \S", 4),
}
FEWEST_WORDS = 8
FOLDERS = re.compile(r"(?:\b[A-Z]:|~|\.\.\.\w*|(?<![\w.]))(?:[/\\][\w.@+-]+){1,3}(?=[/\\])")
LINE_NUMBER = re.compile(r"(?:(?<=line )|(?<=\w:)|(?<=\w\())\d+\b")
ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")
OWN_FILE = re.compile(r"(?<![\w/\\.-])[\w-]+(?=\.(?:pyx|pxd|py|c|cpp|lua|vim|txt)\b)")  # one without a folder
QUOTED_NAME = re.compile(r"(?<=')[a-z_]\w{2,}(?=')")


def errors_in(records):
    """By kind, the first error of each issue that has one."""
    errors = defaultdict(list)
    for record in sorted(records, key=lambda record: (record["repo"], record["number"])):
        blocks = CODE_BLOCK.findall((record["body"] or "").replace("\r", ""))
        if record["type"] == "issue" and (found := next(filter(None, map(error_in, blocks)), None)):
            kind, error = found
            errors[kind].append(((record["repo"], record["number"]), error))
    return errors


def error_in(block):
    for kind, (start, most_lines) in KINDS.items():
        if found := re.search(start, block, re.MULTILINE):
            error = "\n".join(block[found.start() :].splitlines()[:most_lines])
            return (kind, error) if len(error.split()) >= FEWEST_WORDS else None
    return None


def from_another_machine(error, chance):
    error = FOLDERS.sub("/home/robin/work", error)
    error = LINE_NUMBER.sub(lambda number: str(int(number[0]) + chance.randint(1, 90)), error)
    error = ADDRESS.sub(lambda _: hex(chance.getrandbits(44)), error)
    for pattern, other in ((OWN_FILE, "gadget"), (QUOTED_NAME, "my_value")):
        if names := pattern.findall(error):
            error = re.sub(rf"\b{re.escape(chance.choice(names))}\b", other, error)
    return " ".join(error.split())  # as a browser pastes it into one line


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("site", type=Path, help="built from those dumps")
    parser.add_argument("--errors", type=int, default=50, help="of each kind, at most")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance, all_ranks = random.Random(arguments.seed), []
    for kind, errors in sorted(errors_in(pullbook.load([arguments.dumps])).items()):
        picked = chance.sample(errors, min(arguments.errors, len(errors)))
        queries = [from_another_machine(error, chance) for _, error in picked]
        rankings = zip(by_pullbook(arguments.site.resolve(), queries), picked, strict=True)
        ranks = [found.index(key) if key in found else FIRST for found, (key, _) in rankings]
        report(kind, ranks)
        all_ranks += ranks
    if not all_ranks:
        parser.error("no issue in these dumps has an error in a code block")
    report("All", all_ranks)


def report(name, ranks):
    hits = sum(rank < FIRST for rank in ranks)
    share = f"{hits / len(ranks):.1%}"
    print(
        f"{name}: {hits} of {len(ranks)} in the first {FIRST} ({share}), {ranks.count(0)} first", flush=True
    )


if __name__ == "__main__":
    main()
