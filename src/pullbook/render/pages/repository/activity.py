"""A page for each month, and one that lists them: what happened?

Takes the repository's digests, and fills templates/month.html and templates/activity.html. A month's page
shows no item's present state, so it stays as it is when the dumps grow.
"""

from collections.abc import Iterator
from itertools import groupby

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.digest.daily_activity import DailyActivity
from pullbook.analyse.digest.periods import Period, whole_month
from pullbook.analyse.digest.records import Digest, DigestCounts, DigestItem, Week, digest_counts
from pullbook.analyse.notes.records import NoteSection
from pullbook.export.digest_text import digest_as_markdown, headline
from pullbook.model.items import Link
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile, data_script
from pullbook.render.pages.releases.notes import shortened, source_paths
from pullbook.render.pages.releases.shipped_in import ReleaseLink
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Shortlist
from pullbook.render.templating import Page, page_file

# Each is for one week.
_MOST_NOTES = 150
_MOST_TITLES = 60


class ItemTitle(Record, array_like=True):
    """An item without its state."""

    path: str
    number: int
    title: str | None


class DiscussionLine(Record):
    item: ItemTitle
    comments: int
    people: int


class Newcomer(Record):
    login: str
    path: str | None


class WeekOfMonth(Record):
    anchor: str
    name: str
    is_partial: bool
    counts: DigestCounts
    sections: list[NoteSection]
    paths: dict[str, str]  # by the name of a line's source
    excluded: int
    all_merged_path: str | None  # if the sections are cut
    releases: list[ReleaseLink]
    newcomers: list[Newcomer]
    discussions: list[DiscussionLine]
    opened_pulls: Shortlist[ItemTitle]
    closed_pulls: Shortlist[ItemTitle]
    opened: Shortlist[ItemTitle]
    closed: Shortlist[ItemTitle]


class MonthPage(Page):
    template = "month.html"
    period: Period
    headline: str
    caveats: list[str]
    weeks: list[WeekOfMonth]
    earlier: Link | None
    later: Link | None
    script: str
    key: str  # of its text in that script


class MonthLine(Record):
    name: str
    path: str
    is_partial: bool
    is_sample: bool
    counts: DigestCounts


class ActivityPage(Page):
    template = "activity.html"
    headline: str  # of the newest month
    months: list[MonthLine]
    undated: int


def activity_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    by_day = DailyActivity(repo, context.findings, context.layout)
    digests = [digest for month in by_day.months if (digest := by_day.digest(whole_month(month))).weeks]
    neighbours = [None, *map(_link, digests), None]
    for at, digest in enumerate(digests):
        yield from _month(context, repo, digest, later=neighbours[at], earlier=neighbours[at + 2])
    for script, of_year in groupby(digests, _script):
        yield SiteFile(script, digests_script, list(of_year), weight=300_000)
    months = [
        MonthLine(
            each.period.name, _link(each).url, each.is_partial, each.is_sample, digest_counts(each.weeks)
        )
        for each in digests
    ]
    page = ActivityPage(
        heading="Activity",
        repo=context.nav(repo),
        tab="activity",
        headline=headline(months[0].counts) if months else "",
        months=months,
        undated=by_day.undated,
    )
    yield page_file(urls.index(repo.name, "activity"), page)


def digests_script(site: Site, path: str, months: list[Digest], stored: bytes) -> bytes:
    return data_script(site, path, {_key(each): digest_as_markdown(each) for each in months}, stored)


def _link(month: Digest) -> Link:
    return Link(month.period.name, urls.month(month.repo, _key(month)))


def _key(month: Digest) -> str:
    return month.period.since[:7]


def _script(month: Digest) -> str:
    """It has the texts to copy of a whole year, as most are short."""
    return urls.data(urls.month(month.repo, month.period.since[:4]))


def _month(
    context: Context, repo: Repo, digest: Digest, earlier: Link | None, later: Link | None
) -> Iterator[SiteFile]:
    path, name = _link(digest).url, digest.period.name
    overflow = Overflow(path, name, context.nav(repo), "activity")
    page = MonthPage(
        heading=name,
        repo=context.nav(repo),
        tab="activity",
        period=digest.period,
        headline=headline(digest_counts(digest.weeks)),
        caveats=digest.caveats,
        weeks=[_week(context, repo, week, overflow) for week in digest.weeks],
        earlier=earlier,
        later=later,
        script=_script(digest),
        key=_key(digest),
    )
    yield page_file(path, page)
    yield from overflow.files


def _week(context: Context, repo: Repo, week: Week, overflow: Overflow) -> WeekOfMonth:
    name = week.period.name.rpartition(" ")[0]  # the page's heading has the year

    def cut(items: list[DigestItem], most: int, heading: str) -> Shortlist[ItemTitle]:
        return overflow.cut([_item_title(repo, item) for item in items], most, "titles", f"{heading}, {name}")

    shown = shortened(week.notes, _MOST_NOTES)
    return WeekOfMonth(
        anchor=f"week-{week.period.since}",
        name=name,
        is_partial=week.is_partial,
        counts=digest_counts([week]),
        sections=shown.sections,
        paths=source_paths(shown, repo, context),
        excluded=shown.excluded,
        all_merged_path=cut(week.merged, 0, "Merged").rest_path if shown.size < week.notes.size else None,
        releases=[ReleaseLink(tag, urls.release(repo.name, tag), at) for tag, at in week.releases],
        newcomers=[Newcomer(login, context.person_path(login)) for login in shown.new_contributors],
        discussions=[
            DiscussionLine(_item_title(repo, each.item, each.anchor), each.comments, each.people)
            for each in week.discussions
        ],
        opened_pulls=cut(week.opened_pulls, _MOST_TITLES, "New pull requests"),
        closed_pulls=cut(week.closed_pulls, _MOST_TITLES, "Closed unmerged"),
        opened=cut(week.opened, _MOST_TITLES, "New issues"),
        closed=cut(week.closed, _MOST_TITLES, "Closed issues"),
    )


def _item_title(repo: Repo, item: DigestItem, anchor: str | None = None) -> ItemTitle:
    path = urls.item(repo.name, item.type, item.number)
    return ItemTitle(f"{path}#{anchor}" if anchor else path, item.number, item.title)
