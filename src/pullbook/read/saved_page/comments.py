"""What people wrote: comments, reviews and the threads on a diff."""

import re
from collections.abc import Iterator

from pullbook.model import times
from pullbook.model.items import BOT_SUFFIX, GHOST, Event
from pullbook.read.graphql.lookup import text_at, value_at
from pullbook.read.saved_page import dom, embedded
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.saved_page.from_html import to_markdown, without_tokens
from pullbook.read.saved_page.grammar import VERDICTS
from pullbook.read.saved_page.page import TIME, Page, time_of
from pullbook.read.saved_page.reactions import embedded_reactions, read_reactions
from pullbook.read.saved_page.row_parts import read_sentence

THREAD_CLASSES = ("js-resolvable-timeline-thread-container", "review-thread-component")
BODY = ".comment-body:not(.js-preview-body), .markdown-body:not(.js-preview-body)"

_AUTHOR = '.author, [data-testid="avatar-link"], [data-testid="issue-body-header-author"]'
_EDITED = '.js-comment-edit-history details, .timeline-comment-edited, [class*="lastEditInfo"]'
_PENDING = '.js-pending-review-comment, .is-pending, .Label[title$="Pending"]'
_THREAD_COMMENT = re.compile(r"(?:discussion_)?r([0-9]+)|commitcomment-[0-9]+")
_MARKS = {"blob-code-addition": "+", "blob-code-deletion": "-", "blob-code-hunk": ""}


def read_comment(page: Page, box: Node, kind: str, anchor: str | None) -> Event:
    """The body stays None where the page withholds it, as it does for comments marked as spam."""
    event = Event(kind, anchor, _author(page, box), time_of(_own(box, TIME)))
    event.minimized = _own(box, ".minimized-comment:not(.d-none)") is not None
    event.edited = _own(box, _EDITED) is not None
    event.body = _body(page, box)
    event.reactions = read_reactions(
        _own(box, '.comment-reactions, [role="toolbar"][aria-label^="Reactions"]')
    )
    if not event.actor and event.at and not event.minimized:
        event.actor = GHOST
    return event


def read_review(page: Page, box: Node, anchor: str) -> Event | None:
    """None for a pending review, which only its author may see."""
    sentence = read_sentence(page, first(box, ".TimelineItem-body") or box)
    if sentence.shape.startswith("started a review") or _own(box, _PENDING):
        return None
    event = read_comment(page, box, "reviewed", anchor)
    event.verdict = next((verdict for start, verdict in VERDICTS if sentence.shape.startswith(start)), None)
    event.sha = page.sha(_own(box, 'a[href*="/files/"], a[href*="/changes/"]'))
    if event.body is None and not event.minimized and not page.is_cut(box):
        event.body = ""
    return event


def read_thread(page: Page, box: Node, review: str | None) -> Event | None:
    """None for a thread that holds nothing but pending comments."""
    thread = Event("review_thread", review=review)
    header = first(box, "summary, .file-header") if box.tag != "review-thread-collapsible" else None
    header = header or next(iter(dom.elements(box)), box)
    if path := first(header, 'a[href*="#diff-"], a[href*="/files"], a[href*="/changes"], a.text-mono'):
        thread.path = None if page.is_cut(path) else attr(path, "title") or words(path)
    if not page.is_cut(header):
        thread.outdated = any(words(label) == "Outdated" for label in select(header, ".Label"))
    thread.resolved = {"true": True, "false": False}.get(attr(box, "data-resolved"))
    if thread.resolved is None and "Show resolved" in words(header):
        thread.resolved = True
    _read_hunk(page, box, thread)

    written = _thread_comments(box)
    comments = [_thread_comment(page, node, anchor) for anchor, node in written if not first(node, _PENDING)]
    if written and not comments:
        return None
    thread.comments = [comment for comment in comments if comment.at or not page.is_cut(box)]
    if thread.comments:
        opener, *replies = thread.comments
        thread.actor, thread.at = opener.actor, opener.at
        for reply in replies:
            reply.reply_to = opener.anchor
    return thread


def _all_own(box: Node, selector: str) -> Iterator[Node]:
    """The matches that are neither in a thread below the box nor part of what someone wrote."""
    for node in select(box, selector):
        above = dom.ancestors(node, box)
        if not any(has_class(each, "comment-body", "markdown-body", *THREAD_CLASSES) for each in above):
            yield node


def _own(box: Node, selector: str) -> Node | None:
    return next(_all_own(box, selector), None)


def _author(page: Page, box: Node) -> str | None:
    link = _own(box, _AUTHOR)
    name = page.account(link) or words(link)
    if not link or not name:
        return None
    badge = first(link.parent, ".Label") if link.parent and link.parent.tag == "strong" else None
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if words(badge).lower() == "bot" else name


def _body(page: Page, box: Node) -> str | None:
    """The source, where a "Copy Markdown" button or an edit form has it."""
    for button in _all_own(box, "clipboard-copy[value]"):
        if words(button) == "Copy Markdown":
            return without_tokens(attr(button, "value"), page.host)
    editor = _own(box, 'form.js-comment-update textarea[name$="[body]"]')
    if editor and editor.text().strip() and not page.is_cut(editor):
        return without_tokens(editor.text(), page.host)
    rendered = _own(box, BODY)
    if not rendered:
        return None
    if words(rendered) == "No description provided." and first(rendered, "em"):
        return ""
    text = to_markdown(page, rendered)
    return f"{text}\n\n…" if text and page.is_cut(rendered) else text


def _thread_comments(box: Node) -> list[tuple[str, Node]]:
    found: dict[str, Node] = {}
    for node in select(box, '[id^="discussion_r"], [id^="r"], [id^="commitcomment-"]'):
        if name := _THREAD_COMMENT.fullmatch(attr(node, "id")):
            found.setdefault(f"discussion_r{name[1]}" if name[1] else name[0], node)
    return list(found.items())


def _thread_comment(page: Page, node: Node, anchor: str) -> Event:
    """Comments of code scanning and Copilot come as data, to be drawn in the browser."""
    for document in embedded.documents(node, "react-partial"):
        comment = value_at(document, "props.comment")
        if (body := text_at(comment, "body")) is not None:
            return Event(
                "review_comment",
                anchor,
                embedded.login(value_at(comment, "author")),
                times.parse(value_at(comment, "createdAt")),
                body=without_tokens(body, page.host),
                reactions=embedded_reactions(comment),
            )
    return read_comment(page, node, "review_comment", anchor)


def _read_hunk(page: Page, box: Node, thread: Event) -> None:
    table = _own(box, "table.diff-table")
    if not table or page.is_cut(table):
        return
    lines = []
    for row in select(table, "tr"):
        if cell := first(row, "td.blob-code"):
            mark = next((mark for name, mark in _MARKS.items() if has_class(cell, name)), " ")
            code = (first(cell, ".blob-code-inner") or cell).text().strip("\n")
            lines.append(mark + code if mark else code.strip())
            numbers = [dom.number(attr(each, "data-line-number")) for each in select(row, "td.blob-num")]
            thread.line = next(filter(None, reversed(numbers)), None)
    thread.hunk = "\n".join(lines) or None
    thread.start_line = dom.number(words(_own(box, ".js-multi-line-preview-start")).lstrip("+-"))
