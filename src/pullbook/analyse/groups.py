"""Items by repository, milestone, label and person."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import structs

from pullbook.analyse.summary import Key, Move, Summary
from pullbook.model import times
from pullbook.model.items import GHOST, Label, Milestone, Repository, by_name

_USUAL_DEFAULT_BRANCHES = ("main", "master", "develop", "trunk")


@dataclass(eq=False)
class MilestoneGroup:
    facts: Milestone
    items: list[Summary] = field(default_factory=list)
    moved_out: list[tuple[Summary, Move]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.facts.title or f"Milestone {self.facts.number}"


@dataclass(eq=False)
class LabelGroup:
    facts: Label
    items: list[Summary] = field(default_factory=list)


@dataclass(eq=False)
class Person:
    login: str
    authored: list[Summary] = field(default_factory=list)
    reviewed: list[Summary] = field(default_factory=list)
    asked: list[Summary] = field(default_factory=list)  # open, and waiting for their review
    assigned: list[Summary] = field(default_factory=list)  # open


class Repo:
    def __init__(self, name: str, items: list[Summary], facts: list[Repository]) -> None:
        self.name = name
        self.items = sorted(items, key=lambda item: -item.number)
        self.pulls = [item for item in self.items if item.type == "pull"]
        self.issues = [item for item in self.items if item.type == "issue"]
        oldest_first = sorted(self.items, key=lambda item: item.stamp)
        facts = sorted(facts, key=lambda each: each.synced_at or "")
        self.host = oldest_first[-1].host
        self.description = next((each.description for each in reversed(facts) if each.description), None)
        self.synced_at = times.newest(*(each.synced_at for each in facts))
        self.as_of = times.newest(self.synced_at, oldest_first[-1].stamp, *(item.active_at for item in items))
        sayings: list[tuple[str, Summary | Repository]] = [(item.stamp, item) for item in oldest_first]
        sayings += [(each.synced_at or "", each) for each in facts]
        newest_first = [each for _, each in sorted(sayings, key=lambda pair: pair[0])][::-1]
        self.private = next((each.private for each in newest_first if each.private is not None), False)
        stated = next((each.default_branch for each in newest_first if each.default_branch), None)
        bases = Counter(item.base for item in self.pulls if item.base in _USUAL_DEFAULT_BRANCHES)
        self.default_branch = stated or next((name for name, _ in bases.most_common(1)), None)
        self.failed = sorted({number for each in facts for number in each.failed})
        self.labels = _label_groups(self.items, oldest_first, facts)
        self._by_number: dict[int | None, MilestoneGroup] = {}
        self._by_title: dict[str | None, MilestoneGroup] = {}
        self.milestones = self._milestone_groups(oldest_first, facts)

    def milestone(self, said: Milestone | Move | None) -> MilestoneGroup | None:
        if said is None:
            return None
        return self._by_number.get(said.number) or self._by_title.get(said.title)

    def is_default_branch(self, base: str | None) -> bool:
        """A repository's default branch can have been renamed since."""
        return base is not None and (base == self.default_branch or base in ("main", "master"))

    def _milestone_groups(self, oldest_first: list[Summary], facts: list[Repository]) -> list[MilestoneGroup]:
        said = [(item.stamp, item.milestone) for item in oldest_first if item.milestone]
        said += [(each.synced_at or "", milestone) for each in facts for milestone in each.milestones]
        # Numbered ones first, so that one known only by its title can join them.
        said.sort(key=lambda pair: (pair[1].number is None, max(pair[0], pair[1].updated_at or "")))
        groups: list[MilestoneGroup] = []
        for _, milestone in said:
            is_numbered = milestone.number is not None
            group = (
                self._by_number.get(milestone.number) if is_numbered else self._by_title.get(milestone.title)
            )
            if not is_numbered and not milestone.title:
                continue
            if not group:
                groups.append(group := MilestoneGroup(milestone))
            elif milestone != group.facts and (is_numbered or group.facts.number is None):
                group.facts = _updated(group.facts, milestone)
            if is_numbered:
                self._by_number[milestone.number] = group
            if milestone.title:
                self._by_title[milestone.title] = group
        self._by_title |= {group.facts.title: group for group in groups if group.facts.title}
        for item in self.items:
            if current := self.milestone(item.milestone):
                current.items.append(item)
            for earlier, move in {self.milestone(move): move for move in item.left}.items():
                if earlier and earlier is not current:
                    earlier.moved_out.append((item, move))
        return sorted(groups, key=lambda g: (g.facts.state == "closed", -(g.facts.number or 0), g.title))


def _updated(old: Milestone, new: Milestone) -> Milestone:
    if new.updated_at and old.updated_at and new.updated_at < old.updated_at:
        old, new = new, old
    # Where the newer dump has the whole record, its lack of a due date is a fact too.
    kept = ("open_count", "closed_count") if new.state else Milestone.__struct_fields__
    return structs.replace(new, **{name: getattr(old, name) for name in kept if getattr(new, name) is None})


def _label_groups(
    items: list[Summary], oldest_first: list[Summary], facts: list[Repository]
) -> dict[str, LabelGroup]:
    looks = {label.name: label for item in oldest_first for label in item.labels or () if label.color}
    looks |= {label.name: label for each in facts for label in each.labels}
    groups: dict[str, LabelGroup] = {}
    for item in items:
        for label in item.labels or ():
            if label.name not in groups:
                groups[label.name] = LabelGroup(looks.get(label.name, label))
            groups[label.name].items.append(item)
    return dict(sorted(groups.items(), key=lambda pair: by_name(pair[0])))


class Catalogue:
    """Everything in the dumps, grouped."""

    def __init__(
        self,
        summaries: list[Summary],
        facts: dict[str, list[Repository]],
        aliases: dict[str, str],
        bots: list[str],
    ) -> None:
        self.items: dict[Key, Summary] = {item.key: item for item in summaries}
        self.bots = frozenset(bots)
        self.aliases = aliases
        by_repo: dict[str, list[Summary]] = defaultdict(list)
        for item in summaries:
            by_repo[item.repo].append(item)
        self.repos = {
            name: Repo(name, by_repo[name], facts.get(name, [])) for name in sorted(by_repo, key=by_name)
        }
        self.as_of = times.newest(*(repo.as_of for repo in self.repos.values()))
        self.newest_first = newest_first(summaries)
        self.people = _people(self.newest_first)

    def repo_name(self, name: str) -> str:
        return self.aliases.get(name.lower(), name)

    def find(self, repo: str, number: int) -> Summary | None:
        return self.items.get((self.repo_name(repo), number))

    def is_person(self, login: str | None) -> bool:
        return bool(login) and login != GHOST and (login or "").lower() not in self.bots


def newest_first(items: Iterable[Summary]) -> list[Summary]:
    return sorted(items, key=lambda item: (item.created_at or "", item.repo, item.number), reverse=True)


def _people(items: list[Summary]) -> dict[str, Person]:
    people: dict[str, Person] = {}
    for item in items:
        roles = [("authored", (item.author,) if item.author else ()), ("reviewed", item.reviewed_by)]
        if not item.is_finished:
            roles += [("asked", item.requested), ("assigned", item.assignees or ())]
        for role, logins in roles:
            for login in logins:
                if login != GHOST and "/" not in login:  # nor a team
                    if (lower := login.lower()) not in people:
                        people[lower] = Person(login)
                    getattr(people[lower], role).append(item)
    return dict(sorted(people.items()))
