"""Tells which packages a change belongs to, in a repository that releases several.

It takes the releases, the folders that were found for them and the setting `[packages]`. A package whose
tags changed their prefix stays one package.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename, dirname

from pullbook.analyse.shipping.package_folders import EVERYTHING, TOP, PackageFolders
from pullbook.analyse.shipping.releases import Release, Releases, without_other_names
from pullbook.text.versions import plain_name, series_of_prefix


@dataclass(eq=False)
class Package:
    series: str  # the prefix of its newest tags, which may be empty
    name: str
    folders: tuple[str, ...] | None  # all that it has had; None if they cannot be told
    releases: list[Release]  # oldest first
    names: set[str] = field(default_factory=set)  # all that it goes by, as `plain_name` spells them
    top_in: set[str] = field(default_factory=set)  # the tags at which it was the top of the repository
    is_removed: bool = False  # the default branch has none of its folders, so it gets no more releases
    unparsed: dict[str, str] = field(default_factory=dict)  # by tag: a broken manifest that hid its folders

    @cached_property
    def lines(self) -> set[tuple[int, ...]]:
        """Each start of a version that it has, which a release branch may be named for."""
        numbers = [release.version.numbers for release in self.releases]
        return {each[:length] for each in numbers for length in range(len(each) + 1)}

    @property
    def prefix(self) -> str:
        """As the setting `[packages]` has it."""
        tag = self.releases[-1].tag
        rest = tag.removeprefix(self.series)
        return tag[: len(tag) - len(rest) + next((at for at, each in enumerate(rest) if each.isdigit()), 0)]


def find_packages(
    releases: list[Release], found: PackageFolders, given: Mapping[str, list[str]], repo: str
) -> dict[str, Package]:
    """By series; empty if the repository is one package. It gives a renamed series' releases the new name."""
    given = {series_of_prefix(prefix): folders for prefix, folders in given.items()}
    by_series: dict[str, list[Release]] = defaultdict(list)
    for release in releases:
        by_series[release.version.series].append(release)
    if len(by_series) < 2 and not any(series and series in given for series in by_series):
        return {}

    def folders_at(release: Release) -> list[str]:
        return given.get(release.version.series) or found.by_tag.get(release.tag, [])

    packages: list[Package] = []
    for series, own in sorted(by_series.items(), key=lambda each: each[1][-1].at, reverse=True):
        folders = {folder for release in own for folder in folders_at(release)}
        if folders and series not in given:
            folders.update(found.now.get(series, ()))
        names = {series, *found.names.get(series, ()), *map(basename, folders)}
        package = Package(series, series, tuple(sorted(folders)) or None, own, set(map(plain_name, names)))
        package.top_in = {release.tag for release in own if TOP in folders_at(release)}
        if series not in given:
            package.unparsed = {
                each.tag: found.unparsed[each.tag] for each in own if each.tag in found.unparsed
            }
        if later := next((each for each in packages if _became(package, each)), None):
            _join(package, later)
        else:
            packages.append(package)
    for package in packages:
        own_folders = [
            basename(each) for each in folders_at(package.releases[-1]) if each not in (TOP, EVERYTHING)
        ]
        package.name = package.series or (" and ".join(own_folders) if len(own_folders) < 3 else "")
        package.name = package.name or basename(repo)
        package.is_removed = bool(package.folders and set(package.folders) <= set(found.gone))
        if not package.series:
            package.names.add(plain_name(basename(repo)))
    for package in packages:
        for release in package.releases:
            release.version = release.version._replace(series=package.series)
        package.releases = without_other_names(package.releases)  # some tag a version both ways
    if len(packages) == 1 and packages[0].series not in given:
        return {}
    return {package.series: package for package in sorted(packages, key=lambda each: each.name)}


def _became(old: Package, new: Package) -> bool:
    """Whether they are one package, whose tags changed their prefix."""
    tagged = {(release.commit, release.version[1:]) for release in new.releases}
    is_twin = all((release.commit, release.version[1:]) in tagged for release in old.releases)
    if (old.top_in and new.top_in) or (is_twin and old.folders and old.folders == new.folders):
        return True
    last, first = old.releases[-1], new.releases[0]
    if last.at > first.at or last.commit == first.commit:
        return False
    if old.folders and new.folders:
        return bool(set(old.folders) & set(new.folders))
    # With no folder to go by, it takes versions that go on counting, at the top of the repository.
    goes_on = len(old.releases) > 1 and last.version.numbers < first.version.numbers
    return goes_on and not old.folders and first.tag in new.top_in


def _join(old: Package, new: Package) -> None:
    new.releases = sorted([*old.releases, *new.releases], key=lambda each: each.at)
    new.folders = tuple(sorted({*(old.folders or ()), *(new.folders or ())}))
    new.names |= old.names
    new.unparsed = old.unparsed | new.unparsed
    new.top_in |= old.top_in if old.folders else {release.tag for release in old.releases}


class PackageFinder:
    def __init__(self, packages: dict[str, Package], releases: Releases, found: PackageFolders) -> None:
        self._releases = releases
        self._declared = found.declared
        self._by_folder: dict[str, list[Package]] = defaultdict(list)
        self._by_name: dict[str, str] = {}
        self._unknown = {series for series, package in packages.items() if package.folders is None}
        for package in packages.values():
            for folder in package.folders or ():
                self._by_folder[folder].append(package)
            self._by_name.update(dict.fromkeys(package.names if package.folders else (), package.series))

    def series_of(self, paths: Iterable[str], commits: list[str]) -> frozenset[str]:
        """Of the packages that a change touches, or may touch if their folders are not known.

        The first of its commits is the one that landed.
        """
        touched = {package.series for package in self._by_folder.get(EVERYTHING, ())}
        for path in paths:
            # A package inside another's folder is no part of that one.
            folder = next((each for each in _upwards(path) if each in self._by_folder), TOP)
            touched.update(() if folder else self._unknown)
            owners = self._by_folder.get(folder, ())
            touched.update(each.series for each in owners if folder or self._was_at_top(each, commits[0]))
        declared = (plain_name(name) for sha in commits for name in self._declared.get(sha, ()))
        return frozenset(touched | {self._by_name[name] for name in declared if name in self._by_name})

    def _was_at_top(self, package: Package, sha: str) -> bool:
        """Many a repository starts as one package, which later moves into a folder."""
        release = self._releases.first(sha, package.series)
        around = (release, release.previous) if release else package.releases[-1:]
        return any(each and each.tag in package.top_in for each in around)


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = dirname(path)
