"""What planning any page may draw on, and the small records that many pages share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pullbook.analyse.figures import Counts, count_states
from pullbook.analyse.groups import Catalogue, MilestoneGroup, Repo
from pullbook.analyse.readiness import Triage, Waiting
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import Key, Summary
from pullbook.config.note_layout import Layout
from pullbook.config.settings import Settings
from pullbook.merge.collection import Collection
from pullbook.model import addresses
from pullbook.model.items import Label, Milestone
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.attachments import Attachments
from pullbook.render.templating import Nav


class Row(Record, array_like=True, omit_defaults=False):
    """An item in a list. static/lists.js reads these fields by position."""

    path: str
    repo: str
    number: int
    type: str
    title: str | None
    state: str
    author: str | None
    created: str
    updated: str
    comments: int
    milestone: str | None
    labels: list[tuple[str, str]]  # name, tint


class Mention(Record):
    """An item named on another page. One that is not in the dumps has only its address."""

    path: str
    name: str
    title: str | None = None
    state: str | None = None
    type: str = "pull"


class Wait(Record):
    item: Mention
    author: str | None
    priority: str | None
    why: str
    seconds: int | None
    exact: bool


class Group(Record):
    """A line about a milestone or label."""

    name: str
    path: str
    counts: Counts
    colour: str | None = None
    note: str | None = None
    milestone: Milestone | None = None


@dataclass
class Context:
    settings: Settings
    collection: Collection
    catalogue: Catalogue
    relations: Relations
    attachments: Attachments
    triage: Triage
    layout: Layout
    _rows: dict[Key, Row] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._chips = {
            repo.name: {
                name: (name, words.tint(name, label.facts.color)) for name, label in repo.labels.items()
            }
            for repo in self.catalogue.repos.values()
        }

    def nav(self, repo: Repo) -> Nav:
        return Nav(repo.name, bool(repo.issues))

    def row(self, item: Summary) -> Row:
        if row := self._rows.get(item.key):
            return row
        repo = self.catalogue.repos[item.repo]
        group = repo.milestone(item.milestone)
        labels = [self._chips[repo.name][label.name] for label in item.labels or ()]
        dates = (item.created_at or "")[:10], (item.active_at or "")[:10]
        path = urls.item(item.repo, item.type, item.number)
        heading = path, item.repo, item.number, item.type, item.title, item.shown_state, item.author
        self._rows[item.key] = row = Row(
            *heading, *dates, item.comments, group.title if group else None, labels
        )
        return row

    def mention(self, key: Key, seen_from: Repo | None) -> Mention:
        repo, number = key
        name = f"{'' if seen_from and repo == seen_from.name else repo}#{number}"
        if item := self.catalogue.items.get(key):
            return Mention(self.row(item).path, name, item.title, item.shown_state, item.type)
        return Mention(addresses.item_url(seen_from.host if seen_from else "", repo, None, number), name)

    def waits(self, waiting: Sequence[Waiting], seen_from: Repo | None) -> list[Wait]:
        return [
            Wait(self.mention(w.item.key, seen_from), w.item.author, w.priority, w.why, w.seconds, w.exact)
            for w in waiting
        ]

    def person_path(self, login: str | None) -> str | None:
        person = self.catalogue.people.get((login or "").lower())
        return urls.person(person.login) if person else None


def milestone_line(repo: Repo, group: MilestoneGroup, items: Sequence[Summary] | None = None) -> Group:
    counts = count_states(group.items if items is None else items)
    return Group(group.title, urls.milestone(repo.name, group.facts), counts, milestone=group.facts)


def label_line(repo: Repo, label: Label, items: Sequence[Summary]) -> Group:
    return Group(
        label.name, urls.label(repo.name, label.name), count_states(items), label.color, label.description
    )


def largest(groups: list[Group], most: int) -> list[Group]:
    return sorted(groups, key=lambda group: -group.counts.total)[:most]


def split_by_label(repo: Repo, items: Sequence[Summary], most: int) -> list[Group]:
    common = Counter(name for item in items for name in item.label_names).most_common(most)
    members: dict[str, list[Summary]] = {name: [] for name, _ in common}
    for item in items:
        for name in item.label_names:
            members.get(name, []).append(item)
    return [label_line(repo, repo.labels[name].facts, each) for name, each in members.items()]
