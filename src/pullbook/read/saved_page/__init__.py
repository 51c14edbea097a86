"""Pull request and issue pages, saved from a browser or with curl."""

from pullbook.model import times
from pullbook.model.items import Item, Reading, all_events
from pullbook.read.saved_page.conversation import read_conversation
from pullbook.read.saved_page.issue_app import read_issue_app
from pullbook.read.saved_page.links_only import read_links
from pullbook.read.saved_page.page import open_page
from pullbook.read.saved_page.private_marks import marked_as_private

__all__ = ["read"]


def read(text: str) -> Reading:
    page = open_page(text)
    reading = Reading(private_repos=marked_as_private(page, text))
    item = read_issue_app(page) if page.type == "issue" else None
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
