"""The step that finds each pull request's change in a clone, and tells which changes may be shown."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pullbook.analyse.shipping.commit_ranges import Ranges
from pullbook.analyse.summary import Key, Summary, subject_mark
from pullbook.config.exclusions import Exclusions
from pullbook.console import Reporter
from pullbook.hashing import encode
from pullbook.merge.quoted_titles import MARK
from pullbook.model.history import Commit, Span
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.project.shipped import Joined
from pullbook.project.store import Store
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.diffs import counted_files, named_files
from pullbook.read.git.pull_heads import commits_beyond, pull_heads

_HIDDEN_SUBJECTS = {subject_mark(MARK), subject_mark(f'Revert "{MARK}"')}


class Spans(Record):
    by_number: dict[int, Span]
    withheld: list[int]  # those that hold, copy or undo a commit of a pull request that is left out


def find_spans(joined: Joined, store: Store, only: int | None = None) -> Spans:
    """Of all a repository's pull requests, or of one."""
    try:
        heads = pull_heads(joined.clone, only)
        inputs = joined.version, heads, only
        name = f"{'one span' if only else 'spans'} {joined.shipped.repo.name}"
        return store.result_of(name, inputs, partial(_spans, joined, heads, only), Spans)
    except GitFailed:  # those refs are broken, which takes nothing from what landed
        return _spans(joined, {}, only)


def _spans(joined: Joined, heads: dict[int, str], only: int | None) -> Spans:
    shipped = joined.shipped
    pulls = [pull for pull in shipped.repo.pulls if only in (None, pull.number)]
    known = shipped.graph.position
    wanted = [sha for pull in pulls if (sha := heads.get(pull.number)) and sha not in known]
    tips = [*joined.history.branches.values(), *(tag.commit for tag in joined.history.tags)]
    beyond = commits_beyond(joined.clone, wanted, tips) if wanted else []
    ranges = Ranges(
        shipped, joined.history.branches, heads, [each for each in beyond if each.sha not in known]
    )
    spans = {pull.number: span for pull in pulls if (span := ranges.span_of(pull))}
    if not shipped.left_out:
        return Spans(spans, [])

    named = (sha for item in joined.left_out for sha in (*item.commits.split(), item.head_sha))
    hidden = {commit.sha for commit in map(ranges.graph.find, named) if commit}
    hidden.update(sha for sha, number in shipped.owner.items() if number in shipped.left_out)
    hidden.update([sha for sha, copy in shipped.copies.items() if copy.original.sha in hidden])
    for sha in list(hidden):
        hidden.update(shipped.reverts.undone_by.get(sha, ()))
        hidden.update(commit.sha for commit in shipped.reverts.restoring(sha))

    def commits(number: int, span: Span) -> list[Commit]:
        return ranges.graph.between(span.before or None, span.after) + shipped.commits_of.get(number, [])

    withheld = [
        number
        for number, span in spans.items()
        if any(each.sha in hidden or MARK in each.subject for each in commits(number, span))
    ]
    return Spans(spans, withheld)


def repeats_excluded(pull: Summary, exclude: Exclusions) -> bool:
    """Whether the dumps show it to undo or copy an excluded pull request, whose lines its diff would hold."""
    if exclude == Exclusions():
        return False
    if MARK in (pull.title or "") or _HIDDEN_SUBJECTS.intersection(pull.subject_marks.split()):
        return True
    return any(
        exclude.covers(claim.repo or pull.repo, claim.number)
        for claim in pull.claims
        if claim.kind in ("reverts", "backport_of")
    )


_SPANS_A_CALL = 250

_FilesBySpan = dict[Span, list[ChangedFile]]


def add_changed_files(
    clones: dict[str, Joined], store: Store, console: Reporter, jobs: int, only: Key | None
) -> dict[Key, list[ChangedFile]]:
    """Returns the files by pull request. It also adds their size to each summary, and removes its gap."""
    gained = {}
    for joined in clones.values():
        spans = _lacking_files(joined, store, only)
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


def _lacking_files(joined: Joined, store: Store, only: Key | None) -> dict[int, Span]:
    pulls = [pull for pull in joined.shipped.repo.pulls if pull.lacks_files and only in (None, pull.key)]
    spans = find_spans(joined, store, only[1] if only else None).by_number if pulls else {}
    return {pull.number: spans[pull.number] for pull in pulls if pull.number in spans}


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
        store.put(key, encode(list(known.items())))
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
