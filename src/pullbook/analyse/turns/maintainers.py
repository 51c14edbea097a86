"""Finds who maintains a repository, from what its people have done there.

GitHub shows a private member of an organisation as a mere contributor to most tokens, such as the Action's.
But only those with rights can merge, or label or close the items of others.
"""

from bisect import bisect_right
from collections import Counter

from pullbook.analyse.catalogue import Repo
from pullbook.model import times

_LATELY = 180 * times.DAY
_MOST_MERGERS = 3


class Maintainers:
    """Each answer is for a moment, so that a replay of the past knows nothing of what came after."""

    def __init__(self, repo: Repo, bots: frozenset[str]) -> None:
        self.bots = bots
        merges = [(pull.merged_at or "", pull.merged_by) for pull in repo.pulls if pull.merged_by]
        self._merges = sorted((at, login) for at, login in merges if at and login.lower() not in bots)
        deeds = merges + [deed for item in repo.items for deed in item.managed]
        self._first_seen = {login.lower(): at for at, login in sorted(deeds, reverse=True)}

    def known_at(self, moment: str | None) -> set[str]:
        """Logins in lower case. Without a moment, all of them."""
        return {login for login, at in self._first_seen.items() if not moment or at <= moment}

    def recent_mergers(self, moment: str | None) -> list[str]:
        """The few people who merged the most in the half year before it."""
        if not moment:
            return []
        merged: Counter[str] = Counter()
        for at, login in reversed(self._merges[: bisect_right(self._merges, moment, key=lambda m: m[0])]):
            if times.between(at, moment) > _LATELY:
                break
            merged[login] += 1
        return [login for login, _ in merged.most_common(_MOST_MERGERS)]
