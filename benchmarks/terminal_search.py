"""How soon `pullbook search` answers once its store exists, and how often it finds the right item."""

import argparse
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from duplicates import FIRST, by_fts5, pairs_in, report, words_of
from pasted_errors import errors_in, from_another_machine
from pasted_errors import report as report_ranks

from pullbook.config.settings import Settings
from pullbook.console import Silent
from pullbook.project.project import Request
from pullbook.project.search.answer import search
from pullbook.project.workers import default_jobs

TIMED = 10
ERRORS = 100
QUERIES = [
    "crash",
    "the",
    "memory leak",
    '"does not work"',
    "crash is:issue is:open -label:bug",
    "sort:comments",
]


def timed(query, arguments):
    """The seconds of a whole process: on the clock, and of the processor."""
    command = [
        sys.executable,
        "-m",
        "pullbook",
        "search",
        query,
        arguments.dumps,
        "--cache-dir",
        arguments.cache,
    ]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    return end - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report_times(name, queries, arguments):
    clock, processor = zip(*(timed(query, arguments) for query in queries), strict=True)
    print(
        f"{name}: {median(clock):.2f} s (most {max(clock):.2f}), "
        f"of the processor {median(processor):.2f} s (most {max(processor):.2f})",
        flush=True,
    )


def found_by(project, query):
    """One more than counts, as a duplicate itself takes a row."""
    return [(each.repo, each.number) for each in search(project, query, FIRST + 1).results]


def measure(project, arguments):
    records = {(each.record["repo"], each.record["number"]): each.record for each in project.exported()}
    pairs = pairs_in(records, arguments.loose)
    titles = [" ".join(words_of(records[key])) for key in pairs]
    if pairs:
        report("FTS5", pairs, by_fts5(records, pairs))
        report("pullbook", pairs, (found_by(project, title) for title in titles))
        report("similar:", pairs, (found_by(project, f"similar:{repo}#{number}") for repo, number in pairs))
    chance = random.Random(1)
    errors = [each for _, of_a_kind in sorted(errors_in(records.values()).items()) for each in of_a_kind]
    picked = chance.sample(errors, min(ERRORS, len(errors)))
    pasted = [from_another_machine(error, chance) for _, error in picked]
    if pasted:
        rankings = zip((found_by(project, query) for query in pasted), picked, strict=True)
        report_ranks(
            "Pasted errors", [found.index(key) if key in found else FIRST for found, (key, _) in rankings]
        )
    return {"Titles": titles, "Pasted errors": pasted}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps")
    parser.add_argument(
        "cache", type=Path, help="a folder for the store; a new one times the first search too"
    )
    parser.add_argument("--loose", action="store_true", help="also pull requests, and other wordings")
    arguments = parser.parse_args()
    report_times("First search", ["crash"], arguments)
    report_times("First with a qualifier", ["is:open"], arguments)
    report_times("Words and qualifiers", QUERIES * 2, arguments)
    request = Request([arguments.dumps], Settings(), cache=str(arguments.cache), jobs=default_jobs())
    asked = request.run(Silent(), lambda project: measure(project, arguments))
    for name, queries in asked.items():
        if queries:
            report_times(name, queries[:TIMED], arguments)


if __name__ == "__main__":
    main()
