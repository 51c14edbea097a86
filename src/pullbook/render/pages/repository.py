"""A repository's own page, its lists and indexes, and its labels."""

import io
import re
from collections.abc import Iterator
from itertools import chain

from pullbook.analyse import backports
from pullbook.analyse.figures import Figure, count_states
from pullbook.analyse.groups import MilestoneGroup, Repo, newest_first
from pullbook.analyse.summary import Summary
from pullbook.export.csv_table import csv_lines
from pullbook.export.records import short_record
from pullbook.model.items import Label
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, verbatim
from pullbook.render.pages import feeds, milestone
from pullbook.render.pages.context import Context, Group, Mention, label_line, largest, milestone_line
from pullbook.render.pages.lists import ITEMS_A_PAGE, item_list, paged
from pullbook.render.pages.report import report
from pullbook.render.templating import page

_A_FEW = 6
_MOST_MILESTONES = 8
_MOST_LABELS = 24
_MOST_STRAYS = 5
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel misreads UTF-8


class Backported(Record):
    original: Mention
    backports: dict[str, list[tuple[Mention, str]]]  # by branch, each with its evidence
    asked: dict[str, str]


def files(context: Context, repo: Repo) -> Iterator[SiteFile]:
    name, nav = repo.name, context.nav(repo)
    overall = report(context, repo, repo.items)
    milestones = [milestone_line(repo, group) for group in repo.milestones]
    labels = [label_line(repo, group.facts, group.items) for group in repo.labels.values()]
    no_milestone = [
        item for item in repo.items if item.knows_milestone and not repo.milestone(item.milestone)
    ]
    no_label = [item for item in repo.items if item.labels == ()]
    originals = backports.originals(repo, context.catalogue, context.relations)
    waiting = [context.triage.waiting(pull, repo.as_of) for pull in repo.pulls if not pull.is_finished]
    merged_loose = [item for item in no_milestone if item.state == "merged"] if repo.milestones else []
    left_behind = [
        i for group in repo.milestones if group.facts.state == "closed" for i in group.items if i.is_open
    ]
    yield page(
        urls.repository(name),
        "repository.html",
        repo=nav,
        description=repo.description,
        url=f"https://{repo.host}/{name}",
        as_of=repo.as_of,
        report=overall,
        milestones=most_pressing(milestones),
        labels=largest(labels, _MOST_LABELS),
        waits=context.waits(sorted(waiting, key=lambda each: -(each.seconds or 0))[:_A_FEW], repo),
        outstanding_backports=sum(original.is_outstanding for original in originals),
        strays=[
            (len(each), [context.mention(i.key, repo) for i in each[:_MOST_STRAYS]])
            for each in (merged_loose, left_behind)
        ],
        recent=[context.row(pull) for pull in repo.pulls[:_A_FEW]],
    )
    yield from item_list(context, urls.index(name, "pulls"), repo.pulls, "Pull requests", nav, "pulls")
    yield from item_list(context, urls.index(name, "issues"), repo.issues, "Issues", nav, "issues")
    if left_behind:
        path = urls.sibling(urls.index(name, "milestones"), "left")
        yield from item_list(
            context, path, newest_first(left_behind), "Open in a closed milestone", nav, "milestones"
        )
    for of, lines, path, members in (
        ("milestones", milestones, urls.milestone(name, None), no_milestone),
        ("labels", labels, urls.label(name, None), no_label),
    ):
        rest = Group(f"No {of[:-1]}", path, count_states(members))
        yield from paged(
            urls.index(name, of), f"{of}.html", lines, 100, repo=nav, rest=rest, as_of=repo.as_of
        )
        yield from item_list(context, path, members, rest.name, nav, of)
    for group in repo.milestones:
        yield from milestone.files(context, repo, group)
    for each in repo.labels.values():
        yield from _label(context, repo, each.facts, each.items, overall.figures)
    lines_of_backports = [_backported(context, repo, original) for original in originals]
    yield from paged(
        urls.index(name, "backports"), "backports.html", lines_of_backports, ITEMS_A_PAGE, repo=nav
    )
    yield feeds.atom(context, repo)
    rows = (short_record(item, context.catalogue, context.relations) for item in reversed(repo.items))
    table = io.BytesIO()
    table.writelines(chain([_BYTE_ORDER_MARK], csv_lines(rows)))
    yield SiteFile(urls.table(name), verbatim, table.getvalue())


def most_pressing(milestones: list[Group]) -> list[Group]:
    """Those with work left, by due date and version; then the latest."""
    used = [each for each in milestones if each.counts.total]
    unfinished = [each for each in used if each.counts.finished < each.counts.total]
    unfinished.sort(key=lambda each: re.sub("[0-9]+", lambda number: number[0].zfill(20), each.name))
    unfinished.sort(
        key=lambda each: (
            (each.milestone.state == "closed", each.milestone.due_on or "~") if each.milestone else ()
        )
    )
    return (unfinished + [each for each in used if each.counts.finished == each.counts.total])[
        :_MOST_MILESTONES
    ]


def _label(
    context: Context, repo: Repo, label: Label, items: list[Summary], overall: list[Figure]
) -> Iterator[SiteFile]:
    members: dict[MilestoneGroup | None, list[Summary]] = {}
    for item in items:
        members.setdefault(repo.milestone(item.milestone), []).append(item)
    milestones = [milestone_line(repo, group, each) for group, each in members.items() if group]
    return item_list(
        context,
        urls.label(repo.name, label.name),
        items,
        label.name,
        context.nav(repo),
        "labels",
        "label.html",
        label=label,
        report=report(context, repo, items),
        overall=overall,
        milestones=largest(milestones, 2 * _A_FEW),
    )


def _backported(context: Context, repo: Repo, original: backports.Original) -> Backported:
    def with_evidence(pull: Summary) -> tuple[Mention, str]:
        relation = next(r for r in context.relations.of(pull, "backport_of") if r.target == original.key)
        return context.mention(pull.key, repo), relation.evidence

    ports = {branch: [with_evidence(pull) for pull in pulls] for branch, pulls in original.backports.items()}
    return Backported(context.mention(original.key, repo), ports, original.asked)
