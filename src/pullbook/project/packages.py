"""The step that reads a clone for the folders of its packages, and checks the setting `[packages]`."""

from functools import partial

from pullbook.analyse.shipping.package_folders import PackageFolders, find_folders
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.project.clones import Opened
from pullbook.project.store import Store
from pullbook.read.git.clone import GitFailed
from pullbook.read.git.trees import named_in_changesets, trees_at
from pullbook.text.versions import series_of_prefix, version_of


def kept_folders(opened: Opened, store: Store, releases: list[Release], tip: str) -> PackageFolders:
    """What a partial clone gives is never kept, so that one that is mended gives the whole."""
    versions = {release.tag: release.version for release in releases}
    if len({version.series for version in versions.values()}) < 2:
        return PackageFolders()
    commits = [*(release.commit for release in releases), tip]

    def read(with_content: bool) -> PackageFolders:
        found = find_folders(versions, trees_at(opened.clone, commits, with_content), opened.repo)
        if with_content:
            found.declared = named_in_changesets(opened.clone, opened.history.commits)
        return found

    inputs = versions, commits, opened.history.branches
    try:
        return store.result_of(f"packages {opened.repo}", inputs, partial(read, True), PackageFolders)
    except GitFailed:
        pass
    try:
        return read(False)
    except GitFailed:
        return PackageFolders()


def check_packages(clones: list[tuple[Opened, Shipped]], settings: Settings, console: Reporter) -> None:
    for opened, shipped in clones:
        unparsed = {path: tag for each in shipped.packages.values() for tag, path in each.unparsed.items()}
        for path, tag in unparsed.items():
            console.info(
                f"{opened.clone.path}: {path} cannot be parsed at {tag}, so only other tags can show that "
                "package's folders. To be sure of them, give them under `[packages]` in pullbook.toml."
            )
        if unknown := [package for package in shipped.packages.values() if package.folders is None]:
            names = ", ".join(each.name for each in unknown[:5]) + (", …" if unknown[5:] else "")
            console.info(
                f"{opened.clone.path}: cannot tell the folders of {names}, so nothing is said to have "
                "shipped there. Give them under "
                f'`[packages]` in pullbook.toml, like "{unknown[0].prefix}" = ["FOLDER/"].'
            )
    if clones and settings.packages:
        versions = (
            version_of(tag.name, settings.release_tags) for each, _ in clones for tag in each.history.tags
        )
        tagged = {version.series for version in versions if version}
        for prefix in settings.packages:
            if series_of_prefix(prefix) not in tagged:
                console.warn(
                    f"`[packages]` has {prefix!r}, but no release's tag is that and a version. "
                    'Write the prefix as the tags do, like "radar-v" for radar-v1.2.0.'
                )
