"""Says what some notes may be missing, and which command would give the whole.

Notes look complete even if few pull requests were given the milestone, or the dumps end early. So they are
compared with the release, or with all that was merged in their time.
"""

import shlex
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

from pullbook.analyse.backports.branches import release_branch_names
from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.records import Shortfall
from pullbook.analyse.shipping.contents import contents_of_release
from pullbook.analyse.shipping.landed import landed_at, landing_times
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.text.direction import isolated
from pullbook.text.versions import Version, line_of, version_of_title

# The share of a period's numbers that whole dumps hold. Issues take numbers too.
_DENSE = 0.8
_DENSE_WITHOUT_ISSUES = 0.25


def milestone_shortfalls(
    group: MilestoneGroup, pulls: list[Summary], repo: Repo, findings: Findings
) -> Iterator[Shortfall]:
    shipped = findings.shipped.get(repo.name)
    if shipped and (releases := shipped.releases.named_by(group.title)):
        for release in releases:
            yield from _beside_release(release, pulls, shipped, findings)
        return
    yield from _beside_period(group, pulls, repo, findings)
    finished = sum(item.is_finished for item in group.items)
    if (counted := group.facts.closed_count or 0) > finished:
        text = f"GitHub counted {counted:,} closed items in this milestone, and the dumps show {finished:,}."
        yield Shortfall(text, f"pullbook fetch {repo.name}")


def period_shortfalls(since: str, until: str | None, repo: Repo, findings: Findings) -> Iterator[Shortfall]:
    fetch = f"pullbook fetch {repo.name}"
    shipped = findings.shipped.get(repo.name)
    known_to = times.newest(repo.as_of, shipped.ends_at if shipped else None)
    if known_to and known_to[:10] < (until or since):
        yield Shortfall(f"The dumps end on {known_to[:10]}, before the period does.", fetch)
    if shipped:
        return
    oldest = repo.items[-1] if repo.items else None
    if oldest and oldest.number > 1 and since < (oldest.created_at or "")[:10]:
        began = (oldest.created_at or "")[:10]
        yield Shortfall(f"The dumps begin on {began}, with #{oldest.number}, after the period does.", fetch)
    opened = [item.number for item in repo.items if since <= (item.created_at or "")[:10] <= (until or "9")]
    if opened:
        span = max(opened) - min(opened) + 1
        held = sum(min(opened) <= item.number <= max(opened) for item in repo.items)
        if held < span * (_DENSE if repo.issues else _DENSE_WITHOUT_ISSUES):
            yield Shortfall(
                f"The dumps hold {held:,} of the {span:,} numbers given out in the period.", fetch
            )


def branch_shortfalls(branch: str, shipped: Shipped) -> Iterator[Shortfall]:
    later = [pull for pull in shipped.merged_since if pull.base == branch]
    if later:
        text = (
            f"The clone is behind the dumps: it lacks {len(later):,} of the merges into {isolated(branch)}."
        )
        yield Shortfall(text, "git fetch")


def package_shortfalls(series: str | None, shipped: Shipped, findings: Findings) -> Iterator[Shortfall]:
    package = shipped.packages.get(series) if series is not None else None
    if package and package.folders is None:
        text = (
            f"pullbook cannot tell the folders of {isolated(package.name)}, so these notes may list other "
            "packages' changes. Give them under [packages] in pullbook.toml."
        )
        yield Shortfall(text, _command(shipped.repo, findings, "--git", "CLONE", "--release", "TAG"))


def _beside_release(
    release: Release, pulls: list[Summary], shipped: Shipped, findings: Findings
) -> Iterator[Shortfall]:
    contents = findings.keep(contents_of_release, shipped, release.tag)
    whole = set(contents.commits_of)
    listed = whole & _with_originals(pulls, findings)
    direct = sum(not shipped.graph[sha].is_merge for sha in contents.direct)
    tag = isolated(release.tag)
    commits = f"{direct:,} commit{'' if direct == 1 else 's'} with no known pull request"
    if listed != whole:
        text = f"These notes list {len(listed):,} of the {len(whole):,} pull requests in {tag}"
        text += f", which also has {commits}" if direct else ""
    elif direct:
        text = f"{tag} also has {commits}, which these notes lack"
    else:
        return
    yield Shortfall(f"{text}.", _command(shipped.repo, findings, "--git", "CLONE", "--release", release.tag))


def _beside_period(
    group: MilestoneGroup, pulls: list[Summary], repo: Repo, findings: Findings
) -> Iterator[Shortfall]:
    """Counts what its branch gained since the version before. "Backlog" and the like never ship."""
    if not pulls or not any(map(str.isdigit, group.title)):
        return
    version = version_of_title(group.title)
    patched = _branch_of(version, repo) if version and _is_patch(version) else None
    base = patched or Counter(pull.base for pull in pulls).most_common(1)[0][0]
    own = _merge_times(pulls, base, repo, findings)
    if not own:
        return
    start = (version and _start_of(version, base, own[-1], repo, findings)) or own[0]
    end = own[-1] if group.facts.state == "closed" else None
    listed = [
        pull
        for pull in _on_branch(pulls, base, repo, findings)
        if start <= (landed_at(pull, findings) or "") <= (end or "9")
    ]
    landed = findings.once(landing_times, repo, base)
    if _count_within(landed.without_milestone, start, end) == sum(not pull.milestone for pull in listed):
        return  # each of the others has a milestone of its own
    whole = _count_within(landed.of_all, start, end)
    options = ["--since", start[:10]]
    options += ["--until", end[:10]] if end else []
    options += ["--base", base] if base else []
    period = f"from {start[:10]} to {end[:10]}" if end else f"since {start[:10]}"
    text = (
        f"These notes list {len(listed):,} of about {whole:,} pull requests "
        f"that went into {isolated(base or repo.name)} {period}."
    )
    yield Shortfall(text, _command(repo, findings, *options))


def _count_within(moments: list[str], start: str, end: str | None) -> int:
    """`moments` is sorted. Both ends count."""
    return max(0, bisect_right(moments, end or "9") - bisect_left(moments, start))


def _is_patch(version: Version) -> bool:
    return len(version.significant) > 2


def _branch_of(version: Version, repo: Repo) -> str | None:
    """The release branch of its line, such as `release-1.2` for 1.2.3."""
    names = release_branch_names(repo, None)
    return max((name for name in names if line_of(name) == version.numbers[:2]), default=None)


def _merge_times(items: list[Summary], base: str | None, repo: Repo, findings: Findings) -> list[str]:
    """When they, or their backports, reached the branch; oldest first."""
    return sorted(pull.merged_at for pull in _on_branch(items, base, repo, findings) if pull.merged_at)


def _on_branch(items: list[Summary], base: str | None, repo: Repo, findings: Findings) -> list[Summary]:
    """The pull requests towards the branch among them, their originals and their backports."""
    related = (
        findings.catalogue.items.get((repo.name, number)) for number in _with_originals(items, findings)
    )
    return [pull for pull in related if pull and pull.type == "pull" and pull.base == base]


def _start_of(own: Version, base: str | None, end: str, repo: Repo, findings: Findings) -> str | None:
    """When the version before it was done: when it got its own branch, or else at its last merge."""
    series = repo.milestones_by_version[own.series]
    earlier = bisect_left(series, own.significant, key=lambda each: each[0].significant)
    for position in reversed(range(earlier)):
        version, group = series[position]
        if branch := _branch_of(version, repo):
            on_branch = [pull.merged_at for pull in repo.pulls_by_base[branch] if pull.merged_at]
            is_forked_off = branch != base or not _is_patch(version)
            if is_forked_off and on_branch and min(on_branch) < end:
                return min(on_branch)
        merges = _merge_times(group.items, base, repo, findings)
        if merges and merges[-1] < end:
            return merges[-1]
    return None


def _with_originals(pulls: list[Summary], findings: Findings) -> set[int]:
    """Their numbers, with those of the originals and backports that their lines stand for."""
    numbers = {pull.number for pull in pulls}
    relations = findings.relations
    for pull in pulls:
        for relation in (*relations.of(pull, "backport_of"), *relations.incoming.get(pull.key, ())):
            if relation.kind == "backport_of" and relation.source[0] == relation.target[0]:
                numbers.update((relation.source[1], relation.target[1]))
    return numbers


def _command(repo: Repo, findings: Findings, *options: str) -> str:
    which = ["--repo", repo.name] if len(findings.catalogue.repos) > 1 else []
    return shlex.join(["pullbook", "notes", "DUMPS", *which, *options])
