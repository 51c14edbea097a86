"""Withholds references to private repositories from the items of all the others.

One dump's word that a repository is private holds for every dump, as many formats cannot say so. A repository
that is private itself keeps its references: its site is refused, or says that it is private.
"""

from collections.abc import Iterable

from pullbook.config.exclusions import Exclusions
from pullbook.merge.identity import Names
from pullbook.merge.leaving_out import leave_out, targets_of
from pullbook.merge.parts import Part
from pullbook.model.items import Item, Repository, all_events


class Privacy:
    """Which repositories are private, by all that the dumps say."""

    def __init__(self, parts: list[Part], repositories: list[Repository], marked: Iterable[str]) -> None:
        self._names = Names(parts, repositories)
        statements = [
            (part.stamp, self._name(part.repo, part.host, part.repo_id), part.private)
            for part in parts
            if part.private is not None
        ]
        statements += [
            (facts.synced_at or "", self._name(facts.name, facts.host, facts.id), facts.private)
            for facts in repositories
            if facts.private is not None
        ]
        newest = {name: is_private for _, name, is_private in sorted(statements)}
        self._private_by_own_word = {name for name, is_private in newest.items() if name and is_private}
        self._private = self._private_by_own_word | set(map(self._name, marked))

    def to_withhold(self, part: Part) -> list[str]:
        """The repositories that the part points to, and must not."""
        home = self._name(part.repo, part.host, part.repo_id)
        if home in self._private_by_own_word:
            return []
        others = (repo for repo in part.other_repos if self._name(repo) != home)
        return [repo for repo in others if self._name(repo) in self._private]

    def _name(self, name: str | None, host: str = "", id: int | None = None) -> str:
        """The one name of a repository, even if it was renamed."""
        return (self._names.current(name, host, id) or name or "").lower()


def other_repos_in(item: Item) -> tuple[str, ...]:
    """The repositories that an item points to, other than its own."""
    home = item.repo or ""
    repos = [repo for event in all_events(item) for repo, _ in targets_of(event, home)]
    repos += [ref.repo for ref in item.closes or ()]
    return tuple(sorted({repo.lower() for repo in repos} - {home.lower()}))


def withhold(repos: list[str], item: Item) -> None:
    """As if the settings excluded these repositories. What people wrote stays as it is."""
    leave_out(Exclusions(repositories=repos), item)
