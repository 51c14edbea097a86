"""Writes finished release notes as Markdown, to paste into a release or a changelog.

`pullbook notes` prints it, the pages offer it to copy, and a digest borrows its sections.
"""

import re
from collections.abc import Iterator

from pullbook.analyse.notes.records import NoteLine, NoteLink, Notes
from pullbook.model.commit_authors import Credit
from pullbook.text.markdown import as_text, with_code_spans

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

    def blocks(is_folded: bool) -> Iterator[str]:
        for section in notes.sections:
            if section.is_folded == is_folded:
                yield f"{heading} {as_text(section.title)}"
                yield "\n".join(_markdown_line(notes, line) for line in section.lines)

    yield from blocks(is_folded=False)
    if notes.folded_size:
        yield f"<details>\n<summary>Behind the scenes ({notes.folded_size:,})</summary>"
        yield from blocks(is_folded=True)
        yield "</details>"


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
