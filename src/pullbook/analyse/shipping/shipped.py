"""Joins one repository's items to its clone, and answers "which release has this?".

`Shipped` puts together the landings, the owners of commits, the cherry-picks and the releases. Pages, notes
and exports ask it, and not its parts.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial

from pullbook.analyse.backports.cherry_picks import CherryPick, SamePatches, find_copies
from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.closing import ClosingResult, closing_result
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.shipping.changed_paths import ChangedPaths, Paths, ReadPaths
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import Landing, LandingEvidence, LandingFinder
from pullbook.analyse.shipping.ownership import AbsentPull, Ownership
from pullbook.analyse.shipping.releases import Release, Releases
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.history import Commit, History
from pullbook.model.record import Record
from pullbook.text.versions import is_release_branch


class Placement(Record):
    """Which commits are whose. It is the costly part of `Shipped`, as plain data that a cache can keep."""

    landings: dict[int, tuple[str, LandingEvidence]]  # by number: its commit, and how that is known
    absent: dict[int, AbsentPull]
    commits: dict[int, list[str]]  # by number, newest first
    copies: dict[str, tuple[str, str]]  # by a cherry-pick's hash: its original's, and how that is known


# Gives the Placement from a cache, or else by the function that it is handed.
KeptPlacement = Callable[[Callable[[SamePatches], Placement]], Placement]


class Shipped:
    def __init__(
        self,
        repo: Repo,
        history: History,
        catalogue: Catalogue,
        relations: Relations,
        left_out: list[Summary],
        release_tags: list[str],
        kept: KeptPlacement,
        read_paths: ReadPaths,
    ) -> None:
        """`left_out` are the items that the settings exclude, whose commits must not show either."""
        self.repo = repo
        self.graph = Graph(history.commits)
        self.releases = Releases(history, self.graph, release_tags)
        self.default_branch = _default_branch(repo, history)
        self.ends_at = times.from_seconds(max(self.graph[tip].committed for tip in history.branches.values()))
        self.pulls = {pull.number: pull for pull in repo.pulls}
        self.left_out = {item.number for item in left_out}
        self.may_lack_releases = False  # if so, nothing may be called unreleased
        self._catalogue = catalogue
        self._relations = relations
        self._paths = ChangedPaths(self.graph, read_paths)

        self.release_branches = [
            name for name in history.branches if name != self.default_branch and is_release_branch(name)
        ]

        graph, placement = self.graph, kept(partial(self._place, left_out))
        self.landings = {
            number: Landing(graph[sha], how) for number, (sha, how) in placement.landings.items()
        }
        self.absent = placement.absent
        self.owner = {sha: number for number, shas in placement.commits.items() for sha in shas}
        self.commits_of = {number: [graph[sha] for sha in shas] for number, shas in placement.commits.items()}
        self.copies = {sha: CherryPick(graph[source], how) for sha, (source, how) in placement.copies.items()}
        self.landings_without_commits = {
            number: self.landings[number]
            for number, commits in self.commits_of.items()
            if not commits and number not in self.left_out
        }
        self._copies_of: dict[int, list[Commit]] = defaultdict(list)
        for sha in self.copies:
            if original := self.original_of(self.graph[sha]):
                self._copies_of[original].append(self.graph[sha])

    def _place(self, left_out: list[Summary], same_patches: SamePatches) -> Placement:
        finder = LandingFinder(self.repo, self._catalogue, self.graph, self.releases, self.default_branch)
        ownership = Ownership(self.repo, left_out, self.graph, finder)
        on_release_lines = [
            commit
            for commit in self.graph.oldest_first
            if not finder.is_on_default(commit) and self._is_on_a_release_line(commit)
        ]
        copies = find_copies(on_release_lines, self.graph, finder, ownership, same_patches)
        return Placement(
            landings={
                number: (each.commit.sha, each.evidence) for number, each in ownership.landings.items()
            },
            absent=ownership.absent,
            commits={number: [each.sha for each in commits] for number, commits in ownership.commits.items()},
            copies={sha: (each.original.sha, each.evidence) for sha, each in copies.items()},
        )

    @property
    def has_releases(self) -> bool:
        return bool(self.releases.oldest_first)

    @cached_property
    def merged_since(self) -> list[Summary]:
        """The pull requests that the clone is too old to have."""
        later = [pull for pull in self.repo.pulls if (pull.merged_at or "") > self.ends_at]
        return [pull for pull in later if pull.number not in self.landings]

    def paths_of_commit(self, sha: str) -> Paths | None:
        """The files that it changed. None if the clone lacks the folders of old commits."""
        return self._paths.of(sha)

    def paths_of(self, number: int) -> Paths | None:
        """The files that a pull request changed. None if the clone has no commit that is its own."""
        commits = self.commits_of.get(number)
        if not commits:
            return None
        # A merge among the rest only brings in the work of others, from the base.
        head = self.graph.find(self.pulls[number].head_sha) if number in self.pulls else None
        is_merged_in = commits[0].is_merge and commits[0] is not head
        own = commits[:1] if is_merged_in else [commit for commit in commits if not commit.is_merge]
        changed = [self._paths.of(commit.sha) for commit in own]
        if not changed or None in changed:
            return None
        return tuple(sorted({path for paths in changed for path in paths or ()}))

    def original_of(self, commit: Commit) -> int | None:
        """The pull request that it was picked from."""
        copy = self.copies.get(commit.sha)
        return self.owner.get(copy.original.sha) if copy else None

    def backport_commits(self, number: int) -> list[Commit]:
        """Its cherry-picks, and the landings of the pull requests that backport it."""
        commits = list(self._copies_of.get(number, ()))
        for relation in self._relations.incoming.get((self.repo.name, number), ()):
            repo, backport = relation.source
            if relation.kind == "backport_of" and repo == self.repo.name and backport in self.landings:
                commits.append(self.landings[backport].commit)
        return commits

    def releases_of_pull(self, number: int) -> list[Release]:
        """Oldest first: its first release, its first final one, and the first on each backport's line."""
        found = self.releases_with(self.landings[number].commit)
        backported = [
            self.releases.first_final(each.sha) or self.releases.first(each.sha)
            for each in self.backport_commits(number)
        ]
        lines = {release.version.line for release in found}
        for release in self.releases.in_order(filter(None, backported)):
            if release.version.line not in lines:
                lines.add(release.version.line)
                found.append(release)
        return self.releases.in_order(found)

    def commit_behind(self, item: Summary) -> Commit | None:
        """Where a pull request landed; for an issue, where what closed it did."""
        pull = item if item.type == "pull" else self.fix_of(item)
        if pull:
            return self.landings[pull.number].commit if pull.number in self.landings else None
        closer = self.graph.find(item.closer.commit) if item.state == "closed" else None
        return closer if closer and self.owner.get(closer.sha) not in self.left_out else None

    def fix_of(self, issue: Summary) -> Summary | None:
        """The pull request of this repository that closed it."""
        if issue.state != "closed":
            return None
        for relation in self._relations.incoming.get(issue.key, ()):
            repo, number = relation.source
            is_claim = relation.kind == "closes" and repo == self.repo.name
            if (
                is_claim
                and closing_result(relation, self._catalogue, self._relations) is ClosingResult.CLOSED_IT
            ):
                return self.pulls[number]
        closer = self.graph.find(issue.closer.commit)
        return self.pulls.get(self.owner.get(closer.sha, 0)) if closer else None

    def released_in(self, item: Summary) -> list[Release] | None:
        """None where the clone cannot tell."""
        if not self.has_releases:
            return None
        pull = item if item.type == "pull" else self.fix_of(item)
        if pull and pull.number in self.landings:
            return self._unless_in_doubt(self.releases_of_pull(pull.number))
        if pull:
            return None if pull.state in ("merged", "unknown") else []
        commit = self.commit_behind(item)
        return self._unless_in_doubt(self.releases_with(commit)) if commit else []

    def _unless_in_doubt(self, releases: list[Release]) -> list[Release] | None:
        return None if self.may_lack_releases and not releases else releases

    def releases_with(self, commit: Commit) -> list[Release]:
        firsts = (self.releases.first(commit.sha), self.releases.first_final(commit.sha))
        return self.releases.in_order(filter(None, firsts))

    def _is_on_a_release_line(self, commit: Commit) -> bool:
        is_released = self.releases.first(commit.sha) is not None
        return is_released or any(self.releases.is_on(name, commit.sha) for name in self.release_branches)


def _default_branch(repo: Repo, history: History) -> str:
    guesses = (repo.default_branch, history.default_branch, "main", "master", *history.branches)
    return next(name for name in guesses if name in history.branches)
