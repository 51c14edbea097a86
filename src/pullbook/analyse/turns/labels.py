"""Reads what a label says about the work: its priority, that it is blocked, or that the author must act.

The usual spellings are known, so that the queue works without settings. A project can name its own labels
instead.
"""

import re
from typing import NamedTuple

from pullbook.analyse.summary import Summary

# The lower the rank, the more urgent.
_RANK_OF_WORD = {
    "blocker": 0,
    "critical": 0,
    "urgent": 0,
    "highest": 0,
    "high": 1,
    "important": 1,
    "medium": 2,
    "normal": 2,
    "moderate": 2,
    "low": 3,
    "minor": 3,
    "lowest": 4,
}
_UNRANKED = 1000
_LEVEL = "|".join(["[0-9]", *_RANK_OF_WORD])
_PRIORITY_LABEL = re.compile(
    rf"""
    \W*                                                                 # an emoji, say
    (?: (?:p|pri|prio|priority) [\W_]* p? (?P<after>{_LEVEL}) \b .*     # P0, priority: high or prio/P2
      | (?P<before>{_LEVEL}) [\W_]+ prio(?:rity)?                       # high priority
      | (?:release[\W_])? (?P<alone>blocker|critical|urgent)            # release blocker, but not high
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Priority(NamedTuple):
    """These sort with the most urgent first."""

    rank: int
    label: str  # empty without one


def priority_of(item: Summary, configured: list[str] | None) -> Priority:
    best = min((Priority(rank_of(name, configured), name) for name in item.label_names), default=None)
    return best if best and best.rank < _UNRANKED else Priority(_UNRANKED, "")


def rank_of(label: str, configured: list[str] | None = None) -> int:
    """`configured` has the project's own labels, the most urgent first. None means the usual names."""
    if configured is not None:
        names = [name.lower() for name in configured]
        return names.index(label.lower()) if label.lower() in names else _UNRANKED
    found = _PRIORITY_LABEL.fullmatch(label)
    if not found:
        return _UNRANKED
    level = (found["after"] or found["before"] or found["alone"]).lower()
    return int(level) if level.isdecimal() else _RANK_OF_WORD.get(level, _UNRANKED)


# "status: blocked", "on-hold" or "do not merge", but not "unblocked" or "not blocked".
_BLOCKING = re.compile(
    r"(?<![a-z])(?<!\bnot[ _-])(?<!\bnon[ _-])(?<!\bun[ _-])(?<!no[ _-]longer[ _-])"
    r"(?:blocked|on[ _-]hold|do[ _-]not[ _-]merge)\b",
    re.IGNORECASE,
)
_FOR_THE_AUTHOR = re.compile(
    r"""
    (?<![a-z])
    (?: (?:needs?|requires?) [\W_]* (?:more[\W_])? (?:rebase|response|changes|work|info(?:rmation)?|author\w*)
      | (?:waiting|awaiting|pending) [\W_]* (?:(?:on|for)[\W_]+)?
        (?:author|op|reporter|contributor|response|changes)
      | (?:author|op|reporter|submitter|contributor) [\W_]+ (?:\w+[\W_]+)? (?:required|needed|requested)
      | (?:ci|checks?|tests?|build) [\W_]+ (?:fail(?:ed|ing)) | failing [\W_]+ (?:ci|checks)
      | changes [\W_]* (?:requested|required|needed)
      | (?:merge[\W_])? conflicts? $ | wip $ | work[\W_]in[\W_]progress
    ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_YET_TRIAGED = re.compile(r"(?:needs?|awaiting|pending|to|un)[\W_]*triage|^triage$", re.IGNORECASE)


def blocks(label: str, configured: list[str] | None) -> bool:
    if configured is not None:
        return label.lower() in (name.lower() for name in configured)
    return bool(_BLOCKING.search(label))


def waits_on_author(label: str, configured: list[str] | None) -> bool:
    if configured is not None:
        return label.lower() in (name.lower() for name in configured)
    return bool(_FOR_THE_AUTHOR.search(label))


def marks_work_in_progress(label: str) -> bool:
    return bool(re.search(r"\bwip\b|progress", label, re.IGNORECASE))


def asks_for_triage(label: str) -> bool:
    return bool(_NOT_YET_TRIAGED.search(label))
