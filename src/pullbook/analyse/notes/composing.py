"""From changes to notes: each change once, in its section."""

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.changes import Change, one_for_each_original
from pullbook.analyse.notes.credit import distinct
from pullbook.analyse.notes.folding import folded
from pullbook.analyse.notes.newcomers import new_contributors
from pullbook.analyse.notes.pairing import join_backports, set_reverted_apart
from pullbook.analyse.notes.records import Chapter, Line, Notes
from pullbook.analyse.notes.sections import is_left_out, parse_title, section_of
from pullbook.config.release_notes import BREAKING, OTHER, REVERTED, SECURITY, Layout
from pullbook.model.commit_authors import Credit
from pullbook.model.items import by_name

_LONG_CHAPTER = 20  # lines: a longer one is sorted by area


def compose(title: str, changes: list[Change], repo: Repo, findings: Findings, layout: Layout) -> Notes:
    """`changes` is oldest first."""
    newcomers = new_contributors(changes, repo, findings)
    changes = [part for change in changes for part in one_for_each_original(change, repo, findings)]
    # Pairs come first, so that a revert which is left out still takes its feature with it.
    standing, reverted = set_reverted_apart(join_backports(changes, repo), repo, findings)
    listed = [change for change in standing if not is_left_out(change, layout)]

    sections: dict[str, list[Change]] = {section.title: [] for section in layout.sections}
    for change in listed:
        sections.setdefault(section_of(change, layout), []).append(change)
    sections[OTHER] = sections.pop(OTHER, [])
    chapters = [Chapter(name, _lines(name, each)) for name, each in sections.items() if each]
    if undone := [change.line for change in reverted if not is_left_out(change, layout)]:
        chapters.append(Chapter(REVERTED, undone))

    thanks = _everyone([change.line for change in listed])
    logins = {credit.login for credit in thanks}
    newcomers = [login for login in newcomers if login in logins]
    return Notes(title, repo.host, repo.name, chapters, thanks, newcomers, len(standing) - len(listed))


def _lines(section: str, changes: list[Change]) -> list[Line]:
    lines = [change.line for change in changes] if section in (BREAKING, SECURITY) else folded(changes)
    return sorted(lines, key=_area) if len(lines) > _LONG_CHAPTER else lines


def _area(line: Line) -> tuple[tuple[str, ...], str]:
    title = parse_title(line.title)
    return title.prefixes[:1], title.scope


def _everyone(lines: list[Line]) -> list[Credit]:
    authors = [credit for line in lines for credit in line.authors]
    backporters = [Credit(line.backporter, line.backporter) for line in lines if line.backporter]
    return sorted(distinct(authors + backporters), key=lambda each: (not each.login, by_name(each.name)))
