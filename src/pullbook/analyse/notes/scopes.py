"""Gives the notes of a milestone, a release, a branch or a period.

It finds what the user named, or says what is nearest, and gathers the changes that belong to it from the
dumps and the clone. `composing` does the rest.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.backports.by_branch import PullOrCommit
from pullbook.analyse.backports.status import status_by_branch
from pullbook.analyse.catalogue import Catalogue, MilestoneGroup, Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.composing import compose
from pullbook.analyse.notes.facts import ChangeFacts, ChangeFactsFinder
from pullbook.analyse.notes.fixes import fixes_of
from pullbook.analyse.notes.new_contributors import new_contributors
from pullbook.analyse.notes.records import Notes
from pullbook.analyse.notes.shortfalls import (
    branch_shortfalls,
    milestone_shortfalls,
    package_shortfalls,
    period_shortfalls,
)
from pullbook.analyse.shipping.contents import (
    ReleaseContents,
    contents_of_branch,
    contents_of_commits,
    contents_of_release,
)
from pullbook.analyse.shipping.landed import landed_at
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.config.release_notes import Layout
from pullbook.errors import PullbookError
from pullbook.model import times
from pullbook.model.history import Commit
from pullbook.text.versions import is_release_branch, line_of, patch_lines_in, versions_in


def notes_of_milestone(group: MilestoneGroup, repo: Repo, findings: Findings, layout: Layout) -> Notes:
    """Its pull requests that landed, and those that closed its issues."""
    candidates = [item for item in group.items if item.type == "pull"]
    candidates += [fix for item in group.items if item.type == "issue" for fix in fixes_of(item, findings)]
    pulls = _landed(candidates, findings)
    awaited = _awaiting_backport(group, repo, findings)
    notes = notes_of_pulls(
        group.title, [pull for pull in pulls if pull.key not in awaited], repo, findings, layout
    )
    notes.shortfalls = list(milestone_shortfalls(group, pulls, repo, findings))
    return notes


def _awaiting_backport(group: MilestoneGroup, repo: Repo, findings: Findings) -> set[PullOrCommit]:
    """A fix is not in an upcoming patch release until its branch has it."""
    lines = patch_lines_in(group.title)
    if group.facts.state == "closed" or not lines or len(lines) < len(versions_in(group.title)):
        return set()
    branches = [each for each in findings.once(status_by_branch, repo) if line_of(each.branch.name) in lines]
    lacking = [{original.change for original in (*each.owed, *each.in_progress)} for each in branches]
    return set.intersection(*lacking) if lacking else set()


def notes_of_contents(
    title: str, contents: ReleaseContents, repo: Repo, findings: Findings, layout: Layout
) -> Notes:
    shipped = findings.shipped[repo.name]
    before = _candidate_before(title, shipped)

    def as_in_these_notes(change: ChangeFacts) -> ChangeFacts:
        name = change.source.number_or_sha
        if name in contents.outside_packages:
            change = structs.replace(change, is_outside_packages=True)
        if name in contents.shipped_before:
            change = structs.replace(change, shipped_in=contents.shipped_before[name])
        if before:
            commits = contents.commits_of.get(change.source.number or 0) or change.commits
            if commits and all(shipped.releases.has(before, sha) for sha in commits):
                change = structs.replace(change, earlier_candidate=before.tag)
        return change

    changes = changes_in(contents.commits_of, contents.direct, shipped, findings)
    notes = _composed(title, list(map(as_in_these_notes, changes)), repo, findings, layout)
    notes.shortfalls = list(package_shortfalls(contents.series, shipped, findings))
    return notes


def _candidate_before(tag: str, shipped: Shipped) -> Release | None:
    """The pre-release of the same version that this one follows. None unless the tag is a pre-release."""
    release = shipped.releases.by_tag.get(tag)
    if not release or release.is_final:
        return None
    own = release.version
    earlier = [
        each
        for each in shipped.releases.oldest_first
        if (each.version.series, each.version.numbers, each.is_final) == (own.series, own.numbers, False)
        and each.commit != release.commit
        and shipped.releases.has(release, each.commit)
    ]
    return max(earlier, key=lambda each: shipped.graph.position[each.commit], default=None)


def notes_of_period(
    title: str,
    since: str,
    until: str | None,
    base: str | None,
    repo: Repo,
    findings: Findings,
    layout: Layout,
) -> Notes:
    """Both days count. Without `base`, it is the default branch."""

    def is_within(time: str | None) -> bool:
        return since <= (time or "")[:10] <= (until or "9")

    on_branch = [pull for pull in repo.pulls if _is_towards(pull, base, repo)]
    pulls = _landed([pull for pull in on_branch if is_within(landed_at(pull, findings))], findings)
    if shipped := findings.shipped.get(repo.name):
        commits = _commits_within(since, until, base or shipped.default_branch, shipped)
        contents = contents_of_commits(shipped, commits)
        numbers = [pull.number for pull in pulls] + [
            number
            for number, own in contents.commits_of.items()
            if number in shipped.absent or _is_only_picked(number, own, shipped)
        ]
        changes = changes_in(dict.fromkeys(numbers), contents.direct, shipped, findings)
        notes = _composed(title, changes, repo, findings, layout)
    else:
        notes = notes_of_pulls(title, pulls, repo, findings, layout)
    notes.shortfalls = list(period_shortfalls(since, until, repo, findings))
    return notes


def notes_of_pulls(title: str, pulls: list[Summary], repo: Repo, findings: Findings, layout: Layout) -> Notes:
    finder = findings.once(ChangeFactsFinder, repo)
    return _composed(
        title, [finder.of_pull(pull.number) for pull in _landed(pulls, findings)], repo, findings, layout
    )


def _composed(
    title: str, changes: list[ChangeFacts], repo: Repo, findings: Findings, layout: Layout
) -> Notes:
    newcomers = new_contributors(changes, repo, findings)
    return findings.keep(compose, title, repo.host, repo.name, changes, newcomers, layout)


def _landed(pulls: list[Summary], findings: Findings) -> list[Summary]:
    """Each once, oldest first."""
    landed = {pull.number: pull for pull in pulls if landed_at(pull, findings) is not None}
    return sorted(landed.values(), key=lambda pull: (landed_at(pull, findings), pull.number))


def _is_towards(pull: Summary, base: str | None, repo: Repo) -> bool:
    if base and base != repo.default_branch:
        return pull.base == base
    if not pull.base or not repo.default_branch:
        return not is_release_branch(pull.base or "")
    was_renamed = {pull.base, repo.default_branch} == {"main", "master"}
    return pull.base == repo.default_branch or was_renamed


def _commits_within(since: str, until: str | None, branch: str, shipped: Shipped) -> list[Commit]:
    """What the branch gained in those days, newest first. A merge dates all that it brings in."""
    if branch not in shipped.releases.branches:
        return []
    newest = None
    for commit in shipped.graph.first_parents(shipped.releases.branches[branch]):
        day = times.from_seconds(commit.committed)[:10]
        if day < since:
            return shipped.graph.between(commit.sha, newest.sha) if newest else []
        if not newest and day <= (until or day):
            newest = commit
    return shipped.graph.between(None, newest.sha) if newest else []


def _is_only_picked(number: int, commits: list[str], shipped: Shipped) -> bool:
    return bool(commits) and all(shipped.owner.get(sha) != number for sha in commits)


def changes_in(
    numbers: Iterable[int], direct: list[str], shipped: Shipped, findings: Findings
) -> list[ChangeFacts]:
    """The pull requests and direct commits, in the order in which they landed."""
    finder = findings.once(ChangeFactsFinder, shipped.repo)
    commits = (shipped.graph[sha] for sha in direct)
    changes = [
        *map(finder.of_pull, numbers),
        *(finder.of_commit(each) for each in commits if not each.is_merge),
    ]
    return sorted(changes, key=lambda change: shipped.position_of(change.source.number_or_sha))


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


class _MilestoneInRepo(NamedTuple):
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
        contents = contents_of_release(shipped, name, scope.from_tag)
        return notes_of_contents(name + since_words, contents, shipped.repo, findings, layout)
    is_surely_unreleased = not since and not shipped.may_lack_releases_on(name)
    title = f"Unreleased changes on {name}" if is_surely_unreleased else f"Changes on {name}{since_words}"
    notes = notes_of_contents(
        title, contents_of_branch(shipped, name, scope.from_tag), shipped.repo, findings, layout
    )
    notes.shortfalls += branch_shortfalls(name, shipped)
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


def _find_milestone(catalogue: Catalogue, wanted: str) -> _MilestoneInRepo:
    """By its exact title, or else by its title in any case, or else by its number."""
    milestones = [
        _MilestoneInRepo(repo.name, group) for repo in catalogue.repos.values() for group in repo.milestones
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


def _how_to_choose(wanted: str, matches: list[_MilestoneInRepo]) -> str:
    repos = sorted({each.repo for each in matches})
    if len(repos) > 1:
        return f"several repositories have a milestone {wanted}: {', '.join(repos[:10])}. Choose with --repo"
    numbers = ", ".join(str(each.group.facts.number) for each in matches)
    return f"several milestones are called {wanted}. Give its number: {numbers}"
