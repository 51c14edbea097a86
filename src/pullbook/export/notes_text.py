"""Release notes as Markdown, in which a title stays text, apart from its code spans."""

import re
from collections.abc import Iterator

from pullbook.analyse.notes.records import NoteLine, NoteLink, Notes
from pullbook.model.commit_authors import Credit
from pullbook.text.direction import CONTROLS, isolated
from pullbook.text.markdown import escaped_around_code

_COULD_BE_MARKUP = re.compile(
    r"""
      [\\`*\[\]<>~|$]                                 # anywhere
    | (?<![^\W_]) _ | _ (?![^\W_])                    # except inside a word, as in ecmult_gen
    | & (?! [ ] )                                     # of an entity
    | \# (?![0-9])                                    # of a heading
    | : (?= // | (?![0-9a-f]{7,}:) [\w+-]+: )         # in https:// or :tada:, but not around a hash
    | (?<=www) \.                                     # in www.example.com
    """,
    re.VERBOSE,
)
_STARTS_A_LIST = re.compile(r"^(?=[-+=])|^[0-9]+(?=[.)](?: |$))")
# GitHub links these even after a backslash, but not across a comment.
_COULD_REFER = re.compile(r"@(?=[\w\\])|#(?=[0-9])|\bGH-(?=[0-9])", re.IGNORECASE)
# Most titles have nothing that any of the three above could match, and this tells it quickest.
_ONLY_WORDS = re.compile(
    r"[A-Za-z](?:[A-Za-z0-9 ,'()/]++|: |(?<![Hh])-|(?<!www)\.|(?<=[a-z0-9])_(?=[a-z0-9]))*+"
)
_DIRECTION_CONTROL = re.compile(f"[{CONTROLS}]")
_PLAIN_LOGIN = re.compile(r"[\w-]+")


def as_markdown(notes: Notes) -> str:
    blocks = [f"# {as_text(notes.title)}", *section_blocks(notes, "##")]
    if not notes.sections:
        blocks.append("No changes to list.")
    if notes.new_contributors:
        whose = "contributor" if len(notes.new_contributors) == 1 else "contributors"
        blocks.append(f"Welcome to our new {whose}: {', '.join(map(mention, notes.new_contributors))}.")
    if notes.thanks:
        blocks.append(f"Thanks to {_names(notes.thanks)}".removesuffix(".") + ".")
    return "\n\n".join(blocks) + "\n"


def section_blocks(notes: Notes, heading: str) -> Iterator[str]:
    """`heading` is the marks of the sections' level, such as "##"."""
    for section in notes.sections:
        yield f"{heading} {as_text(section.title)}"
        yield "\n".join(_markdown_line(notes, line) for line in section.lines)


def _markdown_line(notes: Notes, line: NoteLine) -> str:
    earlier = f" and {line.earlier_commits:,} earlier" if line.earlier_commits else ""
    text = f"- {with_code_spans(line.title)} ({_links(notes, line.sources)}{earlier})"
    if line.authors:
        text += f" by {_names(line.authors)}"
    if line.originals:
        text += f", backport of {', '.join(line.originals)}"
    if line.backporter:
        text += f" (backported by {mention(line.backporter)})"
    if line.reverted_by:
        text += f", reverted in {_links(notes, line.reverted_by)}"
    if line.shipped_in:
        text += f" (already in {as_text(line.shipped_in)})"
    return text


def _links(notes: Notes, sources: list[NoteLink]) -> str:
    return ", ".join(f"[{source.name}]({source.url(notes.host, notes.repo)})" for source in sources)


def _names(credits: list[Credit]) -> str:
    return ", ".join(mention(each.login) if each.login else as_text(each.name) for each in credits)


def mention(login: str) -> str:
    return f"@{login if _PLAIN_LOGIN.fullmatch(login) else as_text(login)}"


def with_code_spans(title: str) -> str:
    title = " ".join(title.split())
    if _ONLY_WORDS.fullmatch(title):
        return title
    if _DIRECTION_CONTROL.search(title):  # an entity cannot stand in code
        return as_text(title)
    return _STARTS_A_LIST.sub(r"\g<0>\\", escaped_around_code(title, _escaped))


def as_text(text: str) -> str:
    """On one line, and with nothing that could be markup."""
    text = _STARTS_A_LIST.sub(r"\g<0>\\", _escaped(" ".join(text.split())))
    if not _DIRECTION_CONTROL.search(text):
        return text
    # As entities, they act where the notes are rendered, and not in a terminal or an editor.
    return _DIRECTION_CONTROL.sub(lambda found: f"&#x{ord(found[0]):X};", isolated(text))


def _escaped(text: str) -> str:
    if _ONLY_WORDS.fullmatch(text):
        return text
    return _COULD_REFER.sub(r"\g<0><!-- -->", _COULD_BE_MARKUP.sub(r"\\\g<0>", text))
