"""The command line: registers the commands, and turns failures into messages and exit statuses."""

import errno
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from pullbook.commands.printing import STDOUT, cannot_write
from pullbook.console import Console
from pullbook.errors import PullbookError, with_full_stop

# Each is the function of that name, in the module of that name in `commands/`.
COMMANDS = ("build", "digest", "export", "fetch", "mcp", "notes", "search", "serve", "show", "why")

_INTERRUPTED = 130  # the status that shells give for Ctrl-C
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OUT_OF_MEMORY = "out of memory. No file is half-written. Free some, or give fewer dumps or --jobs"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        """Imports only the one that runs, so that it starts quickly."""
        return getattr(import_module(f"pullbook.commands.{name}"), name) if name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        """Ends a failed or interrupted command with a message in place of a traceback."""
        try:
            return super().invoke(ctx)
        except PullbookError as error:
            Console().error(with_full_stop(error))
            ctx.exit(1)
        except MemoryError:
            Console().error(_OUT_OF_MEMORY + ".")
            ctx.exit(1)
        except KeyboardInterrupt:
            Console().error("interrupted. No file is half-written; run the command again to finish.")
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pullbook", prog_name="pullbook")
def commands() -> None:
    """Turn dumps of GitHub pull requests into a static site."""


def main() -> None:
    gc.disable()  # see garbage.py
    try:
        commands(prog_name="pullbook")
    except OSError as error:
        Console().error(_explained(error) + ".")
        sys.exit(1)
    finally:
        _drop_unwritable_output()
        gc.freeze()  # spares the collections at exit


def _explained(error: OSError) -> str:
    """For a failure of the system that no command has put in its own words."""
    if error.errno == errno.ENOMEM:
        return _OUT_OF_MEMORY
    if error.filename:
        return f"cannot use {error.filename}: {error.strerror}. Check the path and its permissions"
    if error.errno in _OUT_OF_ROOM:  # click prints --help and --version itself
        return cannot_write(STDOUT, error)
    if error.errno == errno.ENOENT:  # of asking for the current folder
        return "the current folder is gone. Change to another"
    return f"the system failed: {error.strerror or error}. Run the command again"


def _drop_unwritable_output() -> None:
    """Python would try once more at exit, and add an error and a status of its own."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
