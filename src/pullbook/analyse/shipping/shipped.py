"""Joins one repository's items to its clone, and answers "which release has this?".

`Shipped` puts together the landings, the owners of commits, the cherry-picks and the releases. Pages, notes
and exports ask it, and not its parts.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from pullbook.analyse.backports.cherry_picks import CherryPick, SamePatches, find_copies
from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.closing import ClosingResult, closing_result
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.shipping.changed_paths import ChangedPaths, Paths, ReadPaths
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.landing import Landing, LandingEvidence, LandingFinder
from pullbook.analyse.shipping.ownership import AbsentPull, Ownership
from pullbook.analyse.shipping.package_folders import PackageFolders
from pullbook.analyse.shipping.packages import Package, PackageFinder, find_packages
from pullbook.analyse.shipping.releases import Release, Releases, releases_among
from pullbook.analyse.shipping.reverts import Reverts, find_reverts
from pullbook.analyse.shipping.working_branches import perhaps_squashed
from pullbook.analyse.summary import Summary
from pullbook.config.settings import Settings
from pullbook.model import times
from pullbook.model.history import Commit, History
from pullbook.model.record import Record
from pullbook.text.versions import is_release_branch, line_of


class Placement(Record):
    """Which commits are whose. It is the costly part of `Shipped`, as plain data that a cache can keep."""

    landings: dict[int, tuple[str, LandingEvidence]]  # by number: its commit, and how that is known
    absent: dict[int, AbsentPull]
    commits: dict[int, list[str]]  # by number, newest first
    copies: dict[str, tuple[str, str]]  # by a cherry-pick's hash: its original's, and how that is known
    undone_by: dict[str, list[str]]  # see reverts.py
    branch_merges: list[int]  # the pull requests that only bring along those of another branch


class Fix(NamedTuple):
    """What closed an issue."""

    commit: Commit | None  # None if the clone lacks it
    pull: Summary | None  # None for a direct commit
    deduction: str | None = None  # the evidence, where GitHub does not tie the two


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
        settings: Settings,
        kept: KeptPlacement,
        read_paths: ReadPaths,
        read_folders: Callable[[list[Release], str], PackageFolders],
    ) -> None:
        """`left_out` are the items that the settings exclude, whose commits must not show either."""
        self.repo = repo
        self.graph = Graph(history.commits)
        self.default_branch = _default_branch(repo, history)
        releases = releases_among(history.tags, self.graph, settings.release_tags)
        folders = read_folders(releases, history.branches[self.default_branch])
        self.packages = find_packages(releases, folders, settings.packages, repo.name)  # empty for one
        other_tags = {tag for release in releases for tag in release.other_tags}
        releases = [release for release in releases if release.tag not in other_tags]
        names = {series: package.names for series, package in self.packages.items()}
        self.releases = Releases(history, self.graph, releases, names)
        self._package_finder = PackageFinder(self.packages, self.releases, folders)
        self._series_of: dict[int | str, frozenset[str] | None] = {}
        self._releases_of: dict[int | str, list[Release]] = {}
        self.ends_at = times.from_seconds(max(self.graph[tip].committed for tip in history.branches.values()))
        self.pulls = {pull.number: pull for pull in repo.pulls}
        self.left_out = {item.number for item in left_out}
        self.may_lack_releases = False  # if so, nothing may be called unreleased
        self.doubted_branches: set[str] = set()  # likewise, but only for what is on these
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
        self.reverts = Reverts(placement.undone_by, graph)
        self.branch_merges = set(placement.branch_merges)
        self._copies_of: dict[int, list[Commit]] = defaultdict(list)
        self._copies_of_commit: dict[str, list[Commit]] = defaultdict(list)
        for sha, copy in self.copies.items():
            self._copies_of_commit[copy.original.sha].append(graph[sha])
            if original := self.owner.get(copy.original.sha):
                self._copies_of[original].append(graph[sha])

    def _place(self, left_out: list[Summary], same_patches: SamePatches) -> Placement:
        finder = LandingFinder(self.repo, self._catalogue, self.graph, self.releases, self.default_branch)
        ownership = Ownership(self.repo, left_out, self.graph, finder)
        copies = find_copies(
            self._made_on_release_lines(ownership), self.graph, finder, ownership, same_patches
        )
        return Placement(
            landings={
                number: (each.commit.sha, each.evidence) for number, each in ownership.landings.items()
            },
            absent=ownership.absent,
            commits={number: [each.sha for each in commits] for number, commits in ownership.commits.items()},
            copies={sha: (each.original.sha, each.evidence) for sha, each in copies.items()},
            undone_by=find_reverts(self.repo, self.graph, ownership, copies, self._relations),
            branch_merges=sorted(ownership.branch_merges),
        )

    def _made_on_release_lines(self, ownership: Ownership) -> list[Commit]:
        """Oldest first, and whether or not their branch was merged forward since."""
        releases, graph = self.releases, self.graph
        seen = {commit.sha for commit in graph.first_parents(releases.branches[self.default_branch])}
        tips = [releases.branches[name] for name in self.release_branches]
        beside_default = set()
        for tip in (*tips, *(release.commit for release in releases.oldest_first)):
            for commit in graph.first_parents(tip):
                if commit.sha in seen:
                    break
                seen.add(commit.sha)
                number = ownership.owner.get(commit.sha)
                base = self.pulls[number].base if number in self.pulls else None
                if not number or (base and is_release_branch(base) and base != self.default_branch):
                    beside_default.add(commit.sha)
        return [
            commit
            for commit in graph.oldest_first
            if commit.sha in beside_default
            or (not releases.is_on(self.default_branch, commit.sha) and self._is_on_a_release_line(commit))
        ]

    @property
    def has_releases(self) -> bool:
        return bool(self.releases.oldest_first)

    @cached_property
    def merged_since(self) -> list[Summary]:
        """The pull requests that the clone is too old to have."""
        later = [pull for pull in self.repo.pulls if (pull.merged_at or "") > self.ends_at]
        return [pull for pull in later if pull.number not in self.landings]

    @cached_property
    def perhaps_squashed(self) -> set[str]:
        return perhaps_squashed(self.graph, self.releases, self._paths)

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
        commits = list(self._copies_of.get(number, ()))
        for relation in self._relations.incoming.get((self.repo.name, number), ()):
            repo, backport = relation.source
            if relation.kind == "backport_of" and repo == self.repo.name and backport in self.landings:
                commits.append(self.landings[backport].commit)
        return commits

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

    def revert_of(self, item: Summary) -> Commit | None:
        """The commit that took a pull request, or an issue's fix, off the branch that it landed on."""
        commit = self.commit_behind(item)
        if not commit or commit.sha not in self.reverts.undone_by:
            return None
        branch = self.branch_with(commit, item.base)

        def has(sha: str) -> bool:
            return not branch or self.releases.is_on(branch, sha)

        # Merging a cherry-pick forward brings the change back.
        copies = (each.sha for each in self._copies_of_commit.get(commit.sha, ()))
        is_back = branch and any(has(sha) and not self.reverts.standing(sha, has) for sha in copies)
        return None if is_back else self.reverts.standing(commit.sha, has)

    def branch_with(self, commit: Commit, base: str | None = None) -> str | None:
        candidates = (base, self.default_branch, *self.release_branches)
        return next((name for name in candidates if self.releases.is_on(name, commit.sha)), None)

    def commit_behind(self, item: Summary) -> Commit | None:
        """Where a pull request landed; for an issue, where what closed it did."""
        if item.type == "pull":
            return self.landings[item.number].commit if item.number in self.landings else None
        fix = self.what_closed(item)
        return fix.commit if fix else None

    def fix_of(self, issue: Summary) -> Summary | None:
        """The pull request of this repository that closed it."""
        fix = self.what_closed(issue)
        return fix.pull if fix else None

    def what_closed(self, issue: Summary) -> Fix | None:
        if issue.state != "closed":
            return None
        for relation in self._relations.incoming.get(issue.key, ()):
            repo, number = relation.source
            is_claim = relation.kind == "closes" and repo == self.repo.name
            if (
                is_claim
                and closing_result(relation, self._catalogue, self._relations) is ClosingResult.CLOSED_IT
            ):
                return self._unless_redone(
                    Fix(self.commit_behind(self.pulls[number]), self.pulls[number]), issue
                )
        if closer := self.graph.find(issue.closer.commit):
            fix = self._fix_by_commit(closer)
            return fix and self._unless_redone(fix, issue)
        return self._fix_named_in_comment(issue)

    def _fix_by_commit(self, commit: Commit, deduction: str | None = None) -> Fix | None:
        number = self.owner.get(commit.sha) or self.original_of(commit) or 0
        if number in self.left_out:
            return None
        pull = self.pulls.get(number)
        return Fix(self.landings[number].commit if pull else commit, pull, deduction)

    def _unless_redone(self, fix: Fix, issue: Summary) -> Fix:
        """A fix that was reverted is often made anew, without the issue being reopened in between."""
        if not fix.commit or not self.reverts.standing(fix.commit.sha, lambda sha: True):
            return fix
        for pull in self._relations.to(issue, "closes"):
            commit = self.commit_behind(pull) if pull.repo == self.repo.name else None
            is_later = commit and commit.committed > fix.commit.committed
            if is_later and not self.revert_of(pull) and not self._relations.of(pull, "backport_of"):
                return Fix(
                    commit, pull, f"its first fix was reverted, and #{pull.number} says that it fixes it"
                )
        return fix

    def _fix_named_in_comment(self, issue: Summary) -> Fix | None:
        """Of several, the last to land completes the fix. With one that is unknown, none can be named."""
        fixes: list[Fix] = []
        for claim in issue.comment_claims:
            evidence = claim.evidence[0].lower() + claim.evidence[1:]
            named = self._catalogue.find(claim.repo or "", claim.number) if claim.number else None
            if named and named.type == "pull" and named.repo == self.repo.name:
                fix: Fix | None = Fix(self.commit_behind(named), named, evidence)
            else:
                commit = self.graph.find(claim.sha)
                fix = self._fix_by_commit(commit, evidence) if commit else None
            if not fix or not fix.commit or not self.branch_with(fix.commit):
                return None
            fixes.append(fix)
        return max(fixes, key=lambda fix: fix.commit.committed if fix.commit else 0, default=None)

    def released_in(self, item: Summary) -> list[Release] | None:
        """None where the clone cannot tell."""
        if not self.has_releases:
            return None
        pull = item if item.type == "pull" else self.fix_of(item)
        commit = self.commit_behind(item)
        if not commit:
            return None if pull and pull.state in ("merged", "unknown") else []
        change = pull.number if pull else commit.sha
        if self.is_outside_packages(change):
            return []
        if commit.sha in self.perhaps_squashed:
            return None
        releases = self.releases_of_pull(pull.number) if pull else self.releases_of_commit(commit)
        if not releases and self.untold_packages(change):
            return None
        is_in_doubt = not releases and self.may_lack_releases_on(self.branch_with(commit, item.base))
        return None if is_in_doubt else releases

    def may_lack_releases_on(self, branch: str | None) -> bool:
        return self.may_lack_releases or branch in self.doubted_branches

    def is_of_line(self, release: Release, branch: str) -> bool:
        """Whether it counts as having released the branch's work: a newer line's release does not."""
        if branch not in self.release_branches or self.releases.is_on(branch, release.commit):
            return True
        line = line_of(branch)
        package = self.packages.get(release.version.series)
        if package and line not in package.lines:
            return True  # the branch is another package's
        return release.version.numbers[: len(line)] <= line

    def _is_on_a_release_line(self, commit: Commit) -> bool:
        is_released = self.releases.first(commit.sha) is not None
        return is_released or any(self.releases.is_on(name, commit.sha) for name in self.release_branches)


def _default_branch(repo: Repo, history: History) -> str:
    guesses = (repo.default_branch, history.default_branch, "main", "master", *history.branches)
    return next(name for name in guesses if name in history.branches)
