"""The pages that look across repositories, on a site that has several.

Takes the catalogue, and gives the list of repositories, and joins the milestones and labels that have the
same name in more than one.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.catalogue import Catalogue, Repo, newest_first
from pullbook.analyse.stats import figures
from pullbook.analyse.stats.figures import Counts, Figure, count_states
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.milestones.indexes import label_index, milestone_index, milestone_line
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import ItemList, Listing, ListPage, Overflow, in_pages
from pullbook.render.pages.shared.rows import GroupLine, Shortlist, label_line, largest_first
from pullbook.render.templating import Page, page_file

_MOST_PARTS = 60


class RepositoryLine(Record):
    name: str
    pulls: Counts
    issues: Counts
    to_merge: Figure
    first_review: Figure
    active_at: str | None


class RepositoriesPage(Page):
    template = "repositories.html"
    listing: Listing[RepositoryLine]


class JoinedPage(ListPage):
    """The milestones or labels of one name."""

    template = "joined.html"
    kind: str
    parts: Shortlist[GroupLine]


class _Namesake(NamedTuple):
    """One repository's milestone or label."""

    repo: Repo
    line: GroupLine
    items: list[Summary]


def pages_of_all_repositories(context: Context) -> Iterator[SiteFile]:
    catalogue = context.catalogue
    if context.only_repo:
        return
    for listing in in_pages(urls.REPOSITORIES, [repository_line(repo) for repo in largest_repos(catalogue)]):
        yield page_file(listing.path, RepositoriesPage(listing, heading="Repositories"))
    yield from milestone_index(
        urls.ALL_MILESTONES, largest_first(joined_milestones(context)), catalogue.as_of
    )
    yield from label_index(urls.ALL_LABELS, largest_first(joined_labels(context)))
    for of, by_name in (
        ("milestones", _milestones_by_name(context)),
        ("labels", _labels_by_name(catalogue)),
    ):
        for name, namesakes in by_name.items():
            if len(namesakes) > 1:
                yield from _joined_page(context, of, name, namesakes)


def largest_repos(catalogue: Catalogue) -> list[Repo]:
    return sorted(catalogue.repos.values(), key=lambda repo: -len(repo.items))


def repository_line(repo: Repo) -> RepositoryLine:
    measured = repo.without_remnant(repo.pulls)
    return RepositoryLine(
        name=repo.name,
        pulls=count_states(repo.pulls),
        issues=count_states(repo.issues),
        to_merge=figures.figure("to_merge", measured, repo.as_of),
        first_review=figures.figure("first_review", measured, repo.as_of),
        active_at=max((item.active_at or "" for item in repo.items), default=None),
    )


def joined_milestones(context: Context) -> list[GroupLine]:
    return [_joined_line(context, "milestones", each) for each in _milestones_by_name(context).values()]


def joined_labels(context: Context) -> list[GroupLine]:
    return [_joined_line(context, "labels", each) for each in _labels_by_name(context.catalogue).values()]


def _milestones_by_name(context: Context) -> dict[str, list[_Namesake]]:
    by_name = defaultdict(list)
    for repo in largest_repos(context.catalogue):
        for group in repo.milestones:
            if group.items:
                by_name[group.title].append(
                    _Namesake(repo, milestone_line(context, repo, group), group.items)
                )
    return by_name


def _labels_by_name(catalogue: Catalogue) -> dict[str, list[_Namesake]]:
    by_name = defaultdict(list)
    for repo in largest_repos(catalogue):
        for name, group in repo.labels.items():
            by_name[name].append(_Namesake(repo, label_line(repo, group.facts, group.items), group.items))
    return by_name


def _joined_line(context: Context, of: str, namesakes: list[_Namesake]) -> GroupLine:
    first = namesakes[0]
    if len(namesakes) == 1:
        return first.line if context.only_repo else structs.replace(first.line, note=first.repo.name)
    return GroupLine(
        name=first.line.name,
        path=urls.joined(of, first.line.name),
        counts=count_states([item for each in namesakes for item in each.items]),
        colour=first.line.colour,
        note=f"{len(namesakes)} repositories",
        ending=first.line.ending if all(each.line.ending for each in namesakes) else None,
    )


def _joined_page(context: Context, of: str, name: str, namesakes: list[_Namesake]) -> Iterator[SiteFile]:
    items = newest_first(item for each in namesakes for item in each.items)
    listed = ItemList(context, urls.joined(of, name), items)
    parts = [GroupLine(each.repo.name, each.line.path, each.line.counts) for each in namesakes]
    overflow = Overflow(listed.first.path, name, None, of)
    page = JoinedPage(
        heading=name,
        tab=of,
        listing=listed.first,
        scope=urls.qualifier(of.removesuffix("s"), name),
        kind=of.removesuffix("s").capitalize(),
        parts=overflow.cut(largest_first(parts), _MOST_PARTS, "repositories", "By repository"),
    )
    yield from listed.site_files(page)
    yield from overflow.files
