"""The last resort for markup that is not known: the page's links, read as a link dump."""

from pullbook.model import addresses, formats
from pullbook.model.items import ChangedFile, Item
from pullbook.model.weaving import in_time_order
from pullbook.read import link_dump
from pullbook.read.link_dump.title import format_title
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import attr, first, select, words
from pullbook.read.saved_page.drawn import drawn_events
from pullbook.read.saved_page.from_html import to_markdown, without_tokens
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.page import SavedPage, new_item

_HEADER_FIELDS = ("state", "created_at", "merged_at", "closed_at", "merged_by", "base", "head", "head_sha")
_FILE_TREE_PATH = '[data-tree-entry-type="file"] [data-filterable-item-text]'


def read_links(page: SavedPage) -> Item:
    item = link_dump.read_unwrapped(as_link_dump(page)).items[0]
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
