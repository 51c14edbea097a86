"""Pass 2: makes and writes the files whose inputs changed."""

import os
from dataclasses import dataclass

from pullbook.console import Reporter
from pullbook.output import Output, write_page
from pullbook.read.files import signature
from pullbook.render.files import Site, SiteFile
from pullbook.store import Store, digest, encode, fingerprint
from pullbook.workers import Workers

_KEY = "written files"

Written = tuple[str, str, str, int]  # fingerprint of the inputs, digest of the bytes, signature on disk, size


@dataclass
class Outcome:
    files: int
    written: int
    removed: int
    bytes: int


def publish(
    files: list[SiteFile], site: Site, root: str, store: Store, workers: Workers, console: Reporter
) -> Outcome:
    before = store.load(_KEY, dict[str, Written]) if _KEY in store else {}
    after: dict[str, Written] = {}
    output, version, written = Output(root), fingerprint(site), 0
    with output.holding([file.path for file in files], console):
        due: list[tuple[SiteFile, str]] = []
        for file in files:
            inputs = fingerprint(version, file.make.__name__, file.data, file.stored)
            known = before.pop(file.path, None)
            if (
                known
                and known[0] == inputs
                and (on_disk := _signature_if_intact(f"{root}/{file.path}", known))
            ):
                after[file.path] = (inputs, known[1], on_disk, known[3])
            else:
                due.append((file, inputs))
        tasks = (
            (
                file,
                store.get(file.stored) if file.stored else b"",
                site,
                root,
                file.path not in output.recorded,
            )
            for file, _ in due
        )
        with console.progress("Writing the site", len(due)) as advance:
            results = workers.map(_make, tasks, weight=lambda task: task[0].weight)
            for (file, inputs), (content, on_disk, size, is_written) in zip(due, results, strict=True):
                after[file.path] = (inputs, content, on_disk, size)
                written += is_written
                advance(1)
    store.put(_KEY, encode(after))
    return Outcome(len(files), written, output.removed, sum(record[3] for record in after.values()))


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


def _make(task: tuple[SiteFile, bytes, Site, str, bool]) -> tuple[str, str, int, bool]:
    file, stored, site, root, is_new = task
    data = file.make(site, file.path, file.data, stored)
    on_disk, is_written = write_page(root, file.path, data, is_new)
    return digest(data), on_disk, len(data), is_written
