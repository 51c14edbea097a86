"""An item's events as the flat list of entries that its page shows: words stand out, machinery folds."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from pullbook.model import addresses, times
from pullbook.model.items import Event, Item, all_events
from pullbook.model.record import Record
from pullbook.render import events, urls, words
from pullbook.render.hunks import diff_runs
from pullbook.render.sentences import Piece, Scene, label_changes, sentence, without_actor

_SHORTEST_FOLD = 3
_LONG_TIMELINE = 40
_MOST_KINDS_NAMED = 4
_LONG_SILENCE = 7 * times.DAY
_REACTIONS = {"+1": "👍", "-1": "👎", "laugh": "😄", "hooray": "🎉", "confused": "😕", "heart": "❤️"}
_REACTIONS |= {"rocket": "🚀", "eyes": "👀"}


class Entry(Record):
    form: str  # line, card, reply, thread, fold, end (of a thread or fold), silence or anchor
    anchor: str | None = None
    icon: str = ""
    actor: str | None = None
    pieces: Sequence[Piece] = ()
    when: str = ""
    html: Markup | None = None
    reason: str | None = None  # of a deduction, or what an unknown event could be
    tags: Sequence[str] = ()
    links: Sequence[tuple[str, str]] = ()
    original: str | None = None  # on GitHub, for a text that the dump lacks
    reactions: Sequence[tuple[str, int]] = ()
    hunk: Sequence[tuple[str | None, str]] = ()
    is_open: bool = False
    folds_as: str | None = None
    at: str | None = None


class Timeline:
    def __init__(self, item: Item, link: Callable[[str], str], finish: Callable[[str], Markup]) -> None:
        """`link` makes a GitHub address local where it can; `finish` does so within stored HTML."""
        self._item, self._link, self._finish = item, link, finish
        self._site = f"https://{item.host}"
        self._url = addresses.item_url(item.host, item.repo or "", item.type, item.number or 0)
        self._scene = Scene(item, (item.repo or "").lower(), link)
        self._anchors: set[str] = set()
        self._bots = set(item.bots)
        with_threads = {event.review for event in item.timeline if event.kind == "review_thread"}
        # GitHub wraps each reply in a review of its own, which says nothing.
        self._wrappers = {
            event.review for event in all_events(item) if event.kind == "review_comment"
        } - with_threads

    def entries(self) -> list[Entry]:
        result: list[Entry] = []
        latest = ""
        for block in _with_folds([self._block(row) for row in _rows(self._item)]):
            if block[0].at and latest and block[0].at[:10] > latest[:10]:
                days = times.between(latest[:10], block[0].at[:10])
                if days >= _LONG_SILENCE:
                    result.append(Entry("silence", when=f"{words.duration(days)} later"))
            for entry in block:
                if entry.at and entry.at > latest and entry.form != "reply":
                    latest = entry.at
            result += block
        return result

    def _block(self, row: list[Event]) -> list[Entry]:
        event = row[0]
        if event.kind == "review_thread":
            return self._thread(event)
        if event.kind == "committed":
            return self._commit(event)
        if (
            event.kind == "reviewed"
            and not event.body
            and event.verdict == "commented"
            and event.anchor in self._wrappers
        ):
            return [Entry("anchor", self._claim(event.anchor), folds_as="reply")]
        if event.kind == "closed" and _is_at_merge(event, self._item.merged_at):
            return [Entry("anchor", self._claim(event.anchor), folds_as="close")]  # it comes with the merge
        if event.kind in ("opened", "commented", "reviewed", "commit-commented"):
            return self._spoken(event)
        entry = self._entry("line", event)
        if len(row) == 1:
            return [entry]
        entry.pieces = label_changes(row, self._scene)
        return [entry, *(Entry("anchor", self._claim(each.anchor)) for each in row[1:])]

    def _claim(self, anchor: str | None) -> str | None:
        if not anchor or anchor in self._anchors:
            return None
        self._anchors.add(anchor)
        return anchor

    def _entry(self, form: str, event: Event) -> Entry:
        name = event.verdict if event.verdict and event.verdict != "commented" else event.kind
        style = events.STYLES.get(name, events.UNHEARD_OF)
        pieces = sentence(style.wording, event, self._scene)
        entry = Entry(form, self._claim(event.anchor), style.icon, event.actor, pieces)
        entry.when, entry.at, entry.folds_as = words.moment(event.at), event.at, style.folds_as
        entry.reason = event.reason
        if event.candidates:
            options = dict.fromkeys(map(events.possibility, event.candidates))
            entry.reason = f"They may have {words.listed(options, 'or')}."
        if not event.actor:
            entry.pieces = without_actor(event.kind, pieces)
        return entry

    def _spoken(self, event: Event, form: str = "card") -> list[Entry]:
        entry = self._entry(form, event)
        is_bot = bool(self._bots) and (event.actor or "").lower() in self._bots
        if is_bot or event.edited:
            entry.tags = ["bot"] * is_bot + ["edited"] * event.edited
        if event.reactions:
            entry.reactions = [(_REACTIONS.get(name, name), n) for name, n in sorted(event.reactions.items())]
        if event.body:
            entry.html = self._finish(event.body)
        is_cut = event.body is None or (event.kind == "opened" and self._item.excerpt)
        if is_cut and (event.kind != "reviewed" or event.links is not None):
            entry.links = self._web_links(event)
            anchor = event.anchor if event.anchor and not event.anchor.startswith(urls.OWN_ANCHOR) else None
            entry.original = f"{self._url}#{anchor}" if anchor else self._url
        if form == "card" and not entry.html and not entry.reactions:
            entry.form = "line"
        is_aside = (is_bot and not _has_verdict(event) and event.kind != "opened") or event.minimized
        if not is_aside or form != "card":
            return [entry]
        entry.folds_as = "hidden comment" if event.minimized else "bot comment"
        if entry.form == "line":
            return [entry]
        preview = "commented (hidden on GitHub)" if event.minimized else event.note or "commented"
        cover = Entry("fold", None, "bot", event.actor, [("text", preview, None)], entry.when, at=event.at)
        cover.folds_as = entry.folds_as
        return [cover, entry, Entry("end")]

    def _thread(self, event: Event) -> list[Entry]:
        comments = event.comments or []
        place = (event.path or "A thread") + (f":{event.line}" if event.line and event.path else "")
        tags = ["resolved"] * bool(event.resolved) + ["outdated"] * bool(event.outdated)
        if not comments:
            pieces: list[Piece] = [("text", "A thread on ", None), ("code", place, None)]
            pieces.append(("text", ", whose comments are not in the dump", None))
            return [Entry("line", None, "comment", None, pieces, tags=tags, original=self._url)]
        only_bots = all((comment.actor or "").lower() in self._bots for comment in comments)
        cover = Entry(
            "thread", None, "comment", None, [("code", place, None)], words.count(len(comments), "comment")
        )
        cover.tags, cover.at, cover.is_open = tags, event.at, not event.resolved and not only_bots
        cover.hunk = diff_runs(event.hunk) if event.hunk else ()
        cover.folds_as = "bot comment" if only_bots else None
        return [
            cover,
            *(entry for comment in comments for entry in self._spoken(comment, "reply")),
            Entry("end"),
        ]

    def _commit(self, event: Event) -> list[Entry]:
        anchor = self._claim(urls.commit_anchor(event.sha)) if event.sha else None
        entry = Entry(
            "commit", anchor, "commit", words.listed(event.authors or filter(None, [event.actor])) or None
        )
        if event.sha:
            entry.original = f"{self._site}/{self._item.repo}/commit/{event.sha}"
        entry.pieces = [("text", self._finish(event.message or "A commit"), (event.sha or "")[:7])]
        entry.html = self._finish(event.body) if event.body else None
        entry.links = self._web_links(event)
        entry.when, entry.folds_as = words.day(event.at and event.at[:10]), "commit"
        return [entry]

    def _web_links(self, event: Event) -> list[tuple[str, str]]:
        links = (link for link in event.links or () if link.url.startswith(("https://", "http://")))
        return [(link.text, self._link(link.url)) for link in links]


def _is_at_merge(event: Event, merged_at: str | None) -> bool:
    at = event.at or ""
    return bool(merged_at) and times.is_exact(at) and times.between(at, merged_at or at) < 5


def _has_verdict(event: Event) -> bool:
    return event.verdict in ("approved", "changes_requested")


def _rows(item: Item) -> Iterator[list[Event]]:
    """Label changes made together share a row."""
    row: list[Event] = []
    for event in item.timeline:
        if row and not (event.label and row[-1].label and _are_one_act(row[-1], event)):
            yield row
            row = []
        row.append(event)
    if row:
        yield row


def _are_one_act(first: Event, second: Event) -> bool:
    if {first.kind, second.kind} - {"labeled", "unlabeled"} or first.actor != second.actor:
        return False
    at_once = first.at and second.at and times.is_exact(first.at) and times.between(first.at, second.at) < 60
    return bool(at_once) or first.anchor == second.anchor


def _with_folds(blocks: list[list[Entry]]) -> Iterator[list[Entry]]:
    # A short timeline has room to show its machinery, so there only runs of one kind fold.
    is_long = len(blocks) > _LONG_TIMELINE
    for is_machinery, group in groupby(blocks, lambda b: bool(b[0].folds_as) if is_long else b[0].folds_as):
        run = list(group)
        if is_machinery and len(run) >= _SHORTEST_FOLD <= sum(block[0].form != "anchor" for block in run):
            yield _folded(run)
        else:
            yield from run


def _folded(run: list[list[Entry]]) -> list[Entry]:
    heads = [block[0] for block in run if block[0].form != "anchor"]
    kinds = Counter(head.folds_as or "" for head in heads).most_common()
    named = [pair for pair in kinds if pair[0] != events.OTHER][:_MOST_KINDS_NAMED]
    if rest := len(heads) - sum(n for _, n in named):
        named.append((events.OTHER if named else "event", rest))
    summary = words.listed(
        words.count(n, noun, noun + ("es" if noun.endswith("sh") else "s")) for noun, n in named
    )
    moments = [head.at for head in heads if head.at]
    span = " – ".join(dict.fromkeys(words.day(at[:10]) for at in moments[:1] + moments[-1:]))
    icon = next(head.icon for head in heads if head.folds_as == kinds[0][0])
    return [
        Entry("fold", None, icon, None, [("text", summary, None)], span, at=next(iter(moments), None)),
        *(e for block in run for e in block),
        Entry("end"),
    ]
