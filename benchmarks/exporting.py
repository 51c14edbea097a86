"""Measures each format of export on generated repositories.

python benchmarks/exporting.py ITEMS...
"""

import sys
import tempfile
from pathlib import Path

from generate import generate
from processes import folder_bytes, measure


def report(items):
    with tempfile.TemporaryDirectory() as scratch:
        dumps = Path(scratch, "dumps")
        generate(dumps, items)
        for style in ("jsonl", "sqlite", "markdown"):
            output = Path(scratch, style)
            command = [sys.executable, "-m", "pullbook", "export", dumps, "--format", style, "-o", output]
            command += ["--cache-dir", Path(scratch, f"{style}-cache")]  # each format starts cold
            run = measure(list(map(str, command)), watch_memory=True)
            size = folder_bytes(output) if output.is_dir() else output.stat().st_size
            print(
                f"{items:,} items as {style}: {run.cpu_seconds:.1f} s of processor, "
                f"{run.peak_bytes / 1e6:.0f} MB at the peak, {size / 1e6:.0f} MB written"
            )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report(int(argument))
