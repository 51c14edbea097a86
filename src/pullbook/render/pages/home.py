"""The home page: what is in here, as of when?"""

from collections.abc import Iterator

from pullbook.analyse.stats import counts
from pullbook.analyse.stats.figures import Counts, count_states
from pullbook.model.items import GITHUB, OpenCounts
from pullbook.render import urls
from pullbook.render.charts.chart import Chart
from pullbook.render.charts.over_time import activity_chart
from pullbook.render.outputs import SiteFile
from pullbook.render.pages import across
from pullbook.render.pages.across import RepositoryLine
from pullbook.render.pages.context import Context
from pullbook.render.pages.indexes import most_pressing
from pullbook.render.pages.lines import GroupLine, ItemLine, Shortlist, largest_first, shortlist
from pullbook.render.pages.markdown_text import MarkdownText
from pullbook.render.pages.shelf import Shelves, shelves
from pullbook.render.pages.views import View, standing_views
from pullbook.render.templating import Page, page_file

_MOST_REPOS = 60
_MOST_LABELS = 24
_MOST_RECENT = 10
_MOST_MILESTONES = 8


class HomePage(Page):
    template = "home.html"
    introduction: MarkdownText | None
    as_of: str | None
    on_github: OpenCounts | None
    linked_count: int
    shelves: Shelves | None
    pulls: Counts
    issues: Counts
    activity: Chart | None
    repos: Shortlist[RepositoryLine]
    milestones: Shortlist[GroupLine]
    labels: Shortlist[GroupLine]
    recent: list[ItemLine]
    views: list[View]


def home_page(context: Context) -> Iterator[SiteFile]:
    catalogue = context.catalogue
    repos = across.largest_repos(catalogue)
    pulls = [item for item in catalogue.newest_first if item.type == "pull"]
    issues = [item for item in catalogue.newest_first if item.type == "issue"]
    activity = counts.activity([pull for repo in repos for pull in repo.without_remnant(repo.pulls)])
    page = HomePage(
        repo=context.nav(context.only_repo) if context.only_repo else None,
        introduction=_introduction(context, repos[0].name),
        as_of=catalogue.as_of,
        on_github=context.only_repo.open_on_github if context.only_repo else None,
        linked_count=len(context.linked(context.only_repo).items) if context.only_repo else 0,
        shelves=shelves(context),
        pulls=count_states(pulls),
        issues=count_states(issues),
        activity=activity_chart(activity)
        if activity and not context.only_repo
        else None,  # the overview has it
        repos=Shortlist(
            [across.repository_line(repo) for repo in repos[:_MOST_REPOS]], len(repos), urls.REPOSITORIES
        ),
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
    lines = across.joined_milestones(context)
    if repo := context.only_repo:
        shown = most_pressing(lines)[:_MOST_MILESTONES]
        return Shortlist(shown, len(repo.milestones), urls.index(repo.name, "milestones"))
    lines.sort(key=lambda line: (-line.counts.unfinished, -line.counts.total))
    return shortlist(lines, _MOST_MILESTONES, urls.ALL_MILESTONES)


def _labels(context: Context) -> Shortlist[GroupLine]:
    index = urls.index(context.only_repo.name, "labels") if context.only_repo else urls.ALL_LABELS
    return shortlist(largest_first(across.joined_labels(context)), _MOST_LABELS, index)
