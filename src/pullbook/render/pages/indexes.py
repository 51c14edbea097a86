"""The indexes of milestones and of labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.figures import count_states
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import GroupLine, label_line, milestone_line
from pullbook.render.pages.lists import Listing, in_pages, plain_list
from pullbook.render.templating import Nav, Page, page_file

_GROUPS_A_PAGE = 100
_NEVER = "9999-12-31"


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
    with_items = [line for line in milestones if line.counts.total]
    under_way = [line for line in with_items if line.counts.unfinished and not line.is_closed]
    finished = [line for line in with_items if not line.counts.unfinished and not line.is_closed]
    closed = [line for line in with_items if line.is_closed]
    return _soonest_first(under_way) + finished + closed


class _Urgency(NamedTuple):
    is_holding_pen: bool  # such as "backlog", whose due date is a placeholder
    due: str
    version: str


def _soonest_first(lines: list[GroupLine]) -> list[GroupLine]:
    """One with no date is due by the time a later version of its series is: 0.13 before a dated 1.0."""
    due_in_series: dict[str, str] = {}
    urgency: dict[str, _Urgency] = {}
    for line in sorted(lines, key=_as_version, reverse=True):
        series, *numbered = re.split("v?[0-9]", line.name.lower(), maxsplit=1)
        later_due = due_in_series.get(series, _NEVER)
        due = (line.milestone and line.milestone.due_on) or later_due
        due_in_series[series] = min(due, later_due)
        urgency[line.path] = _Urgency(not numbered, due, _as_version(line))
    return sorted(lines, key=lambda line: urgency[line.path])


def _as_version(line: GroupLine) -> str:
    """Sorts 1.9 before v1.10."""
    return re.sub("v?([0-9]+)", lambda found: found[1].zfill(20), line.name.lower())
