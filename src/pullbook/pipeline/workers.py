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

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Task = TypeVar("Task")
Result = TypeVar("Result")

_BATCH_BYTES = 2_000_000
_BATCH_TASKS = 100
_BATCHES_WORTH_WORKERS = 3
_BATCHES_AHEAD = 4  # for each worker
_MOST_BY_DEFAULT = 8


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_BY_DEFAULT)


class Workers:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(
        self,
        work: Callable[[Task], Result],
        tasks: Iterable[Task],
        weight: Callable[[Task], int],
        in_background: bool = False,
    ) -> Iterator[Result]:
        """Results in the order of the tasks, of which only a few batches are in memory at a time.

        `in_background`: the caller has other things to do first, so even one batch is worth sending.
        """
        batches = _batches(tasks, weight)
        first = list(islice(batches, _BATCHES_WORTH_WORKERS))
        fewest = _BATCHES_WORTH_WORKERS if not self._pool else 1 if in_background else 2
        if self._jobs == 1 or len(first) < fewest:
            return (result for batch in chain(first, batches) for result in _run(work, batch))
        sent = (self._started().submit(_run, work, batch) for batch in chain(first, batches))
        with _explaining_deaths():
            return _in_order(deque(islice(sent, _BATCHES_AHEAD * self._jobs)), sent)

    def _started(self) -> "ProcessPoolExecutor":
        self._pool = self._pool or _start(self._jobs)
        return self._pool


def _in_order(
    running: "deque[Future[list[Result]]]", sent: "Iterator[Future[list[Result]]]"
) -> Iterator[Result]:
    with _explaining_deaths():
        while running:
            running.extend(islice(sent, 1))
            yield from running.popleft().result()


@contextmanager
def _explaining_deaths() -> Iterator[None]:
    from concurrent.futures.process import BrokenProcessPool

    try:
        yield
    except BrokenProcessPool:
        raise PullbookError(
            "a worker process died, perhaps for lack of memory. No page is half-written. "
            "Build again, with --jobs 1 if it recurs"
        ) from None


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
    return [work(task) for task in batch]


def _start(jobs: int) -> "ProcessPoolExecutor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forking saves each worker its imports, but is safe only on Linux and without other threads.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    method = multiprocessing.get_start_method(allow_none=True) or ("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _prepare_worker)


def _prepare_worker() -> None:
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for all
    gc.freeze()
    gc.set_threshold(100_000)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
