"""The step that reads each pull request's changed files from a clone, and for a site its diff too.

Both are kept by span, so only new spans are read. A span whose files the clone lacks costs no other its own.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from pullbook.analyse.summary import Key, Summary
from pullbook.console import Reporter
from pullbook.hashing import encode
from pullbook.model.history import Span
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.project.diffs import find_spans
from pullbook.project.shipped import Joined
from pullbook.project.store import Store
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.diffs import counted_files, named_files
from pullbook.read.git.patches import file_diffs, with_all_content
from pullbook.text import wording

_SPANS_A_CALL = 100
_MOST_NAMED = 5
_REMEDY = "Clone it again, without `--filter`."


class PullFiles(Record):
    files: list[ChangedFile]
    diff_key: str | None = None  # in the store
    is_withheld: bool = False  # its lines may not be shown, wherever they are from


class _Read(NamedTuple):
    files: list[ChangedFile]
    shown_diff: bytes | None = None


_Reader = Callable[[Clone, list[Span]], list[_Read]]


def read_changes(
    joined: Joined, pulls: list[Summary], with_diffs: bool, store: Store, console: Reporter, jobs: int
) -> dict[Key, PullFiles]:
    """For those of the pull requests whose change the clone has."""
    if not pulls:
        return {}
    found = find_spans(joined, store, pulls[0].number if len(pulls) == 1 else None)
    spans = {pull.key: found.by_number[pull.number] for pull in pulls if pull.number in found.by_number}
    counted = _counted(joined, list(dict.fromkeys(spans.values())), with_diffs, store, console, jobs)
    changes = _only_named(
        joined.clone, {key: span for key, span in spans.items() if span not in counted}, console
    )
    for key, span in spans.items():
        if span in counted:
            changes[key] = PullFiles(counted[span], _diff_key(span) if with_diffs else None)
        if key in changes and key[1] in found.withheld:
            changes[key] = PullFiles(changes[key].files, is_withheld=True)
    return changes


def fill_in(pull: Summary, files: list[ChangedFile]) -> None:
    """Adds the size of the files to a summary that lacked them, and removes its gap."""
    pull.gaps = tuple(gap for gap in pull.gaps if gap.key != "files")
    if pull.additions is None and all(file.additions is not None for file in files):
        pull.additions = sum(file.additions or 0 for file in files)
        pull.deletions = sum(file.deletions or 0 for file in files)
        pull.lines_changed = pull.additions + pull.deletions


def _diff_key(span: Span) -> str:
    return f"diff {span.before} {span.after}"


def _counted(
    joined: Joined, spans: list[Span], with_diffs: bool, store: Store, console: Reporter, jobs: int
) -> dict[Span, list[ChangedFile]]:
    key = f"changed files {joined.shipped.repo.name}"
    known = dict(store.load(key, list[tuple[Span, list[ChangedFile]]])) if key in store else {}
    lacking = store.lacking(map(_diff_key, spans)) if with_diffs else set()
    new = [span for span in spans if span not in known or _diff_key(span) in lacking]
    batches = [new[start : start + _SPANS_A_CALL] for start in range(0, len(new), _SPANS_A_CALL)]
    read = partial(_read_what_is_there, joined.clone, _with_diffs if with_diffs else _without_diffs)
    unread = set(new)
    with console.progress("Reading changed files", len(new)) as advance, ThreadPoolExecutor(jobs) as pool:
        for batch, results in zip(batches, pool.map(read, batches), strict=True):
            for span, result in results.items():
                known[span] = result.files
                unread.remove(span)
                if result.shown_diff:
                    store.put(_diff_key(span), result.shown_diff)
            advance(len(batch))
    if len(unread) < len(new):
        store.put(key, encode(list(known.items())))
    counted = {span: known[span] for span in spans if span not in unread}
    if with_diffs:
        store.keep(*map(_diff_key, counted))
    return counted


def _read_what_is_there(clone: Clone, read: _Reader, spans: list[Span]) -> dict[Span, _Read]:
    """git gives up at the first file that it lacks, so the spans that need none are then read again."""
    try:
        return dict(zip(spans, read(clone, spans), strict=True))
    except GitFailed:
        try:
            whole = with_all_content(clone, spans)
            return dict(zip(whole, read(clone, whole), strict=True))
        except GitFailed:  # it lacks folders too
            return {}


def _with_diffs(clone: Clone, spans: list[Span]) -> list[_Read]:
    from pullbook.render.diff.cutting import shown_diff  # which a question never needs

    return [_Read([diff.file for diff in diffs], shown_diff(diffs)) for diffs in file_diffs(clone, spans)]


def _without_diffs(clone: Clone, spans: list[Span]) -> list[_Read]:
    return list(map(_Read, counted_files(clone, spans)))


def _only_named(clone: Clone, spans: dict[Key, Span], console: Reporter) -> dict[Key, PullFiles]:
    """Never stored, so that a clone that is mended gives the rest."""
    if not spans:
        return {}
    numbers = sorted(number for _, number in spans)
    named = ", ".join(f"#{number}" for number in numbers[:_MOST_NAMED]) + (
        ", …" if numbers[_MOST_NAMED:] else ""
    )
    whose = f"for {wording.count(len(numbers), 'pull request')} ({named})"
    try:
        found = named_files(clone, list(spans.values()))
    except GitFailed:
        console.warn(
            f"{clone.path}: it lacks the folders of old commits, so it gives no changed files "
            f"{whose}. {_REMEDY}"
        )
        return {}
    console.warn(
        f"{clone.path}: it lacks the content of old files, so it gives no counts of lines and no diff "
        f"{whose}. {_REMEDY}"
    )
    return dict(zip(spans, map(PullFiles, found), strict=True))
