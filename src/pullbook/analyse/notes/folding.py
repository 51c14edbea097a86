"""Folds what a reader would skim into one line: dependency bumps, and a machine's repeated changes."""

import re
from collections import defaultdict

from pullbook.analyse.notes.changes import Change
from pullbook.analyse.notes.credit import distinct
from pullbook.analyse.notes.records import Line
from pullbook.analyse.notes.sections import bump_in
from pullbook.model.items import GHOST, by_name

_FEWEST_BUMPS = 3
_FEWEST_BY_A_PERSON = 4  # commits of one subject, before they pass for a script's
_WHAT_VARIES = re.compile(r"\b[0-9a-f]{7,40}\b|[0-9]+")


def folded(changes: list[Change]) -> list[Line]:
    """`changes` is oldest first."""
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
    """Whether folding would lose nothing that its line says."""
    return change.line.title == change.title and not change.line.originals and not change.line.shipped_in


def _likeness(change: Change) -> object:
    """The same for the changes of one run."""
    is_machines = not change.line.authors and change.author != GHOST
    if not _is_plain(change) or not (is_machines or change.source.sha):
        return change
    title = _WHAT_VARIES.sub("0", change.title) if is_machines else change.title
    return title, change.author, bool(change.source.sha)


def _bumps_line(changes: list[Change]) -> Line:
    newest = {bump.package: bump.version for bump in map(bump_in, changes) if bump}
    packages = [
        f"`{package}` to {newest[package]}" if newest[package] else f"`{package}`"
        for package in sorted(newest, key=by_name)
    ]
    return _joined(f"Bump {', '.join(packages)}", changes)


def _joined(title: str, changes: list[Change]) -> Line:
    """Every pull request keeps its link, and of the commits the last."""
    sources = [source for change in changes for source in change.line.sources]
    commits = [source for source in sources if source.sha]
    linked = [source for source in sources if source.number] + commits[-1:]
    authors = distinct(credit for change in changes for credit in change.line.authors)
    return Line(title, linked, authors, earlier_commits=len(sources) - len(linked))
