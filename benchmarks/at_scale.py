"""Time for each item, peak memory and the largest page, on generated repositories of two sizes."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path
from statistics import mean

from generate import generate
from processes import build_command, folder_bytes, measure
from rebuilds import change_one_dump

ITEM_PAGE = re.compile(r"/(pull|issues)/\d+\.html$")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--pairs", type=int, default=1)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the generated dumps here between runs")
    arguments = parser.parse_args()
    small, large = arguments.sizes
    per_item = {small: [], large: []}
    with tempfile.TemporaryDirectory() as scratch:
        site, cache = Path(scratch, "site"), Path(scratch, "cache")
        # The small size runs before and after each large one, so that a drift in the machine's speed cancels.
        for size in [small, *[large, small] * arguments.pairs]:
            dumps = Path(arguments.keep or scratch, str(size))
            if not dumps.exists():
                generate(dumps, size)
            for folder in (site, cache):
                shutil.rmtree(folder, ignore_errors=True)
            cold = measure(build_command(dumps, site, cache), watch_memory=True)
            change_one_dump(dumps, turn=len(per_item[size]))
            again = measure(build_command(dumps, site, cache), watch_memory=True)
            per_item[size].append(cold.seconds / size)
            lists = (page for page in site.rglob("*.html") if not ITEM_PAGE.search(page.as_posix()))
            largest = max(lists, key=lambda page: page.stat().st_size)
            print(
                f"{size:,} items: {cold.seconds:.0f} s, {1000 * cold.seconds / size:.2f} ms each, "
                f"peak {cold.peak_bytes / 1e6:.0f} MB, site {folder_bytes(site) / 1e6:.0f} MB; "
                f"rebuild after one change {again.seconds:.1f} s, {again.seconds / cold.seconds:.0%} of that "
                f"({again.cpu_seconds / cold.cpu_seconds:.0%} of its CPU), "
                f"peak {again.peak_bytes / 1e6:.0f} MB; "
                f"largest list {largest.relative_to(site)}, {largest.stat().st_size / 1e3:.0f} KB",
                flush=True,
            )
    print(f"Time for each item changes by {mean(per_item[large]) / mean(per_item[small]) - 1:+.0%}")


if __name__ == "__main__":
    main()
