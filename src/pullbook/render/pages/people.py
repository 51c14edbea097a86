"""A page for each person: what they wrote, what they reviewed, and what waits on them."""

from collections.abc import Iterator

from pullbook.analyse.figures import Counts, count_states
from pullbook.analyse.groups import Person
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import ItemLine, Shortlist, WaitLine
from pullbook.render.pages.lists import ItemList, Listing, ListPage, in_pages, plain_list
from pullbook.render.pages.overflow import Overflow
from pullbook.render.templating import Page, page_file

_MOST_WAITING = 50
_MOST_REVIEWED = 5
_AUTHORS_TURN = ("changes_requested", "draft")


class PersonPage(ListPage):
    template = "person.html"
    is_bot: bool
    pulls: Counts
    waiting: dict[str, Shortlist[WaitLine]]  # by heading
    reviewed: Shortlist[ItemLine]


class PersonLine(Record):
    login: str
    path: str
    is_bot: bool
    authored: int
    reviewed: int
    waiting: int


class PeoplePage(Page):
    template = "people.html"
    listing: Listing[PersonLine]


def people_pages(context: Context) -> Iterator[SiteFile]:
    lines = []
    for person in context.catalogue.people.values():
        path = urls.person(person.login)
        listed = ItemList(context, path, person.authored)
        overflow = Overflow(path, person.login, None, "people")
        reviewed_path = urls.sibling(path, "reviewed")
        page = PersonPage(
            heading=person.login,
            tab="people",
            listing=listed.first,
            is_bot=person.login.lower() in context.catalogue.bots,
            pulls=count_states([item for item in person.authored if item.type == "pull"]),
            waiting=_waiting_on(context, person, overflow),
            reviewed=Shortlist(
                context.lines(person.reviewed[:_MOST_REVIEWED]), len(person.reviewed), reviewed_path
            ),
        )
        yield from listed.site_files(page)
        yield from overflow.files
        if page.reviewed.is_cut:
            heading = f"Reviewed by {person.login}"
            yield from plain_list(context, reviewed_path, person.reviewed, heading, None, "people")
        waiting = sum(waits.total for waits in page.waiting.values())
        lines.append(
            PersonLine(person.login, path, page.is_bot, len(person.authored), len(person.reviewed), waiting)
        )
    lines.sort(key=lambda line: -line.authored - line.reviewed)
    for listing in in_pages(urls.PEOPLE, lines):
        yield page_file(listing.path, PeoplePage(listing, heading="People"))


def _waiting_on(context: Context, person: Person, overflow: Overflow) -> dict[str, Shortlist[WaitLine]]:
    own = [item for item in person.authored if item.review_state and item.review_state.name in _AUTHORS_TURN]
    by_heading = {"Asked to review": person.asked, "Theirs to finish": own, "Assigned": person.assigned}
    sections = {}
    for heading, items in by_heading.items():
        if waits := context.triage.longest_first(items, context.catalogue):
            lines = context.wait_lines(waits, context.only_repo)
            sections[heading] = overflow.cut(lines, _MOST_WAITING, "waits", heading)
    return sections
