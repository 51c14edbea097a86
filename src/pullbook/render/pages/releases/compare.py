"""The page that compares any two releases of one package, for someone who upgrades across several.

Takes what each release holds, and gives templates/compare.html with a file of data for each package.
"""

from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.shipping.contents import ReleaseContents
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.releases.differences import differences
from pullbook.render.pages.shared.context import Context
from pullbook.render.templating import Page, page_file


class Choice(Record):
    tag: str
    path: str
    previous: str | None
    is_final: bool
    other_tags: tuple[str, ...]


class ComparedPackage(Record):
    name: str
    script: str  # the path of its data
    releases: list[Choice]  # the highest version first


class ComparePage(Page):
    template = "compare.html"
    packages: list[ComparedPackage]  # the one released last comes first


def comparison_files(
    context: Context, shipped: Shipped, contents: dict[Release, ReleaseContents]
) -> Iterator[SiteFile]:
    repo = shipped.repo
    path = urls.comparison(repo.name)
    by_series = defaultdict(list)
    for release in reversed(shipped.releases.oldest_first):
        by_series[release.version.series].append(release)
    packages = []
    for series, releases in by_series.items():
        releases.sort(key=lambda release: release.version, reverse=True)
        choices = [
            Choice(
                each.tag,
                urls.release(repo.name, each.tag),
                each.previous.tag if each.previous else None,
                each.is_final,
                each.other_tags,
            )
            for each in releases
        ]
        script = urls.data(urls.sibling(path, urls.slug(series)))
        name = shipped.packages[series].name if shipped.packages else repo.name
        packages.append(ComparedPackage(name, script, choices))
        data = differences(context, shipped, {release: contents[release] for release in releases})
        yield SiteFile(script, data_script, data)
    page = ComparePage(packages, heading="Compare releases", repo=context.nav(repo), tab="releases")
    yield page_file(path, page)
