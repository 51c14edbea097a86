"""Finds a repository's pull requests by their title, even if it was cut or touched up.

A revert or a backport often repeats a title and gives no number, so this is the only way to the pull request
that it means.
"""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import cached_property

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.summary import Summary
from pullbook.text.titles import comparable, read_title

_INDEXED_LETTERS = 30  # a title that was cut keeps more than these
_LEAST_LIKENESS = 0.8


class PullsByTitle:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    def reverted_by(self, revert: Summary, title: str) -> Summary | None:
        """The one pull request with the title that was merged into the same branch before."""
        earlier = [
            pull
            for pull in self.called(read_title(title, revert.base).bare)
            if pull.state == "merged" and pull.number < revert.number
            if pull.base == revert.base or not pull.base or not revert.base
            if not pull.merged_at or not revert.closed_at or pull.merged_at[:10] <= revert.closed_at[:10]
        ]
        return earlier[0] if len(earlier) == 1 else None

    def called(self, title: str) -> list[Summary]:
        wanted = comparable(title)
        alike = self._by_start.get(wanted[:_INDEXED_LETTERS], {})
        if wanted.endswith("…"):
            return [pull for whole, pulls in alike.items() if whole.startswith(wanted[:-1]) for pull in pulls]
        return alike.get(wanted, [])

    @cached_property
    def _by_start(self) -> dict[str, dict[str, list[Summary]]]:
        index: dict[str, dict[str, list[Summary]]] = defaultdict(dict)
        for pull in self._repo.pulls:
            if title := _title_of(pull):
                index[title[:_INDEXED_LETTERS]].setdefault(title, []).append(pull)
        return index


def is_called_much_like(pull: Summary, title: str) -> bool:
    """A title is often touched up between the merge and the backport."""
    return SequenceMatcher(None, _title_of(pull), comparable(title)).ratio() >= _LEAST_LIKENESS


def _title_of(pull: Summary) -> str:
    return comparable(read_title(pull.title or "", pull.base).bare)
