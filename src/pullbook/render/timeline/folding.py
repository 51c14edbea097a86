"""Arranges a timeline so that people's words stand out.

Takes its steps, and gives the elements to draw: runs of commits, label changes and the like fold into a line
that opens, and long silences are marked. It also finds the events that share one line.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pullbook.model import times
from pullbook.model.items import Event
from pullbook.render import words
from pullbook.render.rendered_item import RenderedEvent
from pullbook.render.timeline.captions import plain
from pullbook.render.timeline.elements import Byline, CommitLine, Element, Fold, Silence, Step
from pullbook.render.timeline.event_styles import OTHER_EVENT
from pullbook.text import wording
from pullbook.text.direction import isolated

_SECONDS_OF_ONE_ACT = 60
_FEWEST_STEPS = 3
_TIMES = {1: "once", 2: "twice"}
_SHORTEST_FOLD = 3
_LONG_TIMELINE = 40
_MOST_KINDS_NAMED = 4
_LONG_SILENCE = 7 * times.DAY


def events_by_line(timeline: list[RenderedEvent]) -> Iterator[list[RenderedEvent]]:
    """Groups the neighbouring events that one line can tell. Most events stand alone."""
    run: list[RenderedEvent] = []
    for event in timeline:
        if run and not _belong_together(run[-1].facts, event.facts):
            yield run
            run = []
        run.append(event)
    if run:
        yield run


def _belong_together(first: Event, second: Event) -> bool:
    if _is_label_change(first) and _is_label_change(second):
        return first.actor == second.actor and _are_one_act(first, second)
    # Each rebase of a branch mentions the item again, and so does each fork that takes it.
    return _is_bare_reference(first) and _is_bare_reference(second)


def _is_label_change(event: Event) -> bool:
    return event.kind in ("labeled", "unlabeled") and bool(event.label)


def _is_bare_reference(event: Event) -> bool:
    """One whose line would say nothing of the commit but its hash."""
    return event.kind == "referenced" and bool(event.sha) and not (event.message or event.reason)


def _are_one_act(first: Event, second: Event) -> bool:
    if first.anchor and first.anchor == second.anchor:
        return True
    if not first.at or not second.at or not (times.is_exact(first.at) and times.is_exact(second.at)):
        return False
    return abs(times.seconds(second.at) - times.seconds(first.at)) < _SECONDS_OF_ONE_ACT


def _with_work_folded(steps: list[Step]) -> Iterator[Step]:
    """Folds one person's commits and wordless comments into a line that says what they did."""
    worker = None

    def whose(step: Step) -> str | None:
        nonlocal worker
        if step.folds_as != "bot comment":  # a bot that answers does not end the run
            worker = step.chore_of
        return worker

    for person, group in groupby(steps, whose):
        run = list(group)
        comments = sum(step.chore_of is not None and not step.folds_as for step in run)
        if person and len(run) >= _FEWEST_STEPS and comments:
            yield _folded_work(person, run, comments)
        else:
            yield from run


def _folded_work(person: str, run: list[Step], comments: int) -> Step:
    counts = Counter(step.folds_as for step in run)
    elements = [element for step in run for element in step.elements]
    deeds = [f"added {wording.count(counts['commit'], 'commit')}"] if counts["commit"] else []
    deeds += [f"force-pushed {_times(counts['force-push'])}"] if counts["force-push"] else []
    text = wording.listed([*deeds, f"commented {_times(comments)}"])
    titles = [each.title.striptags() for each in elements if isinstance(each, CommitLine) and each.title]
    if titles:
        text += f", ending with “{isolated(titles[-1])}”"
    moments = [moment for step in run for moment in step.moments]
    if counts["bot comment"]:
        text += f"; a bot replied {_times(counts['bot comment'])}"
    byline = Byline(person, [plain(text)], words.days_spanned(moments))
    return Step([Fold("commit" if titles else "comment", byline, elements)], moments=moments)


def _times(count: int) -> str:
    return _TIMES.get(count) or f"{count:,} times"


def arrange(steps: list[Step]) -> list[Element]:
    elements: list[Element] = []
    latest = ""
    for step in _with_folds(list(_with_work_folded(steps))):
        if step.moments:
            if latest and (silence := _silence(latest, step.moments[0])):
                elements.append(silence)
            latest = max(latest, *step.moments)
        elements += step.elements
    return elements


def _silence(since: str, until: str) -> Silence | None:
    if until[:10] <= since[:10]:
        return None
    seconds = times.between(since[:10], until[:10])
    return Silence(wording.duration(seconds)) if seconds >= _LONG_SILENCE else None


def _with_folds(steps: list[Step]) -> Iterator[Step]:
    is_long = len(steps) > _LONG_TIMELINE

    def run_of(step: Step) -> str | None:
        # A short timeline has room to show its machinery, so there only runs of one kind fold.
        return "machinery" if is_long and step.folds_as else step.folds_as

    for can_fold, group in groupby(steps, run_of):
        run = list(group)
        if can_fold and sum(step.count for step in run if step.is_visible) >= _SHORTEST_FOLD:
            yield _folded(run)
        else:
            yield from run


def _folded(run: list[Step]) -> Step:
    visible = [step for step in run if step.is_visible]
    counts: Counter[str] = Counter()
    for step in visible:
        counts[step.folds_as or ""] += step.count
    commonest = max(counts, key=lambda noun: counts[noun])
    icon = next(step.icon for step in visible if step.folds_as == commonest)
    moments = [moment for step in run for moment in step.moments]
    byline = Byline(caption=[plain(_contents(counts))], when=words.days_spanned(moments))
    elements = [element for step in run for element in step.elements]
    return Step([Fold(icon, byline, elements)], moments=moments)


def _contents(counts: Counter[str]) -> str:
    """Such as "5 commits, 2 force-pushes and 1 other event"."""
    phrases: list[str] = []
    unnamed = counts.total()
    for noun, count in counts.most_common():
        if noun != OTHER_EVENT and len(phrases) < _MOST_KINDS_NAMED:
            plural = f"{noun}es" if noun.endswith("sh") else f"{noun}s"
            phrases.append(wording.count(count, noun, plural))
            unnamed -= count
    if unnamed:
        phrases.append(wording.count(unnamed, OTHER_EVENT if phrases else "event"))
    return wording.listed(phrases)
