"""All that is worked out across items, for the pages and the exports to draw on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.analyse.authorship import Authorship
from pullbook.analyse.groups import Catalogue, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Key, Summary
from pullbook.analyse.turns.turn import Turn
from pullbook.model.items import ChangedFile


class LandingTimes(NamedTuple):
    """When pull requests landed on one branch, oldest first."""

    of_all: list[str]
    without_milestone: list[str]


@dataclass
class Findings:
    catalogue: Catalogue
    relations: Relations
    shipped: dict[str, Shipped]  # for each repository that has a usable clone
    turns: dict[Key, Turn]  # for each item that is not known to be finished
    files: dict[Key, list[ChangedFile]] = field(default_factory=dict)  # those that a clone adds
    # By repository and branch. `landed.landing_times` fills it, as they are asked for.
    landing_times: dict[tuple[str, str | None], LandingTimes] = field(default_factory=dict, init=False)
    _authorships: dict[str, Authorship] = field(default_factory=dict, init=False)

    def turns_of(self, items: Iterable[Summary]) -> list[Turn]:
        return [self.turns[item.key] for item in items if not item.is_finished]

    def authorship(self, repo: Repo) -> Authorship:
        """Made once, as it reads the whole history."""
        if repo.name not in self._authorships:
            self._authorships[repo.name] = Authorship(repo, self.catalogue, self.shipped.get(repo.name))
        return self._authorships[repo.name]
