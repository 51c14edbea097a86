"""The outline of a long timeline: where the decisions and the unresolved threads are.

Takes the item and its arranged timeline, and gives links to those places for templates/parts/outline.html. A
short timeline gets none.
"""

import re
from collections.abc import Sequence

from pullbook.model.items import Event, dismissed_reviews
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.rendered_item import RenderedEvent, RenderedItem
from pullbook.render.timeline.captions import place_in_diff, plain, without_actor
from pullbook.render.timeline.elements import Card, Element, ReviewThread
from pullbook.render.timeline.event_styles import is_close_by_merge, is_decision, style_of, vaguest_wording
from pullbook.text import wording

_LINES_OF_A_LONG_PAGE = 150  # about four screens
_CHARACTERS_IN_A_LINE = 120  # of HTML
_LINES_AROUND_A_TEXT = 3  # its byline and margins
_MOST_LINES_OF_CODE = 24  # a longer block scrolls
_MOST_DECISIONS_SHOWN = 8
_MOST_THREADS_UNFOLDED = 5
_FOLD_TAG = re.compile("(</?details[^>]*>)")
_CODE_BLOCK = re.compile("<pre.*?</pre>", re.DOTALL)


class OutlineEntry(Record):
    anchor: str
    icon: str
    text: str
    day: str
    tags: Sequence[str] = ()


class Outline(Record, kw_only=True):
    earlier: list[OutlineEntry]  # the decisions that are folded
    latest: list[OutlineEntry]
    unresolved: list[OutlineEntry]
    is_unresolved_open: bool
    thread_counts: str


def outline(item: RenderedItem, timeline: Sequence[Element]) -> Outline | None:
    """None for a page that is short, or has nowhere to jump to."""
    if sum(map(_lines_shown, timeline)) < _LINES_OF_A_LONG_PAGE:
        return None
    entries = _decisions_and_last_comment(item)
    threads = [event for event in item.timeline if event.facts.kind == "review_thread"]
    unresolved = _unresolved(threads)
    if not entries and not unresolved:
        return None
    return Outline(
        earlier=entries[:-_MOST_DECISIONS_SHOWN],
        latest=entries[-_MOST_DECISIONS_SHOWN:],
        unresolved=unresolved,
        is_unresolved_open=len(unresolved) <= _MOST_THREADS_UNFOLDED,
        thread_counts=_thread_counts([thread.facts for thread in threads]),
    )


def _lines_shown(element: Element) -> int:
    """Roughly, on a wide screen and before any fold is opened."""
    if isinstance(element, Card):
        html = _in_sight(element.html or "")
        return _LINES_AROUND_A_TEXT + html.count("\n") + len(html) // _CHARACTERS_IN_A_LINE
    if isinstance(element, ReviewThread):
        if not element.is_open:
            return 2
        hunk = sum(len(run.text.splitlines()) for run in element.hunk)
        return 2 + hunk + sum(map(_lines_shown, element.replies))
    return 0 if element.form == "anchor" else 1


def _in_sight(html: str) -> str:
    """Without what is in closed folds, and with a block of code as the blank lines that it takes up."""
    html = _CODE_BLOCK.sub(lambda code: "\n" * min(code[0].count("\n"), _MOST_LINES_OF_CODE), html)
    shown = ""
    are_open: list[bool] = []  # the folds around a piece
    for piece in _FOLD_TAG.split(html):
        if piece.startswith("<details"):
            are_open.append("open" in piece)
        elif piece == "</details>":
            del are_open[-1:]
        elif all(are_open):
            shown += piece
    return shown


def _decisions_and_last_comment(item: RenderedItem) -> list[OutlineEntry]:
    """In the page's order."""
    dismissed = dismissed_reviews(item.all_facts())
    last_comment = _last_comment(item)
    entries = []
    for event in item.timeline:
        facts = event.facts
        if is_decision(facts) and not is_close_by_merge(facts, item.merged_at):
            entries.append(_decision(facts, facts.anchor in dismissed))
        elif event.approval:
            entries.append(_entry(facts, "check", f"{words.person(facts.actor)} approved in words"))
        elif event.is_objection:
            entries.append(_entry(facts, "comment", f"{words.person(facts.actor)} objected in words"))
        for each in (event, *event.comments):
            if not (each.approval or each.is_objection) and each.facts is last_comment:
                text = f"Last comment, by {words.person(each.facts.actor)}"
                entries.append(_entry(each.facts, "comment", text))
    return [entry for entry in entries if entry.anchor]


def _last_comment(item: RenderedItem) -> Event | None:
    """The newest by a person, unless that is a verdict, which the outline has anyway."""
    comments = [
        each.facts
        for event in item.timeline
        for each in (event, *event.comments)
        if _is_comment(each) and not each.is_by_bot
    ]
    if not comments:
        return None
    if not all(comment.at for comment in comments):  # the page's order is then all that is known
        last = comments[-1]
    else:
        last = max(reversed(comments), key=lambda comment: comment.at or "")
    return None if is_decision(last) else last


def _is_comment(event: RenderedEvent) -> bool:
    kind = event.facts.kind
    return kind in ("commented", "review_comment") or (kind == "reviewed" and bool(event.html))


def _decision(event: Event, is_dismissed: bool) -> OutlineEntry:
    deed = vaguest_wording(event.verdict or event.kind)
    if event.actor:
        text = f"{words.person(event.actor)} {deed}"
    else:
        text = "".join(piece.text for piece in without_actor(event.kind, [plain(deed)]))
    tags = ["inferred"] if event.reason else []
    if is_dismissed and event.verdict != "dismissed":
        tags.append("dismissed")
    return _entry(event, style_of(event).icon, text, tags)


def _unresolved(threads: list[RenderedEvent]) -> list[OutlineEntry]:
    """Only those that a dump says are so: most formats cannot tell."""
    entries = []
    for thread in threads:
        start = next((comment.facts for comment in thread.comments if comment.facts.anchor), None)
        if thread.facts.resolved is False and start:
            text = f"{words.person(start.actor)} on {place_in_diff(thread.facts) or 'the diff'}"
            entries.append(_entry(start, "comment", text, ["outdated"] if thread.facts.outdated else []))
    return entries


def _thread_counts(threads: list[Event]) -> str:
    """Such as "12 review threads: 7 resolved, 5 unresolved, 3 outdated."."""
    if not threads:
        return ""
    counts = {
        "resolved": sum(thread.resolved is True for thread in threads),
        "unresolved": sum(thread.resolved is False for thread in threads),
        "outdated": sum(bool(thread.outdated) for thread in threads),
    }
    known = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    sentence = wording.count(len(threads), "review thread") + (f": {known}." if known else ".")
    unknown = sum(thread.resolved is None for thread in threads)
    if not unknown:
        return sentence
    if unknown < len(threads):
        doubt = "if 1 is" if unknown == 1 else f"if {unknown:,} are"
    else:
        doubt = "if it is" if unknown == 1 else "which are"
    return f"{sentence} The dumps do not say {doubt} resolved."


def _entry(event: Event, icon: str, text: str, tags: Sequence[str] = ()) -> OutlineEntry:
    return OutlineEntry(event.anchor or "", icon, text, words.day(event.at and event.at[:10]), tags)
