"""Runs `pullbook serve` in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(*arguments):
    """Gives its address, once it has built."""
    command = [sys.executable, "-m", "pullbook", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
