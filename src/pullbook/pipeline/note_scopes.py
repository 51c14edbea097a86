"""Finds the milestone, release, branch or period that the `notes` command asks for."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.groups import Catalogue, MilestoneGroup
from pullbook.analyse.notes import Notes, notes_of_contents, notes_of_milestone, notes_of_period
from pullbook.analyse.notes.coverage import branch_shortfalls
from pullbook.analyse.shipping.contents import contents_of_branch, contents_of_release
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.config.note_layout import Layout
from pullbook.errors import PullbookError


class OfMilestone(NamedTuple):
    title_or_number: str


class OfRelease(NamedTuple):
    tag_or_branch: str
    from_tag: str | None


class OfPeriod(NamedTuple):
    since: str
    until: str | None
    base: str | None


Scope = OfMilestone | OfRelease | OfPeriod


class _Milestone(NamedTuple):
    repo: str
    group: MilestoneGroup


def notes_for(scope: Scope, findings: Findings, layout: Layout) -> list[Notes]:
    """Only a period can have notes in several repositories."""
    if isinstance(scope, OfPeriod):
        return _of_period(scope, findings, layout)
    if isinstance(scope, OfRelease):
        return [_of_release(scope, findings, layout)]
    found = _find_milestone(findings.catalogue, scope.title_or_number)
    return [notes_of_milestone(found.group, findings.catalogue.repos[found.repo], findings, layout)]


def _of_period(period: OfPeriod, findings: Findings, layout: Layout) -> list[Notes]:
    repos = list(findings.catalogue.repos.values())
    if period.base:
        branches = {repo: {repo.default_branch, *(pull.base for pull in repo.pulls)} for repo in repos}
        for shipped in findings.shipped.values():
            branches[shipped.repo].update(shipped.releases.branches)
        repos = [repo for repo in repos if period.base in branches[repo]]
        if not repos:
            nearest = _nearest(period.base, (name for each in branches.values() for name in each if name))
            raise PullbookError(f"the dumps have no branch {period.base}. {nearest or 'Leave out --base'}")

    title = f"Changes on {period.base}" if period.base else "Changes"
    title += f" from {period.since} to {period.until}" if period.until else f" since {period.since}"
    found = [
        notes_of_period(f"{repo.name}: {title}" if len(repos) > 1 else title, *period, repo, findings, layout)
        for repo in repos
    ]
    return [notes for notes in found if notes.size] or found


def _of_release(scope: OfRelease, findings: Findings, layout: Layout) -> Notes:
    name = scope.tag_or_branch
    shipped = _clone_with(name, findings)
    since = _start(scope.from_tag, shipped) if scope.from_tag else None
    since_words = f" since {since.tag}" if since else ""
    if release := shipped.releases.by_tag.get(name):
        if since and shipped.releases.has(since, release.commit):
            raise PullbookError(f"{since.tag} already has all of {name}. Give --from an earlier release")
        contents = contents_of_release(shipped, release, since)
        return notes_of_contents(name + since_words, contents, shipped.repo, findings, layout)
    is_surely_unreleased = not since and not shipped.may_lack_releases
    title = f"Unreleased changes on {name}" if is_surely_unreleased else f"Changes on {name}{since_words}"
    notes = notes_of_contents(title, contents_of_branch(shipped, name, since), shipped.repo, findings, layout)
    notes.shortfalls = list(branch_shortfalls(name, shipped))
    return notes


def _clone_with(name: str, findings: Findings) -> Shipped:
    """A tag wins over a branch of the same name."""
    clones = list(findings.shipped.values())
    if not clones:
        raise PullbookError("--release needs a usable clone. Give one with --git, or use --since")
    having = [each for each in clones if name in each.releases.by_tag]
    having = having or [each for each in clones if name in each.releases.branches]
    if not having:
        names = [known for each in clones for known in (*each.releases.by_tag, *each.releases.branches)]
        raise PullbookError(f"the clone has no release or branch {name}. {_nearest(name, names)}")
    if len(having) > 1:
        repos = ", ".join(sorted(each.repo.name for each in having)[:10])
        raise PullbookError(f"several repositories have {name}: {repos}. Choose with --repo")
    return having[0]


def _start(tag: str, shipped: Shipped) -> Release:
    if tag not in shipped.releases.by_tag:
        nearest = _nearest(tag, shipped.releases.by_tag)
        raise PullbookError(f"the clone has no release {tag} to start from. {nearest or 'Leave out --from'}")
    return shipped.releases.by_tag[tag]


def _nearest(wanted: str, names: Iterable[str]) -> str | None:
    nearest = get_close_matches(wanted, set(names), n=8, cutoff=0)
    return "The nearest: " + ", ".join(f'"{name}"' for name in nearest) if nearest else None


def _find_milestone(catalogue: Catalogue, wanted: str) -> _Milestone:
    """By its exact title, or else by its title in any case, or else by its number."""
    milestones = [
        _Milestone(repo.name, group) for repo in catalogue.repos.values() for group in repo.milestones
    ]
    matches = (
        [each for each in milestones if each.group.title == wanted]
        or [each for each in milestones if each.group.title.lower() == wanted.lower()]
        or [each for each in milestones if str(each.group.facts.number) == wanted]
    )
    if not matches:
        nearest = _nearest(wanted, [each.group.title for each in milestones])
        raise PullbookError(f"the dumps have no milestone {wanted}. {nearest or 'They have none'}")
    if len(matches) > 1:
        raise PullbookError(_how_to_choose(wanted, matches))
    return matches[0]


def _how_to_choose(wanted: str, matches: list[_Milestone]) -> str:
    repos = sorted({each.repo for each in matches})
    if len(repos) > 1:
        return f"several repositories have a milestone {wanted}: {', '.join(repos[:10])}. Choose with --repo"
    numbers = ", ".join(str(each.group.facts.number) for each in matches)
    return f"several milestones are called {wanted}. Give its number: {numbers}"
