"""Draws each of an item's events: as a line, a card, a commit or a thread.

Takes a rendered item, and gives its steps in order, with links that lead into the site where they can.
`folding` then arranges them.
"""

from markupsafe import Markup

from pullbook.analyse.summary import SHA_DIGITS
from pullbook.model import addresses
from pullbook.model.items import Event, Link
from pullbook.render import urls, words
from pullbook.render.hunks import diff_runs
from pullbook.render.local_links import LocalLinks
from pullbook.render.rendered_item import RenderedEvent, RenderedItem
from pullbook.render.safe_html import SanitisedHtml, mark_safe
from pullbook.render.timeline.captions import (
    CaptionContext,
    CaptionPiece,
    caption,
    label_changes,
    place_in_diff,
    plain,
    without_actor,
)
from pullbook.render.timeline.elements import (
    BareAnchor,
    Byline,
    Card,
    CommitLine,
    CommitReference,
    EventLine,
    Fold,
    InferenceMark,
    ReactionCount,
    ReviewThread,
    Step,
)
from pullbook.render.timeline.event_styles import is_close_by_merge, style_of, vaguest_wording
from pullbook.render.timeline.folding import events_by_line
from pullbook.text import wording
from pullbook.text.direction import isolated

_SPOKEN_KINDS = ("opened", "commented", "reviewed", "commit-commented")
_VERDICTS = ("approved", "changes_requested")
_VAGUE_LINKS = (
    "",
    "here",
    "click here",
    "see here",
    "this",
    "that",
    "it",
    "link",
    "this link",
    "this one",
    "more",
)
_LONGEST_PLACE = 60
_MOST_POSSIBILITIES = 3
_EMOJI = {
    "+1": "👍",
    "-1": "👎",
    "laugh": "😄",
    "hooray": "🎉",
    "confused": "😕",
    "heart": "❤️",
    "rocket": "🚀",
    "eyes": "👀",
}


def timeline_steps(item: RenderedItem, links: LocalLinks) -> list[Step]:
    drawer = _StepDrawer(item, links)
    return [drawer.step(run) for run in events_by_line(item.timeline)]


class _StepDrawer:
    def __init__(self, item: RenderedItem, links: LocalLinks) -> None:
        self._item = item
        self._links = links
        self._context = CaptionContext(item, links)
        self._claimed_anchors: set[str] = set()
        self._reply_wrappers = _reviews_of_replies_only(item)

    def step(self, run: list[RenderedEvent]) -> Step:
        if len(run) > 1:
            events = [event.facts for event in run]
            return self._references(events) if events[0].kind == "referenced" else self._label_changes(events)
        (event,) = run
        step = self._drawn(event)
        step.chore_of = _whose_chore(event)
        return step

    def _drawn(self, event: RenderedEvent) -> Step:
        facts = event.facts
        if facts.kind == "review_thread":
            return self._thread(event)
        if facts.kind == "committed":
            return self._commit(event)
        if self._only_wraps_a_reply(event):
            return Step(self._bare_anchors([facts]), folds_as="reply", is_visible=False)
        if is_close_by_merge(facts, self._item.merged_at):
            return Step(self._bare_anchors([facts]), folds_as="close", is_visible=False)
        if facts.kind in _SPOKEN_KINDS:
            return self._spoken(event)
        folds_as = style_of(facts).folds_as
        line = self._line(facts, self._worded_byline(facts), folds_as)
        if facts.kind == "merged":
            line.message = self._markup(event.html)
        return Step([line], line.icon, folds_as, _moments(facts))

    def _label_changes(self, changes: list[Event]) -> Step:
        first, *others = changes
        folds_as = style_of(first).folds_as
        line = self._line(first, _byline(first, label_changes(changes, self._context)), folds_as)
        return Step([line, *self._bare_anchors(others)], line.icon, folds_as, _moments(first))

    def _references(self, events: list[Event]) -> Step:
        style = style_of(events[0])
        byline = Byline(caption=[plain(f"This was mentioned in {wording.count(len(events), 'commit')}")])
        line = EventLine(None, style.icon, byline, references=[self._reference(event) for event in events])
        moments = [event.at for event in events if event.at]
        return Step([line], style.icon, style.folds_as, moments, count=len(events))

    def _reference(self, event: Event) -> CommitReference:
        repo, sha = event.repo or self._item.repo, event.sha or ""
        url = self._links.href(addresses.commit_url(self._item.host, repo, sha[:SHA_DIGITS]))
        name = sha[:7] if self._context.is_home(repo) else f"{repo}@{sha[:7]}"
        who = isolated(words.person(event.actor)) if event.actor else ""
        return CommitReference(self._claim(event.anchor), Link(name, url), _credit(who, event))

    def _spoken(self, event: RenderedEvent) -> Step:
        facts = event.facts
        folds_as = _kind_of_aside(event)
        if not event.html and not facts.reactions:
            line = self._line(facts, self._spoken_byline(event), folds_as)
            line.links = self._links_of_missing_text(event)
            return Step([line], line.icon, folds_as, _moments(facts))
        card = self._card(event, "card")
        if not folds_as:
            return Step([card], moments=_moments(facts))
        preview = "commented (hidden on GitHub)" if facts.minimized else event.preview
        cover = Byline(facts.actor, [plain(preview or "commented")], card.byline.when)
        return Step([Fold("bot", cover, [card])], "bot", folds_as, _moments(facts))

    def _thread(self, event: RenderedEvent) -> Step:
        facts = event.facts
        place = CaptionPiece("code", place_in_diff(facts) or "A thread")
        tags = _tags(resolved=facts.resolved, outdated=facts.outdated)
        if not event.comments:
            pieces = [plain("A thread on "), place, plain(", whose comments are not in the dump")]
            byline = Byline(caption=pieces, tags=tags, original=Link("Read on GitHub", self._item.url))
            return Step([EventLine(None, "comment", byline)])
        only_bots = all(comment.is_by_bot for comment in event.comments)
        thread = ReviewThread(
            byline=Byline(caption=[place], when=wording.count(len(event.comments), "comment"), tags=tags),
            path=facts.path,
            is_open=not (facts.resolved or facts.outdated or only_bots),
            hunk=diff_runs(facts.hunk) if facts.hunk else (),
            replies=[self._reply(comment) for comment in event.comments],
        )
        return Step([thread], "comment", "bot comment" if only_bots else None, _moments(facts))

    def _commit(self, event: RenderedEvent) -> Step:
        facts = event.facts
        authors = wording.listed(facts.authors) if facts.authors else isolated(facts.actor or "")
        line = CommitLine(
            anchor=None,
            sha=None,
            title=self._markup(event.commit_title),
            credit=_credit(authors, facts),
            message=self._markup(event.html),
            links=self._web_links(facts),
        )
        if facts.sha:
            line.anchor = self._claim(urls.commit_anchor(facts.sha))
            url = addresses.commit_url(self._item.host, self._item.repo, facts.sha[:SHA_DIGITS])
            line.sha = Link(facts.sha[:7], url)
        # No moments: a commit's date is whatever its author's clock said.
        return Step([line], "commit", "commit")

    def _line(self, facts: Event, byline: Byline, folds_as: str | None) -> EventLine:
        anchor = self._claim(facts.anchor)
        if not folds_as:  # machinery goes without a permalink
            byline.permalink = anchor
        return EventLine(anchor, style_of(facts).icon, byline, _inference_mark(facts))

    def _reply(self, comment: RenderedEvent) -> Card:
        card = self._card(comment, "reply")
        card.byline.caption = ()  # in a thread, "commented" goes without saying
        return card

    def _card(self, event: RenderedEvent, css_class: str) -> Card:
        facts = event.facts
        anchor = self._claim(facts.anchor)
        byline = self._spoken_byline(event)
        byline.permalink = anchor
        return Card(
            anchor=anchor,
            classes=f"{css_class} {style_of(facts).icon}" if facts.verdict in _VERDICTS else css_class,
            byline=byline,
            html=self._markup(event.html),
            reactions=_reactions(facts),
            links=self._links_of_missing_text(event),
        )

    def _worded_byline(self, facts: Event) -> Byline:
        return _byline(facts, caption(style_of(facts).wording, facts, self._context))

    def _spoken_byline(self, event: RenderedEvent) -> Byline:
        byline = self._worded_byline(event.facts)
        byline.tags = _tags(bot=event.is_by_bot, edited=event.facts.edited, deleted=event.facts.deleted)
        if self._is_text_missing(event):
            invitation = "Read it all on GitHub" if event.html else "Read on GitHub"
            byline.original = Link(invitation, self._url_on_github(event.facts.anchor))
        return byline

    def _url_on_github(self, anchor: str | None) -> str:
        if not anchor or anchor.startswith(urls.OWN_ANCHOR):
            return self._item.url
        return f"{self._item.url}#{anchor}"

    def _is_text_missing(self, event: RenderedEvent) -> bool:
        if event.facts.kind == "reviewed" and event.facts.links is None:
            return False  # many reviews have no text, and nothing shows that this one had
        return event.html is None or (event.facts.kind == "opened" and self._item.excerpt)

    def _links_of_missing_text(self, event: RenderedEvent) -> list[Link]:
        return self._web_links(event.facts) if self._is_text_missing(event) else []

    def _web_links(self, facts: Event) -> list[Link]:
        return [
            Link(_telling_text(link), self._links.href(link.url))
            for link in facts.links or ()
            if link.url.startswith(("https://", "http://"))
        ]

    def _markup(self, html: SanitisedHtml | None) -> Markup | None:
        return mark_safe(self._links.within(html)) if html else None

    def _only_wraps_a_reply(self, event: RenderedEvent) -> bool:
        facts = event.facts
        says_nothing = facts.kind == "reviewed" and facts.verdict == "commented" and not event.html
        return says_nothing and facts.anchor in self._reply_wrappers

    def _bare_anchors(self, events: list[Event]) -> list[BareAnchor]:
        anchors = [self._claim(event.anchor) for event in events]
        return [BareAnchor(anchor) for anchor in anchors if anchor]

    def _claim(self, anchor: str | None) -> str | None:
        """The anchor, unless an earlier element has it: a page's ids must differ."""
        if not anchor or anchor in self._claimed_anchors:
            return None
        self._claimed_anchors.add(anchor)
        return anchor


def _byline(event: Event, pieces: list[CaptionPiece]) -> Byline:
    if event.candidates and not (event.label or event.milestone or event.note):
        named = f" ({isolated(event.subject)})" if event.subject else ""
        pieces = [CaptionPiece("guess", _likeliest(event.candidates) + named)]
    if not event.actor:
        pieces = without_actor(event.kind, pieces)
    return Byline(event.actor, pieces, words.moment(event.at))


def _credit(who: str, commit: Event) -> str:
    return " · ".join(filter(None, (who, words.day(commit.at and commit.at[:10]))))


def _reviews_of_replies_only(item: RenderedItem) -> set[str | None]:
    """GitHub wraps each reply in a review of its own. These are the anchors of such reviews."""
    events = item.all_facts()
    with_comments = {event.review for event in events if event.kind == "review_comment"}
    with_threads = {event.review for event in events if event.kind == "review_thread"}
    return with_comments - with_threads


def _whose_chore(event: RenderedEvent) -> str | None:
    facts = event.facts
    if facts.kind == "committed":
        return facts.actor or next(iter(facts.authors or ()), None)
    is_wordless = facts.kind == "commented" and event.html is None and not _kind_of_aside(event)
    return facts.actor if is_wordless or facts.kind == "head_ref_force_pushed" else None


def _telling_text(link: Link) -> str:
    """Out of its sentence, a link called "here" says nothing, so it shows where it leads."""
    if link.text.strip(" .").lower() not in _VAGUE_LINKS:
        return link.text
    place = link.url.partition("://")[2].removeprefix("www.").partition("#")[0].partition("?")[0].rstrip("/")
    host, *path = place.split("/")
    return place if len(place) <= _LONGEST_PLACE or len(path) < 2 else f"{host}/…/{path[-1]}"


def _kind_of_aside(event: RenderedEvent) -> str | None:
    """What a fold calls a text that is no part of the conversation. None for one that is."""
    if event.facts.minimized:
        return "hidden comment"
    if event.is_by_bot and event.facts.kind != "opened" and event.facts.verdict not in _VERDICTS:
        return "bot comment"
    return None


def _likeliest(candidates: list[str]) -> str:
    possibilities = list(dict.fromkeys(map(vaguest_wording, candidates)))
    if len(possibilities) > _MOST_POSSIBILITIES:
        possibilities[_MOST_POSSIBILITIES - 1 :] = ["made another small change"]
    return f"may have {wording.listed(possibilities, 'or')}"


def _inference_mark(event: Event) -> InferenceMark | None:
    reason = event.reason
    if event.candidates:
        possibilities = dict.fromkeys(map(vaguest_wording, event.candidates))
        reason = f"They may have {wording.listed(possibilities, 'or')}."
    if not reason:
        return None
    return InferenceMark("unknown" if style_of(event).icon == "unknown" else "inferred", reason)


def _reactions(event: Event) -> list[ReactionCount]:
    counts = event.reactions or {}
    return [ReactionCount(_EMOJI.get(name, name), counts[name]) for name in sorted(counts)]


def _tags(**conditions: bool | None) -> list[str]:
    """The names of the conditions that hold."""
    return [name for name, holds in conditions.items() if holds]


def _moments(event: Event) -> list[str]:
    return [event.at] if event.at else []
