"""A clone's history with its releases, and each commit placed: which release has this commit or number?

It knows the dumps only as `DumpedPulls`, so what is worked out from it stays right for as long as its
`version` stays the same. `Shipped` adds the answers about items.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from pullbook.analyse.backports.cherry_picks import CherryPick, SamePatches
from pullbook.analyse.shipping.changed_paths import ChangedPaths, Paths, ReadPaths
from pullbook.analyse.shipping.dumped_pulls import DumpedPulls
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import Landing
from pullbook.analyse.shipping.package_folders import PackageFolders
from pullbook.analyse.shipping.packages import Package, PackageFinder, find_packages
from pullbook.analyse.shipping.placement import Placement, place, release_branches_of
from pullbook.analyse.shipping.releases import Release, Releases, releases_among
from pullbook.analyse.shipping.reverts import Reverts
from pullbook.analyse.shipping.working_branches import perhaps_squashed
from pullbook.config.settings import Settings
from pullbook.hashing import fingerprint
from pullbook.model import times
from pullbook.model.history import Commit, History
from pullbook.text.versions import line_of


class CloneReader(NamedTuple):
    """What is asked of git beyond the history. The cache answers where it can."""

    paths: ReadPaths
    folders: Callable[[list[Release], str], PackageFolders]
    # Takes a hash of all that the placement depends on, and the function that works it out.
    placement: Callable[[str, Callable[[SamePatches], Placement]], Placement]


class ReleasedHistory:
    def __init__(
        self,
        repo_name: str,
        default_branch: str,
        history: History,
        dumped: DumpedPulls,
        settings: Settings,
        read: CloneReader,
    ) -> None:
        self.graph = graph = Graph(history.commits)
        self.default_branch = default_branch
        releases = releases_among(history.tags, graph, settings.release_tags)
        folders = read.folders(releases, history.branches[default_branch])
        self.packages = find_packages(releases, folders, settings.packages, repo_name)  # empty for one
        other_tags = {tag for release in releases for tag in release.other_tags}
        releases = [release for release in releases if release.tag not in other_tags]
        names = {series: package.names for series, package in self.packages.items()}
        self.releases = Releases(history, graph, releases, names)
        self.release_branches = release_branches_of(self.releases, default_branch)
        self.ends_at = times.from_seconds(max(graph[tip].committed for tip in history.branches.values()))
        self.left_out = set(dumped.left_out)
        self._dumped = dumped
        self._paths = ChangedPaths(graph, read.paths)
        self._package_finder = PackageFinder(self.packages, self.releases, folders)
        self._series_of: dict[int | str, frozenset[str] | None] = {}
        self._releases_of: dict[int | str, list[Release]] = {}

        self._inputs = default_branch, history, dumped, settings.release_tags, settings.packages, folders
        self._placement = placement = read.placement(
            fingerprint(self._inputs),
            partial(place, dumped, graph, self.releases, default_branch),
        )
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
        self.reverts = Reverts(placement.undone_by, graph)
        self.branch_merges = set(placement.branch_merges)
        self._copies_of: dict[int, list[Commit]] = defaultdict(list)
        self._copies_of_commit: dict[str, list[Commit]] = defaultdict(list)
        for sha, copy in self.copies.items():
            self._copies_of_commit[copy.original.sha].append(graph[sha])
            if original := self.owner.get(copy.original.sha):
                self._copies_of[original].append(graph[sha])

    @cached_property
    def version(self) -> str:
        """A hash of all that it is made from. It is taken late, once excluded titles are hidden."""
        return fingerprint(self._inputs, self._placement, sorted(self.left_out), self._paths.lacking())

    @property
    def has_releases(self) -> bool:
        return bool(self.releases.oldest_first)

    @cached_property
    def perhaps_squashed(self) -> set[str]:
        return perhaps_squashed(self.graph, self.releases, self._paths)

    def position_of(self, change: int | str) -> int:
        """Where in the history a pull request landed, or else a commit is. What it lacks comes last."""
        last = len(self.graph.position)
        if isinstance(change, str):
            return self.graph.position.get(change, last)
        landing = self.landings.get(change)
        return self.graph.position[landing.commit.sha] if landing else last

    def paths_of_commit(self, sha: str) -> Paths | None:
        """The files that it changed. None if the clone lacks the folders of old commits."""
        return self._paths.of(sha)

    def paths_of(self, number: int) -> Paths | None:
        """The files that a pull request changed. None if the clone has no commit that is its own."""
        commits = self.commits_of.get(number)
        if not commits:
            return None
        # A merge among the rest only brings in the work of others, from the base.
        pull = self._dumped.finished.get(number)
        head = self.graph.find(pull.head_sha) if pull else None
        is_merged_in = commits[0].is_merge and commits[0] is not head
        own = commits[:1] if is_merged_in else [commit for commit in commits if not commit.is_merge]
        changed = [self._paths.of(commit.sha) for commit in own]
        if not changed or None in changed:
            return None
        return tuple(sorted({path for paths in changed for path in paths or ()}))

    def series_of(self, change: int | str) -> frozenset[str] | None:
        """Of the packages that a pull request, or a commit by its hash, touches. None if that is unknown."""
        if change not in self._series_of:
            self._series_of[change] = self._find_series(change)
        return self._series_of[change]

    def _find_series(self, change: int | str) -> frozenset[str] | None:
        if isinstance(change, str):
            paths, commits = self.paths_of_commit(change), [change]
        elif self.commits_of.get(change):
            paths, commits = self.paths_of(change), [commit.sha for commit in self.commits_of[change]]
        else:  # it was squashed together with others, which may be of other packages
            together = self.series_of(self.landings[change].commit.sha)
            return together if together is not None and len(together) < 2 else None
        return None if paths is None else self._package_finder.series_of(paths, commits)

    def is_outside_packages(self, change: int | str) -> bool:
        """Such as a change to CI alone, in a repository with several packages."""
        return bool(self.packages) and self.series_of(change) == frozenset()

    def untold_packages(self, change: int | str) -> list[Package]:
        """Those that have a release since the change, of which the clone cannot tell whether it is part."""
        if not self.packages:
            return []
        sha = change if isinstance(change, str) else self.landings[change].commit.sha
        touched = self.series_of(change)
        return [
            package
            for series, package in self.packages.items()
            if (touched is None or (series in touched and package.folders is None))
            and self.releases.first(sha, series)
        ]

    def _series_shipping(self, change: int | str) -> list[str | None]:
        """None stands for any. What touches no package goes out with the next release of each."""
        if not self.packages:
            return [None]
        touched = self.series_of(change)
        if touched is None:
            return []
        return [series for series in sorted(touched or self.packages) if self.packages[series].folders]

    def original_of(self, commit: Commit) -> int | None:
        """The pull request that it was picked from."""
        copy = self.copies.get(commit.sha)
        return self.owner.get(copy.original.sha) if copy else None

    def backport_commits(self, number: int) -> list[Commit]:
        """Its cherry-picks, and the landings of the pull requests that backport it."""
        backports = self._dumped.backports.get(number, ())
        landed = [self.landings[each].commit for each in backports if each in self.landings]
        return [*self._copies_of.get(number, ()), *landed]

    def releases_of_pull(self, number: int) -> list[Release]:
        """Oldest first: its first release, its first final one, and the first on each backport's line."""
        return self._in_each_package(number, self.landings[number].commit, self.backport_commits(number))

    def releases_of_commit(self, commit: Commit) -> list[Release]:
        """Likewise for a direct commit, which may be the original or one of its cherry-picks."""
        original = self.copies[commit.sha].original if commit.sha in self.copies else commit
        return self._in_each_package(original.sha, original, self._copies_of_commit.get(original.sha, []))

    def _in_each_package(self, change: int | str, original: Commit, backports: list[Commit]) -> list[Release]:
        """Found once, as its page, its notes, its milestone and the search all ask."""
        if change not in self._releases_of:
            self._releases_of[change] = self.releases.in_order(
                release
                for series in self._series_shipping(change)
                for release in self._releases_of_change(original, backports, series)
            )
        return self._releases_of[change]

    def _releases_of_change(
        self, original: Commit, backports: list[Commit], series: str | None
    ) -> list[Release]:
        found = self._first_with(original, series)
        others = self._patches_after(found, original)
        for commit in backports:
            firsts = self._first_with(commit, series)
            others += [each for each in firsts if each.is_final] or firsts
            others += self._patches_after(firsts, commit)
        if not others:
            return found
        lines = {release.version.line for release in found if release.is_final}
        for release in self.releases.in_order(others):
            # Merging forward brings a backport to lines that had the change already.
            is_inherited = release.previous and any(
                self.stands_in(release.previous, each) for each in (original, *backports)
            )
            if release.version.line not in lines and not is_inherited:
                lines.add(release.version.line)
                found.append(release)
        return self.releases.in_order(found)

    def _patches_after(self, firsts: list[Release], commit: Commit) -> list[Release]:
        """A branch that is merged forward can release a commit after a newer line has done so."""
        later = (each for first in firsts for each in self.releases.of_older_lines(first, commit.sha))
        return [each for each in later if self.stands_in(each, commit)]

    def releases_with(self, commit: Commit) -> list[Release]:
        """The first releases in which its change stands, of each package that it touches."""
        all_series = self._series_shipping(commit.sha)
        return self.releases.in_order(
            each for series in all_series for each in self._first_with(commit, series)
        )

    def releases_from(self, branch: str, commit: Commit) -> list[Release]:
        """A branch that is merged forward also ships in a newer line, which its own users do not get."""
        firsts = self.releases_with(commit)
        releases = [*firsts, *self._patches_after(firsts, commit)]
        return [release for release in releases if self.is_of_line(release, branch)]

    def _first_with(self, commit: Commit, series: str | None) -> list[Release]:
        if commit.sha not in self.reverts.undone_by:
            return self._first_releases(commit, series)
        found: list[Release] = []
        for each in (commit, *self.reverts.restoring(commit.sha)):
            is_released = any(release.is_final for release in found)
            if not is_released:
                firsts = self._first_releases(each, series)
                standing = [release for release in firsts if self.stands_in(release, commit)]
                found += [release for release in standing if release.is_final or not found]
        return self.releases.in_order(found)

    def _first_releases(self, commit: Commit, series: str | None) -> list[Release]:
        firsts = (self.releases.first(commit.sha, series), self.releases.first_final(commit.sha, series))
        return self.releases.in_order(filter(None, firsts))

    def stands_in(self, release: Release, commit: Commit) -> bool:
        has = partial(self.releases.has, release)
        return has(commit.sha) and not self.reverts.standing(commit.sha, has)

    def branch_with(self, commit: Commit, base: str | None = None) -> str | None:
        candidates = (base, self.default_branch, *self.release_branches)
        return next((name for name in candidates if self.releases.is_on(name, commit.sha)), None)

    def is_of_line(self, release: Release, branch: str) -> bool:
        """Whether it counts as having released the branch's work: a newer line's release does not."""
        if branch not in self.release_branches or self.releases.is_on(branch, release.commit):
            return True
        line = line_of(branch)
        package = self.packages.get(release.version.series)
        if package and line not in package.lines:
            return True  # the branch is another package's
        return release.version.numbers[: len(line)] <= line
