"""Groups the summaries by repository, milestone, label and person.

Dumps of different dates can disagree on a milestone's title or the default branch. That is settled here,
once, so that every page and command sees the same groups.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.stats.completeness import dense_since
from pullbook.analyse.summary import Key, MilestoneRemoval, Summary
from pullbook.model import times
from pullbook.model.items import GHOST, Label, Milestone, OpenCounts, PublishedRelease, Repository, by_name
from pullbook.text.versions import Version, version_of_title

_FRESH = 7 * times.DAY
_USUAL_DEFAULT_BRANCHES = ("main", "master", "develop", "trunk")


class MovedOut(NamedTuple):
    item: Summary
    move: MilestoneRemoval


@dataclass(eq=False)
class MilestoneGroup:
    facts: Milestone
    items: list[Summary] = field(default_factory=list)
    moved_out: list[MovedOut] = field(default_factory=list)

    @property
    def title(self) -> str:
        return title_of(self.facts)


def title_of(milestone: Milestone) -> str:
    return milestone.title or f"Milestone {milestone.number}"


@dataclass(eq=False)
class LabelGroup:
    facts: Label
    items: list[Summary] = field(default_factory=list)


@dataclass(eq=False)
class Person:
    login: str
    authored: list[Summary] = field(default_factory=list)
    reviewed: list[Summary] = field(default_factory=list)


class Repo:
    """One repository's items. Where dumps disagree about the repository, the newest is believed."""

    def __init__(
        self, name: str, items: list[Summary], facts: list[Repository], backed_up_at: str | None
    ) -> None:
        self.name = name
        self.items = sorted(items, key=lambda item: -item.number)
        self.pulls = [item for item in self.items if item.type == "pull"]
        self.issues = [item for item in self.items if item.type == "issue"]

        oldest_first = sorted(self.items, key=_dumped_at)
        facts = sorted(facts, key=_dumped_at)
        self.host = oldest_first[-1].host if items else facts[-1].host
        self.description = next((each.description for each in reversed(facts) if each.description), None)
        self.synced_at = times.newest(*(each.synced_at for each in facts))
        last_dumped_at = oldest_first[-1].stamp if items else None
        self.as_of = times.newest(
            self.synced_at, backed_up_at, last_dumped_at, *(item.active_at for item in items)
        )
        self.dense_since = dense_since(self.items)
        self.published = _published_by_tag(facts)
        self.failed = sorted({number for each in facts for number in each.failed})

        witnesses: list[Summary | Repository] = [*oldest_first, *facts]
        witnesses.sort(key=_dumped_at)
        self.private = next((each.private for each in reversed(witnesses) if each.private is not None), False)
        stated = next((each.default_branch for each in reversed(witnesses) if each.default_branch), None)
        self.default_branch = stated or _likely_default_branch(self.pulls)
        # `main` and `master` always count, because the default branch may since have been renamed.
        self.default_branches = (self.default_branch or "main", "main", "master")

        self._oldest_first, self._facts = oldest_first, facts
        self._milestones = _MilestoneIndex(_milestones_seen(oldest_first, facts))
        for item in self.items:
            self._milestones.place(item)
        self.milestones = sorted(self._milestones.groups, key=_open_then_newest)

    @cached_property
    def labels(self) -> dict[str, LabelGroup]:
        return _label_groups(self.items, self._oldest_first, self._facts)

    @cached_property
    def without_milestone(self) -> list[Summary]:
        return [item for item in self.items if item.knows_milestone and not self.milestone(item.milestone)]

    @property
    def open_on_github(self) -> OpenCounts | None:
        """GitHub's own counts, where they are recent and show that the dumps lack some of the open items."""
        witnesses = [item for item in self.items if item.open_in_repository]
        newest = max(witnesses, key=lambda item: item.stamp, default=None)
        counts = newest.open_in_repository if newest else None
        if (
            not newest
            or not counts
            or times.between(newest.stamp or "1970-01-01", self.as_of or "1970-01-01") > _FRESH
        ):
            return None
        held_pulls = sum(not pull.is_finished for pull in self.pulls)
        held_issues = sum(not issue.is_finished for issue in self.issues)
        return counts if (counts.pulls or 0) > held_pulls or (counts.issues or 0) > held_issues else None

    @cached_property
    def pulls_by_base(self) -> dict[str | None, list[Summary]]:
        by_base = defaultdict(list)
        for pull in self.pulls:
            by_base[pull.base].append(pull)
        return dict(by_base)

    @cached_property
    def milestones_by_version(self) -> dict[str, list[tuple[Version, MilestoneGroup]]]:
        """Those whose title is a version, by its series, the lowest first."""
        groups = {version: group for group in self.milestones if (version := version_of_title(group.title))}
        by_series = defaultdict(list)
        for version in sorted(groups):
            by_series[version.series].append((version, groups[version]))
        return dict(by_series)

    @cached_property
    def heads(self) -> set[str]:
        """The branches that its pull requests come from."""
        return {pull.head for pull in self.pulls if pull.head}

    def without_remnant(self, items: Sequence[Summary]) -> Sequence[Summary]:
        """Those opened since the dumps are dense. The older ones are a biased sample."""
        since = self.dense_since
        return [item for item in items if (item.created_at or "") >= since] if since else items

    def milestone(self, said: Milestone | MilestoneRemoval | None) -> MilestoneGroup | None:
        return self._milestones.find(said)

    def is_default_branch(self, base: str | None) -> bool:
        return base in self.default_branches


def _dumped_at(witness: Summary | Repository) -> str:
    if isinstance(witness, Summary):
        return witness.stamp
    return witness.synced_at or ""


def _published_by_tag(facts: list[Repository]) -> dict[str, PublishedRelease]:
    """The newest version of each release, without those that a later, whole list shows to be deleted."""
    whole = next((each for each in reversed(facts) if each.has_all_releases), Repository())
    listed = {release.tag for release in whole.releases}
    versions = [
        (release.updated_at or each.synced_at or release.published_at or "", release.body, release)
        for each in facts
        for release in each.releases
        if release.tag in listed or (release.published_at or "") >= (whole.synced_at or "")
    ]
    return {release.tag: release for *_, release in sorted(versions, key=lambda version: version[:2])}


def _likely_default_branch(pulls: list[Summary]) -> str | None:
    bases = Counter(pull.base for pull in pulls if pull.base in _USUAL_DEFAULT_BRANCHES)
    return max(bases, key=lambda base: bases[base], default=None)


class _MilestoneSeen(NamedTuple):
    milestone: Milestone
    dumped_at: str


def _milestones_seen(items: list[Summary], facts: list[Repository]) -> list[Milestone]:
    """Each dump's version of each milestone, oldest first, but those without a number last."""
    seen = [_MilestoneSeen(item.milestone, _dumped_at(item)) for item in items if item.milestone]
    seen += [_MilestoneSeen(milestone, _dumped_at(each)) for each in facts for milestone in each.milestones]
    seen.sort(key=lambda each: max(each.dumped_at, each.milestone.updated_at or ""))
    numbered = [each.milestone for each in seen if each.milestone.number is not None]
    only_titled = [each.milestone for each in seen if each.milestone.number is None and each.milestone.title]
    return numbered + only_titled


class _MilestoneIndex:
    """One group for each milestone, found by its number or by any title that it has had."""

    def __init__(self, versions: list[Milestone]) -> None:
        self.groups: list[MilestoneGroup] = []
        self._by_number: dict[int | None, MilestoneGroup] = {}
        self._by_title: dict[str | None, MilestoneGroup] = {}
        for milestone in versions:
            self._learn(milestone)
        # A title belongs to the milestone that has it now, rather than one that had it once.
        self._by_title.update({group.facts.title: group for group in self.groups if group.facts.title})

    def find(self, said: Milestone | MilestoneRemoval | None) -> MilestoneGroup | None:
        if said is None:
            return None
        return self._by_number.get(said.number) or self._by_title.get(said.title)

    def place(self, item: Summary) -> None:
        """Adds the item to its milestone, and to those that it was moved out of."""
        current = self.find(item.milestone)
        if current:
            current.items.append(item)
        if not item.left:
            return
        last_moves = {self.find(move): move for move in item.left}
        for earlier, move in last_moves.items():
            if earlier and earlier is not current:
                earlier.moved_out.append(MovedOut(item, move))

    def _learn(self, milestone: Milestone) -> None:
        is_numbered = milestone.number is not None
        group = self._by_number.get(milestone.number) if is_numbered else self._by_title.get(milestone.title)
        if not group:
            group = MilestoneGroup(milestone)
            self.groups.append(group)
        elif milestone != group.facts and (is_numbered or group.facts.number is None):
            group.facts = _updated(group.facts, milestone)
        if is_numbered:
            self._by_number[milestone.number] = group
        if milestone.title:
            self._by_title[milestone.title] = group


def _updated(old: Milestone, new: Milestone) -> Milestone:
    """The newer version of a milestone, with its gaps filled from the older."""
    if new.updated_at and old.updated_at and new.updated_at < old.updated_at:
        old, new = new, old
    # Where the newer dump has the whole record, its lack of a due date is a fact too.
    is_whole = bool(new.state)
    fillable = ("open_count", "closed_count") if is_whole else Milestone.__struct_fields__
    filled = {name: getattr(old, name) for name in fillable if getattr(new, name) is None}
    return structs.replace(new, **filled)


def _open_then_newest(group: MilestoneGroup) -> tuple[bool, int, str]:
    return group.facts.state == "closed", -(group.facts.number or 0), group.title


def _label_groups(
    items: list[Summary], oldest_first: list[Summary], facts: list[Repository]
) -> dict[str, LabelGroup]:
    on_items = {label.name: label for item in oldest_first for label in item.labels or () if label.color}
    defined = {label.name: label for each in facts for label in each.labels}
    groups: dict[str, LabelGroup] = {}
    for item in items:
        for label in item.labels or ():
            if label.name not in groups:
                groups[label.name] = LabelGroup(defined.get(label.name) or on_items.get(label.name) or label)
            groups[label.name].items.append(item)
    return {name: groups[name] for name in sorted(groups, key=by_name)}


class Catalogue:
    """Everything in the dumps, grouped."""

    def __init__(
        self,
        summaries: list[Summary],
        facts: dict[str, list[Repository]],
        aliases: dict[str, str],
        bots: list[str],
        backed_up_at: dict[str, str],
    ) -> None:
        self.items: dict[Key, Summary] = {item.key: item for item in summaries}
        self.bots = frozenset(bots)
        self.aliases = aliases
        by_repo: dict[str, list[Summary]] = defaultdict(list)
        for item in summaries:
            by_repo[item.repo].append(item)
        names = sorted(by_repo.keys() | facts.keys(), key=by_name)  # a fetched one may have no items
        self.repos = {
            name: Repo(name, by_repo[name], facts.get(name, []), backed_up_at.get(name)) for name in names
        }
        self.as_of = times.newest(*(repo.as_of for repo in self.repos.values()))

    @cached_property
    def newest_first(self) -> list[Summary]:
        return newest_first(self.items.values())

    @cached_property
    def people(self) -> dict[str, Person]:
        return _people(self.newest_first)

    def repo_name(self, name: str) -> str:
        return self.aliases.get(name.lower(), name)

    def find(self, repo: str, number: int) -> Summary | None:
        return self.items.get((self.repo_name(repo), number))

    def is_person(self, login: str | None) -> bool:
        if not login or login == GHOST:
            return False
        return login.lower() not in self.bots


def newest_first(items: Iterable[Summary]) -> list[Summary]:
    return sorted(items, key=lambda item: (item.created_at or "", item.repo, item.number), reverse=True)


def _people(items: list[Summary]) -> dict[str, Person]:
    """Everyone with a part in the items, by their login in lower case."""
    people: dict[str, Person] = {}

    @cache
    def person_of(login: str) -> Person:
        return people.setdefault(login.lower(), Person(login))

    def named(logins: Iterable[str]) -> list[Person]:
        # A slash marks a team.
        return [person_of(login) for login in logins if login != GHOST and "/" not in login]

    for item in items:
        for person in named([item.author or GHOST]):
            person.authored.append(item)
        for person in named(item.reviewed_by):
            person.reviewed.append(item)
        if not item.is_finished:
            # Their move may be awaited, so they get a page too.
            named(
                [*item.requested, *(item.assignees or ()), *(item.commenters if item.type == "pull" else ())]
            )
    return dict(sorted(people.items()))
