"""Joins one repository's items to its clone: where did this land, what closed it, and which release has it?

`Shipped` adds these answers to those about commits in `released`. Pages, notes and exports ask it, and not
its parts.
"""

from functools import cached_property
from typing import NamedTuple

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.closing import ClosingResult, closing_result
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.shipping.dumped_pulls import dumped_pulls
from pullbook.analyse.shipping.released import CloneReader, ReleasedHistory
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.summary import Summary
from pullbook.config.settings import Settings
from pullbook.model.history import Commit, History


class Fix(NamedTuple):
    """What closed an issue."""

    commit: Commit | None  # None if the clone lacks it
    pull: Summary | None  # None for a direct commit
    deduction: str | None = None  # the evidence, where GitHub does not tie the two


class Shipped(ReleasedHistory):
    def __init__(
        self,
        repo: Repo,
        history: History,
        catalogue: Catalogue,
        relations: Relations,
        left_out: list[Summary],
        settings: Settings,
        read: CloneReader,
    ) -> None:
        """`left_out` are the items that the settings exclude."""
        dumped = dumped_pulls(repo, left_out, history.commits, catalogue, relations)
        super().__init__(repo.name, _default_branch(repo, history), history, dumped, settings, read)
        self.repo = repo
        self.pulls = {pull.number: pull for pull in repo.pulls}
        self.may_lack_releases = False  # if so, nothing may be called unreleased
        self.doubted_branches: set[str] = set()  # likewise, but only for what is on these
        self._catalogue = catalogue
        self._relations = relations
        self._fixes: dict[int, Fix | None] = {}

    @cached_property
    def merged_since(self) -> list[Summary]:
        """The pull requests that the clone is too old to have."""
        later = [pull for pull in self.repo.pulls if (pull.merged_at or "") > self.ends_at]
        return [pull for pull in later if pull.number not in self.landings]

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
        """Found once, as its page, the notes and the search all ask."""
        if issue.number not in self._fixes:
            self._fixes[issue.number] = self._find_fix(issue)
        return self._fixes[issue.number]

    def _find_fix(self, issue: Summary) -> Fix | None:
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


def _default_branch(repo: Repo, history: History) -> str:
    guesses = (repo.default_branch, history.default_branch, "main", "master", *history.branches)
    return next(name for name in guesses if name in history.branches)
