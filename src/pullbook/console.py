"""Progress and messages on stderr: a bar on a terminal, plain lines elsewhere, annotations under Actions."""

import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Advance = Callable[[int], None]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_FRAMES = 0.1


def printable(text: str, encoding: str | None = "utf-8") -> str:
    """Text that can neither steer a terminal nor fail to encode for it."""
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return text.encode(encoding or "ascii", "backslashreplace").decode(encoding or "ascii")


class Reporter:
    """What the Python functions report to: the `pullbook` logger."""

    def __init__(self) -> None:
        self.warnings = 0

    def info(self, text: str) -> None:
        logging.getLogger("pullbook").info("%s", printable(text))

    def warn(self, text: str) -> None:
        self.warnings += 1
        logging.getLogger("pullbook").warning("%s", printable(text))

    def progress(self, task: str, total: int | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda count: None)


class Silent(Reporter):
    """For a second reading of dumps, whose messages would repeat the first or mislead."""

    def info(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        pass


Message = tuple[bool, str]  # whether it is a warning, and its text


class Recorder(Reporter):
    """Passes messages on and notes them, so that a result from the cache can give them again."""

    def __init__(self, console: Reporter) -> None:
        self.messages: list[Message] = []
        self._console = console

    def info(self, text: str) -> None:
        self.messages.append((False, printable(text)))
        self._console.info(text)

    def warn(self, text: str) -> None:
        self.messages.append((True, printable(text)))
        self._console.warn(text)

    def progress(self, task: str, total: int | None) -> AbstractContextManager[Advance]:
        return self._console.progress(task, total)

    def catch_up(self, messages: list[Message]) -> None:
        """Gives those that it has not passed on yet."""
        for is_warning, text in messages[len(self.messages) :]:
            (self.warn if is_warning else self.info)(text)


class Console(Reporter):
    def info(self, text: str) -> None:
        # One line a message, and never a runner command: names from dumps end up in here.
        text = text.replace("\n", "\\n")
        if os.environ.get("GITHUB_ACTIONS") == "true":
            text = re.sub(r"^(\s*:):", r"\1 :", text).replace("##[", "## [")
        self._write(text)

    def warn(self, text: str) -> None:
        self.warnings += 1
        self._flag("warning", text)

    def error(self, text: str) -> None:
        self._flag("error", text)

    def progress(self, task: str, total: int | None) -> AbstractContextManager[Advance]:
        if total == 0:
            return super().progress(task, total)
        show = self._bar if sys.stderr and sys.stderr.isatty() else self._lines
        return show(task, total)

    def _flag(self, level: str, text: str) -> None:
        if os.environ.get("GITHUB_ACTIONS") == "true":
            self._write(f"::{level}::" + text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
        else:
            self.info(f"{level}: {text}")

    def _write(self, line: str) -> None:
        if sys.stderr:  # it may be closed
            print(printable(line, sys.stderr.encoding), file=sys.stderr, flush=True)

    @contextmanager
    def _lines(self, task: str, total: int | None) -> Iterator[Advance]:
        done, shown = 0, time.monotonic()
        of_total = f" of {total:,}" if total else ""

        def advance(count: int) -> None:
            nonlocal done, shown
            done += count
            if time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
                shown = time.monotonic()
                self.info(f"{task}: {done:,}{of_total}")

        self.info(f"{task}...")
        yield advance

    @contextmanager
    def _bar(self, task: str, total: int | None) -> Iterator[Advance]:
        from rich import console, progress

        title = progress.TextColumn("{task.description}", markup=False)
        # No refresh thread: workers are forked while the bar shows.
        with progress.Progress(
            title,
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
        ) as bar:
            row = bar.add_task(printable(task, sys.stderr.encoding), total=total)
            drawn = 0.0

            def advance(count: int) -> None:
                nonlocal drawn
                bar.advance(row, count)
                if time.monotonic() - drawn > _SECONDS_BETWEEN_FRAMES:  # drawing costs more than most steps
                    drawn = time.monotonic()
                    bar.refresh()

            yield advance
