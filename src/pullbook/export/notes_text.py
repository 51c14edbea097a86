"""Release notes as Markdown, in which a title stays text."""

import re

from pullbook.analyse.notes import Line, Notes
from pullbook.model import addresses

_MARKUP = re.compile(r"[\\`*_\[\]<>~&|$#@!]|:(?=//|[\w+-]+:)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)")


def as_markdown(notes: Notes) -> str:
    rows = [f"# {_as_text(notes.title)}"]
    for title, lines in notes.sections:
        rows += ["", f"## {_as_text(title)}", "", *(_markdown_line(notes, line) for line in lines)]
    if not notes.sections:
        rows += ["", "No merged pull requests."]
    if notes.thanks:
        rows += ["", f"Thanks to {_mentions(notes.thanks)}."]
    return "\n".join(rows) + "\n"


def _markdown_line(notes: Notes, line: Line) -> str:
    url = addresses.item_url(notes.host, notes.repo, "pull", line.number)
    text = f"- {_as_text(line.title)} ([#{line.number}]({url}))"
    if line.authors:
        text += f" by {_mentions(line.authors)}"
    if line.originals:
        text += f", backport of {', '.join(line.originals)}"
    if line.backporter:
        text += f" (backported by {_mentions([line.backporter])})"
    return text


def _mentions(logins: list[str]) -> str:
    return ", ".join("@" + (login if re.fullmatch(r"[\w-]+", login) else _as_text(login)) for login in logins)


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
