"""An item with its texts rendered. That is the costly step, and it needs no other item, so it is cached."""

import re
from html import unescape

from pullbook.analyse.summary import NOISE
from pullbook.model import addresses
from pullbook.model.items import Item, all_events
from pullbook.render import urls
from pullbook.render.markdown import Texts

_PREVIEW_LENGTH = 70
_NEVER_LOCAL = re.compile(r"[^/]+/[^/]+/(?:blob|tree|compare|actions|runs|releases|pull/[0-9]+/commits)/")
_TAG = re.compile("<[^>]*>")


def give_anchors(item: Item) -> None:
    for position, event in enumerate(all_events(item)):
        if not event.anchor and (event.body or event.kind == "opened"):
            event.anchor = f"{urls.OWN_ANCHOR}{position}"


def render_texts(item: Item) -> tuple[str, ...]:
    """Replaces each text by sanitised HTML. Returns the addresses that the site might have a file for."""
    repo = item.repo or ""
    texts = Texts(item.host, repo, addresses.item_url(item.host, repo, item.type, item.number or 0))
    item.timeline = [event for event in item.timeline if event.kind not in NOISE]
    opened = item.timeline[0]
    opened.body, opened.reactions = item.body, item.reactions
    item.body = " ".join((item.body or "")[:400].partition("<!--")[0].split())[:200]  # for link previews
    for event in item.timeline:
        if event.kind == "committed" and event.message:
            title, _, rest = event.message.partition("\n")
            event.message, event.body = (
                texts.plain(title),
                texts.plain(rest.strip()) if rest.strip() else None,
            )
        elif event is opened and item.excerpt:
            # GitHub has already taken the HTML out of an excerpt, so a "<" that is left is text.
            event.body = texts.markdown((event.body or "").replace("<", "\\<"))
        elif event.body:
            event.body = texts.markdown(event.body)
            if (event.actor or "").lower() in item.bots:
                event.note = _preview(event.body)
        span = event.line - event.start_line + 1 if event.line and event.start_line else 1
        for comment in event.comments or ():
            comment.body = comment.body and texts.markdown(comment.body, event.hunk, max(span, 1))
    links = dict(texts.links)
    for event in all_events(item):
        if event.links and event.kind != "referenced":
            links |= dict.fromkeys(link.url for link in event.links)
    return tuple(url for url in links if _could_be_local(url, item.host))


def _could_be_local(url: str, host: str) -> bool:
    if not url.startswith(f"https://{host}/"):
        return url.startswith("https://") and ".githubusercontent.com/" in url
    return not _NEVER_LOCAL.match(url, len(f"https://{host}/"))


def _preview(html: str) -> str:
    text = " ".join(unescape(_TAG.sub("", html[:5000].rpartition("<")[0] or html[:5000])).split())
    return text if len(text) <= _PREVIEW_LENGTH else text[:_PREVIEW_LENGTH].rstrip() + "…"
