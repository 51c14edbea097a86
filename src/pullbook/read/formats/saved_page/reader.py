"""Takes the HTML of a saved page, and gives its item and the repositories that it marks as private.

GitHub's markup changes, so each known kind is tried in turn. The last resort is to read the page's links as
a link dump.
"""

import re

from pullbook.model import addresses, formats, times
from pullbook.model.items import ChangedFile, Item, Reading, all_events
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.link_dump.reader import read_unwrapped
from pullbook.read.formats.link_dump.text import format_title
from pullbook.read.formats.private_marks import may_have_marks, private_repositories
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.conversation import read_conversation, read_header
from pullbook.read.formats.saved_page.dom import Node, attr, documents, first, has_class, select, words
from pullbook.read.formats.saved_page.issue_page import read_issue_page
from pullbook.read.formats.saved_page.markdown.blocks import to_markdown
from pullbook.read.formats.saved_page.markdown.markup import without_tokens
from pullbook.read.formats.saved_page.page import SavedPage, new_item, open_page
from pullbook.read.formats.saved_page.timeline import drawn_events

_HEADER_FIELDS = ("state", "created_at", "merged_at", "closed_at", "merged_by", "base", "head", "head_sha")
_FILE_TREE_PATH = '[data-tree-entry-type="file"] [data-filterable-item-text]'


_TOOLTIP = re.compile(rf"(?:Only people who can see|Private repository:) (?P<repo>{addresses.REPO})")
_TOOLTIP_HOLDERS = '[title], [aria-label], tool-tip, [role="tooltip"]'
_BADGES = ".Label, .State, .octicon-lock"
_ROW_CLASSES = ("TimelineItem", "discussion-item", "discussion-sidebar-item")


def read(text: str) -> Reading:
    page = open_page(text)
    reading = Reading(private_repos=marked_as_private(page, text))
    item = read_issue_page(page) if page.type == "issue" else None
    item = item or read_conversation(page)
    if page.unfinished:
        reading.warnings.append("this page is cut off; what it holds was read. Save it again for the rest")
    elif not item:
        reading.warnings.append(
            "this page has no conversation in a markup that pullbook knows, so only its links were read. "
            "Save the Conversation tab, or use `pullbook fetch`"
        )
    item = item or read_links(page)
    _correct_capture_time(item)
    reading.items.append(item)
    return reading


def _correct_capture_time(item: Item) -> None:
    """A browser goes on adding rows to a page after it has loaded it."""
    latest = times.newest(*(event.at for event in all_events(item)))
    if item.captured_at and latest and times.is_exact(latest) and latest > item.captured_at:
        item.captured_at = latest
        item.inferred["captured_at"] = "the page shows an event from after it was loaded"


def read_links(page: SavedPage) -> Item:
    item = read_unwrapped(as_link_dump(page)).items[0]
    item.format = formats.SAVED_PAGE_LINKS
    _add_stated_facts(page, item)
    # The links of the file tree have only the last part of each path.
    if paths := select(page.root, _FILE_TREE_PATH):
        item.files = [ChangedFile(words(path)) for path in paths]
    _add_drawn_texts(page, item)
    return item


def _add_stated_facts(page: SavedPage, item: Item) -> None:
    stated = new_item(page)
    item.title = stated.title
    item.repo_id = stated.repo_id
    item.private = stated.private
    item.captured_at = stated.captured_at
    # The commits and files tabs have the usual header, which states what links can only hint at.
    read_header(page, stated)
    for key in _HEADER_FIELDS:
        if (value := getattr(stated, key)) not in (None, "unknown"):
            setattr(item, key, value)
            item.inferred.pop(key, None)
            item.gaps = [gap for gap in item.gaps if gap.key != key]
    item.additions = stated.additions
    item.deletions = stated.deletions
    item.counts |= stated.counts


def _add_drawn_texts(page: SavedPage, item: Item) -> None:
    """The Overview tab draws its description and comments as issue pages do, the newest first."""
    if description := first(page.root, 'section[aria-label="Description"] .markdown-body'):
        item.body = to_markdown(page, description)
        item.excerpt = page.is_cut(description)
    if not item.timeline:
        item.timeline = in_time_order(drawn_events(page))


def as_link_dump(page: SavedPage) -> str:
    url = addresses.item_url(page.host, page.repo, page.type, page.number)
    lines = [f"Title: {format_title(page.title)}", f"Opengraph URL: {url}"]
    if page.meta.get("og:url", "").startswith(url):
        lines.append(f"Open Graph Description: {page.meta.get('og:description', '')}")
    lines.append(f"Domain: {page.host}")
    if page.meta.get("user-login"):
        lines.append("turbo-body-classeslogged-in")
    lines.append("Links:")
    for link in select(page.root, "a[href]"):
        target = page.url(attr(link, "href"))
        if target.startswith(("https://", "http://", "mailto:")) and not page.is_cut(link):
            lines.append(link.text().lstrip() + target)
    if not page.unfinished:
        lines.append("Viewport: width=device-width")  # how a whole dump ends
    return without_tokens("\n".join(map(dom.collapse, lines)), page.host)


def marked_as_private(page: SavedPage, html: str) -> list[str]:
    """Their names, in lower case."""
    names: set[str] = set()
    if may_have_marks(html.encode(errors="replace")):
        embedded = [documents(page.root, target) for target in ("react-app", "react-partial")]
        names.update(private_repositories(embedded))
    if _TOOLTIP.search(html):
        for node in select(page.root, _TOOLTIP_HOLDERS):
            texts = (attr(node, "title"), attr(node, "aria-label"), words(node))
            names.update(found["repo"] for text in texts if (found := _TOOLTIP.match(text)))
    for row in select(page.root, ", ".join(f".{name}" for name in _ROW_CLASSES)):
        for badge in filter(_says_private, select(row, _BADGES)):
            names.update(_repositories_beside(page, badge))
    return sorted({name.lower() for name in names})


def _says_private(badge: Node) -> bool:
    """A lock has the word beside it."""
    holder = badge.parent if has_class(badge, "octicon-lock") else badge
    return words(holder) in ("Private", "Internal")


def _repositories_beside(page: SavedPage, badge: Node) -> set[str]:
    """A row can list several references, so the badge belongs to the links that are nearest to it."""
    for box in dom.ancestors(badge):
        if first(box, ".comment-body"):  # those links are somebody's words
            break
        links = [link for link in select(box, "a[href]") if page.ref(link) or page.sha(link)]
        if links or has_class(box, *_ROW_CLASSES):
            return {address.repo for link in links if (address := page.address(link))}
    return set()
