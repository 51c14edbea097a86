"""Tells what brought a commit in: a pull request, a cherry-pick of one, or a direct push.

`pullbook why` gets a line's commit from git, and asks here for the story behind it.
"""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model.items import Event

_LEAST_LIKENESS = 0.6  # of a line as it was reviewed and as it was merged


class Kind(Enum):
    PULL = auto()
    PICKED = auto()  # a cherry-pick of a pull request's commit
    DIRECT = auto()
    LEFT_OUT = auto()
    UNPUSHED = auto()
    UNCOMMITTED = auto()


class Origin(NamedTuple):
    kind: Kind
    number: int = 0  # of the pull request, which the dumps may lack
    sha: str = ""  # of a direct commit


def origin_of(sha: str, shipped: Shipped, findings: Findings) -> Origin:
    commit = shipped.graph.find(sha)
    if not commit:
        pulls = findings.relations.with_commit(shipped.repo.name, sha)
        return Origin(Kind.PULL, pulls[0].number) if pulls else Origin(Kind.UNPUSHED)
    owner, original = shipped.owner.get(sha), shipped.original_of(commit)
    if owner in shipped.left_out or original in shipped.left_out:
        return Origin(Kind.LEFT_OUT)
    if owner:
        return Origin(Kind.PULL, owner)
    return Origin(Kind.PICKED, original) if original else Origin(Kind.DIRECT, sha=sha)


def issues_by_fix(shipped: Shipped) -> dict[Origin, list[Summary]]:
    """The issues that each pull request or direct commit closed."""
    issues = defaultdict(list)
    for issue in reversed(shipped.repo.issues):
        fix = shipped.what_closed(issue)
        if fix and fix.pull:
            issues[Origin(Kind.PULL, fix.pull.number)].append(issue)
        elif fix and fix.commit:
            number = shipped.owner.get(fix.commit.sha)
            issues[Origin(Kind.PULL, number) if number else Origin(Kind.DIRECT, sha=fix.commit.sha)].append(
                issue
            )
    return issues


def commented_lines(thread: Event, file: str) -> range:
    """Where a review thread is in this version of its file. Empty if that cannot be told.

    Lines move, and a review often changes the very line that it is on, so each line of the thread's hunk
    votes for a place. A line that is in the file many times has less say.
    """
    *context, last = (thread.hunk or "").rstrip("\n").split("\n")
    kept = [line for line in context if not line.startswith(("-", "@@", "\\"))]
    hunk = [_without_spaces(line[1:]) for line in (*kept, last)]
    lines = list(map(_without_spaces, file.split("\n")))
    votes: dict[int, float] = defaultdict(float)
    counts = Counter(lines)
    for distance, text in enumerate(reversed(hunk)):
        for number, line in enumerate(lines[: max(len(lines) - distance, 0)], 1):
            if text and line == text:
                votes[number + distance] += 1 / counts[text]
    alike = [
        number
        for number in votes
        if SequenceMatcher(None, hunk[-1], lines[number - 1]).ratio() >= _LEAST_LIKENESS
    ]
    most = max((votes[number] for number in alike), default=0)
    best = [number for number in alike if votes[number] == most]
    if len(best) > 1:
        best = [number for number in best if number == thread.line]
    if not best:
        return range(0)
    above = thread.line - thread.start_line if thread.line and thread.start_line else 0
    return range(best[0] - max(above, 0), best[0] + 1)


def _without_spaces(line: str) -> str:
    return "".join(line.split())
