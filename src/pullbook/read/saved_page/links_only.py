"""The last resort for markup that is not known: the page's links, read as a link dump."""

from pullbook.model import addresses, formats
from pullbook.model.items import ChangedFile, Item
from pullbook.read import link_dump
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import attr, first, select, words
from pullbook.read.saved_page.drawn import drawn_events
from pullbook.read.saved_page.from_html import to_markdown, without_tokens
from pullbook.read.saved_page.header import read_header
from pullbook.read.saved_page.page import Page, new_item


def read_links(page: Page) -> Item:
    item = link_dump.read(as_link_dump(page)).items[0]
    stated = new_item(page)
    item.format, item.title = formats.SAVED_PAGE_LINKS, stated.title
    item.repo_id, item.private, item.captured_at = stated.repo_id, stated.private, stated.captured_at
    # The commits and files tabs have the usual header, which states what links can only hint at.
    read_header(page, stated)
    for key in ("state", "created_at", "merged_at", "closed_at", "merged_by", "base", "head", "head_sha"):
        if (value := getattr(stated, key)) not in (None, "unknown"):
            setattr(item, key, value)
            item.inferred.pop(key, None)
            item.gaps = [gap for gap in item.gaps if gap.key != key]
    item.additions, item.deletions = stated.additions, stated.deletions
    item.counts |= stated.counts
    paths = [
        words(node) for node in select(page.root, '[data-tree-entry-type="file"] [data-filterable-item-text]')
    ]
    if paths:  # the tree's links have only the last part of each path
        item.files = [ChangedFile(path) for path in paths]
    _add_drawn_texts(page, item)
    return item


def _add_drawn_texts(page: Page, item: Item) -> None:
    """The Overview tab draws its description and comments as issue pages do, the newest first."""
    if description := first(page.root, 'section[aria-label="Description"] .markdown-body'):
        item.body, item.excerpt = to_markdown(page, description), page.is_cut(description)
    if not item.timeline:
        item.timeline = sorted(drawn_events(page), key=lambda event: event.at or "")


def as_link_dump(page: Page) -> str:
    url = addresses.item_url(page.host, page.repo, page.type, page.number)
    kind = "Pull Request" if page.type == "pull" else "Issue"
    lines = [f"Title: {page.heading} · {kind} #{page.number} · {page.repo}", f"Opengraph URL: {url}"]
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
        lines.append("Viewport: width=device-width")
    return without_tokens("\n".join(map(dom.collapse, lines)), page.host)
