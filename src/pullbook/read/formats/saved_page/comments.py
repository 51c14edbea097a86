"""Takes the markup of a comment, a review or a thread on the diff, and gives its event, with its reactions.

A page has only the rendered text, so `markdown` recovers the source. What is still pending is left out.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.model import times
from pullbook.model.items import BOT_SUFFIX, GHOST, Event
from pullbook.read.formats.api_values import count_at, text_at, value_at
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.formats.saved_page.grammar import verdict_of
from pullbook.read.formats.saved_page.markdown.blocks import to_markdown
from pullbook.read.formats.saved_page.markdown.markup import without_tokens
from pullbook.read.formats.saved_page.page import TIME, SavedPage, time_of
from pullbook.read.formats.saved_page.sentence import read_sentence

THREAD_CLASSES = ("js-resolvable-timeline-thread-container", "review-thread-component")
BODY = ".comment-body:not(.js-preview-body), .markdown-body:not(.js-preview-body)"

_AUTHOR = '.author, [data-testid="avatar-link"], [data-testid="issue-body-header-author"]'
_EDITED = '.js-comment-edit-history details, .timeline-comment-edited, [class*="lastEditInfo"]'
_PENDING = '.js-pending-review-comment, .is-pending, .Label[title$="Pending"]'
_REACTION_BAR = '.comment-reactions, [role="toolbar"][aria-label^="Reactions"]'
_PATH_LINK = 'a[href*="#diff-"], a[href*="/files"], a[href*="/changes"], a.text-mono'
_BADGE = '.tooltipped > .Label, .timeline-comment-label, [data-testid="comment-author-association"]'
_ASSOCIATIONS = {
    "Owner": "OWNER",
    "Member": "MEMBER",
    "Collaborator": "COLLABORATOR",
    "Contributor": "CONTRIBUTOR",
    "First-time contributor": "FIRST_TIME_CONTRIBUTOR",
}
_REVIEW_COMMENT_ID = re.compile(r"(?:discussion_)?r(?P<number>[0-9]+)")
_COMMIT_COMMENT_ID = re.compile(r"commitcomment-[0-9]+")


def read_comment(page: SavedPage, box: Node, kind: str, anchor: str | None) -> Event:
    """The body stays None where the page withholds it, as it does for comments marked as spam."""
    event = Event(kind, anchor, _author(page, box), time_of(_own(box, TIME)))
    event.minimized = _own(box, ".minimized-comment:not(.d-none)") is not None
    event.edited = _own(box, _EDITED) is not None
    event.association = read_association(box)
    event.body = _body(page, box)
    event.reactions = read_reactions(_own(box, _REACTION_BAR))
    if not event.actor and event.at and not event.minimized:
        event.actor = GHOST
    return event


def read_association(box: Node | None) -> str | None:
    """No badge proves nothing: a review without words has none, whoever gave it."""
    badges = map(words, _all_own(box, _BADGE)) if box else ()
    return next((_ASSOCIATIONS[badge] for badge in badges if badge in _ASSOCIATIONS), None)


def read_review(page: SavedPage, box: Node, anchor: str) -> Event | None:
    """None for a pending review, which only its author may see."""
    sentence = read_sentence(page, first(box, ".TimelineItem-body") or box)
    if sentence.shape.startswith("started a review") or _own(box, _PENDING):
        return None
    event = read_comment(page, box, "reviewed", anchor)
    event.verdict = verdict_of(sentence.shape)
    event.sha = page.sha(_own(box, 'a[href*="/files/"], a[href*="/changes/"]'))
    if event.body is None and not event.minimized and not page.is_cut(box):
        event.body = ""
    return event


def read_thread(page: SavedPage, box: Node, review_anchor: str | None) -> Event | None:
    """None for a thread that holds nothing but pending comments."""
    thread = Event("review_thread", review=review_anchor)
    _read_thread_header(page, box, thread)
    _read_hunk(page, box, thread)
    nodes = _thread_comment_nodes(box)
    comments = [
        _thread_comment(page, node, anchor) for anchor, node in nodes.items() if not first(node, _PENDING)
    ]
    if nodes and not comments:
        return None
    thread.comments = [comment for comment in comments if comment.at or not page.is_cut(box)]
    if thread.comments:
        opener, *replies = thread.comments
        thread.actor = opener.actor
        thread.at = opener.at
        for reply in replies:
            reply.reply_to = opener.anchor
    return thread


def _read_thread_header(page: SavedPage, box: Node, thread: Event) -> None:
    header = _thread_header(box)
    path = first(header, _PATH_LINK)
    if path and not page.is_cut(path):
        thread.path = attr(path, "title") or words(path)
    if not page.is_cut(header):
        thread.outdated = any(words(label) == "Outdated" for label in select(header, ".Label"))
    thread.resolved = {"true": True, "false": False}.get(attr(box, "data-resolved"))
    if thread.resolved is None and "Show resolved" in words(header):
        thread.resolved = True


def _thread_header(box: Node) -> Node:
    if box.tag != "review-thread-collapsible" and (header := first(box, "summary, .file-header")):
        return header
    children = dom.elements(box)
    return children[0] if children else box


def _all_own(box: Node, selector: str) -> Iterator[Node]:
    """The matches that are neither in a thread below the box nor part of what someone wrote."""
    for node in select(box, selector):
        above = dom.ancestors(node, box)
        if not any(has_class(each, "comment-body", "markdown-body", *THREAD_CLASSES) for each in above):
            yield node


def _own(box: Node, selector: str) -> Node | None:
    return next(_all_own(box, selector), None)


def _author(page: SavedPage, box: Node) -> str | None:
    link = _own(box, _AUTHOR)
    name = page.account(link) or words(link)
    if not link or not name:
        return None
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if _has_bot_badge(link) else name


def _has_bot_badge(author_link: Node) -> bool:
    holder = author_link.parent
    if not holder or holder.tag != "strong":
        return False
    return words(first(holder, ".Label")).lower() == "bot"


def _body(page: SavedPage, box: Node) -> str | None:
    """The Markdown as typed if a "Copy Markdown" button or an edit form has it, or else as recovered."""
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


def _thread_comment_nodes(box: Node) -> dict[str, Node]:
    """The outermost element of each comment, by its anchor."""
    nodes: dict[str, Node] = {}
    for node in select(box, '[id^="discussion_r"], [id^="r"], [id^="commitcomment-"]'):
        element_id = attr(node, "id")
        if found := _REVIEW_COMMENT_ID.fullmatch(element_id):
            nodes.setdefault(f"discussion_r{found['number']}", node)
        elif _COMMIT_COMMENT_ID.fullmatch(element_id):
            nodes.setdefault(element_id, node)
    return nodes


def _thread_comment(page: SavedPage, node: Node, anchor: str) -> Event:
    """Comments of code scanning and Copilot come as data, to be drawn in the browser."""
    for document in dom.documents(node, "react-partial"):
        comment = value_at(document, "props.comment")
        if (body := text_at(comment, "body")) is not None:
            return Event(
                "review_comment",
                anchor,
                dom.login(value_at(comment, "author")),
                times.parse(value_at(comment, "createdAt")),
                association=text_at(comment, "authorAssociation"),
                body=without_tokens(body, page.host),
                reactions=embedded_reactions(comment),
            )
    return read_comment(page, node, "review_comment", anchor)


def _read_hunk(page: SavedPage, box: Node, thread: Event) -> None:
    table = _own(box, "table.diff-table")
    if not table or page.is_cut(table):
        return
    lines = []
    for table_row in select(table, "tr"):
        if cell := first(table_row, "td.blob-code"):
            lines.append(_diff_line(cell))
            thread.line = _line_number(table_row)  # the last line is the commented one
    thread.hunk = "\n".join(lines) or None
    thread.start_line = dom.number(words(_own(box, ".js-multi-line-preview-start")).lstrip("+-"))


def _diff_line(cell: Node) -> str:
    code = (first(cell, ".blob-code-inner") or cell).text().strip("\n")
    if has_class(cell, "blob-code-addition"):
        return f"+{code}"
    if has_class(cell, "blob-code-deletion"):
        return f"-{code}"
    if has_class(cell, "blob-code-hunk"):
        return code.strip()
    return f" {code}"


def _line_number(table_row: Node) -> int | None:
    """The number in the new file, or in the old one for a deleted line."""
    for cell in reversed(select(table_row, "td.blob-num")):
        if number := dom.number(attr(cell, "data-line-number")):
            return number
    return None


class _Reaction(NamedTuple):
    rest_name: str
    graphql_name: str
    emoji: str


_REACTIONS = (
    _Reaction("+1", "THUMBS_UP", "👍"),
    _Reaction("-1", "THUMBS_DOWN", "👎"),
    _Reaction("laugh", "LAUGH", "😄"),
    _Reaction("hooray", "HOORAY", "🎉"),
    _Reaction("confused", "CONFUSED", "😕"),
    _Reaction("heart", "HEART", "❤"),
    _Reaction("rocket", "ROCKET", "🚀"),
    _Reaction("eyes", "EYES", "👀"),
)


def read_reactions(bar: Node | None) -> dict[str, int] | None:
    if not bar:
        return None
    counts = {}
    for button in select(bar, "button, .reaction-summary-item"):
        text = words(button)
        count = re.search(r"(?<![0-9])[0-9]{1,9}$", text.replace(",", ""))
        if not count:  # a button of the picker, not a reaction that someone gave
            continue
        for reaction in _REACTIONS:
            if reaction.emoji in text or attr(button, "value").startswith(reaction.graphql_name):
                counts[reaction.rest_name] = int(count[0])
    return counts


def embedded_reactions(subject: object) -> dict[str, int] | None:
    groups = dom.entries(subject, "reactionGroups")
    if groups is None:
        return None
    counts = {}
    for group in groups:
        name = text_at(group, "content", "reaction.content")
        counts[name] = count_at(group, "reactors.totalCount", "totalCount")
    return {each.rest_name: count for each in _REACTIONS if (count := counts.get(each.graphql_name))}
