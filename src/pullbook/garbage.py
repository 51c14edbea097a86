"""When to search for reference cycles.

A command makes millions of objects and keeps nearly all of them to its end, so Python's own schedule only
costs time. The commands turn it off, and collect where cycles do arise.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_new_cycles() -> Iterator[None]:
    """For work that leaves cycles behind, as rendering does. Older objects are not searched."""
    if gc.isenabled():  # in a program that imports pullbook
        yield
        return
    gc.freeze()
    yield
    gc.collect(generation=0)


def leave_uncollected(value: object) -> None:
    """Freeing a project piece by piece takes time, which a command that is about to end can spare."""
    cycle = [value]
    cycle.append(cycle)


def collect_all() -> None:
    """For a command that stays running, once it has done with a project."""
    gc.unfreeze()
    gc.collect()
