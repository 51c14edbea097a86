"""Runs batches of work in other processes when there is enough of it, and here when there is not."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Self, TypeVar

from pullbook.errors import PullbookError
from pullbook.garbage import collecting_new_cycles

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Task = TypeVar("Task")
Result = TypeVar("Result")

_BATCH_BYTES = 2_000_000
_BATCH_TASKS = 100
_BATCHES_WORTH_STARTING = 3  # less work is done sooner than a pool starts
_BATCHES_AHEAD = 4  # for each worker
_MOST_BY_DEFAULT = 8
_LARGEST_FORKED_BYTES = 100_000_000


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_BY_DEFAULT)


class Workers:
    """A pool of processes that starts only when it is first needed."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if self._pool:
            with _postponing_ctrl_c():
                self._pool.shutdown(cancel_futures=True)

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Iterable[Task],
        weight: Callable[[Task], int],
        in_background: bool = False,
    ) -> Iterator[Result]:
        """Does the work for each task, and gives the results in the order of the tasks.

        Tasks are taken a few batches ahead of the results, so they are never all in memory. `weight` guesses
        at a task's work, in bytes. Set `in_background` if the caller has other work to do meanwhile.
        """
        batches = _batches(tasks, weight)
        first_batches = list(islice(batches, _BATCHES_WORTH_STARTING))
        batches = chain(first_batches, batches)
        if not self._is_worth_sending(len(first_batches), in_background):
            return (result for batch in batches for result in _run(work, batch))
        # Taking a future from this iterator is what sends its batch.
        unsent = (self._started().submit(_run, work, batch) for batch in batches)
        with _explaining_deaths():
            running = deque(islice(unsent, _BATCHES_AHEAD * self._jobs))
        return _results_in_order(running, unsent)

    def _is_worth_sending(self, batches: int, in_background: bool) -> bool:
        if self._jobs == 1:
            return False
        if not self._pool:
            return batches >= _BATCHES_WORTH_STARTING
        # Sending a lone batch gains nothing if this process would only wait for it.
        return batches >= (1 if in_background else 2)

    def _started(self) -> "ProcessPoolExecutor":
        if not self._pool:
            self._pool = _start(self._jobs)
        return self._pool


def _results_in_order(
    running: "deque[Future[list[Result]]]", unsent: "Iterator[Future[list[Result]]]"
) -> Iterator[Result]:
    """Sends one more batch for each that it waits for, which keeps the workers busy."""
    with _explaining_deaths():
        while running:
            if future := next(unsent, None):
                running.append(future)
            yield from running.popleft().result()


@contextmanager
def _explaining_deaths() -> Iterator[None]:
    """Turns the death of a worker into an error for the user."""
    from concurrent.futures.process import BrokenProcessPool

    try:
        yield
    except BrokenProcessPool:
        raise PullbookError(
            "a worker process died, perhaps for lack of memory. No page is half-written. "
            "Build again, with --jobs 1 if it recurs"
        ) from None


@contextmanager
def _postponing_ctrl_c() -> Iterator[None]:
    """A pool that is interrupted while it shuts down can leave the process waiting for it for ever."""
    if threading.current_thread() is not threading.main_thread():  # only that one is interrupted
        yield
        return
    pressed = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda number, frame: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed.is_set():
        signal.raise_signal(signal.SIGINT)


def _batches(tasks: Iterable[Task], weight: Callable[[Task], int]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    total = 0
    for task in tasks:
        batch.append(task)
        total += weight(task)
        if total >= _BATCH_BYTES or len(batch) >= _BATCH_TASKS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _run(work: Callable[[Task], Result], batch: list[Task]) -> list[Result]:
    with collecting_new_cycles():
        return [work(task) for task in batch]


def _start(jobs: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    default_method = "fork" if _should_fork() else "spawn"
    method = multiprocessing.get_start_method(allow_none=True) or default_method
    return ProcessPoolExecutor(jobs, multiprocessing.get_context(method), initializer=_prepare_worker)


def _should_fork() -> bool:
    """Forking saves each worker its imports, but is safe only on Linux and without other threads."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    # A forked worker holds on to the old version of all that this process goes on to change.
    return _resident_bytes() < _LARGEST_FORKED_BYTES


def _resident_bytes() -> int:
    """Not from getrusage, whose peak may be that of the program that started this one."""
    try:
        with open("/proc/self/statm") as counts:
            _size, resident, *_ = counts.read().split()
    except OSError:
        return 0
    return int(resident) * os.sysconf("SC_PAGE_SIZE")


def _prepare_worker() -> None:
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for all
    gc.disable()  # each batch collects its own cycles

    def leave_with_parent() -> None:
        """A main process that is killed cannot stop its workers, so each watches for that."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
