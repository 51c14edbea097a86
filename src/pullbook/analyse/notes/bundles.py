"""Splits the commits in which releases differ into bundles that have no bearing on each other.

Notes for every pair of releases would be too many. A bundle can differ between two releases in only a few
ways, so its lines can be composed for each of those.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from pullbook.analyse.notes.changes import change_of
from pullbook.analyse.notes.facts import ChangeFacts
from pullbook.analyse.notes.reverts import set_reverted_apart
from pullbook.analyse.shipping.contents import ReleaseContents, contents_of_commits
from pullbook.analyse.shipping.released import ReleasedHistory
from pullbook.model.history import Commit
from pullbook.model.record import Record

_ChangeName = int | str  # a pull request's number, or the hash of a commit that belongs to none


class Bundle(Record):
    # For each part of the bundle, the releases that have it: a hexadecimal number with a bit for each.
    parts: list[str]
    # "10 11" is for a start that has only the first part and an end that has both. It gives a gain, by index.
    cases: dict[str, int]
    gains: list[ReleaseContents]


def differing_commits(history: ReleasedHistory, contents: dict[str, ReleaseContents]) -> list[Commit]:
    """Those that some of the releases lack, newest first. `contents` is that of each, by its tag."""
    having = _having(history, list(contents))
    shas = {sha for each in contents.values() for sha in _commits_in(each, history)}
    everywhere = (1 << len(contents)) - 1
    return _newest_first([history.graph[sha] for sha in shas if having[sha] != everywhere], history)


def bundles_of(
    history: ReleasedHistory, repo: str, tags: list[str], commits: list[Commit], changes: list[ChangeFacts]
) -> list[Bundle]:
    """`tags` are those of one package, `commits` those in which they differ, and `changes` what these are."""
    bundler = _Bundler(history, repo, tags, commits, changes)
    return list(map(bundler.bundle, bundler.bundled_commits()))


class _Bundler:
    def __init__(
        self,
        history: ReleasedHistory,
        repo: str,
        tags: list[str],
        commits: list[Commit],
        changes: list[ChangeFacts],
    ) -> None:
        self._history = history
        self._repo = repo
        self._tags = tags
        self._series = history.releases.by_tag[tags[0]].version.series
        self._having = _having(history, tags)
        self._commits = commits
        self._changes = changes
        self._originals: dict[_ChangeName, set[_ChangeName]] = {
            change.source.number_or_sha: {each.key[1] for each in change.originals}
            for change in changes
            if change.originals and all(each.key[0] == repo for each in change.originals)
        }

    def _change_of(self, commit: Commit) -> _ChangeName:
        copy = self._history.copies.get(commit.sha)
        original = copy.original.sha if copy else commit.sha
        return self._history.owner.get(commit.sha) or self._history.original_of(commit) or original

    def _stands_for(self, commit: Commit) -> set[_ChangeName]:
        """A cherry-pick or a backport is the same change as its original."""
        change = self._change_of(commit)
        return self._originals.get(change) or {change}

    def _related(self) -> Iterator[tuple[_ChangeName, _ChangeName]]:
        """The changes whose lines depend on whether the other is in the same notes."""
        history = self._history
        for commit in self._commits:
            for other in (commit.sha, *self._stands_for(commit)):
                yield self._change_of(commit), other
            for revert in history.reverts.undone_by.get(commit.sha, ()):
                yield commit.sha, revert
        for number, landing in history.landings_without_commits.items():
            yield number, landing.commit.sha
        changes = [change_of(facts, facts.originals, self._repo) for facts in self._changes]
        set_reverted_apart(changes, self._repo)  # notes them on the lines
        for change in changes:
            for source in (*change.line.sources, *change.line.reverted_by):
                yield change.source.number_or_sha, source.number_or_sha

    def bundled_commits(self) -> list[list[Commit]]:
        """Related commits stay together. Those that the same releases have share a bundle, to save work."""
        leaders: dict[_ChangeName, _ChangeName] = {}

        def leader(name: _ChangeName) -> _ChangeName:
            while name in leaders:
                name = leaders[name]
            return name

        for one, other in self._related():
            if leader(one) != leader(other):
                leaders[leader(other)] = leader(one)
        related = defaultdict(list)
        for commit in self._commits:
            related[leader(commit.sha)].append(commit)
        bundles: dict[frozenset[int], list[Commit]] = defaultdict(list)
        for commits in related.values():
            bundles[frozenset(self._having[commit.sha] for commit in commits)] += commits
        return [_newest_first(commits, self._history) for commits in bundles.values()]

    def bundle(self, commits: list[Commit]) -> Bundle:
        parts = sorted({self._having[commit.sha] for commit in commits})
        # One release stands for all those that have the same parts.
        places = {"".join(str(part >> at & 1) for part in parts): at for at in range(len(self._tags))}
        held = {
            state: {commit.sha for commit in commits if self._having[commit.sha] >> at & 1}
            for state, at in places.items()
        }
        known = {state: self._standing_in(shas) for state, shas in held.items()}
        bundle = Bundle([f"{part:x}" for part in parts], {}, [])
        index_of: dict[tuple[str, ...], int] = {}
        for start, end in permutations(places, 2):
            gained = held[end] - held[start]
            new = [
                each for each in commits if each.sha in gained and not self._stands_for(each) <= known[start]
            ]
            shas = tuple(commit.sha for commit in new)
            if new and shas not in index_of:
                index_of[shas] = len(bundle.gains)
                bundle.gains.append(contents_of_commits(self._history, new, self._series))
            if new:
                bundle.cases[f"{start} {end}"] = index_of[shas]
        return bundle

    def _standing_in(self, shas: set[str]) -> set[_ChangeName]:
        """A release whose backport was reverted lacks the change after all."""
        history = self._history
        standing = [sha for sha in shas if not history.reverts.standing(sha, shas.__contains__)]
        return {name for sha in standing for name in self._stands_for(history.graph[sha])}


def _having(history: ReleasedHistory, tags: list[str]) -> dict[str, int]:
    """For each commit, a bit for each of the releases that has it."""
    return history.graph.containment([history.releases.by_tag[tag].commit for tag in tags])


def _newest_first(commits: list[Commit], history: ReleasedHistory) -> list[Commit]:
    return sorted(commits, key=lambda commit: -history.graph.position[commit.sha])


def _commits_in(contents: ReleaseContents, history: ReleasedHistory) -> Iterator[str]:
    yield from contents.direct
    yield from contents.repeats
    for number, commits in contents.commits_of.items():
        yield from commits or [history.landings[number].commit.sha]
