"""A label's page: what carries it, in which milestones, and how does it compare with the rest?

Takes a repository, and gives a page of templates/label.html for each of its labels.
"""

from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.stats import figures
from pullbook.analyse.summary import Summary
from pullbook.model.items import Label
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import ItemList, ListPage, Overflow
from pullbook.render.pages.shared.rows import GroupLine, Shortlist, largest_first
from pullbook.render.pages.shared.statistics import Statistics, statistics_of

_MOST_MILESTONES = 12


class LabelPage(ListPage):
    template = "label.html"
    label: Label
    statistics: Statistics
    milestones: Shortlist[GroupLine]


def label_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    overall = figures.figures(repo.without_remnant(repo.pulls), repo.as_of)
    for name, group in repo.labels.items():
        path = urls.label(repo.name, name)
        listed = ItemList(context, path, group.items)
        overflow = Overflow(path, name, context.nav(repo), "labels")
        milestones = _by_milestone(path, repo, group.items)
        page = LabelPage(
            heading=name,
            repo=context.nav(repo),
            tab="labels",
            listing=listed.first,
            scope=context.scope(repo, urls.qualifier("label", name)),
            label=group.facts,
            statistics=statistics_of(context, repo, group.items, overflow, compared_with=overall),
            milestones=overflow.cut(milestones, _MOST_MILESTONES, "milestones", "By milestone"),
        )
        yield from listed.site_files(page)
        yield from overflow.files


def _by_milestone(path: str, repo: Repo, items: list[Summary]) -> list[GroupLine]:
    members: dict[MilestoneGroup, list[Summary]] = defaultdict(list)
    for item in items:
        if group := repo.milestone(item.milestone):
            members[group].append(item)
    lines = [
        GroupLine(group.title, urls.filtered(path, milestone=group.title), figures.count_states(each))
        for group, each in members.items()
    ]
    return largest_first(lines)
