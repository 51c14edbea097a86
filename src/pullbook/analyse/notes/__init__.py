"""Release notes: of a milestone, of what a release or a branch contains, or of a period."""

from collections.abc import Iterator

from pullbook.analyse.branch_names import is_release_branch
from pullbook.analyse.closing import Outcome, outcome_of
from pullbook.analyse.findings import Findings
from pullbook.analyse.groups import MilestoneGroup, Repo
from pullbook.analyse.landed import landed_at
from pullbook.analyse.notes.changes import Change, change_of_absent, change_of_commit, change_of_pull
from pullbook.analyse.notes.composing import compose
from pullbook.analyse.notes.coverage import milestone_shortfalls, period_shortfalls
from pullbook.analyse.notes.records import Notes
from pullbook.analyse.shipping.contents import Contents, contents_of_commits
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.config.note_layout import Layout
from pullbook.model import times
from pullbook.model.history import Commit

__all__ = ["Notes", "notes_of_contents", "notes_of_milestone", "notes_of_period", "notes_of_pulls"]


def notes_of_milestone(group: MilestoneGroup, repo: Repo, findings: Findings, layout: Layout) -> Notes:
    """Its pull requests that landed, and those that closed its issues."""
    candidates = [item for item in group.items if item.type == "pull"]
    candidates += [fix for item in group.items if item.type == "issue" for fix in _fixes_of(item, findings)]
    pulls = _landed(candidates, findings)
    changes = [change_of_pull(pull, repo, findings) for pull in pulls]
    notes = compose(group.title, changes, repo, findings, layout)
    notes.shortfalls = list(milestone_shortfalls(group, pulls, repo, findings))
    return notes


def notes_of_contents(
    title: str, contents: Contents, repo: Repo, findings: Findings, layout: Layout
) -> Notes:
    changes = [change_of_pull(pull, repo, findings) for pull in contents.pulls]
    changes += _beyond_the_dumps(contents, repo, findings)
    for change in changes:
        if earlier := contents.shipped_before.get(change.source.number or 0):
            change.line.shipped_in = earlier.tag
    return compose(title, _as_they_landed(changes, findings.shipped[repo.name]), repo, findings, layout)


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
    changes = [change_of_pull(pull, repo, findings) for pull in pulls]
    if shipped := findings.shipped.get(repo.name):
        commits = _commits_within(since, until, base or shipped.default_branch, shipped)
        contents = contents_of_commits(shipped, commits)
        picked = [pull for pull in contents.pulls if _is_only_picked(pull, contents, shipped)]
        changes += [change_of_pull(pull, repo, findings) for pull in picked if pull not in pulls]
        changes = _as_they_landed(changes + _beyond_the_dumps(contents, repo, findings), shipped)
    notes = compose(title, changes, repo, findings, layout)
    notes.shortfalls = list(period_shortfalls(since, until, repo, findings))
    return notes


def notes_of_pulls(title: str, pulls: list[Summary], repo: Repo, findings: Findings, layout: Layout) -> Notes:
    changes = [change_of_pull(pull, repo, findings) for pull in _landed(pulls, findings)]
    return compose(title, changes, repo, findings, layout)


def _fixes_of(issue: Summary, findings: Findings) -> Iterator[Summary]:
    """The pull requests of its own repository that closed it."""
    catalogue, relations = findings.catalogue, findings.relations
    if issue.state != "closed":
        return
    named = issue.closer.item
    found = [catalogue.find(named.repo, named.number)] if named else []
    if issue.closer.commit:
        found += relations.with_commit(issue.repo, issue.closer.commit)[:1]
    if shipped := findings.shipped.get(issue.repo):
        found.append(shipped.fix_of(issue))
    for claim in relations.incoming.get(issue.key, ()):
        if claim.kind == "closes" and outcome_of(claim, catalogue, relations) is Outcome.CLOSED_IT:
            found.append(catalogue.items[claim.source])
    yield from (pull for pull in found if pull and pull.repo == issue.repo and pull.type == "pull")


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


def _is_only_picked(pull: Summary, contents: Contents, shipped: Shipped) -> bool:
    commits = contents.commits_of[pull.number]
    return bool(commits) and all(shipped.owner.get(commit.sha) != pull.number for commit in commits)


def _beyond_the_dumps(contents: Contents, repo: Repo, findings: Findings) -> list[Change]:
    absent = [change_of_absent(pull, repo, findings) for pull in contents.absent]
    return absent + [change_of_commit(each, repo, findings) for each in contents.direct if not each.is_merge]


def _as_they_landed(changes: list[Change], shipped: Shipped) -> list[Change]:
    position = shipped.graph.position

    def place(change: Change) -> int:
        landing = shipped.landings.get(change.source.number or 0)
        return position.get(landing.commit.sha if landing else change.source.sha or "", len(position))

    return sorted(changes, key=place)
