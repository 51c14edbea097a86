"""Finds the folders of the package behind each series of tags, such as `cuda_core/` for `cuda-core-v0.3.1`.

It takes the files at each tag, as packages move and are renamed. A series for which they give no evidence
gets no folders, and nothing is then said to have shipped in it. Nor is a tag evidence where a manifest that
cannot be parsed might have said otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, dirname

from pullbook.model.history import Manifest, Tree
from pullbook.model.record import Record
from pullbook.text.versions import Version, is_plain_prefix, plain_name, version_of

TOP = ""  # as a folder: all that is in no other package's
EVERYTHING = "."  # as a folder: also what is in the others'

_NOT_SHIPPED = re.compile(
    r"(?:^|/)(?:\.[^/]+|_*(?:tests?|testdata|fixtures?|examples?|samples?|docs?|bench(?:es|marks?)?)_*"
    r"|node_modules|vendor|third[-_]party)(?:/|$)"
)


class PackageFolders(Record):
    """Plain data, which a cache can keep."""

    by_tag: dict[str, list[str]] = {}  # only where there is evidence
    unparsed: dict[str, str] = {}  # by tag: the path of a broken manifest that left it without evidence
    now: dict[str, list[str]] = {}  # by series: on the default branch
    gone: list[str] = []  # the folders that it no longer has
    names: dict[str, list[str]] = {}  # by series: what the manifests in its folders call it
    declared: dict[str, list[str]] = {}  # by commit: the names of the packages that it says it changes


def find_folders(versions: dict[str, Version], trees: Iterable[Tree], repo: str) -> PackageFolders:
    """`versions` is by tag, oldest first. `trees` has one for each tag, and then the default branch's."""
    found = PackageFolders()
    prefixes = {version.series for version in versions.values() if not is_plain_prefix(version.series)}
    names: dict[str, set[str]] = defaultdict(set)
    versions_before: dict[str, set[tuple[str, str | None]]] = {}
    for tag, tree in zip([*versions, None], trees, strict=True):
        if tag is None:
            found.now = {series: folders for series in prefixes if (folders := _by_name(series, tree))}
            ever = {folder for folders in found.by_tag.values() for folder in folders}
            found.gone = sorted(ever - tree.folders - {TOP, EVERYTHING})
            break
        version = versions[tag]
        series = version.series
        folders = _by_name(series, tree) if series in prefixes else []
        if not folders and (series not in prefixes or plain_name(series) == plain_name(basename(repo))):
            folders = _of_main_series(version, prefixes - {series}, tree)
        broken = _broken(series if series in prefixes else "", tree)
        if not folders and broken:
            found.unparsed[tag] = broken[0]
        elif not folders:
            folders = _by_version(version, prefixes, tree, versions_before.get(series, set()))
            versions_before[series] = {(each.folder, each.version) for each in tree.manifests.values()}
        if folders:
            found.by_tag[tag] = folders
            names[series].update(each.name for each in tree.manifests.values() if each.folder in folders)
    _fill_in_unparsed(found, versions)
    found.names = {series: sorted(filter(None, each)) for series, each in names.items()}
    return found


def _broken(series: str, tree: Tree) -> list[str]:
    """The paths of the manifests that cannot be parsed, and may be this series'."""
    return [
        path
        for path, each in tree.manifests.items()
        if each.unparsed is not None
        and not _NOT_SHIPPED.search(each.folder)
        and plain_name(series) in plain_name(each.unparsed)
    ]


def _fill_in_unparsed(found: PackageFolders, versions: dict[str, Version]) -> None:
    """Such a tag gets the folders of the one before it in its series, or else of the one after."""
    for tags in (versions, reversed(versions)):
        nearest: dict[str, list[str]] = {}
        for tag in tags:
            series = versions[tag].series
            if tag in found.by_tag:
                nearest[series] = found.by_tag[tag]
            elif tag in found.unparsed and series in nearest:
                found.by_tag[tag] = nearest[series]


def _by_name(series: str, tree: Tree) -> list[str]:
    """The strongest evidence first. Any that fits several folders is none."""
    name, manifests = plain_name(series), tree.manifests.values()

    def candidates() -> Iterable[list[str]]:
        yield [folder for component, folder in tree.components.items() if plain_name(component) == name]
        yield [each.folder for each in manifests if each.folder == series]  # as Go has it
        yield [each.folder for each in manifests if plain_name(each.name) == name]
        yield [each.folder for each in manifests if plain_name(basename(each.name)) == name]
        yield [each.folder for each in manifests if plain_name(basename(each.folder)) == name]
        if _broken(series, tree):
            return
        yield [folder for folder in tree.folders if plain_name(folder) == name]
        shallow = (folder for folder in tree.folders if folder.count("/") == 1)
        yield [
            each for each in shallow if plain_name(basename(each)) == name and not _NOT_SHIPPED.search(each)
        ]

    for folders in map(set, candidates()):
        if len(folders) > 1:
            folders = {folder for folder in folders if not _NOT_SHIPPED.search(folder)}
        if len(folders) == 1:
            return list(folders)
    return []


def _of_main_series(version: Version, others: set[str], tree: Tree) -> list[str]:
    """Tags that name no package are of the one at the top, or else of those with no tags of their own."""
    at_top = [each for each in tree.manifests.values() if each.folder == TOP]
    if any(each.unparsed is not None for each in at_top):
        return []
    if any(each.builds_on_others for each in at_top):
        return [EVERYTHING]
    is_package = any(not each.is_private or _has_version(each, version) for each in at_top)
    if is_package or tree.has_build_file or tree.folders & {"src", "lib", "include"}:
        return [TOP]
    untagged = [each for each in _untagged(others, tree) if not each.is_private]
    if any(each.unparsed is not None for each in untagged):
        return []
    fitting = [each for each in untagged if each.version is None or _has_version(each, version)]
    # A manifest that does not lie beside the tagged packages is more likely a tool's or a binding's.
    parents = {dirname(folder) for series in others for folder in _by_name(series, tree)}
    beside = {each.folder for each in fitting if each.version or dirname(each.folder) in parents}
    return sorted(beside) or [TOP]


def _by_version(
    version: Version, prefixes: set[str], tree: Tree, before: set[tuple[str, str | None]]
) -> list[str]:
    """The one manifest that has gained the tag's version since the tag before."""
    if not any(_has_version(each, version) for each in tree.manifests.values()):
        return []
    folders = {
        each.folder
        for each in _untagged(prefixes, tree)
        if _has_version(each, version) and (each.folder, each.version) not in before
    }
    return list(folders) if len(folders) == 1 else []


def _untagged(prefixes: set[str], tree: Tree) -> list[Manifest]:
    taken = {folder for series in prefixes for folder in _by_name(series, tree)}
    return [
        each
        for each in tree.manifests.values()
        if each.folder not in taken and not _NOT_SHIPPED.search(each.folder)
    ]


def _has_version(manifest: Manifest, version: Version) -> bool:
    own = version_of(manifest.version or "", [])
    return own is not None and own.numbers == version.numbers
