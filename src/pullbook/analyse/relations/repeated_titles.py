"""Finds the pull request that another one repeats the title of: as its backport, or as its revert."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import cached_property

from pullbook.analyse.backports.wording import read_title
from pullbook.analyse.catalogue import Repo
from pullbook.analyse.summary import Summary
from pullbook.model import times

_INDEXED_LETTERS = 30  # a title that was cut keeps more than these
_LEAST_LIKENESS = 0.8
_BACKPORTED_WITHIN = 365 * times.DAY
_REPEATED_WITHIN = 60 * times.DAY  # after that, "Update the parsers" is a new change under an old title
_FEWEST_TELLING_WORDS = 4  # two people can each write "Fix a typo"


class PullsByTitle:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    def original_of(self, backport: Summary, title: str, is_marked: bool) -> Summary | None:
        """The one pull request to the default branch that has the title."""
        alike = [pull for pull in self._called(title) if self._repo.is_default_branch(pull.base)]
        # Some projects land a pull request by closing it. Elsewhere a closed one is an earlier attempt.
        standing = [pull for pull in alike if pull.state != "closed"] or (alike if is_marked else [])
        if len(standing) != 1 or not _could_follow(backport, standing[0], is_marked):
            return None
        is_telling = len(title.split()) >= _FEWEST_TELLING_WORDS or standing[0].author == backport.author
        return standing[0] if is_marked or is_telling else None

    def reverted_by(self, revert: Summary, title: str) -> Summary | None:
        """The one pull request with the title that was merged into the same branch before."""
        earlier = [
            pull
            for pull in self._called(read_title(title, revert.base).bare)
            if pull.state == "merged" and pull.number < revert.number
            if pull.base == revert.base or not pull.base or not revert.base
            if not pull.merged_at or not revert.closed_at or pull.merged_at[:10] <= revert.closed_at[:10]
        ]
        return earlier[0] if len(earlier) == 1 else None

    def _called(self, title: str) -> list[Summary]:
        wanted = _comparable(title)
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
    return SequenceMatcher(None, _title_of(pull), _comparable(title)).ratio() >= _LEAST_LIKENESS


def _title_of(pull: Summary) -> str:
    return _comparable(read_title(pull.title or "", pull.base).bare)


def _comparable(title: str) -> str:
    return title.casefold().replace("`", "").rstrip(". ")


def _could_follow(backport: Summary, original: Summary, is_marked: bool) -> bool:
    if backport.closed_at and original.created_at and original.created_at[:10] > backport.closed_at[:10]:
        return False
    if not backport.created_at or not original.closed_at:
        return True
    delay = times.seconds(backport.created_at) - times.seconds(original.closed_at)
    return delay < (_BACKPORTED_WITHIN if is_marked else _REPEATED_WITHIN)
