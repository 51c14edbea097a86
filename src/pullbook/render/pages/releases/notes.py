"""Release notes on a page, with the files behind Copy and Download.

Takes the notes of a milestone or release, and gives the record that templates/parts/notes.html draws. Long
notes are cut on the page, and whole in the files.
"""

import re
from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.notes.records import NoteLink, Notes
from pullbook.export.notes_text import as_markdown
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.text import wording

_MOST_NOTES = 400


class NotesPanel(Record):
    notes: Notes  # shortened; the Markdown has the rest
    not_shown: int
    paths: dict[str, str]  # by a source's name: its page, or else its address on GitHub
    thanks: list[str]
    markdown: str  # the path of the file
    script: str  # the path of the same text as data
    file_name: str


class PanelAndFiles(NamedTuple):
    record: NotesPanel
    files: list[SiteFile]


def notes_panel(context: Context, repo: Repo, page_path: str, notes: Notes) -> PanelAndFiles:
    shown = shortened(notes, _MOST_NOTES)
    thanks = [credit.name for credit in shown.thanks]
    if unnamed := len(notes.thanks) - len(thanks):
        thanks.append(wording.count(unnamed, "other"))
    panel = NotesPanel(
        notes=shown,
        not_shown=notes.size - shown.size,
        paths=source_paths(shown, repo, context),
        thanks=thanks,
        markdown=urls.notes(page_path),
        script=urls.data(urls.sibling(page_path, "notes")),
        file_name="-".join(re.findall(r"[A-Za-z0-9.]+", f"{notes.title[:80]} notes.md")).lstrip(".-"),
    )
    files = [SiteFile(panel.markdown, notes_file, notes), SiteFile(panel.script, notes_script, notes)]
    return PanelAndFiles(panel, files if notes.size else [])


def notes_file(site: Site, path: str, notes: Notes, stored: bytes) -> bytes:
    return as_markdown(notes).encode()


def notes_script(site: Site, path: str, notes: Notes, stored: bytes) -> bytes:
    return data_script(site, path, as_markdown(notes), stored)


def source_paths(notes: Notes, repo: Repo, context: Context) -> dict[str, str]:
    lines = [line for section in notes.sections for line in section.lines]
    sources = [source for line in lines for source in (*line.sources, *line.reverted_by)]
    return {source.name: _path(source, repo, context) for source in sources}


def _path(source: NoteLink, repo: Repo, context: Context) -> str:
    item = context.catalogue.items.get((repo.name, source.number or 0))
    return context.line(item).path if item else source.url(repo.host, repo.name)


def shortened(notes: Notes, most: int) -> Notes:
    room = most
    sections = []
    for section in notes.sections:
        if room > 0:
            sections.append(structs.replace(section, lines=section.lines[:room]))
        room -= len(section.lines)
    return structs.replace(notes, sections=sections, thanks=notes.thanks[:most])
