"""The shape of a `Turn`: whose move an unfinished item waits for, since when, and the evidence.

`rules` fills it in, and the pages and exports show it.
"""

from dataclasses import dataclass, field
from typing import Literal

from pullbook.analyse.summary import Key, Summary

WaitsOn = Literal[
    "author", "reviewers", "merger", "blocker", "fix", "assignees", "triage", "nobody", "unknown"
]
Pace = Literal["active", "quiet", "dormant"]


@dataclass
class Turn:
    item: Summary
    on: WaitsOn
    who: list[str]
    since: str | None
    why: str
    anchor: str | None = None  # of the evidence, on the item's page
    fix: Key | None = None  # the pull request that an issue waits on
    approvers: list[str] = field(default_factory=list)  # the maintainers whose approval stands
    is_unanswered: bool = False
    is_by_first_timer: bool = False
    last_act_at: str | None = None  # by a person
    pace: Pace = "active"
    as_of: str | None = None

    @property
    def move(self) -> str:
        """As the pages name it. They tell a first answer that is still due from any other review."""
        return "unanswered" if self.on == "reviewers" and self.is_unanswered else self.on
