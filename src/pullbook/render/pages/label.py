"""A label's page: what carries it, in which milestones, and how does it compare with the rest?"""

from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse import figures
from pullbook.analyse.groups import MilestoneGroup, Repo
from pullbook.analyse.summary import Summary
from pullbook.model.items import Label
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import GroupLine, largest_first, milestone_line
from pullbook.render.pages.lists import ItemList, ListPage
from pullbook.render.pages.report import Report, report_on

_MOST_MILESTONES = 12


class LabelPage(ListPage):
    template = "label.html"
    label: Label
    report: Report
    milestones: list[GroupLine]


def label_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    overall = figures.figures(repo.pulls, repo.as_of)
    for name, group in repo.labels.items():
        listed = ItemList(context, urls.label(repo.name, name), group.items)
        page = LabelPage(
            heading=name,
            repo=context.nav(repo),
            tab="labels",
            listing=listed.first,
            label=group.facts,
            report=report_on(context, repo, group.items, compared_with=overall),
            milestones=_by_milestone(repo, group.items)[:_MOST_MILESTONES],
        )
        yield from listed.site_files(page)


def _by_milestone(repo: Repo, items: list[Summary]) -> list[GroupLine]:
    members: dict[MilestoneGroup, list[Summary]] = defaultdict(list)
    for item in items:
        if group := repo.milestone(item.milestone):
            members[group].append(item)
    return largest_first([milestone_line(repo, group, each) for group, each in members.items()])
