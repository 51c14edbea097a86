"""Makes and writes the files of a planned site, skipping each whose inputs and bytes are as they were."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from pullbook.console import Advance, Message, Reporter
from pullbook.hashing import digest, encode, fingerprint, signature
from pullbook.model.record import Record
from pullbook.project.store import Store
from pullbook.project.workers import Workers
from pullbook.render.output_folder import FileStatus, Output, write_page
from pullbook.render.outputs import Plan, Site, SiteFile, data_script, verbatim

_QUICK_TO_MAKE = (verbatim, data_script)  # sending these to a worker takes longer than writing them


@dataclass
class SiteTotals:
    files: int
    written: int
    removed: int
    bytes: int


class _Receipt(Record, array_like=True):
    """What a build remembers about a file of the site, so that the next one can skip it."""

    inputs: str  # the fingerprint of all that it was made from
    digest: str  # of its bytes
    signature: str  # of its status on disk
    size: int


class Report(Record):
    """What a build said, so that the next one with the same inputs can say it without the work."""

    inputs: str
    messages: list[Message]
    what_was_read: str
    job_summary: str | None


class _LastBuild(Record):
    report: Report
    receipts: dict[str, _Receipt]  # by path


class _Task(Record):
    """A file to make and write."""

    file: SiteFile
    inputs: str
    stored: bytes  # the blobs that `file.stored` names, put together
    site: Site
    root: str
    status: FileStatus


class _Result(Record):
    path: str
    receipt: _Receipt
    was_written: bool  # not if the file on disk had the right bytes already


def unchanged_site(inputs: str, root: str, store: Store) -> tuple[Report, SiteTotals] | None:
    """The last build, if it had these inputs and the folder still holds what it wrote."""
    key = _key_of_last_build(root)
    last = store.load(key, _LastBuild) if key in store else None
    if not last or last.report.inputs != inputs or not Output(root).has_finished(last.receipts):
        return None
    current = {}
    for path, earlier in last.receipts.items():
        if not (receipt := _receipt_if_intact(f"{root}/{path}", earlier)):
            return None
        current[path] = receipt
    if current != last.receipts:
        store.put(key, encode(_LastBuild(last.report, current)))
    return last.report, _totals(current, written=0, removed=0)


def write_site(
    plan: Plan, report: Report, root: str, store: Store, workers: Workers, console: Reporter
) -> SiteTotals:
    output = Output(root)
    with (
        output.holding(plan.paths, console),
        workers,  # after a fault they too must stop writing, before another build gets the folder
        console.progress("Writing the site", len(plan.paths)) as advance,
    ):
        key = _key_of_last_build(root)
        earlier = store.load(key, _LastBuild).receipts if key in store else {}
        receipts = _Receipts(earlier, advance)
        tasks = _tasks_for_workers(plan, output, store, receipts)
        for result in workers.map(_make, tasks, weight=lambda task: task.file.weight):
            receipts.add(result)
    store.put(key, encode(_LastBuild(report, receipts.current)))
    return _totals(receipts.current, receipts.written, output.removed)


def _key_of_last_build(root: str) -> str:
    return f"last build {digest(os.fsencode(os.path.normpath(root)))}"


def _totals(receipts: dict[str, _Receipt], written: int, removed: int) -> SiteTotals:
    return SiteTotals(len(receipts), written, removed, sum(receipt.size for receipt in receipts.values()))


class _Receipts:
    """The receipts of the last build and of this one, by path."""

    def __init__(self, earlier: dict[str, _Receipt], advance: Advance) -> None:
        self.earlier = earlier
        self.current: dict[str, _Receipt] = {}
        self.written = 0
        self._advance = advance

    def add(self, result: _Result) -> None:
        self.earlier.pop(result.path, None)  # frees its memory
        self.current[result.path] = result.receipt
        if result.was_written:
            self.written += 1
        self._advance(1)


def _tasks_for_workers(plan: Plan, output: Output, store: Store, receipts: _Receipts) -> Iterator[_Task]:
    """Files that are up to date, or quick to make, are finished along the way."""
    site_version = fingerprint(plan.site)
    for file in plan.files:
        inputs = fingerprint(site_version, file.make.__name__, file.data, file.stored)
        earlier = receipts.earlier.get(file.path)
        if earlier and earlier.inputs == inputs:
            receipt = _receipt_if_intact(f"{output.root}/{file.path}", earlier)
            if receipt:
                receipts.add(_Result(file.path, receipt, was_written=False))
                continue

        stored = b"".join(map(store.get, file.stored))
        task = _Task(file, inputs, stored, plan.site, output.root, output.status_of(file.path))
        if file.make in _QUICK_TO_MAKE:
            receipts.add(_make(task))
        else:
            yield task


def _receipt_if_intact(path: str, earlier: _Receipt) -> _Receipt | None:
    """A current receipt, if the file still has the bytes that the last build left in it."""
    try:
        status = os.lstat(path)
        if signature(status) == earlier.signature:
            return earlier
        if status.st_size != earlier.size:
            return None
        # A checkout changes every time stamp, so look at the bytes.
        with open(path, "rb") as stream:
            if digest(stream.read()) != earlier.digest:
                return None
    except OSError:
        return None
    return structs.replace(earlier, signature=signature(status))


def _make(task: _Task) -> _Result:
    file = task.file
    data = file.make(task.site, file.path, file.data, task.stored)
    on_disk = write_page(task.root, file.path, data, task.status)
    receipt = _Receipt(task.inputs, digest(data), on_disk.signature, len(data))
    return _Result(file.path, receipt, on_disk.was_written)
