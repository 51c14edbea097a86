"""One item as search sees it: its texts as its page shows them.

Takes a rendered item, and gives its passages as plain text, each with its anchor. They are indexed, and shown
as the snippets of results.
"""

import re
from collections.abc import Iterator
from html import unescape

import msgspec

from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.rendered_item import RenderedItem
from pullbook.text.direction import isolated

_ATTRIBUTES = '[^>"]*(?:"[^"]*"[^>"]*)*'
# These can stand inside a word. Any other tag parts what is on either side of it.
_SPAN_TAG = re.compile(rf"</?(?:a|span|code|em|strong|b|i|s|del|ins|mark|tt|kbd|wbr)\b{_ATTRIBUTES}>")
_TAG = re.compile(f"<{_ATTRIBUTES}>")
_SPACE_RUN = re.compile("   *")  # two or more; quicker to search for than " {2,}"
_KINDS = {"opened": "description", "reviewed": "review", "review_comment": "review comment"}


class Passage(Record, array_like=True):
    """static/search/files.js reads these fields by position."""

    kind: str
    anchor: str
    author: str
    text: str


def text_line(item: RenderedItem) -> bytes:
    """The passages as a line of JSON, so that a block of texts is such lines put together."""
    passages = [passage for passage in _passages(item) if passage.text]
    return msgspec.json.encode(passages) + b"\n"


def _passages(item: RenderedItem) -> Iterator[Passage]:
    yield Passage("branches", "", "", " → ".join(isolated(name) for name in (item.head, item.base) if name))
    for event in item.all_events():
        facts = event.facts
        if facts.kind == "committed":
            anchor = urls.commit_anchor(facts.sha) if facts.sha else ""
            author = facts.authors[0] if facts.authors else ""
            yield Passage("commit", anchor, author, _shown(f"{event.commit_title or ''} {event.html or ''}"))
        elif facts.kind == "review_thread":
            first = event.comments[0].facts.anchor if event.comments else None
            yield Passage("file", first or "", "", facts.path or "")
        elif event.html:
            kind = _KINDS.get(facts.kind, "comment")
            yield Passage(kind, facts.anchor or "", facts.actor or "", _shown(event.html))
    yield Passage("files", "files", "", " ".join(isolated(file.path) for file in item.files or ()))


def _shown(html: str) -> str:
    """The text of sanitised HTML, in which every "<" starts a tag."""
    return _one_line(unescape(_TAG.sub(" ", _SPAN_TAG.sub("", html))))


def _one_line(text: str) -> str:
    """Collapses each run of white space to one space."""
    line = text.replace("\r", " ").replace("\n", " ").replace("\t", " ")
    if line.isprintable():  # so it has no other white space, and need not be split into words, which is slow
        return _SPACE_RUN.sub(" ", line).strip()
    return " ".join(line.split())
