"""Writes the results of a search as text, for a terminal and for a coding agent."""

import click

from pullbook.console import printable
from pullbook.project.search.answer import Answer, Result
from pullbook.render.words import terminal_colour

_INDENT = "    "


def listing(found: Answer, in_colour: bool = False) -> str:
    blocks = [_block(each) for each in found.results]
    whole = sum(not each.is_near for each in found.results)
    if found.matches and whole < len(blocks):
        blocks.insert(whole, click.style("Near matches, which lack some of the words:", italic=True))
    text = "".join(f"{block}\n\n" for block in blocks)
    return text if in_colour else click.unstyle(text)


def _block(result: Result) -> str:
    word = "state unknown" if result.state == "unknown" else result.state
    state = click.style(word, fg=terminal_colour(result.state))
    kind = "pull request" if result.type == "pull" else "issue"
    facts = [
        kind,
        state + (" (inferred)" if result.is_state_inferred else ""),
        _safe(result.author or ""),
        _safe(result.created_at or "")[:10],
    ]
    title = click.style(_safe(result.title or "Untitled"), bold=True)
    lines = [f"{result.repo}#{result.number} {title}", _INDENT + ", ".join(filter(None, facts))]
    if result.snippet:
        lines.append(_INDENT + _snippet(result))
    lines.append(_INDENT + click.style(_safe(result.snippet_url or result.url), fg="blue"))
    return "\n".join(lines)


def _snippet(result: Result) -> str:
    source = " by ".join(filter(None, ((result.snippet_kind or "").capitalize(), result.snippet_author)))
    text = click.style(_safe(f"{source}: "), dim=True)
    done = 0
    for start, end in result.highlights:
        text += _safe(result.snippet[done:start]) + click.style(_safe(result.snippet[start:end]), bold=True)
        done = end
    return text + _safe(result.snippet[done:])


def _safe(text: str) -> str:
    """On one line, and with no control character that could steer the terminal."""
    return printable(text.replace("\n", " ").replace("\t", " "))
