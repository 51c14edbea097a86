"""Renders the texts of one item from Markdown to HTML.

Takes a merged item, and gives a `RenderedItem`. This is the costly step of a build, and it needs no other
item, so its result is cached.
"""

import re
from html import unescape

from msgspec.structs import replace

from pullbook.analyse.stats.metrics import draft_spans
from pullbook.analyse.summary import NOISE
from pullbook.analyse.turns.acts import is_objection, worded_approval
from pullbook.model import addresses
from pullbook.model.items import Event, Item, all_events
from pullbook.render import urls
from pullbook.render.markdown import Texts
from pullbook.render.rendered_item import RenderedEvent, RenderedItem
from pullbook.render.safe_html import SanitisedHtml
from pullbook.render.timeline.event_styles import is_decision
from pullbook.text.direction import isolated

_TEASER_LENGTH = 200
_PREVIEW_LENGTH = 70
_HTML_READ_FOR_PREVIEW = 5000
_NEVER_LOCAL = re.compile(r"[^/]+/[^/]+/(?:blob|tree|compare|actions|runs|releases)/")
_TAG = re.compile("<[^>]*>")


def give_anchors(item: Item) -> None:
    """Gives each text or decision without an anchor from GitHub one of ours, for search and the outline."""
    for position, event in enumerate(all_events(item)):
        if not event.anchor and (event.body or event.kind == "opened" or is_decision(event)):
            event.anchor = f"{urls.OWN_ANCHOR}{position}"


class ItemRenderer:
    """Renders one merged item, which it leaves as it is."""

    def __init__(self, item: Item) -> None:
        self._item = item
        self._url = addresses.item_url(item.host, item.repo or "", item.type, item.number or 0)
        self._texts = Texts(item.host, item.repo or "", self._url)
        self._bots = set(item.bots)

    def render(self) -> RenderedItem:
        item = self._item
        assert item.repo and item.number and item.type
        opened, *later = [event for event in item.timeline if event.kind not in NOISE]
        return RenderedItem(
            host=item.host,
            repo=item.repo,
            number=item.number,
            type=item.type,
            url=self._url,
            title=item.title,
            teaser=_teaser(item.body or ""),
            excerpt=item.excerpt,
            author=item.author,
            state=item.state,
            state_reason=item.inferred.get("state"),
            ended_by=_ended_by(item),
            gone=item.gone,
            created_at=item.created_at,
            merged_at=item.merged_at,
            closed_at=item.closed_at,
            drafts=draft_spans(item) if item.type == "pull" else None,
            base=item.base,
            head=item.head,
            head_sha=item.head_sha,
            additions=item.additions,
            deletions=item.deletions,
            file_count=item.counts.get("files"),
            files=item.files,
            assignees=item.assignees,
            requested=item.requested,
            reviewers=item.reviewers,
            participants=item.participants,
            is_from_link_dump=item.format.is_raw_link_dump,
            gaps=item.gaps,
            timeline=[self._opening(opened), *map(self._event, later)],
        )

    def links(self) -> tuple[str, ...]:
        """After `render`: the addresses in the texts that the site might have a file for."""
        found = list(self._texts.links)
        for event in all_events(self._item):
            if event.links and event.kind != "referenced" and event.kind not in NOISE:
                found.extend(link.url for link in event.links)
        return tuple(url for url in dict.fromkeys(found) if _could_be_local(url, self._item.host))

    def _opening(self, event: Event) -> RenderedEvent:
        """The page shows the item's description and reactions as those of its first event."""
        description = self._item.body
        if self._item.excerpt:
            # GitHub has already taken the HTML out of an excerpt, so a "<" that is left is text.
            html: SanitisedHtml | None = self._texts.markdown((description or "").replace("<", "\\<"))
        else:
            html = self._markdown(description)
        facts = replace(event, body=None, reactions=self._item.reactions)
        return RenderedEvent(facts, html, is_by_bot=self._is_by_bot(event))

    def _event(self, event: Event) -> RenderedEvent:
        if event.kind == "committed" and event.message:
            return self._commit(event, event.message)
        html = self._markdown(event.body, event.anchor)
        if event.kind == "merged" and event.message:
            html = self._texts.plain(event.message)
        is_by_bot = self._is_by_bot(event)
        return RenderedEvent(
            facts=replace(event, body=None, comments=None),
            html=html,
            is_by_bot=is_by_bot,
            approval=worded_approval(self._item, event),
            is_objection=is_objection(self._item, event),
            preview=_preview(html) if html and is_by_bot else "",
            comments=[self._comment(comment, event) for comment in event.comments or ()],
        )

    def _commit(self, event: Event, message: str) -> RenderedEvent:
        title, _, rest = message.partition("\n")
        rest = rest.strip()
        return RenderedEvent(
            facts=replace(event, body=None, message=None),
            commit_title=SanitisedHtml(isolated(self._texts.plain(title))),
            html=self._texts.plain(rest) if rest else None,
            is_by_bot=self._is_by_bot(event),
        )

    def _comment(self, comment: Event, thread: Event) -> RenderedEvent:
        html = self._markdown(comment.body, comment.anchor, thread.hunk, _lines_commented_on(thread))
        return RenderedEvent(replace(comment, body=None), html, is_by_bot=self._is_by_bot(comment))

    def _markdown(
        self, text: str | None, anchor: str | None = None, hunk: str | None = None, span: int = 1
    ) -> SanitisedHtml | None:
        if text is None:
            return None
        if anchor and anchor.startswith(urls.OWN_ANCHOR):  # GitHub does not know it
            anchor = None
        return self._texts.markdown(text, hunk, span, anchor) if text else SanitisedHtml("")

    def _is_by_bot(self, event: Event) -> bool:
        return event.actor is not None and event.actor.lower() in self._bots


def _ended_by(item: Item) -> str | None:
    if item.state != "closed":
        return item.merged_by
    closers = [event.actor for event in item.timeline if event.kind == "closed"]
    return closers[-1] if closers else None


def _lines_commented_on(thread: Event) -> int:
    """0 if the dump's numbers make no range."""
    if not thread.start_line:
        return 1
    return max((thread.line or 0) - thread.start_line + 1, 0)


def _could_be_local(url: str, host: str) -> bool:
    path = addresses.path_on(host, url)
    if path is not None:
        return not _NEVER_LOCAL.match(path)
    return url.startswith("https://") and ".githubusercontent.com/" in url


def _teaser(description: str) -> str:
    start = description[: 2 * _TEASER_LENGTH]  # enough, once its white space is collapsed
    before_hidden_text = start.partition("<!--")[0]
    return " ".join(before_hidden_text.split())[:_TEASER_LENGTH]


def _preview(html: SanitisedHtml) -> str:
    start = html[:_HTML_READ_FOR_PREVIEW]
    whole_tags = start.rpartition("<")[0] or start  # the cut may have fallen inside the last tag
    text = " ".join(unescape(_TAG.sub("", whole_tags)).split())
    if len(text) <= _PREVIEW_LENGTH:
        return text
    return text[:_PREVIEW_LENGTH].rstrip() + "…"
