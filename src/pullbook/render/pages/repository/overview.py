"""A repository's overview: what needs attention, what happened lately, the next release, and the trend.

Takes a repository, and fills templates/repository.html. Each part shows only the start of a fuller page, and
leads to it.
"""

from collections.abc import Iterator, Sequence

from pullbook.analyse.backports import status
from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.figures import Counts, count_states
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.queue import OWED_BY_MAINTAINERS, Pile, caveat, piles
from pullbook.analyse.turns.turn import Turn
from pullbook.model import times
from pullbook.model.items import OpenCounts
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.milestones.indexes import (
    MilestoneReminder,
    milestone_line,
    milestone_reminders,
    most_pressing,
)
from pullbook.render.pages.milestones.versions import is_left_behind
from pullbook.render.pages.releases.shipped_in import ReleaseLink, release_link
from pullbook.render.pages.releases.unreleased import Waiting, doubt_about, waiting_by_package
from pullbook.render.pages.repository.trend import Trend, trend_of
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import (
    GroupLine,
    Mention,
    Shortlist,
    label_line,
    largest_first,
    shortlist,
)
from pullbook.render.pages.shared.whose_move import TurnLine, turn_lines
from pullbook.render.templating import Page, page_file

_A_FEW = 5
_MOST_CARDS = 4
_MOST_LABELS = 10
_LATELY_DAYS = 30
_NEXT_MOST_PRESSING = (Pile.TRIAGE, Pile.AUTHOR, Pile.BLOCKED)


class PileCount(Record):
    anchor: str
    title: str
    total: int


class RecentCounts(Record):
    opened: int
    merged: int
    closed: int
    probably_closed: int


class RecentMerge(Record):
    item: Mention
    author: str | None
    at: str


class RecentActivity(Record):
    days: int
    pulls: RecentCounts
    issues: RecentCounts
    merges: list[RecentMerge]  # the latest, however old


class Unreleased(Record):
    title: str
    path: str
    pulls: int
    direct_commits: int
    merged_since: int  # after the clone's last commit
    last_release: ReleaseLink | None
    is_in_doubt: bool = False  # its package's folders are not known


class OverviewPage(Page):
    template = "repository.html"
    description: str | None
    url: str
    as_of: str | None
    pulls: Counts
    issues: Counts
    piles: list[PileCount]
    pressing: list[TurnLine]
    blind_spots: str | None
    lately: RecentActivity | None
    unreleased: Unreleased | None
    packages: Shortlist[Unreleased]  # those with the most to release
    milestones: Shortlist[GroupLine]
    outstanding_backports: int
    linked_count: int
    on_github: OpenCounts | None
    reminders: list[MilestoneReminder]
    trend: Trend | None
    labels: Shortlist[GroupLine]


def overview_page(context: Context, repo: Repo) -> Iterator[SiteFile]:
    path = urls.repository(repo.name)
    overflow = Overflow(path, repo.name, context.nav(repo), "overview")
    sorted_out = piles(context.findings.turns_of(repo.items))
    pressing = _most_pressing(sorted_out)
    unreleased = _unreleased(context, repo)
    labels = [label_line(repo, group.facts, group.items) for group in repo.labels.values()]
    page = OverviewPage(
        heading="Overview",
        repo=context.nav(repo),
        tab="overview",
        description=repo.description,
        url=f"https://{repo.host}/{repo.name}",
        as_of=repo.as_of,
        pulls=count_states(repo.pulls),
        issues=count_states(repo.issues),
        piles=[PileCount(pile.name.lower(), pile.value, len(turns)) for pile, turns in sorted_out.items()],
        pressing=turn_lines(context, pressing, repo),
        blind_spots=caveat(sorted_out),
        lately=_recent_activity(context, repo),
        unreleased=unreleased,
        packages=shortlist(
            _unreleased_by_package(context, repo), _MOST_CARDS, urls.index(repo.name, "releases")
        ),
        milestones=_next_milestones(context, repo, _MOST_CARDS - 2 if unreleased else _MOST_CARDS),
        linked_count=len(context.linked(repo).items),
        on_github=repo.open_on_github,
        outstanding_backports=status.count_outstanding(context.ledgers(repo)),
        reminders=milestone_reminders(repo),
        trend=trend_of(context, repo, overflow),
        labels=shortlist(largest_first(labels), _MOST_LABELS, urls.index(repo.name, "labels")),
    )
    yield page_file(path, page)
    yield from overflow.files


def _most_pressing(sorted_out: dict[Pile, list[Turn]]) -> list[Turn]:
    """The top of each pile in turn, so that one long pile does not hide the others."""
    chosen: list[Turn] = []
    for kinds in (OWED_BY_MAINTAINERS, _NEXT_MOST_PRESSING):
        tops = [sorted_out.get(pile, [])[:_A_FEW] for pile in kinds]
        in_turn = [top[place] for place in range(_A_FEW) for top in tops if place < len(top)]
        in_turn.sort(key=lambda turn: turn.pace != "active")
        taken = in_turn[: _A_FEW - len(chosen)]
        chosen += [turn for top in tops for turn in top if turn in taken]
    return chosen


def _recent_activity(context: Context, repo: Repo) -> RecentActivity | None:
    if not repo.as_of or not repo.items:
        return None
    since = times.days_before(repo.as_of, _LATELY_DAYS)
    merged = [pull for pull in repo.pulls if pull.merged_at]
    merged.sort(key=lambda pull: pull.merged_at or "", reverse=True)
    merges = [
        RecentMerge(context.mention(pull.key, repo), pull.author, pull.merged_at or "")
        for pull in merged[:_A_FEW]
    ]
    return RecentActivity(
        _LATELY_DAYS, _recent_counts(repo.pulls, since), _recent_counts(repo.issues, since), merges
    )


def _recent_counts(items: Sequence[Summary], since: str) -> RecentCounts:
    ended = count_states([item for item in items if (item.closed_at or "") >= since])
    opened = sum((item.created_at or "") >= since for item in items)
    return RecentCounts(opened, ended.merged, ended.closed, ended.probably_closed)


def _unreleased(context: Context, repo: Repo) -> Unreleased | None:
    shipped = context.findings.shipped.get(repo.name)
    if not shipped or not shipped.has_releases:
        return None
    return _card(context, Waiting(shipped, shipped.default_branch))


def _unreleased_by_package(context: Context, repo: Repo) -> list[Unreleased]:
    shipped = context.findings.shipped.get(repo.name)
    waiting = waiting_by_package(shipped, shipped.default_branch) if shipped else []
    cards = [_card(context, each) for each in waiting]
    return sorted(cards, key=lambda card: (card.is_in_doubt, -card.pulls, -card.direct_commits))


def _card(context: Context, waiting: Waiting) -> Unreleased:
    shipped, package, contents = waiting.shipped, waiting.package, waiting.contents(context.findings)
    # What touches no package, such as CI, is no reason to release this one.
    not_its_own = contents.outside_packages if package else set()
    finals = [
        each for each in (package.releases if package else shipped.releases.oldest_first) if each.is_final
    ]
    last = finals[-1] if finals and not shipped.may_lack_releases else None
    return Unreleased(
        title=waiting.title,
        path=waiting.path,
        pulls=len(contents.commits_of.keys() - not_its_own),
        direct_commits=sum(sha not in not_its_own for sha in contents.direct),
        merged_since=sum(pull.base == waiting.branch for pull in shipped.merged_since),
        last_release=release_link(shipped.repo.name, last) if last else None,
        is_in_doubt=bool(doubt_about(package)),
    )


def _next_milestones(context: Context, repo: Repo, most: int) -> Shortlist[GroupLine]:
    kept_up = [group for group in repo.milestones if not is_left_behind(context, repo, group)]
    lines = most_pressing([milestone_line(context, repo, group) for group in kept_up])
    shown = [line for line in lines if not line.ending][:most]
    return Shortlist(shown, len(repo.milestones), urls.index(repo.name, "milestones"))
