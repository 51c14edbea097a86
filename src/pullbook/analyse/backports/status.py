"""Decides, for each release branch, which backports are owed, in progress, done or not owed.

It sets the labels that ask for a backport against the backports that were found. The Backports pages show the
result.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum

from pullbook.analyse.backports.branches import Branch, is_recent, is_within_a_year, judge_branches
from pullbook.analyse.backports.by_branch import Backport, PullOrCommit, backports_by_branch, standing_revert
from pullbook.analyse.backports.labels import ANY_BRANCH, asked_branch, served_branch
from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.phrases import Claim
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.history import Commit
from pullbook.text.versions import line_of


class BackportStatus(Enum):
    """Where an original stands with a branch."""

    OWED = "owed"
    IN_PROGRESS = "in_progress"
    DONE = "done"
    ALREADY_THERE = "already_there"  # the branch was cut after it, or has it from another branch
    LABELLED_DONE = "labelled_done"
    SAID_DONE = "said_done"  # a maintainer's comment names the backport's commit
    NOT_MERGED = "not_merged"
    ORIGINAL_REVERTED = "original_reverted"
    BACKPORT_REVERTED = "backport_reverted"
    GIVEN_UP = "given_up"
    LAPSED = "lapsed"


_DONE = (
    BackportStatus.DONE,
    BackportStatus.ALREADY_THERE,
    BackportStatus.LABELLED_DONE,
    BackportStatus.SAID_DONE,
)


@dataclass
class Original:
    change: PullOrCommit
    backports: list[Backport] = field(default_factory=list)
    label: str | None = None  # that asks for it, or says that it is done
    status: BackportStatus = BackportStatus.DONE
    at: str | None = None  # of its backport, or else of its own merge
    commit: Commit | None = None  # by which the branch has it
    reverted_by: PullOrCommit | None = None
    comment: str | None = None  # the evidence that it is said to be done


@dataclass
class BranchBackports:
    """The lists are newest first."""

    branch: Branch
    owed: list[Original] = field(default_factory=list)
    in_progress: list[Original] = field(default_factory=list)
    done: list[Original] = field(default_factory=list)
    not_owed: list[Original] = field(default_factory=list)
    unmatched: list[Backport] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.owed or self.in_progress or self.done or self.not_owed or self.unmatched)

    def add(self, original: Original) -> None:
        if original.status is BackportStatus.OWED:
            self.owed.append(original)
        elif original.status is BackportStatus.IN_PROGRESS:
            self.in_progress.append(original)
        elif original.status in _DONE:
            self.done.append(original)
        else:
            self.not_owed.append(original)


def status_by_branch(findings: Findings, repo: Repo) -> list[BranchBackports]:
    """Live branches first, each kind from the newest line down. What names no branch has one too."""
    return _StatusFinder(repo, findings).of_each_branch()


def outstanding_by_original(branches: list[BranchBackports]) -> dict[PullOrCommit, dict[str, BackportStatus]]:
    """The live branches that are still waiting for each."""
    waiting: dict[PullOrCommit, dict[str, BackportStatus]] = defaultdict(dict)
    for of_branch in branches:
        if of_branch.branch.is_live:
            for original in (*of_branch.owed, *of_branch.in_progress):
                waiting[original.change][of_branch.branch.name] = original.status
    return dict(waiting)


def count_outstanding(branches: list[BranchBackports]) -> int:
    return len(outstanding_by_original(branches))


class _StatusFinder:
    def __init__(self, repo: Repo, findings: Findings) -> None:
        self._repo = repo
        self._findings = findings
        self._shipped = findings.shipped.get(repo.name)
        self._backports = backports_by_branch(repo, findings)
        known = self._backports.keys() - {ANY_BRANCH}
        self._branches = judge_branches(known, repo, self._shipped)
        self._names = known | {pull.base for pull in repo.pulls if pull.base}
        self._requests = self._find_requests()

    def of_each_branch(self) -> list[BranchBackports]:
        unseen = {*self._requests, *self._backports} - {branch.name for branch in self._branches}
        branches = [*self._branches, *map(self._unseen_branch, unseen)]
        branches.sort(key=lambda branch: (branch.is_live, line_of(branch.name), branch.name), reverse=True)
        return [self._of_branch(branch) for branch in branches]

    def _find_requests(self) -> dict[str, dict[PullOrCommit, str]]:
        """For each branch, the originals that ask for it, each with its label."""
        backported = {
            original
            for backports in self._backports.values()
            for backport in backports
            if backport.state != "closed"
            for original in backport.originals
        }
        requests: dict[str, dict[PullOrCommit, str]] = defaultdict(dict)
        for label, group in self._repo.labels.items():
            branch = asked_branch(label, self._names)
            if branch is None or self._repo.is_default_branch(branch):
                continue
            for item in filter(self._could_be_original, group.items):
                if branch != ANY_BRANCH or not (item.key in backported or self._asks_by_name(item)):
                    requests[branch][item.key] = label
        return requests

    def _asks_by_name(self, pull: Summary) -> bool:
        return any(asked_branch(label, self._names) for label in pull.label_names)

    def _could_be_original(self, item: Summary) -> bool:
        if item.type != "pull" or (item.state == "closed" and not self._has_landed(item)):
            return False
        # Projects also put an asking label on the backport itself.
        is_on_other_branch = item.base and not self._repo.is_default_branch(item.base)
        return not is_on_other_branch and not self._findings.relations.of(item, "backport_of")

    def _has_landed(self, pull: Summary) -> bool:
        return pull.state == "merged" or bool(self._shipped and pull.number in self._shipped.landings)

    def _unseen_branch(self, name: str) -> Branch:
        """Only labels name it, so their age is all that there is to go by."""
        if name == ANY_BRANCH:
            return Branch(name, None, not self._branches or any(each.is_live for each in self._branches))
        asking = [pull for pull in self._repo.pulls if pull.key in self._requests[name]]
        last_asked = times.newest(*(pull.closed_at or pull.created_at for pull in asking))
        is_newest = all(line_of(name) >= line_of(branch.name) for branch in self._branches)
        is_live = is_recent(last_asked, self._repo) or (
            is_newest and is_within_a_year(last_asked, self._repo)
        )
        return Branch(name, None, is_live)

    def _of_branch(self, branch: Branch) -> BranchBackports:
        of_branch = BranchBackports(branch)
        requests = self._requests.get(branch.name, {})
        originals = {change: Original(change, label=label) for change, label in requests.items()}
        for backport in sorted(self._backports.get(branch.name, ()), key=_moment, reverse=True):
            for change in backport.originals:
                originals.setdefault(change, Original(change)).backports.append(backport)
            if not backport.originals and backport.state != "closed":
                of_branch.unmatched.append(backport)
        for original in originals.values():
            self._settle(original, branch)
        for original in sorted(originals.values(), key=_moment, reverse=True):
            of_branch.add(original)
        return of_branch

    def _settle(self, original: Original, branch: Branch) -> None:
        pull = (
            None if isinstance(original.change, str) else self._findings.catalogue.items.get(original.change)
        )
        landed = [backport for backport in original.backports if backport.state == "merged"]
        standing = [backport for backport in landed if backport.stands]
        original.at = times.newest(*(backport.at for backport in standing or original.backports))
        revert = standing_revert(pull, branch.name, self._findings.relations) if pull and landed else None
        if standing and not (revert and (revert.merged_at or "") > (original.at or "")):
            original.commit = standing[-1].commit
        elif any(backport.state not in ("merged", "closed") for backport in original.backports):
            original.status = BackportStatus.IN_PROGRESS
        elif landed:
            original.status = BackportStatus.BACKPORT_REVERTED
            original.reverted_by = revert.key if revert else landed[0].reverted_by
        elif pull and original.label:
            self._settle_request(original, pull, branch)
        else:
            original.status = BackportStatus.GIVEN_UP

    def _settle_request(self, original: Original, pull: Summary, branch: Branch) -> None:
        """For a request that no backport answers."""
        original.at = pull.merged_at or pull.closed_at
        served = [
            label
            for label in pull.label_names
            if served_branch(label, self._names) in (branch.name, ANY_BRANCH)
        ]
        is_stale = branch.name == ANY_BRANCH and not is_within_a_year(original.at, self._repo)
        if commit := self._commit_on(branch.name, pull):
            original.status, original.commit = BackportStatus.ALREADY_THERE, commit
        elif served:
            original.status, original.label = BackportStatus.LABELLED_DONE, served[0]
        elif claim := self._said_done(pull, branch.name):
            original.status, original.comment = BackportStatus.SAID_DONE, claim.evidence
        elif not self._has_landed(pull):
            original.status = BackportStatus.NOT_MERGED
        elif revert := standing_revert(pull, pull.base, self._findings.relations):
            original.status, original.reverted_by = BackportStatus.ORIGINAL_REVERTED, revert.key
        elif not branch.is_live or is_stale:
            original.status = BackportStatus.LAPSED
        else:
            original.status = BackportStatus.OWED

    def _said_done(self, pull: Summary, branch: str) -> Claim | None:
        """A comment that names no branch settles nothing where several were asked for."""
        asked = {asked_branch(label, self._names) for label in pull.label_names} - {None}
        for claim in pull.comment_claims:
            commit = self._shipped.graph.find(claim.sha) if self._shipped else None
            if self._shipped and commit and branch in self._shipped.releases.branches:
                is_there = self._shipped.releases.is_on(branch, commit.sha)
            elif claim.branch and branch != ANY_BRANCH:
                is_there = claim.branch == branch or line_of(claim.branch) == line_of(branch) != ()
            else:
                is_there = asked == {branch}
            if is_there:
                return claim
        return None

    def _commit_on(self, branch: str, pull: Summary) -> Commit | None:
        if not self._shipped:
            return None
        landing = self._shipped.landings.get(pull.number)
        commits = ([landing.commit] if landing else []) + self._shipped.backport_commits(pull.number)
        return next((commit for commit in commits if self._shipped.releases.is_on(branch, commit.sha)), None)


def _moment(entry: Backport | Original) -> tuple[str, str]:
    return entry.at or "", str(entry.change)
