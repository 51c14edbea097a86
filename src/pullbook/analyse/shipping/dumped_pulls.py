"""All that the dumps say which bears on whose a commit is.

Placing the commits is costly, and reads the dumps only through this record. So its result is kept for as long
as the record stays the same, as it does after a new comment, label or issue.
"""

from bisect import bisect_left
from collections import defaultdict

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.relations.reverting import wholly_reverted
from pullbook.analyse.summary import Summary
from pullbook.model.history import Commit
from pullbook.model.record import Record


class FinishedPull(Record, array_like=True):
    """One that was merged or closed. The fields are those of `Summary`."""

    number: int
    title: str | None
    state: str
    author: str | None
    created_at: str | None
    merged_at: str | None
    closed_at: str | None
    base: str | None
    head: str | None
    head_sha: str | None
    merge_commit: str | None
    merge_event_commit: str | None
    closing_commit: str | None
    commit_count: int | None
    commits: str
    subject_marks: str
    last_commit_author: str | None


class DumpedPulls(Record):
    names: list[str]  # all that the repository has had, in lower case
    default_branches: tuple[str, ...]
    finished: dict[int, FinishedPull]  # by number, the lowest first
    left_out: list[int]  # the items that the settings exclude. Their commits must not show either
    # The numbers that commits name and the dumps lack, each with the time when the item before it was opened.
    unknown: dict[int, str | None]
    reverted: dict[int, list[int]]  # by the number of a pull request that undoes them wholly
    backports: dict[int, list[int]]  # by the number of their original


def dumped_pulls(
    repo: Repo, left_out: list[Summary], commits: list[Commit], catalogue: Catalogue, relations: Relations
) -> DumpedPulls:
    items = {item.number: item for item in sorted([*repo.items, *left_out], key=lambda item: item.number)}
    reverted, backports = {}, defaultdict(list)
    for pull in repo.pulls:
        if pull.is_finished and pull.key in relations.outgoing:
            if targets := [
                each.number for each in wholly_reverted(pull, relations) if each.repo == repo.name
            ]:
                reverted[pull.number] = targets
            for name, original in (relation.target for relation in relations.of(pull, "backport_of")):
                if name == repo.name:
                    backports[original].append(pull.number)
    return DumpedPulls(
        names=sorted(alias for alias, name in catalogue.aliases.items() if name == repo.name),
        default_branches=repo.default_branches,
        finished={
            n: _finished(item) for n, item in items.items() if item.type == "pull" and item.is_finished
        },
        left_out=sorted(item.number for item in left_out),
        unknown=_unknown(commits, items),
        reverted=reverted,
        backports=dict(backports),
    )


def _finished(pull: Summary) -> FinishedPull:
    return FinishedPull(
        number=pull.number,
        title=pull.title,
        state=pull.state,
        author=pull.author,
        created_at=pull.created_at,
        merged_at=pull.merged_at,
        closed_at=pull.closed_at,
        base=pull.base,
        head=pull.head,
        head_sha=pull.head_sha,
        merge_commit=pull.merge_commit,
        merge_event_commit=pull.merge_event_commit,
        closing_commit=pull.closer.commit,
        commit_count=pull.commit_count,
        commits=pull.commits,
        subject_marks=pull.subject_marks,
        last_commit_author=pull.last_commit_author,
    )


def _unknown(commits: list[Commit], items: dict[int, Summary]) -> dict[int, str | None]:
    numbers = list(items)
    unknown = {}
    for number in sorted({name.number for commit in commits for name in commit.pulls} - items.keys()):
        below = bisect_left(numbers, number)
        unknown[number] = items[numbers[below - 1]].created_at if below else None
    return unknown
