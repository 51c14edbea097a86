"""What is still open: how urgent it is, why it waits, and for how long."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Summary
from pullbook.model import times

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
# "status: blocked", "on-hold" or "do not merge", but not "unblocked".
_BLOCKING_LABEL = re.compile(r"(?<![a-z])(?:blocked|on[ _-]hold|do[ _-]not[ _-]merge)\b", re.IGNORECASE)


@dataclass
class Waiting:
    item: Summary
    priority: str | None  # the label
    rank: int
    why: str  # blocked, open (an issue), state_unknown, or the review state
    seconds: int | None
    exact: bool


class _Cause(NamedTuple):
    why: str
    since: str | None


@dataclass
class Triage:
    """The labels that give a priority, and those that block. None means the usual names."""

    priority_labels: list[str] | None = None
    blocked_labels: list[str] | None = None

    def rank(self, label: str) -> int:
        if self.priority_labels is not None:
            names = [name.lower() for name in self.priority_labels]
            return names.index(label.lower()) if label.lower() in names else _UNRANKED
        found = _PRIORITY_LABEL.fullmatch(label)
        if not found:
            return _UNRANKED
        level = (found["after"] or found["before"] or found["alone"]).lower()
        return int(level) if level.isdecimal() else _RANK_OF_WORD.get(level, _UNRANKED)

    def blocks(self, label: str) -> bool:
        if self.blocked_labels is not None:
            return label.lower() in (name.lower() for name in self.blocked_labels)
        return bool(_BLOCKING_LABEL.search(label))

    def waiting(self, item: Summary, as_of: str | None) -> Waiting:
        rank, label = min(((self.rank(name), name) for name in item.label_names), default=(_UNRANKED, ""))
        why, since = self._cause(item)
        return Waiting(
            item=item,
            priority=label if rank < _UNRANKED else None,
            rank=rank,
            why=why,
            seconds=times.between(since, as_of) if since and as_of else None,
            exact=times.is_exact(since or "") and times.is_exact(as_of or ""),
        )

    def by_priority(self, items: Iterable[Summary], as_of: str | None) -> list[Waiting]:
        """The unfinished ones: most urgent first, pull requests before issues, then the longest wait."""
        waits = [self.waiting(item, as_of) for item in items if not item.is_finished]
        return sorted(waits, key=_most_urgent_first)

    def longest_first(self, items: Iterable[Summary], catalogue: Catalogue) -> list[Waiting]:
        """The unfinished ones, each as of its own repository's newest time."""
        waits = [
            self.waiting(item, catalogue.repos[item.repo].as_of) for item in items if not item.is_finished
        ]
        return sorted(waits, key=lambda wait: -(wait.seconds or 0))

    def _cause(self, item: Summary) -> _Cause:
        if item.state == "unknown":
            return _Cause("state_unknown", item.created_at)
        blocking_labels = [name for name in item.label_names if self.blocks(name)]
        if blocking_labels or item.blocked_since:
            added_at = item.label_times or {}
            moments = [item.blocked_since, *(added_at.get(name) for name in blocking_labels)]
            return _Cause("blocked", min(filter(None, moments), default=None))
        if item.review_state:
            return _Cause(item.review_state.name, item.review_state.since)
        return _Cause("open", item.created_at)


def _most_urgent_first(wait: Waiting) -> tuple[int, str, bool, int]:
    return wait.rank, wait.priority or "", wait.item.type != "pull", -(wait.seconds or 0)
