"""Compares cold builds, rebuilds and site size with another generator's, in alternating pairs."""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path
from statistics import median

from processes import build_command, folder_bytes, measure
from rebuilds import change_one_dump


def report(name, pairs):
    ratios = [theirs.seconds / ours.seconds for theirs, ours in pairs]
    theirs, ours = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    print(
        f"{name}: peer {theirs:.2f} s, pullbook {ours:.2f} s, {median(ratios):.1f} times faster "
        f"({min(ratios):.1f} to {max(ratios):.1f} over {len(pairs)} pairs)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", help="a folder written by github-metadata-backup; it is copied, not changed")
    parser.add_argument("--peer", required=True, help="its command line, with {input} and {output}")
    parser.add_argument("--pairs", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        dumps, site, cache, peer_site = (Path(scratch, name) for name in ("dumps", "site", "cache", "peer"))
        shutil.copytree(arguments.dumps, dumps)
        peer = [word.format(input=dumps, output=peer_site) for word in shlex.split(arguments.peer)]
        ours = build_command(dumps, site, cache)
        cold, again = [], []
        for turn in range(arguments.pairs):
            for folder in (site, cache, peer_site):
                shutil.rmtree(folder, ignore_errors=True)
            cold.append((measure(peer), measure(ours)))
            change_one_dump(dumps, turn)
            again.append((measure(ours), measure(peer))[::-1])
            print(
                "pair:", *(f"{run.seconds:.2f} s ({run.cpu_seconds:.1f} CPU)" for run in cold[-1] + again[-1])
            )
        report("Cold build", cold)
        report("Rebuild", again)
        theirs, size = folder_bytes(peer_site), folder_bytes(site)
        html = sum(file.stat().st_size for file in peer_site.rglob("*.html"))
        print(
            f"Size: peer {theirs / 1e6:.1f} MB ({html / 1e6:.1f} of HTML), "
            f"pullbook {size / 1e6:.1f} MB, {size / theirs:.0%}"
        )


if __name__ == "__main__":
    main()
