"""Compares a clone with the dumps: is it of their repository, and could it lack a release?"""

from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.branch_names import is_release_branch
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.shipping.versions import version_of
from pullbook.analyse.summary import Summary
from pullbook.pipeline.opening_clones import Opened
from pullbook.read.git.clone import Unusable


def check_related(opened: Opened, shipped: Shipped) -> None:
    """Any history can have a "(#12)", so only a hash or a remote shows that it is the right one."""
    merged = [pull for pull in shipped.repo.pulls if pull.merge_commit]
    landings = [shipped.landings[pull.number] for pull in merged if pull.number in shipped.landings]
    if not merged or any(not landing.evidence.is_deduction for landing in landings):
        return
    is_only_old = all(shipped.ends_at <= (pull.merged_at or "") for pull in merged)
    if not (opened.is_known_by_remote and (landings or is_only_old)):
        raise Unusable(
            f"it has none of the merges of {shipped.repo.name}",
            "Give an up-to-date clone of that repository, with all its branches",
        )


class Doubt(NamedTuple):
    cause: str
    remedy: str


def signs_of_missing_releases(opened: Opened, shipped: Shipped) -> Iterator[Doubt]:
    remote = opened.refs.remote if opened.refs.tracks_remote else None
    unplaced = [
        pull for pull in shipped.repo.pulls if pull.state == "merged" and pull.number not in shipped.landings
    ]
    if remote and not remote.fetches_all_branches:
        yield Doubt(
            "it fetches only some branches",
            f"Run `git remote set-branches {remote.name} '*'` and `git fetch --tags {remote.name}` there",
        )
    if remote and not remote.fetches_tags:
        yield Doubt(
            "it does not fetch tags",
            f"Run `git config --unset remote.{remote.name}.tagOpt` and `git fetch {remote.name}` there",
        )
    if not remote and len(opened.history.branches) == 1 and (branch := _absent_branch(unplaced, shipped)):
        yield Doubt(f"it has a single branch, and lacks {branch}", "Clone it again, with all its branches")
    if title := _untagged_milestone(shipped):
        yield Doubt(
            f"the milestone {title} is closed, but no tag has its work",
            "Run `git fetch --tags` there, or build again once it is tagged",
        )


def _absent_branch(unplaced: list[Summary], shipped: Shipped) -> str | None:
    bases = (pull.base for pull in unplaced if pull.base and pull.base not in shipped.releases.branches)
    return next(filter(is_release_branch, bases), None)


def _untagged_milestone(shipped: Shipped) -> str | None:
    """One that is named like a version, while no release has any of its pull requests."""
    tagged = {_trimmed(release.version.numbers) for release in shipped.releases.oldest_first}
    for group in shipped.repo.milestones:
        version = version_of(group.title, []) if group.facts.state == "closed" else None
        if version and _trimmed(version.numbers) not in tagged:
            landed = [item.number for item in group.items if item.number in shipped.landings]
            if landed and not any(map(shipped.releases_of_pull, landed)):
                return group.title
    return None


def _trimmed(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """1.2.0 is 1.2."""
    return _trimmed(numbers[:-1]) if numbers[-1:] == (0,) else numbers
