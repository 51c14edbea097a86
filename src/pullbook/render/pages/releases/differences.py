"""The data from which a browser tells what one release has that another lacks.

A script with the rules of notes would drift from them. So the lines are composed here, for each way in which
a bundle of commits can differ between two releases, and static/compare.js only looks them up.
"""

from pullbook.analyse.notes.bundles import Bundle, bundles_of, differing_commits
from pullbook.analyse.notes.composing import section_order
from pullbook.analyse.notes.records import NoteLine, NoteLink
from pullbook.analyse.notes.scopes import changes_in, notes_of_contents
from pullbook.analyse.shipping.contents import ReleaseContents, contents_of_commits
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.config.release_notes import REVERTED
from pullbook.model import addresses
from pullbook.model.record import Record
from pullbook.render.pages.releases.unreleased import doubt_about
from pullbook.render.pages.shared.context import Context


class Line(Record, array_like=True, omit_defaults=False):
    """static/compare.js reads these fields by position."""

    section: str
    title: str
    sources: list[str]  # "#12", or the start of a hash
    earlier_commits: int
    authors: list[str]
    reverted_by: list[str]
    position: int  # in the history


class BundleLines(Record, array_like=True, omit_defaults=False):
    """A `Bundle`, whose cases each give lines, by index."""

    parts: list[str]
    cases: dict[str, list[int]]


class Differences(Record, omit_defaults=False):
    tags: list[str]  # in the order of the bits
    sections: list[str]
    folded: list[str]  # the sections that start closed
    lines: list[Line]
    bundles: list[BundleLines]
    pages: dict[str, str]  # by source, where the site has one
    pull_url: str  # a number completes it
    commit_url: str
    doubt: str  # why these may not all be the package's own changes


def differences(context: Context, shipped: Shipped, contents: dict[Release, ReleaseContents]) -> Differences:
    """`contents` is that of each release of one package."""
    findings, repo = context.findings, shipped.repo
    tags, series = [release.tag for release in contents], next(iter(contents)).version.series
    commits = differing_commits(shipped, dict(zip(tags, contents.values(), strict=True)))
    differing = findings.keep(contents_of_commits, shipped, commits, series)
    changes = changes_in(differing.commits_of, differing.direct, shipped, findings)
    table = _LineTable(context, shipped)
    bundles = list(map(table.add, findings.keep(bundles_of, shipped, repo.name, tags, commits, changes)))
    return Differences(
        tags=tags,
        sections=table.sections,
        folded=[title for title, is_folded in table.is_folded.items() if is_folded],
        lines=table.lines,
        bundles=[bundle for bundle in bundles if bundle.cases],
        pages=table.pages,
        pull_url=addresses.item_url(repo.host, repo.name, "pull", 0).removesuffix("0"),
        commit_url=addresses.commit_url(repo.host, repo.name, ""),
        doubt=doubt_about(shipped.packages.get(series)),
    )


class _LineTable:
    def __init__(self, context: Context, shipped: Shipped) -> None:
        self.lines: list[Line] = []
        self.pages: dict[str, str] = {}
        self.is_folded: dict[str, bool] = {}  # by section
        self._context = context
        self._shipped = shipped

    @property
    def sections(self) -> list[str]:
        """In the order of notes, though no one bundle has them all."""
        order = section_order(self._context.layout)
        return sorted(
            self.is_folded,
            key=lambda title: (self.is_folded[title], title == REVERTED, [*order, title].index(title)),
        )

    def add(self, bundle: Bundle) -> BundleLines:
        lines = list(map(self._compose, bundle.gains))
        return BundleLines(
            bundle.parts, {case: lines[gain] for case, gain in bundle.cases.items() if lines[gain]}
        )

    def _compose(self, contents: ReleaseContents) -> list[int]:
        context = self._context
        notes = notes_of_contents("", contents, self._shipped.repo, context.findings, context.layout)
        for section in notes.sections:
            self.is_folded[section.title] = section.is_folded and self.is_folded.get(section.title, True)
        first = len(self.lines)
        self.lines += [
            self._line(section.title, line) for section in notes.sections for line in section.lines
        ]
        return list(range(first, len(self.lines)))

    def _line(self, section: str, line: NoteLine) -> Line:
        for source in (*line.sources, *line.reverted_by):
            if item := self._context.catalogue.items.get((self._shipped.repo.name, source.number or 0)):
                self.pages[source.name] = self._context.line(item).path
        return Line(
            section=section,
            title=line.title,
            sources=list(map(_written, line.sources)),
            earlier_commits=line.earlier_commits,
            authors=[credit.name for credit in line.authors],
            reverted_by=list(map(_written, line.reverted_by)),
            position=self._shipped.position_of(line.sources[0].number_or_sha),
        )


def _written(source: NoteLink) -> str:
    return source.sha[:12] if source.sha and not source.number else source.name
