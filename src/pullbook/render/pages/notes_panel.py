"""Release notes on a page, with the files behind Copy and Download."""

from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.groups import Repo
from pullbook.analyse.notes import Chapter, Notes
from pullbook.export.notes_text import as_markdown
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.outputs import SiteFile, data_script, verbatim
from pullbook.render.pages.context import Context

_MOST_NOTES = 400


class NotesPanel(Record):
    notes: Notes
    not_shown: int
    markdown: str  # the path of the file
    script: str  # the path of the same text as data


class PanelAndFiles(NamedTuple):
    record: NotesPanel
    files: list[SiteFile]


def notes_panel(context: Context, repo: Repo, page_path: str, notes: Notes) -> PanelAndFiles:
    shown = _shortened(notes)
    panel = NotesPanel(
        shown, notes.size - shown.size, urls.notes(page_path), urls.data(urls.sibling(page_path, "notes"))
    )
    markdown = as_markdown(notes)
    files = [
        SiteFile(panel.markdown, verbatim, markdown.encode()),
        SiteFile(panel.script, data_script, markdown),
    ]
    return PanelAndFiles(panel, files if notes.size else [])


def _shortened(notes: Notes) -> Notes:
    room = _MOST_NOTES
    chapters = []
    for chapter in notes.chapters:
        if room > 0:
            chapters.append(Chapter(chapter.title, chapter.lines[:room]))
        room -= len(chapter.lines)
    thanks = notes.thanks[:_MOST_NOTES]
    if unnamed := len(notes.thanks) - len(thanks):
        thanks.append(words.count(unnamed, "other"))
    return structs.replace(notes, chapters=chapters, thanks=thanks)
