"""The data from which a browser tells what one release has that another lacks.

Notes for every pair of releases would be too many, and a script with the rules of notes would drift from
them. So the commits are split into bundles that have no bearing on each other. A bundle can differ between
two releases in only a few ways, and its lines are composed for each. static/compare.js looks them up.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from pullbook.analyse.notes.changes import Change, change_of_absent, change_of_commit, change_of_pull
from pullbook.analyse.notes.composing import section_order
from pullbook.analyse.notes.records import NoteLine, NoteLink
from pullbook.analyse.notes.reverts import set_reverted_apart
from pullbook.analyse.notes.scopes import notes_of_contents
from pullbook.analyse.shipping.contents import ReleaseContents, contents_of_commits
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.config.release_notes import REVERTED
from pullbook.model import addresses
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.render.pages.releases.unreleased import doubt_about
from pullbook.render.pages.shared.context import Context

_ChangeName = int | str  # a pull request's number, or the hash of a commit that belongs to none


class Line(Record, array_like=True, omit_defaults=False):
    """static/compare.js reads these fields by position."""

    section: str
    title: str
    sources: list[str]  # "#12", or the start of a hash
    earlier_commits: int
    authors: list[str]
    reverted_by: list[str]
    position: int  # in the history


class Bundle(Record, array_like=True, omit_defaults=False):
    # For each part of the bundle, the releases that have it: a hexadecimal number with a bit for each.
    parts: list[str]
    # "10 11" is for a start that has only the first part and an end that has both. It gives lines, by index.
    cases: dict[str, list[int]]


class Differences(Record, omit_defaults=False):
    tags: list[str]  # in the order of the bits
    sections: list[str]
    folded: list[str]  # the sections that start closed
    lines: list[Line]
    bundles: list[Bundle]
    pages: dict[str, str]  # by source, where the site has one
    pull_url: str  # a number completes it
    commit_url: str
    doubt: str  # why these may not all be the package's own changes


def differences(context: Context, shipped: Shipped, contents: dict[Release, ReleaseContents]) -> Differences:
    """`contents` is that of each release of one package."""
    return _Bundler(context, shipped, contents).differences()


class _Bundler:
    def __init__(self, context: Context, shipped: Shipped, contents: dict[Release, ReleaseContents]) -> None:
        self._context = context
        self._shipped = shipped
        self._releases = list(contents)
        self._series = self._releases[0].version.series
        self._having = shipped.graph.containment([release.commit for release in contents])
        shas = {commit.sha for each in contents.values() for commit in _commits_in(each, shipped)}
        everywhere = (1 << len(contents)) - 1
        self._commits = self._newest_first(
            [shipped.graph[sha] for sha in shas if self._having[sha] != everywhere]
        )
        self._changes = self._changes_in(contents_of_commits(shipped, self._commits, self._series))
        self._originals: dict[_ChangeName, set[_ChangeName]] = {
            _name(change.source): {number for _, number in change.originals}
            for change in self._changes
            if change.originals and all(repo == shipped.repo.name for repo, _ in change.originals)
        }
        self._lines: list[Line] = []
        self._pages: dict[str, str] = {}
        self._is_folded: dict[str, bool] = {}  # by section

    def differences(self) -> Differences:
        repo = self._shipped.repo
        bundles = [self._bundle(commits) for commits in self._bundled_commits()]
        return Differences(
            tags=[release.tag for release in self._releases],
            sections=sorted(self._is_folded, key=self._place),
            folded=[title for title, is_folded in self._is_folded.items() if is_folded],
            lines=self._lines,
            bundles=[bundle for bundle in bundles if bundle.cases],
            pages=self._pages,
            pull_url=addresses.item_url(repo.host, repo.name, "pull", 0).removesuffix("0"),
            commit_url=addresses.commit_url(repo.host, repo.name, ""),
            doubt=doubt_about(self._shipped.packages.get(self._series)),
        )

    def _place(self, section: str) -> tuple[bool, bool, int]:
        """As in notes, though no one bundle has all the sections."""
        order = section_order(self._context.layout)
        return self._is_folded[section], section == REVERTED, [*order, section].index(section)

    def _newest_first(self, commits: list[Commit]) -> list[Commit]:
        return sorted(commits, key=lambda commit: -self._shipped.graph.position[commit.sha])

    def _changes_in(self, contents: ReleaseContents) -> list[Change]:
        """Oldest first."""
        repo, findings = self._shipped.repo, self._context.findings
        changes = [change_of_pull(pull, repo, findings) for pull in contents.pulls]
        changes += [change_of_absent(pull, repo, findings) for pull in contents.absent]
        changes += [change_of_commit(each, repo, findings) for each in contents.direct if not each.is_merge]
        return sorted(changes, key=lambda change: self._position(change.source))

    def _position(self, source: NoteLink) -> int:
        landing = self._shipped.landings.get(source.number or 0)
        return self._shipped.graph.position.get(landing.commit.sha if landing else source.sha or "", 0)

    def _change_of(self, commit: Commit) -> _ChangeName:
        copy = self._shipped.copies.get(commit.sha)
        original = copy.original.sha if copy else commit.sha
        return self._shipped.owner.get(commit.sha) or self._shipped.original_of(commit) or original

    def _stands_for(self, commit: Commit) -> set[_ChangeName]:
        """A cherry-pick or a backport is the same change as its original."""
        change = self._change_of(commit)
        return self._originals.get(change) or {change}

    def _related(self) -> Iterator[tuple[_ChangeName, _ChangeName]]:
        """The changes whose lines depend on whether the other is in the same notes."""
        shipped = self._shipped
        for commit in self._commits:
            for other in (commit.sha, *self._stands_for(commit)):
                yield self._change_of(commit), other
            for revert in shipped.reverts.undone_by.get(commit.sha, ()):
                yield commit.sha, revert
        for number, landing in shipped.landings_without_commits.items():
            yield number, landing.commit.sha
        set_reverted_apart(self._changes, shipped.repo, self._context.findings)  # notes them on the lines
        for change in self._changes:
            for source in (*change.line.sources, *change.line.reverted_by):
                yield _name(change.source), _name(source)

    def _bundled_commits(self) -> list[list[Commit]]:
        """Related commits stay together. Those that the same releases have share a bundle, to save work."""
        leaders: dict[_ChangeName, _ChangeName] = {}

        def leader(name: _ChangeName) -> _ChangeName:
            while name in leaders:
                name = leaders[name]
            return name

        for one, other in self._related():
            if leader(one) != leader(other):
                leaders[leader(other)] = leader(one)
        related = defaultdict(list)
        for commit in self._commits:
            related[leader(commit.sha)].append(commit)
        bundles: dict[frozenset[int], list[Commit]] = defaultdict(list)
        for commits in related.values():
            bundles[frozenset(self._having[commit.sha] for commit in commits)] += commits
        return [self._newest_first(commits) for commits in bundles.values()]

    def _bundle(self, commits: list[Commit]) -> Bundle:
        parts = sorted({self._having[commit.sha] for commit in commits})
        # One release stands for all those that have the same parts.
        places = {"".join(str(part >> at & 1) for part in parts): at for at in range(len(self._releases))}
        held = {
            state: {commit.sha for commit in commits if self._having[commit.sha] >> at & 1}
            for state, at in places.items()
        }
        known = {state: self._standing_in(shas) for state, shas in held.items()}
        composed: dict[tuple[str, ...], list[int]] = {(): []}
        cases = {}
        for start, end in permutations(places, 2):
            gained = held[end] - held[start]
            new = [
                each for each in commits if each.sha in gained and not self._stands_for(each) <= known[start]
            ]
            shas = tuple(commit.sha for commit in new)
            if shas not in composed:
                composed[shas] = self._compose(new)
            if composed[shas]:
                cases[f"{start} {end}"] = composed[shas]
        return Bundle([f"{part:x}" for part in parts], cases)

    def _standing_in(self, shas: set[str]) -> set[_ChangeName]:
        """A release whose backport was reverted lacks the change after all."""
        shipped = self._shipped
        standing = [sha for sha in shas if not shipped.reverts.standing(sha, shas.__contains__)]
        return {name for sha in standing for name in self._stands_for(shipped.graph[sha])}

    def _compose(self, commits: list[Commit]) -> list[int]:
        context, shipped = self._context, self._shipped
        contents = contents_of_commits(shipped, commits, self._series)
        notes = notes_of_contents("", contents, shipped.repo, context.findings, context.layout)
        for section in notes.sections:
            self._is_folded[section.title] = section.is_folded and self._is_folded.get(section.title, True)
        first = len(self._lines)
        self._lines += [
            self._line(section.title, line) for section in notes.sections for line in section.lines
        ]
        return list(range(first, len(self._lines)))

    def _line(self, section: str, line: NoteLine) -> Line:
        for source in (*line.sources, *line.reverted_by):
            if item := self._context.catalogue.items.get((self._shipped.repo.name, source.number or 0)):
                self._pages[source.name] = self._context.line(item).path
        return Line(
            section=section,
            title=line.title,
            sources=list(map(_written, line.sources)),
            earlier_commits=line.earlier_commits,
            authors=[credit.name for credit in line.authors],
            reverted_by=list(map(_written, line.reverted_by)),
            position=self._position(line.sources[0]),
        )


def _commits_in(contents: ReleaseContents, shipped: Shipped) -> Iterator[Commit]:
    yield from contents.direct
    yield from contents.repeats
    for number, commits in contents.commits_of.items():
        yield from commits or [shipped.landings[number].commit]


def _name(source: NoteLink) -> _ChangeName:
    return source.number or source.sha or ""


def _written(source: NoteLink) -> str:
    return source.sha[:12] if source.sha and not source.number else source.name
