"""The items that a repository's dumps refer to and do not hold.

Takes a repository, and gives pages of templates/linked.html that say who refers to each and how to fetch it.
Search gets the same list, so that it can answer for such a number.
"""

from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.relations.linked import LinkedItem, LinkReason
from pullbook.analyse.summary import Key
from pullbook.model import addresses
from pullbook.model.items import GITHUB
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Listing, in_pages
from pullbook.render.pages.shared.rows import Mention
from pullbook.render.templating import Page, page_file

_ITEMS_A_PAGE = 100  # so that the command which names them all fits any shell


class LinkedLine(Record):
    item: Mention
    full_name: str
    ties: dict[str, list[Mention]]  # by their wording


class LinkedPage(Page):
    template = "linked.html"
    listing: Listing[LinkedLine]
    too_high: int
    api_option: str  # empty for github.com


class _Findable(Record, array_like=True):
    """static/linked.js reads these fields by position."""

    repo: str
    number: int
    title: str | None
    host: str
    listed_at: str  # the path of its page of the list


def linked_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    linked = context.linked(repo)
    lines = [_line(context, repo, item) for item in linked.items]
    api_option = "" if repo.host == GITHUB else f" --api-url https://{repo.host}"
    for listing in in_pages(urls.linked(repo.name), lines, _ITEMS_A_PAGE):
        page = LinkedPage(
            listing, linked.too_high, api_option, heading="Linked items", repo=context.nav(repo)
        )
        yield page_file(listing.path, page)


def linked_for_search(context: Context) -> Iterator[SiteFile]:
    findable: dict[tuple[str, str, int], _Findable] = {}
    for repo in context.catalogue.repos.values():
        for listing in in_pages(urls.linked(repo.name), context.linked(repo).items, _ITEMS_A_PAGE):
            for item in listing.entries:
                key = repo.host, item.repo.lower(), item.number
                if key not in findable or (item.title and not findable[key].title):
                    findable[key] = _Findable(item.repo, item.number, item.title, repo.host, listing.path)
    yield SiteFile(urls.LINKED_DATA, data_script, list(findable.values()))


def _line(context: Context, repo: Repo, item: LinkedItem) -> LinkedLine:
    def newest_first(keys: set[Key]) -> list[Mention]:
        return [context.mention(key, repo) for key in sorted(keys, reverse=True)]

    full_name = f"{item.repo}#{item.number}"
    url = addresses.item_url(repo.host, item.repo, item.type, item.number)
    name = f"#{item.number}" if item.repo == repo.name else full_name
    ties = {tie.value: newest_first(item.ties[tie]) for tie in LinkReason if tie in item.ties}
    return LinkedLine(Mention(url, name, item.title), full_name, ties)
