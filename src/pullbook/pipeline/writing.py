"""Pass 2: makes and writes the files whose inputs changed."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from pullbook.console import Reporter
from pullbook.hashing import digest, encode, fingerprint, signature
from pullbook.pipeline.output import Output, Standing, write_page
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers
from pullbook.render.outputs import Plan, Site, SiteFile, data_script, verbatim

_KEY = "written files"

Written = tuple[str, str, str, int]  # fingerprint of the inputs, digest of the bytes, signature on disk, size
_Task = tuple[SiteFile, bytes, Site, str, Standing]  # with its stored blob, and the folder
_Made = tuple[str, str, int, bool]  # digest, signature, size, and whether the file was written


@dataclass
class Outcome:
    files: int
    written: int
    removed: int
    bytes: int


def write_site(
    plan: Plan,
    root: str,
    store: Store,
    workers: Workers,
    console: Reporter,
) -> Outcome:
    records = store.load(_KEY, dict[str, Written]) if _KEY in store else {}
    output, version, written = Output(root), fingerprint(plan.site), 0
    due: deque[tuple[str, str]] = deque()

    def note(path: str, inputs: str, made: _Made) -> None:
        nonlocal written
        content, on_disk, size, is_written = made
        records[path] = (inputs, content, on_disk, size)
        written += is_written
        advance(1)

    def tasks() -> Iterator[_Task]:
        for file in plan.files:
            inputs = fingerprint(version, file.make.__name__, file.data, file.stored)
            known = records.get(file.path)
            if (
                known
                and known[0] == inputs
                and (on_disk := _signature_if_intact(f"{root}/{file.path}", known))
            ):
                note(file.path, inputs, (known[1], on_disk, known[3], False))
                continue
            stored = store.get(file.stored) if file.stored else b""
            task = file, stored, plan.site, root, output.standing(file.path)
            if file.make in (verbatim, data_script):  # quicker to write than to send to a worker
                note(file.path, inputs, _make(task))
            else:
                due.append((file.path, inputs))
                yield task

    with (
        output.holding(plan.paths, console),
        workers,  # after a fault they too must stop writing, before another build gets the folder
        console.progress("Writing the site", len(plan.paths)) as advance,
    ):
        for made in workers.map(_make, tasks(), lambda task: task[0].weight):
            note(*due.popleft(), made)
    for path in records.keys() - plan.paths if len(records) > len(plan.paths) else ():
        del records[path]
    store.put(_KEY, encode(records))
    return Outcome(len(records), written, output.removed, sum(record[3] for record in records.values()))


def _signature_if_intact(path: str, known: Written) -> str | None:
    try:
        status = os.lstat(path)
        if signature(status) == known[2]:
            return known[2]
        # A checkout changes every time stamp, so look at the bytes.
        if status.st_size == known[3]:
            with open(path, "rb") as stream:
                return signature(status) if digest(stream.read()) == known[1] else None
    except OSError:
        pass
    return None


def _make(task: _Task) -> _Made:
    file, stored, site, root, standing = task
    data = file.make(site, file.path, file.data, stored)
    on_disk, is_written = write_page(root, file.path, data, standing)
    return digest(data), on_disk, len(data), is_written
