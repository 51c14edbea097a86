"""Tells whether and when a pull request's work reached its branch, with or without a clone.

Projects that land by hand or by bot have pull requests that GitHub calls closed. Notes and digests ask here,
and so count those too.
"""

from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.summary import Summary
from pullbook.text.titles import MERGED_BY_BORS


def landed_at(pull: Summary, findings: Findings) -> str | None:
    """When it landed: None if it did not, and empty if the dumps do not say when."""
    if pull.state == "merged":
        return pull.merged_at or pull.closed_at or ""
    shipped = findings.shipped.get(pull.repo)
    if shipped and pull.number in shipped.landings:
        return pull.closed_at or ""
    clone_knows = shipped and (pull.closed_at or "") <= shipped.ends_at
    if (not clone_knows or MERGED_BY_BORS.match(pull.title or "")) and landing_without_clone(pull, findings):
        return pull.closed_at or ""
    return None


class LandingTimes(NamedTuple):
    """When pull requests landed on one branch, oldest first."""

    of_all: list[str]
    without_milestone: list[str]


def landing_times(findings: Findings, repo: Repo, base: str | None) -> LandingTimes:
    dated = [(at, pull) for pull in repo.pulls_by_base.get(base, []) if (at := landed_at(pull, findings))]
    return LandingTimes(sorted(at for at, _ in dated), sorted(at for at, pull in dated if not pull.milestone))


def landing_without_clone(pull: Summary, findings: Findings) -> str | None:
    """The evidence, in words, that a closed pull request landed."""
    if pull.type != "pull" or pull.state != "closed":
        return None
    if MERGED_BY_BORS.match(pull.title or ""):
        return "Its title says “Merged by Bors”"
    if pull.closer.commit and _is_on_base(pull, findings) and not _is_superseded(pull, findings):
        return f"Commit {pull.closer.commit[:7]} on its base branch closed it"
    return None


def _is_on_base(pull: Summary, findings: Findings) -> bool:
    """A commit closes what it names only when it reaches a default branch, of any repository."""
    catalogue = findings.catalogue
    is_ours = catalogue.repo_name(pull.closer.repo or pull.repo).lower() == pull.repo.lower()
    return is_ours and (not pull.base or catalogue.repos[pull.repo].is_default_branch(pull.base))


def _is_superseded(pull: Summary, findings: Findings) -> bool:
    """Whether the commit that closed it is another pull request's."""
    named = pull.closer.item
    if named and findings.catalogue.find(named.repo, named.number) is not pull:
        return True
    if any(
        owner is not pull for owner in findings.relations.with_commit(pull.repo, pull.closer.commit or "")
    ):
        return True
    # A rebase gives the other's commits new hashes, but its words remain.
    claims = (each for each in findings.relations.incoming.get(pull.key, ()) if each.kind == "closes")
    return any(findings.catalogue.items[claim.source].state == "merged" for claim in claims)
