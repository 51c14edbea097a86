"""One item as search sees it: passages for snippets, and segments for the index.

Segment 0 is the title and segment 1 the description. The rest are runs of passages, so that the index can
tell words that stand close together from words that merely share a long thread.
"""

import re
from collections.abc import Iterator

from pullbook.analyse.summary import SHA_DIGITS, Summary
from pullbook.model.items import Item, all_events
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import script

MOST_SEGMENTS = 200

_SEGMENT_CHARACTERS = 1500
# What a reader never sees; bots hide whole databases there.
_HIDDEN = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(<!--(?:.*?-->|.*))", re.DOTALL)
_SPACE_RUN = re.compile("   *")  # spelled so that the search has a fixed start to skip to
_KINDS = {"commented": "comment", "reviewed": "review", "review_comment": "review comment"}

Passage = tuple[str, str, str, str]  # kind, anchor, author, text


class Searchable(Record):
    segments: list[bytes]
    merge_commit: str | None
    commits: list[str]
    paths: list[str]


def document(item: Item, summary: Summary) -> tuple[bytes, Searchable]:
    """The script with the item's text, and what the index takes from it."""
    paths = [file.path for file in item.files or ()] + [event.path for event in item.timeline if event.path]
    passages = [passage for passage in _passages(item) if passage[3] or passage[0] == "description"]
    size = max(_SEGMENT_CHARACTERS, sum(len(passage[3]) for passage in passages) // (MOST_SEGMENTS - 4))
    segments, run = [item.title or "", passages[0][3]], ""
    for *_, text in passages[1:]:
        run += f" {text}"
        if len(run) > size:
            segments, run = [*segments, run], ""
    found = [text.encode() for text in (*segments, *filter(None, [run]))][:MOST_SEGMENTS]
    commits = [*summary.commits.split(), *filter(None, [(item.head_sha or "")[:SHA_DIGITS]])]
    heading = [item.title, summary.shown_state, item.author, (item.created_at or "")[:10], summary.comments]
    merge_commit = item.merge_commit and item.merge_commit[:SHA_DIGITS]
    paths = sorted({" ".join(path.lower().split()) for path in paths})
    return script([*heading, passages]), Searchable(found, merge_commit, commits, paths)


def _passages(item: Item) -> Iterator[Passage]:
    yield "description", item.timeline[0].anchor or "", item.author or "", _visible(item.body or "")
    yield "branches", "", "", " → ".join(filter(None, (item.head, item.base)))
    for event in all_events(item):
        if event.kind == "committed":
            anchor = urls.commit_anchor(event.sha) if event.sha else ""
            yield "commit", anchor, next(iter(event.authors or ()), ""), _one_line(event.message or "")
        elif event.kind == "review_thread":
            yield "file", (event.comments[0].anchor if event.comments else None) or "", "", event.path or ""
        elif event.body:
            kind = _KINDS.get(event.kind, "comment")
            yield kind, event.anchor or "", event.actor or "", _visible(event.body)
    yield "files", "files", "", " ".join(file.path for file in item.files or ())


def _visible(text: str) -> str:
    if "<!--" in text:
        text = _HIDDEN.sub(lambda found: " " if found[1] and found[1].endswith("-->") else found[0], text)
    return _one_line(text)


def _one_line(text: str) -> str:
    """`" ".join(text.split())`, without making every word a string."""
    line = text.replace("\r", " ").replace("\n", " ").replace("\t", " ")
    return _SPACE_RUN.sub(" ", line).strip() if line.isprintable() else " ".join(line.split())
