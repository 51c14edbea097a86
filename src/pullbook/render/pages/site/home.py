"""The home page: what is in here, as of when?

Takes the catalogue, and fills templates/home.html with counts, the repositories that most need attention,
milestones and labels. A site of a few items shows each of them instead, with its stages from opening to its
end.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from pullbook.analyse.stats import counts
from pullbook.analyse.stats.figures import Counts, count_states
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.queue import OWED_BY_MAINTAINERS, Pile, piles
from pullbook.model import times
from pullbook.model.items import GITHUB, OpenCounts
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.charts.chart import Chart
from pullbook.render.charts.over_time import activity_chart
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.milestones.indexes import most_pressing
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.rows import (
    Chip,
    GroupLine,
    ItemLine,
    Mention,
    Shortlist,
    largest_first,
    shortlist,
)
from pullbook.render.pages.site import all_repositories
from pullbook.render.pages.site.search import View, standing_views
from pullbook.render.templating import MarkdownText, Page, page_file
from pullbook.text import wording

_MOST_ITEMS_OF_A_SMALL_SITE = 20
_MOST_REPOS = 10
_MOST_LABELS = 24
_MOST_RECENT = 6
_MOST_MILESTONES = 8
_PILES_SHOWN = (*OWED_BY_MAINTAINERS, Pile.TRIAGE, Pile.UNKNOWN)


class Stage(Record):
    tint: str
    name: str
    when: str


class StagedItem(Record):
    line: ItemLine
    stages: list[Stage]


class ItemsOfMilestone(Record):
    title: str
    path: str | None
    members: list[StagedItem]


class ItemsOfLabel(Record):
    chip: Chip
    path: str
    members: list[Mention]


class AllItems(Record):
    """What the home page of a small site shows in place of counts and lists."""

    milestones: list[ItemsOfMilestone]
    labels: list[ItemsOfLabel]


def _all_items(context: Context) -> AllItems | None:
    items = context.catalogue.newest_first
    if not 0 < len(items) <= _MOST_ITEMS_OF_A_SMALL_SITE:
        return None
    return AllItems(_by_milestone(context, items), _by_label(context, items))


def _by_milestone(context: Context, items: list[Summary]) -> list[ItemsOfMilestone]:
    by_path: dict[str, ItemsOfMilestone] = {}
    loose = ItemsOfMilestone(
        "No milestone" if all(item.knows_milestone for item in items) else "Others", None, []
    )
    for item in items:
        section = loose
        if group := context.catalogue.repos[item.repo].milestone(item.milestone):
            path = urls.milestone(item.repo, group.facts)
            section = by_path.setdefault(path, ItemsOfMilestone(group.title, path, []))
        section.members.append(StagedItem(context.line(item), _stages(item)))
    return [*by_path.values(), loose] if loose.members else list(by_path.values())


def _by_label(context: Context, items: list[Summary]) -> list[ItemsOfLabel]:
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
            ItemsOfLabel(chip, path, [context.mention(item.key, context.only_repo) for item, _ in pairs])
        )
    return sorted(found, key=lambda section: (-len(section.members), section.chip.name.lower()))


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
    return f"after {wording.duration(seconds, exact)}" if seconds or exact else "the same day"


class RepositoryQueue(Record):
    name: str
    piles: dict[str, int]  # by anchor; those that are not empty
    open_pulls: int
    active_at: str | None


def _by_need_of_attention(context: Context) -> list[RepositoryQueue]:
    """By the pull requests that wait on maintainers, then by the issues that do, then the last active."""
    queues = []
    for repo in context.catalogue.repos.values():
        sorted_out = piles(context.findings.turns_of(repo.items))
        sizes = {pile.name.lower(): len(sorted_out[pile]) for pile in _PILES_SHOWN if pile in sorted_out}
        owed = sum(len(sorted_out.get(pile, ())) for pile in OWED_BY_MAINTAINERS)
        active_at = times.newest(*(item.active_at for item in repo.items))
        queue = RepositoryQueue(repo.name, sizes, sum(pull.is_open for pull in repo.pulls), active_at)
        queues.append(((owed, sum(sizes.values()), active_at or ""), queue))
    return [queue for _, queue in sorted(queues, key=itemgetter(0), reverse=True)]


class HomePage(Page):
    template = "home.html"
    introduction: MarkdownText | None
    as_of: str | None
    on_github: OpenCounts | None
    linked_count: int
    all_items: AllItems | None  # only if they are few
    pulls: Counts
    issues: Counts
    activity: Chart | None
    repos: Shortlist[RepositoryQueue]
    piles: dict[str, str]  # the titles of those that any of these has, by anchor
    milestones: Shortlist[GroupLine]
    labels: Shortlist[GroupLine]
    recent: list[ItemLine]
    views: list[View]


def home_page(context: Context) -> Iterator[SiteFile]:
    catalogue = context.catalogue
    repos = all_repositories.largest_repos(catalogue)
    pulls = [item for item in catalogue.newest_first if item.type == "pull"]
    issues = [item for item in catalogue.newest_first if item.type == "issue"]
    activity = counts.activity([pull for repo in repos for pull in repo.without_remnant(repo.pulls)])
    queues = shortlist(_by_need_of_attention(context), _MOST_REPOS, urls.REPOSITORIES)
    filled = {anchor for queue in queues.shown for anchor in queue.piles}
    page = HomePage(
        repo=context.nav(context.only_repo) if context.only_repo else None,
        introduction=_introduction(context, repos[0].name),
        as_of=catalogue.as_of,
        on_github=context.only_repo.open_on_github if context.only_repo else None,
        linked_count=len(context.linked(context.only_repo).items) if context.only_repo else 0,
        all_items=_all_items(context),
        pulls=count_states(pulls),
        issues=count_states(issues),
        activity=activity_chart(activity)
        if activity and not context.only_repo
        else None,  # the overview has it
        repos=queues,
        piles={pile.name.lower(): pile.value for pile in _PILES_SHOWN if pile.name.lower() in filled},
        milestones=_milestones(context),
        labels=_labels(context),
        recent=context.lines((pulls or issues)[:_MOST_RECENT]),
        views=standing_views(context.settings),
    )
    yield page_file(urls.HOME, page)


def _introduction(context: Context, repo: str) -> MarkdownText | None:
    settings = context.settings
    if not settings.introduction:
        return None
    return MarkdownText(settings.introduction, GITHUB, repo, settings.base_url or f"https://{GITHUB}/{repo}/")


def _milestones(context: Context) -> Shortlist[GroupLine]:
    lines = all_repositories.joined_milestones(context)
    if repo := context.only_repo:
        shown = most_pressing(lines)[:_MOST_MILESTONES]
        return Shortlist(shown, len(repo.milestones), urls.index(repo.name, "milestones"))
    lines.sort(key=lambda line: (bool(line.ending), -line.counts.unfinished, -line.counts.total))
    return shortlist(lines, _MOST_MILESTONES, urls.ALL_MILESTONES)


def _labels(context: Context) -> Shortlist[GroupLine]:
    index = urls.index(context.only_repo.name, "labels") if context.only_repo else urls.ALL_LABELS
    return shortlist(largest_first(all_repositories.joined_labels(context)), _MOST_LABELS, index)
