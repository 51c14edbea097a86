"""Plans the site: which files it has, and the data of each.

Takes the `Context` and the rendered items, asks each kind of page for its files, and gives the `Plan`. To add
a page, list its function here.
"""

from collections.abc import Callable, Iterator

from pullbook.render.diff.bundles import diff_bundles
from pullbook.render.outputs import Batch, Plan, Prepared, Site, SiteFile
from pullbook.render.pages.item.page import item_page_file
from pullbook.render.pages.milestones import indexes, label, milestone
from pullbook.render.pages.releases import backports, release
from pullbook.render.pages.repository import activity, item_lists, linked, overview, queue
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.site import all_repositories, home, people, search, sources, static_files
from pullbook.render.pages.site.redirects import link_maps, redirects_and_sitemaps
from pullbook.render.template_files import templates_version

_FOR_THE_SITE = (
    home.home_page,
    all_repositories.pages_of_all_repositories,
    queue.queue_of_all,
    people.people_pages,
    sources.source_pages,
    linked.linked_for_search,
    search.search_page,
    static_files.definitions_page,
    static_files.static_files,
)
_FOR_EACH_REPOSITORY = (
    overview.overview_page,
    queue.queue_of_repository,
    item_lists.item_lists,
    item_lists.csv_table,
    indexes.milestones_of_repository,
    indexes.labels_of_repository,
    milestone.milestone_pages,
    label.label_pages,
    release.release_pages,
    activity.activity_pages,
    backports.backport_pages,
    item_lists.atom_feed,
    linked.linked_pages,
)


def plan_site(context: Context, prepared: list[Prepared], search_index: Callable[[Context], Batch]) -> Plan:
    files: list[SiteFile] = []
    for site_files in _FOR_THE_SITE:
        files += site_files(context)
    for repo in context.catalogue.repos.values():
        for repository_files in _FOR_EACH_REPOSITORY:
            files += repository_files(context, repo)
    item_pages = [context.line(each.summary).path for each in prepared]
    report_pages = [file.path for file in files if file.path.endswith(".html")]
    files += redirects_and_sitemaps(context, report_pages + item_pages)
    files += link_maps(context, report_pages)
    files += context.attachments.files()
    files += diff_bundles(context.diffs)
    index = search_index(context)
    paths = [file.path for file in files] + index.paths + item_pages

    def one_at_a_time() -> Iterator[SiteFile]:
        while files:
            yield files.pop()  # and so frees its data
        yield from index.files
        for each in prepared:
            yield item_page_file(context, each.summary, each.page, each.size)

    return Plan(_site(context), paths, one_at_a_time())


def _site(context: Context) -> Site:
    settings = context.settings
    return Site(
        title=settings.title or _default_title(list(context.catalogue.repos)),
        base_url=settings.base_url,
        has_own_css=bool(settings.css),
        own_templates=settings.templates,
        templates_version=templates_version(settings.templates),
        has_many_repos=not context.only_repo,
        private_repos=tuple(repo.name for repo in context.catalogue.repos.values() if repo.private),
    )


def _default_title(repos: list[str]) -> str:
    if len(repos) == 1:
        return repos[0]
    owners = {name.partition("/")[0] for name in repos}
    return owners.pop() if len(owners) == 1 else "Pull requests"
