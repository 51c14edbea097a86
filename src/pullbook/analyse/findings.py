"""All that is worked out across items, for the pages and the exports to draw on."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ParamSpec, Protocol, TypeVar, TypeVarTuple, cast

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.relations.index import KINDS, Relation, Relations
from pullbook.analyse.relations.reverting import whole_revert_of
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Key, Summary
from pullbook.analyse.turns.rules import find_turns
from pullbook.analyse.turns.turn import Turn
from pullbook.config.settings import Settings
from pullbook.model.items import ChangedFile, Milestone
from pullbook.model.record import Record

T = TypeVar("T")
Arguments = ParamSpec("Arguments")
Names = TypeVarTuple("Names")


class Keep(Protocol):
    """Calls a pure function, unless a cache has its result. All that it reads must be in its arguments."""

    def __call__(
        self, function: Callable[Arguments, T], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> T: ...


class Waiting(Record):
    on: str
    who: list[str]
    since: str | None
    why: str


class ItemFacts(Record):
    """An item, and what the others and the clone add to it. It is plain data, so it can key a kept step."""

    item: Summary
    milestone: Milestone | None  # only its number and title, as its counts change all the time
    relations: list[Relation]  # of the KINDS, from it to others
    waiting: Waiting | None
    landed_as: str | None
    is_landing_deduced: bool
    released_in: list[str] | None
    is_release_deduced: bool
    reverted_by: str | None  # OWNER/REPO#NUMBER, or the hash of a direct commit
    files: list[ChangedFile] | None  # if they are from the clone
    draft_until: str | None  # the dumps' end, if it is still a draft then


@dataclass
class Findings:
    catalogue: Catalogue
    relations: Relations
    shipped: dict[str, Shipped]  # for each repository that has a usable clone
    settings: Settings
    files: dict[Key, list[ChangedFile]] = field(default_factory=dict)  # those that a clone adds
    keep: Keep = operator.call
    _worked_out: dict[object, Any] = field(default_factory=dict, init=False)

    def once(self, work_out: Callable[["Findings", *Names], T], *names: *Names) -> T:
        """For what reads all the items, and many pages ask for. `names` say which, such as a repository."""
        if (work_out, names) not in self._worked_out:
            self._worked_out[work_out, names] = work_out(self, *names)
        return cast(T, self._worked_out[work_out, names])

    @cached_property
    def turns(self) -> dict[Key, Turn]:
        """For each item that is not known to be finished."""
        return find_turns(self.catalogue, self.relations, self.settings)

    def turns_of(self, items: Iterable[Summary]) -> list[Turn]:
        return [self.turns[item.key] for item in items if not item.is_finished]

    def facts_of(self, item: Summary) -> ItemFacts:
        repo = self.catalogue.repos[item.repo]
        group = repo.milestone(item.milestone)
        turn = None if item.is_finished else self.turns[item.key]
        shipped = self.shipped.get(item.repo)
        landing = shipped.landings.get(item.number) if shipped else None
        releases = shipped.released_in(item) if shipped else None
        fix = shipped.what_closed(item) if shipped and item.type == "issue" else None
        return ItemFacts(
            item=item,
            milestone=Milestone(number=group.facts.number, title=group.facts.title) if group else None,
            relations=[each for each in self.relations.outgoing.get(item.key, ()) if each.kind in KINDS],
            waiting=Waiting(turn.on, list(turn.who), turn.since, turn.why) if turn else None,
            landed_as=landing.commit.sha if landing else None,
            is_landing_deduced=bool(landing and landing.evidence.is_deduction),
            released_in=None if releases is None else [release.tag for release in releases],
            is_release_deduced=bool(fix and fix.deduction),
            reverted_by=self._reverted_by(item),
            files=self.files.get(item.key),
            draft_until=repo.as_of if item.metrics.draft_since else None,
        )

    def _reverted_by(self, item: Summary) -> str | None:
        shipped = self.shipped.get(item.repo)
        if not shipped or not shipped.commit_behind(item):
            pull = whole_revert_of(item, self.relations) if item.state == "merged" else None
            return f"{pull.repo}#{pull.number}" if pull else None
        revert = shipped.revert_of(item)
        number = shipped.owner.get(revert.sha) if revert else None
        if not revert or number in shipped.left_out:
            return None
        return f"{item.repo}#{number}" if number else revert.sha
