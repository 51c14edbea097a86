"""The lists of all milestones and of all labels, and of the items that have none.

Takes a repository, and gives those pages. For the overview, it also says which milestones are most pressing,
and which items the milestones have lost track of.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.stats.figures import count_states
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.milestones.versions import is_released
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Listing, in_pages, plain_list
from pullbook.render.pages.shared.rows import GroupLine, label_line
from pullbook.render.templating import Nav, Page, page_file
from pullbook.text import wording

_GROUPS_A_PAGE = 100
_NEVER = "9999-12-31"
OPEN_IN_CLOSED_MILESTONE = "Open in a closed milestone"
_MERGES_THAT_SHOW_A_HABIT = 100


class MilestonesPage(Page):
    template = "milestones.html"
    listing: Listing[GroupLine]
    current: list[GroupLine]
    closed: list[GroupLine]  # or released
    rest: GroupLine | None  # the items in none
    as_of: str | None


class LabelsPage(Page):
    template = "labels.html"
    listing: Listing[GroupLine]
    rest: GroupLine | None  # the items with none


def milestone_line(context: Context, repo: Repo, group: MilestoneGroup) -> GroupLine:
    path = urls.milestone(repo.name, group.facts)
    line = GroupLine(group.title, path, count_states(group.items), milestone=group.facts)
    if group.facts.state == "closed":
        line.ending = "closed"
    elif is_released(context.findings.shipped.get(repo.name), group):
        line.ending = "released"
    return line


def milestones_of_repository(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav, items = context.nav(repo), repo.without_milestone
    lines = [milestone_line(context, repo, group) for group in repo.milestones]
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
    current_first = sorted(lines, key=lambda line: bool(line.ending))
    for listing in in_pages(path, current_first, _GROUPS_A_PAGE):
        page = MilestonesPage(
            heading="Milestones",
            repo=repo,
            tab="milestones",
            listing=listing,
            current=[line for line in listing.entries if not line.ending],
            closed=[line for line in listing.entries if line.ending],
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
    """Those with work left, by due date and version; then the finished ones; then the released or closed."""
    with_items = [line for line in milestones if line.counts.total]
    under_way = [line for line in with_items if line.counts.unfinished and not line.ending]
    finished = [line for line in with_items if not line.counts.unfinished and not line.ending]
    ended = [line for line in with_items if line.ending]
    return _soonest_first(under_way) + finished + ended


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


class MilestoneReminder(Record):
    """A line on the overview about items that the milestones have lost track of."""

    wording: str
    path: str  # of their list


def milestone_reminders(repo: Repo) -> list[MilestoneReminder]:
    found = []
    if left := len(open_in_closed_milestones(repo)):
        text = f"{wording.count(left, 'item is', 'items are')} open in a closed milestone"
        found.append(MilestoneReminder(text, open_in_closed_milestones_path(repo)))
    loose = sum(item.state == "merged" for item in repo.without_milestone)
    if loose and _gives_merges_a_milestone(repo):
        text = f"{wording.count(loose, 'pull request was', 'pull requests were')} merged with no milestone"
        found.append(MilestoneReminder(text, urls.filtered(urls.milestone(repo.name, None), state="merged")))
    return found


def open_in_closed_milestones(repo: Repo) -> list[Summary]:
    closed = [group for group in repo.milestones if group.facts.state == "closed"]
    return [item for group in closed for item in group.items if item.is_open]


def open_in_closed_milestones_path(repo: Repo) -> str:
    return urls.sibling(urls.index(repo.name, "milestones"), "left")


def _gives_merges_a_milestone(repo: Repo) -> bool:
    merged = [pull for pull in repo.pulls if pull.state == "merged" and pull.knows_milestone]
    latest = merged[:_MERGES_THAT_SHOW_A_HABIT]
    return 2 * sum(bool(pull.milestone) for pull in latest) > len(latest)
