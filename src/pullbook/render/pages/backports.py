"""A repository's backports: what went to which branch, and what is still asked for?"""

from collections.abc import Iterator

from pullbook.analyse.backports import Original, originals
from pullbook.analyse.groups import Repo
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Mention
from pullbook.render.pages.lists import ITEMS_A_PAGE, Listing, in_pages
from pullbook.render.templating import Page, page_file


class Port(Record):
    pull: Mention
    evidence: str


class OriginalLine(Record):
    original: Mention
    ports: dict[str, list[Port]]  # by branch
    asking_labels: dict[str, str]  # by branch


class BackportsPage(Page):
    template = "backports.html"
    listing: Listing[OriginalLine]
    branches: list[str]


def backport_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    lines = [_line(context, repo, each) for each in originals(repo, context.catalogue, context.relations)]
    for listing in in_pages(urls.index(repo.name, "backports"), lines, ITEMS_A_PAGE):
        named = {branch for line in listing.entries for branch in (*line.ports, *line.asking_labels)}
        branches = sorted(named, key=lambda branch: (branch.lower(), branch), reverse=True)
        page = BackportsPage(listing, branches, heading="Backports", repo=context.nav(repo), tab="backports")
        yield page_file(listing.path, page)


def _line(context: Context, repo: Repo, original: Original) -> OriginalLine:
    def port(pull: Summary) -> Port:
        relations = context.relations.of(pull, "backport_of")
        evidence = next(relation.evidence for relation in relations if relation.target == original.key)
        return Port(context.mention(pull.key, repo), evidence)

    ports = {branch: [port(pull) for pull in pulls] for branch, pulls in original.backports.items()}
    return OriginalLine(context.mention(original.key, repo), ports, original.asked)
