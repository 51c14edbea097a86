"""A milestone's page: can we ship?

Takes a repository, and gives a page of templates/milestone.html for each milestone: its open work, charts,
moves and notes. With a clone, it also shows the release, and what shipped elsewhere.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.notes.scopes import notes_of_milestone
from pullbook.analyse.shipping.contents import contents_of_release
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.stats import figures
from pullbook.analyse.stats.counts import BurnUpPoint, burn_up
from pullbook.analyse.stats.figures import FEWEST, Counts
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.labels import Priority, priority_of
from pullbook.analyse.turns.queue import blind_spots, most_pressing_first
from pullbook.analyse.turns.turn import Turn
from pullbook.model import times
from pullbook.model.items import Link, Milestone
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.charts.chart import Chart
from pullbook.render.charts.lanes import Lanes, Life, lay_out, thin_lanes_chart
from pullbook.render.charts.over_time import burn_up_chart
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.milestones.versions import branches_of, is_left_behind, is_released, packages_named
from pullbook.render.pages.releases.backports import Outstanding, outstanding
from pullbook.render.pages.releases.notes import NotesPanel, notes_panel
from pullbook.render.pages.releases.shipped_in import ReleaseLink, release_link
from pullbook.render.pages.releases.unreleased import doubt_about
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import ItemList, ListPage, Overflow
from pullbook.render.pages.shared.rows import GroupLine, MoveLine, Shortlist, largest_first
from pullbook.render.pages.shared.statistics import Statistics, statistics_of
from pullbook.render.pages.shared.whose_move import TurnLine, turn_lines
from pullbook.render.templating import MarkdownText
from pullbook.text import wording
from pullbook.text.direction import isolated

_MOST_ELSEWHERE = 20
# These keep the page small however large the milestone; the lists have the rest.
_MOST_WAITING = 150
_MOST_MOVES = 20
_MOST_LABELS = 12
_MOST_LANES = 1000
_MOST_NAMED_LANES = 40


class MilestoneRelease(Record):
    release: ReleaseLink | None
    further: list[ReleaseLink]  # if its title names several versions
    packages: list[Link]
    doubt: str
    unplanned: int  # the release's pull requests that are not in the milestone
    elsewhere: Shortlist[MoveLine]


def milestone_release(
    context: Context, repo: Repo, group: MilestoneGroup, overflow: Overflow
) -> MilestoneRelease | None:
    shipped = context.findings.shipped.get(repo.name)
    if not shipped or not shipped.has_releases:
        return None
    own = shipped.releases.named_by(group.title)
    tagged = [shipped.packages[each.version.series] for each in own if shipped.packages]
    packages = list(dict.fromkeys(tagged + packages_named(shipped, group.title)))
    series = {package.series for package in packages}
    elsewhere = []
    for item in group.items:
        if item.number not in shipped.landings or shipped.is_outside_packages(item.number):
            continue
        finals = [each for each in shipped.releases_of_pull(item.number) if each.is_final or each in own]
        # A change to two packages is not out for this one when the other releases it.
        touched = shipped.series_of(item.number) if series else None
        if touched and touched & series:
            finals = [each for each in finals if each.version.series in series]
        if where := _where_else(shipped, item, finals, own):
            elsewhere.append(
                MoveLine(context.mention(item.key, repo), where, finals[0].at if finals else None)
            )
    in_releases = {number for release in own for number in _pulls_in(context, shipped, release)}
    links = [release_link(repo.name, release) for release in own]
    return MilestoneRelease(
        release=links[0] if links else None,
        further=links[1:],
        packages=[Link(package.name, urls.package(repo.name, package.series)) for package in packages],
        doubt=" ".join(filter(None, map(doubt_about, packages))),
        unplanned=len(in_releases - {item.number for item in group.items}),
        elsewhere=overflow.cut(
            elsewhere, _MOST_ELSEWHERE, "moves", "Shipped elsewhere" if own else "Already shipped"
        ),
    )


def _pulls_in(context: Context, shipped: Shipped, release: Release) -> set[int]:
    contents = context.findings.keep(contents_of_release, shipped, release.tag)
    return contents.commits_of.keys() - contents.outside_packages


def _where_else(shipped: Shipped, pull: Summary, finals: list[Release], own: list[Release]) -> str | None:
    """None if it shipped as planned, or if the clone cannot tell."""
    if any(release in own for release in finals) or any(
        package in shipped.untold_packages(pull.number)
        for package in (shipped.packages.get(release.version.series) for release in own)
    ):
        return None
    if finals:
        return f"Shipped in {wording.listed(each.tag for each in finals)}"
    if not own or shipped.released_in(pull) is None:
        return None
    return "Reverted before it shipped" if shipped.revert_of(pull) else "Not released yet"


class Readiness(Record):
    """Whether the milestone can ship."""

    tone: str  # waiting, unknown or open: the colour of its panel
    text: str


class OpenWork(Record):
    priority: str  # its label, if any
    total: int
    lines: list[TurnLine]


class Lives(Record):
    """Its drawings are properties, so that only a page that must be made again pays for them."""

    pulls: list[Life]

    @property
    def are_named(self) -> bool:
        return len(self.pulls) <= _MOST_NAMED_LANES

    @property
    def lanes(self) -> Lanes:
        return lay_out(self.pulls)

    @property
    def thin_lanes(self) -> Chart:
        return thin_lanes_chart(self.lanes)


class BurnUp(Record):
    points: list[BurnUpPoint]

    @property
    def chart(self) -> Chart:
        return burn_up_chart(self.points)


class MilestonePage(ListPage):
    template = "milestone.html"
    facts: Milestone
    description: MarkdownText | None
    counts: Counts
    answer: Readiness
    outcome: MilestoneRelease | None
    owed: list[Outstanding]
    is_finished: bool  # then its notes come before its history
    is_left_behind: bool
    as_of: str | None
    days_left: int | None  # None once it is closed
    reasons: dict[str, int]  # whose move items wait for, the commonest first
    open_work: list[OpenWork]
    blind_spots: str | None
    waits_shown: int
    lives: Lives
    burn_up: BurnUp | None
    labels: Shortlist[GroupLine]
    moved_in: Shortlist[MoveLine]
    moved_out: Shortlist[MoveLine]
    without_events: int
    notes: NotesPanel
    statistics: Statistics


def milestone_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    for group in repo.milestones:
        yield from _milestone(context, repo, group)


def _milestone(context: Context, repo: Repo, group: MilestoneGroup) -> Iterator[SiteFile]:
    path, items = urls.milestone(repo.name, group.facts), group.items
    listed = ItemList(context, path, items)
    overflow = Overflow(path, group.title, context.nav(repo), "milestones")
    counts = figures.count_states(items)
    by_priority = _by_priority(context, items)
    waiting = context.findings.turns_of(items)
    notes = notes_of_milestone(group, repo, context.findings, context.layout)
    panel, notes_files = notes_panel(context, repo, path, notes)
    lives = _lives(context, repo, items)
    labels = _by_label(path, repo, items) if len(items) >= FEWEST else []
    progress = burn_up(items, repo.as_of)
    outcome = milestone_release(context, repo, group, overflow)
    has_tags = is_released(context.findings.shipped.get(repo.name), group)
    is_ahead = not has_tags and group.facts.state != "closed"
    owed = _owed(context, repo, group) if is_ahead else []
    page = MilestonePage(
        heading=group.title,
        repo=context.nav(repo),
        tab="milestones",
        listing=listed.first,
        scope=context.scope(repo, urls.qualifier("milestone", group.title)),
        facts=group.facts,
        description=_description(repo, group.facts),
        counts=counts,
        answer=_readiness(group.facts, counts, has_tags, owed),
        owed=owed,
        is_finished=not is_ahead or not (counts.unfinished or owed),
        is_left_behind=is_ahead and is_left_behind(context, repo, group),
        outcome=outcome,
        as_of=repo.as_of,
        days_left=_days_left(group.facts, repo.as_of),
        reasons=dict(Counter(turn.on for turn in waiting).most_common()),
        open_work=_open_work(context, repo, by_priority),
        blind_spots=blind_spots(waiting),
        waits_shown=min(len(waiting), _MOST_WAITING),
        lives=Lives(lives if len(lives) >= FEWEST else []),
        burn_up=BurnUp(progress) if progress else None,
        labels=overflow.cut(labels, _MOST_LABELS, "labels", "By label"),
        moved_in=overflow.cut(_moved_in(context, repo, group), _MOST_MOVES, "moves", "Moved in"),
        moved_out=overflow.cut(_moved_out(context, repo, group), _MOST_MOVES, "moves", "Moved out"),
        without_events=sum(any(gap.key == "events" for gap in item.gaps) for item in items),
        notes=panel,
        statistics=statistics_of(context, repo, items, overflow),
    )
    yield from listed.site_files(page)
    yield from overflow.files
    yield from notes_files


def _description(repo: Repo, facts: Milestone) -> MarkdownText | None:
    if not facts.description:
        return None
    url = f"https://{repo.host}/{repo.name}/milestone/{facts.number or ''}"
    return MarkdownText(facts.description, repo.host, repo.name, url)


def _owed(context: Context, repo: Repo, group: MilestoneGroup) -> list[Outstanding]:
    live = [ledger for ledger in branches_of(context, repo, group) if ledger.branch.is_live]
    return [outstanding(context, repo, ledger) for ledger in live if ledger.owed or ledger.in_progress]


def _readiness(facts: Milestone, counts: Counts, has_tags: bool, owed: list[Outstanding]) -> Readiness:
    if owed:
        reasons = [
            f"{isolated(each.branch)} waits for {wording.count(each.lines.total, 'backport')}"
            for each in owed
        ]
        if counts.open:
            reasons.insert(0, f"{wording.count(counts.open, 'item is', 'items are')} still open")
        return Readiness("waiting", f"Not ready: {wording.listed(reasons)}")
    if counts.open:
        opening = "Closed, but" if facts.state == "closed" else "Not ready:"
        opening = "Released, but" if has_tags else opening
        return Readiness(
            "waiting", f"{opening} {wording.count(counts.open, 'item is', 'items are')} still open"
        )
    if counts.unknown:
        return Readiness(
            "unknown", f"{wording.count(counts.unknown, 'item is', 'items are')} not known to be finished"
        )
    if facts.open_count:
        return Readiness("unknown", f"GitHub counted {facts.open_count:,} open that these dumps do not show")
    if counts.total:
        return Readiness("open", "Nothing in these dumps is still open")
    return Readiness("unknown", "These dumps cannot tell")


def _days_left(facts: Milestone, as_of: str | None) -> int | None:
    if facts.state == "closed" or not facts.due_on or not as_of:
        return None
    return (times.seconds(facts.due_on) - times.seconds(as_of[:10])) // times.DAY


def _by_priority(context: Context, items: list[Summary]) -> dict[Priority, list[Turn]]:
    """The most urgent first, and pull requests before issues."""
    turns = most_pressing_first(context.findings.turns_of(items))
    by_priority = defaultdict(list)
    for turn in sorted(turns, key=lambda turn: turn.item.type != "pull"):
        by_priority[priority_of(turn.item, context.settings.priority_labels)].append(turn)
    return dict(sorted(by_priority.items()))


def _open_work(context: Context, repo: Repo, by_priority: dict[Priority, list[Turn]]) -> list[OpenWork]:
    shown = []
    room = _MOST_WAITING
    for priority, turns in by_priority.items():
        if room > 0:
            shown.append(OpenWork(priority.label, len(turns), turn_lines(context, turns[:room], repo)))
        room -= len(turns)
    return shown


def _lives(context: Context, repo: Repo, items: list[Summary]) -> list[Life]:
    """The pull requests, oldest first; an even sample of them if they are too many to draw."""
    pulls = [item for item in items if item.type == "pull" and item.created_at]
    pulls.sort(key=lambda pull: (pull.created_at, pull.number))
    step = max(1, math.ceil(len(pulls) / _MOST_LANES))
    return [
        Life(
            number=pull.number,
            title=pull.title or "",
            path=context.line(pull).path,
            state=pull.shown_state,
            start=pull.created_at or "",
            end=pull.closed_at or (None if pull.is_finished else repo.as_of) or pull.active_at or "",
        )
        for pull in pulls[::step]
    ]


def _by_label(path: str, repo: Repo, items: list[Summary]) -> list[GroupLine]:
    members: dict[str, list[Summary]] = defaultdict(list)
    for item in items:
        for name in item.label_names:
            members[name].append(item)
    lines = [
        GroupLine(
            name, urls.filtered(path, label=name), figures.count_states(each), repo.labels[name].facts.color
        )
        for name, each in members.items()
    ]
    return largest_first(lines)


def _moved_in(context: Context, repo: Repo, group: MilestoneGroup) -> list[MoveLine]:
    lines = []
    for item in group.items:
        move = item.left[-1] if item.left else None
        if move and repo.milestone(move) is not group:
            where = f"From {move.title or 'another milestone'}"
            lines.append(MoveLine(context.mention(item.key, repo), where, move.at))
    return _latest_first(lines)


def _moved_out(context: Context, repo: Repo, group: MilestoneGroup) -> list[MoveLine]:
    lines = []
    for item, move in group.moved_out:
        where = f"Now in {context.line(item).milestone or 'no milestone'}"
        lines.append(MoveLine(context.mention(item.key, repo), where, move.at))
    return _latest_first(lines)


def _latest_first(moves: list[MoveLine]) -> list[MoveLine]:
    return sorted(moves, key=lambda move: move.at or "", reverse=True)
