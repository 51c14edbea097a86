"""Release notes as Markdown, in which a title stays text."""

import re

from pullbook.analyse.notes import Line, Notes
from pullbook.model import addresses
from pullbook.model.direction import CONTROLS, isolated

_COULD_BE_MARKUP = re.compile(
    r"""
      [\\`*_\[\]<>~&|$#@!]      # anywhere
    | : (?= // | [\w+-]+: )     # in https:// or :tada:
    | (?<=www) \.               # in www.example.com
    | ^[-+=]                    # a bullet, or the underline of a heading
    | (?<=\d) [.)] (?=[ ]|$)    # the dot of a numbered list
    """,
    re.VERBOSE,
)
_DIRECTION_CONTROL = re.compile(f"[{CONTROLS}]")
_PLAIN_LOGIN = re.compile(r"[\w-]+")


def as_markdown(notes: Notes) -> str:
    blocks = [f"# {_as_text(notes.title)}"]
    for chapter in notes.chapters:
        blocks.append(f"## {_as_text(chapter.title)}")
        blocks.append("\n".join(_markdown_line(notes, line) for line in chapter.lines))
    if not notes.chapters:
        blocks.append("No merged pull requests.")
    if notes.thanks:
        blocks.append(f"Thanks to {_mentions(notes.thanks)}.")
    return "\n\n".join(blocks) + "\n"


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
    names = (login if _PLAIN_LOGIN.fullmatch(login) else _as_text(login) for login in logins)
    return ", ".join(f"@{name}" for name in names)


def _as_text(text: str) -> str:
    """On one line, and with a backslash before whatever could be markup."""
    text = _COULD_BE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    if not _DIRECTION_CONTROL.search(text):
        return text
    # As entities, they act where the notes are rendered, and not in a terminal or an editor.
    return _DIRECTION_CONTROL.sub(lambda found: f"&#x{ord(found[0]):X};", isolated(text))
