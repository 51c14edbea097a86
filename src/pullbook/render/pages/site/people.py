"""A page for each person: their last week, what waits on them, what they reviewed and what they wrote.

Takes the catalogue's people, and fills templates/person.html for each, and templates/people.html with the
list of them all.
"""

from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.catalogue import Person
from pullbook.analyse.digest.personal import News, Review, news_since, reviews_by_person
from pullbook.analyse.stats.figures import Counts, count_states
from pullbook.analyse.turns.queue import blind_spots, most_pressing_first
from pullbook.analyse.turns.turn import Turn
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import ItemList, Listing, ListPage, Overflow, in_pages
from pullbook.render.pages.shared.rows import Mention, Shortlist
from pullbook.render.pages.shared.whose_move import PersonLink, TurnLine, turn_lines
from pullbook.render.templating import Page, page_file

_NEWS_DAYS = 7
_MOST_WAITING = 10
_MOST_DORMANT = 10
_MOST_REVIEWED = 5
_AUTHORED_A_PAGE = 25
_FEWEST_FILTERED = 10  # most people have fewer items, which are taken in at a glance


class NewsLine(Record):
    item: Mention
    came_to_wait: bool
    was_merged: bool
    answered_by: list[PersonLink]


class ReviewLine(Record):
    item: Mention
    path: str  # of the review
    at: str | None


class PersonPage(ListPage):
    template = "person.html"
    is_bot: bool
    pulls: Counts
    news: list[NewsLine]
    news_until: str | None  # None without news, so that a newer dump leaves the page alone
    may_miss_waits: bool
    waiting: Shortlist[TurnLine]
    dormant: Shortlist[TurnLine]
    blind_spots: str | None
    reviewed: Shortlist[ReviewLine]


class PersonLine(Record, array_like=True):
    """static/people.js reads these fields by position."""

    login: str
    path: str
    initials: str
    hue: int
    is_bot: bool
    authored: int
    reviewed: int
    waiting: int


class PeoplePage(Page):
    template = "people.html"
    listing: Listing[PersonLine]


def people_pages(context: Context) -> Iterator[SiteFile]:
    lines = []
    awaited = _turns_by_person(context)
    reviews = reviews_by_person(context.catalogue)
    as_of = context.catalogue.as_of
    week_began = times.days_before(as_of, _NEWS_DAYS) if as_of else None
    may_miss_waits = any(
        turn.on == "unknown" or blind_spots([turn]) for turn in context.findings.turns.values()
    )
    for person in context.catalogue.people.values():
        path = urls.person(person.login)
        listed = ItemList(context, path, person.authored, _FEWEST_FILTERED, _AUTHORED_A_PAGE)
        overflow = Overflow(path, person.login, None, "people")
        reviewed_path = urls.search_for(urls.qualifier("reviewed-by", person.login))
        turns = awaited.get(person.login.lower(), [])
        current = turn_lines(context, [turn for turn in turns if turn.pace != "dormant"], context.only_repo)
        dormant = turn_lines(context, [turn for turn in turns if turn.pace == "dormant"], context.only_repo)
        news = news_since(week_began, person.authored, turns, context.findings) if week_began else []
        last_reviews = reviews.get(person.login.lower(), [])[:_MOST_REVIEWED]
        page = PersonPage(
            heading=person.login,
            tab="people",
            listing=listed.first,
            scope=urls.qualifier("author", person.login),
            is_bot=person.login.lower() in context.catalogue.bots,
            pulls=count_states([item for item in person.authored if item.type == "pull"]),
            news=[_news_line(context, each) for each in news],
            news_until=as_of if news else None,
            may_miss_waits=may_miss_waits,
            waiting=overflow.cut(current, _MOST_WAITING, "turns", "Waiting on them"),
            dormant=overflow.cut(dormant, _MOST_DORMANT, "turns", "Dormant"),
            blind_spots=blind_spots(turns),
            reviewed=Shortlist(
                [_review_line(context, each) for each in last_reviews], len(person.reviewed), reviewed_path
            ),
        )
        yield from listed.site_files(page)
        yield from overflow.files
        lines.append(_person_line(person, page))
    lines.sort(key=lambda line: -line.authored - line.reviewed)
    for listing in in_pages(urls.PEOPLE, lines):
        yield page_file(listing.path, PeoplePage(listing, heading="People"))
    if len(lines) > 1:
        yield SiteFile(urls.data(urls.PEOPLE), data_script, lines)


def _news_line(context: Context, news: News) -> NewsLine:
    return NewsLine(
        item=context.mention(news.item.key, context.only_repo),
        came_to_wait=news.came_to_wait,
        was_merged=news.was_merged,
        answered_by=[PersonLink(login, context.person_path(login)) for login in news.answered_by],
    )


def _review_line(context: Context, review: Review) -> ReviewLine:
    item = context.mention(review.pull.key, context.only_repo)
    return ReviewLine(item, f"{item.path}#{review.anchor}" if review.anchor else item.path, review.at)


def _person_line(person: Person, page: PersonPage) -> PersonLine:
    return PersonLine(
        login=person.login,
        path=page.listing.path,
        initials=words.initials(person.login),
        hue=words.hue(person.login),
        is_bot=page.is_bot,
        authored=len(person.authored),
        reviewed=len(person.reviewed),
        waiting=page.waiting.total,
    )


def _turns_by_person(context: Context) -> dict[str, list[Turn]]:
    awaited = defaultdict(list)
    for turn in most_pressing_first(context.findings.turns.values()):
        if turn.on != "fix":  # the pull request that fixes it has a turn of its own
            for login in turn.who:
                awaited[login.lower()].append(turn)
    return awaited
