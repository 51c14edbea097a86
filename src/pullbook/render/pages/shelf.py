"""What the home page of a few items shows: each one with its life, by milestone and by label."""

from collections import defaultdict

from pullbook.analyse.summary import Summary
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Chip, ItemLine, Mention

_MOST_ITEMS = 20


class Stage(Record):
    tint: str
    name: str
    when: str


class Story(Record):
    line: ItemLine
    stages: list[Stage]


class MilestoneShelf(Record):
    title: str
    path: str | None
    stories: list[Story]


class LabelShelf(Record):
    chip: Chip
    path: str
    members: list[Mention]


class Shelves(Record):
    milestones: list[MilestoneShelf]
    labels: list[LabelShelf]


def shelves(context: Context) -> Shelves | None:
    items = context.catalogue.newest_first
    if not 0 < len(items) <= _MOST_ITEMS:
        return None
    return Shelves(_by_milestone(context, items), _by_label(context, items))


def _by_milestone(context: Context, items: list[Summary]) -> list[MilestoneShelf]:
    by_path: dict[str, MilestoneShelf] = {}
    loose = MilestoneShelf(
        "No milestone" if all(item.knows_milestone for item in items) else "Others", None, []
    )
    for item in items:
        shelf = loose
        if group := context.catalogue.repos[item.repo].milestone(item.milestone):
            path = urls.milestone(item.repo, group.facts)
            shelf = by_path.setdefault(path, MilestoneShelf(group.title, path, []))
        shelf.stories.append(Story(context.line(item), _stages(item)))
    return [*by_path.values(), loose] if loose.stories else list(by_path.values())


def _by_label(context: Context, items: list[Summary]) -> list[LabelShelf]:
    carrying: dict[str, list[tuple[Summary, Chip]]] = defaultdict(list)
    for item in items:
        for chip in context.line(item).labels:
            carrying[chip.name].append((item, chip))
    found = []
    for name, pairs in carrying.items():
        first, chip = pairs[0]
        is_shared = any(item.repo != first.repo for item, _ in pairs)
        path = urls.joined("labels", name) if is_shared else urls.label(first.repo, name)
        found.append(
            LabelShelf(chip, path, [context.mention(item.key, context.only_repo) for item, _ in pairs])
        )
    return sorted(found, key=lambda shelf: (-len(shelf.members), shelf.chip.name.lower()))


def _stages(item: Summary) -> list[Stage]:
    stages = [Stage("opened", "Opened", words.day(item.created_at))] if item.created_at else []
    reviewed_at = item.metrics.reviewed_at
    if reviewed_at and not (item.closed_at and times.before(item.closed_at, reviewed_at)):
        stages.append(Stage("review", "Reviewed", _after(item.created_at, reviewed_at)))
    ending = _after(item.created_at, item.closed_at) if item.closed_at else ""
    return [*stages, Stage(item.shown_state, words.STATES[item.shown_state], ending)]


def _after(start: str | None, end: str) -> str:
    if not start:
        return words.day(end)
    exact = times.is_exact(start) and times.is_exact(end)
    seconds = times.between(start, end)
    return f"after {words.duration(seconds, exact)}" if seconds or exact else "the same day"
