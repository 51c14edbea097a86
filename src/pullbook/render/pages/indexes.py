"""The indexes of milestones and of labels."""

import re
from collections.abc import Iterator

from pullbook.analyse.figures import count_states
from pullbook.analyse.groups import Repo
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import GroupLine, label_line, milestone_line
from pullbook.render.pages.lists import Listing, in_pages, plain_list
from pullbook.render.templating import Nav, Page, page_file

_GROUPS_A_PAGE = 100


class MilestonesPage(Page):
    template = "milestones.html"
    listing: Listing[GroupLine]
    current: list[GroupLine]
    closed: list[GroupLine]
    rest: GroupLine | None  # the items in none
    as_of: str | None


class LabelsPage(Page):
    template = "labels.html"
    listing: Listing[GroupLine]
    rest: GroupLine | None  # the items with none


def milestones_of_repository(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav, items = context.nav(repo), repo.without_milestone
    lines = [milestone_line(repo, group) for group in repo.milestones]
    rest = GroupLine("No milestone", urls.milestone(repo.name, None), count_states(items))
    yield from milestone_index(urls.index(repo.name, "milestones"), lines, repo.as_of, nav, rest)
    yield from plain_list(
        context, rest.path, items, rest.name, nav, "milestones", context.scope(repo, "no:milestone")
    )


def labels_of_repository(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav, items = context.nav(repo), [item for item in repo.items if item.labels == ()]
    lines = [label_line(repo, group.facts, group.items) for group in repo.labels.values()]
    rest = GroupLine("No label", urls.label(repo.name, None), count_states(items))
    yield from label_index(urls.index(repo.name, "labels"), lines, nav, rest)
    yield from plain_list(
        context, rest.path, items, rest.name, nav, "labels", context.scope(repo, "no:label")
    )


def milestone_index(
    path: str,
    lines: list[GroupLine],
    as_of: str | None,
    repo: Nav | None = None,
    rest: GroupLine | None = None,
) -> Iterator[SiteFile]:
    for listing in in_pages(path, lines, _GROUPS_A_PAGE):
        page = MilestonesPage(
            heading="Milestones",
            repo=repo,
            tab="milestones",
            listing=listing,
            current=[line for line in listing.entries if not line.is_closed],
            closed=[line for line in listing.entries if line.is_closed],
            rest=rest,
            as_of=as_of,
        )
        yield page_file(listing.path, page)


def label_index(
    path: str, lines: list[GroupLine], repo: Nav | None = None, rest: GroupLine | None = None
) -> Iterator[SiteFile]:
    for listing in in_pages(path, lines, _GROUPS_A_PAGE):
        yield page_file(listing.path, LabelsPage(listing, rest, heading="Labels", repo=repo, tab="labels"))


def most_pressing(milestones: list[GroupLine]) -> list[GroupLine]:
    """Those with work left, by due date and version; then the finished ones. Closed ones come last."""
    unfinished = [line for line in milestones if line.counts.unfinished]
    finished = [line for line in milestones if line.counts.total and not line.counts.unfinished]
    return sorted(sorted(unfinished, key=_soonest_first) + finished, key=lambda line: line.is_closed)


def _soonest_first(line: GroupLine) -> tuple[bool, bool, str, str]:
    due = line.milestone.due_on if line.milestone else None
    as_version = re.sub("[0-9]+", lambda number: number[0].zfill(20), line.name)  # 1.9 before 1.10
    is_holding_pen = not re.search("[0-9]", line.name)  # such as "backlog", whose due date is a placeholder
    return is_holding_pen, not due, due or "", as_version
