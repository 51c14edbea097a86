"""Gives finished release notes as plain data: as JSON, or through a user's Jinja template.

The keys are documented in docs/notes.md, and others' programs rely on them. So they are spelled out here, and
do not follow from the records.
"""

import re
import traceback
from pathlib import Path
from typing import Any

import msgspec

from pullbook.analyse.notes.records import NoteLine, NoteLink, Notes
from pullbook.errors import PullbookError
from pullbook.model import addresses
from pullbook.model.commit_authors import Credit
from pullbook.read.files.decoding import read_text
from pullbook.text.markdown import CODE_SPAN, LONGEST_TITLE, with_code_spans

_TEMPLATE_IN_TRACEBACKS = "<template>"
_RST_MARKUP = re.compile(r"[\\`*|]|_(?![^\W_])")
_STARTS_AN_RST_BLOCK = re.compile(r"[-+.:>]|\(?[\w#]+[.)] ")


def as_json(notes: Notes) -> bytes:
    return msgspec.json.encode(as_data(notes)) + b"\n"


def as_data(notes: Notes) -> dict[str, Any]:
    return {
        "title": notes.title,
        "repo": notes.repo,
        "sections": [
            {
                "title": section.title,
                "folded": section.is_folded,
                "changes": [_change(notes, line) for line in section.lines],
            }
            for section in notes.sections
        ],
        "contributors": [_person(credit) for credit in notes.thanks],
        "new_contributors": notes.new_contributors,
        "warnings": [shortfall.text for shortfall in notes.shortfalls],
    }


def _change(notes: Notes, line: NoteLine) -> dict[str, Any]:
    return {
        "title": line.title,
        "links": [_link(notes, source) for source in line.sources],
        "authors": [_person(credit) for credit in line.authors],
        "issues": [
            {"number": number, "url": addresses.item_url(notes.host, notes.repo, "issue", number)}
            for number in line.issues
        ],
        "backport_of": line.originals,
        "backported_by": line.backporter,
        "reverted_by": [_link(notes, source) for source in line.reverted_by],
        "already_in": line.shipped_in,
        "unlinked_commits": line.earlier_commits,
    }


def _link(notes: Notes, source: NoteLink) -> dict[str, Any]:
    url = source.url(notes.host, notes.repo)
    return {"name": source.name, "number": source.number, "commit": source.sha, "url": url}


def _person(credit: Credit) -> dict[str, Any]:
    return {"name": credit.name, "login": credit.login}


class NotesTemplate:
    """It is compiled at once, so that a slip in it shows before the dumps are read."""

    def __init__(self, path: str) -> None:
        from jinja2 import FunctionLoader, StrictUndefined, TemplateSyntaxError  # slow to import
        from jinja2.sandbox import SandboxedEnvironment

        environment = SandboxedEnvironment(
            loader=FunctionLoader(_refuse_to_load),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters["markdown"] = with_code_spans
        environment.filters["rst"] = as_rst
        self._path = path
        try:
            self._template = environment.from_string(read_text(Path(path)))
        except TemplateSyntaxError as error:
            raise self._error(error.lineno, str(error.message)) from None
        except SyntaxError as error:  # in the Python that Jinja makes of it, whose lines are others
            raise self._error(None, error.msg) from None
        except (RecursionError, ValueError):
            raise self._error(None, "it is nested too deeply, or has a number that is too long") from None

    def render(self, notes: Notes) -> str:
        data = as_data(notes)
        try:
            return self._template.render(data)
        except Exception as error:  # a template can raise anything
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == _TEMPLATE_IN_TRACEBACKS]
            raise self._error(lines[-1] if lines else None, str(error)) from None

    def _error(self, line: int | None, cause: str) -> PullbookError:
        where = f"{self._path}, line {line}" if line else self._path
        return PullbookError(
            f"{where}: {cause.rstrip('.')}. Correct the template. --json shows the data that it is given"
        )


def _refuse_to_load(name: str) -> str:
    raise PullbookError(f"a template cannot read other files, such as {name}")


def as_rst(title: str) -> str:
    """A title as reStructuredText: its code spans become literals, and the rest stays text."""
    title = " ".join(title.split())
    pieces = []
    done = 0
    for span in CODE_SPAN.finditer(title, 0, LONGEST_TITLE):
        before, after = title[: span.start()][-1:], title[span.end() :][:1]
        # A literal must not touch a word. An escaped space parts them, and is not shown.
        opening = "\\ ``" if before.strip() else "``"
        closing = "``\\ " if after.strip(" .,:;)") else "``"
        pieces += [_RST_MARKUP.sub(r"\\\g<0>", title[done : span.start()]), opening]
        pieces += [span[0].strip("`").strip(), closing]
        done = span.end()
    text = "".join([*pieces, _RST_MARKUP.sub(r"\\\g<0>", title[done:])])
    return f"\\{text}" if _STARTS_AN_RST_BLOCK.match(text) else text
