"""The step that takes from the clones the changed files that the dumps lack."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.spans import span_of
from pullbook.analyse.summary import Key, Summary
from pullbook.console import Reporter
from pullbook.hashing import encode
from pullbook.model.history import Span
from pullbook.model.items import ChangedFile
from pullbook.pipeline.cloning import Joined
from pullbook.pipeline.store import Store
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.diffs import counted_files, named_files

_SPANS_A_CALL = 250

_FilesBySpan = dict[Span, list[ChangedFile]]


def add_changed_files(
    clones: dict[str, Joined], store: Store, console: Reporter, jobs: int
) -> dict[Key, list[ChangedFile]]:
    """Returns the files by pull request. It also adds their size to each summary, and removes its gap."""
    gained = {}
    for joined in clones.values():
        spans = _spans(joined.shipped)
        wanted = list(dict.fromkeys(spans.values()))
        try:
            found = _counted(joined.clone, wanted, f"diffs {joined.shipped.repo.name}", store, console, jobs)
        except GitFailed:
            found = _only_named(joined.clone, wanted, console)
        for number, span in spans.items():
            pull = joined.shipped.pulls[number]
            if span in found:
                gained[pull.key] = found[span]
                _fill_in(pull, found[span])
    return gained


def _spans(shipped: Shipped) -> dict[int, Span]:
    spans = {pull.number: span_of(pull, shipped) for pull in shipped.repo.pulls if pull.lacks_files}
    return {number: span for number, span in spans.items() if span}


def _counted(
    clone: Clone, spans: list[Span], key: str, store: Store, console: Reporter, jobs: int
) -> _FilesBySpan:
    known = dict(store.load(key, list[tuple[Span, list[ChangedFile]]])) if key in store else {}
    new = [span for span in spans if span not in known]
    batches = [new[start : start + _SPANS_A_CALL] for start in range(0, len(new), _SPANS_A_CALL)]
    with console.progress("Reading changed files", len(new)) as advance, ThreadPoolExecutor(jobs) as pool:
        for batch, files in zip(batches, pool.map(partial(counted_files, clone), batches), strict=True):
            known.update(zip(batch, files, strict=True))
            advance(len(batch))
    found = {span: known[span] for span in spans}
    if new:
        store.put(key, encode(list(found.items())))
    return found


def _only_named(clone: Clone, spans: list[Span], console: Reporter) -> _FilesBySpan:
    """Never stored, so that a clone that is mended gives the sizes."""
    remedy = "Clone it again, without `--filter`."
    try:
        found = dict(zip(spans, named_files(clone, spans), strict=True))
    except GitFailed:
        console.warn(
            f"{clone.path}: it lacks the folders of old commits, so it gives no changed files. {remedy}"
        )
        return {}
    console.warn(f"{clone.path}: it lacks the content of old files, so it gives no counts of lines. {remedy}")
    return found


def _fill_in(pull: Summary, files: list[ChangedFile]) -> None:
    pull.gaps = tuple(gap for gap in pull.gaps if gap.key != "files")
    if pull.additions is None and all(file.additions is not None for file in files):
        pull.additions = sum(file.additions or 0 for file in files)
        pull.deletions = sum(file.deletions or 0 for file in files)
