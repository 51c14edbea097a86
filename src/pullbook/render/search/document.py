"""One item as search sees it: passages for snippets, and segments for the index.

Segment 0 is the title and segment 1 the description. The rest are runs of passages, so that the index can
tell words that stand close together from words that merely share a long thread.
"""

import re
from collections.abc import Iterable, Iterator

from pullbook.analyse.summary import SHA_DIGITS, Summary
from pullbook.model.direction import isolated
from pullbook.model.items import ChangedFile, Item, all_events
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import script

MOST_SEGMENTS = 200

_SEGMENT_CHARACTERS = 1500
_CODE_OR_COMMENT = re.compile(
    r"""
      ```.*?(?:```|\Z)                  # a fenced block, in which a comment is shown
    | `[^`\n]*`                         # a code span, likewise
    | (?P<comment> <!--(?:.*?-->|.*) )  # one that never ends takes the rest, which is then read only once
    """,
    re.DOTALL | re.VERBOSE,
)
_SPACE_RUN = re.compile("   *")  # two or more; quicker to search for than " {2,}"
_KINDS = {"commented": "comment", "reviewed": "review", "review_comment": "review comment"}


class Passage(Record, array_like=True):
    """static/ reads these fields by position, as it does those of `ItemText`."""

    kind: str
    anchor: str
    author: str
    text: str


class ItemText(Record, array_like=True):
    """What showing the item as a result needs."""

    title: str | None
    state: str
    author: str | None
    created: str
    comments: int
    passages: list[Passage]


class Searchable(Record):
    """What the index takes from the item."""

    segments: list[bytes]
    merge_commit: str | None
    commits: list[str]
    paths: list[str]


class SearchDocument(Record):
    script: bytes  # holds the `ItemText`
    searchable: Searchable


def search_document(item: Item, summary: Summary) -> SearchDocument:
    description = _description(item)
    later = [passage for passage in _later_passages(item) if passage.text]
    text = ItemText(
        title=item.title,
        state=summary.shown_state,
        author=item.author,
        created=(item.created_at or "")[:10],
        comments=summary.comments,
        passages=[description, *later],
    )
    commits = summary.commits.split()
    if item.head_sha:
        commits.append(item.head_sha[:SHA_DIGITS])
    searchable = Searchable(
        segments=_segments(item.title or "", description, later),
        merge_commit=item.merge_commit and item.merge_commit[:SHA_DIGITS],
        commits=commits,
        paths=path_terms(item.files or [], (event.path for event in item.timeline)),
    )
    return SearchDocument(script(text), searchable)


def _segments(title: str, description: Passage, later: list[Passage]) -> list[bytes]:
    # A huge thread gets longer segments, so that all of it fits.
    characters = sum(len(passage.text) for passage in (description, *later))
    size = max(_SEGMENT_CHARACTERS, characters // (MOST_SEGMENTS - 4))
    segments = [title, description.text]
    run = ""
    for passage in later:
        run += f" {passage.text}"
        if len(run) > size:
            segments.append(run)
            run = ""
    if run:
        segments.append(run)
    return [segment.encode() for segment in segments[:MOST_SEGMENTS]]


def path_terms(changed: list[ChangedFile], discussed: Iterable[str | None] = ()) -> list[str]:
    paths = [*(file.path for file in changed), *(file.previous_path for file in changed), *discussed]
    return sorted({" ".join(path.lower().split()) for path in paths if path})


def _description(item: Item) -> Passage:
    opened = item.timeline[0]
    return _passage("description", _visible(item.body or ""), opened.anchor, item.author)


def _later_passages(item: Item) -> Iterator[Passage]:
    yield _passage("branches", " → ".join(isolated(name) for name in (item.head, item.base) if name))
    for event in all_events(item):
        if event.kind == "committed":
            anchor = urls.commit_anchor(event.sha) if event.sha else None
            author = event.authors[0] if event.authors else None
            yield _passage("commit", _one_line(event.message or ""), anchor, author)
        elif event.kind == "review_thread":
            anchor = event.comments[0].anchor if event.comments else None
            yield _passage("file", event.path or "", anchor)
        elif event.body:
            kind = _KINDS.get(event.kind, "comment")
            yield _passage(kind, _visible(event.body), event.anchor, event.actor)
    yield _passage("files", " ".join(isolated(file.path) for file in item.files or ()), anchor="files")


def _passage(kind: str, text: str, anchor: str | None = None, author: str | None = None) -> Passage:
    return Passage(kind, anchor or "", author or "", text)


def _visible(text: str) -> str:
    """Without HTML comments, which a reader never sees. Bots hide whole databases there."""
    if "<!--" in text:
        text = _CODE_OR_COMMENT.sub(_blank_if_comment, text)
    return _one_line(text)


def _blank_if_comment(found: re.Match[str]) -> str:
    comment = found["comment"]
    return " " if comment and comment.endswith("-->") else found[0]


def _one_line(text: str) -> str:
    """Collapses each run of white space to one space."""
    line = text.replace("\r", " ").replace("\n", " ").replace("\t", " ")
    if line.isprintable():  # so it has no other white space, and need not be split into words, which is slow
        return _SPACE_RUN.sub(" ", line).strip()
    return " ".join(line.split())
