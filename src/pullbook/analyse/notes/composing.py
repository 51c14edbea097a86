"""Turns the facts of some changes into finished notes: each change once, in its section, with thanks.

This is the order in which the other modules' rules apply. What a reader would skim, such as dependency bumps,
shares one line.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from pullbook.analyse.notes.changes import Change, changes_of, join_backports
from pullbook.analyse.notes.credit import distinct
from pullbook.analyse.notes.facts import ChangeFacts
from pullbook.analyse.notes.records import NoteLine, Notes, NoteSection
from pullbook.analyse.notes.reverts import set_reverted_apart
from pullbook.analyse.notes.sections import bump_in, is_left_out, section_and_concern
from pullbook.config.release_notes import (
    BREAKING,
    DOCUMENTATION,
    FOLDED,
    MAINTENANCE,
    OTHER,
    REVERTED,
    SECURITY,
    Layout,
)
from pullbook.model.commit_authors import Credit
from pullbook.model.items import GHOST, by_name
from pullbook.text.titles import read_prefixes

_LONG_SECTION = 20  # lines: a longer one is sorted by area
_FEWEST_BUMPS = 3
_FEWEST_BY_A_PERSON = 4  # commits of one subject, before they pass for a script's
_WHAT_VARIES = re.compile(r"\b[0-9a-f]{7,40}\b|[0-9]+")


class _Place(NamedTuple):
    """Where a line goes. Places sort in the order of the notes."""

    is_folded: bool
    earlier_candidate: str
    rank: int
    title: str

    @property
    def heading(self) -> str:
        return f"{self.title} already in {self.earlier_candidate}" if self.earlier_candidate else self.title


def compose(
    title: str, host: str, repo: str, landed: list[ChangeFacts], newcomers: list[str], layout: Layout
) -> Notes:
    """`landed` is oldest first. It reads nothing but its arguments, so that its result can be kept."""
    changes = [change for facts in landed for change in changes_of(facts, repo)]
    # Pairs come first, so that a revert which is left out still takes its feature with it.
    standing, reverted = set_reverted_apart(join_backports(changes, repo), repo)
    listed = [change for change in standing if not is_left_out(change, layout)]

    sections = _sections(listed, layout)
    if undone := [change.line for change in reverted if not is_left_out(change, layout)]:
        sections.append(NoteSection(REVERTED, undone, is_folded=True))

    thanks = _everyone([change.line for change in listed])
    logins = {credit.login for credit in thanks}
    newcomers = [login for login in newcomers if login in logins]
    return Notes(title, host, repo, sections, thanks, newcomers, len(standing) - len(listed))


def section_order(layout: Layout) -> list[str]:
    order = [section.title for section in layout.sections if section.title != OTHER]
    order.insert(len(order) if layout.is_projects_own else order.index(DOCUMENTATION), OTHER)
    return order


def _sections(changes: list[Change], layout: Layout) -> list[NoteSection]:
    """First what is new, then what the candidate before had, then what is folded."""
    order = section_order(layout)
    groups: dict[_Place, list[Change]] = defaultdict(list)
    for change in changes:
        title, concern = section_and_concern(change, layout)
        title = MAINTENANCE if change.facts.is_outside_packages else title
        is_folded = change.facts.is_outside_packages or (title in FOLDED and not layout.is_projects_own)
        change.line.concern = "none" if is_folded else concern
        candidate = "" if is_folded else change.facts.earlier_candidate or ""
        rank = order.index(title) if title in order else len(order)
        groups[_Place(is_folded, candidate, rank, title)].append(change)
    return [
        NoteSection(place.heading, _lines(place.title, groups[place]), place.is_folded)
        for place in sorted(groups)
    ]


def _lines(section: str, changes: list[Change]) -> list[NoteLine]:
    lines = [change.line for change in changes] if section in (BREAKING, SECURITY) else _shortened(changes)
    if len(lines) > _LONG_SECTION:
        lines.sort(key=lambda line: (bool(line.shipped_in), _area(line)))
    return lines


def _area(line: NoteLine) -> tuple[tuple[str, ...], str]:
    title = read_prefixes(line.title)
    return title.prefixes[:1], title.scope


def _everyone(lines: list[NoteLine]) -> list[Credit]:
    authors = [credit for line in lines for credit in line.authors]
    backporters = [Credit(line.backporter, line.backporter) for line in lines if line.backporter]
    return sorted(distinct(authors + backporters), key=lambda each: (not each.login, by_name(each.name)))


def _shortened(changes: list[Change]) -> list[NoteLine]:
    """Dependency bumps share one line, and so do a machine's repeated changes. `changes` is oldest first."""
    bumps = [change for change in changes if bump_in(change) and _is_plain(change)]
    packages = {bump.package for bump in map(bump_in, bumps) if bump}
    if len(bumps) < _FEWEST_BUMPS and len(packages) == len(bumps):
        bumps = []
    runs: dict[object, list[Change]] = defaultdict(list)
    in_bumps = set(bumps)
    for change in changes:
        if change not in in_bumps:
            runs[_likeness(change)].append(change)

    lines = []
    for run in runs.values():
        if len(run) >= (_FEWEST_BY_A_PERSON if run[0].line.authors else 2):
            lines.append(_joined(run[-1].line.title, run))
        else:
            lines += [change.line for change in run]
    return [*lines, _bumps_line(bumps)] if bumps else lines


def _is_plain(change: Change) -> bool:
    """Whether joining would lose nothing that its line says."""
    return change.line.title == change.title and not change.line.originals and not change.line.shipped_in


def _likeness(change: Change) -> object:
    """The same for the changes of one run."""
    is_machines = not change.line.authors and change.author != GHOST
    if not _is_plain(change) or not (is_machines or change.source.sha):
        return change
    title = _WHAT_VARIES.sub("0", change.title) if is_machines else change.title
    return title, change.author, bool(change.source.sha)


def _bumps_line(changes: list[Change]) -> NoteLine:
    newest = {bump.package: bump.version for bump in map(bump_in, changes) if bump}
    packages = [
        f"`{package}` to {newest[package]}" if newest[package] else f"`{package}`"
        for package in sorted(newest, key=by_name)
    ]
    return _joined(f"Bump {', '.join(packages)}", changes)


def _joined(title: str, changes: list[Change]) -> NoteLine:
    """Every pull request keeps its link, and of the commits the last."""
    sources = [source for change in changes for source in change.line.sources]
    commits = [source for source in sources if source.sha]
    linked = [source for source in sources if source.number] + commits[-1:]
    authors = distinct(credit for change in changes for credit in change.line.authors)
    issues = sorted({number for change in changes for number in change.line.issues})
    return NoteLine(title, linked, authors, earlier_commits=len(sources) - len(linked), issues=issues)
