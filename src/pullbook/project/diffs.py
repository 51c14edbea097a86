"""The step that finds each pull request's change in a clone, and tells which changes may be shown."""

from functools import partial

from pullbook.analyse.shipping.commit_ranges import Ranges
from pullbook.analyse.summary import Summary, subject_mark
from pullbook.config.exclusions import Exclusions
from pullbook.merge.quoted_titles import MARK
from pullbook.model.history import Commit, Span
from pullbook.model.record import Record
from pullbook.project.shipped import Joined
from pullbook.project.store import Store
from pullbook.read.git.clone import GitFailed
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
