"""Where results go: to standard output as UTF-8, or into a file that is replaced whole."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pullbook.console import printable
from pullbook.errors import PullbookError

STDOUT = "standard output"


def is_terminal() -> bool:
    return bool(sys.stdout) and sys.stdout.isatty()


def print_text(text: str) -> None:
    write([printable(text).encode()], output=None)


def write(lines: Iterable[bytes], output: str | None) -> None:
    """Writes to a file or to standard output. It takes bytes, so results are UTF-8 on any terminal."""
    from pullbook.render.output_folder import replace_file

    if output:
        with writing_to(output):
            replace_file(Path(output), lines)
    elif not sys.stdout:
        raise PullbookError(f"{STDOUT} is closed. Send it to a file or a pipe")
    else:
        with writing_to(STDOUT):
            sys.stdout.buffer.writelines(lines)
            sys.stdout.buffer.flush()


@contextmanager
def writing_to(where: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise PullbookError(cannot_write(where, error)) from None


def cannot_write(where: str, error: OSError) -> str:
    return f"cannot write {where}: {error.strerror}. Check the path and the free space"
