"""A repository's overview: how is the work going? Also its lists of items and its table."""

import io
from collections.abc import Iterator

from pullbook.analyse import backports
from pullbook.analyse.groups import Repo, newest_first
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.queue import most_pressing_first
from pullbook.export.csv_table import csv_lines
from pullbook.export.records import short_record
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages.context import Context
from pullbook.render.pages.indexes import most_pressing
from pullbook.render.pages.lines import (
    GroupLine,
    ItemLine,
    Mention,
    Shortlist,
    label_line,
    largest_first,
    milestone_line,
    shortlist,
)
from pullbook.render.pages.lists import plain_list
from pullbook.render.pages.overflow import Overflow
from pullbook.render.pages.report import Report, report_on
from pullbook.render.pages.turn_lines import TurnLine, turn_lines
from pullbook.render.templating import Page, page_file

_A_FEW = 6
_MOST_MILESTONES = 8
_MOST_LABELS = 24
_MOST_STRAYS = 5
_LEFT_BEHIND = "Open in a closed milestone"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads UTF-8


class Strays(Record):
    heading: str
    path: str  # of the whole list
    total: int
    examples: list[Mention]


class RepositoryPage(Page):
    template = "repository.html"
    description: str | None
    url: str
    as_of: str | None
    report: Report
    milestones: Shortlist[GroupLine]
    labels: Shortlist[GroupLine]
    waits: list[TurnLine]
    outstanding_backports: int
    strays: list[Strays]
    recent: list[ItemLine]


def overview(context: Context, repo: Repo) -> Iterator[SiteFile]:
    milestones = [milestone_line(repo, group) for group in repo.milestones]
    labels = [label_line(repo, group.facts, group.items) for group in repo.labels.values()]
    waiting = most_pressing_first(context.findings.turns_of(repo.pulls))
    path = urls.repository(repo.name)
    overflow = Overflow(path, repo.name, context.nav(repo), "overview")
    page = RepositoryPage(
        heading="Overview",
        repo=context.nav(repo),
        tab="overview",
        description=repo.description,
        url=f"https://{repo.host}/{repo.name}",
        as_of=repo.as_of,
        report=report_on(context, repo, repo.items, overflow),
        milestones=Shortlist(
            most_pressing(milestones)[:_MOST_MILESTONES], len(milestones), urls.index(repo.name, "milestones")
        ),
        labels=shortlist(largest_first(labels), _MOST_LABELS, urls.index(repo.name, "labels")),
        waits=turn_lines(context, waiting[:_A_FEW], repo),
        outstanding_backports=backports.count_outstanding(backports.ledgers(repo, context.findings)),
        strays=_strays(context, repo),
        recent=context.lines(repo.pulls[:_A_FEW]),
    )
    yield page_file(path, page)
    yield from overflow.files


def item_lists(context: Context, repo: Repo) -> Iterator[SiteFile]:
    nav = context.nav(repo)
    yield from plain_list(context, urls.index(repo.name, "pulls"), repo.pulls, "Pull requests", nav, "pulls")
    yield from plain_list(context, urls.index(repo.name, "issues"), repo.issues, "Issues", nav, "issues")
    if left := newest_first(_left_behind(repo)):
        yield from plain_list(context, _left_behind_path(repo), left, _LEFT_BEHIND, nav, "milestones")


def table(context: Context, repo: Repo) -> Iterator[SiteFile]:
    records = (short_record(item, context.findings) for item in reversed(repo.items))
    content = io.BytesIO()
    content.write(_BYTE_ORDER_MARK)
    content.writelines(csv_lines(records))
    yield SiteFile(urls.table(repo.name), verbatim, content.getvalue())


def _strays(context: Context, repo: Repo) -> list[Strays]:
    def strays(heading: str, path: str, items: list[Summary]) -> Strays:
        examples = [context.mention(item.key, repo) for item in items[:_MOST_STRAYS]]
        return Strays(heading, path, len(items), examples)

    loose = [item for item in repo.without_milestone if item.state == "merged"] if repo.milestones else []
    kinds = [
        strays(
            "Merged with no milestone", urls.filtered(urls.milestone(repo.name, None), state="merged"), loose
        ),
        strays(_LEFT_BEHIND, _left_behind_path(repo), _left_behind(repo)),
    ]
    return [kind for kind in kinds if kind.total]


def _left_behind(repo: Repo) -> list[Summary]:
    closed = [group for group in repo.milestones if group.facts.state == "closed"]
    return [item for group in closed for item in group.items if item.is_open]


def _left_behind_path(repo: Repo) -> str:
    return urls.sibling(urls.index(repo.name, "milestones"), "left")
