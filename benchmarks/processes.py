"""Measures whole processes."""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# An installed program is compiled once, not on every run.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # resident, summed over the process and its children; 0 unless watched


def build_command(dumps, site, cache):
    return [sys.executable, "-m", "pullbook", "build", str(dumps), "-o", str(site), "--cache-dir", str(cache)]


def measure(command, watch_memory=False):
    cpu, start, peak = _cpu_seconds(), time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=_ENVIRONMENT) as process:
        while watch_memory and process.poll() is None:
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"failed with status {process.returncode}: {' '.join(command)}")
    return Run(time.perf_counter() - start, _cpu_seconds() - cpu, peak)


def folder_bytes(folder):
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())


def _cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _resident_bytes(pid):
    """Linux only. Pages that forked workers share count once for each, so this errs on the high side."""
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        return own + sum(map(_resident_bytes, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    return 0
