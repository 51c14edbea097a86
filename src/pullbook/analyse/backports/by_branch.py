"""Lists what went to each release branch, and which originals each backport carried.

It joins the pull requests of the dumps to the commits of the clone, so that a backport seen in both counts
once, and notes which were reverted.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pullbook.analyse.backports.branches import release_branches
from pullbook.analyse.backports.cherry_picks import CherryPick
from pullbook.analyse.backports.labels import ANY_BRANCH
from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Key, Summary
from pullbook.model import times
from pullbook.model.history import Commit
from pullbook.text.versions import line_of

# A pull request, or the hash of a commit that belongs to none.
PullOrCommit = Key | str


@dataclass
class Backport:
    """A pull request or a bare commit towards a release branch."""

    change: PullOrCommit
    state: str  # a pull request's; "merged" for all that landed
    at: str | None
    commit: Commit | None = None  # where it landed
    reverted_by: PullOrCommit | None = None
    originals: dict[PullOrCommit, str] = field(default_factory=dict)  # each with its evidence

    @property
    def stands(self) -> bool:
        return self.state == "merged" and not self.reverted_by


def backports_by_branch(repo: Repo, findings: Findings) -> dict[str, list[Backport]]:
    shipped = findings.shipped.get(repo.name)
    branches = {branch.name for branch in release_branches(repo, shipped)}
    branches |= _other_targets(repo, findings.relations)
    backports: dict[str, dict[PullOrCommit, Backport]] = defaultdict(
        dict, {branch: {} for branch in branches}
    )
    for pull in repo.pulls:
        if pull.base in branches or (not pull.base and findings.relations.of(pull, "backport_of")):
            backports[pull.base or ANY_BRANCH][pull.key] = _backport_of_pull(pull, findings, shipped)
    if shipped:
        for branch, commits in _own_commits(branches, shipped).items():
            _add_commits(backports[branch], commits, shipped)
    return {branch: list(by_change.values()) for branch, by_change in backports.items()}


def standing_revert(pull: Summary, base: str | None, relations: Relations) -> Summary | None:
    """The merged pull request that took it off that branch, unless it was taken back in turn."""
    reverts: list[Summary] = []  # each takes back the one before
    latest = pull
    while later := [
        other
        for other in relations.to(latest, "reverts")
        if other.state == "merged" and other.base == base and other.number > latest.number
    ]:
        latest = max(later, key=lambda other: other.number)
        reverts.append(latest)
    return latest if len(reverts) % 2 else None


def _other_targets(repo: Repo, relations: Relations) -> set[str]:
    """The branches of any name that get backports, unless they are a backport's own."""
    backports = [pull for pull in repo.pulls if relations.of(pull, "backport_of")]
    heads = {pull.head for pull in backports if pull.head != pull.base}
    return {pull.base for pull in backports if pull.base and pull.base not in heads}


def _backport_of_pull(pull: Summary, findings: Findings, shipped: Shipped | None) -> Backport:
    relations = findings.relations
    landing = shipped.landings.get(pull.number) if shipped else None
    revert = standing_revert(pull, pull.base, relations)
    return Backport(
        change=pull.key,
        state="merged" if landing else pull.state,
        at=pull.merged_at or pull.closed_at or pull.created_at,
        commit=landing.commit if landing else None,
        reverted_by=revert.key if revert else None,
        originals=dict(_originals(pull, findings)),
    )


def _originals(pull: Summary, findings: Findings) -> Iterator[tuple[PullOrCommit, str]]:
    """A backport of a backport to a newer branch carries that one's originals."""
    for relation in findings.relations.of(pull, "backport_of"):
        other = findings.catalogue.items.get(relation.target)
        further = findings.relations.of(other, "backport_of") if other else []
        for each in further:
            yield each.target, f"{relation.evidence}, which is a backport of it"
        if not further:
            yield relation.target, relation.evidence


def _own_commits(branches: set[str], shipped: Shipped) -> dict[str, list[Commit]]:
    """Newest first. Where branches are merged forward, a commit belongs to the oldest that has it."""
    is_on = shipped.releases.is_on
    oldest_first = sorted(branches, key=lambda name: (line_of(name), name))
    commits = defaultdict(list)
    for commit in reversed(shipped.graph.oldest_first):
        copy = shipped.copies.get(commit.sha)
        is_on_default = is_on(shipped.default_branch, commit.sha)
        if is_on_default and not (copy and is_on(shipped.default_branch, copy.original.sha)):
            continue
        branch = next((name for name in oldest_first if is_on(name, commit.sha)), None)
        if branch and not (is_on_default and copy and _is_inherited(commit, copy, branch, shipped)):
            commits[branch].append(commit)
    return commits


def _is_inherited(commit: Commit, copy: CherryPick, branch: str, shipped: Shipped) -> bool:
    """Whether a cherry-pick was made for an older branch, since deleted, and merged forward from there."""
    release = shipped.releases.first(commit.sha)
    is_of_older_line = release is not None and release.version.numbers < line_of(branch)
    return is_of_older_line or shipped.releases.is_on(branch, copy.original.sha)


def _add_commits(
    backports: dict[PullOrCommit, Backport], newest_first: list[Commit], shipped: Shipped
) -> None:
    def change_of(commit: Commit) -> PullOrCommit:
        number = shipped.owner.get(commit.sha)
        return (shipped.repo.name, number) if number else commit.sha

    reverts: dict[str, Commit] = {}  # by the hash of what each takes back
    for commit in newest_first:
        if commit.sha not in reverts:
            reverts.update(
                (each.sha, commit) for each in filter(None, map(shipped.graph.find, commit.reverts))
            )
        owner = shipped.owner.get(commit.sha)
        if {owner, shipped.original_of(commit)} & shipped.left_out:
            continue
        copy = shipped.copies.get(commit.sha)
        if commit.is_merge and not owner and not copy:
            continue
        landed = shipped.landings[owner].commit if owner else commit
        change = change_of(commit)
        backport = backports.setdefault(
            change, Backport(change, "merged", times.from_seconds(landed.committed), landed)
        )
        if copy and change_of(copy.original) != change:
            backport.originals.setdefault(change_of(copy.original), copy.evidence)
        revert = reverts.get(commit.sha)
        if (
            revert
            and commit is landed
            and shipped.owner.get(revert.sha) not in {*shipped.left_out, owner or 0}
        ):
            backport.reverted_by = change_of(revert)
