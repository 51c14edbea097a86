"""Pairs a change with its revert, where both are in the same notes.

Such a pair is no news to a user, so it is set apart from the changes that stand. A partial revert, or one of
work already released, stays a change of its own.
"""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.changes import Change
from pullbook.text import titles

_SAYS_PARTLY = re.compile(r"\b(?:partial(?:ly)?|partly|parts? of|some of)\b", re.IGNORECASE)


class _SplitByReverts(NamedTuple):
    standing: list[Change]
    reverted: list[Change]


def set_reverted_apart(changes: list[Change], repo: Repo, findings: Findings) -> _SplitByReverts:
    """`changes` is oldest first. A revert of a revert leaves the first change standing."""
    finder = _RevertFinder(changes, repo, findings)
    targets = {change: finder.undone_by(change) for change in changes}
    gone: set[Change] = set()
    reverted = []
    for revert in reversed(changes):
        if revert in gone or not targets[revert]:
            continue
        gone.update([revert, *targets[revert]])
        for target in targets[revert]:
            for restored in targets[target]:
                restored.line.sources += [*target.line.sources, *revert.line.sources]
            if not targets[target]:
                if not target.line.reverted_by:
                    reverted.append(target)
                target.line.reverted_by += revert.line.sources
    return _SplitByReverts([change for change in changes if change not in gone], reverted[::-1])


class _RevertFinder:
    def __init__(self, changes: list[Change], repo: Repo, findings: Findings) -> None:
        self._findings = findings
        self._shipped = findings.shipped.get(repo.name)
        self._position = {change: at for at, change in enumerate(changes)}
        self._by_key = {key: change for change in changes for key in change.originals}
        self._by_key |= {(repo.name, each.source.number or 0): each for each in changes if each.source.number}
        self._repo = repo.name
        self._by_sha = {commit.sha: change for change in changes for commit in change.commits}

    @cached_property
    def _by_title(self) -> dict[str, list[Change]]:
        by_title = defaultdict(list)
        for change in self._position:
            by_title[titles.without_numbers(change.title)].append(change)
        return by_title

    def undone_by(self, revert: Change) -> list[Change]:
        """Empty unless it does nothing but take back whole changes that no release has had."""
        named = self._by_its_commits(revert) or self._by_its_claims(revert) or self._by_its_title(revert)
        if not named or not _is_only_a_revert(revert):
            return []
        targets = [each for each in dict.fromkeys(named) if each and each is not revert]
        is_news = any(each.line.shipped_in != revert.line.shipped_in for each in targets)
        return [] if None in named or is_news else targets

    def _by_its_commits(self, revert: Change) -> list[Change | None]:
        """None stands for a change that is not in these notes, or is undone only in part."""
        if not self._shipped:
            return []
        found = (self._shipped.graph.find(sha) for commit in revert.commits for sha in commit.reverts)
        undone = {commit.sha: commit for commit in found if commit}
        targets: list[Change | None] = []
        for sha, commit in undone.items():
            if commit.is_merge:
                targets.append(self._by_key.get((self._repo, self._shipped.owner.get(sha, 0))))
            else:
                target = self._by_sha.get(sha)
                is_whole = target and all(each.sha in undone for each in target.commits)
                targets.append(target if is_whole else None)
        return targets

    def _by_its_claims(self, revert: Change) -> list[Change | None]:
        if not revert.pull:
            return []
        relations = self._findings.relations.of(revert.pull, "reverts")
        targets = [self._by_key.get(relation.target) for relation in relations]
        return [each if each and _claims_all_of(revert, each) else None for each in targets]

    def _by_its_title(self, revert: Change) -> list[Change | None]:
        quoted = titles.reverted_title(revert.title)
        if not quoted:
            return []
        alike = self._by_title.get(titles.without_numbers(quoted), [])
        earlier = [each for each in alike if self._position[each] < self._position[revert]]
        return [earlier[-1]] if earlier else []


def _is_only_a_revert(change: Change) -> bool:
    """A fix that takes a change back and does it another way is news of its own."""
    if _SAYS_PARTLY.search(change.title.partition('"')[0]):
        return False
    title = titles.read_prefixes(change.title)
    if "revert" in title.prefixes or titles.SAYS_REVERT.match(title.words):
        return True
    commit_count = len(change.commits) or (change.pull and change.pull.commit_count) or 1
    return not title.prefixes and commit_count == 1


def _claims_all_of(revert: Change, target: Change) -> bool:
    """Whether it names the pull request, its title, its merge or all its commits, and not just some."""
    if not revert.pull or not target.pull:
        return True
    claims = [claim for claim in revert.pull.claims if claim.kind == "reverts"]
    named = {claim.sha[:7] for claim in claims if claim.sha}
    if not named or any(claim.number == target.pull.number for claim in claims):
        return True
    commits = {sha[:7] for sha in target.pull.commits.split()}
    return (target.pull.merge_commit or "")[:7] in named or commits <= named
