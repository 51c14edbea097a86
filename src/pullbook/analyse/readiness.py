"""What is still open: how urgent it is, why it waits, and for how long."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pullbook.analyse.summary import Summary
from pullbook.model import times

_LEVELS = {"blocker": 0, "critical": 0, "urgent": 0, "highest": 0, "high": 1, "important": 1, "medium": 2}
_LEVELS |= {"normal": 2, "moderate": 2, "low": 3, "minor": 3, "lowest": 4}
_LEVEL = f"[0-9]|{'|'.join(sorted(_LEVELS, reverse=True))}"
# P0, P-high, priority: high, prio/1, priority/P2, high priority, release blocker
_PRIORITY = re.compile(
    rf"\W*(?:(?:p|pri|prio|priority)[\W_]*p?(?P<after>{_LEVEL})\b.*|(?P<before>{_LEVEL})[\W_]+prio(?:rity)?"
    r"|(?:release[\W_])?(?P<alone>blocker|critical|urgent))",
    re.IGNORECASE,
)
_BLOCKED = re.compile(r"(?<![a-z])(?:blocked|on[ _-]hold|do[ _-]not[ _-]merge)\b", re.IGNORECASE)
_UNRANKED = 1000


@dataclass
class Waiting:
    item: Summary
    priority: str | None  # the label
    rank: int
    why: str  # blocked, open (an issue), state_unknown, or the review state
    seconds: int | None
    exact: bool


@dataclass
class Triage:
    """The labels that matter. None means the usual names."""

    priority_labels: list[str] | None = None
    blocked_labels: list[str] | None = None

    def rank(self, label: str) -> int:
        if self.priority_labels is not None:
            names = [name.lower() for name in self.priority_labels]
            return names.index(label.lower()) if label.lower() in names else _UNRANKED
        found = _PRIORITY.fullmatch(label)
        if not found:
            return _UNRANKED
        level = (found["after"] or found["before"] or found["alone"]).lower()
        return int(level) if level.isdecimal() else _LEVELS.get(level, _UNRANKED)

    def blocks(self, label: str) -> bool:
        if self.blocked_labels is not None:
            return label.lower() in (name.lower() for name in self.blocked_labels)
        return bool(_BLOCKED.search(label))

    def waiting(self, item: Summary, as_of: str | None) -> Waiting:
        rank, priority = min(((self.rank(name), name) for name in item.label_names), default=(_UNRANKED, ""))
        why, since = item.review_state or ("open", item.created_at)
        blockers = [name for name in item.label_names if self.blocks(name)]
        if item.state == "unknown":
            why, since = "state_unknown", item.created_at
        elif blockers or item.blocked_since:
            moments = [item.blocked_since, *((item.label_times or {}).get(name) for name in blockers)]
            why, since = "blocked", min(filter(None, moments), default=None)
        seconds = times.between(since, as_of) if since and as_of else None
        exact = times.is_exact(since or "") and times.is_exact(as_of or "")
        return Waiting(item, priority if rank < _UNRANKED else None, rank, why, seconds, exact)

    def by_priority(self, items: Iterable[Summary], as_of: str | None) -> list[Waiting]:
        """The unfinished ones: most urgent first, pull requests before issues, then the longest wait."""
        waits = [self.waiting(item, as_of) for item in items if not item.is_finished]
        return sorted(
            waits, key=lambda w: (w.rank, w.priority or "", w.item.type != "pull", -(w.seconds or 0))
        )
